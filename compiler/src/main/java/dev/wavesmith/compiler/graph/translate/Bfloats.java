package dev.wavesmith.compiler.graph.translate;

import dev.wavesmith.compiler.graph.Builder;
import dev.wavesmith.compiler.graph.ByteSources;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.isa.Key;
import org.jspecify.annotations.Nullable;

/**
 * Single bfloats on a processor that computes in that format. Its arithmetic is packed, so an element is the low half of a
 * packed operation. Those round to nearest and keep denormals in every mode.
 */
final class Bfloats {
    private static final int ONE = 0x3f80;

    private final Translation in;
    private final Builder build;

    Bfloats(Translation in) {
        this.in = in;
        build = in.build;
    }

    boolean computes(IrType type) {
        return type == IrType.BFLOAT && in.machine.has(Key.V_PK_FMA_BF16);
    }

    /** Null if it takes single precision. */
    @Nullable
    Node binary(IrOpcode opcode, Node a, Node b, boolean mayErr) {
        return switch (opcode) {
            case FADD -> inLowHalf(Key.V_PK_ADD_BF16, a, b);
            case FSUB -> inLowHalf(Key.V_PK_ADD_BF16, a, in.floats.negate(16, b));
            case FMUL -> inLowHalf(Key.V_PK_MUL_BF16, a, b);
            case FDIV -> mayErr && a.is(ONE) ? reciprocal(b) : null;
            default -> null;
        };
    }

    Node fma(Node a, Node b, Node c) {
        return inLowHalf(Key.V_PK_FMA_BF16, a, b, c);
    }

    /** Null if it takes single precision. The manual does not promise that a root is correctly rounded. */
    @Nullable
    Node intrinsic(String name, Node[] arguments, boolean mayErr) {
        return switch (name) {
            case "llvm.minnum", "llvm.minimumnum" -> inLowHalf(Key.V_PK_MIN_NUM_BF16, arguments);
            case "llvm.maxnum", "llvm.maximumnum" -> inLowHalf(Key.V_PK_MAX_NUM_BF16, arguments);
            case "llvm.exp2" -> in.floats.vector(Key.V_EXP_BF16, arguments);
            case "llvm.log2" -> in.floats.vector(Key.V_LOG_BF16, arguments);
            case "llvm.sqrt" -> mayErr ? in.floats.vector(Key.V_SQRT_BF16, arguments) : null;
            default -> null;
        };
    }

    private Node reciprocal(Node value) {
        return value.key() == Key.V_SQRT_BF16
                ? in.floats.vector(Key.V_RSQ_BF16, value.a())
                : in.floats.vector(Key.V_RCP_BF16, value);
    }

    private Node inLowHalf(Key key, Node... elements) {
        Node[] sources = new Node[elements.length];
        for (int i = 0; i < sources.length; i++) {
            sources[i] = source(elements[i]);
        }
        return in.floats.vector(key, sources);
    }

    /** In the forms that a packed instruction reads for nothing. */
    private Node source(Node element) {
        if (element.op == Op.FLOAT_NEGATE && element.immediate == 16) {
            return build.binary(Op.XOR, source(element.a()), Node.HALF_SIGNS);
        }
        return element.op == Op.LSHR && element.b().is(16)
                ? in.floats.vector(
                        Key.V_PERM_B32, element.a(), element.a(), build.constant(ByteSources.HIGH_HALF_TWICE))
                : element;
    }
}
