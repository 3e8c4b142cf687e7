package dev.wavesmith.compiler.graph.translate;

import dev.wavesmith.compiler.graph.Builder;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.compiler.graph.Relation;
import dev.wavesmith.compiler.graph.translate.Quotients.Accuracy;
import dev.wavesmith.compiler.target.FloatOp;
import dev.wavesmith.compiler.target.UnsupportedException;
import dev.wavesmith.ir.FloatConstant;
import dev.wavesmith.ir.IrFlags;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.MetadataNode;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Opcode;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The IR's floating-point instructions and generic intrinsics. A 16-bit type that the hardware lacks is computed in single precision. */
final class FloatOperations {
    private final Translation in;
    private final Floats floats;
    private final Quotients quotients;
    private final Transcendentals transcendentals;
    private final Bfloats bfloats;

    FloatOperations(Translation in) {
        this.in = in;
        floats = in.floats;
        bfloats = new Bfloats(in);
        quotients = new Quotients(in.build, in.machine, floats, in.modes);
        transcendentals = new Transcendentals(in.build, in.machine, floats, in.modes.keepsSingleDenormals());
    }

    Node[] binary(IrInstruction instruction) {
        IrOpcode opcode = instruction.opcode();
        IrType type = instruction.type().scalar();
        Node[] a = in.leaves(instruction.operand(0));
        Node[] b = in.leaves(instruction.operand(1));
        if ((opcode == IrOpcode.FADD || opcode == IrOpcode.FSUB) && instruction.has(IrFlags.CONTRACT)) {
            Node[] addend = opcode == IrOpcode.FSUB ? negate(type, b) : b;
            if (instruction.operand(0) instanceof IrInstruction product && isContractible(product)) {
                return multiplyAdd(type, in.leaves(product.operand(0)), in.leaves(product.operand(1)), addend);
            }
            if (instruction.operand(1) instanceof IrInstruction product && isContractible(product)) {
                Node[] factor = in.leaves(product.operand(0));
                return multiplyAdd(
                        type,
                        opcode == IrOpcode.FSUB ? negate(type, factor) : factor,
                        in.leaves(product.operand(1)),
                        a);
            }
        }

        Node[] result = new Node[a.length];
        if (opcode == IrOpcode.FDIV && asReciprocalRoots(instruction, type, a, result)) {
            return result;
        }
        int done = switch (opcode) {
            case FADD -> inPairs(Key.V_PK_ADD_F32, type, result, a, b);
            case FSUB -> inPairs(Key.V_PK_ADD_F32, type, result, a, negate(type, b));
            case FMUL -> inPairs(Key.V_PK_MUL_F32, type, result, a, b);
            default -> 0;
        };
        for (int i = done; i < result.length; i++) {
            result[i] = binary(opcode, instruction, type, a[i], b[i]);
        }
        return result;
    }

    /** Fills in {@code 1 / sqrt(x)}, if the two may be contracted and neither need be correctly rounded. */
    private boolean asReciprocalRoots(IrInstruction division, IrType type, Node[] numerators, Node[] result) {
        if (!(division.operand(1) instanceof IrInstruction root)
                || !"llvm.sqrt".equals(root.intrinsic())
                || !root.has(IrFlags.CONTRACT)
                || !division.has(IrFlags.CONTRACT)
                || type == IrType.DOUBLE
                || isPromoted(type)) {
            return false;
        }
        int bits = Conversions.floatBits(type);
        Accuracy accuracy = accuracy(division, 1);
        boolean mayErr =
                bits == 16 || accuracy != Accuracy.CORRECTLY_ROUNDED && accuracy(root, 1) != Accuracy.CORRECTLY_ROUNDED;
        for (int i = 0; i < result.length; i++) {
            boolean isNegative = numerators[i] == floats.constant(bits, -1);
            if (!mayErr || !isNegative && numerators[i] != floats.constant(bits, 1)) {
                return false;
            }
            Node inverse = quotients.reciprocalRoot(bits, in.leaves(root.operand(0))[i], accuracy);
            result[i] = isNegative ? floats.negate(bits, inverse) : inverse;
        }
        return true;
    }

