package dev.wavesmith.cli.commands.run;

import dev.wavesmith.base.Demangler;
import dev.wavesmith.cli.frame.Output;
import dev.wavesmith.emulator.Finding;
import dev.wavesmith.emulator.Outcome;
import dev.wavesmith.emulator.Statistics;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Prints the findings and statistics of a run. */
public final class Reports {
    private static final int MOST_FINDINGS = 20;

    private Reports() {}

    public static void print(Outcome outcome, CodeLoader code, Output out) {
        String file = code.name();
        List<Finding> findings = outcome.findings();
        for (int i = 0; i < findings.size(); i++) {
            // The last may be the fault that ended the run.
            if (i < MOST_FINDINGS - 1 || i == findings.size() - 1) {
                print(findings.get(i), code, out);
            }
        }
        if (findings.size() > MOST_FINDINGS) {
            out.println(file + ": note: " + (findings.size() - MOST_FINDINGS) + " more findings are not shown");
        }
        for (String gap : outcome.unchecked()) {
            out.println(file + ": error: " + gap);
        }
    }

    private static void print(Finding finding, CodeLoader code, Output out) {
        Finding.Site site = finding.site();
        out.println(code.origin(site) + ": error: " + finding.detail() + " ["
                + finding.kind().label() + "]");
        printSite(site, out);
        Finding.Site other = finding.other();
        if (other != null) {
            String what = switch (finding.kind()) {
                case MISSING_WAIT ->
                    finding.detail().contains("load into") || finding.detail().contains("scalar load")
                            ? "the load is here"
                            : "the other access is here";
                case BARRIER_NOT_REACHED -> "that wave ended here";
                default -> "the other access is here";
            };
            out.println(code.origin(other) + ": note: " + what);
            printSite(other, out);
        }
    }

    /** A symbol, which an offset may follow. */
    private static String demangled(String place) {
        int offset = place.contains("+") ? place.lastIndexOf('+') : place.length();
        return Demangler.demangle(place.substring(0, offset)) + place.substring(offset);
    }

    private static void printSite(Finding.Site site, Output out) {
        String symbol = site.symbol().isEmpty() ? "" : " <" + demangled(site.symbol()) + ">";
        out.println("    0x" + Long.toHexString(site.address()) + symbol + ": " + site.instruction());
        out.println("    kernel " + Demangler.demangle(site.kernel()) + ", workgroup " + site.workgroup()
                + ", work-item " + site.workItem());
    }

    public static byte[] json(Statistics statistics) {
        List<String> instructions = new ArrayList<>();
        for (Statistics.Category category : Statistics.Category.values()) {
            instructions.add(member(category, statistics.instructions(category)));
        }
        List<String> bytes = new ArrayList<>();
        for (Statistics.Traffic traffic : Statistics.Traffic.values()) {
            bytes.add(member(traffic, statistics.bytes(traffic)));
        }
        String text = "{\n  \"workgroups\": " + statistics.workgroups()
                + ",\n  \"waves\": " + statistics.waves()
                + ",\n  \"waveInstructions\": " + statistics.waveInstructions()
                + ",\n  \"estimatedCycles\": " + statistics.estimatedCycles()
                + ",\n  \"instructions\": {\n" + String.join(",\n", instructions)
                + "\n  },\n  \"bytes\": {\n" + String.join(",\n", bytes)
                + "\n  },\n  \"ldsBankConflicts\": " + statistics.ldsBankConflicts()
                + "\n}\n";
        return text.getBytes(StandardCharsets.UTF_8);
    }

    private static String member(Enum<?> key, long value) {
        return "    \"" + jsonName(key) + "\": " + value;
    }

    /** {@code SCALAR_ALU} becomes {@code scalarAlu}. */
    public static String jsonName(Enum<?> key) {
        StringBuilder name = new StringBuilder();
        for (String word : key.name().split("_", -1)) {
            String lower = word.toLowerCase(Locale.ROOT);
            name.append(name.isEmpty() ? lower : word.charAt(0) + lower.substring(1));
        }
        return name.toString();
    }
}
