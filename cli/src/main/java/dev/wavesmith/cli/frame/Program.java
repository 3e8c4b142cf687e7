package dev.wavesmith.cli.frame;

import java.util.List;

/**
 * Another program, to be run for the caller.
 *
 * @param temporaryFolder its {@code TMPDIR}; empty for the caller's
 * @param log a file for all that it prints, in which case it has no input; empty for the caller's streams
 */
public record Program(List<String> words, String temporaryFolder, String log) {
    public Program(List<String> words) {
        this(words, "", "");
    }
}
