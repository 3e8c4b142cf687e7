package dev.wavesmith.compiler.target;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Reads the compiler's text tables. */
public final class Tables {
    private Tables() {}

    /** The text of the table at this path below the compiler's package. */
    public static String text(String path) {
        // Asking the class would first search every module of the JDK, which takes milliseconds when cold.
        try (InputStream text = Objects.requireNonNull(
                Tables.class.getModule().getResourceAsStream("dev/wavesmith/compiler/" + path))) {
            return new String(text.readAllBytes(), StandardCharsets.ISO_8859_1);
        } catch (IOException fault) {
            throw new UncheckedIOException(fault);
        }
    }

    /** The words of each line that is neither blank nor a comment. */
    public static List<List<String>> rows(String path) {
        List<List<String>> rows = new ArrayList<>();
        for (String line : text(path).split("\n", -1)) {
            if (!line.isBlank() && !line.startsWith("#")) {
                rows.add(List.of(line.strip().split(" ", -1)));
            }
        }
        return rows;
    }
}
