package dev.wavesmith.api;

import dev.wavesmith.emulator.Counters;
import dev.wavesmith.emulator.Profile;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Where a launch spent its instructions, cycles and memory traffic, as {@code run --profile} shows it. */
public final class KernelProfile {
    /** What is counted, summed over all waves. The cycles and stalls are estimates, and the rest are exact. */
    public enum Measure {
        /** Executions by waves, less the hints. */
        EXECUTIONS,
        /** Executions of {@code s_delay_alu} and {@code s_clause}. */
        HINTS,
        /** Executions of the instructions that have lanes. */
        VECTOR_EXECUTIONS,
        /** The active lanes of those executions. */
        ACTIVE_LANES,
        /** Cycles with the stalls, but without the bank conflicts. */
        ESTIMATED_CYCLES,
        /** Cycles of waiting for vector memory. */
        VECTOR_MEMORY_STALL,
        /** Cycles of waiting for LDS. */
        LDS_STALL,
        /** Cycles of waiting for scalar memory. */
        SCALAR_MEMORY_STALL,
        /** Cycles of waiting for earlier arithmetic. */
        RESULT_STALL,
        /** Cycles of waiting for the matrix unit. */
        MATRIX_UNIT_STALL,
        /** The extra cycles that LDS took for bank conflicts. */
        LDS_BANK_CONFLICTS,
        /** Bytes from global memory. */
        GLOBAL_READ,
        /** Bytes to global memory. */
        GLOBAL_WRITTEN,
        /** Bytes from LDS. */
        LDS_READ,
        /** Bytes to LDS. */
        LDS_WRITTEN,
        /** Bytes from scratch memory. */
        SCRATCH_READ,
        /** Bytes to scratch memory. */
        SCRATCH_WRITTEN,
        /** The bytes of the cache lines that vector accesses to global memory touched. */
        CACHE_LINE_BYTES,
        /** Those of them that the accesses used. */
        CACHE_LINE_BYTES_USED
    }

    /** An instruction, a source line or a loop, with what was counted in it. */
    public static final class Part {
        private final List<Profile.Entry> instructions;
        private final Profile.Entry first;
        private final Counters counters;
        private final @Nullable String sourceLine;

        private Part(Profile.Entry first, List<Profile.Entry> instructions, Counters counters) {
            this.first = first;
            this.instructions = instructions;
            this.counters = counters;
            sourceLine = first.source() == null
                    ? null
                    : first.source().file() + ":" + first.source().number();
        }

        private static Part of(Profile.Entry instruction) {
            return new Part(instruction, List.of(instruction), instruction.counters());
        }

        /** Returns one of its counts. */
        public long get(Measure measure) {
            return count(counters, measure);
        }

        /** Returns the address of its first instruction, as {@link DecodedInstruction#address} has it. A loop's is its header. */
        public long address() {
            return first.address();
        }

        /** Returns the text of that instruction. */
        public String text() {
            return first.text();
        }

        /** Returns that instruction's {@code file:line}, or nothing if the code has no line for it. */
        public Optional<String> sourceLine() {
            return Optional.ofNullable(sourceLine);
        }

        /** Returns its instructions that ran. */
        public List<Part> instructions() {
            return instructions.stream().map(Part::of).toList();
        }

        /** Returns the place and the estimated cycles. */
        @Override
        public String toString() {
            return sourceLine().orElse(text()) + ": " + get(Measure.ESTIMATED_CYCLES) + " cycles";
        }
    }

    private static final Comparator<Part> HOTTEST_FIRST = Comparator.comparingLong(part -> -part.counters.heat());

    private final Profile profile;

    KernelProfile(Profile profile) {
        this.profile = profile;
    }

    private static long count(Counters counters, Measure measure) {
        return counters.get(Counters.Measure.valueOf(measure.name()));
    }

    /** Returns a count for the whole launch. */
    public long total(Measure measure) {
        return count(profile.total(), measure);
    }

    /** Returns the instructions that ran, by address. */
    public List<Part> instructions() {
        return profile.instructions().stream().map(Part::of).toList();
    }

    /** Returns the source lines that ran. Those with the most cycles and bank conflicts come first. */
    public List<Part> lines() {
        return profile.lines().stream()
                .map(line -> new Part(line.instructions().get(0), line.instructions(), line.counters()))
                .sorted(HOTTEST_FIRST)
                .toList();
    }

    /** Returns the loops of the machine code, each with those inside it, in the order of {@link #lines}. */
    public List<Part> loops() {
        return profile.loops().stream()
                .map(loop -> new Part(loop.header(), loop.body(), loop.counters()))
                .sorted(HOTTEST_FIRST)
                .toList();
    }
}
