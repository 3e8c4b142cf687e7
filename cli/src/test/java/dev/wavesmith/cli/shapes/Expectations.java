package dev.wavesmith.cli.shapes;

import dev.wavesmith.cli.commands.FileCheckCommand;
import dev.wavesmith.cli.frame.Arguments;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Rewrites the generated checks of a file from what its commands print today. */
final class Expectations {
    static final String MARKER = "Generated checks follow.";

    private Expectations() {}

    /** Replaces everything after the marker's line. A file without the marker is left alone. */
    static void regenerate(Path file, Script script) throws IOException {
        String text = Files.readString(file);
        int marker = text.indexOf(MARKER);
        if (marker < 0) {
            return;
        }
        String comment = text.substring(text.lastIndexOf('\n', marker) + 1, marker);
        Map<String, String> checksByPrefix = new LinkedHashMap<>();
        script.run((words, output) -> {
            String prefix = lastPrefix(words);
            String checks = checks(comment + prefix, output);
            if (!checks.equals(checksByPrefix.computeIfAbsent(prefix, unused -> checks))) {
                throw new AssertionError(file + ": RUN: lines with different output share the prefix " + prefix);
            }
        });
        Files.writeString(file, text.substring(0, marker) + MARKER + "\n" + String.join("\n", checksByPrefix.values()));
    }

    private static String lastPrefix(List<String> words) {
        Arguments arguments = new FileCheckCommand().options().parse(words.subList(1, words.size()));
        String prefixes = arguments.value("check-prefixes", arguments.value("check-prefix", "CHECK"));
        return prefixes.substring(prefixes.lastIndexOf(',') + 1);
    }

    /** One check for each line of output, less assembler directives, metadata, comment lines and empty lines. */
    private static String checks(String opening, String output) {
        StringBuilder checks = new StringBuilder();
        boolean adjacent = false;
        boolean inMetadata = false;
        for (String raw : output.lines().toList()) {
            String line = raw.strip().replaceAll("[ \t]+", " ");
            inMetadata = line.equals(".amdgpu_metadata") || (inMetadata && !line.equals(".end_amdgpu_metadata"));
            boolean skipped = inMetadata || line.matches("|;.*|\\.[\\w.]+( .*)?");
            if (!skipped) {
                checks.append(opening).append(adjacent ? "-NEXT" : "");
                checks.append(line.contains("{{") || line.contains("[[") ? "{LITERAL}: " : ": ");
                checks.append(line).append('\n');
            }
            adjacent = !skipped;
        }
        return checks.toString();
    }
}
