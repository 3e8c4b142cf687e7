package dev.wavesmith.cli.frame;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;

/** Knows the names, such as {@code /dev/stdout} or a link to it, that mean a descriptor of whoever opens them. */
public final class Descriptors {
    public static final int NONE = -1;

    static final int INPUT = 0;
    static final int OUTPUT = 1;
    static final int ERROR = 2;
    static final int MOST_LINKS = 40;

    private Descriptors() {}

    /** The descriptor of this process that the file stands for, or {@link #NONE}. */
    public static int named(File file) {
        try {
            Path path = file.getAbsoluteFile().toPath();
            for (int links = 0; links < MOST_LINKS && path.getParent() != null; links++) {
                String name = String.valueOf(path.getFileName());
                if (isNumber(name) && holdsOwnDescriptors(path.getParent().toRealPath())) {
                    return Integer.parseInt(name);
                }
                if (!Files.isSymbolicLink(path)) {
                    break;
                }
                path = path.resolveSibling(Files.readSymbolicLink(path));
            }
            return NONE;
        } catch (IOException | InvalidPathException unreachable) {
            // Whoever opens the file reports this.
            return NONE;
        }
    }

    private static boolean isNumber(String name) {
        return !name.isEmpty() && Character.isDigit(name.charAt(0)) && name.matches("[0-9]{1,9}");
    }

    private static boolean holdsOwnDescriptors(Path folder) throws IOException {
        return folder.equals(Path.of("/dev/fd"))
                || folder.startsWith("/proc")
                        && folder.endsWith("fd")
                        && folder.startsWith(Path.of("/proc/self").toRealPath());
    }
}
