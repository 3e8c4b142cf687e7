package dev.wavesmith.cli.commands.debug;

import dev.wavesmith.base.InputException;
import dev.wavesmith.cli.commands.profile.SourceFiles;
import dev.wavesmith.cli.frame.Context;
import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.codeobject.LineTable;
import dev.wavesmith.emulator.SourceLines;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The source of a code object: from its line tables, or else the assembly that it was built from. */
final class Sources {
    /** The file is as messages name it, and the path is absolute. */
    record Line(String file, Path path, int number) {
        Line at(int other) {
            return new Line(file, path, other);
        }

        @Override
        public String toString() {
            return file + ":" + number;
        }
    }

    private final Context context;
    private final @Nullable LineTable table;
    private final Map<Long, Optional<Line>> lines = new HashMap<>();
    private final SourceLines assembly;
    private final SourceFiles files;

    Sources(CodeObject object, SourceLines assembly, Context context) {
        this.assembly = assembly;
        this.files = new SourceFiles(context);
        this.context = context;
        this.table = readTable(object);
    }

    private @Nullable LineTable readTable(CodeObject object) {
        try {
            return new LineTable(object.elf());
        } catch (InputException unreadable) {
            context.err().println("warning: there are no source lines: " + unreadable.getMessage());
            return null;
        }
    }

    @Nullable
    Line at(long address) {
        return lines.computeIfAbsent(address, this::lookUp).orElse(null);
    }

    private Optional<Line> lookUp(long address) {
        return Optional.ofNullable(table == null ? null : table.inProgramAt(address))
                .or(() -> Optional.ofNullable(assembly.at(address)))
                .map(line -> new Line(
                        line.file(), context.path(line.path()).toAbsolutePath().normalize(), (int) line.number()));
    }

    /** The lines of a file; none if it cannot be read. */
    List<String> textOf(Line line) {
        return files.lines(line.path.toString());
    }

    /** A line's number and text. */
    String show(Line line) {
        List<String> text = textOf(line);
        return line.number + "\t"
                + (line.number >= 1 && line.number <= text.size() ? text.get(line.number - 1) : "in " + line.file);
    }
}
