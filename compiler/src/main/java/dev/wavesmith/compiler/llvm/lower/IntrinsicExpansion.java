package dev.wavesmith.compiler.llvm.lower;

import dev.wavesmith.ir.AggregateConstant;
import dev.wavesmith.ir.ComparePredicate;
import dev.wavesmith.ir.Constant;
import dev.wavesmith.ir.FloatConstant;
import dev.wavesmith.ir.IntConstant;
import dev.wavesmith.ir.IntrinsicNames;
import dev.wavesmith.ir.IrBuilder;
import dev.wavesmith.ir.IrFlags;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import dev.wavesmith.ir.MetadataValue;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rewrites the target-independent intrinsics that only restate other operations. */
final class IntrinsicExpansion {
    private static final String CONSTRAINED = "llvm.experimental.constrained.";
    private static final int WIDEST_CARRYLESS = 128;

    private final IrInstruction call;
    private final IrBuilder builder;
    private final IrType type;

    private IntrinsicExpansion(IrInstruction call) {
        this.call = call;
        builder = new IrBuilder(call);
        type = call.type();
    }

    /** The value that replaces a call, or null. A call with an unexpected signature stays, to be refused. */
    static @Nullable IrValue expand(IrInstruction call, String name) {
        IrType type = call.type();
        int count = call.argumentCount();
        return switch (name) {
            case "llvm.objectsize" ->
                count > 1 && type.isInteger()
                        ? IntConstant.of(type, call.operand(1) instanceof IntConstant least && least.isZero() ? -1 : 0)
                        : null;
            case "llvm.is.constant" ->
                count == 1 && type == IrType.I1
                        ? IntConstant.of(
                                call.operand(0) instanceof IntConstant || call.operand(0) instanceof FloatConstant)
                        : null;
            case "llvm.allow.runtime.check", "llvm.allow.ubsan.check" ->
                type == IrType.I1 ? IntConstant.of(true) : null;
            case "llvm.experimental.widenable.condition" -> type == IrType.I1 ? IntConstant.of(true) : null;
            case "llvm.get.dynamic.area.offset" -> type.isInteger() ? Constant.zero(type) : null;
            case "llvm.fptrunc.round" -> RoundingModes.truncate(call);
            case "llvm.smul.fix",
                    "llvm.umul.fix",
                    "llvm.sdiv.fix",
                    "llvm.udiv.fix",
                    "llvm.smul.fix.sat",
                    "llvm.umul.fix.sat",
                    "llvm.sdiv.fix.sat",
                    "llvm.udiv.fix.sat" -> FixedPoint.expand(call, name);
            case "llvm.load.relative" ->
                count == 2
                                && type.isPointer()
                                && call.operand(0).type() == type
                                && call.operand(1).type().isInteger()
                        ? new IntrinsicExpansion(call).relativePointer()
                        : null;
            case "llvm.stepvector" -> type.isVector() && type.element().isInteger() ? steps(type) : null;
            case "llvm.vector.insert", "llvm.vector.extract" ->
                count >= 2 ? new IntrinsicExpansion(call).subvector(name.equals("llvm.vector.insert")) : null;
            case "llvm.experimental.cttz.elts",
                    "llvm.experimental.vector.extract.last.active",
                    "llvm.experimental.vector.compress" -> ActiveElements.expand(call, name);
            case "llvm.clmul" -> new IntrinsicExpansion(call).carrylessProduct();
            case "llvm.frexp", "llvm.modf", "llvm.sincos" ->
                isPairOf(call) ? new IntrinsicExpansion(call).pair(name) : null;
            default ->
                name.startsWith(CONSTRAINED)
                        ? new IntrinsicExpansion(call).unconstrained(name.substring(CONSTRAINED.length()))
                        : VectorIntrinsics.rearrange(call, name);
        };
    }

    private IrValue relativePointer() {
        IrValue table = call.operand(0);
        return builder.offset(table, builder.load(IrType.I32, builder.offset(table, call.operand(1), 0), 4), 0);
    }

    private @Nullable IrValue carrylessProduct() {
        if (call.argumentCount() != 2
                || !type.scalar().isInteger()
                || type.scalarBits() > WIDEST_CARRYLESS
                || call.operand(0).type() != type
                || call.operand(1).type() != type) {
            return null;
        }
        IrType flags = builder.types().withScalar(type, IrType.I1);
        IrValue product = Constant.zero(type);
        for (int bit = 0; bit < type.scalarBits(); bit++) {
            IrValue isSet = builder.cast(IrOpcode.TRUNC, builder.binary(IrOpcode.LSHR, call.operand(1), bit), flags);
            IrValue term = builder.binary(IrOpcode.SHL, call.operand(0), bit);
            product = builder.binary(IrOpcode.XOR, product, builder.select(isSet, term, Constant.zero(type)));
        }
        return product;
    }

    private static Constant steps(IrType type) {
        IrValue[] elements = new IrValue[type.count()];
        for (int i = 0; i < elements.length; i++) {
            elements[i] = IntConstant.of(type.element(), i);
        }
        return new AggregateConstant(type, elements);
    }

