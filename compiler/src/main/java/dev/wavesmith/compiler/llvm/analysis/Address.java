package dev.wavesmith.compiler.llvm.analysis;

import dev.wavesmith.ir.AddressSpace;
import dev.wavesmith.ir.ConstantExpression;
import dev.wavesmith.ir.GlobalVariable;
import dev.wavesmith.ir.IntConstant;
import dev.wavesmith.ir.IrArgument;
import dev.wavesmith.ir.IrFlags;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import org.jspecify.annotations.Nullable;

/**
 * A pointer as a base, plus a constant, plus multiples of indices that are only known at run time.
 *
 * @param offset in bytes, wrapped to the narrowest index width on the way from the base
 */
public record Address(IrValue base, long offset, @Nullable Term terms) {
    /** A list of signed indices, each with its stride in bytes. */
    public record Term(IrValue index, long stride, @Nullable Term next) {}

    /** Bounds the search from a pointer to its base. */
    private static final int LONGEST_CHAIN = 32;

    /** The instruction or constant expression that computes a value, or null. */
    public static @Nullable IrInstruction operation(IrValue value) {
        if (value instanceof IrInstruction instruction) {
            return instruction;
        }
        return value instanceof ConstantExpression expression ? expression.operation() : null;
    }

    /** Whether the instruction gives a pointer into the same object as its first operand. */
    public static boolean derivesPointer(IrInstruction instruction) {
        IrOpcode opcode = instruction.opcode();
        return (opcode == IrOpcode.GETELEMENTPTR || opcode == IrOpcode.ADDRSPACECAST || opcode == IrOpcode.BITCAST)
                && instruction.type().isPointer()
                && instruction.operand(0).type().isPointer();
    }

    /** Looks through casts and {@code getelementptr}. */
    public static Address of(IrValue pointer) {
        return of(pointer, 0);
    }

    private static Address of(IrValue pointer, int depth) {
        IrInstruction step = operation(pointer);
        if (step == null || depth == LONGEST_CHAIN || !derivesPointer(step)) {
            return new Address(pointer, 0, null);
        }
        return of(step.operand(0), depth + 1).advance(step);
    }

    /** The result of a cast or {@code getelementptr} whose first operand is this address. */
    public Address advance(IrInstruction step) {
        if (step.opcode() != IrOpcode.GETELEMENTPTR) {
            return this;
        }
        long sum = offset;
        Term list = terms;
        IrType indexed = step.elementType();
        for (int i = 1; i < step.operandCount(); i++) {
            IrValue index = step.operand(i);
            if (i > 1 && indexed.isStruct()) {
                int field = (int) ((IntConstant) index).value();
                sum += indexed.offsetOf(field);
                indexed = indexed.member(field);
                continue;
            }
            long stride = i == 1 ? indexed.size() : indexed.stride();
            indexed = i == 1 ? indexed : indexed.element();
            if (index instanceof IntConstant constant) {
                sum += constant.value() * stride;
            } else if (stride != 0) {
                list = new Term(index, stride, list);
            }
        }
        boolean narrow = AddressSpace.indexBits(step.type().addressSpace()) == 32
                || AddressSpace.indexBits(base.type().addressSpace()) == 32;
        return new Address(base, narrow ? (int) sum : sum, list);
    }

    /** Whether a step, or a cast, is sure to keep a pointer within its object. */
    public static boolean staysInBounds(IrInstruction step) {
        return step.opcode() != IrOpcode.GETELEMENTPTR || step.has(IrFlags.INBOUNDS);
    }

    /** Whether every step from the base to the pointer {@link #staysInBounds}. */
    public static boolean isInBounds(IrValue pointer) {
        IrInstruction step = operation(pointer);
        for (int depth = 0; step != null && depth < LONGEST_CHAIN && derivesPointer(step); depth++) {
            if (!staysInBounds(step)) {
                return false;
            }
            step = operation(step.operand(0));
        }
        return true;
    }

    public boolean isConstant() {
        return terms == null;
    }

    /** The largest power of two that divides the distance from the base; 0 if the distance is 0. */
    public long granule() {
        long bits = offset;
        for (Term term = terms; term != null; term = term.next) {
            bits |= term.stride;
        }
        return Long.lowestOneBit(bits);
    }

    /** The alignment that follows from the alloca or variable that a pointer leads into; at least 1. */
    public static long knownAlignment(IrValue pointer) {
        Address address = of(pointer);
        long ofBase = 1;
        if (address.base instanceof IrInstruction alloca && alloca.opcode() == IrOpcode.ALLOCA) {
            ofBase = alloca.alignment();
        } else if (address.base instanceof GlobalVariable variable) {
            ofBase = Math.max(1, variable.alignment());
        } else if (address.base instanceof IrArgument argument) {
            ofBase = Math.max(1, argument.attributes().integer("align", 1));
        } else if (address.base instanceof IrInstruction call && call.opcode() == IrOpcode.CALL) {
            ofBase = Math.max(1, call.attributeList().result().integer("align", 1));
        }
        long bits = ofBase | address.offset;
        for (Term term = address.terms; term != null; term = term.next) {
            bits |= term.stride << Math.min(16, trailingZeros(term.index, 0));
        }
        return Long.lowestOneBit(bits);
    }

    /** How many of an integer's low bits are sure to be zero. */
    private static int trailingZeros(IrValue value, int depth) {
        if (value instanceof IntConstant constant) {
            return Long.numberOfTrailingZeros(constant.value());
        }
        if (depth == 5 || !(value instanceof IrInstruction step)) {
            return 0;
        }
        return switch (step.opcode()) {
            case ZEXT, SEXT, TRUNC -> trailingZeros(step.operand(0), depth + 1);
            case ADD, SUB, OR ->
                Math.min(trailingZeros(step.operand(0), depth + 1), trailingZeros(step.operand(1), depth + 1));
            case MUL -> trailingZeros(step.operand(0), depth + 1) + trailingZeros(step.operand(1), depth + 1);
            case AND -> Math.max(trailingZeros(step.operand(0), depth + 1), trailingZeros(step.operand(1), depth + 1));
            case SHL ->
                trailingZeros(step.operand(0), depth + 1)
                        + (step.operand(1) instanceof IntConstant amount ? (int) (amount.value() & 63) : 0);
            default -> 0;
        };
    }
}
