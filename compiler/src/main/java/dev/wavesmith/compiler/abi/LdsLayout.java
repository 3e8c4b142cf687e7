package dev.wavesmith.compiler.abi;

import dev.wavesmith.compiler.target.UnsupportedException;
import dev.wavesmith.ir.Constant;
import dev.wavesmith.ir.GlobalVariable;
import dev.wavesmith.ir.UndefConstant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The addresses of LDS variables. Those that called functions name come first and are at one address for all kernels,
 * so a function needs no table to find them. A kernel's own follow, and after them its dynamic LDS.
 */
public final class LdsLayout {
    private final Map<GlobalVariable, Long> offsets = new HashMap<>();
    private long size;

    private LdsLayout() {}

    /** The layout that every called function uses. */
    public static LdsLayout shared(CallGraph calls) {
        Set<GlobalVariable> named = new LinkedHashSet<>();
        for (FunctionUse use : calls.calleesFirst()) {
            if (!use.function.convention().isEntryPoint()) {
                named.addAll(use.ldsVariables);
            }
        }
        LdsLayout layout = new LdsLayout();
        layout.append(named);
        return layout;
    }

    /** A kernel's layout: as much of this shared one as its callees reach, then the rest of its variables. */
    public LdsLayout forKernel(FunctionUse kernel, CallGraph calls) {
        LdsLayout layout = new LdsLayout();
        for (FunctionUse callee : offsets.isEmpty() ? List.<FunctionUse>of() : calls.reachableFrom(kernel)) {
            for (GlobalVariable variable : callee == kernel ? Set.<GlobalVariable>of() : callee.ldsVariables) {
                Long offset = offsets.get(variable);
                if (offset != null) {
                    layout.offsets.put(variable, offset);
                    layout.size =
                            Math.max(layout.size, offset + variable.valueType().size());
                }
            }
        }
        layout.append(kernel.ldsVariables);
        for (GlobalVariable variable : kernel.ldsVariables) {
            layout.size = isDynamic(variable) ? alignUp(layout.size, alignment(variable)) : layout.size;
        }
        for (GlobalVariable variable : kernel.ldsVariables) {
            layout.offsets.putIfAbsent(variable, layout.size);
        }
        return layout;
    }

    /** The bytes that the fixed variables take. */
    public long size() {
        return size;
    }

    public boolean hasDynamicPart() {
        for (GlobalVariable variable : offsets.keySet()) {
            if (isDynamic(variable)) {
                return true;
            }
        }
        return false;
    }

    public int offsetOf(GlobalVariable variable) {
        Constant initializer = variable.initializer();
        if (initializer != null && !(initializer instanceof UndefConstant)) {
            throw new UnsupportedException("the initializer of the LDS variable @" + variable.name());
        }
        Long offset = offsets.get(variable);
        if (offset == null) {
            throw new UnsupportedException("dynamic LDS (@" + variable.name() + ") outside a kernel");
        }
        return offset.intValue();
    }

    private void append(Collection<GlobalVariable> variables) {
        List<GlobalVariable> widestFirst = new ArrayList<>(variables);
        if (widestFirst.size() > 1) {
            widestFirst.sort(Comparator.comparingLong(variable -> -alignment(variable)));
        }
        for (GlobalVariable variable : widestFirst) {
            if (!isDynamic(variable) && !offsets.containsKey(variable)) {
                size = alignUp(size, alignment(variable));
                offsets.put(variable, size);
                size += variable.valueType().size();
            }
        }
    }

    private static boolean isDynamic(GlobalVariable variable) {
        return variable.isDeclaration() && variable.valueType().size() == 0;
    }

    /** Arrays are aligned beyond what they ask for, so that accesses to them can be merged. */
    private static long alignment(GlobalVariable variable) {
        long stated = variable.alignment() != 0
                ? variable.alignment()
                : variable.valueType().alignment();
        return Math.max(
                stated, Math.min(16, Long.lowestOneBit(variable.valueType().size())));
    }

    private static long alignUp(long offset, long alignment) {
        return offset + alignment - 1 & -alignment;
    }
}
