package dev.wavesmith.compiler.llvm.optimize;

import static java.util.Objects.requireNonNull;

import dev.wavesmith.compiler.llvm.analysis.Address;
import dev.wavesmith.ir.AggregateConstant;
import dev.wavesmith.ir.ComparePredicate;
import dev.wavesmith.ir.Constant;
import dev.wavesmith.ir.FloatConstant;
import dev.wavesmith.ir.GlobalVariable;
import dev.wavesmith.ir.IntConstant;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import dev.wavesmith.ir.UndefConstant;
import org.jspecify.annotations.Nullable;

/**
 * Computes operations on constants. It leaves alone what is undefined, integers wider than 64 bits, and floating-point
 * operations that meet a NaN or a denormal, whose results depend on the hardware's mode.
 */
final class ConstantFolder {
    private ConstantFolder() {}

    /** The result of an instruction, if its operands are constants that it can be folded on. */
    static @Nullable Constant fold(IrInstruction instruction) {
        int count = instruction.operandCount();
        for (int i = 0; i < count; i++) {
            if (!(instruction.operand(i) instanceof Constant)) {
                return null;
            }
        }
        Constant[] operands = new Constant[count];
        for (int i = 0; i < count; i++) {
            operands[i] = (Constant) instruction.operand(i);
        }
        return count == 0 ? null : fold(instruction, operands);
    }

    /** The result that an instruction would have with these operands. */
    static @Nullable Constant fold(IrInstruction instruction, Constant[] operands) {
        IrType type = instruction.type();
        return switch (instruction.opcode()) {
            case EXTRACTELEMENT ->
                isLane(operands[1], operands[0].type())
                        ? operands[0].element((int) ((IntConstant) operands[1]).unsignedValue())
                        : null;
            case INSERTELEMENT ->
                isLane(operands[2], type)
                        ? insert(operands[0], operands[1], (int) ((IntConstant) operands[2]).unsignedValue())
                        : null;
            case SHUFFLEVECTOR -> shuffle(type, operands, instruction.indices());
            case EXTRACTVALUE -> member(operands[0], instruction.indices());
            case BITCAST -> bitcast(operands[0], type);
            case FREEZE ->
                operands[0] instanceof UndefConstant ? Constant.zero(type) : isNumber(operands[0]) ? operands[0] : null;
            case LOAD -> instruction.isSimple() ? load(Address.of(operands[0]), type) : null;
            case PHI, ALLOCA, GETELEMENTPTR, INSERTVALUE -> null;
            default -> type.isVector() ? eachLane(instruction, operands) : scalar(instruction, type, operands);
        };
    }

    static boolean isLane(IrValue index, IrType vector) {
        return index instanceof IntConstant lane
                && lane.fitsLong()
                && lane.unsignedValue() >= 0
                && lane.unsignedValue() < vector.count();
    }

    private static boolean isNumber(@Nullable Constant constant) {
        return (constant instanceof IntConstant || constant instanceof FloatConstant)
                && constant.type().scalarBits() <= 64;
    }

    private static @Nullable Constant vector(IrType type, @Nullable Constant[] lanes) {
        IrValue[] elements = new IrValue[lanes.length];
        for (int i = 0; i < lanes.length; i++) {
            Constant lane = lanes[i];
            if (lane == null) {
                return null;
            }
            elements[i] = lane;
        }
        return new AggregateConstant(type, elements);
    }

    private static @Nullable Constant insert(Constant vector, Constant element, int index) {
        @Nullable Constant[] lanes = new Constant[vector.type().count()];
        for (int i = 0; i < lanes.length; i++) {
            lanes[i] = i == index ? element : vector.element(i);
        }
        return vector(vector.type(), lanes);
    }

    private static @Nullable Constant shuffle(IrType type, Constant[] sources, int[] mask) {
        int width = sources[0].type().count();
        @Nullable Constant[] lanes = new Constant[mask.length];
        for (int i = 0; i < lanes.length; i++) {
            lanes[i] =
                    mask[i] < 0 ? Constant.poison(type.element()) : sources[mask[i] / width].element(mask[i] % width);
        }
        return vector(type, lanes);
    }

