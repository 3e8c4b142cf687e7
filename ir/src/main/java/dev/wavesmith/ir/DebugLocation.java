package dev.wavesmith.ir;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A place in the program that the IR was compiled from. */
public record DebugLocation(String file, String directory, int line, int column) {
    /** Lexical blocks nest no deeper in real programs; the limit ends a search through cyclic metadata. */
    private static final int DEEPEST_SCOPE = 1000;

    /** Reads a {@code DILocation} or {@code DISubprogram}; null if the node is null or names no file. */
    public static @Nullable DebugLocation of(@Nullable MetadataNode location) {
        MetadataNode scope = location;
        for (int depth = 0; location != null && scope != null && depth < DEEPEST_SCOPE; depth++) {
            MetadataNode file = scope.node(scope.field("file"));
            if (file != null) {
                return new DebugLocation(
                        Names.decoded(Objects.requireNonNullElse(file.string(file.field("filename")), "")),
                        Names.decoded(Objects.requireNonNullElse(file.string(file.field("directory")), "")),
                        (int) location.integer(location.field("line"), 0),
                        (int) location.integer(location.field("column"), 0));
            }
            scope = scope.node(scope.field("scope"));
        }
        return null;
    }
}
