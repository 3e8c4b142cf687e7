package dev.wavesmith.isa;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** One row of {@code processors.txt}, with what it inherits. Rows are parsed only when asked for. */
final class Processor {
    private static final String TABLE = "\n" + new String(resource("processors.txt"), StandardCharsets.ISO_8859_1);
    private static final Map<String, Processor> PARSED = new ConcurrentHashMap<>();
    private static final Map<String, Feature> FEATURES = featuresByName();

    final String name;
    Generation generation = Generation.GFX6;
    int elfMachine;
    int[] version = new int[3];
    int ldsBytes;
    String set = "";
    private final boolean[] features = new boolean[FEATURES.size()];

    private Processor(String name) {
        this.name = name;
        apply(name);
    }

    static @Nullable Processor named(String name) {
        Processor known = PARSED.get(name);
        if (known != null) {
            return known;
        }
        String canonical = canonicalName(name);
        if (canonical == null) {
            return null;
        }
        Processor parsed = new Processor(canonical);
        PARSED.put(name, parsed);
        return parsed;
    }

    /** Every processor's own name, in the table's order. */
    static List<String> names() {
        List<String> names = new ArrayList<>();
        for (int at = TABLE.indexOf("\ng"); at >= 0; at = TABLE.indexOf("\ng", at + 1)) {
            names.add(TABLE.substring(at + 1, TABLE.indexOf(' ', at)));
        }
        return names;
    }

    boolean has(Feature feature) {
        return features[feature.ordinal()];
    }

    static byte[] resource(String name) {
        // Asking the class would first search every module of the JDK, which takes milliseconds when cold.
        try (InputStream in = Processor.class.getModule().getResourceAsStream("dev/wavesmith/isa/" + name)) {
            if (in == null) {
                throw new IllegalStateException("the build left out the resource " + name);
            }
            return in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static @Nullable String canonicalName(String name) {
        if (name.startsWith("g") && name.indexOf(' ') < 0 && TABLE.contains("\n" + name + " ")) {
            return name;
        }
        for (String candidate : names()) {
            for (String word : words(candidate)) {
                if (word.startsWith("aka=")
                        && List.of(word.substring(4).split(",", -1)).contains(name)) {
                    return candidate;
                }
            }
        }
        return null;
    }

    private static String[] words(String row) {
        int start = TABLE.indexOf("\n" + row + " ") + row.length() + 1;
        return TABLE.substring(start, TABLE.indexOf('\n', start)).trim().split(" ", -1);
    }

    private void apply(String row) {
        for (String word : words(row)) {
            int equals = word.indexOf('=');
            if (equals < 0) {
                Feature feature = FEATURES.get(word.substring(1));
                if (feature == null) {
                    throw new IllegalStateException("processors.txt names the unknown feature " + word);
                }
                if (word.charAt(0) == '+') {
                    features[feature.ordinal()] = true;
                } else {
                    features[feature.ordinal()] = false;
                }
            } else {
                set(word.substring(0, equals), word.substring(equals + 1));
            }
        }
    }

    private void set(String property, String value) {
        switch (property) {
            case "like" -> apply(value);
            case "generation" -> {
                for (Generation candidate : Generation.values()) {
                    generation = candidate.name().equals(value) ? candidate : generation;
                }
            }
            case "elf" -> elfMachine = Integer.parseInt(value.substring(2), 16);
            case "lds" -> ldsBytes = 1024 * Integer.parseInt(value);
            case "set" -> set = value;
            case "version" -> {
                String[] parts = value.split("\\.", -1);
                for (int i = 0; i < version.length; i++) {
                    version[i] = Integer.parseInt(parts[i]);
                }
            }
            case "aka" -> {}
            default -> throw new IllegalStateException("processors.txt names the unknown property " + property);
        }
    }

    private static Map<String, Feature> featuresByName() {
        Map<String, Feature> features = new HashMap<>(128);
        for (Feature feature : Feature.values()) {
            features.put(feature.name(), feature);
        }
        return features;
    }
}
