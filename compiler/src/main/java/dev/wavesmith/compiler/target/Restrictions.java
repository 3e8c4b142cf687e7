package dev.wavesmith.compiler.target;

import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Target;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What a function's features take away from its processor.
 *
 * @param withheld the instructions that it must not use, each with the feature that says so
 * @param alignsAccesses whether every memory access must be naturally aligned
 * @param awaitsAccesses whether each memory access must finish before the next instruction starts
 */
public record Restrictions(
        Map<Key, String> withheld,
        boolean alignsAccesses,
        boolean awaitsAccesses,
        boolean lacksTrapHandler,
        boolean issuesSingly) {
    public static final Restrictions NONE = new Restrictions(Map.of(), false, false, false, false);

    /** Throws {@link UnsupportedException} for a feature that would change the code's meaning and cannot be honoured. */
    public static Restrictions of(StatedFeatures features, Target target) {
        if (features.settings().isEmpty()) {
            return NONE;
        }
        Map<Key, String> withheld = new HashMap<>();
        for (Map.Entry<String, Boolean> setting : features.settings().entrySet()) {
            NamedFeature feature = NamedFeature.find(setting.getKey());
            boolean isOn = setting.getValue();
            if (feature == null || feature.isIn(target) == isOn) {
                continue;
            }
            boolean isRefused = switch (feature.verdict()) {
                case MODE, HINT, CALLS -> false;
                case ABILITY -> !isOn && feature.instructions().isEmpty();
                case LIMIT -> isOn;
                case FIXED -> true;
            };
            if (isRefused) {
                throw new UnsupportedException(
                        "the feature " + (isOn ? "+" : "-") + feature.name() + " on " + target.name());
            }
            for (Key key : isOn || feature.instructions().isEmpty() ? List.<Key>of() : feature.keys()) {
                withheld.put(key, feature.name());
            }
        }
        boolean aligns = features.disables("unaligned-access-mode");
        for (String memory : List.of("unaligned-buffer-access", "unaligned-ds-access", "unaligned-scratch-access")) {
            aligns |= features.disables(memory);
        }
        boolean awaits = features.enables("precise-memory");
        boolean lacksHandler = features.disables("trap-handler");
        boolean issuesSingly = features.disables("vopd");
        return withheld.isEmpty() && !aligns && !awaits && !lacksHandler && !issuesSingly
                ? NONE
                : new Restrictions(withheld, aligns, awaits, lacksHandler, issuesSingly);
    }

    public boolean withholds(Opcode opcode) {
        return !withheld.isEmpty() && withheld.containsKey(opcode.key());
    }
}
