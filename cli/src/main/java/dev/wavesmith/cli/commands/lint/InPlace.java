package dev.wavesmith.cli.commands.lint;

import dev.wavesmith.base.Source;
import dev.wavesmith.cli.frame.CommandException;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermission;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/** Rewrites a user's source so that it stays the same file, with its permissions, owner, links and encoding. */
public final class InPlace {
    private InPlace() {}

    /** Text in the encoding and with the line ends of a file that {@link Source#ofText} read. */
    public static byte[] encodeLike(String name, byte[] file, byte[] text) {
        byte[] plain = Source.ofText(name, file).bytes();
        if (Arrays.equals(plain, file)) {
            return text;
        }
        for (Charset charset : List.of(
                StandardCharsets.ISO_8859_1,
                StandardCharsets.UTF_8,
                StandardCharsets.UTF_16LE,
                StandardCharsets.UTF_16BE)) {
            for (char lineEnd : new char[] {'\n', '\r'}) {
                if (Arrays.equals(encode(plain, charset, lineEnd), file)) {
                    return encode(text, charset, lineEnd);
                }
            }
        }
        throw new CommandException(name + " has bytes that are not valid in its encoding, so --fix cannot keep them");
    }

    /** ISO 8859-1 stands for the bytes as they are; the others get a byte-order mark. */
    private static byte[] encode(byte[] text, Charset charset, char lineEnd) {
        String decoded = charset.equals(StandardCharsets.ISO_8859_1)
                ? new String(text, charset)
                : "\ufeff" + new String(text, StandardCharsets.UTF_8);
        return decoded.replace('\n', lineEnd).getBytes(charset);
    }

    /** Writes into the file itself. Until that has succeeded, a copy of the old contents stands beside it. */
    public static void rewrite(String name, Path file, byte[] old, byte[] contents) {
        Path backup;
        try {
            PosixFileAttributeView posix = Files.getFileAttributeView(file, PosixFileAttributeView.class);
            // The superuser can write any file, and must not take that for leave.
            if (!Files.isWritable(file)
                    || (posix != null
                            && Collections.disjoint(
                                    posix.readAttributes().permissions(),
                                    Set.of(
                                            PosixFilePermission.OWNER_WRITE,
                                            PosixFilePermission.GROUP_WRITE,
                                            PosixFilePermission.OTHERS_WRITE)))) {
                throw new CommandException(name + " is read-only; give -o to write the mended source elsewhere");
            }
            backup = Files.write(Files.createTempFile(file.toAbsolutePath().getParent(), ".wavesmith-", ".orig"), old);
        } catch (IOException e) {
            throw new CommandException("cannot keep a copy of " + name + " while it is rewritten: " + e.getMessage());
        }
        try {
            Files.write(file, contents, StandardOpenOption.WRITE, StandardOpenOption.TRUNCATE_EXISTING);
            Files.delete(backup);
        } catch (IOException e) {
            throw new CommandException(
                    "cannot write " + name + ": " + e.getMessage() + "; its old contents are in " + backup);
        }
    }

    public static boolean isSameFile(Path one, Path other) {
        try {
            return Files.isRegularFile(one) && Files.exists(other) && Files.isSameFile(one, other);
        } catch (IOException e) {
            return false;
        }
    }
}
