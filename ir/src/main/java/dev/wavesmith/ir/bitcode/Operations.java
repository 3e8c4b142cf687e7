package dev.wavesmith.ir.bitcode;

import dev.wavesmith.ir.ComparePredicate;
import dev.wavesmith.ir.IrFlags;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import dev.wavesmith.ir.TypeTable;
import dev.wavesmith.ir.support.ResultTypes;
import java.util.List;

/** The numbers of operations and the bits of their flags, which constants and instructions share. */
final class Operations {
    private static final List<IrOpcode> BINARY = List.of(
            IrOpcode.ADD,
            IrOpcode.SUB,
            IrOpcode.MUL,
            IrOpcode.UDIV,
            IrOpcode.SDIV,
            IrOpcode.UREM,
            IrOpcode.SREM,
            IrOpcode.SHL,
            IrOpcode.LSHR,
            IrOpcode.ASHR,
            IrOpcode.AND,
            IrOpcode.OR,
            IrOpcode.XOR);

    static final List<IrOpcode> CASTS = List.of(
            IrOpcode.TRUNC,
            IrOpcode.ZEXT,
            IrOpcode.SEXT,
            IrOpcode.FPTOUI,
            IrOpcode.FPTOSI,
            IrOpcode.UITOFP,
            IrOpcode.SITOFP,
            IrOpcode.FPTRUNC,
            IrOpcode.FPEXT,
            IrOpcode.PTRTOINT,
            IrOpcode.INTTOPTR,
            IrOpcode.BITCAST,
            IrOpcode.ADDRSPACECAST,
            IrOpcode.PTRTOADDR);

    private Operations() {}

    static IrOpcode binary(Bitstream in, IrType type) {
        IrOpcode opcode = in.entryOf(BINARY);
        return !type.scalar().isFloatingPoint()
                ? opcode
                : switch (opcode) {
                    case ADD -> IrOpcode.FADD;
                    case SUB -> IrOpcode.FSUB;
                    case MUL -> IrOpcode.FMUL;
                    case SDIV -> IrOpcode.FDIV;
                    case SREM -> IrOpcode.FREM;
                    default -> opcode;
                };
    }

    static IrInstruction compare(Bitstream in, TypeTable types, IrValue left, IrValue right) {
        ComparePredicate predicate = ComparePredicate.ofNumber(in.field());
        if (predicate == null) {
            throw in.malformed("unknown predicate");
        }
        IrOpcode opcode = predicate.isFloatingPoint() ? IrOpcode.FCMP : IrOpcode.ICMP;
        return new IrInstruction(opcode, types.withScalar(left.type(), IrType.I1), left, right).setPredicate(predicate);
    }

    static IrInstruction getElementPtr(Bitstream in, TypeTable types, IrType indexed, List<IrValue> list, long flags) {
        IrValue[] operands = list.toArray(new IrValue[0]);
        IrType type = operands.length == 0 ? null : ResultTypes.ofGetElementPtr(types, operands);
        if (type == null) {
            throw in.malformed("the base of getelementptr must be a pointer");
        }
        return withFlags(new IrInstruction(IrOpcode.GETELEMENTPTR, type, operands).setElementType(indexed), flags);
    }

    static IrType elementOf(Bitstream in, IrType vector) {
        if (!vector.isVector()) {
            throw in.malformed("expected a vector");
        }
        return vector.element();
    }

    static IrInstruction withFlags(IrInstruction instruction, long field) {
        int bits = (int) field;
        int first = -(bits & 1);
        int flags = switch (instruction.opcode()) {
            case ADD, SUB, MUL, SHL, TRUNC -> first & IrFlags.NUW | ((bits & 2) != 0 ? IrFlags.NSW : 0);
            case UDIV, SDIV, LSHR, ASHR -> first & IrFlags.EXACT;
            case OR -> first & IrFlags.DISJOINT;
            case ZEXT, UITOFP -> first & IrFlags.NNEG;
            case ICMP -> first & IrFlags.SAMESIGN;
            case GETELEMENTPTR ->
                first & IrFlags.INBOUNDS | ((bits & 3) != 0 ? IrFlags.NUSW : 0) | ((bits & 4) != 0 ? IrFlags.NUW : 0);
            // Bit 0 is the old flag for all of fast math; the rest are in the order of ours.
            default -> (first | (bits >> 1) * IrFlags.NNAN) & IrFlags.FAST;
        };
        return instruction.setFlags(instruction.flags() | flags);
    }
}
