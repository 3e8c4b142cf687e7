package dev.wavesmith.differential;

import dev.wavesmith.ir.ComparePredicate;
import dev.wavesmith.ir.Constant;
import dev.wavesmith.ir.FloatConstant;
import dev.wavesmith.ir.GlobalValue;
import dev.wavesmith.ir.IntConstant;
import dev.wavesmith.ir.IrBuilder;
import dev.wavesmith.ir.IrFlags;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import dev.wavesmith.ir.MetadataNode;
import java.util.Objects;

/**
 * The flags and ranges by which IR promises something about its values. Our build may rely on them as long as the reference
 * build checks them: it faults where one is broken, and so the trial is dropped.
 */
final class Promises {
    /** What becomes of a promise. */
    enum Handling {
        REMOVED,
        KEPT,
        CHECKED
    }

    private static final int FLOAT_FLAGS = IrFlags.NNAN | IrFlags.NINF | IrFlags.NSZ;

    /** Indices and 32-bit addresses this small cannot make an address wrap. */
    private static final long SMALL = 1 << 20;

    private final IrInstruction instruction;
    private final IrBuilder build;
    private IrValue isBroken = IntConstant.of(false);

    private Promises(IrInstruction instruction) {
        this.instruction = instruction;
        build = new IrBuilder(Objects.requireNonNull(instruction.next()));
    }

    /** Those of the instruction's flags that can be checked. */
    static int checkableFlags(IrInstruction instruction) {
        return instruction.flags()
                & switch (instruction.opcode()) {
                    case ADD, SUB, MUL, SHL, TRUNC -> IrFlags.NSW | IrFlags.NUW;
                    case UDIV, SDIV, LSHR, ASHR -> IrFlags.EXACT;
                    case OR -> IrFlags.DISJOINT;
                    case ZEXT, UITOFP -> IrFlags.NNEG;
                    case ICMP -> instruction.operand(0).type().scalar().isInteger() ? IrFlags.SAMESIGN : 0;
                    case GETELEMENTPTR ->
                        instruction.type().isPointer() && instruction.type().bits() <= 64
                                ? IrFlags.INBOUNDS | IrFlags.NUSW | IrFlags.NUW
                                : 0;
                    case FADD, FSUB, FMUL ->
                        instruction.type().scalar() == IrType.BFLOAT ? FLOAT_FLAGS : FLOAT_FLAGS | IrFlags.CONTRACT;
                    case FDIV, FNEG, FCMP, SELECT, CALL -> FLOAT_FLAGS;
                    default -> 0;
                };
    }

    static boolean hasRange(IrInstruction instruction) {
        MetadataNode range = instruction.metadata("range");
        return range != null && range.size() == 2 && instruction.type().isInteger();
    }

    static boolean isMadeBy(IrInstruction instruction) {
        return checkableFlags(instruction) != 0 || hasRange(instruction);
    }

    /** Adds a load after the instruction, which is from a null pointer if the promise is broken. */
    static void check(IrInstruction instruction, GlobalValue sink) {
        Promises promises = new Promises(instruction);
        promises.checkFlags(checkableFlags(instruction));
        if (hasRange(instruction)) {
            promises.checkRange(Objects.requireNonNull(instruction.metadata("range")));
        }
        IrBuilder build = promises.build;
        build.load(IrType.I8, build.select(promises.isBroken, Constant.zero(sink.type()), sink), 1)
                .setFlags(IrFlags.VOLATILE);
    }

    private void breaksIf(IrValue condition) {
        for (int i = 0; i < (condition.type().isVector() ? condition.type().count() : 1); i++) {
            isBroken = build.binary(
                    IrOpcode.OR,
                    isBroken,
                    condition.type().isVector() ? build.extractElement(condition, i) : condition);
        }
    }

    private void breaksIf(ComparePredicate predicate, IrValue left, IrValue right) {
        breaksIf(build.compare(predicate, left, right));
    }

    private void breaksIf(ComparePredicate predicate, IrValue left, long right) {
        breaksIf(predicate, left, Constant.integer(left.type(), right));
    }

    private void checkRange(MetadataNode range) {
        IrValue low = Objects.requireNonNull(range.value(0));
        breaksIf(
                ComparePredicate.UGE,
                build.binary(IrOpcode.SUB, instruction, low),
                build.binary(IrOpcode.SUB, Objects.requireNonNull(range.value(1)), low));
    }

