package dev.wavesmith.differential;

import java.util.Arrays;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What the reference left in memory in one trial. Another build must match it exactly, except in what it stored as floats. */
final class Expectation {
    record Judgement(Verdict verdict, String detail) {}

    private final Map<String, byte[]> memory;
    private final Traits traits;
    private final Supplier<Map<String, byte[]>> marker;
    private @Nullable Map<String, byte[]> marked;

    /** The marker gives the memory with {@link FloatMarks}. That takes another build, so it is asked only if it matters. */
    Expectation(Map<String, byte[]> memory, Traits traits, Supplier<Map<String, byte[]>> marker) {
        this.memory = memory;
        this.traits = traits;
        this.marker = marker;
    }

    Judgement judge(Rig.Result actual) {
        if (!actual.isClean()) {
            return new Judgement(Verdict.DIFFERENT, actual.fault());
        }
        Verdict verdict = Verdict.SAME;
        for (Map.Entry<String, byte[]> place : memory.entrySet()) {
            byte[] wanted = place.getValue();
            // An unused internal variable may be gone.
            byte[] found = actual.memory().getOrDefault(place.getKey(), wanted);
            for (int offset = Arrays.mismatch(wanted, found); offset >= 0 && offset < wanted.length; offset++) {
                if (wanted[offset] == found[offset]) {
                    continue;
                }
                if (!isExcused(place.getKey(), wanted, found, offset)) {
                    int word = offset & -8;
                    return new Judgement(
                            Verdict.DIFFERENT,
                            "%s+%d holds %016x, not %016x"
                                    .formatted(
                                            place.getKey(),
                                            word,
                                            Values.get(found, word, 8),
                                            Values.get(wanted, word, 8)));
                }
                verdict = Verdict.CLOSE;
            }
        }
        return new Judgement(verdict, "");
    }

    private boolean isExcused(String name, byte[] wanted, byte[] found, int offset) {
        if (marked == null) {
            if (!traits.mayExcuse(wanted, found, offset)) {
                return false;
            }
            marked = marker.get();
        }
        return FloatMarks.covering(marked.getOrDefault(name, new byte[0]), offset)
                .filter(place -> traits.excuses(wanted, found, place))
                .isPresent();
    }
}
