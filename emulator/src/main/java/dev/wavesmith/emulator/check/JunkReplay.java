package dev.wavesmith.emulator.check;

import dev.wavesmith.emulator.Finding;
import dev.wavesmith.emulator.machine.Access;
import dev.wavesmith.emulator.machine.Junk;
import dev.wavesmith.emulator.machine.Observer;
import dev.wavesmith.emulator.machine.Position;
import dev.wavesmith.emulator.machine.Region;
import dev.wavesmith.emulator.machine.Report;
import dev.wavesmith.emulator.machine.Step;
import dev.wavesmith.emulator.machine.Stretch;
import dev.wavesmith.emulator.machine.Unwritten;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.emulator.machine.Workgroup;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.Unit;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether junk reaches an output, by running the launch again with other junk. It matters only if that gives other
 * results. The registers that were read unset are numbered, and then each junk byte of memory as it is read; bisection
 * finds the first of them that makes the difference.
 */
final class JunkReplay {
    private static final String MATTERS = ", and the kernel's results depend on it";

    private final Checks checks;
    private final Journal journal;
    private final List<Map.Entry<Integer, Position>> registers;
    private final Checks.Replay launch;
    private final Map<Journal.Page, Journal.Contents> results;

    private Map<Journal.Page, Journal.Contents> expected = Map.of();
    private boolean completes;

    // The current run gives other junk to this many, of which it has met so many.
    private long changed;
    private long met;

    /** All ones for the complement of the usual junk, or zero for zeros. */
    private int flipped;

    private @Nullable Report lastChanged;

    /** {@code registers} has the first read of each that held junk. */
    JunkReplay(Checks checks, Map<Integer, Position> registers, Checks.Replay launch) {
        this.checks = checks;
        this.journal = checks.journal;
        this.registers = List.copyOf(registers.entrySet());
        this.launch = launch;
        journal.removeLimit();
        this.results = journal.snapshot();
    }

    /** Memory is left as it was. */
    @Nullable
    Report search() {
        try {
            completes = run(0);
            long all = met;
            expected = journal.snapshot();
            // The complement changes every bit, and zero changes what a comparison makes of random bits.
            for (int pattern : new int[] {-1, 0}) {
                flipped = pattern;
                if (differs(all)) {
                    return bisect(all);
                }
            }
            return null;
        } finally {
            journal.restore(results);
        }
    }

    private @Nullable Report bisect(long all) {
        Report culprit = lastChanged;
        long harmless = 0;
        long harmful = all;
        while (harmful - harmless > 1) {
            // The first is the likeliest, so the search grows from there.
            long next = Math.min(
                    harmless < registers.size() ? registers.size() : 2 * harmless + 1 - registers.size(),
                    (harmless + harmful) / 2);
            if (differs(next)) {
                harmful = next;
                culprit = lastChanged;
            } else {
                harmless = next;
            }
        }
        return culprit;
    }

    private boolean differs(long count) {
        return run(count) != completes || !journal.matches(expected, results);
    }

    private boolean run(long count) {
        journal.restore(Map.of());
        changed = count;
        met = registers.size();
        lastChanged = null;
        if (count > 0 && met > 0) {
            Map.Entry<Integer, Position> read = registers.get((int) Math.min(count, met) - 1);
            String detail = Step.registerName(read.getKey()) + " is read before it is written" + MATTERS;
            lastChanged = new Report(Finding.Kind.UNINITIALISED_REGISTER, detail, read.getValue(), null);
        }
        return launch.run(() -> List.of(new OtherJunk()));
    }

    /** Changes the junk for one resident workgroup. */
    private final class OtherJunk implements Observer {
        private final Marks marks = new Marks();
        private final Ranges ranges = new Ranges();
        private long unstarted;

        // The bytes of the current scalar load's registers that are to change.
        private int changeFrom;
        private int changeTo;

        @Override
        public void workgroupStarted(Workgroup group) {
            marks.start(group);
            unstarted = -1;
        }

        @Override
        public boolean skipsSteps(Wave wave, Stretch stretch) {
            return (unstarted >>> wave.index & 1) == 0 && !checks.facts(stretch).hasScalarMemory;
        }