    private static boolean isContractible(IrInstruction product) {
        return product.opcode() == IrOpcode.FMUL && product.has(IrFlags.CONTRACT);
    }

    Node binary(IrOpcode opcode, IrInstruction instruction, IrType type, Node left, Node right) {
        Node direct = bfloats.computes(type) ? bfloats.binary(opcode, left, right, mayErr(instruction)) : null;
        if (direct != null) {
            return direct;
        }
        int bits = computedBits(type);
        Node a = promote(type, left);
        Node b = promote(type, right);
        Node result = switch (opcode) {
            case FADD -> floats.add(bits, a, b);
            case FSUB -> floats.subtract(bits, a, b);
            case FMUL -> floats.multiply(bits, a, b);
            case FDIV -> quotients.divide(bits, a, b, accuracy(instruction, a == floats.single(1) ? 1 : 2.5));
            default -> throw new UnsupportedException(opcode.keyword());
        };
        return demote(type, result);
    }

    Node[] negate(IrType type, Node[] values) {
        Node[] result = new Node[values.length];
        for (int i = 0; i < result.length; i++) {
            result[i] = floats.negate(Conversions.floatBits(type), values[i]);
        }
        return result;
    }

    Node compare(int relation, IrType type, Node a, Node b) {
        return in.build.floatCompare(relation, computedBits(type), promote(type, a), promote(type, b));
    }

    /** {@code a * b + c}, rounded once or twice, whichever is faster. */
    Node[] multiplyAdd(IrType type, Node[] a, Node[] b, Node[] c) {
        int bits = computedBits(type);
        if (isPromoted(type) ? bfloats.computes(type) : bits != 32 || in.machine.has(Feature.FAST_FMA_F32)) {
            return fma(type, a, b, c);
        }
        // The unfused instruction flushes denormals whatever the mode.
        boolean usesMad = type == IrType.FLOAT && !in.modes.keepsSingleDenormals() && in.machine.has(Key.V_MAD_F32);
        Node[] result = new Node[a.length];
        for (int i = 0; i < result.length; i++) {
            if (usesMad) {
                result[i] = floats.vector(Key.V_MAD_F32, a[i], b[i], c[i]);
                continue;
            }
            Node product = demote(type, floats.multiply(bits, promote(type, a[i]), promote(type, b[i])));
            result[i] = demote(type, floats.add(bits, promote(type, product), promote(type, c[i])));
        }
        return result;
    }

    Node[] fma(IrType type, Node[] a, Node[] b, Node[] c) {
        if (bfloats.computes(type)) {
            Node[] sums = new Node[a.length];
            Arrays.setAll(sums, i -> bfloats.fma(a[i], b[i], c[i]));
            return sums;
        }
        if (type == IrType.BFLOAT) {
            throw new UnsupportedException("a fused multiply-add of bfloat");
        }
        // In single precision, the result of halves would be rounded twice.
        IrType wide = isPromoted(type) ? IrType.DOUBLE : type;
        Conversions convert = in.conversions;
        Node[] result = new Node[a.length];
        for (int i = inPairs(Key.V_PK_FMA_F32, type, result, a, b, c); i < result.length; i++) {
            Node sum = floats.fma(
                    Conversions.floatBits(wide),
                    convert.convert(a[i], type, wide),
                    convert.convert(b[i], type, wide),
                    convert.convert(c[i], type, wide));
            result[i] = convert.convert(sum, wide, type);
        }
        return result;
    }

