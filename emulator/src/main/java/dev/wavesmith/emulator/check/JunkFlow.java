package dev.wavesmith.emulator.check;

import dev.wavesmith.emulator.machine.Access;
import dev.wavesmith.emulator.machine.Region;
import dev.wavesmith.emulator.machine.Unwritten;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.emulator.machine.Workgroup;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Follows what nothing wrote between a workgroup's {@link JunkRegisters} and memory. */
final class JunkFlow {
    private final Checks checks;
    private final Marks marks = new Marks();
    private JunkRegisters[] waves = {};

    /** One bit for each wave that has not yet taken a step. */
    private long unstarted;

    private boolean stepReadsJunk;

    JunkFlow(Checks checks) {
        this.checks = checks;
    }

    void start(Workgroup group) {
        marks.start(group);
        if (waves.length == 0) {
            waves = new JunkRegisters[group.waves.length];
            Arrays.setAll(waves, i -> new JunkRegisters(checks));
        }
        unstarted = -1;
    }

    JunkRegisters of(Wave wave) {
        if ((unstarted >>> wave.index & 1) != 0) {
            unstarted &= ~(1L << wave.index);
            waves[wave.index].start(wave);
        }
        return waves[wave.index];
    }

    /** {@code hasValues} is false if the wave has gone on, so that its registers say nothing about the step. */
    void beforeStep(Wave wave, StepFacts facts, long exec, boolean hasValues) {
        stepReadsJunk = of(wave).beforeStep(wave, facts, exec, hasValues);
    }

    void endStep() {
        stepReadsJunk = false;
    }

    void afterStep(Wave wave, StepFacts facts) {
        endStep();
        if (facts.flow().skipsLanes) {
            waves[wave.index].afterStep(wave, facts.flow());
        }
    }

    /** The bytes that a scalar load was widened by beyond the end of its buffer. */
    static int bytesPastTheEnd(Instruction load, Access access, Region region, int offset) {
        // A buffer descriptor has a range, beyond which it reads zeros.
        if (offset + access.size() != region.size || access.kind() != Access.Kind.LOAD || load.dwords(Role.SBASE) > 2) {
            return 0;
        }
        int size = switch (load.opcode().key()) {
            case S_LOAD_U8, S_LOAD_I8 -> 1;
            case S_LOAD_U16, S_LOAD_I16 -> 2;
            default -> Operands.isScalarRegister(load.get(Role.DST)) ? 4 * load.dwords(Role.DST) : 0;
        };
        return Math.max(0, size - access.size());
    }

    boolean readsJunk(Wave wave, StepFacts facts, Access access, Region region, int[] offsets, long lanes) {
        if (region.space != Region.Space.GLOBAL) {
            return !marks.areWritten(wave, region, offsets, lanes, access.size());
        }
        Unwritten unwritten = unwrittenOf(region);
        return pastTheEnd(facts, access, region, offsets, lanes) > 0
                || (unwritten != null && !areWritten(unwritten, region, offsets, lanes, access.size()));
    }

    /** Changes whenever a byte of LDS may have become junk. */
    int ldsVersion() {
        return marks.version;
    }

    /** Whether a load from LDS is known to read no junk. */
    boolean isWritten(Wave wave, Access access, LdsReads.Read read) {
        if (read.writtenAt != marks.version
                && marks.areWritten(wave, wave.group.lds, read.offsets, read.lanes, access.size())) {
            read.writtenAt = marks.version;
        }
        return read.writtenAt == marks.version;
    }

    private static int pastTheEnd(StepFacts facts, Access access, Region region, int[] offsets, long lanes) {
        int first = offsets[Long.numberOfTrailingZeros(lanes)];
        return facts.isScalar ? bytesPastTheEnd(facts.instruction, access, region, first) : 0;
    }

