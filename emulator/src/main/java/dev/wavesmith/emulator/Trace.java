package dev.wavesmith.emulator;

import dev.wavesmith.codeobject.LineTable;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Follows one work-item, or with {@code wholeWave} all lanes of its wave.
 *
 * @param workItem its position in the grid
 * @param ranges an instruction is shown if it is in all of them
 * @param sourceText the text of a source line, or the empty string
 * @param lines takes each line of the trace, from any one thread
 */
public record Trace(
        Dimensions workItem,
        boolean wholeWave,
        List<Range> ranges,
        SourceLines otherLines,
        Function<LineTable.Line, String> sourceText,
        Consumer<String> lines) {
    /** What a range counts. */
    public enum Scale {
        /** The wave's instructions, from 1. */
        STEPS,
        LINES,
        ADDRESSES
    }

    /** Both ends belong to it. */
    public record Range(Scale scale, long first, long last) {}

    /** All instructions, with no source text. */
    public Trace(Dimensions workItem, boolean wholeWave, Consumer<String> lines) {
        this(workItem, wholeWave, List.of(), SourceLines.NONE, line -> "", lines);
    }
}