    /** Computes as many elements as it can with a packed instruction, and says how many. */
    private int inPairs(Key key, IrType type, Node[] result, Node[]... operands) {
        Opcode packed = type == IrType.FLOAT && result.length > 1 ? in.machine.find(key) : null;
        int done = 0;
        for (; packed != null && done + 1 < result.length; done += 2) {
            Node[] sources = new Node[operands.length];
            for (int i = 0; i < sources.length; i++) {
                sources[i] = in.build.pack(operands[i][done], operands[i][done + 1]);
            }
            Node pair = floats.vector(packed, sources);
            result[done] = in.build.low(pair);
            result[done + 1] = in.build.high(pair);
        }
        return done;
    }

    /** One element of an intrinsic's result, or null if the intrinsic is none of these. */
    @Nullable
    Node intrinsic(String name, IrInstruction call, IrType type, Node[] arguments) {
        int ownBits = Conversions.floatBits(type);
        Node direct = switch (name) {
            case "llvm.fabs" -> floats.absolute(ownBits, arguments[0]);
            case "llvm.copysign" -> floats.copySign(ownBits, arguments[0], arguments[1]);
            case "llvm.arithmetic.fence" -> arguments[0];
            default -> bfloats.computes(type) ? bfloats.intrinsic(name, arguments, mayErr(call)) : null;
        };
        if (direct != null) {
            return direct;
        }
        int bits = computedBits(type);
        Node x = promote(type, arguments[0]);
        boolean mayBeNan = !call.has(IrFlags.NNAN);
        Node result = switch (name) {
            // No root of a bfloat is so close to a tie that a float's last bit could matter.
            case "llvm.sqrt" ->
                quotients.squareRoot(
                        bits, x, type == IrType.BFLOAT && !mayErr(call) ? Accuracy.NEAR : accuracy(call, 1));
            case "llvm.floor" -> floats.floor(bits, x);
            case "llvm.ceil" -> floats.ceiling(bits, x);
            case "llvm.trunc" -> floats.truncate(bits, x);
            case "llvm.rint", "llvm.nearbyint", "llvm.roundeven" -> floats.roundToEven(bits, x);
            case "llvm.round" -> floats.round(bits, x);
            case "llvm.canonicalize" -> floats.canonicalize(bits, x);
            case "llvm.minnum" ->
                floats.typed(
                        FloatOp.MIN,
                        bits,
                        quietIfRead(call, 0, bits, x),
                        quietIfRead(call, 1, bits, promote(type, arguments[1])));
            case "llvm.maxnum" ->
                floats.typed(
                        FloatOp.MAX,
                        bits,
                        quietIfRead(call, 0, bits, x),
                        quietIfRead(call, 1, bits, promote(type, arguments[1])));
            case "llvm.minimumnum" -> floats.extremeNumber(FloatOp.MIN, bits, x, promote(type, arguments[1]), mayBeNan);
            case "llvm.maximumnum" -> floats.extremeNumber(FloatOp.MAX, bits, x, promote(type, arguments[1]), mayBeNan);
            case "llvm.minimum" -> floats.extreme(FloatOp.MIN, bits, x, promote(type, arguments[1]), mayBeNan);
            case "llvm.maximum" -> floats.extreme(FloatOp.MAX, bits, x, promote(type, arguments[1]), mayBeNan);
            case "llvm.ldexp" -> ldexp(call, bits, x, arguments[1]);
            case "llvm.exp2" -> bits == 16 ? floats.vector(Key.V_EXP_F16, x) : null;
            case "llvm.log2" -> bits == 16 ? floats.vector(Key.V_LOG_F16, x) : null;
            default -> null;
        };
        if (result == null && bits < 64) {
            result = transcendental(
                    type == IrType.HALF ? transcendentals.forHalves() : transcendentals,
                    name,
                    in.conversions.convert(arguments[0], type, IrType.FLOAT),
                    call.has(IrFlags.AFN) || ownBits == 16);
            return result == null ? null : in.conversions.convert(result, IrType.FLOAT, type);
        }
        return result == null ? null : demote(type, result);
    }

