package dev.wavesmith.cli.commands.debug;

import dev.wavesmith.cli.frame.CommandException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Commands by name. As in gdb, any start of a name that no other has will do. */
final class CommandTable {
    private static final Pattern LINE = Pattern.compile("([\\w-]*)\\s*(.*)", Pattern.DOTALL);

    /** The action takes the rest of the line, and gives what to print. */
    private record Entry(List<String> names, String operands, String help, Function<String, String> action) {}

    private final String prefix;
    private final List<Entry> entries = new ArrayList<>();

    /** The prefix is the command whose topics these are, and a space, or is empty. */
    CommandTable(String prefix) {
        this.prefix = prefix;
    }

    /** The names are a command's own and then its aliases, with spaces between. Without operands it takes none. */
    void add(String names, String operands, String help, Function<String, String> action) {
        entries.add(new Entry(List.of(names.split(" ", -1)), operands, help, action));
    }

    String execute(String line) {
        Matcher parts = LINE.matcher(line.strip());
        if (!parts.matches() || parts.group(1).isEmpty()) {
            throw new CommandException("expected a command; try 'help" + (" " + prefix).stripTrailing() + "'");
        }
        Entry entry = find(parts.group(1));
        String rest = parts.group(2);
        if (rest.isEmpty() ? entry.operands.matches("(\\[\\S*] )?[A-Z].*") : entry.operands.isEmpty()) {
            throw new CommandException("usage: " + (prefix + entry.names.get(0) + " " + entry.operands).strip());
        }
        return entry.action.apply(rest);
    }

    private Entry find(String word) {
        List<Entry> candidates = new ArrayList<>();
        for (Entry entry : entries) {
            if (entry.names.contains(word)) {
                return entry;
            }
            if (entry.names.stream().anyMatch(name -> name.startsWith(word))) {
                candidates.add(entry);
            }
        }
        if (candidates.size() == 1) {
            return candidates.get(0);
        }
        throw new CommandException(
                candidates.isEmpty()
                        ? "there is no command '" + prefix + word + "'; try 'help'"
                        : "'" + prefix + word + "' could be "
                                + String.join(
                                        ", ",
                                        candidates.stream()
                                                .map(entry -> entry.names.get(0))
                                                .toList()));
    }

    /** For one command, or for all if the name is empty. */
    String help(String name) {
        return Views.table((name.isEmpty() ? entries : List.of(find(name)))
                .stream()
                        .map(entry ->
                                List.of(prefix + String.join(", ", entry.names) + " " + entry.operands, entry.help))
                        .toList());
    }
}
