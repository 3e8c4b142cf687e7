package dev.wavesmith.compiler.target;

import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Target;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A feature as {@code -mattr} and {@code "target-features"} name it: a row of {@code features.txt}, which explains the verdicts.
 *
 * @param instructions patterns for the keys of the instructions that it stands for
 */
public record NamedFeature(String name, Verdict verdict, String processors, List<String> instructions) {
    /** What happens when the feature is stated against the processor's default. */
    public enum Verdict {
        MODE,
        HINT,
        CALLS,
        ABILITY,
        LIMIT,
        FIXED
    }

    private static final String TABLE = Tables.text("target/features.txt");

    /** The rows that have been asked for. */
    private static final Map<String, NamedFeature> PARSED = new ConcurrentHashMap<>();

    /** Null if LLVM has no such feature. */
    public static @Nullable NamedFeature find(String name) {
        NamedFeature feature = PARSED.get(name);
        if (feature == null) {
            feature = parse(name);
            if (feature != null) {
                PARSED.put(name, feature);
            }
        }
        return feature;
    }

    private static @Nullable NamedFeature parse(String name) {
        int start = name.contains(" ") || name.startsWith("#") ? -1 : TABLE.indexOf("\n" + name + " ");
        if (start < 0) {
            return null;
        }
        List<String> words = List.of(TABLE.substring(start + 1, TABLE.indexOf('\n', start + 1))
                .strip()
                .split(" ", -1));
        return new NamedFeature(
                name,
                Verdict.valueOf(words.get(1).toUpperCase(Locale.ROOT)),
                words.size() > 2 ? words.get(2) : "none",
                words.subList(Math.min(3, words.size()), words.size()));
    }

    /** Whether the processor has the feature of this name, which must be one. */
    public static boolean holds(String name, Target target) {
        return Objects.requireNonNull(find(name)).isIn(target);
    }

    /** The names of all features. */
    public static List<String> names() {
        return Tables.rows("target/features.txt").stream()
                .map(row -> row.get(0))
                .toList();
    }

    /** Whether the processor has it unless told otherwise. The table does not say so for modes and hints. */
    public boolean isIn(Target target) {
        int major = target.majorVersion();
        int number = major / 10 << 12 | major % 10 << 8 | target.minorVersion() << 4 | target.stepping();
        boolean found = false;
        for (String part : processors.split(",", -1)) {
            if (Character.isDigit(part.charAt(0))) {
                String[] ends = part.split("-", -1);
                found |= Integer.parseInt(ends[0], 16) <= number
                        && number <= Integer.parseInt(ends[ends.length - 1], 16);
            } else if (part.substring(1).equals(target.name())) {
                return part.startsWith("+");
            }
        }
        return found;
    }

    /** The instructions that it stands for. */
    public List<Key> keys() {
        Pattern pattern = Pattern.compile(String.join("|", instructions).replace("*", ".*"));
        return Arrays.stream(Key.values())
                .filter(key -> pattern.matcher(key.text()).matches())
                .toList();
    }
}
