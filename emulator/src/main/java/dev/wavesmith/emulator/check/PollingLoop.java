package dev.wavesmith.emulator.check;

import dev.wavesmith.emulator.Statistics;
import dev.wavesmith.emulator.machine.Step;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Trait;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Recognises a short loop that loads from one address again and again, and writes nothing. A compiler would hoist a plain
 * load out of it, so this one is atomic, even where its encoding does not say so.
 */
final class PollingLoop {
    private static final int LONGEST = 64;

    private final Step load;
    private final Subject subject;
    private final List<Step> path = new ArrayList<>();
    private final Set<Long> seen = new HashSet<>();

    private PollingLoop(Step load, Subject subject) {
        this.load = load;
        this.subject = subject;
    }

    static boolean holds(Step load, Subject subject) {
        return new PollingLoop(load, subject).returnsFrom(load.address() + load.size(), load.banks());
    }

    private boolean returnsFrom(long address, int banks) {
        if (address == load.address()) {
            return keepsAddress();
        }
        Step step = path.size() < LONGEST && seen.add(address) ? subject.code().peek(address, banks) : null;
        Instruction instruction = step == null ? null : step.instruction();
        if (step == null || instruction == null || leavesOrWrites(step, instruction.opcode())) {
            return false;
        }
        path.add(step);
        long next = address + step.size();
        boolean returns = (instruction.opcode().is(Trait.BRANCH)
                        && returnsFrom(next + 4L * (short) instruction.get(Modifier.IMMEDIATE), banks))
                || (!instruction.opcode().is(Key.S_BRANCH) && returnsFrom(next, step.banksAfter()));
        path.remove(path.size() - 1);
        return returns;
    }

    private static boolean leavesOrWrites(Step step, Opcode opcode) {
        return opcode.is(Trait.STORE)
                || opcode.is(Trait.ATOMIC)
                || opcode.is(Key.S_ENDPGM)
                || step.category() == Statistics.Category.BARRIER.ordinal()
                || (step.category() == Statistics.Category.BRANCH.ordinal() && !opcode.is(Trait.BRANCH));
    }

    /** A register varies if the loop writes it, unless it makes it afresh from others that do not. */
    private boolean keepsAddress() {
        BitSet varying = new BitSet();
        mark(load, varying, true);
        path.forEach(step -> mark(step, varying, true));
        for (Step step : path) {
            Instruction instruction = step.instruction();
            mark(
                    step,
                    varying,
                    reads(step, varying)
                            || (instruction != null && instruction.opcode().is(Trait.LOAD)));
        }
        return !reads(load, varying);
    }

    private static void mark(Step step, BitSet varying, boolean varies) {
        for (int entry : step.registers()) {
            if ((entry & Step.WRITTEN) != 0) {
                varying.set(entry & Step.CODE_MASK, varies);
            }
        }
    }

    private static boolean reads(Step step, BitSet varying) {
        for (int entry : step.registers()) {
            int code = entry & Step.CODE_MASK;
            if ((entry & Step.READ) != 0 && code != Operands.EXEC && code != Operands.EXEC_HI && varying.get(code)) {
                return true;
            }
        }
        return false;
    }
}
