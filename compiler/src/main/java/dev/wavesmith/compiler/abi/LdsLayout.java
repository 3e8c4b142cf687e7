package dev.wavesmith.compiler.abi;

import dev.wavesmith.compiler.target.UnsupportedException;
import dev.wavesmith.ir.Constant;
import dev.wavesmith.ir.GlobalVariable;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.MetadataNode;
import dev.wavesmith.ir.UndefConstant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** The addresses of LDS variables, as one kernel sees them or as all called functions do. {@link LdsPlanner} makes them. */
public final class LdsLayout {
    final Map<GlobalVariable, Long> offsets = new HashMap<>();

    /** For called functions that ask: the size of the fixed variables, in all kernels that reach them. */
    final Map<IrFunction, Long> staticSizes = new HashMap<>();

    /** The functions that some kernel or shader of the module may call. */
    final Set<IrFunction> reached = new HashSet<>();

    final Map<IrFunction, Long> neededSizes = new HashMap<>();

    long size;
    boolean hasDynamicPart;
    int namedBarriers;

    LdsLayout() {}

    /** The bytes that a kernel's fixed variables take. */
    public long size() {
        return size;
    }

    /** The highest number of a named barrier that a kernel uses. */
    public int namedBarriers() {
        return namedBarriers;
    }

    public long sizeSeenBy(IrFunction function) {
        return staticSizes.getOrDefault(function, size);
    }

    /** For a function that a graphics driver links: how far the variables of it and its callees reach. */
    public long sizeNeededBy(IrFunction function) {
        return neededSizes.getOrDefault(function, 0L);
    }

    public boolean hasDynamicPart() {
        return hasDynamicPart;
    }

    /** Whether the memory at {@link #offsetOf} is set aside whenever the function runs. No kernel of another module knows to. */
    public boolean isAllocatedFor(IrFunction function, GlobalVariable variable) {
        return function.convention().isEntryPoint() || reached.contains(function) || fixedAddress(variable) >= 0;
    }

    public int offsetOf(GlobalVariable variable) {
        Constant initializer = variable.initializer();
        if (initializer != null && !(initializer instanceof UndefConstant)) {
            throw new UnsupportedException("the initializer of the LDS variable @" + variable.name());
        }
        // What has no place is named only by a table that nothing reads.
        return offsets.getOrDefault(variable, Math.max(0, fixedAddress(variable)))
                .intValue();
    }

    /** Where an earlier lowering has put the variable, or -1. */
    static long fixedAddress(GlobalVariable variable) {
        MetadataNode range = variable.metadata("absolute_symbol");
        return range == null || range.size() != 2 || range.integer(1, 0) != range.integer(0, 0) + 1
                ? -1
                : range.integer(0, 0);
    }
}
