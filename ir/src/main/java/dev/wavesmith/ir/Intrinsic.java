package dev.wavesmith.ir;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A row of {@code intrinsics.txt}. Files omit the attributes of intrinsics, so this is all that is known of one.
 *
 * @param lowerings the instructions that may stand for it, each as the words of the table; empty if it takes more than one
 */
public record Intrinsic(Effect effect, IntrinsicSignature signature, List<List<String>> lowerings) {
    /** What a call does beside giving its result, from least to most. */
    public enum Effect {
        /** A function of one lane's arguments, or of where the lane runs. It may be shared and moved. */
        PURE,
        /** Only informs the optimiser. It stays, but nothing is ordered by it. */
        HINT,
        /** Touches no memory, but may depend on other lanes or on its place. It goes if its result is unused. */
        LANES,
        READS,
        /** May change anything but global memory. */
        STATE,
        /** May also write global memory, or be relied on like a fence. */
        WRITES
    }

    /** For an intrinsic that the table lacks. */
    public static final Intrinsic UNKNOWN = new Intrinsic(Effect.WRITES, IntrinsicSignature.ANY, List.of());

    private static final String PREFIX = "llvm.";
    private static final String TABLE = read();
    private static final Map<String, Intrinsic> PARSED = new ConcurrentHashMap<>();

    private static String read() {
        // Asking the class would first search every module of the JDK, which takes milliseconds when cold.
        try (InputStream text = Objects.requireNonNull(
                Intrinsic.class.getModule().getResourceAsStream("dev/wavesmith/ir/intrinsics.txt"))) {
            return new String(text.readAllBytes(), StandardCharsets.ISO_8859_1);
        } catch (IOException fault) {
            throw new UncheckedIOException(fault);
        }
    }

    /** The row for a name without type suffixes, or else that of its family. */
    public static Intrinsic of(String baseName) {
        Intrinsic found = row(baseName);
        for (int dot = baseName.lastIndexOf('.');
                found == null && dot > PREFIX.length();
                dot = baseName.lastIndexOf('.', dot - 1)) {
            found = row(baseName.substring(0, dot + 1) + "*");
        }
        return found != null ? found : UNKNOWN;
    }

    /** Searches the sorted text, so that only the rows in use are parsed. */
    static @Nullable Intrinsic row(String name) {
        Intrinsic known = PARSED.get(name);
        String wanted = known != null ? "" : name.substring(PREFIX.length());
        for (int low = 0, high = TABLE.length(); known == null && low < high; ) {
            int start = TABLE.lastIndexOf('\n', ((low + high) >>> 1) - 1) + 1;
            int end = TABLE.indexOf('\n', start);
            int order = TABLE.charAt(start) == '#'
                    ? 1
                    : wanted.compareTo(TABLE.substring(start, TABLE.indexOf(' ', start)));
            if (order == 0) {
                known = parse(TABLE.substring(start, end).strip().split(" ", -1));
                PARSED.put(name, known);
            } else if (order < 0) {
                high = start;
            } else {
                low = end + 1;
            }
        }
        return known;
    }

    private static Intrinsic parse(String[] words) {
        List<List<String>> lowerings = new ArrayList<>();
        for (int start = 3, end = start; start < words.length; end++) {
            if (end == words.length || words[end].equals(";")) {
                lowerings.add(List.of(Arrays.copyOfRange(words, start, end)));
                start = end + 1;
            }
        }
        return new Intrinsic(
                Effect.valueOf(words[1].toUpperCase(Locale.ROOT)),
                new IntrinsicSignature(words[2]),
                List.copyOf(lowerings));
    }

    /** The name of each row. That of a family ends in {@code .*}. */
    public static List<String> names() {
        return TABLE.lines()
                .filter(line -> !line.startsWith("#"))
                .map(line -> PREFIX + line.substring(0, line.indexOf(' ')))
                .toList();
    }
}
