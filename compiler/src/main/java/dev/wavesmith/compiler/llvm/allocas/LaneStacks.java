package dev.wavesmith.compiler.llvm.allocas;

import dev.wavesmith.compiler.abi.CallConvention;
import dev.wavesmith.ir.AddressSpace;
import dev.wavesmith.ir.IntConstant;
import dev.wavesmith.ir.IrBlock;
import dev.wavesmith.ir.IrBuilder;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Gives each lane its own top of the stack, in a function whose lanes may free their allocas at different times. The wave has one
 * stack pointer, and a callee may write above it in every lane, so that only ever rises until the function returns.
 */
public final class LaneStacks {
    private static final int ALIGNMENT = CallConvention.STACK_ALIGNMENT;

    private final IrBuilder build;
    private final IrType pointer;

    /** The variable that holds the lane's top. */
    private final IrInstruction top;

    private LaneStacks(IrFunction function) {
        build = new IrBuilder(Objects.requireNonNull(function.entry().first()));
        pointer = build.types().pointer(AddressSpace.PRIVATE);
        top = build.alloca(IrType.I32, 4, AddressSpace.PRIVATE);
        build.store(waveTop(), top, 4);
    }

    /** Allocas must be promoted afterwards. */
    public static void run(IrFunction function) {
        if (function.blocks().size() == 1 || !function.module().mayCall("llvm.stackrestore")) {
            return;
        }
        List<IrInstruction> operations = new ArrayList<>();
        boolean restores = false;
        for (IrBlock block : function.blocks()) {
            for (IrInstruction instruction = block.first(); instruction != null; instruction = instruction.next()) {
                boolean isRestore = "llvm.stackrestore".equals(instruction.intrinsic());
                restores |= isRestore;
                if (isRestore
                        || "llvm.stacksave".equals(instruction.intrinsic())
                        || instruction.opcode() == IrOpcode.ALLOCA
                                && (block != function.entry() || !(instruction.operand(0) instanceof IntConstant))) {
                    operations.add(instruction);
                }
            }
        }
        if (restores) {
            operations.forEach(new LaneStacks(function)::rewrite);
        }
    }

    private IrValue waveTop() {
        return build.cast(IrOpcode.PTRTOINT, build.intrinsic("llvm.stacksave.p5", pointer), IrType.I32);
    }

    private void rewrite(IrInstruction operation) {
        build.before(operation);
        if (operation.type().isVoid()) {
            IrValue saved = build.cast(IrOpcode.ADDRSPACECAST, operation.operand(0), pointer);
            build.store(build.cast(IrOpcode.PTRTOINT, saved, IrType.I32), top, 4);
            operation.remove();
            return;
        }
        IrValue address = build.load(IrType.I32, top, 4);
        if (operation.opcode() == IrOpcode.ALLOCA) {
            address = operation.alignment() > ALIGNMENT ? alignUp(address, operation.alignment()) : address;
            IrValue count = build.resize(operation.operand(0), IrType.I32, false);
            IrValue bytes = alignUp(
                    build.binary(IrOpcode.MUL, count, operation.elementType().size()), ALIGNMENT);
            raiseTo(build.binary(IrOpcode.ADD, address, bytes));
        }
        operation.replaceAndRemove(
                build.cast(IrOpcode.ADDRSPACECAST, build.cast(IrOpcode.INTTOPTR, address, pointer), operation.type()));
    }

    private void raiseTo(IrValue end) {
        build.store(end, top, 4);
        IrValue highest = build.overloaded("llvm.amdgcn.wave.reduce.umax", end, IntConstant.of(IrType.I32, 0));
        IrValue raised = build.overloaded("llvm.umax", highest, waveTop());
        build.intrinsic("llvm.stackrestore.p5", IrType.VOID, build.cast(IrOpcode.INTTOPTR, raised, pointer));
    }

    private IrValue alignUp(IrValue value, long alignment) {
        return build.binary(IrOpcode.AND, build.binary(IrOpcode.ADD, value, alignment - 1), -alignment);
    }
}
