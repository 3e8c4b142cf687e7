package dev.wavesmith.cli.frame;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A private folder in the caller's {@code TMPDIR}. It goes when it is closed, or when a signal ends the process. */
public final class ScratchFolder implements AutoCloseable {
    private final Path path;
    private final Thread atExit;

    public ScratchFolder(Context context) {
        String stated = context.environment("TMPDIR");
        String parent = stated == null || stated.isEmpty() ? System.getProperty("java.io.tmpdir") : stated;
        try {
            path = Files.createTempDirectory(context.path(parent).toAbsolutePath(), "wavesmith-");
        } catch (IOException e) {
            throw FileAccess.failure(parent, "cannot make a temporary folder", e);
        }
        atExit = new Thread(() -> remove(path.toFile()));
        Runtime.getRuntime().addShutdownHook(atExit);
    }

    public Path path() {
        return path;
    }

    @Override
    public void close() {
        remove(path.toFile());
        try {
            Runtime.getRuntime().removeShutdownHook(atExit);
        } catch (IllegalStateException exiting) {
            // The hook is already at work.
        }
    }

    private static void remove(File file) {
        File[] contents = Files.isSymbolicLink(file.toPath()) ? null : file.listFiles();
        for (File each : contents == null ? new File[0] : contents) {
            remove(each);
        }
        file.delete();
    }
}
