package dev.wavesmith.lint;

import dev.wavesmith.base.InputException;
import dev.wavesmith.base.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Writes mends into assembly source. It assembles the result and compares every branch and address with the old ones,
 * and leaves out the mends that would change one.
 */
public final class Fixer {
    /** Leaving mends out can move alignment, and so break another distance. */
    private static final int MOST_ROUNDS = 8;

    /** The mended source, and why each fault that has a mend but did not get it was left. */
    public record Result(byte[] source, List<String> refusals) {}

    private final CodeInput input;
    private final SourceMap map;
    private final List<String> refusals = new ArrayList<>();

    private Fixer(CodeInput input, SourceMap map) {
        this.input = input;
        this.map = map;
    }

    /** Mends the source of an input. {@code assemble} must assemble a source as that one was assembled. */
    public static Result mend(CodeInput input, List<Report.Fault> faults, Function<Source, CodeInput> assemble) {
        SourceMap map = input.sourceMap();
        if (map == null) {
            throw new IllegalArgumentException("only assembly can be mended");
        }
        Fixer fixer = new Fixer(input, map);
        return new Result(fixer.mend(faults, assemble), fixer.refusals);
    }

    private byte[] mend(List<Report.Fault> faults, Function<Source, CodeInput> assemble) {
        List<Report.Fault> left = new ArrayList<>(faults);
        left.removeIf(fault -> fault.mend().isEmpty());
        refuse(
                left,
                fault -> !map.isWrittenOut(fault.at()),
                "the instruction comes from a macro, a repetition, an included file or data");
        ClauseEdits clauses = new ClauseEdits(input, map);
        refuse(
                left,
                fault -> !clauses.canBreak(fault.at()),
                "the clause comes from a macro, a repetition or an included file");
        Proof proof = left.isEmpty() ? null : new Proof(input, map);
        for (int round = 0; proof != null && !left.isEmpty() && round < MOST_ROUNDS; round++) {
            Edits edits = new Edits(map.source());
            clauses.write(left, edits);
            byte[] mended = edits.apply();
            Proof.Breaks breaks;
            try {
                breaks = proof.compare(assemble.apply(new Source(map.source().name(), mended)), edits);
            } catch (InputException e) {
                refuse(left, fault -> true, "the source would no longer assemble");
                break;
            }
            if (breaks.isEmpty()) {
                return mended;
            }
            if (!refuse(
                    left,
                    fault -> breaks.covers(fault.at()),
                    "that would move code across a distance that is not symbolic")) {
                break;
            }
        }
        refuse(left, fault -> true, "the rest of the code would not stay the same");
        return map.source().bytes();
    }

    /** Returns whether it dropped any. */
    private boolean refuse(List<Report.Fault> faults, Predicate<Report.Fault> isUnsafe, String reason) {
        faults.stream().filter(isUnsafe).forEach(fault -> refusals.add(reason));
        return faults.removeIf(isUnsafe);
    }
}
