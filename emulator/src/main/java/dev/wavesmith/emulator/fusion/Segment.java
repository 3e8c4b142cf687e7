package dev.wavesmith.emulator.fusion;

import dev.wavesmith.emulator.machine.ScalarOperand;
import dev.wavesmith.emulator.machine.Step;
import dev.wavesmith.emulator.memory.GlobalLoad;
import dev.wavesmith.emulator.memory.LdsDwords;
import dev.wavesmith.emulator.vector.LaneOperation;
import dev.wavesmith.emulator.vector.Pass;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.Unit;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * Consecutive steps that may run lane by lane instead of step by step: lane operations, loads, and scalar arithmetic that
 * can go ahead of them all. None of them writes memory, and only the last can change EXEC.
 */
final class Segment {
    /** HotSpot stops inlining in a method that grows much past this many functions. */
    private static final int MOST_FUNCTIONS = 40;

    /** Scalars and masks become parameters, of which a method may have 127. */
    private static final int MOST_SCALARS = 64;

    private static final int MOST_DWORDS = 64;
    private static final int MOST_STEPS = 96;

    final List<Step> steps = new ArrayList<>();

    /** The rows of registers that it writes. */
    final BitSet written = new BitSet();

    private final Rows rows;
    private final boolean takesLdsLoads;
    private final boolean takesGlobalLoads;

    /** The lane masks that it writes, which are not complete until the last lane has run. */
    private final List<ScalarOperand> masks = new ArrayList<>();

    private int functions;
    private int scalars;
    private int dwords;
    private int vectorSteps;
    private boolean changesExec;

    Segment(Rows rows, boolean takesLdsLoads, boolean takesGlobalLoads) {
        this.rows = rows;
        this.takesLdsLoads = takesLdsLoads;
        this.takesGlobalLoads = takesGlobalLoads;
    }

    boolean changesExec() {
        return changesExec;
    }

    /** The bytes from its first step to this one. */
    int distance(Step step) {
        return (int) (step.address() - steps.get(0).address());
    }

    /** Whether one loop would save anything. */
    boolean isWorthFusing() {
        return vectorSteps > 1 || (functions > 1 && steps.get(0).operation() instanceof LaneOperation);
    }

    /** Adds a step if it can, and returns whether it did. */
    boolean add(Step step) {
        if (changesExec || steps.size() == MOST_STEPS) {
            return false;
        }
        boolean added;
        if (step.operation() instanceof LaneOperation operation) {
            added = addPasses(operation.passes());
        } else if (step.operation() instanceof LdsDwords access) {
            added = addLoad(access);
        } else if (step.operation() instanceof GlobalLoad load) {
            added = addLoad(load);
        } else {
            added = !steps.isEmpty() && canGoAhead(step);
        }
        if (added) {
            steps.add(step);
        }
        return added;
    }

    private boolean addPasses(List<Pass> passes) {
        List<ScalarOperand> pending = new ArrayList<>(masks);
        int count = 0;
        for (Pass pass : passes) {
            if (pass instanceof Pass.Broadcast broadcast) {
                if (pending.stream().anyMatch(mask -> overlap(mask, broadcast.source()))) {
                    return false;
                }
            } else if (pass instanceof Pass.Spread spread) {
                if (pending.stream().anyMatch(mask -> overlap(mask, spread.mask()) && !mask.equals(spread.mask()))) {
                    return false;
                }
            } else {
                count++;
                if (pass instanceof Pass.Collect collect) {
                    pending.add(collect.result());
                }
            }
        }
        if (functions + count > MOST_FUNCTIONS || scalars + passes.size() - count > MOST_SCALARS) {
            return false;
        }
        functions += count;
        scalars += passes.size() - count;
        vectorSteps++;
        passes.forEach(this::noteResult);
        return true;
    }

    private void noteResult(Pass pass) {
        if (pass instanceof Pass.Compute compute) {
            rows.addRegisters(compute.result(), written);
        } else if (pass instanceof Pass.Collect collect) {
            masks.add(collect.result());
            changesExec |= collect.toExec()
                    || collect.result().covers(Operands.EXEC)
                    || collect.result().covers(Operands.EXEC_HI);
        }
    }

    private static boolean overlap(ScalarOperand mask, ScalarOperand other) {
        return !mask.isConstant()
                && (other.covers(mask.register()) || (mask.wide() && other.covers(mask.register() + 1)));
    }

    private boolean addLoad(LdsDwords load) {
        if (!takesLdsLoads || load.stores || dwords + load.dwords() > MOST_DWORDS) {
            return false;
        }
        for (int i = 0; i < load.dwords(); i++) {
            written.set(rows.of(load.register(i)));
        }
        dwords += load.dwords();
        vectorSteps++;
        return true;
    }

    private boolean addLoad(GlobalLoad load) {
        ScalarOperand base = load.base;
        // Each dword inlines about as much as two functions.
        int count = 1 + 2 * load.dwords();
        if (!takesGlobalLoads
                || functions + count > MOST_FUNCTIONS
                || (base != null && masks.stream().anyMatch(mask -> overlap(mask, base)))) {
            return false;
        }
        for (int i = 0; i < load.dwords(); i++) {
            written.set(rows.of(load.destination + i));
        }
        functions += count;
        scalars++;
        vectorSteps++;
        return true;
    }

    private boolean canGoAhead(Step step) {
        Instruction instruction = step.instruction();
        if (instruction == null
                || instruction.opcode().unit() != Unit.SALU
                || step.endsStretch()
                || Effects.indexesRegisters(instruction)
                || step.writesExec()) {
            return false;
        }
        if (!masks.isEmpty()
                && (instruction.get(Role.SRC0) == Operands.VCCZ || instruction.get(Role.SRC1) == Operands.VCCZ)) {
            return false;
        }
        for (int entry : step.registers()) {
            if (masks.stream().anyMatch(mask -> mask.covers(entry & Step.CODE_MASK))) {
                return false;
            }
        }
        return true;
    }
}
