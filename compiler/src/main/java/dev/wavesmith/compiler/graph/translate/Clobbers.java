package dev.wavesmith.compiler.graph.translate;

import dev.wavesmith.ir.AddressSpace;
import dev.wavesmith.ir.Intrinsic;
import dev.wavesmith.ir.IrBlock;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import java.util.ArrayDeque;

/** Finds where global memory may have changed since a kernel started, after which a scalar load could be stale. */
final class Clobbers {
    private Clobbers() {}

    /** A fence counts, since it makes the writes of other waves visible. */
    static boolean mayWriteGlobalMemory(IrInstruction instruction) {
        return switch (instruction.opcode()) {
            case STORE, ATOMICRMW, CMPXCHG ->
                isGlobal(instruction) || instruction.ordering().acquires();
            case LOAD -> instruction.ordering().acquires();
            case FENCE -> true;
            case CALL -> instruction.intrinsicDefinition().effect() == Intrinsic.Effect.WRITES;
            default -> false;
        };
    }

    private static boolean isGlobal(IrInstruction access) {
        int space = access.pointer().type().addressSpace();
        return space != AddressSpace.LOCAL && space != AddressSpace.PRIVATE;
    }

    /** By block id: whether some path to the block's start passes a write. */
    static boolean[] writtenBefore(IrFunction function) {
        boolean[] written = new boolean[function.blockCount()];
        ArrayDeque<IrBlock> work = new ArrayDeque<>();
        for (IrBlock block : function.blocks()) {
            IrInstruction instruction = block.successorCount() == 0 ? null : block.first();
            while (instruction != null && !mayWriteGlobalMemory(instruction)) {
                instruction = instruction.next();
            }
            if (instruction != null) {
                work.add(block);
            }
        }
        while (!work.isEmpty()) {
            IrBlock block = work.remove();
            for (int i = 0; i < block.successorCount(); i++) {
                if (!written[block.successor(i).id()]) {
                    written[block.successor(i).id()] = true;
                    work.add(block.successor(i));
                }
            }
        }
        return written;
    }
}
