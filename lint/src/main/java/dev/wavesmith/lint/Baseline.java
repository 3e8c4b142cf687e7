package dev.wavesmith.lint;

import dev.wavesmith.base.Source;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Findings that are known, and not reported again. A finding goes by its rule, file, function and instruction, so it is
 * still known when code moves. Each line has a count and those four, with tabs between.
 */
public final class Baseline {
    private static final Pattern LINE = Pattern.compile("(\\d{1,9})\t(.*)\r?");

    private final Map<String, Integer> counts = new TreeMap<>();

    public static Baseline read(Source source) {
        Baseline baseline = new Baseline();
        int offset = 0;
        for (String line : new String(source.bytes(), StandardCharsets.UTF_8).split("\n", -1)) {
            Matcher entry = LINE.matcher(line);
            if (entry.matches()) {
                baseline.counts.merge(entry.group(2), Integer.parseInt(entry.group(1)), Integer::sum);
            } else if (!line.isBlank() && !line.startsWith("#")) {
                throw source.error(
                        offset, "expected a count, a rule, a file, a function and an instruction, with tabs between");
            }
            offset += line.getBytes(StandardCharsets.UTF_8).length + 1;
        }
        return baseline;
    }

    public void add(Report report) {
        for (Report.Fault fault : report.faults()) {
            counts.merge(key(report, fault), 1, Integer::sum);
        }
    }

    /** Drops from a report as many of each finding as are known, which uses them up. */
    public void subtractFrom(Report report) {
        report.faults().removeIf(fault -> counts.merge(key(report, fault), -1, Integer::sum) >= 0);
    }

    public Baseline copy() {
        Baseline copy = new Baseline();
        copy.counts.putAll(counts);
        return copy;
    }

    public byte[] toBytes() {
        StringBuilder text = new StringBuilder();
        counts.forEach(
                (key, count) -> text.append(count).append('\t').append(key).append('\n'));
        return text.toString().getBytes(StandardCharsets.UTF_8);
    }

    private static String key(Report report, Report.Fault fault) {
        // Code that no symbol starts is named by its distance from one, and a branch shows a distance too.
        String function = fault.at().function().replaceFirst("\\+0x\\p{XDigit}+$", "");
        String instruction = fault.at().instruction().replaceFirst("^(s_c?branch\\w*) .*", "$1");
        return String.join("\t", fault.rule().id(), report.file(), function, instruction)
                .replaceAll("[\r\n]", " ");
    }
}
