package dev.wavesmith.compiler.simplify;

import dev.wavesmith.compiler.ssa.Access;
import dev.wavesmith.compiler.ssa.Graph;
import dev.wavesmith.compiler.ssa.Node;
import dev.wavesmith.compiler.ssa.Op;
import dev.wavesmith.compiler.ssa.Rewriter;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Chooses addressing modes: leaves in each access only as much of its constant offset as the instruction can hold, and
 * splits a global address into a scalar base and an offset per lane where it is their sum. Needs divergence.
 */
public final class Addressing extends Rewriter {
    private static final int SCALAR_REACH = 1 << 20;
    private static final int LDS_REACH = 1 << 16;
    private static final int VECTOR_REACH = 1 << 12;

    /** An LDS pair's two offsets count elements, up to this many. */
    private static final int PAIR_REACH = 1 << 8;

    private Addressing(Graph graph) {
        super(graph);
    }

    public static void run(Graph graph) {
        new Addressing(graph).sweep();
    }

    @Override
    protected Node rewrite(Node node) {
        if (node.op == Op.LOAD || node.op == Op.STORE || node.op == Op.ATOMIC) {
            int last = node.inputs.length - 1;
            Node address = node.inputs[last];
            long kept = keptOffset(node, address);
            long excess = node.immediate - kept;
            node.immediate = kept;
            Node laneOffset = node.access().space == Access.Space.GLOBAL ? laneOffset(address, 2) : null;
            if (laneOffset == null) {
                node.inputs[last] = build.binary(Op.ADD, address, excess);
            } else {
                node.inputs = Arrays.copyOf(node.inputs, last + 2);
                node.inputs[last] = build.binary(Op.ADD, scalarBase(address), excess);
                node.inputs[last + 1] = laneOffset;
            }
        }
        return keep(node);
    }

    /** What does not fit is a multiple of the reach, so that neighbouring accesses share the addition. */
    private static long keptOffset(Node node, Node address) {
        long offset = node.immediate;
        Access access = node.access();
        if (!node.vector) {
            // Scalar loads ignore the low bits of the base and of the offset, each on its own.
            return offset >= 0 && offset % 4 == 0 ? offset % SCALAR_REACH : 0;
        }
        return switch (access.space) {
            case GLOBAL -> offset >= -VECTOR_REACH && offset < 0 ? offset : offset & VECTOR_REACH - 1;
            case LDS -> access.pairDistance != 0 ? keptPairOffset(offset, access) : offset < 0 ? 0 : offset % LDS_REACH;
            // The base must be a valid scratch address by itself.
            case SCRATCH ->
                offset >= 0 && (address.fitsUnsigned(31) || isStackSlot(address)) ? offset % VECTOR_REACH : 0;
            // The base alone decides which kind of memory is meant.
            case FLAT -> 0;
        };
    }

    private static boolean isStackSlot(Node address) {
        return address.op == Op.FRAME_BASE;
    }

    private static long keptPairOffset(long offset, Access access) {
        int element = access.bytes / 2;
        long kept = offset % (PAIR_REACH * element);
        return offset >= 0 && kept % element == 0 && kept + access.pairDistance < PAIR_REACH * element ? kept : 0;
    }

    /** If the address is scalars plus one unsigned dword per lane: that dword. */
    private @Nullable Node laneOffset(Node address, int depth) {
        if (address.vector && address.fitsUnsigned(32) && depth < 2) {
            return build.low(address);
        }
        if (address.op != Op.ADD || address.a().vector == address.b().vector || depth == 0) {
            return null;
        }
        return laneOffset(address.a().vector ? address.a() : address.b(), depth - 1);
    }

    private Node scalarBase(Node address) {
        Node scalar = address.a().vector ? address.b() : address.a();
        Node rest = address.a().vector ? address.a() : address.b();
        return rest.fitsUnsigned(32) ? scalar : build.add(scalar, scalarBase(rest));
    }
}
