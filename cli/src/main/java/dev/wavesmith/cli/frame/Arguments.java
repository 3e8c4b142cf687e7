package dev.wavesmith.cli.frame;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A parsed command line. Options are named without dashes. A bad value throws a {@link CommandException}. */
public final class Arguments {
    private final Map<String, List<String>> values = new HashMap<>();
    private final List<String> operands = new ArrayList<>();

    private final List<String> words;

    Arguments(List<String> words) {
        this.words = List.copyOf(words);
    }

    /** The command line as it was given. */
    public List<String> words() {
        return words;
    }

    void declare(String name) {
        values.put(name, new ArrayList<>());
    }

    void add(String name, String value) {
        valuesOf(name).add(value);
    }

    void addOperand(String operand) {
        operands.add(operand);
    }

    /** Whether the option was given at all, even as {@code -flag=false}. */
    public boolean has(String name) {
        return !valuesOf(name).isEmpty();
    }

    /** Whether a flag is on; it is off unless given. */
    public boolean flag(String name) {
        return flag(name, false);
    }

    public boolean flag(String name, boolean fallback) {
        return has(name) ? value(name, "").equals("true") : fallback;
    }

    /** The last value given. */
    public String value(String name, String fallback) {
        List<String> given = valuesOf(name);
        return given.isEmpty() ? fallback : given.get(given.size() - 1);
    }

    /** The last value of an option that must be given. */
    public String required(String name) {
        if (!has(name)) {
            throw new CommandException("option '" + Options.dashed(name) + "' is required");
        }
        return value(name, "");
    }

    /** Every value given, in order. */
    public List<String> values(String name) {
        return Collections.unmodifiableList(valuesOf(name));
    }

    /** The last value, which must be one of {@code choices}. */
    public String choice(String name, String fallback, String... choices) {
        String value = value(name, fallback);
        if (has(name) && !List.of(choices).contains(value)) {
            throw badValue(name, "one of " + String.join(", ", choices));
        }
        return value;
    }

    /** The last value, as a decimal or {@code 0x} integer from {@code min} to {@code max}. */
    public long integer(String name, long fallback, long min, long max) {
        if (!has(name)) {
            return fallback;
        }
        String text = value(name, "");
        String expected = "an integer from " + min + " to " + max;
        long value;
        try {
            value = text.startsWith("0x") ? Long.parseLong(text.substring(2), 16) : Long.parseLong(text);
        } catch (NumberFormatException e) {
            throw badValue(name, expected);
        }
        if (value < min || value > max) {
            throw badValue(name, expected);
        }
        return value;
    }

    /** The arguments that are not options. */
    public List<String> operands() {
        return Collections.unmodifiableList(operands);
    }

    /** The one input file, or {@code -} for standard input when none is named. */
    public String input() {
        if (operands.size() > 1) {
            throw new CommandException("expected one input file, but got '" + String.join("', '", operands) + "'");
        }
        return operands.isEmpty() ? "-" : operands.get(0);
    }

    private CommandException badValue(String name, String expected) {
        return new CommandException(
                "option '" + Options.dashed(name) + "' takes " + expected + ", not '" + value(name, "") + "'");
    }

    private List<String> valuesOf(String name) {
        List<String> given = values.get(name);
        if (given == null) {
            throw new IllegalArgumentException("undeclared option " + name);
        }
        return given;
    }
}
