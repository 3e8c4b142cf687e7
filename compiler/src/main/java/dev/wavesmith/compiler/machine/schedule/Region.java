package dev.wavesmith.compiler.machine.schedule;

import dev.wavesmith.base.Interruption;
import dev.wavesmith.compiler.graph.Access;
import dev.wavesmith.compiler.machine.Bank;
import dev.wavesmith.compiler.machine.MachineBlock;
import dev.wavesmith.compiler.machine.MachineInstruction;
import dev.wavesmith.compiler.machine.MachineInstruction.Kind;
import dev.wavesmith.compiler.machine.Pressure;
import dev.wavesmith.compiler.machine.Procedure;
import dev.wavesmith.compiler.machine.Registers;
import dev.wavesmith.isa.Unit;
import java.util.Arrays;
import java.util.List;

/**
 * A stretch of a block that may be reordered, as a graph with register, memory and hint edges. Its nodes are
 * {@link Bundles}, numbered in their present order. One object serves for all regions of a function.
 */
final class Region {
    /** The banks, and then spill slots. */
    static final int FILES = Bank.COUNT + 1;

    final Edges edges = new Edges();
    final Values values;

    List<MachineInstruction> code = List.of();
    int size;
    /** By node: its first instruction and its first use; and then the ends of the last node's. */
    int[] starts = new int[65];

    int[] useStarts = new int[65];
    /** By node and file: the dwords that it defines and that are read later, and those that are not. */
    int[] defined = {};

    int[] unread = {};
    /** By node: whether it stores, or orders accesses. */
    boolean[] hasEffect = new boolean[64];

    private boolean[] writesEarly = new boolean[64];
    private final Registers registers;
    private final Pressure pressure;
    private final boolean hasHints;
    private final MemoryEdges memory = new MemoryEdges(edges);
    private final HintEdges hints = new HintEdges(edges);
    /** By register: the loop's phi whose next value it is, plus one. */
    private final int[] replaces;

    Region(Procedure procedure, Pressure pressure) {
        this.pressure = pressure;
        registers = procedure.registers;
        hasHints = procedure.hasSchedulingHints;
        values = new Values(registers.count());
        replaces = new int[registers.count()];
        for (MachineBlock block : procedure.blocks) {
            for (int at = block.code.size() - 1; at >= 0 && block.loopDepth > 0 && block.code.get(at).isBarrier; at--) {
                notePhis(block.code.get(at));
            }
        }
    }

    private void notePhis(MachineInstruction copy) {
        for (int i = 0; copy.kind == Kind.PHI_COPY && i < copy.uses.length; i++) {
            if (copy.uses[i] >= 0) {
                replaces[copy.uses[i]] = copy.defs[i] + 1;
            }
        }
    }

    /**
     * Takes in the region that starts at an instruction of the block that was last measured, and returns its end. What
     * nothing may cross is a region of its own.
     */
    int build(List<MachineInstruction> block, int start, int mostNodes) {
        Interruption.check();
        code = block;
        size = 0;
        values.clear();
        edges.clear();
        memory.clear();
        if (hasHints) {
            hints.clear();
        }
        int at = start;
        Ordering ordering = Ordering.FREE;
        while (at < code.size() && size < mostNodes && ordering != Ordering.TOTAL) {
            int end = Bundles.end(code, at, registers);
            ordering = Bundles.ordering(code, at, end);
            if (ordering == Ordering.TOTAL && size > 0) {
                break;
            }
            addNode(at, end, ordering);
            at = end;
        }
        starts[size] = at;
        useStarts[size] = values.useCount;
        edges.finish();
        countDefinitions();
        return at;
    }

    private void addNode(int start, int end, Ordering ordering) {
        if (size == hasEffect.length) {
            starts = Arrays.copyOf(starts, 2 * size + 1);
            useStarts = Arrays.copyOf(useStarts, 2 * size + 1);
            hasEffect = Arrays.copyOf(hasEffect, 2 * size);
            writesEarly = Arrays.copyOf(writesEarly, 2 * size);
        }
        int node = size++;
        starts[node] = start;
        useStarts[node] = values.useCount;
        hasEffect[node] = ordering != Ordering.FREE;
        writesEarly[node] = code.get(end - 1).writesEarly;
        edges.addNode();
        if (ordering == Ordering.MEMORY) {
            memory.addBarrier(node);
        }
        for (int at = start; at < end; at++) {
            MachineInstruction instruction = code.get(at);
            addUses(node, at, at + 1 < end && instruction.prepares(code.get(at + 1)));
            addDefinitions(node, at);
            Access access = instruction.access;
            if (access != null && ordering == Ordering.FREE) {
                memory.addAccess(node, instruction, access);
                hasEffect[node] |= !instruction.isPlainLoad();
            } else if (ordering == Ordering.FREE
                    && instruction.kind == Kind.PLAIN
                    && instruction.hardware().opcode().unit() == Unit.LDS) {
                memory.addLaneMove(node);
            }
            if (hasHints) {
                hints.add(node, instruction);
            }
        }
    }