    private @Nullable IrValue subvector(boolean inserts) {
        IrValue whole = call.operand(0);
        IrType part = inserts ? call.operand(1).type() : type;
        if (!(call.operand(call.argumentCount() - 1) instanceof IntConstant start)
                || !part.isVector()
                || !whole.type().isVector()
                || inserts && type != whole.type()
                || part.element() != whole.type().element()
                || start.value() < 0
                || start.value() > whole.type().count() - part.count()) {
            return null;
        }
        IrValue result = inserts ? whole : Constant.poison(type);
        for (int i = 0; i < part.count(); i++) {
            IrValue element = inserts
                    ? builder.extractElement(call.operand(1), i)
                    : builder.extractElement(whole, start.value() + i);
            result = builder.insertElement(result, element, inserts ? start.value() + i : i);
        }
        return result;
    }

    private static boolean isPairOf(IrInstruction call) {
        IrType pair = call.type();
        if (call.argumentCount() != 1
                || !pair.isStruct()
                || pair.count() != 2
                || pair.member(0) != call.operand(0).type()) {
            return false;
        }
        IrType first = pair.member(0);
        IrType second = pair.member(1);
        boolean matches = "llvm.frexp".equals(call.intrinsic())
                ? second.scalar().isInteger()
                        && second.isVector() == first.isVector()
                        && second.count() == first.count()
                : second == first;
        return matches && first.scalar().isFloatingPoint() && first.scalarBits() <= 64;
    }

    private IrValue pair(String name) {
        IrValue value = call.operand(0);
        IrValue[] parts = switch (name) {
            case "llvm.sincos" ->
                new IrValue[] {
                    builder.overloaded("llvm.sin", value).setFlags(call.flags() & IrFlags.FAST),
                    builder.overloaded("llvm.cos", value).setFlags(call.flags() & IrFlags.FAST)
                };
            case "llvm.modf" -> fractionAndWhole(value);
            default -> significandsAndExponents(value);
        };
        return builder.insertValue(builder.insertValue(Constant.poison(type), parts[0], 0), parts[1], 1);
    }

    private IrValue[] fractionAndWhole(IrValue value) {
        IrValue whole = builder.overloaded("llvm.trunc", value);
        // The difference of two infinities would be NaN.
        IrValue fraction = builder.select(
                builder.compare(ComparePredicate.F_OEQ, value, whole),
                Constant.zero(value.type()),
                builder.binary(IrOpcode.FSUB, value, whole));
        return new IrValue[] {builder.overloaded("llvm.copysign", fraction, value), whole};
    }

    private IrValue[] significandsAndExponents(IrValue value) {
        IrValue[] parts = {Constant.poison(type.member(0)), Constant.poison(type.member(1))};
        boolean isVector = value.type().isVector();
        for (int i = 0; i < value.type().count(); i++) {
            IrValue narrow = isVector ? builder.extractElement(value, i) : value;
            IrValue number =
                    narrow.type().scalarBits() == 16 ? builder.cast(IrOpcode.FPEXT, narrow, IrType.FLOAT) : narrow;
            // gfx6 gets infinities wrong.
            IrValue finite = builder.compare(
                    ComparePredicate.F_OLT,
                    builder.overloaded("llvm.fabs", number),
                    FloatConstant.of(number.type(), Double.POSITIVE_INFINITY));
            IrValue significand = builder.select(finite, builder.overloaded("llvm.amdgcn.frexp.mant", number), number);
            IrValue exponent = builder.intrinsic(
                    "llvm.amdgcn.frexp.exp.i32." + IntrinsicNames.suffix(number.type()), IrType.I32, number);
            significand = builder.cast(IrOpcode.FPTRUNC, significand, narrow.type());
            exponent = builder.resize(
                    builder.select(finite, exponent, Constant.zero(IrType.I32)),
                    type.member(1).scalar(),
                    true);
            parts[0] = isVector ? builder.insertElement(parts[0], significand, i) : significand;
            parts[1] = isVector ? builder.insertElement(parts[1], exponent, i) : exponent;
        }
        return parts;
    }

    /** The plain operation, which {@link ModeChanges} then ties to the mode if it must. */
    private @Nullable IrValue unconstrained(String operation) {
        List<IrValue> list = new ArrayList<>();
        ComparePredicate predicate = null;

        for (int i = 0; i < call.argumentCount(); i++) {
            if (!(call.operand(i) instanceof MetadataValue metadata)) {
                list.add(call.operand(i));
                continue;
            }
            String text = String.valueOf(metadata.string());

            for (ComparePredicate candidate : ComparePredicate.values()) {
                predicate = candidate.isFloatingPoint() && candidate.keyword().equals(text) ? candidate : predicate;
            }
        }
        IrValue[] operands = list.toArray(new IrValue[0]);
        IrInstruction plain = operands.length == 0 ? null : plainOperation(operation, operands, predicate);
        return plain == null ? null : plain.setFlags(call.flags() & IrFlags.FAST);
    }

    private @Nullable IrInstruction plainOperation(
            String operation, IrValue[] operands, @Nullable ComparePredicate predicate) {
        if (operation.startsWith("fcmp")) {
            boolean fits = operands.length == 2 && type == builder.types().withScalar(operands[0].type(), IrType.I1);
            return predicate == null || !fits ? null : builder.compare(predicate, operands[0], operands[1]);
        }
        for (IrOpcode opcode : IrOpcode.values()) {
            if (opcode.keyword().equals(operation)) {
                return operands.length == (opcode.isBinary() ? 2 : opcode.isCast() ? 1 : 0)
                        ? builder.insert(new IrInstruction(opcode, type, operands))
                        : null;
            }
        }
        return builder.intrinsic("llvm." + operation + "." + IntrinsicNames.suffix(type), type, operands);
    }
}
