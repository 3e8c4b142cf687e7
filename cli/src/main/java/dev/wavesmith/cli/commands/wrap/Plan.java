package dev.wavesmith.cli.commands.wrap;

import dev.wavesmith.cli.frame.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What {@code clang -###} prints.
 *
 * @param target the triple of the whole command, which under HIP is the host's
 * @param messages the driver's own warnings and errors
 */
record Plan(String target, List<Job> jobs, List<String> messages) {
    /** A job's words are each in quotes, and may hold line breaks. */
    private static final Pattern JOB_OR_LINE =
            Pattern.compile("((?: \"(?:[^\"\\\\]++|\\\\.)*+\")++)\\R|([^\n]*+)\n", Pattern.DOTALL);

    private static final Pattern MESSAGE = Pattern.compile("\\b(warning|error|note|remark): ");
    private static final String TARGET = "Target: ";

    static Plan parse(String printed) {
        String target = "";
        List<Job> jobs = new ArrayList<>();
        List<String> messages = new ArrayList<>();
        for (Matcher next = JOB_OR_LINE.matcher(printed); next.find(); ) {
            String line = next.group(2);
            if (line == null) {
                jobs.add(new Job(Words.split(next.group(1))));
            } else if (line.startsWith(TARGET)) {
                target = line.substring(TARGET.length());
            } else if (MESSAGE.matcher(line).find()) {
                messages.add(line);
            }
        }
        return new Plan(target, jobs, messages);
    }

    /** Before version 18, {@code -###} exits with 0 even then. */
    boolean hasError() {
        return messages.stream().anyMatch(message -> message.contains("error: "));
    }
}
