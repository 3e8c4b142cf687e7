package dev.wavesmith.compiler.graph.translate;

import dev.wavesmith.compiler.abi.Signature;
import dev.wavesmith.compiler.graph.Block;
import dev.wavesmith.compiler.graph.Graph;
import dev.wavesmith.compiler.graph.Loop;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.compiler.graph.Relation;
import dev.wavesmith.compiler.graph.Rewriter;
import dev.wavesmith.compiler.graph.Template;
import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Role;

/**
 * Turns {@code v_writelane_b32} into a choice by lane wherever lanes may be waiting. The instruction writes its lane even if that is
 * not active, and the register may hold another value for a lane that is on another path, or in the caller. Needs divergence.
 */
public final class LaneWrites extends Rewriter {
    private final Machine machine;
    private final boolean isCalled;

    private LaneWrites(Graph graph, Machine machine, boolean isCalled) {
        super(graph);
        this.machine = machine;
        this.isCalled = isCalled;
    }

    public static void run(Graph graph, Machine machine, Signature signature) {
        if (graph.writesLanes) {
            new LaneWrites(graph, machine, !signature.isKernel()).sweep();
        }
    }

    @Override
    protected Node rewrite(Node node) {
        if (!(node.detail instanceof Template template)
                || !template.prototype.opcode().is(Key.V_WRITELANE_B32)
                || !lanesMayWait(node.block)) {
            return keep(node);
        }
        Node lane = build.binary(Op.AND, uniform(node.b()), machine.target().waveSize() - 1);
        Node own = lanesBelow(Key.V_MBCNT_LO_U32_B32, build.constant(0));
        own = machine.maskDwords() == 1 ? own : lanesBelow(Key.V_MBCNT_HI_U32_B32, own);
        return build.select(build.compare(Relation.EQ, own, lane), uniform(node.a()), node.c());
    }

    private boolean lanesMayWait(Block block) {
        boolean waits = isCalled || block.pending.length > 0;
        for (Loop loop = block.loop; loop != null; loop = loop.parent) {
            waits |= loop.divergent;
        }
        return waits;
    }

    private Node uniform(Node value) {
        return value.divergent ? build.pinned(Op.READ_LANE, 1, 0, null, value) : value;
    }

    private Node lanesBelow(Key key, Node start) {
        return new Emission(build, machine.instruction(key))
                .read(Role.SRC0, build.constant(-1))
                .read(Role.SRC1, start)
                .value(1);
    }
}
