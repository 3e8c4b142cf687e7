package dev.wavesmith.isa.tables;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Writes the source of the enum {@code Key}, with a constant for each row of the instruction tables. The build runs it
 * before it compiles anything, so it uses no other class of ours.
 */
public final class KeyWriter {
    private static final String SOURCE = """
            package dev.wavesmith.isa;

            import java.util.Locale;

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
            }
            """;

    private KeyWriter() {}

    /** Takes the folder of the tables and the root of the generated sources. */
    public static void main(String[] arguments) throws IOException {
        Set<String> constants = new TreeSet<>();
        try (Stream<Path> files = Files.list(Path.of(arguments[0], "instructions"))) {
            for (Path file : files.toList()) {
                for (String row : Files.readAllLines(file)) {
                    if (!row.isBlank() && !row.startsWith("#")) {
                        constants.add(row.substring(0, row.indexOf(' ')).toUpperCase(Locale.ROOT));
                    }
                }
            }
        }
        String source = SOURCE.replace("%s", String.join(",\n    ", constants));
        Path out = Files.createDirectories(Path.of(arguments[1], "dev/wavesmith/isa"))
                .resolve("Key.java");
        // A new time stamp would have every module compiled again.
        if (!Files.exists(out) || !Files.readString(out).equals(source)) {
            Files.writeString(out, source);
        }
    }
}
