package dev.wavesmith.ir.bitcode;

import dev.wavesmith.ir.AggregateConstant;
import dev.wavesmith.ir.BytesConstant;
import dev.wavesmith.ir.Constant;
import dev.wavesmith.ir.ConstantExpression;
import dev.wavesmith.ir.FloatConstant;
import dev.wavesmith.ir.InlineAssembly;
import dev.wavesmith.ir.IntConstant;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import dev.wavesmith.ir.support.ConstantValues;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Reads blocks of constants. */
final class ConstantRecords {
    private static final int SET_TYPE = 1;
    private static final int NULL = 2;
    private static final int UNDEF = 3;
    private static final int INTEGER = 4;
    private static final int WIDE_INTEGER = 5;
    private static final int FLOAT = 6;
    private static final int AGGREGATE = 7;
    private static final int STRING = 8;
    private static final int TERMINATED_STRING = 9;
    private static final int BINARY = 10;
    private static final int CAST = 11;
    private static final int PLAIN_GEP = 12;
    private static final int SELECT = 13;
    private static final int EXTRACT_ELEMENT = 14;
    private static final int INSERT_ELEMENT = 15;
    private static final int COMPARE = 17;
    private static final int INBOUNDS_GEP = 20;
    private static final int BLOCK_ADDRESS = 21;
    private static final int DATA = 22;
    private static final int GEP_WITH_RANGE_INDEX = 24;
    private static final int POISON = 26;
    private static final int UNTYPED_INLINE_ASSEMBLY = 28;
    private static final int INLINE_ASSEMBLY = 30;
    private static final int GEP_WITH_RANGE = 31;
    private static final int GEP = 32;

    private final Bitstream in;
    private final TypeRecords types;
    private final ValueList values;

    ConstantRecords(Bitstream in, TypeRecords types, ValueList values) {
        this.in = in;
        this.types = types;
        this.values = values;
    }

    void readBlock() {
        in.enterBlock();
        values.openConstants();
        IrType type = IrType.I32;
        while (in.nextRecord()) {
            if (in.code == SET_TYPE) {
                type = types.next();
                continue;
            }
            IrValue value = constant(type);
            require(value.type() == type && (value instanceof Constant || !values.awaitsNext()));
            values.add(value);
        }
        values.closeConstants();
    }

    private void require(boolean fits) {
        if (!fits) {
            throw in.malformed("a constant does not fit its type");
        }
    }

    private IrValue constant(IrType type) {
        return switch (in.code) {
            case NULL -> Constant.zero(type);
            case UNDEF -> Constant.undef(type);
            case POISON -> Constant.poison(type);
            case INTEGER, WIDE_INTEGER -> splat(type, integer(type.scalar()));
            case FLOAT -> splat(type, floatingPoint(type.scalar()));
            case AGGREGATE, DATA -> aggregate(type);
            case STRING, TERMINATED_STRING -> string();
            case INLINE_ASSEMBLY, UNTYPED_INLINE_ASSEMBLY -> inlineAssembly();
            case BLOCK_ADDRESS -> throw in.unsupported("blockaddress");
            default -> ConstantValues.simplified(new ConstantExpression(expression(type)));
        };
    }

    private Constant splat(IrType type, Constant scalar) {
        in.charge(type.count());
        return Constant.splat(type, scalar);
    }

    private Constant integer(IrType type) {
        require(type.isInteger());
        if (in.code == INTEGER) {
            return IntConstant.of(type, in.signedField());
        }
        require(in.fieldsLeft() <= (type.scalarBits() + 63) / 64);
        ByteBuffer bigEndian = ByteBuffer.allocate(Long.BYTES * in.fieldsLeft());
        while (in.fieldsLeft() > 0) {
            bigEndian.putLong(Long.BYTES * (in.fieldsLeft() - 1), in.signedField());
        }
        return IntConstant.of(type, new BigInteger(1, bigEndian.array()));
    }

    private Constant floatingPoint(IrType type) {
        require(type.isFloatingPoint());
        long first = in.field();
        if (type.scalarBits() <= 64) {
            return FloatConstant.ofBits(type, first);
        }
        long second = in.field();
        return type == IrType.X86_FP80
                ? FloatConstant.ofBits(type, first << 16 | second & 0xFFFF, first >>> 48)
                : FloatConstant.ofBits(type, first, second);
    }

    private Constant aggregate(IrType type) {
        require((type.isAggregate() || type.isVector()) && type.count() == in.fieldsLeft());
        IrValue[] elements = new IrValue[type.count()];
        for (int i = 0; i < elements.length; i++) {
            IrType member = type.member(i);
            if (in.code == AGGREGATE) {
                elements[i] = operand(member);
            } else {
                elements[i] = member.isInteger() ? IntConstant.of(member, in.field()) : floatingPoint(member);
            }
        }
        return new AggregateConstant(type, elements);
    }

    private Constant string() {
        byte[] bytes = new byte[in.fieldsLeft() + (in.code == TERMINATED_STRING ? 1 : 0)];
        for (int i = 0; in.fieldsLeft() > 0; i++) {
            bytes[i] = (byte) in.field();
        }
        return new BytesConstant(types.table.array(IrType.I8, bytes.length), bytes);
    }

    private IrValue inlineAssembly() {
        if (in.code == INLINE_ASSEMBLY) {
            types.next();
        }
        int flags = (int) in.field();
        String text = in.text(in.index(in.fieldsLeft()));
        return new InlineAssembly(text, in.text(in.index(in.fieldsLeft())), flags);
    }

    private IrValue operand(IrType type) {
        return values.constant(in.field(), type);
    }

    private IrValue typedOperand() {
        return operand(types.next());
    }

    private IrInstruction expression(IrType type) {
        switch (in.code) {
            case BINARY -> {
                IrInstruction operation =
                        new IrInstruction(Operations.binary(in, type), type, operand(type), operand(type));
                return Operations.withFlags(operation, in.optionalField());
            }
            case CAST -> {
                return new IrInstruction(in.entryOf(Operations.CASTS), type, typedOperand());
            }
            case SELECT -> {
                return new IrInstruction(IrOpcode.SELECT, type, operand(IrType.I1), operand(type), operand(type));
            }
            case EXTRACT_ELEMENT -> {
                return new IrInstruction(IrOpcode.EXTRACTELEMENT, type, typedOperand(), typedOperand());
            }
            case INSERT_ELEMENT -> {
                return new IrInstruction(
                        IrOpcode.INSERTELEMENT,
                        type,
                        operand(type),
                        operand(Operations.elementOf(in, type)),
                        typedOperand());
            }
            case COMPARE -> {
                IrValue left = typedOperand();
                return Operations.compare(in, types.table, left, operand(left.type()));
            }
            case PLAIN_GEP, INBOUNDS_GEP, GEP_WITH_RANGE_INDEX, GEP_WITH_RANGE, GEP -> {
                return getElementPtr();
            }
            default -> throw in.unsupported("the constant with bitcode " + in.code);
        }
    }

    private IrInstruction getElementPtr() {
        IrType indexed = types.next();
        long flags = switch (in.code) {
            case PLAIN_GEP -> 0;
            case INBOUNDS_GEP -> 1;
            case GEP_WITH_RANGE_INDEX -> in.field() & 1;
            default -> in.field();
        };
        if (in.code == GEP_WITH_RANGE) {
            AttributeRecords.range(in, in.field());
        }
        List<IrValue> operands = new ArrayList<>();
        while (in.fieldsLeft() > 0) {
            operands.add(typedOperand());
        }
        return Operations.getElementPtr(in, types.table, indexed, operands, flags);
    }
}
