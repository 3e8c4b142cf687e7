package dev.wavesmith.compiler.llvm;

import dev.wavesmith.ir.IrBlock;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrValue;
import dev.wavesmith.ir.LocalValue;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Copies instructions and blocks, within a function or from another, and points the copies at each other. */
public final class Cloner {
    private final IrFunction target;
    private final @Nullable IrValue[] values;
    private final @Nullable IrBlock[] blocks;

    public Cloner(IrFunction source, IrFunction target) {
        this.target = target;
        values = new IrValue[source.valueCount()];
        blocks = new IrBlock[source.blockCount()];
    }

    public void map(LocalValue original, IrValue copy) {
        values[original.id()] = copy;
    }

    public void map(IrBlock original, IrBlock copy) {
        blocks[original.id()] = copy;
    }

    /** What stands for a value in the copy: the value itself, if it was not copied. */
    public IrValue value(IrValue original) {
        IrValue copy = original instanceof LocalValue local && local.id() < values.length ? values[local.id()] : null;
        return copy != null ? copy.resolved() : original;
    }

    public IrBlock block(IrBlock original) {
        IrBlock copy = original.id() < blocks.length ? blocks[original.id()] : null;
        return copy != null ? copy : original;
    }

    /** A copy, in no block, that uses the copies made so far. */
    public IrInstruction copy(IrInstruction original) {
        IrInstruction copy = original.copy();
        for (int i = 0; i < copy.operandCount(); i++) {
            copy.setOperand(i, value(original.operand(i)));
        }
        for (int i = 0; i < copy.blockCount(); i++) {
            copy.setBlock(i, block(original.block(i)));
        }
        map(original, copy);
        return copy;
    }

    /** Forgets the copies of these blocks and their instructions. */
    public void forget(List<IrBlock> originals) {
        for (IrBlock original : originals) {
            blocks[original.id()] = null;
            for (IrInstruction instruction : original) {
                values[instruction.id()] = null;
            }
        }
    }

    /** Appends to {@code copy} what a block does, up to its terminator, when it is entered from {@code source}. */
    public void copyBodyAsEnteredFrom(IrBlock original, IrBlock source, IrBlock copy) {
        for (IrInstruction instruction : original) {
            if (instruction.opcode() == IrOpcode.PHI) {
                map(instruction, instruction.incoming(source));
            } else if (instruction != original.last()) {
                copy.append(copy(instruction));
            }
        }
    }

    /** Appends copies of blocks, given in reverse postorder, to the target. */
    public void copyBlocks(List<IrBlock> originals) {
        for (IrBlock original : originals) {
            map(original, target.addBlock());
        }
        for (IrBlock original : originals) {
            for (IrInstruction instruction = original.first(); instruction != null; instruction = instruction.next()) {
                block(original).append(copy(instruction));
            }
        }
        // Only a phi can use a value that comes later.
        for (IrBlock original : originals) {
            IrInstruction copy = block(original).first();
            for (IrInstruction phi = original.first();
                    phi != null && copy != null && phi.opcode() == IrOpcode.PHI;
                    phi = phi.next(), copy = copy.next()) {
                for (int i = 0; i < phi.operandCount(); i++) {
                    copy.setOperand(i, value(phi.operand(i)));
                }
            }
        }
    }
}