    private void addUses(int node, int at, boolean updatesInPlace) {
        int[] uses = code.get(at).uses;
        for (int i = 0; i < uses.length; i++) {
            if (uses[i] < 0) {
                continue;
            }
            int value = values.find(uses[i]);
            value = value >= 0 ? value : values.create(uses[i], registers.file(uses[i]), -1);
            boolean isLast = pressure.isLastUse(at, i);
            if (isLast) {
                values.outlives[value] = false;
            }
            if (values.definer[value] == node) {
                continue;
            }
            if (updatesInPlace && isLast) {
                // Before its other readers, it would need a copy.
                followReaders(value);
            }
            boolean isScalar = values.file[value] == Bank.SCALAR.ordinal();
            edges.add(
                    values.definer[value],
                    isScalar ? Edges.SCALAR_VALUE : updatesInPlace ? Edges.ACCUMULATOR : Edges.VECTOR_VALUE);
            values.addUse(value, node);
        }
    }

    private void addDefinitions(int node, int at) {
        MachineInstruction instruction = code.get(at);
        for (int i = 0; i < instruction.defs.length; i++) {
            int def = instruction.defs[i];
            int value = values.find(def);
            if (value < 0 || values.definer[value] != node) {
                if (value >= 0) {
                    followReaders(value);
                    edges.add(values.definer[value], Edges.ORDER);
                }
                value = values.create(def, registers.file(def), node);
            }
            values.outlives[value] = !pressure.isNeverRead(at, instruction, i);
            // A phi's next value can have its register only once the present one is dead.
            int phi = replaces[def] == 0 ? -1 : values.find(replaces[def] - 1);
            if (phi >= 0 && !values.outlives[phi]) {
                followReaders(phi);
            }
        }
    }

    private void followReaders(int value) {
        for (int use = values.lastUse[value]; use >= 0; use = values.earlierUse[use]) {
            edges.add(values.user[use], Edges.ORDER);
        }
    }

    private void countDefinitions() {
        if (defined.length < FILES * size) {
            defined = new int[FILES * hasEffect.length];
            unread = new int[defined.length];
        }
        Arrays.fill(defined, 0, FILES * size, 0);
        Arrays.fill(unread, 0, FILES * size, 0);
        for (int value = 0; value < values.count; value++) {
            if (values.definer[value] >= 0) {
                boolean isRead = values.outlives[value] || values.userCount[value] > 0;
                (isRead ? defined : unread)[FILES * values.definer[value] + values.file[value]]++;
            }
        }
    }

    /** The instruction that a node is there for; the others prepare it. */
    MachineInstruction main(int node) {
        return code.get(starts[node + 1] - 1);
    }

    void append(int node, List<MachineInstruction> out) {
        for (int at = starts[node]; at < starts[node + 1]; at++) {
            out.add(code.get(at));
        }
    }

    int[] presentOrder() {
        int[] order = new int[size];
        for (int node = 0; node < size; node++) {
            order[node] = node;
        }
        return order;
    }

    int liveAtStart(int bank) {
        return pressure.liveBefore(starts[0], bank);
    }

    /** By position in this order: how many registers of a file are taken while the node there runs. */
    int[] demand(int[] order, int file) {
        int[] demand = new int[size];
        int[] waiting = Arrays.copyOf(values.userCount, values.count);
        int live = liveAtStart(file);
        for (int position = 0; position < size; position++) {
            int node = order[position];
            int dying = 0;
            for (int use = useStarts[node]; use < useStarts[node + 1]; use++) {
                int value = values.usedValue[use];
                dying += --waiting[value] == 0 && values.file[value] == file && !values.outlives[value] ? 1 : 0;
            }
            live += defined[FILES * node + file] - dying;
            demand[position] = live + unread[FILES * node + file] + (writesEarly[node] ? dying : 0);
        }
        return demand;
    }

    int peak(int[] order, Bank bank) {
        int peak = 0;
        for (int demand : demand(order, bank.ordinal())) {
            peak = Math.max(peak, demand);
        }
        return peak;
    }
}
