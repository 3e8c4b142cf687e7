package dev.wavesmith.compiler.graph;

import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Opcode;
import org.jspecify.annotations.Nullable;

/** Says where each byte of a dword comes from, looking through masks, shifts by whole bytes and ORs. */
public final class ByteSources {
    /** The selector with which {@code v_perm_b32} puts the high half of its second source in both halves. */
    public static final int HIGH_HALF_TWICE = 0x03020302;

    /** The selector with which {@code v_perm_b32} gives a zero byte. */
    private static final int ZERO = 12;

    /** What selectors 0 to 3 and 4 to 7 refer to. */
    private final @Nullable Node[] sources = new Node[2];

    private int selector;

    private ByteSources() {}

    /** Null if more than two values supply bytes when looking this many nodes deep. */
    public static @Nullable ByteSources of(Node dword, int depth) {
        ByteSources result = new ByteSources();
        for (int index = 0; index < 4; index++) {
            int code = result.trace(dword, index, depth);
            if (code < 0) {
                return null;
            }
            result.selector |= code << 8 * index;
        }
        return result;
    }

    /** As {@code v_perm_b32} takes it, with {@link #high} and {@link #low} as its other sources. */
    public int selector() {
        return selector;
    }

    /** Null if every byte is zero. */
    public @Nullable Node low() {
        return sources[0];
    }

    public @Nullable Node high() {
        return sources[1];
    }

    /** The half of {@link #low} that is this half of the dword, or -1. */
    public int half(int index) {
        int pair = selector >>> 16 * index & 0xffff;
        return pair == 0x0100 ? 0 : pair == 0x0302 ? 1 : -1;
    }

    /** Whether the node only moves bytes, or clears them. */
    public static boolean movesBytes(Node node) {
        return node.dwords == 1
                && switch (node.op) {
                    case OR -> true;
                    case AND -> node.b().isConstant() && isByteMask((int) node.b().immediate);
                    case SHL, LSHR -> node.b().isConstant() && node.b().immediate % 8 == 0;
                    case FIELD_UNSIGNED -> node.fieldOffset() % 8 == 0 && node.fieldWidth() % 8 == 0;
                    case VECTOR ->
                        node.detail(Opcode.class).is(Key.V_PERM_B32) && node.c().isConstant();
                    default -> false;
                };
    }

    private static boolean isByteMask(int mask) {
        return (mask & 0x01010101) * 0xff == mask;
    }

    private static boolean isZero(Node node, int index) {
        return (~node.knownZeros >>> 8 * index & 0xff) == 0;
    }

    private int trace(Node node, int index, int depth) {
        if (index < 0 || index > 3 || isZero(node, index)) {
            return ZERO;
        }
        if (depth == 0 || !movesBytes(node)) {
            return source(node, index);
        }
        return switch (node.op) {
            case OR ->
                isZero(node.a(), index) || isZero(node.b(), index)
                        ? trace(isZero(node.a(), index) ? node.b() : node.a(), index, depth - 1)
                        : source(node, index);
            case AND -> isZero(node.b(), index) ? ZERO : trace(node.a(), index, depth - 1);
            case SHL -> trace(node.a(), index - (int) node.b().immediate / 8, depth - 1);
            case LSHR -> trace(node.a(), index + (int) node.b().immediate / 8, depth - 1);
            case FIELD_UNSIGNED ->
                8 * index >= node.fieldWidth() ? ZERO : trace(node.a(), index + node.fieldOffset() / 8, depth - 1);
            default -> {
                int code = (int) node.c().immediate >>> 8 * index & 0xff;
                yield code < 8 ? trace(code < 4 ? node.b() : node.a(), code % 4, depth - 1) : source(node, index);
            }
        };
    }

    private int source(Node node, int index) {
        for (int i = 0; i < sources.length; i++) {
            if (sources[i] == null || sources[i] == node) {
                sources[i] = node;
                return 4 * i + index;
            }
        }
        return -1;
    }
}
