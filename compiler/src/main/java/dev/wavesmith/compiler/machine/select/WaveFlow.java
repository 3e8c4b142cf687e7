package dev.wavesmith.compiler.machine.select;

import dev.wavesmith.compiler.graph.Block;
import dev.wavesmith.compiler.graph.EdgeNumbers;
import dev.wavesmith.compiler.graph.Loop;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.compiler.graph.flow.Pending;
import dev.wavesmith.compiler.machine.MachineBlock;
import dev.wavesmith.compiler.machine.MachineBlock.Condition;
import dev.wavesmith.compiler.machine.MachineInstruction;
import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Links the blocks along the wave's path and keeps {@code exec} right. A block that gathers lanes has a gate before it,
 * which loads the mask of those lanes and passes the wave on if there are none. So a block never runs without a lane.
 */
final class WaveFlow {
    /** Where a gate finds its mask, cheapest first. */
    private enum Mask {
        /** The block has no gate, or needs no lanes. */
        NONE,
        /** The only predecessor comes right before, and has set {@code exec}. */
        NARROWED,
        /** Every lane that passed the anchor comes here. */
        ANCHOR,
        /** The lanes of the only predecessor, as far as its condition sends them here. */
        BRANCH_SIDE,
        /** Each edge adds its lanes to a register that the anchor cleared. */
        COLLECTED
    }

    private static final int MANY_PHIS = 8;

    private final Selection selection;
    private final Machine machine;
    private final ScalarAlu scalar;
    private final Flags flags;
    private final List<Block> blocks;
    private final Mask[] masks;
    private final EdgeNumbers edgeNumbers;

    /** By block: where the wave enters it; its own lanes, if a later gate needs them; the lanes collected for it. */
    private final MachineBlock[] entries;

    private final int[][] saved;
    private final int[][] collected;
    private final List<List<Block>> clearedAt = new ArrayList<>();

    /** The code that leaves each block. It is kept apart until the end, because constants may still be hoisted to the end of a body. */
    private final List<ArrayList<MachineInstruction>> tails = new ArrayList<>();

    /** The blocks on the edges that {@link #hasOwnCopies}, by the indices of both ends. */
    private final Map<Long, MachineBlock> edgeBlocks = new HashMap<>();
    /** Those that leave a loop, by its latch. */
    private final Map<Block, List<MachineBlock>> exitsAfter = new HashMap<>();

    WaveFlow(Selection selection, ScalarAlu scalar, Flags flags) {
        this.selection = selection;
        this.machine = selection.machine;
        this.scalar = scalar;
        this.flags = flags;
        blocks = selection.graph.blocks;
        masks = new Mask[blocks.size()];
        edgeNumbers = new EdgeNumbers(selection.graph);
        entries = new MachineBlock[blocks.size()];
        saved = new int[blocks.size()][];
        collected = new int[blocks.size()][];
    }

    /** Runs once all bodies are selected. */
    void run() {
        chooseMasks();
        for (Block block : blocks) {
            MachineBlock body = selection.bodies[block.index];
            for (Block predecessor : block.predecessors) {
                body.lanePredecessors.add(lastBlockOfEdge(predecessor, block));
            }
            if (entries[block.index] != body) {
                gate(block);
            }
            selection.procedure.append(body);
            leave(block, body);
            for (MachineBlock exit : exitsAfter.getOrDefault(block, List.of())) {
                selection.procedure.append(exit);
            }
        }
        for (Block block : blocks) {
            selection.bodies[block.index].code.addAll(tails.get(block.index));
        }
    }

    private void chooseMasks() {
        int[] furthest = furthestTargets();
        // For each anchor: the furthest target of an edge from it, or from under its children so far.
        int[] reach = new int[blocks.size()];
        for (Block block : blocks) {
            clearedAt.add(new ArrayList<>(0));
            int anchor = block.anchor.index;
            Mask mask = maskOf(block, reach[anchor] <= block.index);
            masks[block.index] = mask;
            reach[anchor] = Math.max(reach[anchor], block.index == 0 ? 0 : furthest[block.index]);
            reach[block.index] = ownFurthestTarget(block);
            MachineBlock body = selection.bodies[block.index];
            entries[block.index] = mask == Mask.NONE ? body : new MachineBlock(body.loopDepth);
            if (mask == Mask.COLLECTED) {
                collected[block.index] = selection.newMask();
                clearedAt.get(anchor).add(block);
            } else if ((mask == Mask.ANCHOR || mask == Mask.BRANCH_SIDE) && saved[anchor] == null) {
                saved[anchor] = selection.newMask();
            }
        }
    }