    /** {@code minnum} may give either a NaN or the other operand for a signalling NaN. No arithmetic makes one, so only a float that comes straight from memory or a caller is made quiet, as C's {@code fmin} is usually taken to. */
    private Node quietIfRead(IrInstruction call, int index, int bits, Node value) {
        Node source = value;
        while (source.op == Op.FLOAT_NEGATE
                || source.op == Op.FLOAT_ABSOLUTE
                || source.op == Op.PART
                || source.op == Op.PACK
                || source.op == Op.LSHR
                || source.op == Op.SHL && call.operand(index).type().scalar() == IrType.BFLOAT) {
            source = source.a();
        }
        boolean isRead =
                source.op == Op.LOAD || source.op == Op.INPUT || source.op == Op.CONSTANT || source.op.hasEffect();
        return isRead && !call.has(IrFlags.NNAN) ? floats.quiet(bits, value) : value;
    }

    private @Nullable Node ldexp(IrInstruction call, int bits, Node x, Node exponent) {
        int exponentBits = call.operand(1).type().scalarBits();
        return exponentBits > 32 ? null : floats.scale(bits, x, in.integers.clean(exponent, exponentBits, true));
    }

    private static @Nullable Node transcendental(
            Transcendentals transcendentals, String name, Node x, boolean approximate) {
        return switch (name) {
            case "llvm.exp2" -> transcendentals.exp2(x);
            case "llvm.exp" -> transcendentals.exp(x, Math.E, approximate);
            case "llvm.exp10" -> transcendentals.exp(x, 10, approximate);
            case "llvm.log2" -> transcendentals.log(x, 2, approximate);
            case "llvm.log" -> transcendentals.log(x, Math.E, approximate);
            case "llvm.log10" -> transcendentals.log(x, 10, approximate);
            case "llvm.sin" -> transcendentals.sineOrCosine(Key.V_SIN_F32, x);
            case "llvm.cos" -> transcendentals.sineOrCosine(Key.V_COS_F32, x);
            default -> null;
        };
    }

    Node isInClass(IrType type, Node value, int classes) {
        if (type != IrType.HALF || !isPromoted(type)) {
            return floats.isInClass(computedBits(type), promote(type, value), classes);
        }
        // Converting would make denormals normal and NaNs quiet, so the fields are moved by hand.
        Builder build = in.build;
        Node fields = build.binary(Op.SHL, build.field(value, 0, 15, false), 13);
        Node restOfExponent = build.select(build.compare(Relation.UGE, fields, 0x1f << 23), 0x7 << 28, 0);
        return floats.isInClass(
                32, floats.copySign(32, build.or(fields, restOfExponent), build.binary(Op.SHL, value, 16)), classes);
    }

    private static boolean mayErr(IrInstruction instruction) {
        return accuracy(instruction, 1) != Accuracy.CORRECTLY_ROUNDED;
    }

    private static Accuracy accuracy(IrInstruction instruction, double nearUlps) {
        if (instruction.has(IrFlags.AFN)) {
            return Accuracy.APPROXIMATE;
        }
        MetadataNode allowed = instruction.metadata("fpmath");
        boolean near = allowed != null && allowed.value(0) instanceof FloatConstant ulps && ulps.value() >= nearUlps;
        return near ? Accuracy.NEAR : Accuracy.CORRECTLY_ROUNDED;
    }

    private boolean isPromoted(IrType type) {
        return type == IrType.BFLOAT || type == IrType.HALF && !in.machine.has(Feature.INSTS_16_BIT);
    }

    private int computedBits(IrType type) {
        return isPromoted(type) ? 32 : Conversions.floatBits(type);
    }

    private Node promote(IrType type, Node value) {
        return isPromoted(type) ? in.conversions.convert(value, type, IrType.FLOAT) : value;
    }

    private Node demote(IrType type, Node value) {
        return isPromoted(type) ? in.conversions.convert(value, IrType.FLOAT, type) : value;
    }
}
