package dev.wavesmith.compiler.target;

import dev.wavesmith.ir.IrFunction;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;

/** A list such as {@code +cumode,-xnack}. Where it names a feature twice, the last word counts. */
public record StatedFeatures(Map<String, Boolean> settings) {
    public static final String ATTRIBUTE = "target-features";

    public static StatedFeatures parse(String list) {
        Map<String, Boolean> settings = new LinkedHashMap<>();
        for (String word : list.split(",", -1)) {
            boolean isSigned = word.startsWith("+") || word.startsWith("-");
            if (!word.isEmpty()) {
                settings.put(isSigned ? word.substring(1) : word, !word.startsWith("-"));
            }
        }
        return new StatedFeatures(settings);
    }

    /** The function's own list, unparsed; empty if it has none. */
    public static String listOf(IrFunction function) {
        return Objects.requireNonNullElse(function.attributes().value(ATTRIBUTE), "");
    }

    public boolean enables(String feature) {
        return settings.getOrDefault(feature, false);
    }

    public boolean disables(String feature) {
        return !settings.getOrDefault(feature, true);
    }
}
