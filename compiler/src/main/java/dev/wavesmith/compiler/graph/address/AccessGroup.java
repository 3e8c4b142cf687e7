package dev.wavesmith.compiler.graph.address;

import dev.wavesmith.compiler.graph.Access;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.target.MemoryLimits;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Plain loads, or plain stores, at constant offsets from one address, any of which may move to where another is. */
final class AccessGroup {
    /** Members that one instruction can serve: {@code bytes} from {@code offset}, and again at a pair's distance. */
    static final class Run {
        final List<Node> members;
        final long offset;
        final int bytes;
        int pairDistance;

        Run(List<Node> members, long offset, int bytes) {
            this.members = new ArrayList<>(members);
            this.offset = offset;
            this.bytes = bytes;
        }

        /** Where a member's bytes are in the instruction's data. */
        int placeOf(Node member) {
            int distance = (int) (member.immediate - offset);
            return pairDistance != 0 && distance >= pairDistance ? distance - pairDistance + bytes : distance;
        }
    }

    private static final int LARGEST_PAIR_STEP = 255;

    final ArrayList<Node> members = new ArrayList<>(4);

    /** Stores to the same base that came after the first load, and which a later load must not overlap. */
    final ArrayList<Node> crossed = new ArrayList<>(0);

    private final Node first;
    private final MemoryLimits limits;

    AccessGroup(Node first, MemoryLimits limits) {
        this.limits = limits;
        this.first = first;
    }

    static Node base(Node access) {
        return access.inputs[access.inputs.length - 1];
    }

    static int alignment(Node access) {
        long possibleBits = ~base(access).knownZeros | access.immediate | 64;
        return Math.max(access.access().alignment, (int) Long.lowestOneBit(possibleBits));
    }

    static boolean overlapsAny(Node node, List<Node> others) {
        for (int i = 0; i < others.size(); i++) {
            Node other = others.get(i);
            if (node.immediate < end(other) && other.immediate < end(node)) {
                return true;
            }
        }
        return false;
    }

    private static long end(Node node) {
        return node.immediate + node.access().extent();
    }

    Access access() {
        return first.access();
    }

    boolean hasBaseOf(Node node) {
        return base(node) == base(first) && node.access().space == access().space;
    }

    /** Objects in a frame or in LDS share a base, but the first member must answer for all on what may overlap. */
    boolean isOfKind(Node node) {
        return node.vector == first.vector
                && node.access().nonTemporal == access().nonTemporal
                && node.access().distinctObject == access().distinctObject;
    }

    /** The runs that have more than one member. */
    List<Run> runs() {
        members.sort(new ByOffset());
        List<Run> runs = new ArrayList<>();
        for (int start = 0; start < members.size(); ) {
            Run run = longestRun(start);
            start += run.members.size();
            if (runs.isEmpty() || !pair(runs.get(runs.size() - 1), run)) {
                runs.add(run);
            }
        }
        List<Run> merged = new ArrayList<>();
        for (Run run : runs) {
            if (run.members.size() > 1) {
                merged.add(run);
            }
        }
        return merged;
    }

    private static final class ByOffset implements Comparator<Node> {
        @Override
        public int compare(Node a, Node b) {
            return Long.compare(a.immediate, b.immediate);
        }
    }

    private Run longestRun(int start) {
        Node lowest = members.get(start);
        long reach = end(lowest);
        int bestEnd = start + 1;
        int bestBytes = lowest.access().bytes;
        for (int next = start + 1; next < members.size(); next++) {
            Node member = members.get(next);
            boolean straddlesDwords = (member.immediate - lowest.immediate) % member.access().bytes != 0;
            if (member.immediate > reach + allowedGap() || straddlesDwords || end(member) - lowest.immediate > 64) {
                break;
            }
            reach = Math.max(reach, end(member));
            if (isLegal((int) (reach - lowest.immediate), alignment(lowest))) {
                bestEnd = next + 1;
                bestBytes = (int) (reach - lowest.immediate);
            }
        }
        return new Run(members.subList(start, bestEnd), lowest.immediate, bestBytes);
    }

    /** Bytes between two loads from one object can be read too, if nothing may be writing them. */
    private int allowedGap() {
        return !access().invariant ? 0 : first.vector ? 4 : 8;
    }

    private boolean isLegal(int bytes, int alignment) {
        if (!first.vector) {
            return limits.allowsScalar(bytes);
        }
        // Misaligned accesses are slow everywhere but in global memory.
        boolean isWorthwhile = access().space == Access.Space.GLOBAL || alignment >= Math.min(bytes, 4);
        return isWorthwhile && limits.allows(access().space, bytes, alignment);
    }

    /** Whether an offset of a pair reaches this far in steps of this many bytes. */
    static boolean spans(long distance, int step) {
        return distance % step == 0 && distance / step <= LARGEST_PAIR_STEP;
    }

    private boolean pair(Run low, Run high) {
        long distance = high.offset - low.offset;
        boolean pairs = access().space == Access.Space.LDS
                && low.pairDistance == 0
                && low.bytes == high.bytes
                && (low.bytes == 4 || low.bytes == 8)
                && alignment(low.members.get(0)) >= low.bytes
                && distance > 0
                && (spans(distance, low.bytes)
                        || spans(distance, Access.LONG_STRIDE * low.bytes)
                                && low.offset % ((long) Access.LONG_STRIDE * low.bytes) == 0);
        if (pairs) {
            low.pairDistance = (int) distance;
            low.members.addAll(high.members);
        }
        return pairs;
    }
}