    private void checkFlags(int flags) {
        if (flags == 0) {
            return;
        }
        IrValue first = instruction.operand(0);
        switch (instruction.opcode()) {
            case ADD, SUB, MUL, SHL, TRUNC -> {
                if ((flags & IrFlags.NSW) != 0) {
                    checkNoWrap(IrOpcode.SEXT);
                }
                if ((flags & IrFlags.NUW) != 0) {
                    checkNoWrap(IrOpcode.ZEXT);
                }
            }
            case UDIV, SDIV ->
                breaksIf(ComparePredicate.NE, build.binary(IrOpcode.MUL, instruction, instruction.operand(1)), first);
            case LSHR, ASHR ->
                breaksIf(ComparePredicate.NE, build.binary(IrOpcode.SHL, instruction, instruction.operand(1)), first);
            case OR -> breaksIf(ComparePredicate.NE, build.binary(IrOpcode.AND, first, instruction.operand(1)), 0);
            case ZEXT, UITOFP -> breaksIf(ComparePredicate.SLT, first, 0);
            case ICMP -> breaksIf(ComparePredicate.SLT, build.binary(IrOpcode.XOR, first, instruction.operand(1)), 0);
            case GETELEMENTPTR -> checkAddress((flags & IrFlags.NUW) != 0);
            default -> checkFloats(flags);
        }
    }

    /** The result must be what twice the width gives. */
    private void checkNoWrap(IrOpcode extension) {
        IrValue first = instruction.operand(0);
        boolean narrows = instruction.opcode() == IrOpcode.TRUNC;
        IrType wide = narrows
                ? first.type()
                : build.types()
                        .withScalar(
                                first.type(),
                                build.types().integer(2 * first.type().scalarBits()));
        IrValue exact = narrows
                ? first
                : build.binary(
                        instruction.opcode(),
                        build.cast(extension, first, wide),
                        build.cast(
                                instruction.opcode() == IrOpcode.SHL ? IrOpcode.ZEXT : extension,
                                instruction.operand(1),
                                wide));
        breaksIf(ComparePredicate.NE, build.cast(extension, instruction, wide), exact);
    }

    private void checkAddress(boolean onlyRises) {
        for (int i = 1; i < instruction.operandCount(); i++) {
            IrValue index = build.resize(instruction.operand(i), IrType.I64, true);
            breaksIf(ComparePredicate.SLT, index, onlyRises ? 0 : -SMALL);
            breaksIf(ComparePredicate.SGT, index, SMALL);
        }
        if (instruction.type().bits() == 32) {
            breaksIf(ComparePredicate.UGT, build.cast(IrOpcode.PTRTOINT, instruction.operand(0), IrType.I32), SMALL);
            breaksIf(ComparePredicate.UGT, build.cast(IrOpcode.PTRTOINT, instruction, IrType.I32), SMALL);
        }
    }

    private IrValue real(IrValue like, double value) {
        IrType type = like.type();
        Constant scalar = FloatConstant.of(type.scalar(), value);
        return type.isVector() ? Constant.splat(type, scalar) : scalar;
    }

    /** The sign of a zero is free under {@code nsz}, so no zero may occur. Fusing is harmless where the product is exact. */
    private void checkFloats(int flags) {
        for (int i = -1; i < instruction.operandCount(); i++) {
            IrValue value = i < 0 ? instruction : instruction.operand(i);
            if (!value.type().scalar().isFloatingPoint()) {
                continue;
            }
            if ((flags & IrFlags.NNAN) != 0) {
                breaksIf(ComparePredicate.F_UNO, value, value);
            }
            if ((flags & IrFlags.NINF) != 0) {
                breaksIf(
                        ComparePredicate.F_OEQ,
                        build.overloaded("llvm.fabs", value),
                        real(value, Double.POSITIVE_INFINITY));
            }
            if ((flags & IrFlags.NSZ) != 0) {
                breaksIf(ComparePredicate.F_OEQ, value, real(value, 0));
            }
        }
        if ((flags & IrFlags.CONTRACT) != 0 && instruction.opcode() == IrOpcode.FMUL) {
            IrValue negated = build.binary(IrOpcode.FMUL, instruction, real(instruction, -1));
            breaksIf(
                    ComparePredicate.F_UNE,
                    build.overloaded("llvm.fma", instruction.operand(0), instruction.operand(1), negated),
                    real(instruction, 0));
            // Below this, the error of the product could itself round to zero.
            double tiny = instruction.type().scalarBits() == 16 ? 0x1p-2 : 0x1p-100;
            breaksIf(ComparePredicate.F_OLT, build.overloaded("llvm.fabs", instruction), real(instruction, tiny));
        }
    }
}
