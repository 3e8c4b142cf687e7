package dev.wavesmith.filecheck;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Makes check files from a slice of an assembly listing, as a test's author would, and damages most inputs. */
final class ListingCases {
    private static final Pattern REGISTER = Pattern.compile("\\b([sv])(\\d+)\\b|\\b[sv]\\[\\d+:\\d+]");
    private static final int SLICE_LINES = 40;

    private final Random random;
    private final Map<String, String> variables = new HashMap<>();

    ListingCases(Random random) {
        this.random = random;
    }

    Case next(List<String> listing) {
        int start = random.nextInt(Math.max(1, listing.size() - SLICE_LINES));
        List<String> lines = new ArrayList<>(listing.subList(start, Math.min(listing.size(), start + SLICE_LINES)));
        String checks = checksFor(lines);
        for (int damage = random.nextInt(4); damage > 0 && lines.size() > 1; damage--) {
            damage(lines);
        }
        String ending = random.nextInt(10) == 0 ? "\r\n" : "\n";
        return new Case(checks, String.join(ending, lines) + ending, CheckOptions.DEFAULTS);
    }

    private String checksFor(List<String> lines) {
        variables.clear();
        StringBuilder checks = new StringBuilder("; CHECK: {{^}}\n");
        boolean adjacent = false;
        int next = 0;
        while (next < lines.size()) {
            String line = lines.get(next++).strip();
            int choice = random.nextInt(12);
            boolean follows = adjacent;
            adjacent = false;
            if (line.isEmpty()) {
                checks.append(follows ? "; CHECK-EMPTY:\n" : "");
            } else if (line.matches("[\\w.]+:")) {
                checks.append("; CHECK-LABEL: {{^}}").append(line).append('\n');
            } else if (choice < 2) {
                List<String> group = new ArrayList<>(lines.subList(next - 1, Math.min(lines.size(), next + 3)));
                next += group.size() - 1;
                group.removeIf(String::isBlank);
                Collections.shuffle(group, random);
                group.forEach(member -> checks.append("; CHECK-DAG: " + pattern(member.strip()) + "\n"));
            } else if (choice == 2) {
                String other = lines.get(random.nextInt(lines.size())).strip();
                checks.append("; CHECK-NOT: ").append(other.isEmpty() || other.equals(line) ? "s_trap" : other);
                checks.append('\n');
            } else if (choice == 3 && line.contains(", ")) {
                int comma = line.indexOf(", ");
                checks.append("; CHECK: ").append(pattern(line.substring(0, comma)));
                checks.append("\n; CHECK-SAME: ")
                        .append(pattern(line.substring(comma)))
                        .append('\n');
            } else if (choice < 9) {
                checks.append(follows ? "; CHECK-NEXT: " : "; CHECK: ")
                        .append(pattern(line))
                        .append('\n');
                adjacent = true;
            }
        }
        return checks.toString();
    }

    private String pattern(String line) {
        Map<String, String> numbersOfThisLine = new HashMap<>();
        String pattern = REGISTER.matcher(line).replaceAll(found -> {
            String register = found.group();
            String name = register.replaceAll("\\W", "_");
            String shape = found.group(1) == null ? "[sv]\\[[0-9]+:[0-9]+\\]" : found.group(1) + "[0-9]+";
            int choice = random.nextInt(6);
            String text = register;
            if (variables.containsKey(register) && choice < 4) {
                text = variables.get(register);
            } else if (choice == 0 && found.group(1) != null && !numbersOfThisLine.containsKey(register)) {
                numbersOfThisLine.put(register, found.group(1) + "[[#N" + name + "+1-1]]");
                text = found.group(1) + "[[#N" + name + ":]]";
            } else if (choice < 3) {
                variables.put(register, "[[" + name + "]]");
                text = "[[" + name + ":" + shape + "]]";
            } else if (choice < 5) {
                text = "{{" + (choice == 3 ? shape : ".*") + "}}";
            }
            return Matcher.quoteReplacement(text);
        });
        variables.putAll(numbersOfThisLine);
        // FileCheck cannot refer back beyond a line's ninth variable.
        return pattern.split("\\[\\[", -1).length > 9 ? "{{.}}" : pattern;
    }

    private void damage(List<String> lines) {
        int at = random.nextInt(lines.size());
        String line = lines.get(at);
        switch (random.nextInt(6)) {
            case 0 -> lines.remove(at);
            case 1 -> lines.add(random.nextInt(lines.size()), line);
            case 2 -> Collections.swap(lines, at, Math.max(0, at - 1));
            case 3 -> lines.set(at, line.replaceFirst("(?<=[sv])\\d+", Integer.toString(random.nextInt(12))));
            case 4 -> lines.set(at, line.replace(" ", " \t "));
            default -> {
                int column = random.nextInt(line.length() + 1);
                lines.set(at, line.substring(0, column) + (char) random.nextInt(256) + line.substring(column));
            }
        }
    }
}
