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

/** Cuts blocks into {@link Region}s. One object serves for all regions of a function. */
final class RegionBuilder {
    private static final boolean[] NO_NODES = {};

    /** Those of the last region. */
    final Values values;

    private final Edges edges = new Edges();
    private List<MachineInstruction> code = List.of();
    private int size;
    private int[] starts = new int[65];
    private boolean[] hasEffect = new boolean[64];
    private boolean[] writesEarly = new boolean[64];
    private final Registers registers;
    private final Pressure pressure;
    private final boolean hasHints;
    private final MemoryEdges memory = new MemoryEdges(edges);
    private final HintEdges hints = new HintEdges(edges);
    /** By register: the loop's phi whose next value it is, plus one. */
    private final int[] replaces;

    RegionBuilder(Procedure procedure, Pressure pressure) {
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
     * The region that starts at an instruction of the block that was last measured. What nothing may cross
     * is a region of its own.
     */
    Region build(List<MachineInstruction> block, int start, int mostNodes) {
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
        while (at < code.size() && size < mostNodes) {
            int end = Bundles.end(code, at, registers);
            Ordering ordering = Bundles.ordering(code, at, end);
            if (ordering == Ordering.TOTAL) {
                if (size == 0) {
                    return single(start, end);
                }
                break;
            }
            addNode(at, end, ordering);
            at = end;
        }
        starts[size] = at;
        return size == 1 ? single(start, at) : finish();
    }

    private Region single(int start, int end) {
        return new Region(code, new int[] {start, end}, Dependences.NONE, Lives.NONE, NO_NODES);
    }

    private Region finish() {
        int[] atStart = new int[Bank.COUNT];
        for (int bank = 0; bank < Bank.COUNT; bank++) {
            atStart[bank] = pressure.liveBefore(starts[0], bank);
        }
        Lives lives = new Lives(values, Arrays.copyOf(writesEarly, size), atStart);
        return new Region(code, Arrays.copyOf(starts, size + 1), edges.finish(), lives, Arrays.copyOf(hasEffect, size));
    }

    private void addNode(int start, int end, Ordering ordering) {
        if (size == hasEffect.length) {
            starts = Arrays.copyOf(starts, 2 * size + 1);
            hasEffect = Arrays.copyOf(hasEffect, 2 * size);
            writesEarly = Arrays.copyOf(writesEarly, 2 * size);
        }
        int node = size++;
        starts[node] = start;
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

    private void addUses(int node, int at, boolean prepares) {
        MachineInstruction instruction = code.get(at);
        int[] uses = instruction.uses;
        // A product that continues a chain has no copy before it, and its accumulator is its last operand.
        boolean continuesChain = at == starts[node] && instruction.isMatrix() && instruction.updatesInPlace();
        int firstUpdated = prepares ? 0 : continuesChain ? uses.length - instruction.defs.length : uses.length;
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
            if (prepares && isLast) {
                // Before its other readers, it would need a copy.
                followReaders(value);
            }
            boolean isScalar = values.file[value] == Bank.SCALAR.ordinal();
            edges.add(
                    values.definer[value],
                    isScalar ? Edges.SCALAR_VALUE : i >= firstUpdated ? Edges.ACCUMULATOR : Edges.VECTOR_VALUE);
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
}
