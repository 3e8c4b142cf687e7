package dev.wavesmith.compiler.llvm.optimize;

import dev.wavesmith.compiler.llvm.analysis.Address;
import dev.wavesmith.ir.CallingConvention;
import dev.wavesmith.ir.ComparePredicate;
import dev.wavesmith.ir.IntConstant;
import dev.wavesmith.ir.IrBlock;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import dev.wavesmith.ir.MetadataNode;
import dev.wavesmith.isa.Target;
import org.jspecify.annotations.Nullable;

/** Folds what the target and a function's attributes say about how it is launched. */
final class LaunchFacts {
    // Offsets in the hidden arguments, from code object version 5 on.
    private static final int GROUP_COUNTS = 0;
    private static final int GROUP_SIZES = 12;

    private static final String AXES = "xyz";

    private final IrFunction function;
    private final Target target;
    private final boolean knowsHiddenArguments;
    private final @Nullable MetadataNode requiredSize;

    private LaunchFacts(IrFunction function, Target target) {
        this.function = function;
        this.target = target;
        knowsHiddenArguments = function.module().moduleFlag("amdhsa_code_object_version", 0) >= 500
                && function.module().triple().contains("amdhsa");
        requiredSize = function.convention() == CallingConvention.AMDGPU_KERNEL
                ? function.metadata("reqd_work_group_size")
                : null;
    }

    /** Returns whether anything changed. */
    static boolean run(IrFunction function, Target target) {
        LaunchFacts facts = new LaunchFacts(function, target);
        boolean changed = false;
        for (IrBlock block : function.blocks()) {
            for (IrInstruction instruction : block) {
                IrValue known = facts.valueOf(instruction);
                if (known != null) {
                    instruction.replaceAndRemove(known);
                    changed = true;
                }
            }
        }
        return changed;
    }

    private @Nullable IrValue valueOf(IrInstruction instruction) {
        return switch (instruction.opcode()) {
            case CALL ->
                "llvm.amdgcn.wavefrontsize".equals(instruction.intrinsic()) && hasModuleWaveSize()
                        ? IntConstant.of(instruction.type(), target.waveSize())
                        : null;
            case LOAD -> {
                int axis = hiddenAxis(instruction, GROUP_SIZES, IrType.I16);
                long size = axis < 0 || requiredSize == null ? 0 : requiredSize.integer(axis, 0);
                yield size > 0 ? IntConstant.of(IrType.I16, size) : null;
            }
            case ICMP -> isWholeGroupTest(instruction) ? IntConstant.of(true) : null;
            default -> null;
        };
    }

    private boolean hasModuleWaveSize() {
        String features = function.attributes().value("target-features");
        return features == null
                || !features.contains(target.waveSize() == 32 ? "+wavefrontsize64" : "+wavefrontsize32");
    }

    /** {@code blockDim} asks whether the workgroup's number is below the count of whole ones, as it is in a uniform grid. */
    private boolean isWholeGroupTest(IrInstruction comparison) {
        int axis = comparison.predicate() == ComparePredicate.ULT
                ? hiddenAxis(comparison.operand(1), GROUP_COUNTS, IrType.I32)
                : -1;
        return axis >= 0
                && comparison.operand(0) instanceof IrInstruction number
                && ("llvm.amdgcn.workgroup.id." + AXES.charAt(axis)).equals(number.intrinsic())
                && "true".equals(function.attributes().value("uniform-work-group-size"));
    }

    /** Which of the three hidden arguments from an offset on a value is a load of, or -1. */
    private int hiddenAxis(IrValue value, int offset, IrType type) {
        IrInstruction load = Rules.as(value, IrOpcode.LOAD);
        if (!knowsHiddenArguments || load == null || load.type() != type || !load.isSimple()) {
            return -1;
        }
        Address address = Address.of(load.pointer());
        long distance = address.offset() - offset;
        return address.isConstant()
                        && address.base() instanceof IrInstruction base
                        && "llvm.amdgcn.implicitarg.ptr".equals(base.intrinsic())
                        && distance >= 0
                        && distance < AXES.length() * type.size()
                        && distance % type.size() == 0
                ? (int) (distance / type.size())
                : -1;
    }
}
