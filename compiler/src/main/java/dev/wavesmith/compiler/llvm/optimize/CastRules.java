package dev.wavesmith.compiler.llvm.optimize;

import dev.wavesmith.ir.AddressSpace;
import dev.wavesmith.ir.FloatConstant;
import dev.wavesmith.ir.IntConstant;
import dev.wavesmith.ir.IrFlags;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import dev.wavesmith.ir.TypeTable;
import org.jspecify.annotations.Nullable;

/** The rules for casts. */
final class CastRules extends Rules {
    private static final int DEEPEST_NARROWING = 4;

    CastRules(Combiner combiner, TypeTable types) {
        super(combiner, types);
    }

    @Nullable
    IrValue simplify(IrInstruction cast) {
        IrValue source = cast.operand(0);
        IrType type = cast.type();
        if (source.type() == type) {
            return source;
        }
        if (cast.opcode() == IrOpcode.SEXT && Bounds.isNonNegative(source)) {
            return combiner.make(new IrInstruction(IrOpcode.ZEXT, type, source).setFlags(IrFlags.NNEG));
        }
        if (!(source instanceof IrInstruction inner)) {
            return null;
        }
        return switch (cast.opcode()) {
            case TRUNC ->
                isNarrowable(inner, type, 0) && truncations(inner, type, 0) <= 1 ? narrowed(inner, type, 0) : null;
            case ZEXT, SEXT -> extend(cast, inner);
            case BITCAST -> inner.opcode() == IrOpcode.BITCAST ? cast(IrOpcode.BITCAST, inner.operand(0), type) : null;
            case ADDRSPACECAST ->
                inner.opcode() == IrOpcode.ADDRSPACECAST
                                && source.type() == IrType.PTR
                                && inner.operand(0).type() == type
                        ? inner.operand(0)
                        : null;
            case INTTOPTR -> pointerAgain(inner, type);
            case FPTRUNC ->
                inner.opcode() == IrOpcode.FPEXT && inner.operand(0).type() == type
                        ? inner.operand(0)
                        : narrowFloat(inner, type);
            case SITOFP, UITOFP ->
                inner.opcode() == IrOpcode.ZEXT && inner.type().scalarBits() > 32
                        ? cast(IrOpcode.UITOFP, inner.operand(0), type)
                        : null;
            default -> null;
        };
    }

    /** HIP passes a kernel's pointers through integers. Global and constant addresses are flat ones as they stand. */
    private @Nullable IrValue pointerAgain(IrInstruction inner, IrType type) {
        if (inner.opcode() != IrOpcode.PTRTOINT || inner.type() != IrType.I64 || type != IrType.PTR) {
            return null;
        }
        int space = inner.operand(0).type().addressSpace();
        return space == AddressSpace.GLOBAL || space == AddressSpace.CONSTANT
                ? cast(IrOpcode.ADDRSPACECAST, inner.operand(0), type)
                : null;
    }

    private @Nullable IrValue extend(IrInstruction cast, IrInstruction inner) {
        IrType type = cast.type();
        boolean signed = cast.opcode() == IrOpcode.SEXT;
        if (inner.opcode() == IrOpcode.ZEXT || inner.opcode() == cast.opcode()) {
            return cast(inner.opcode(), inner.operand(0), type);
        }
        if (inner.opcode() == IrOpcode.TRUNC && Bounds.applies(inner.operand(0).type())) {
            Bounds bounds = Bounds.of(inner.operand(0));
            boolean intact = signed
                    ? bounds.fits(inner.type())
                    : bounds.low() >= 0 && bounds.high() >> inner.type().scalarBits() == 0;
            return intact && inner.operand(0).type() == type ? inner.operand(0) : null;
        }
        if (inner.opcode() == IrOpcode.SELECT && number(inner.operand(1)) != null && number(inner.operand(2)) != null) {
            return select(
                    inner.operand(0),
                    cast(cast.opcode(), inner.operand(1), type),
                    cast(cast.opcode(), inner.operand(2), type));
        }
        return null;
    }

    /** Whether an instruction's low bits follow from those of its operands. Below 32 bits, arithmetic is no cheaper. */
    private static boolean isNarrowable(IrInstruction instruction, IrType type, int depth) {
        boolean worthwhile =
                depth < DEEPEST_NARROWING && instruction.type().scalarBits() > 32 && type.scalarBits() >= 32;
        return switch (instruction.opcode()) {
            case ZEXT, SEXT, TRUNC -> true;
            case ADD, SUB, MUL, AND, OR, XOR -> worthwhile;
            case SHL ->
                worthwhile
                        && instruction.operand(1) instanceof IntConstant amount
                        && amount.value() >= 0
                        && amount.value() < type.scalarBits();
            default -> false;
        };
    }

    /** How many values would have to be truncated, to compute this one in a narrower type. */
    private static int truncations(IrValue value, IrType type, int depth) {
        if (!(value instanceof IrInstruction instruction) || !isNarrowable(instruction, type, depth)) {
            return number(value) != null ? 0 : 1;
        }
        return instruction.opcode().isCast()
                ? 0
                : truncations(instruction.operand(0), type, depth + 1)
                        + truncations(instruction.operand(1), type, depth + 1);
    }

    private IrValue narrowed(IrValue value, IrType type, int depth) {
        if (!(value instanceof IrInstruction instruction) || !isNarrowable(instruction, type, depth)) {
            return cast(IrOpcode.TRUNC, value, type);
        }
        IrValue first = instruction.operand(0);
        if (instruction.opcode().isCast()) {
            return cast(
                    first.type().scalarBits() > type.scalarBits() ? IrOpcode.TRUNC : instruction.opcode(), first, type);
        }
        return binary(
                instruction.opcode(),
                narrowed(first, type, depth + 1),
                narrowed(instruction.operand(1), type, depth + 1),
                0);
    }

    /** An operation in a format with over twice the precision, between conversions, rounds as it would in the narrow one. */
    private @Nullable IrValue narrowFloat(IrInstruction inner, IrType type) {
        IrOpcode opcode = inner.opcode();
        if (opcode != IrOpcode.FADD && opcode != IrOpcode.FSUB && opcode != IrOpcode.FMUL
                || type.scalar() == IrType.BFLOAT
                || inner.type().scalarBits() > 64) {
            return null;
        }
        IrValue left = unextended(inner.operand(0), type);
        IrValue right = unextended(inner.operand(1), type);
        return left == null || right == null ? null : binary(opcode, left, right, inner.flags() & ~IrFlags.NINF);
    }

    private static @Nullable IrValue unextended(IrValue value, IrType type) {
        if (value instanceof FloatConstant wide) {
            FloatConstant narrow = FloatConstant.of(type, wide.value());
            return narrow.value() == wide.value() && FloatFolder.isOrdinary(narrow) ? narrow : null;
        }
        IrInstruction cast = as(value, IrOpcode.FPEXT);
        return cast != null && cast.operand(0).type() == type ? cast.operand(0) : null;
    }
}
