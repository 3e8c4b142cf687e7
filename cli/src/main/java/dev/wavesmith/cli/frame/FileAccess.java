package dev.wavesmith.cli.frame;

import dev.wavesmith.base.Diagnostic;
import dev.wavesmith.base.InputException;
import dev.wavesmith.base.Interruption;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Reads and writes whole files. It keeps to {@code java.io}, whose classes a cold JVM has already loaded. */
final class FileAccess {
    private static final int LARGEST_FILE = Integer.MAX_VALUE - 16;
    private static final int LARGEST_READ = 1 << 18;

    private FileAccess() {}

    static byte[] read(String path, File file) {
        try (InputStream stream = new FileInputStream(file)) {
            return readAll(stream, file.length());
        } catch (IOException e) {
            throw failure(path, "cannot read", e);
        }
    }

    /** Reads to the end, without a copy when the stream holds just {@code expectedSize} bytes. */
    static byte[] readAll(InputStream stream, long expectedSize) throws IOException {
        if (expectedSize > LARGEST_FILE) {
            throw new IOException("larger than 2 GiB");
        }
        byte[] bytes = new byte[(int) expectedSize];
        int size = 0;
        while (true) {
            if (size == bytes.length) {
                int next = stream.read();
                if (next < 0) {
                    return bytes;
                }
                if (size == LARGEST_FILE) {
                    throw new IOException("larger than 2 GiB");
                }
                bytes = Arrays.copyOf(bytes, (int) Math.min(LARGEST_FILE, Math.max(1 << 16, 2L * size)));
                bytes[size++] = (byte) next;
                continue;
            }
            Interruption.check();
            int count = stream.read(bytes, size, Math.min(LARGEST_READ, bytes.length - size));
            if (count < 0) {
                return Arrays.copyOf(bytes, size);
            }
            size += count;
        }
    }

    /** Replaces a regular file in one step, so that a failure leaves the old one whole; writes through to others. */
    static void write(String path, File file, byte[] bytes, @Nullable Executor background) {
        Interruption.check();
        try {
            File target = followLinks(file);
            if (path.endsWith("/") && !target.isDirectory()) {
                throw new IOException("Not a directory");
            } else if (path.isEmpty() || isDescriptor(target) || (target.exists() && !target.isFile())) {
                try (OutputStream stream = new FileOutputStream(target, true)) {
                    Output.writeInPieces(stream, bytes, 0, bytes.length);
                }
            } else if (background != null && File.separatorChar == '/' && target.canRead()) {
                // Windows cannot replace a file that is open.
                replaceAndFreeLater(target, bytes, background);
            } else {
                replace(target, bytes);
            }
        } catch (IOException e) {
            throw Output.isClosedPipe(e) ? new Output.ClosedException() : failure(path, "cannot write", e);
        }
    }

    /** A symbolic link stays one, even if what it names does not exist yet. */
    private static File followLinks(File file) throws IOException {
        try {
            Path path = file.toPath();
            for (int links = 0; !isDescriptor(path.toFile()) && Files.isSymbolicLink(path); links++) {
                if (links == Descriptors.MOST_LINKS) {
                    throw new IOException("Too many levels of symbolic links");
                }
                path = path.resolveSibling(Files.readSymbolicLink(path));
            }
            return path.toFile();
        } catch (InvalidPathException invalid) {
            throw new IOException("not a valid file name", invalid);
        }
    }

    /** Such a name may lead to a regular file, but whoever opened that file would not see its replacement. */
    private static boolean isDescriptor(File file) {
        String path = file.getPath();
        return path.startsWith("/dev/std") || path.startsWith("/dev/fd/") || path.startsWith("/proc/");
    }

    /** Freeing the old file's blocks is most of a rename's cost. While it is open, that waits for the close. */
    private static void replaceAndFreeLater(File file, byte[] bytes, Executor background) throws IOException {
        InputStream old = new FileInputStream(file);
        try {
            replace(file, bytes);
        } finally {
            background.execute(() -> {
                try {
                    old.close();
                } catch (IOException e) {
                    // Nothing was written through it, so nothing is lost.
                }
            });
        }
    }

    private static void replace(File file, byte[] bytes) throws IOException {
        File temporary;
        do {
            temporary = new File(file.getParentFile(), ".wavesmith-" + Long.toHexString(System.nanoTime()));
        } while (!temporary.createNewFile());
        boolean renamed = false;
        try {
            try (OutputStream stream = new FileOutputStream(temporary, true)) {
                Output.writeInPieces(stream, bytes, 0, bytes.length);
            }
            if (!temporary.renameTo(file)) {
                // Windows renames over an existing file only this way, and only this way gives a reason.
                Files.move(temporary.toPath(), file.toPath(), StandardCopyOption.ATOMIC_MOVE);
            }
            renamed = true;
        } finally {
            if (!renamed) {
                temporary.delete();
            }
        }
    }

    static InputException failure(String path, String action, IOException cause) {
        return new InputException(Diagnostic.error(path, action + ": " + reason(cause)));
    }

    /** The operating system's words, without the file name that Java puts around them. */
    static String reason(IOException cause) {
        String message = cause instanceof FileSystemException system ? system.getReason() : cause.getMessage();
        if (message == null) {
            return cause.getClass().getSimpleName();
        }
        int open = message.lastIndexOf(" (");
        return open >= 0 && message.endsWith(")") ? message.substring(open + 2, message.length() - 1) : message;
    }
}
