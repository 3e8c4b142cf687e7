package dev.wavesmith.compiler.llvm.allocas;

import dev.wavesmith.base.IntList;
import dev.wavesmith.compiler.llvm.Phis;
import dev.wavesmith.ir.Constant;
import dev.wavesmith.ir.ControlFlow;
import dev.wavesmith.ir.IrBlock;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrValue;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Puts stack slots in SSA form. A slot is an alloca that is only loaded and stored, whole and with its own type. */
public final class SlotPromotion {
    private final IrFunction function;
    private final List<IrInstruction> slots;
    private final ControlFlow flow;
    /** By value id: one more than the index of the slot that an alloca is. */
    private final int[] slotNumbers;
    /** By block id: the slot of each new phi, in the order in which they start the block. */
    private final @Nullable IntList[] phiSlots;

    private final IrValue[] current;

    private SlotPromotion(IrFunction function, List<IrInstruction> slots) {
        this.function = function;
        this.slots = slots;
        flow = new ControlFlow(function);
        slotNumbers = new int[function.valueCount()];
        phiSlots = new IntList[function.blockCount()];
        current = new IrValue[slots.size()];
        for (int i = 0; i < current.length; i++) {
            slotNumbers[slots.get(i).id()] = i + 1;
            current[i] = Constant.undef(slots.get(i).elementType());
        }
    }

    /** Every block must be reachable. */
    public static void run(IrFunction function, List<IrInstruction> slots) {
        if (slots.isEmpty()) {
            return;
        }
        SlotPromotion promotion = new SlotPromotion(function, slots);
        promotion.placePhis();
        promotion.rename();
        for (IrInstruction slot : slots) {
            slot.remove();
        }
        Phis.removeTrivial(promotion.flow.order());
    }

    /** The slot that an instruction loads or stores, or -1. */
    private int slotOf(IrInstruction instruction) {
        boolean accesses = instruction.opcode() == IrOpcode.LOAD || instruction.opcode() == IrOpcode.STORE;
        return accesses && instruction.pointer() instanceof IrInstruction pointer && pointer.id() < slotNumbers.length
                ? slotNumbers[pointer.id()] - 1
                : -1;
    }

    /** Places a phi wherever a slot is live in the iterated dominance frontier of its stores. Blocks go by position. */
    private void placePhis() {
        IrBlock[] order = flow.order();
        if (order.length == 1) {
            return;
        }
        IntList[] writers = new IntList[current.length];
        IntList[] readers = new IntList[current.length];
        for (int slot = 0; slot < current.length; slot++) {
            writers[slot] = new IntList(2);
            readers[slot] = new IntList(2);
        }
        for (int place = 0; place < order.length; place++) {
            for (IrInstruction instruction = order[place].first();
                    instruction != null;
                    instruction = instruction.next()) {
                int slot = slotOf(instruction);
                if (slot >= 0 && !endsWith(writers[slot], place)) {
                    (instruction.opcode() == IrOpcode.STORE ? writers : readers)[slot].add(place);
                }
            }
        }
        IntList[] frontiers = frontiers();
        // Each holds the last slot, plus one, for which the block was found to be so.
        int[] writes = new int[order.length];
        int[] live = new int[order.length];
        int[] merges = new int[order.length];
        for (int slot = 0; slot < current.length; slot++) {
            IntList work = writers[slot];
            if (readers[slot].isEmpty() || work.size() == 1 && frontiers[work.get(0)].isEmpty()) {
                continue;
            }
            for (int i = 0; i < work.size(); i++) {
                writes[work.get(i)] = slot + 1;
            }
            markLive(readers[slot], writes, live, slot + 1);
            while (!work.isEmpty()) {
                IntList frontier = frontiers[work.removeLast()];
                for (int i = 0; i < frontier.size(); i++) {
                    int place = frontier.get(i);
                    if (merges[place] != slot + 1 && live[place] == slot + 1) {
                        merges[place] = slot + 1;
                        addPhi(order[place], slot);
                        work.add(place);
                    }
                }
            }
        }
    }

    private static boolean endsWith(IntList list, int value) {
        return !list.isEmpty() && list.get(list.size() - 1) == value;
    }

