package dev.wavesmith.cli.commands.exec;

import dev.wavesmith.cli.frame.CommandException;
import dev.wavesmith.hip.Problem;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The findings that {@code --suppress KIND[:KERNEL]} leaves out. A kernel matches if a part of its name does. */
public final class Suppressions {
    private record Rule(Pattern kind, @Nullable Pattern kernel) {}

    private final List<Rule> rules = new ArrayList<>();

    public Suppressions(List<String> texts) {
        for (String text : texts) {
            String[] parts = text.split(":", 2);
            Pattern kind = glob(parts[0]);
            if (Problem.kinds().stream().noneMatch(kind.asMatchPredicate())) {
                throw new CommandException("there is no kind of finding '" + parts[0] + "'; there are "
                        + String.join(", ", Problem.kinds()));
            }
            rules.add(new Rule(kind, parts.length == 1 ? null : glob(parts[1])));
        }
    }

    private static Pattern glob(String text) {
        return Pattern.compile(
                Arrays.stream(text.split("\\*", -1)).map(Pattern::quote).collect(Collectors.joining(".*")));
    }

    boolean cover(Problem problem) {
        for (Rule rule : rules) {
            if (rule.kind.matcher(problem.kind()).matches()
                    && (rule.kernel == null || problem.kernels().stream().anyMatch(rule.kernel.asPredicate()))) {
                return true;
            }
        }
        return false;
    }
}
