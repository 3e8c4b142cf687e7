package dev.wavesmith.cli.commands.profile;

import dev.wavesmith.base.InputException;
import dev.wavesmith.cli.frame.Context;
import dev.wavesmith.codeobject.LineTable;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The text of the files that line tables name. */
public final class SourceFiles {
    /** A line table is input too, and must not be able to put just any file into a page that is passed on. */
    private static final Set<String> EXTENSIONS = Set.of(
            "hip", "cl", "c", "cc", "cpp", "cxx", "cu", "h", "hh", "hpp", "hxx", "cuh", "inc", "inl", "py", "s", "S",
            "asm", "ll", "mlir", "rs", "zig", "jl", "java", "f90", "F90");

    private final Context context;
    private final Map<String, List<String>> files = new HashMap<>();

    public SourceFiles(Context context) {
        this.context = context;
    }

    /** The lines of a file; none if it is missing or is no source. */
    public List<String> lines(String path) {
        return files.computeIfAbsent(path, this::read);
    }

    /** One line for a terminal, without its indentation; empty if it is not known. */
    public String text(LineTable.Line line) {
        List<String> lines = lines(line.path());
        return line.number() < 1 || line.number() > lines.size()
                ? ""
                : lines.get((int) line.number() - 1)
                        .replaceAll("\\p{Cntrl}", " ")
                        .strip();
    }

    private List<String> read(String path) {
        try {
            if (!EXTENSIONS.contains(path.substring(path.lastIndexOf('.') + 1))
                    || !Files.isRegularFile(context.path(path))) {
                return List.of();
            }
            return new String(context.read(path).bytes(), StandardCharsets.UTF_8)
                    .lines()
                    .toList();
        } catch (InputException unreadable) {
            // The line's number is still shown.
            return List.of();
        }
    }
}
