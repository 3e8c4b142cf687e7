package dev.wavesmith.isa.tables;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Checks the text tables and writes a resource for each instruction set. A fault in a table fails the build. */
public final class TableCompiler {
    private TableCompiler() {}

    /** Takes the folder of the tables and the root of the compiled classes. */
    public static void main(String[] arguments) throws IOException {
        Path tables = Path.of(arguments[0]);
        Path out = Files.createDirectories(Path.of(arguments[1], "dev/wavesmith/isa/sets"));
        Scopes scopes = new Scopes(Line.read(tables.resolve("sets.txt")));
        List<Line> formats = readAll(tables.resolve("formats"));
        List<Line> rows = readAll(tables.resolve("instructions"));
        List<Line> symbols = Line.read(tables.resolve("symbols.txt"));
        for (int set = 0; set < scopes.sets().size(); set++) {
            byte[] compiled = new SetCompiler(scopes, set, formats).compile(rows, symbols);
            Files.write(out.resolve(scopes.sets().get(set) + ".bin"), compiled);
        }
    }

    private static List<Line> readAll(Path folder) throws IOException {
        List<Line> lines = new ArrayList<>();
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file : files.sorted().toList()) {
                lines.addAll(Line.read(file));
            }
        }
        return lines;
    }
}
