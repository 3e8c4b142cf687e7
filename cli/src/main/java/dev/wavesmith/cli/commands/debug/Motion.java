package dev.wavesmith.cli.commands.debug;

import dev.wavesmith.cli.commands.debug.Sources.Line;
import dev.wavesmith.emulator.WaveView;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** How far the wave in focus goes, forwards or backwards. The names are gdb's commands. */
enum Motion {
    CONTINUE,
    STEPI,
    NEXTI,
    STEP,
    NEXT,
    FINISH;

    /** Whether the wave has arrived, asked before each instruction after its first. Null if it has no goal. */
    @Nullable
    Predicate<WaveView> forwards(WaveView from, CodeMap code) {
        Predicate<WaveView> level = level(from.callDepth());
        Sources sources = code.sources;
        Line start = sources.at(from.pc());
        if (!goesByLine(from, code)) {
            return this == CONTINUE ? null : level;
        }
        return level.and(wave -> sources.at(wave.pc()) != null && !Objects.equals(sources.at(wave.pc()), start));
    }

    /** A test for a stretch of the past, asked before each of the wave's instructions in order. The last to pass wins. */
    Supplier<Predicate<WaveView>> backwards(WaveView from, CodeMap code) {
        Predicate<WaveView> level = level(from.callDepth());
        if (!goesByLine(from, code)) {
            return () -> this == CONTINUE ? wave -> false : level;
        }
        return () -> level.and(new LineStarts(code.sources));
    }

    /** Code without any lines is stepped by instruction. */
    private boolean goesByLine(WaveView from, CodeMap code) {
        return (this == STEP || this == NEXT) && code.hasLines(from.pc());
    }

    private Predicate<WaveView> level(int depth) {
        return switch (this) {
            case NEXT, NEXTI -> wave -> wave.callDepth() <= depth;
            case FINISH -> wave -> wave.callDepth() < depth;
            default -> wave -> true;
        };
    }

    /** Passes where a wave is known to enter a line. */
    private static final class LineStarts implements Predicate<WaveView> {
        private final Sources sources;
        private boolean knowsLast;
        private @Nullable Line last;

        LineStarts(Sources sources) {
            this.sources = sources;
        }

        @Override
        public boolean test(WaveView wave) {
            knowsLast |= !wave.hasBegun();
            Line line = sources.at(wave.pc());
            if (line == null) {
                return false;
            }
            boolean enters = knowsLast && !line.equals(last);
            knowsLast = true;
            last = line;
            return enters;
        }
    }
}