    private void markLive(IntList work, int[] writes, int[] live, int mark) {
        while (!work.isEmpty()) {
            int place = work.removeLast();
            if (live[place] != mark) {
                live[place] = mark;
                for (IrBlock predecessor : flow.predecessors(flow.order()[place])) {
                    if (writes[flow.position(predecessor)] != mark) {
                        work.add(flow.position(predecessor));
                    }
                }
            }
        }
    }

    private IntList[] frontiers() {
        IrBlock[] order = flow.order();
        IntList[] frontiers = new IntList[order.length];
        for (int place = 0; place < order.length; place++) {
            frontiers[place] = new IntList(2);
        }
        for (int place = 1; place < order.length; place++) {
            IrBlock dominator = flow.immediateDominator(order[place]);
            for (IrBlock predecessor : flow.predecessors(order[place])) {
                IrBlock runner = predecessor;
                while (runner != dominator && !endsWith(frontiers[flow.position(runner)], place)) {
                    frontiers[flow.position(runner)].add(place);
                    runner = flow.immediateDominator(runner);
                }
            }
        }
        return frontiers;
    }

    private void addPhi(IrBlock block, int slot) {
        IrBlock[] predecessors = flow.predecessors(block);
        IrValue[] values = new IrValue[predecessors.length];
        Arrays.fill(values, current[slot]);
        IrInstruction phi =
                new IrInstruction(IrOpcode.PHI, current[slot].type(), values).setBlocks(predecessors.clone());
        block.insert(phi, block.first()).setOffset(slots.get(slot).offset());
        IntList list = phiSlots[block.id()];
        if (list == null) {
            list = new IntList();
            phiSlots[block.id()] = list;
        }
        list.add(slot);
    }

    /** Walks the dominator tree, with a log of assignments that it undoes on the way back up. */
    private void rename() {
        IntList loggedSlots = new IntList();
        List<IrValue> loggedValues = new ArrayList<>();
        int[][] edges = numberEdges();
        int[] logSizeAtEnd = new int[function.blockCount()];
        for (IrBlock block : flow.dominatorPreorder()) {
            while (loggedSlots.size()
                    > logSizeAtEnd[flow.immediateDominator(block).id()]) {
                current[loggedSlots.removeLast()] = loggedValues.remove(loggedValues.size() - 1);
            }
            IntList phis = phiSlots[block.id()];
            int phisLeft = phis == null ? 0 : phis.size();
            for (IrInstruction instruction = block.first(); instruction != null; instruction = instruction.next()) {
                int slot = phis != null && phisLeft > 0 ? phis.get(--phisLeft) : slotOf(instruction);
                if (slot < 0) {
                    continue;
                }
                if (instruction.opcode() == IrOpcode.LOAD) {
                    instruction.replaceAndRemove(current[slot]);
                    continue;
                }
                loggedSlots.add(slot);
                loggedValues.add(current[slot]);
                current[slot] = instruction;
                if (instruction.opcode() == IrOpcode.STORE) {
                    current[slot] = instruction.operand(0);
                    instruction.remove();
                }
            }
            logSizeAtEnd[block.id()] = loggedSlots.size();
            for (int i = 0; i < block.successorCount(); i++) {
                fillPhis(block.successor(i), edges[block.id()][i]);
            }
        }
    }

    /** By block id and successor: the edge's index among the predecessors of its target. */
    private int[][] numberEdges() {
        int[][] edges = new int[function.blockCount()][];
        int[] counts = new int[edges.length];
        for (IrBlock block : function.blocks()) {
            edges[block.id()] = new int[block.successorCount()];
            for (int i = 0; i < block.successorCount(); i++) {
                edges[block.id()][i] = counts[block.successor(i).id()]++;
            }
        }
        return edges;
    }

    private void fillPhis(IrBlock block, int edge) {
        IntList phis = phiSlots[block.id()];
        IrInstruction phi = block.first();
        for (int i = phis == null ? -1 : phis.size() - 1;
                phis != null && phi != null && i >= 0;
                i--, phi = phi.next()) {
            phi.setOperand(edge, current[phis.get(i)]);
        }
    }
}
