package dev.wavesmith.analysis;

import java.util.Set;

/**
 * What the linter reports.
 *
 * @param strict whether it is an error to do what only llc avoids, or what cannot be shown to be right
 */
public record Policy(boolean strict, Set<Rule> rules) {
    public static final Policy DEFAULT = new Policy(false, Set.of(Rule.values()));
    public static final Policy STRICT = new Policy(true, DEFAULT.rules);
}
