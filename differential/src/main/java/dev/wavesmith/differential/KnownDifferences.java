package dev.wavesmith.differential;

import dev.wavesmith.base.InputException;
import dev.wavesmith.base.Source;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The functions that differ from llc's for a reason that is not ours. In the file, a line {@code cause: WHY} is followed
 * by lines of a file, a target and the functions that differ there for that reason.
 */
final class KnownDifferences {
    static final KnownDifferences NONE = new KnownDifferences(Source.of("none", ""));

    private final Set<String> functions = new HashSet<>();

    /** Throws {@link InputException} for a line of another form. */
    KnownDifferences(Source file) {
        boolean hasCause = false;
        int offset = 0;
        for (String line : new String(file.bytes(), StandardCharsets.ISO_8859_1).split("\n", -1)) {
            List<String> words = List.of(line.strip().split("\\s+"));
            if (line.startsWith("cause: ")) {
                hasCause = true;
            } else if (!line.isBlank() && !line.startsWith("#")) {
                if (!hasCause || words.size() < 3) {
                    throw file.error(offset, "expected a cause, or after one a file, a target and functions");
                }
                words.subList(2, words.size())
                        .forEach(name -> functions.add(words.get(0) + " " + words.get(1) + " @" + name));
            }
            offset += line.length() + 1;
        }
    }

    /** The place is a file and a target. */
    boolean has(String place, String function) {
        return functions.contains(place + " @" + function);
    }
}