    /** For an access that {@link #readsJunk}. */
    void loadJunk(Wave wave, StepFacts facts, Access access, Region region, int[] offsets, long lanes) {
        int size = access.size();
        int past = pastTheEnd(facts, access, region, offsets, lanes);
        int register = facts.isScalar ? facts.instruction.get(Role.DST) : access.register();
        if (access.isAtomic() || !(facts.isScalar || Operands.isVector(register))) {
            checks.suspectJunk();
            return;
        }
        for (long rest = lanes; rest != 0; rest &= rest - 1) {
            int lane = Long.numberOfTrailingZeros(rest);
            for (int skip = 0; skip < size + past; skip += 4) {
                long bits = 0;
                int kind = JunkRegisters.WHOLE;
                for (int index = skip; index < Math.min(skip + 4, size + past); index++) {
                    int mark = index < size ? markAt(wave, region, offsets[lane] + index) : JunkRegisters.COMPUTED;
                    bits |= mark == Marks.WRITTEN ? 0 : 0xffL << 8 * (index - skip);
                    kind = Math.max(kind, mark);
                }
                kind = Math.max(kind, bits == 0xffffffffL ? JunkRegisters.WHOLE : JunkRegisters.PARTIAL);
                if (bits != 0) {
                    int code = checks.subject.canonical(register + skip / 4);
                    waves[wave.index].spoil(code, facts.isScalar ? bits : 1L << lane, (byte) kind);
                }
            }
        }
    }

    static @Nullable Unwritten unwrittenOf(Region region) {
        Unwritten unwritten = region.allocation().unwritten;
        return unwritten == null || unwritten.isEmpty() ? null : unwritten;
    }

    private static boolean areWritten(Unwritten unwritten, Region region, int[] offsets, long lanes, int size) {
        int lowest = Integer.MAX_VALUE;
        int highest = 0;
        for (long rest = lanes; rest != 0; rest &= rest - 1) {
            lowest = Math.min(lowest, offsets[Long.numberOfTrailingZeros(rest)]);
            highest = Math.max(highest, offsets[Long.numberOfTrailingZeros(rest)]);
        }
        // Most often the whole span is written, or else it is written from some lane to the next gap.
        long end = region.wholeOffset(highest) + size;
        long from = region.wholeOffset(lowest);
        long to = unwritten.next(from, end);
        for (long rest = to == end ? 0 : lanes; rest != 0; rest &= rest - 1) {
            long start = region.wholeOffset(offsets[Long.numberOfTrailingZeros(rest)]);
            if (start < from || start + size > to) {
                from = start;
                to = unwritten.next(from, end);
            }
            if (start + size > to) {
                return false;
            }
        }
        return true;
    }

    private byte markAt(Wave wave, Region region, int offset) {
        if (region.space != Region.Space.GLOBAL) {
            return marks.of(wave, region)[offset];
        }
        Unwritten unwritten = unwrittenOf(region);
        long at = region.wholeOffset(offset);
        return unwritten != null && unwritten.next(at, at + 1) == at ? JunkRegisters.WHOLE : Marks.WRITTEN;
    }

    void writing(Wave wave, Access access, Region region, int[] offsets, long lanes, Ranges ranges) {
        markWritten(marks, wave, region, ranges);
        if (!stepReadsJunk || access.kind() != Access.Kind.STORE) {
            return;
        }
        if (!StoredBytes.areKnown(access)) {
            checks.suspectJunk();
            return;
        }
        JunkRegisters registers = waves[wave.index];
        for (int skip = 0; skip < access.size(); skip += 4) {
            int register = checks.subject.canonical(access.register() + skip / 4);
            for (long rest = registers.junk[register] & lanes; rest != 0; rest &= rest - 1) {
                int start = offsets[Long.numberOfTrailingZeros(rest)] + skip;
                storeJunk(wave, region, start, start + Math.min(4, access.size() - skip), registers.kinds[register]);
            }
        }
    }

    static void markWritten(Marks marks, Wave wave, Region region, Ranges ranges) {
        boolean isGlobal = region.space == Region.Space.GLOBAL;
        Unwritten unwritten = isGlobal ? unwrittenOf(region) : null;
        for (int run = 0; run < ranges.count && (!isGlobal || unwritten != null); run++) {
            if (unwritten != null) {
                unwritten.mark(region.wholeOffset(ranges.starts[run]), region.wholeOffset(ranges.ends[run]), true);
            } else {
                marks.set(wave, region, ranges.starts[run], ranges.ends[run], Marks.WRITTEN);
            }
        }
    }

    /** A buffer that knows its unwritten bytes may take copies of others, such as padding. In any other they are results. */
    private void storeJunk(Wave wave, Region region, int start, int end, byte kind) {
        if (region.space != Region.Space.GLOBAL) {
            marks.set(wave, region, start, end, kind);
            return;
        }
        Unwritten unwritten = region.allocation().unwritten;
        if (unwritten == null || kind == JunkRegisters.COMPUTED) {
            checks.suspectJunk();
        } else if (kind == JunkRegisters.WHOLE) {
            unwritten.mark(region.wholeOffset(start), region.wholeOffset(end), false);
        }
    }
}