    private Mask maskOf(Block block, boolean noLaneBypasses) {
        boolean endsKernel = block.nodes.size() == 1 && block.last().op == Op.RETURN && block.last().inputs.length == 0;
        if (!block.gathersLanes || endsKernel) {
            return Mask.NONE;
        }
        boolean isBranchSide =
                block.predecessors.size() == 1 && block.predecessors.get(0) == block.anchor && block.anchor.splitsLanes;
        if (isBranchSide) {
            return block.index == block.anchor.index + 1 ? Mask.NARROWED : Mask.BRANCH_SIDE;
        }
        return noLaneBypasses ? Mask.ANCHOR : Mask.COLLECTED;
    }

    private static int ownFurthestTarget(Block block) {
        int furthest = 0;
        for (Block successor : block.successors) {
            furthest = Math.max(furthest, successor.index);
        }
        return furthest;
    }

    /** For each block: the furthest target of an edge from it or from a block under it. */
    private int[] furthestTargets() {
        int[] furthest = new int[blocks.size()];
        for (int i = blocks.size() - 1; i > 0; i--) {
            Block block = blocks.get(i);
            furthest[i] = Math.max(furthest[i], ownFurthestTarget(block));
            furthest[block.anchor.index] = Math.max(furthest[block.anchor.index], furthest[i]);
        }
        return furthest;
    }

    private void gate(Block block) {
        MachineBlock gate = entries[block.index];
        selection.procedure.append(gate);
        selection.appendTo(block, gate.code);
        Block anchor = block.anchor;
        switch (masks[block.index]) {
            case ANCHOR -> setExec(mask(Key.S_MOV_B32).use(Role.SRC0, saved[anchor.index]));
            case COLLECTED -> setExec(mask(Key.S_MOV_B32).use(Role.SRC0, collected[block.index]));
            case BRANCH_SIDE -> {
                Draft side = mask(anchor.successors.get(0) == block ? Key.S_AND_B32 : Key.S_AND_NOT1_B32)
                        .use(Role.SRC0, saved[anchor.index]);
                setExec(scalar.source(side, Role.SRC1, anchor.last().a()));
            }
            default -> {}
        }
        MachineBlock body = selection.bodies[block.index];
        gate.branch(Condition.NO_LANES, block.pending.length == 0 ? body : entries[block.pending[0]], body);
    }

    private Draft mask(Key key) {
        return new Draft(machine.maskOpcode(key)).barrier();
    }

    private void setExec(Draft draft) {
        selection.emit(draft.set(Role.DST, Operands.EXEC).barrier());
    }

    private void leave(Block block, MachineBlock body) {
        ArrayList<MachineInstruction> tail = new ArrayList<>();
        tails.add(tail);
        selection.appendTo(block, tail);
        selection.line = block.successors.size() == 2 ? selection.graph.lineOf(block.last().origin) : 0;
        List<Block> direct = new ArrayList<>(2);
        for (Block successor : block.successors) {
            if (!hasOwnCopies(block, successor)) {
                direct.add(successor);
            }
        }
        copyPhiInputs(block, direct);
        for (Block later : clearedAt.get(block.index)) {
            if (!block.splitsLanes || !block.successors.contains(later)) {
                selection.emit(mask(Key.S_MOV_B32).set(Role.SRC0, Operands.ZERO).def(Role.DST, collected[later.index]));
            }
        }
        if (block.splitsLanes) {
            split(block, body);
            return;
        }
        saveLanes(block);
        if (block.successors.size() == 1) {
            collectAll(block.successors.get(0));
            body.jump(destination(block, block.successors.get(0)));
        } else if (block.successors.size() == 2) {
            selection.emit(flags.setScc(block.last().a()).barrier());
            body.branch(Condition.SCC_SET, edge(block, block.successors.get(0)), edge(block, block.successors.get(1)));
        }
    }

    /**
     * Whether the whole wave takes an edge to a block with other ways in, and the phis' copies are better made on the edge
     * than before the branch: because the edge leaves a loop, or because they would keep many registers taken twice.
     */
    private static boolean hasOwnCopies(Block block, Block successor) {
        if (block.splitsLanes || block.successors.size() < 2 || successor.predecessors.size() < 2) {
            return false;
        }
        Loop loop = block.loop;
        if (loop == null || loop.contains(successor)) {
            return successor.phis.size() >= MANY_PHIS;
        }
        return !loop.divergent && loop.exits.size() == 1 && (loop.parent == null || loop.parent.contains(successor));
    }

    private MachineBlock lastBlockOfEdge(Block from, Block to) {
        return edgeBlocks.getOrDefault((long) from.index << 32 | to.index, selection.bodies[from.index]);
    }

