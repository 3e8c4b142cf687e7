package dev.wavesmith.differential;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Arguments, read by a usage text whose lines look like {@code --name VALUE meaning (default)}. */
final class CommandLine {
    private static final Pattern OPTION = Pattern.compile("(?m)^  (--[a-z-]+)( [A-Z,]+)? .*?(?:\\((\\S+)\\))?$");

    final List<String> operands = new ArrayList<>();
    private final Map<String, String> values = new HashMap<>();
    private boolean isValid = true;

    CommandLine(String usage, List<String> arguments) {
        Map<String, String> kinds = new HashMap<>();
        for (Matcher option = OPTION.matcher(usage); option.find(); ) {
            kinds.put(option.group(1), option.group(2) == null ? "" : option.group(2));
            values.put(option.group(1), option.group(3) == null ? "" : option.group(3));
        }
        for (Iterator<String> rest = arguments.iterator(); rest.hasNext(); ) {
            String argument = rest.next();
            String kind = kinds.get(argument);
            if (kind == null) {
                isValid &= !argument.startsWith("-");
                operands.add(argument);
            } else {
                String value = kind.isEmpty() ? "yes" : rest.hasNext() ? rest.next() : "";
                isValid &= kind.equals(" N") ? value.matches("\\d{1,18}") : !value.isEmpty();
                values.put(argument, value);
            }
        }
    }

    boolean isValid() {
        return isValid;
    }

    boolean has(String option) {
        return !text(option).isEmpty();
    }

    String text(String option) {
        return values.getOrDefault(option, "");
    }

    long number(String option) {
        return Long.parseLong(text(option));
    }

    List<String> list(String option) {
        return has(option) ? List.of(text(option).split(",")) : List.of();
    }
}
