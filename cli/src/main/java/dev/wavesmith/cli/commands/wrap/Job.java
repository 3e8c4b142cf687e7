package dev.wavesmith.cli.commands.wrap;

import dev.wavesmith.cli.frame.CommandException;
import java.util.ArrayList;
import java.util.List;

/** One of the programs that clang's driver would run, with its arguments. */
record Job(List<String> words) {
    /** The program's name without its folder. */
    String tool() {
        String program = words.get(0);
        return program.substring(Math.max(program.lastIndexOf('/'), program.lastIndexOf('\\')) + 1);
    }

    boolean has(String word) {
        return words.contains(word);
    }

    /** The word after each use of an option. */
    List<String> after(String option) {
        List<String> values = new ArrayList<>();
        for (int i = 1; i < words.size(); i++) {
            if (words.get(i - 1).equals(option)) {
                values.add(words.get(i));
            }
        }
        return values;
    }

    /** The word after the last use of an option; empty if there is none. */
    String lastAfter(String option) {
        List<String> values = after(option);
        return values.isEmpty() ? "" : values.get(values.size() - 1);
    }

    /** The rest of each word that starts so. */
    List<String> joinedTo(String prefix) {
        return words.stream()
                .filter(word -> word.startsWith(prefix))
                .map(word -> word.substring(prefix.length()))
                .toList();
    }

    /** Whether this is clang's compiler ({@code -cc1}) or assembler ({@code -cc1as}), at work for an AMD GPU. */
    boolean isForDevice(String mode) {
        return words.size() > 1
                && words.get(1).equals(mode)
                && lastAfter("-triple").startsWith("amdgcn");
    }

    /** The refusal of one of this job's words. */
    CommandException unsupported(String word) {
        return new CommandException(
                "clang passes '" + word + "' to " + tool() + " for the GPU, which is not supported");
    }
}
