package dev.wavesmith.emulator.fusion;

import dev.wavesmith.emulator.Statistics;
import dev.wavesmith.emulator.machine.Lookahead;
import dev.wavesmith.emulator.machine.Operation;
import dev.wavesmith.emulator.machine.Step;
import dev.wavesmith.isa.Encoding;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Trait;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/** Finds the results that nothing reads, by following every path from where they are written. */
final class Liveness {
    /** After this many steps, what is still in doubt counts as read. */
    private static final int MOST_STEPS = 3000;

    /** Once EXEC has changed, a write may miss the lanes in question. */
    private record Place(long address, int banks, boolean execChanged) {}

    private record Path(Place place, BitSet rows) {}

    private final Lookahead code;
    private final Rows rows;
    private final BitSet live = new BitSet();
    private final Map<Place, BitSet> followed = new HashMap<>();
    private final ArrayDeque<Path> paths = new ArrayDeque<>();
    private int steps;

    private Liveness(Lookahead code, Rows rows) {
        this.code = code;
        this.rows = rows;
    }

    /** Those of a segment's results that a later instruction may read. */
    static BitSet after(Segment segment, Lookahead code, Rows rows) {
        Liveness search = new Liveness(code, rows);
        Step last = segment.steps.get(segment.steps.size() - 1);
        search.branch(last.address() + last.size(), last.banks(), segment.changesExec(), segment.written);
        while (!search.paths.isEmpty()) {
            search.follow(search.paths.remove());
        }
        return search.live;
    }

    private void branch(long address, int banks, boolean execChanged, BitSet inDoubt) {
        Place place = new Place(address, banks, execChanged);
        BitSet known = followed.computeIfAbsent(place, unused -> new BitSet());
        BitSet fresh = (BitSet) inDoubt.clone();
        fresh.andNot(known);
        known.or(fresh);
        paths.add(new Path(place, fresh));
    }

    private void follow(Path path) {
        BitSet inDoubt = path.rows;
        boolean execChanged = path.place.execChanged;
        long address = path.place.address;
        int banks = path.place.banks;
        for (inDoubt.andNot(live); !inDoubt.isEmpty(); inDoubt.andNot(live)) {
            Step step = steps++ < MOST_STEPS ? code.peek(address, banks) : null;
            Instruction instruction = step == null ? null : step.instruction();
            if (step == null || instruction == null || Effects.indexesRegisters(instruction)) {
                break;
            }
            address += step.size();
            banks = step.banksAfter();
            Opcode opcode = instruction.opcode();
            if (opcode.is(Key.S_ENDPGM)) {
                return;
            }
            if (opcode.is(Trait.BRANCH) && opcode.encoding() == Encoding.SOPP) {
                branch(address + 4L * (short) instruction.get(Modifier.IMMEDIATE), banks, execChanged, inDoubt);
                if (!opcode.is(Key.S_BRANCH)) {
                    branch(address, banks, execChanged, inDoubt);
                }
                return;
            }
            if (step.endsStretch()
                    && step.operation() != Operation.NOTHING
                    && step.category() != Statistics.Category.BARRIER.ordinal()) {
                break;
            }
            BitSet read = new BitSet();
            BitSet overwritten = new BitSet();
            Effects.addRows(step, rows, read, overwritten);
            read.and(inDoubt);
            live.or(read);
            if (!execChanged) {
                inDoubt.andNot(overwritten);
            }
            execChanged |= step.writesExec();
        }
        live.or(inDoubt);
    }
}
