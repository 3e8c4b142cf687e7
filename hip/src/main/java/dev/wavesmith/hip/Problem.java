package dev.wavesmith.hip;

import dev.wavesmith.emulator.Finding;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * A fault or a finding.
 *
 * @param kind such as {@code stream-race}
 * @param kernels the demangled names of the kernels that have a part in it
 * @param notes other places that explain it
 */
public record Problem(String kind, Remark error, List<String> kernels, List<Remark> notes) {
    /** Those of the runtime, and then the emulator's. */
    public static Set<String> kinds() {
        Set<String> kinds = new LinkedHashSet<>(
                List.of("bad-copy", "host-race", "invalid-free", "launch-failure", "leak", "no-code", "stream-race"));
        for (Finding.Kind kind : Finding.Kind.values()) {
            kinds.add(kind.label());
        }
        return kinds;
    }

    /**
     * A place in a source file, or in a binary if there is no line table.
     *
     * @param line 0 if it is not known
     */
    public record Place(String file, long line, long column) {
        @Override
        public String toString() {
            return file + (line == 0 ? "" : ":" + line) + (column == 0 ? "" : ":" + column);
        }
    }

    /**
     * What is said of one place.
     *
     * @param details for a place in a kernel, the instruction and the work-item
     */
    public record Remark(Place place, String message, List<String> details) {}
}
