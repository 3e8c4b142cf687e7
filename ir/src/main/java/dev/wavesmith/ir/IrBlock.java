package dev.wavesmith.ir;

import static java.util.Objects.requireNonNull;

import java.util.Iterator;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/** A basic block: a linked list of instructions, phis first and a terminator last. */
public final class IrBlock implements Iterable<IrInstruction> {
    private final IrFunction function;
    int id;
    private @Nullable IrInstruction first;
    private @Nullable IrInstruction last;

    IrBlock(IrFunction function, int id) {
        this.function = function;
        this.id = id;
    }

    public IrFunction function() {
        return function;
    }

    /** Unique in the function and below {@link IrFunction#blockCount}. */
    public int id() {
        return id;
    }

    public @Nullable IrInstruction first() {
        return first;
    }

    public @Nullable IrInstruction last() {
        return last;
    }

    /** The last instruction of a finished block. */
    public IrInstruction terminator() {
        return requireNonNull(last);
    }

    public IrInstruction firstNonPhi() {
        IrInstruction instruction = requireNonNull(first);
        while (instruction.opcode() == IrOpcode.PHI) {
            instruction = requireNonNull(instruction.next);
        }
        return instruction;
    }

    /** The number of outgoing edges; a block can be the target of several. */
    public int successorCount() {
        return terminator().blockCount();
    }

    public IrBlock successor(int index) {
        return terminator().block(index);
    }

    public IrInstruction append(IrInstruction instruction) {
        return insert(instruction, null);
    }

    /** Inserts a new or removed instruction before {@code position}, or at the end if that is null. */
    public IrInstruction insert(IrInstruction instruction, @Nullable IrInstruction position) {
        IrInstruction previous = position == null ? last : position.previous;
        instruction.parent = this;
        instruction.previous = previous;
        instruction.next = position;
        if (previous == null) {
            first = instruction;
        } else {
            previous.next = instruction;
        }
        if (position == null) {
            last = instruction;
        } else {
            position.previous = instruction;
        }
        function.register(instruction);
        function.noteMove(instruction);
        return instruction;
    }

    void unlink(IrInstruction instruction) {
        if (instruction.previous == null) {
            first = instruction.next;
        } else {
            instruction.previous.next = instruction.next;
        }
        if (instruction.next == null) {
            last = instruction.previous;
        } else {
            instruction.next.previous = instruction.previous;
        }
        instruction.parent = null;
        function.noteMove(instruction);
    }

    /**
     * Moves {@code start} and all that follows it to the end of {@code target}, and makes the phis of the successors
     * name {@code target}. This block is left without a terminator.
     */
    public void moveTail(IrInstruction start, IrBlock target) {
        for (IrInstruction instruction = start, next; instruction != null; instruction = next) {
            next = instruction.next;
            unlink(instruction);
            target.append(instruction);
        }
        for (int i = 0; i < target.successorCount(); i++) {
            target.successor(i).renameIncoming(this, target);
        }
    }

    /** Makes this block's phis name {@code to} wherever they name {@code from}. */
    public void renameIncoming(IrBlock from, IrBlock to) {
        for (IrInstruction phi = first; phi != null && phi.opcode() == IrOpcode.PHI; phi = phi.next) {
            for (int i = 0; i < phi.blockCount(); i++) {
                if (phi.block(i) == from) {
                    phi.setBlock(i, to);
                }
            }
        }
    }

    /** Drops from this block's phis the entry of one edge from {@code predecessor}. */
    public void removeIncoming(IrBlock predecessor) {
        for (IrInstruction phi = first; phi != null && phi.opcode() == IrOpcode.PHI; phi = phi.next) {
            phi.removeIncoming(phi.indexOfBlock(predecessor));
        }
    }

    /** The loop may remove or move the instruction that it is visiting, and insert before it. */
    @Override
    public Iterator<IrInstruction> iterator() {
        return new Iterator<>() {
            private @Nullable IrInstruction upcoming = first;

            @Override
            public boolean hasNext() {
                return upcoming != null;
            }

            @Override
            public IrInstruction next() {
                IrInstruction current = upcoming;
                if (current == null) {
                    throw new NoSuchElementException();
                }
                upcoming = current.next;
                return current;
            }
        };
    }
}