    private static @Nullable Constant member(Constant aggregate, int[] path) {
        Constant part = aggregate;
        for (int i = 0; part != null && i < path.length; i++) {
            part = part.element(path[i]);
        }
        return part;
    }

    private static @Nullable Constant eachLane(IrInstruction instruction, Constant[] operands) {
        IrType type = instruction.type();
        @Nullable Constant[] lanes = new Constant[type.count()];
        Constant[] scalars = new Constant[operands.length];
        for (int lane = 0; lane < lanes.length; lane++) {
            for (int i = 0; i < operands.length; i++) {
                IrType operand = operands[i].type();
                Constant scalar = !operand.isVector()
                        ? operands[i]
                        : operand.count() == lanes.length ? operands[i].element(lane) : null;
                if (scalar == null) {
                    return null;
                }
                scalars[i] = scalar;
            }
            lanes[lane] = scalar(instruction, type.element(), scalars);
        }
        return vector(type, lanes);
    }

    private static @Nullable Constant bitcast(Constant value, IrType type) {
        if (value instanceof UndefConstant) {
            return Constant.undef(type);
        }
        return value.type().scalarBits() % 8 == 0 && type.scalarBits() % 8 == 0 ? read(value, 0, type) : null;
    }

    /** What a load from a constant variable gives. */
    static @Nullable Constant load(Address address, IrType type) {
        if (!address.isConstant()
                || !(address.base() instanceof GlobalVariable variable)
                || !variable.hasFixedContents()
                || type.isAggregate()) {
            return null;
        }
        boolean inside = address.offset() >= 0
                && address.offset() <= variable.valueType().size() - type.storeSize();
        return inside ? read(requireNonNull(variable.initializer()), address.offset(), type) : null;
    }

    /** Reads a scalar or vector from the bytes of a constant. */
    private static @Nullable Constant read(Constant data, long offset, IrType type) {
        if (type.scalarBits() % 8 != 0) {
            return null;
        }
        if (type.isVector()) {
            @Nullable Constant[] lanes = new Constant[type.count()];
            for (int i = 0; i < lanes.length; i++) {
                lanes[i] = read(data, offset + i * type.element().storeSize(), type.element());
            }
            return vector(type, lanes);
        }
        long bits = 0;
        for (int at = 0; at < type.storeSize(); ) {
            Constant leaf = data;
            long rest = offset + at;
            while (leaf != null && (leaf.type().isAggregate() || leaf.type().isVector())) {
                int index = memberAt(leaf.type(), rest);
                rest -= index < 0 ? 0 : leaf.type().offsetOf(index);
                leaf = index < 0 ? null : leaf.element(index);
            }
            if (leaf != null && at == 0 && rest == 0 && leaf.type() == type) {
                return leaf;
            }
            if (leaf == null
                    || !isNumber(leaf)
                    || type.isPointer()
                    || type.scalarBits() > 64
                    || leaf.type().scalarBits() % 8 != 0
                    || rest >= leaf.type().storeSize()) {
                return null;
            }
            bits |= (leaf instanceof IntConstant integer ? integer.unsignedValue() : ((FloatConstant) leaf).bits())
                    >>> 8 * rest
                    << 8 * at;
            at += (int) (leaf.type().storeSize() - rest);
        }
        return type.isInteger() ? IntConstant.of(type, bits) : FloatConstant.ofBits(type, bits);
    }

    /** The last member that starts at or before an offset, or -1 if the offset is outside the type. */
    private static int memberAt(IrType type, long offset) {
        if (offset >= type.storeSize() || type.isVector() && type.scalarBits() % 8 != 0) {
            return -1;
        }
        if (!type.isStruct()) {
            return (int) (offset / type.stride());
        }
        int index = 0;
        while (index + 1 < type.count() && type.offsetOf(index + 1) <= offset) {
            index++;
        }
        return index;
    }

