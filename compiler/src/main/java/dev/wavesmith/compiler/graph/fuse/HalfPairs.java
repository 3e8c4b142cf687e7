package dev.wavesmith.compiler.graph.fuse;

import dev.wavesmith.compiler.graph.Access;
import dev.wavesmith.compiler.graph.Block;
import dev.wavesmith.compiler.graph.ByteSources;
import dev.wavesmith.compiler.graph.Graph;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.compiler.graph.Rewriter;
import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Opcode;
import org.jspecify.annotations.Nullable;

/** Computes two halves in the dword into which they would be packed: by one packed instruction, or by a second instruction that writes the other half. Needs divergence and use counts, and keeps both. */
public final class HalfPairs extends Rewriter {
    private static final int DEEPEST = 3;

    private final Machine machine;
    private final MixedPrecision mixed;
    /** By id: the place in the order of the sweep, how many users have been met, and where a packed value now is. */
    private final int[] order;

    private final int[] usersMet;
    private final @Nullable Node[] moved;
    private int nodesMet;

    private HalfPairs(Graph graph, Machine machine) {
        super(graph);
        this.machine = machine;
        mixed = new MixedPrecision(build, machine);
        order = new int[graph.nodeCount()];
        usersMet = new int[graph.nodeCount()];
        moved = new Node[graph.nodeCount()];
    }

    public static void run(Graph graph, Machine machine) {
        if (machine.has(Key.V_PK_ADD_F16) && hasHighHalves(graph)) {
            new HalfPairs(graph, machine).sweep();
            DeadCode.run(graph);
        }
    }

    private static boolean hasHighHalves(Graph graph) {
        for (Block block : graph.blocks) {
            for (int i = 0; i < block.nodes.size(); i++) {
                if (isRaised(block.nodes.get(i)) || isChoiceOfHighHalf(block.nodes.get(i))) {
                    return true;
                }
            }
        }
        return false;
    }

    private static boolean isRaised(Node node) {
        return node.op == Op.SHL && node.dwords == 1 && node.b().is(16);
    }

    private static boolean isHighHalf(Node node) {
        return node.op == Op.LSHR && node.dwords == 1 && node.b().is(16);
    }

    @Override
    protected Node rewrite(Node node) {
        order[node.id] = ++nodesMet;
        for (int i = 0; i < node.inputs.length; i++) {
            Node input = node.inputs[i];
            if (input.id < moved.length) {
                usersMet[input.id]++;
                Node place = moved[input.id];
                node.inputs[i] = place != null && place.block == node.block ? place : input;
            }
        }
        if (!node.vector || node.dwords != 1) {
            return keep(node);
        }
        Node better = node.op == Op.OR
                ? (isRaised(node.a()) ? pack(node.b(), node.a()) : isRaised(node.b()) ? pack(node.a(), node.b()) : null)
                : isChoiceOfHighHalf(node) ? shiftAfterChoice(node) : null;
        if (better != null) {
            better.uses = node.uses;
            return better;
        }
        return (node.op == Op.AND || node.op == Op.SHL) && isHighHalf(node.a()) ? refold(node) : keep(node);
    }

    /** As in rounding to bfloat: a choice between a constant and a high half, which its users can pick for nothing. */
    private static boolean isChoiceOfHighHalf(Node node) {
        if (node.op != Op.SELECT) {
            return false;
        }
        Node constant = node.b().isConstant() ? node.b() : node.c();
        Node other = node.b().isConstant() ? node.c() : node.b();
        return constant.isConstant() && constant.fitsUnsigned(16) && isHighHalf(other) && other.uses == 1;
    }

    private Node shiftAfterChoice(Node choice) {
        return build.binary(Op.LSHR, build.select(choice.a(), unshifted(choice.b()), unshifted(choice.c())), 16);
    }

    private Node unshifted(Node half) {
        return half.isConstant() ? build.binary(Op.SHL, half, 16) : half.a();
    }

    private @Nullable Node pack(Node cleared, Node raised) {
        boolean isMasked = cleared.op == Op.AND && cleared.b().is(0xffff);
        if (!isMasked && !cleared.fitsUnsigned(16)) {
            return null;
        }
        Node low = isMasked ? cleared.a() : cleared;
        Node high = raised.a();
        boolean areOwn = raised.uses == 1 && (!isMasked || cleared.uses == 1);
        if (areOwn && canLoad(low, high)) {
            return load(low, high);
        }
        return canJoin(low, high, DEEPEST) ? join(low, high, DEEPEST) : null;
    }

    /** With ECC, a load into one half clears the other. */
    private boolean canLoad(Node low, Node high) {
        return !machine.has(Feature.SRAMECC)
                && low != high
                && isHalfLoad(low)
                && isHalfLoad(high)
                && low.block == high.block
                && low.access().space == high.access().space
                && low.access().space != Access.Space.FLAT;
    }

