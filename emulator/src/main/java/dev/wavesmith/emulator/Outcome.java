package dev.wavesmith.emulator;

import java.util.List;

/**
 * How a launch went.
 *
 * @param completed whether every workgroup ran to its end; if not, the last finding says why
 * @param findings at most one for each kind and instruction
 * @param unchecked what the checks were asked to cover, and could not
 */
public record Outcome(
        boolean completed, List<Finding> findings, List<String> unchecked, Printed text, Statistics statistics) {
    /** The output of the kernel's printf calls. */
    public String printed() {
        return text.all();
    }

    /** Whether the kernel ran to its end, and all that was asked for was checked and found right. */
    public boolean isClean() {
        return completed && findings.isEmpty() && unchecked.isEmpty();
    }
}
