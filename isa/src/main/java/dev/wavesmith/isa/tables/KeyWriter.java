package dev.wavesmith.isa.tables;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Writes the source of the enum {@code Key}, with a constant for each row of the instruction tables. The build runs it
 * before it compiles anything, so it uses no other class of ours.
 */
public final class KeyWriter {
    private static final String SOURCE = """
            package dev.wavesmith.isa;

            import java.util.Locale;
            import org.jspecify.annotations.Nullable;

            /** What an instruction does, the same on every generation and in every encoding. Generated from the tables. */
            @SuppressWarnings("ImmutableEnumChecker") // The text is made on first use, to keep a cold start short.
            public enum Key {
                %s;

                static final Key[] ALL = values();

                private String text = "";

                /** As the tables spell it. */
                public String text() {
                    String known = text;
                    if (known.isEmpty()) {
                        known = name().toLowerCase(Locale.ROOT);
                        text = known;
                    }
                    return known;
                }

                @Override
                public String toString() {
                    return text();
                }
            %s}
            """;

    private static final String RELATION = """

                /** %s Null if the tables name none. */
                public @Nullable Key %s() {
                    return switch (ordinal()) {
            %s            default -> null;
                    };
                }
            """;

    /** The columns that name another key: the flag, the method that it becomes, and that method's comment. */
    private static final String[][] RELATIONS = {
        {"swapped", "swapped", "What gives the same result with the first two sources exchanged."},
        {"three-sources", "withThreeSources", "What does this twice, over three sources."},
        {"accumulating", "accumulating", "The form whose last source is its destination."},
        {"scalar", "onScalarUnit", "The same on the scalar unit."},
        {"pairwise", "pairwise", "The same on both halves of its sources."},
        {"narrowing", "narrowing", "The comparison that writes EXEC."},
        {"doubled", "doubled", "The same on 64 bits, as a lane mask of wave64 needs it."}
    };

    private KeyWriter() {}

    /** Takes the folder of the tables and the root of the generated sources. */
    public static void main(String[] arguments) throws IOException {
        Map<String, List<String>> flags = new TreeMap<>();
        try (Stream<Path> files = Files.list(Path.of(arguments[0], "instructions"))) {
            for (Path file : files.toList()) {
                for (String row : Files.readAllLines(file)) {
                    if (!row.isBlank() && !row.startsWith("#")) {
                        List<String> words = List.of(row.replace(" commutative", " swapped=" + row.split(" ", 2)[0])
                                .split(" +"));
                        flags.computeIfAbsent(constant(words.get(0)), key -> new ArrayList<>())
                                .addAll(words);
                    }
                }
            }
        }
        String source = SOURCE.formatted(String.join(",\n    ", flags.keySet()), relations(flags));
        Path out = Files.createDirectories(Path.of(arguments[1], "dev/wavesmith/isa"))
                .resolve("Key.java");
        // A new time stamp would have every module compiled again.
        if (!Files.exists(out) || !Files.readString(out).equals(source)) {
            Files.writeString(out, source);
        }
    }

    /** Whether a row's flag goes into {@code Key}, and not into the resources. */
    static boolean isRelation(String flag) {
        return flag.equals("commutative") || Stream.of(RELATIONS).anyMatch(relation -> relation[0].equals(flag));
    }

    private static String constant(String key) {
        return key.toUpperCase(Locale.ROOT);
    }

    private static String relations(Map<String, List<String>> flags) {
        StringBuilder methods = new StringBuilder();
        for (String[] relation : RELATIONS) {
            StringBuilder cases = new StringBuilder();
            int ordinal = 0;
            for (List<String> words : flags.values()) {
                for (String word : words) {
                    if (word.startsWith(relation[0] + "=")) {
                        cases.append("            case " + ordinal + " -> "
                                + constant(word.substring(relation[0].length() + 1)) + ";\n");
                    }
                }
                ordinal++;
            }
            methods.append(RELATION.formatted(relation[2], relation[1], cases));
        }
        return methods.toString();
    }
}
