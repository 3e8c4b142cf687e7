package dev.wavesmith.compiler.graph.translate;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/** The rows of {@code intrinsics.txt}, which is read when the first is wanted. */
final class IntrinsicTable {
    /** How a row's instruction may be moved and shared. */
    enum Kind {
        /** Plain vector arithmetic. */
        PURE,
        /** Depends on its arguments alone, but has modifiers or updates a register. */
        VALUE,
        /** Gives each lane a result of its own. */
        LANES,
        /** Likewise, once for each dword of a value of any type. */
        DWORDS,
        MEMORY,
        EFFECT
    }

    /**
     * One way to translate an intrinsic.
     *
     * @param arguments where each of the call's arguments goes
     * @param settings modifiers with fixed values
     */
    record Row(String key, Kind kind, List<String> arguments, List<String> settings) {}

    private static final Map<String, List<Row>> ROWS = read();

    private IntrinsicTable() {}

    /** The rows for this name, then those for ever shorter patterns, with their keys filled in. */
    static List<Row> find(String name) {
        List<Row> found = new ArrayList<>(ROWS.getOrDefault(name, List.of()));
        for (int dot = name.lastIndexOf('.'); dot > 0; dot = name.lastIndexOf('.', dot - 1)) {
            for (Row row : ROWS.getOrDefault(name.substring(0, dot + 1) + "*", List.of())) {
                String key = row.key.replace("*", name.substring(dot + 1).replace('.', '_'));
                found.add(new Row(key, row.kind, row.arguments, row.settings));
            }
        }
        return found;
    }

    private static Map<String, List<Row>> read() {
        Map<String, List<Row>> rows = new HashMap<>();
        // Asking the class would first search every module of the JDK, which takes milliseconds when cold.
        Module module = IntrinsicTable.class.getModule();
        try (InputStream text = Objects.requireNonNull(
                module.getResourceAsStream("dev/wavesmith/compiler/graph/translate/intrinsics.txt"))) {
            for (String line : new String(text.readAllBytes(), StandardCharsets.UTF_8).split("\n", -1)) {
                if (!line.isBlank() && !line.startsWith("#")) {
                    add(List.of(line.strip().split(" ", -1)), rows);
                }
            }
        } catch (IOException fault) {
            throw new UncheckedIOException(fault);
        }
        return rows;
    }

    private static void add(List<String> words, Map<String, List<Row>> rows) {
        int end = words.size();
        while (words.get(end - 1).contains("=")) {
            end--;
        }
        Kind kind = Kind.valueOf(words.get(2).toUpperCase(Locale.ROOT));
        rows.putIfAbsent(words.get(0), new ArrayList<>(1));
        Objects.requireNonNull(rows.get(words.get(0)))
                .add(new Row(words.get(1), kind, words.subList(3, end), words.subList(end, words.size())));
    }
}
