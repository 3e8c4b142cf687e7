package dev.wavesmith.compiler.graph.address;

import dev.wavesmith.compiler.graph.Access;
import dev.wavesmith.compiler.graph.Loop;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.compiler.target.MemoryLimits;
import dev.wavesmith.isa.Key;
import org.jspecify.annotations.Nullable;

/** Estimates the instructions that would go if an address were not computed the way it is. */
final class AddressCost {
    /** One instruction. Costs are fractions, since a node with several users counts for a share. */
    static final int UNIT = 12;

    private static final int DEEPEST = 6;
    private static final int WIDEST_SHIFT = 4;

    private final boolean shiftsAndAddsPairs;
    private final MemoryLimits limits;

    AddressCost(Machine machine) {
        shiftsAndAddsPairs = machine.has(Key.V_LSHL_ADD_U64);
        limits = machine.memory();
    }

    /** Of one addition as wide as the value. */
    int ofAddition(Node value) {
        return value.dwords == 1 || value.vector && shiftsAndAddsPairs ? UNIT : 2 * UNIT;
    }

    /** Whether the access itself can add a scalar base and this part for each lane. */
    boolean isAddedByAccess(Node lanePart, Access.Space space) {
        if (!limits.takesScalarBase(space)) {
            return false;
        }
        // Accesses are yet to be merged, so any that is indexed by its size is taken to get that size.
        boolean isShift = lanePart.isWithConstant(Op.SHL) && lanePart.b().immediate <= WIDEST_SHIFT;
        return LaneOffset.of(lanePart, isShift ? 1 << lanePart.b().immediate : 0, limits) != null;
    }

    /** Counts what is computed in the same loop as the value. */
    int of(Node value, Access.Space space) {
        int cost = of(value, value.block.loop, DEEPEST);
        if (value.op != Op.ADD || value.dwords != 2 || value.a().vector == value.b().vector) {
            return cost;
        }
        boolean isFree = isAddedByAccess(value.a().vector ? value.a() : value.b(), space)
                || space == Access.Space.GLOBAL && limits.route(space) == MemoryLimits.Route.BUFFER;
        return isFree ? cost - ofAddition(value) : cost;
    }

    private int of(Node node, @Nullable Loop loop, int depth) {
        int own = depth == 0 || node.block.loop != loop ? -1 : own(node);
        if (own < 0) {
            return 0;
        }
        for (Node input : node.inputs) {
            own += of(input, loop, depth - 1) / Math.max(1, input.uses);
        }
        return own;
    }

    /** Negative for a node that no polynomial looks into. */
    private int own(Node node) {
        return switch (node.op) {
            case PACK -> 0;
            case ADD, SUB -> ofAddition(node);
            case OR -> node.noWrap == 0 ? -1 : UNIT;
            case ASHR -> node.b().is(31) ? UNIT : -1;
            case SHL -> node.dwords == 2 && node.vector && shiftsAndAddsPairs ? 0 : UNIT;
            case MUL -> node.dwords == 2 ? 5 * UNIT : node.vector ? 2 * UNIT : UNIT;
            case MUL_WIDE_SIGNED, MUL_WIDE_UNSIGNED -> 2 * UNIT;
            default -> -1;
        };
    }
}