        @Override
        public void beforeStep(Wave wave) {
            if ((unstarted >>> wave.index & 1) == 0) {
                return;
            }
            unstarted &= ~(1L << wave.index);
            for (int i = 0; i < Math.min(changed, registers.size()); i++) {
                int code = registers.get(i).getKey();
                if (!JunkRegisters.startsAsJunk(checks.subject, wave, code)) {
                    continue;
                }
                if (Operands.isVector(code)) {
                    int[] row = wave.vector[code];
                    Arrays.setAll(row, lane -> ~row[lane] & flipped);
                } else {
                    int bits = flipped & Junk.scalarBits(code, checks.subject.target());
                    wave.scalar[code] = code == Operands.SCC ? 0 : ~wave.scalar[code] & bits;
                }
            }
        }

        @Override
        public void accessing(Wave wave, Access access, Region region, int[] offsets, long lanes) {
            if (access.reads()) {
                read(wave, access, region, offsets, lanes);
            }
            if (access.writes()) {
                ranges.set(offsets, lanes, access.size());
                if (region.space == Region.Space.GLOBAL) {
                    journal.writing(region, ranges);
                }
                JunkFlow.markWritten(marks, wave, region, ranges);
            }
        }

        private void read(Wave wave, Access access, Region region, int[] offsets, long lanes) {
            boolean isGlobal = region.space == Region.Space.GLOBAL;
            Unwritten unwritten = isGlobal ? JunkFlow.unwrittenOf(region) : null;
            boolean mayBeJunk =
                    isGlobal ? unwritten != null : !marks.areWritten(wave, region, offsets, lanes, access.size());
            for (long rest = mayBeJunk ? lanes : 0; rest != 0; rest &= rest - 1) {
                int lane = Long.numberOfTrailingZeros(rest);
                int end = offsets[lane] + access.size();
                for (int offset = offsets[lane]; offset < end; offset++) {
                    if (unwritten != null) {
                        long at = region.wholeOffset(offset);
                        offset += (int) (unwritten.next(at, region.wholeOffset(end)) - at);
                    }
                    if (offset < end && (isGlobal || marks.of(wave, region)[offset] != Marks.WRITTEN)) {
                        meet(wave, lane, region, offset);
                    }
                }
            }
            Instruction instruction = Objects.requireNonNull(wave.step().instruction());
            if (instruction.opcode().unit() == Unit.SMEM) {
                int lane = Long.numberOfTrailingZeros(lanes);
                int past = JunkFlow.bytesPastTheEnd(instruction, access, region, offsets[lane]);
                if (past > 0 && ++met <= changed) {
                    changeFrom = access.size();
                    changeTo = changeFrom + past;
                    String detail = "a scalar load reads " + past + " bytes past the end of " + region.name + " ("
                            + region.allocation().size + " bytes), and the kernel's results depend on them";
                    lastChanged = new Report(Finding.Kind.GLOBAL_OUT_OF_BOUNDS, detail, Position.of(wave, lane), null);
                }
            }
        }

        private void meet(Wave wave, int lane, Region region, int offset) {
            boolean changes = ++met <= changed;
            if (changes && (met == changed || lastChanged == null)) {
                lastChanged = describe(wave, lane, region, offset);
            }
            if (region.space == Region.Space.GLOBAL) {
                if (!changes) {
                    return;
                }
                journal.writing(region, offset);
            }
            region.put(offset, 1, changes ? ~Junk.byteAt(offset) & flipped : Junk.byteAt(offset));
        }

        @Override
        public void afterStep(Wave wave) {
            for (; changeFrom < changeTo; changeFrom++) {
                int register = Objects.requireNonNull(wave.step().instruction()).get(Role.DST) + changeFrom / 4;
                int bits = 0xff << 8 * (changeFrom % 4);
                wave.scalar[register] = (wave.scalar[register] ^ bits) & (flipped | ~bits);
            }
        }
    }

    private static Report describe(Wave wave, int lane, Region region, int offset) {
        Finding.Kind kind = switch (region.space) {
            case GLOBAL -> Finding.Kind.UNINITIALISED_GLOBAL;
            case LDS -> Finding.Kind.UNINITIALISED_LDS;
            case SCRATCH -> Finding.Kind.UNINITIALISED_SCRATCH;
        };
        String place = switch (region.space) {
            case GLOBAL -> "offset " + region.wholeOffset(offset) + " of " + region.name;
            case LDS -> "LDS address " + offset;
            case SCRATCH -> "private address " + offset % wave.group.privateSize;
        };
        return new Report(kind, place + " is read before it is written" + MATTERS, Position.of(wave, lane), null);
    }
}
