package dev.wavesmith.lint;

import dev.wavesmith.analysis.Rule;
import dev.wavesmith.base.Source;
import java.nio.charset.StandardCharsets;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The comments that allow a finding: {@code ; lint: allow(RULE, ...)}, after the instruction or alone on the line above. */
final class Allowances {
    private static final Pattern COMMENT = Pattern.compile("(?:;|//|/\\*)[ \t]*lint:[ \t]*allow\\(([^)\n]*)\\)");

    private Allowances() {}

    /** Drops the allowed faults. A comment that names no rule is an error in the source. */
    static void apply(Report report, SourceMap map) {
        Source source = map.source();
        String text = new String(source.bytes(), StandardCharsets.ISO_8859_1);
        if (!text.contains("lint:")) {
            return;
        }
        Map<Integer, Set<Rule>> byLine = new HashMap<>();
        for (Matcher comment = COMMENT.matcher(text); comment.find(); ) {
            boolean standsAlone = text.substring(text.lastIndexOf('\n', comment.start()) + 1, comment.start())
                    .isBlank();
            int line = source.lineOf(comment.start()) + (standsAlone ? 1 : 0);
            for (String id : comment.group(1).split(",", -1)) {
                Rule rule = Rule.withId(id.strip());
                if (rule == null) {
                    throw source.error(comment.start(1), "no rule is called '" + id.strip() + "'");
                }
                byLine.computeIfAbsent(line, unused -> EnumSet.noneOf(Rule.class))
                        .add(rule);
            }
        }
        report.faults().removeIf(fault -> {
            int position = map.position(fault.at());
            return position >= 0
                    && byLine.getOrDefault(source.lineOf(position), Set.of()).contains(fault.rule());
        });
    }
}
