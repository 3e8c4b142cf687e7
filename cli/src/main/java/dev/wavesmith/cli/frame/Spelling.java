package dev.wavesmith.cli.frame;

import dev.wavesmith.base.EditDistance;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds what a misspelt name was meant to be. */
public final class Spelling {
    private Spelling() {}

    /** The closest of the names, or null when none is close. */
    public static @Nullable String nearest(String misspelt, List<String> names) {
        String best = null;
        int bestDistance = Math.min(3, (misspelt.length() + 2) / 2);
        for (String name : names) {
            int distance = EditDistance.between(misspelt, name, bestDistance);
            if (distance < bestDistance) {
                best = name;
                bestDistance = distance;
            }
        }
        return best;
    }
}
