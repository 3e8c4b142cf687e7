package dev.wavesmith.cli.frame;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import joptsimple.OptionException;
import joptsimple.OptionParser;
import joptsimple.OptionSet;
import joptsimple.OptionSpec;
import org.jspecify.annotations.Nullable;

/**
 * The options of a command, in LLVM's syntax: one dash or two, {@code =} or a space before a value, a value joined to
 * a one-letter name ({@code -O2}), and {@code -flag=false}. Any option may be repeated.
 */
public final class Options {
    private static final int HELP_COLUMN = 32;

    /** One option; {@code valueName} is empty for a flag. */
    private record Option(List<String> names, String valueName, String help, boolean joined) {
        boolean isFlag() {
            return valueName.isEmpty();
        }
    }

    private final String synopsis;
    private final String description;
    private final List<Option> declared = new ArrayList<>();
    private final Map<String, Option> byName = new HashMap<>();

    /**
     * Starts a list of options that holds only {@code --help} and {@code --version}.
     *
     * @param synopsis what follows the command's name in the usage line, such as {@code [options] [FILE]}
     * @param description the text between the usage line and the options
     */
    public Options(String synopsis, String description) {
        this.synopsis = synopsis;
        this.description = description;
        flag("help", "Print this help");
        flag("version", "Print the version");
    }

    /** Adds an option that is on or off. An option with empty help is accepted but not listed. */
    public Options flag(String name, String help) {
        return value(name, "", help);
    }

    /** Adds an option that takes a value. */
    public Options value(String name, String valueName, String help) {
        declared.add(new Option(new ArrayList<>(), valueName, help, false));
        return alias(name);
    }

    /** Adds a one-letter option whose value is always all that follows the letter, as in {@code -DNAME=1}. */
    public Options joined(String letter, String valueName, String help) {
        declared.add(new Option(new ArrayList<>(), valueName, help, true));
        return alias(letter);
    }

    /** Gives the option added last another name. {@link Arguments} knows it by its first name only. */
    public Options alias(String name) {
        Option option = declared.get(declared.size() - 1);
        option.names.add(name);
        byName.put(name, option);
        return this;
    }

    public boolean declares(String name) {
        return byName.containsKey(name);
    }

    /** Parses a command line, or throws a {@link CommandException} that names the fault. */
    public Arguments parse(List<String> words) {
        OptionParser parser = new OptionParser(false);
        Map<OptionSpec<?>, String> names = new HashMap<>();
        Arguments arguments = new Arguments(words);
        String[] explicit = withExplicitFlags(words);
        // Telling the parser of every option would take milliseconds of a cold start.
        Set<String> given = new HashSet<>();
        for (String word : explicit) {
            given.add(nameIn(word));
        }
        for (Option option : declared) {
            if (!Collections.disjoint(given, option.names)) {
                names.put(parser.acceptsAll(option.names).withRequiredArg(), option.names.get(0));
            }
            arguments.declare(option.names.get(0));
        }
        OptionSet parsed;
        try {
            parsed = parser.parse(explicit);
        } catch (OptionException e) {
            throw new CommandException("option '" + dashed(e.options().get(0)) + "' needs a value");
        }
        for (Map.Entry<OptionSpec<?>, String> option : names.entrySet()) {
            if (parsed.has(option.getKey())) {
                for (Object value : parsed.valuesOf(option.getKey())) {
                    arguments.add(option.getValue(), value.toString());
                }
            }
        }
        for (Object operand : parsed.nonOptionArguments()) {
            arguments.addOperand(operand.toString());
        }
        return arguments;
    }

    /** Empty if the word is no option. */
    private static String nameIn(String word) {
        if (word.length() < 2 || word.charAt(0) != '-') {
            return "";
        }
        int equals = word.indexOf('=');
        return word.substring(word.charAt(1) == '-' ? 2 : 1, equals < 0 ? word.length() : equals);
    }

    /** Gives each flag a value, since the parser's own flags can take none and its optional values eat operands. */
    private String[] withExplicitFlags(List<String> words) {
        List<String> result = new ArrayList<>();
        int next = 0;
        while (next < words.size() && !words.get(next).equals("--")) {
            String word = words.get(next++);
            if (word.length() < 2 || word.charAt(0) != '-') {
                result.add(word);
                continue;
            }
            int equals = word.indexOf('=');
            String name = nameIn(word);
            Option option = byName.get(name);
            if (option == null && name.equals("h")) {
                result.add("--help=true");
            } else if (option == null || option.joined) {
                addJoined(word, name, result);
            } else if (option.isFlag()) {
                result.add("--" + name + "=" + (equals < 0 || isTrue(name, word.substring(equals + 1))));
            } else {
                result.add(word);
                if (equals < 0 && next < words.size()) {
                    result.add(words.get(next++));
                }
            }
        }
        result.addAll(words.subList(next, words.size()));
        return result.toArray(new String[0]);
    }

    /** Splits {@code -O2} or {@code -dr}. A misspelt long name must not pass for {@code -o} and a file name. */
    private void addJoined(String word, String name, List<String> result) {
        int start = word.charAt(1) == '-' ? 2 : 1;
        Option first = name.isEmpty() ? null : byName.get(name.substring(0, 1));
        if (first != null && !first.isFlag() && Character.isUpperCase(name.charAt(0))) {
            result.add("--" + name.charAt(0) + "=" + word.substring(start + 1));
            return;
        }
        for (int i = 1; i < word.length(); i++) {
            Option letter = byName.get(word.substring(i, i + 1));
            if (letter == null || !letter.isFlag()) {
                String nearest = nearest(name);
                throw new CommandException("unknown option '" + word + "'; "
                        + (nearest == null ? "try --help" : "did you mean '" + dashed(nearest) + "'?"));
            }
            result.add("--" + word.charAt(i) + "=true");
        }
    }

    private static boolean isTrue(String name, String value) {
        return switch (value) {
            case "", "true", "True", "TRUE", "1" -> true;
            case "false", "False", "FALSE", "0" -> false;
            default ->
                throw new CommandException("option '" + dashed(name) + "' takes true or false, not '" + value + "'");
        };
    }

    private @Nullable String nearest(String misspelt) {
        List<String> names = new ArrayList<>();
        for (Option option : declared) {
            names.addAll(option.names);
        }
        return Spelling.nearest(misspelt, names);
    }

    static String dashed(String name) {
        return (name.length() == 1 ? "-" : "--") + name;
    }

    /** The text of {@code --help}. */
    public String help(String command) {
        StringBuilder text = new StringBuilder("Usage: " + command + " " + synopsis + "\n\n");
        text.append(description.stripTrailing()).append("\n\nOptions:\n");
        for (int i = 0; i < declared.size(); i++) {
            // --help and --version are declared first and listed last.
            Option option = declared.get((i + 2) % declared.size());
            if (!option.help.isEmpty()) {
                describe(option, text);
            }
        }
        return text.toString();
    }

    private static void describe(Option option, StringBuilder text) {
        int start = text.length();
        String separator = "  ";
        for (String name : option.names) {
            text.append(separator).append(dashed(name));
            separator = ", ";
        }
        if (!option.isFlag()) {
            boolean letter = option.names.get(option.names.size() - 1).length() == 1;
            text.append(option.joined ? "" : letter ? " " : "=").append(option.valueName);
        }
        int width = text.length() - start;
        String newLine = "\n" + " ".repeat(HELP_COLUMN);
        text.append(width + 2 > HELP_COLUMN ? newLine : " ".repeat(HELP_COLUMN - width));
        text.append(option.help.stripTrailing().replace("\n", newLine)).append('\n');
    }
}
