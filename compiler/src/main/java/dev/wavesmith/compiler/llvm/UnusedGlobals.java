package dev.wavesmith.compiler.llvm;

import dev.wavesmith.ir.AggregateConstant;
import dev.wavesmith.ir.BlockAddress;
import dev.wavesmith.ir.ConstantExpression;
import dev.wavesmith.ir.GlobalAlias;
import dev.wavesmith.ir.GlobalValue;
import dev.wavesmith.ir.GlobalVariable;
import dev.wavesmith.ir.IrBlock;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrModule;
import dev.wavesmith.ir.IrValue;
import dev.wavesmith.ir.Linkage;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Removes the functions and variables that nothing can reach, inside or outside the module. */
public final class UnusedGlobals {
    private final Set<GlobalValue> unused = new HashSet<>();
    private final ArrayDeque<GlobalValue> work = new ArrayDeque<>();

    private UnusedGlobals() {}

    /** With {@code dropLinkOnce}, unused {@code linkonce} definitions go too, as in opt; llc keeps them. */
    public static void run(IrModule module, boolean dropLinkOnce) {
        UnusedGlobals pass = new UnusedGlobals();
        for (List<? extends GlobalValue> list : List.of(module.functions(), module.variables(), module.aliases())) {
            for (GlobalValue global : list) {
                Linkage linkage = global.linkage();
                boolean optional = dropLinkOnce
                        ? linkage.isDiscardable()
                        : linkage.isLocal() || linkage == Linkage.AVAILABLE_EXTERNALLY;
                if (optional && !isFoundFromOutside(global)) {
                    pass.unused.add(global);
                } else {
                    pass.work.add(global);
                }
            }
        }
        while (!pass.work.isEmpty() && !pass.unused.isEmpty()) {
            pass.scan(pass.work.remove());
        }
        if (!pass.unused.isEmpty()) {
            module.removeAll(pass.unused);
        }
    }

    /** Makes the functions internal that neither the runtime nor {@code llvm.used} names. */
    public static void internalize(IrModule module) {
        UnusedGlobals pass = new UnusedGlobals();
        pass.unused.addAll(module.functions());
        for (String list : List.of("llvm.used", "llvm.compiler.used")) {
            if (module.find(list) instanceof GlobalVariable used) {
                pass.scan(used);
            }
        }
        for (GlobalValue function : pass.unused) {
            if (!function.isDeclaration()
                    && function.linkage() != Linkage.AVAILABLE_EXTERNALLY
                    && !isFoundFromOutside(function)) {
                function.setLinkage(Linkage.INTERNAL);
                function.setVisibility(GlobalValue.Visibility.DEFAULT);
                function.setComdat(null);
            }
        }
    }

    private static boolean isFoundFromOutside(GlobalValue global) {
        String section = global.section();
        return global instanceof IrFunction function && function.convention().isEntryPoint()
                || section != null
                        && (section.startsWith(".init_array")
                                || section.startsWith(".fini_array")
                                || section.equals(".amdgpu.kernel.runtime.handle"));
    }

    private void scan(GlobalValue global) {
        if (global instanceof IrFunction function) {
            for (IrBlock block : function.blocks()) {
                for (IrInstruction instruction = block.first(); instruction != null; instruction = instruction.next()) {
                    markOperands(instruction);
                }
            }
        } else {
            mark(global instanceof GlobalVariable variable ? variable.initializer() : ((GlobalAlias) global).aliasee());
        }
    }

    private void markOperands(IrInstruction instruction) {
        for (int i = 0; i < instruction.operandCount(); i++) {
            mark(instruction.operand(i));
        }
    }

    private void mark(@Nullable IrValue value) {
        if (value instanceof GlobalValue global) {
            if (unused.remove(global)) {
                work.add(global);
            }
        } else if (value instanceof ConstantExpression expression) {
            markOperands(expression.operation());
        } else if (value instanceof AggregateConstant aggregate) {
            for (int i = 0; i < aggregate.type().count(); i++) {
                mark(aggregate.element(i));
            }
        } else if (value instanceof BlockAddress address) {
            mark(address.function());
        }
    }
}
