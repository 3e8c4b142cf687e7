package dev.wavesmith.cli.commands.lint;

import dev.wavesmith.analysis.Rule;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What was found in one code object, and what could not be analysed. */
public final class Report {
    /** A broken rule. {@code mend} is the instructions to put in front of {@code at}. */
    public record Fault(
            Rule rule, String message, Place at, @Nullable Place cause, List<String> mend) {}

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

    String file() {
        return file;
    }

    String target() {
        return target;
    }

    /** Null unless the input was assembly. */
    @Nullable
    SourceMap sourceMap() {
        return sourceMap;
    }

    /** The offset of a place in the source, or -1. */
    int position(Place place) {
        return sourceMap == null ? -1 : sourceMap.position(place);
    }

    public List<Fault> faults() {
        return faults;
    }

    List<Gap> gaps() {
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
