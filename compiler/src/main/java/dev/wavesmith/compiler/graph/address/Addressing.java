package dev.wavesmith.compiler.graph.address;

import dev.wavesmith.compiler.graph.Access;
import dev.wavesmith.compiler.graph.Access.Space;
import dev.wavesmith.compiler.graph.Graph;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.compiler.graph.Rewriter;
import dev.wavesmith.compiler.graph.Template;
import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.compiler.target.MemoryLimits;
import dev.wavesmith.compiler.target.MemoryLimits.Route;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Modifier;
import java.util.Arrays;

/**
 * Chooses addressing modes: leaves in each access only as much of its constant offset as the instruction can hold, and
 * splits a global address into a scalar base and a part for each lane where it is their sum. It also removes the nodes
 * that only served to find addresses. Needs divergence.
 */
public final class Addressing extends Rewriter {
    /** An LDS pair's two offsets count elements, up to this many. */
    private static final int PAIR_REACH = 1 << 8;

    /** How many additions deep a lane's part is looked for. */
    private static final int DEEPEST_SUM = 2;

    private final Machine machine;
    private final MemoryLimits limits;

    private Addressing(Graph graph, Machine machine) {
        super(graph);
        this.machine = machine;
        limits = machine.memory();
    }

    public static void run(Graph graph, Machine machine) {
        new Addressing(graph, machine).sweep();
    }

    @Override
    protected Node rewrite(Node node) {
        if (node.op == Op.FREEZE) {
            if (limits.hasSignedLaneOffsets()) {
                LaneOffset.forgetPromises(node.a(), DEEPEST_SUM + 1);
            }
            return node.a();
        }
        if (node.op == Op.MUL && node.dwords == 2 && !isOneInstruction(node)) {
            return build.multiply(node.a(), node.b());
        }
        if (node.op.isAccess()) {
            Node address = AccessGroup.base(node);
            long kept = keptOffset(node, address);
            long excess = node.immediate - kept;
            node.immediate = kept;
            Space space = node.access().space;
            if (node.vector && space == Space.GLOBAL && limits.route(space) == Route.BUFFER) {
                throughBuffer(node, address, excess);
            } else if (!node.vector || !limits.takesScalarBase(space) || !splitOffLanePart(node, address, excess)) {
                setWholeAddress(node, build.binary(Op.ADD, address, excess));
            }
        }
        return keep(node);
    }

    /** With a short factor, two multiply-adds are quicker than the vector instruction. */
    private boolean isOneInstruction(Node product) {
        return product.vector
                ? machine.has(Key.V_MUL_U64)
                        && !product.a().fitsUnsigned(32)
                        && !product.b().fitsUnsigned(32)
                : machine.has(Key.S_MUL_U64);
    }

    private static void setAddress(Node access, Node... parts) {
        int first = access.inputs.length - 1;
        access.inputs = Arrays.copyOf(access.inputs, first + parts.length);
        System.arraycopy(parts, 0, access.inputs, first, parts.length);
    }

    /** What does not fit is a multiple of the reach, so that neighbouring accesses share the addition. */
    private long keptOffset(Node node, Node address) {
        long offset = node.immediate;
        Access access = node.access();
        if (!node.vector) {
            // Scalar loads ignore the low bits of the base and of the offset, each on its own.
            return offset >= 0 && offset % 4 == 0 ? offset % limits.scalarReach() : 0;
        }
        if (access.template != null && access.template.isCopy()) {
            return commonOffset(node, access.template);
        }
        if (access.pairDistance != 0) {
            choosePairStride(offset, access);
        }
        int reach = limits.reach(access.space);
        if (limits.route(access.space) == Route.GLOBAL) {
            return offset >= -reach && offset < 0 ? offset : offset & reach - 1;
        }
        if (offset < 0 || limits.checksBase(access.space) && !address.fitsUnsigned(31)) {
            return 0;
        }
        return access.pairDistance != 0 ? keptPairOffset(offset, access) : offset % reach;
    }

    /** A copy keeps the constant part of its LDS address, if its global one has a constant to make up for that. */
    private long commonOffset(Node copy, Template template) {
        Node local = copy.a();
        long common = local.isWithConstant(Op.ADD) && local.a().fitsUnsigned(31) ? local.b().immediate : 0;
        long total = common + template.prototype.get(Modifier.OFFSET);
        if (common <= 0 || copy.immediate == 0 || total >= limits.reach(Space.GLOBAL)) {
            return 0;
        }
        copy.inputs[0] = local.a();
        return common;
    }

    private static void choosePairStride(long offset, Access access) {
        int element = access.bytes / 2;
        int longStep = Access.LONG_STRIDE * element;
        boolean needsLong = !AccessGroup.spans(access.pairDistance, element);
        boolean gainsByLong = !AccessGroup.spans(offset + access.pairDistance, element)
                && offset % longStep == 0
                && access.pairDistance % longStep == 0;
        access.pairStride = needsLong || gainsByLong ? Access.LONG_STRIDE : 1;
    }

    private static long keptPairOffset(long offset, Access access) {
        long element = (long) access.pairStride * access.bytes / 2;
        long kept = offset % (PAIR_REACH * element);
        return kept % element == 0 && kept + access.pairDistance < PAIR_REACH * element ? kept : 0;
    }

    /** Says whether the address is scalars plus an offset that the access can take. */
    private boolean splitOffLanePart(Node access, Node address, long excess) {
        Node rest = address;
        for (int depth = 0; depth < DEEPEST_SUM && isScalarPlusVector(rest); depth++) {
            rest = vectorPart(rest);
            LaneOffset offset = LaneOffset.of(rest, access.access().offsetUnit(), limits);
            if (offset != null) {
                access.access().scalesOffset = offset.isScaled();
                Node lanePart = build.low(offset.value());
                setAddress(access, build.binary(Op.ADD, scalarBase(address, rest), excess), lanePart);
                return true;
            }
        }
        return false;
    }

    private void setWholeAddress(Node access, Node address) {
        boolean mayScale = access.access().space == Space.SCRATCH && address.vector && limits.hasSignedLaneOffsets();
        Node index = mayScale ? LaneOffset.index(address, access.access().offsetUnit()) : null;
        access.access().scalesOffset = index != null;
        setAddress(access, index != null ? index : address);
    }

    private static boolean isScalarPlusVector(Node address) {
        return address.op == Op.ADD && address.a().vector != address.b().vector;
    }

    private static Node vectorPart(Node sum) {
        return sum.a().vector ? sum.a() : sum.b();
    }

    private static Node scalarPart(Node sum) {
        return sum.a().vector ? sum.b() : sum.a();
    }

    private Node scalarBase(Node address, Node lanePart) {
        Node rest = vectorPart(address);
        return rest == lanePart ? scalarPart(address) : build.add(scalarPart(address), scalarBase(rest, lanePart));
    }

    /** A descriptor's base has only 48 bits, so it can hold an address but not a negative offset. */
    private void throughBuffer(Node access, Node address, long excess) {
        if (!address.vector) {
            setAddress(access, descriptor(build.binary(Op.ADD, address, excess), -1));
        } else if (isScalarPlusVector(address) && scalarPart(address).isAddress) {
            setAddress(access, descriptor(scalarPart(address), 0), build.binary(Op.ADD, vectorPart(address), excess));
        } else {
            setAddress(access, descriptor(build.constant64(0), 0), build.binary(Op.ADD, address, excess));
        }
    }

    private Node descriptor(Node base, int size) {
        return build.pack(
                build.low(base), build.high(base), build.constant(size), build.constant(limits.bufferFormat()));
    }
}
