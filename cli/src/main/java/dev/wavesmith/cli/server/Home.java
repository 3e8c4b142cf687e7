package dev.wavesmith.cli.server;

import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import org.jspecify.annotations.Nullable;

/** The folder that a client has made and locked for one server. It holds the socket, and the log of a failed start. */
final class Home {
    static final String SOCKET = "socket";

    private static final int BACKLOG = 1024;

    private final Path folder;
    private final Path socket;
    private @Nullable Object ownSocket;

    Home(Path folder) {
        this.folder = folder;
        socket = folder.resolve(SOCKET);
    }

    ServerSocketChannel listen() throws IOException {
        PosixFileAttributes found = Files.readAttributes(folder, PosixFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
        if (!found.isDirectory()
                || !found.permissions().equals(PosixFilePermissions.fromString("rwx------"))
                || !found.owner().equals(Files.getOwner(Path.of("/proc/self")))) {
            throw new IOException(folder + " is not a private folder of this user");
        }
        Files.deleteIfExists(socket);
        ServerSocketChannel listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
        listener.bind(UnixDomainSocketAddress.of(socket), BACKLOG);
        ownSocket = currentSocket();
        return listener;
    }

    /** Whether clients still find this server: a cleaner of temporary files may have been here. */
    boolean isReachable() {
        return ownSocket != null && ownSocket.equals(currentSocket());
    }

    /** Removes the folder, and with it the lock, so that the next server can start while this one finishes. */
    void leave() {
        if (isReachable() || currentSocket() == null) {
            socket.toFile().delete();
            folder.resolve("log").toFile().delete();
            folder.toFile().delete();
        }
    }

    private @Nullable Object currentSocket() {
        try {
            return Files.readAttributes(socket, BasicFileAttributes.class).fileKey();
        } catch (IOException missing) {
            return null;
        }
    }
}