    private static @Nullable Constant scalar(IrInstruction instruction, IrType type, Constant[] operands) {
        IrOpcode opcode = instruction.opcode();
        if (opcode == IrOpcode.SELECT) {
            return operands[0] instanceof IntConstant condition ? operands[condition.isZero() ? 2 : 1] : null;
        }
        int count = opcode == IrOpcode.CALL ? instruction.argumentCount() : operands.length;
        for (int i = 0; i < count; i++) {
            if (!isNumber(operands[i])) {
                return null;
            }
        }
        if (count == 0 || type.scalarBits() > 64 || !type.isInteger() && !type.isFloatingPoint()) {
            return null;
        }
        if (operands[0] instanceof FloatConstant) {
            return FloatFolder.fold(instruction, type, operands);
        }
        IntConstant left = (IntConstant) operands[0];
        return switch (opcode) {
            case TRUNC, SEXT -> IntConstant.of(type, left.value());
            case ZEXT -> IntConstant.of(type, left.unsignedValue());
            case SITOFP, UITOFP -> FloatFolder.ofInteger(type, left, opcode == IrOpcode.SITOFP);
            case ICMP ->
                IntConstant.of(compare(instruction.predicate(), left.value(), ((IntConstant) operands[1]).value()));
            case CALL -> intrinsic(instruction.intrinsic(), left, operands);
            default -> opcode.isIntegerBinary() ? binary(opcode, left, (IntConstant) operands[1]) : null;
        };
    }

    /** Both values are sign-extended, which keeps their unsigned order too. */
    static boolean compare(ComparePredicate predicate, long left, long right) {
        int order = predicate.isSigned() ? Long.compare(left, right) : Long.compareUnsigned(left, right);
        return switch (predicate) {
            case EQ -> order == 0;
            case NE -> order != 0;
            case UGT, SGT -> order > 0;
            case UGE, SGE -> order >= 0;
            case ULT, SLT -> order < 0;
            default -> order <= 0;
        };
    }

    static @Nullable IntConstant binary(IrOpcode opcode, IntConstant left, IntConstant right) {
        long a = left.value();
        long b = right.value();
        boolean undefined = switch (opcode) {
            case UDIV, UREM, SDIV, SREM -> b == 0;
            case SHL, LSHR, ASHR ->
                Long.compareUnsigned(right.unsignedValue(), left.type().scalarBits()) >= 0;
            default -> false;
        };
        return undefined
                ? null
                : IntConstant.of(
                        left.type(),
                        switch (opcode) {
                            case ADD -> a + b;
                            case SUB -> a - b;
                            case MUL -> a * b;
                            case UDIV -> Long.divideUnsigned(left.unsignedValue(), right.unsignedValue());
                            case UREM -> Long.remainderUnsigned(left.unsignedValue(), right.unsignedValue());
                            case SDIV -> a / b;
                            case SREM -> a % b;
                            case SHL -> a << right.unsignedValue();
                            case LSHR -> left.unsignedValue() >>> right.unsignedValue();
                            case ASHR -> a >> right.unsignedValue();
                            case AND -> a & b;
                            case OR -> a | b;
                            default -> a ^ b;
                        });
    }

    private static @Nullable Constant intrinsic(@Nullable String name, IntConstant first, Constant[] operands) {
        IrType type = first.type();
        int spare = 64 - type.scalarBits();
        long a = first.value();
        long b = operands[1] instanceof IntConstant second ? second.value() : 0;
        return name == null
                ? null
                : switch (name) {
                    case "llvm.smin" -> IntConstant.of(type, Math.min(a, b));
                    case "llvm.smax" -> IntConstant.of(type, Math.max(a, b));
                    case "llvm.umin" -> IntConstant.of(type, Long.compareUnsigned(a, b) < 0 ? a : b);
                    case "llvm.umax" -> IntConstant.of(type, Long.compareUnsigned(a, b) > 0 ? a : b);
                    case "llvm.abs" -> IntConstant.of(type, a < 0 ? -a : a);
                    case "llvm.ctpop" -> IntConstant.of(type, Long.bitCount(first.unsignedValue()));
                    case "llvm.ctlz" ->
                        IntConstant.of(type, (long) Long.numberOfLeadingZeros(first.unsignedValue()) - spare);
                    case "llvm.cttz" ->
                        IntConstant.of(type, Math.min(type.scalarBits(), Long.numberOfTrailingZeros(a)));
                    case "llvm.bswap" -> IntConstant.of(type, Long.reverseBytes(a) >> spare);
                    case "llvm.bitreverse" -> IntConstant.of(type, Long.reverse(a) >> spare);
                    default -> null;
                };
    }
}