    private void copyPhiInputs(Block block, List<Block> successors) {
        ArrayList<Node> phis = new ArrayList<>();
        ArrayList<Node> inputs = new ArrayList<>();
        int count = 0;
        for (Block successor : successors) {
            int edge = edgeNumbers.of(block, successor);
            for (Node phi : successor.phis) {
                phis.add(phi);
                inputs.add(phi.inputs[edge]);
                count += selection.dwords(phi);
            }
        }
        if (count > 0) {
            int[] targets = new int[count];
            int at = 0;
            for (Node phi : phis) {
                for (int register : selection.result(phi)) {
                    targets[at++] = register;
                }
            }
            MachineInstruction copy = selection.copy(targets, inputs.toArray(Node.NO_INPUTS));
            copy.kind = MachineInstruction.Kind.PHI_COPY;
            copy.isBarrier = true;
        }
    }

    private void saveLanes(Block block) {
        if (saved[block.index] != null) {
            selection.emit(mask(Key.S_MOV_B32).set(Role.SRC0, Operands.EXEC).def(Role.DST, saved[block.index]));
        }
    }

    private MachineBlock destination(Block block, Block successor) {
        return entries[Pending.next(block.pending, successor.index)];
    }

    private void collectAll(Block successor) {
        int[] lanes = collected[successor.index];
        if (lanes != null) {
            selection.emit(mask(Key.S_OR_B32)
                    .use(Role.SRC0, lanes)
                    .set(Role.SRC1, Operands.EXEC)
                    .def(Role.DST, lanes));
        }
    }

    /** One side of a uniform branch; it needs a block of its own for copies, or if its lanes must be collected. */
    private MachineBlock edge(Block block, Block successor) {
        boolean hasCopies = hasOwnCopies(block, successor);
        if (collected[successor.index] == null && !hasCopies) {
            return destination(block, successor);
        }
        MachineBlock body = selection.bodies[block.index];
        Loop left = hasCopies && block.loop != null && !block.loop.contains(successor) ? block.loop : null;
        MachineBlock edge = new MachineBlock(body.loopDepth - (left == null ? 0 : 1));
        if (left == null) {
            selection.procedure.append(edge);
        } else {
            exitsAfter.computeIfAbsent(left.latch, unused -> new ArrayList<>()).add(edge);
        }
        selection.appendTo(block, edge.code);
        if (hasCopies) {
            edge.lanePredecessors.add(body);
            edgeBlocks.put((long) block.index << 32 | successor.index, edge);
            copyPhiInputs(block, List.of(successor));
        }
        collectAll(successor);
        edge.jump(destination(block, successor));
        return edge;
    }

    private void split(Block block, MachineBlock body) {
        Node condition = block.last().a();
        Block first = block.successors.get(0);
        Block second = block.successors.get(1);
        collectSide(block, first, true);
        collectSide(block, second, false);
        Block earlier = first.index < second.index ? first : second;
        Block later = earlier == first ? second : first;
        boolean needsMask = masks[later.index] == Mask.BRANCH_SIDE || collected[later.index] != null;
        Draft comparison = masks[earlier.index] == Mask.NARROWED && !needsMask
                ? flags.narrowing(condition, earlier == first)
                : null;
        if (masks[earlier.index] != Mask.NARROWED) {
            saveLanes(block);
        } else if (comparison != null) {
            saveLanes(block);
            selection.emit(comparison);
        } else if (saved[block.index] == null || earlier == second && !machine.has(Key.S_AND_NOT0_SAVEEXEC_B64)) {
            saveLanes(block);
            setExec(flags.activeLanes(condition, earlier == first));
        } else {
            Draft narrow = mask(earlier == first ? Key.S_AND_SAVEEXEC_B32 : Key.S_AND_NOT0_SAVEEXEC_B32)
                    .def(Role.DST, saved[block.index]);
            selection.emit(scalar.source(narrow, Role.SRC0, condition));
        }
        body.jump(destination(block, earlier));
    }

    private void collectSide(Block block, Block successor, boolean whereSet) {
        int[] lanes = collected[successor.index];
        if (lanes == null) {
            return;
        }
        Node condition = block.last().a();
        if (successor.anchor == block) {
            selection.emit(
                    flags.activeLanes(condition, whereSet).def(Role.DST, lanes).barrier());
            return;
        }
        Draft add = mask(Key.S_OR_B32).use(Role.SRC0, lanes).def(Role.DST, lanes);
        if (whereSet && Flags.isClearInInactiveLanes(condition, block)) {

            scalar.source(add, Role.SRC1, condition);
        } else {
            int[] side = selection.newMask();
            selection.emit(
                    flags.activeLanes(condition, whereSet).def(Role.DST, side).barrier());
            add.use(Role.SRC1, side);
        }
        selection.emit(add);
    }
}
