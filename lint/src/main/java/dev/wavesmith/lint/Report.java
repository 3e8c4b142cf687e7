package dev.wavesmith.lint;

import dev.wavesmith.analysis.Rule;
import dev.wavesmith.base.Diagnostic;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What was found in one code object, and what could not be analysed. */
public final class Report {
    /**
     * A broken rule.
     *
     * @param isError false for a warning: the code does not show whether it goes wrong
     * @param mend the instructions to put in front of {@code at}
     */
    public record Fault(
            Rule rule,
            boolean isError,
            String message,
            Place at,
            @Nullable Place cause,
            List<String> mend) {}

    /** A limit of the analysis; {@code hidesCode} if code that runs went unchecked. */
    public record Gap(String reason, Place at, boolean hidesCode) {}

    private final String file;
    private final String target;
    private final @Nullable SourceMap sourceMap;
    private final List<Fault> faults = new ArrayList<>();
    private final List<Gap> gaps = new ArrayList<>();

    Report(String file, String target, @Nullable SourceMap sourceMap) {
        this.file = file;
        this.target = target;
        this.sourceMap = sourceMap;
    }

    public String file() {
        return file;
    }

    public String target() {
        return target;
    }

    /** Null unless the input was assembly. */
    @Nullable
    SourceMap sourceMap() {
        return sourceMap;
    }

    /** A place's line and column, in a diagnostic with no message; null if the place is in no source. */
    public @Nullable Diagnostic inSource(Place place) {
        int position = sourceMap == null ? -1 : sourceMap.position(place);
        return sourceMap == null || position < 0
                ? null
                : sourceMap.source().diagnostic(Diagnostic.Severity.NOTE, position, "");
    }

    /** Errors and warnings, by address. */
    public List<Fault> faults() {
        return faults;
    }

    public boolean hasErrors() {
        return faults.stream().anyMatch(Fault::isError);
    }

    public List<Gap> gaps() {
        return gaps;
    }

    public boolean isComplete() {
        for (Gap gap : gaps) {
            if (gap.hidesCode()) {
                return false;
            }
        }
        return true;
    }
}