    private boolean isHalfLoad(Node node) {
        return node.op == Op.LOAD
                && node.vector
                && node.uses == 1
                && node.id < order.length
                && node.access().bytes == 2
                && node.access().half == Access.Half.NONE
                && node.access().isPlain();
    }

    /** Neither load moves: the later one updates the result of the earlier. */
    private Node load(Node low, Node high) {
        boolean lowIsFirst = order[low.id] < order[high.id];
        Node first = lowIsFirst ? low : high;
        Node second = lowIsFirst ? high : low;
        intoHalf(second, lowIsFirst ? Access.Half.HIGH : Access.Half.LOW, first);
        if (!lowIsFirst) {
            intoHalf(first, Access.Half.HIGH, build.undefined());
        }
        return second;
    }

    private static void intoHalf(Node load, Access.Half half, Node old) {
        Node[] inputs = new Node[load.inputs.length + 1];
        inputs[0] = old;
        System.arraycopy(load.inputs, 0, inputs, 1, load.inputs.length);
        load.inputs = inputs;
        Access access = load.access().resized(2, load.access().alignment);
        access.half = half;
        access.scalesOffset = load.access().scalesOffset;
        load.detail = access;
        load.divergent |= old.divergent;
        load.knownZeros = -1L << 32;
        load.signBits = 1;
    }

    private boolean isLocal(Node node) {
        return node.vector && node.block == build.block() && node.id < usersMet.length;
    }

    private boolean canJoin(Node low, Node high, int depth) {
        Key key = low.key();
        if (key == null || key != high.key() || low == high || !isLocal(low) || !isLocal(high)) {
            return false;
        }
        if (key == Key.V_CVT_PK_BF16_F32) {
            return true;
        }
        if (key == Key.V_CVT_F16_F32) {
            // Neither way serves where the program sets the rounding mode.
            return mixed.isAvailable()
                    && (machine.has(Key.V_CVT_PK_F16_F32) || usersMet[low.id] == 1 && usersMet[high.id] == 1);
        }
        if (depth == 0 || !machine.has(pairwise(key)) || low.uses != 1 || high.uses != 1) {
            return false;
        }
        int toPack = 0;
        for (int i = 0; i < low.inputs.length; i++) {
            Node a = low.inputs[i];
            Node b = high.inputs[i];
            toPack += isSigned(a) || isSigned(b) ? 2 : isFreePair(a, b) || canJoin(a, b, depth - 1) ? 0 : 1;
        }
        return toPack <= 1;
    }

    /** A single bfloat is the low half of a packed operation already. */
    private static @Nullable Key pairwise(Key key) {
        return switch (key) {
            case V_PK_ADD_BF16, V_PK_MUL_BF16, V_PK_FMA_BF16, V_PK_MIN_NUM_BF16, V_PK_MAX_NUM_BF16 -> key;
            default -> key.pairwise();
        };
    }

    private static boolean isSigned(Node half) {
        return half.op == Op.FLOAT_NEGATE || half.op == Op.FLOAT_ABSOLUTE;
    }

    /** A packed instruction reads any two halves of one register. */
    private static boolean isFreePair(Node low, Node high) {
        return low.isConstant() && high.isConstant() || dwordOf(low) == dwordOf(high);
    }

    private static Node dwordOf(Node half) {
        return isHighHalf(half) ? half.a() : isHighHalfTwice(half) ? half.b() : half;
    }

    private static boolean isHighHalfTwice(Node node) {
        return node.key() == Key.V_PERM_B32 && node.c().is(ByteSources.HIGH_HALF_TWICE);
    }

    private Node plainly(Node half) {
        return isHighHalfTwice(half) ? build.binary(Op.LSHR, half.b(), 16) : half;
    }

    private Node join(Node low, Node high, int depth) {
        if (!canJoin(low, high, depth)) {
            return build.or(build.binary(Op.AND, plainly(low), 0xffff), build.binary(Op.SHL, plainly(high), 16));
        }
        Key key = low.detail(Opcode.class).key();
        if (pairwise(key) != null) {
            Node[] pairs = new Node[low.inputs.length];
            for (int i = 0; i < pairs.length; i++) {
                pairs[i] = join(low.inputs[i], high.inputs[i], depth - 1);
            }
            return build.pinned(Op.VECTOR, 1, 0, machine.find(pairwise(key)), pairs);
        }
        Opcode both = machine.find(key == Key.V_CVT_F16_F32 ? Key.V_CVT_PK_F16_F32 : key);
        Node pair =
                both != null ? build.pinned(Op.VECTOR, 1, 0, both, low.a(), high.a()) : mixed.intoHighHalf(high, low);
        // Later users take the halves from the pair, which frees the registers of what was converted.
        if (isConversion(low) && isConversion(high)) {
            moved[low.id] = pair;
            moved[high.id] = build.binary(Op.LSHR, pair, 16);
        }
        return pair;
    }

    /** A packed conversion of two values is used as a whole dword too. */
    private static boolean isConversion(Node node) {
        return node.inputs.length == 1 || node.b().op == Op.UNDEFINED;
    }
}
