package dev.wavesmith.compiler.llvm.optimize;

import dev.wavesmith.compiler.llvm.analysis.Address;
import dev.wavesmith.ir.AddressSpace;
import dev.wavesmith.ir.ComparePredicate;
import dev.wavesmith.ir.IntConstant;
import dev.wavesmith.ir.IrFlags;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import dev.wavesmith.ir.LocalValue;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A pointer or an integer as a sum of multiples of values, plus a constant. Sums are taken apart only where that is exact,
 * so two values with equal forms differ by just the difference of their constants, which equality leaves out.
 */
final class LinearForm {
    private static final int MOST_STEPS = 48;

    /** How a value counts in the sum. */
    private enum Reading {
        /** It is at least as wide as the sum, which wraps. */
        WRAPPING,
        SIGNED,
        UNSIGNED,
        /** Both readings agree. */
        NON_NEGATIVE
    }

    private final IrType type;
    private final int bits;
    private final @Nullable IrValue base;

    /** Pairs, ascending by the first: twice a value's id, plus one if it is read as unsigned; and its factor. */
    private long[] terms = new long[8];

    private int length;
    private long constant;
    private int steps;
    private boolean isOpaque;

    private LinearForm(IrType type, int bits, @Nullable IrValue base) {
        this.type = type;
        this.bits = bits;
        this.base = base;
    }

    /** Null for a kind of pointer that is more than an address. */
    static @Nullable LinearForm ofPointer(IrValue pointer) {
        Address address = Address.of(pointer);
        int space = pointer.type().addressSpace();
        int baseSpace = address.base().type().addressSpace();
        if (Math.max(space, baseSpace) > AddressSpace.PRIVATE) {
            return null;
        }
        int bits = Math.min(AddressSpace.indexBits(space), AddressSpace.indexBits(baseSpace));
        LinearForm form = new LinearForm(pointer.type(), bits, address.base());
        form.constant = address.offset();
        for (Address.Term term = address.terms(); term != null; term = term.next()) {
            form.add(
                    term.index(),
                    term.stride(),
                    term.index().type().scalarBits() < bits ? Reading.SIGNED : Reading.WRAPPING);
        }
        return form.isOpaque ? null : form;
    }

    /** The form of a value as a comparison with this predicate reads it; null if it has none. */
    static @Nullable LinearForm ofCompared(IrValue value, ComparePredicate predicate) {
        if (value.type().isPointer()) {
            return predicate.isSigned() ? null : ofPointer(value);
        }
        boolean wraps = predicate.isEquality();
        LinearForm form = new LinearForm(value.type(), wraps ? value.type().scalarBits() : 64, null);
        form.add(value, 1, wraps ? Reading.WRAPPING : predicate.isSigned() ? Reading.SIGNED : Reading.UNSIGNED);
        // The distance between two huge constants would wrap.
        return form.isOpaque || !wraps && form.constant != (int) form.constant ? null : form;
    }

    /** This value less one of an equal form. */
    long distanceFrom(LinearForm other) {
        return wrapped(constant - other.constant);
    }

    boolean isConstant() {
        return length == 0;
    }

    private long wrapped(long value) {
        return value << 64 - bits >> 64 - bits;
    }

    private void add(IrValue value, long factor, Reading reading) {
        if (!Bounds.applies(value.type())) {
            isOpaque = true;
        } else if (value instanceof IntConstant number) {
            constant += factor * valueOf(number, reading);
        } else if (!(value instanceof LocalValue local)) {
            isOpaque = true;
        } else if (!(value instanceof IrInstruction instruction
                && ++steps <= MOST_STEPS
                && takeApart(instruction, factor, reading))) {
            boolean unsigned = reading == Reading.UNSIGNED && !Bounds.isNonNegative(value);
            addTerm(2L * local.id() + (unsigned ? 1 : 0), factor);
        }
    }

    private static long valueOf(IntConstant number, Reading reading) {
        return reading == Reading.UNSIGNED ? number.unsignedValue() : number.value();
    }

    private boolean takeApart(IrInstruction instruction, long factor, Reading reading) {
        IrOpcode opcode = instruction.opcode();
        if (opcode == IrOpcode.ZEXT || opcode == IrOpcode.SEXT || opcode == IrOpcode.TRUNC) {
            IrValue source = instruction.operand(0);
            Reading inner = Bounds.applies(source.type()) ? readingOfSource(instruction, reading) : null;
            if (inner != null) {
                add(source, factor, inner);
            }
            return inner != null;
        }
        Reading inner = opcode.isIntegerBinary() ? readingOfOperands(instruction, reading) : null;
        if (inner == null) {
            return false;
        }
        IrValue right = instruction.operand(1);
        if (opcode == IrOpcode.ADD
                || opcode == IrOpcode.SUB
                || opcode == IrOpcode.OR && instruction.has(IrFlags.DISJOINT)) {
            add(instruction.operand(0), factor, inner);
            add(right, opcode == IrOpcode.SUB ? -factor : factor, inner);
        } else if (opcode == IrOpcode.MUL && right instanceof IntConstant number) {
            add(instruction.operand(0), factor * valueOf(number, inner), inner);
        } else if (opcode == IrOpcode.SHL && right instanceof IntConstant amount) {
            add(instruction.operand(0), factor << amount.value(), inner);
        } else {
            return false;
        }
        return true;
    }

    private @Nullable Reading readingOfSource(IrInstruction cast, Reading reading) {
        if (reading == Reading.WRAPPING && cast.operand(0).type().scalarBits() >= bits) {
            return reading;
        }
        return switch (cast.opcode()) {
            case ZEXT -> cast.has(IrFlags.NNEG) ? Reading.NON_NEGATIVE : Reading.UNSIGNED;
            case SEXT -> reading == Reading.UNSIGNED ? null : Reading.SIGNED;
            default -> null;
        };
    }

    /** Null if the operation may wrap in a way that the reading would see. */
    private static @Nullable Reading readingOfOperands(IrInstruction operation, Reading reading) {
        boolean disjoint = operation.has(IrFlags.DISJOINT);
        boolean signed = disjoint || operation.has(IrFlags.NSW);
        boolean unsigned = disjoint || operation.has(IrFlags.NUW);
        return switch (reading) {
            case WRAPPING -> reading;
            case SIGNED -> signed ? reading : null;
            case UNSIGNED -> unsigned ? reading : null;
            case NON_NEGATIVE -> signed ? Reading.SIGNED : unsigned ? Reading.UNSIGNED : null;
        };
    }

    private void addTerm(long key, long factor) {
        int at = 0;
        while (at < length && terms[at] < key) {
            at += 2;
        }
        if (at == length || terms[at] != key) {
            terms = length == terms.length ? Arrays.copyOf(terms, 2 * length) : terms;
            System.arraycopy(terms, at, terms, at + 2, length - at);
            terms[at] = key;
            terms[at + 1] = 0;
            length += 2;
        }
        terms[at + 1] = wrapped(terms[at + 1] + factor);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof LinearForm form
                && type == form.type
                && base == form.base
                && Arrays.equals(terms, 0, length, form.terms, 0, form.length);
    }

    @Override
    public int hashCode() {
        int hash = System.identityHashCode(base);
        for (int i = 0; i < length; i++) {
            hash = hash * 31 + Long.hashCode(terms[i]);
        }
        return hash;
    }
}
