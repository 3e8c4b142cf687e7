package dev.wavesmith.cli.server;

import dev.wavesmith.cli.frame.Caller;
import dev.wavesmith.cli.frame.CommandException;
import dev.wavesmith.cli.frame.Context;
import dev.wavesmith.cli.frame.Descriptors;
import dev.wavesmith.cli.frame.Program;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.LinkedBlockingQueue;

/**
 * The process at the other end of a connection, as its command sees it. The client runs the command again if this one
 * does not finish, so whatever could not be done twice, or not just as the client would, is declined before it is done.
 */
final class Client implements Caller {
    /** Larger inputs would crowd the heap that all share, and take long enough to pay for a JVM of their own. */
    private static final long LARGEST_INPUT = 16 << 20;

    private final SocketChannel channel;
    private final BlockingQueue<Frame> replies = new LinkedBlockingQueue<>();
    private final Set<File> inputs = new HashSet<>();

    /** From then on, starting again would cost more than a JVM of the command's own gains. */
    private boolean hasRunProgram;

    Client(SocketChannel channel) {
        this.channel = channel;
    }

    /** Passes the client's replies to the command, and returns when the connection ends. */
    void listen() {
        try {
            while (true) {
                replies.add(Frame.read(channel));
            }
        } catch (IOException ended) {
            // The client has its status, has been killed or has been declined.
        }
    }

    void send(Frame frame) {
        try {
            frame.write(channel);
        } catch (IOException gone) {
            throw decline();
        }
    }

    private Frame ask(Frame question) {
        send(question);
        try {
            return replies.take();
        } catch (InterruptedException e) {
            throw decline();
        }
    }

    /** Ends the connection. The thread stays interrupted, so that no file is written even if the result is caught. */
    CancellationException decline() {
        Thread.currentThread().interrupt();
        hangUp();
        return new CancellationException("declined");
    }

    void hangUp() {
        try {
            channel.close();
        } catch (IOException e) {
            // It is closed all the same.
        }
    }

    /** Whether a word may name something that is another thing in another process, or in another character set. */
    static boolean isPersonal(String word) {
        return word.contains("/proc/") || word.contains("/dev/fd") || word.contains("\uFFFD");
    }

    @Override
    public void admit(String name, File file, boolean writes) {
        boolean special = file.exists() && !file.isFile() && !file.isDirectory() && !name.equals("/dev/null");
        if (special || isPersonal(name) || Descriptors.named(file) != Descriptors.NONE) {
            throw decline();
        }
        if (writes ? file.isFile() && isInput(file) : file.length() > LARGEST_INPUT && !hasRunProgram) {
            throw decline();
        }
        if (!writes) {
            inputs.add(file);
        }
    }

    private boolean isInput(File file) {
        try {
            for (File input : inputs) {
                if (input.exists() && Files.isSameFile(input.toPath(), file.toPath())) {
                    return true;
                }
            }
            return false;
        } catch (IOException unknown) {
            return true;
        }
    }

    @Override
    public int run(Program program, Context context) {
        return start(Frame.RUN, program);
    }

    @Override
    public int become(Program program, Context context) {
        return start(Frame.BECOME, program);
    }

    private int start(byte kind, Program program) {
        // A program that reads standard input or a pipe would leave nothing for a second run.
        if (kind == Frame.RUN
                && program.log().isEmpty()
                && program.words().stream().anyMatch(Client::isStream)) {
            throw decline();
        }
        List<String> strings = new ArrayList<>(List.of(program.temporaryFolder(), program.log()));
        strings.addAll(program.words());
        hasRunProgram = true;
        Frame reply = ask(Frame.of(kind, strings));
        if (reply.kind() == Frame.PROGRAM_FAILED) {
            throw new CommandException("cannot run '" + program.words().get(0) + "': " + reply.text());
        }
        return Byte.toUnsignedInt(reply.payload()[0]);
    }

    private static boolean isStream(String word) {
        return word.equals("-") || word.startsWith("/dev/std");
    }

    OutputStream output(byte kind) {
        return new OutputStream() {
            @Override
            public void write(int value) {
                write(new byte[] {(byte) value}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int offset, int length) {
                send(new Frame(kind, Arrays.copyOfRange(bytes, offset, offset + length)));
            }
        };
    }

    /** Standard input, which the client leaves unread until the command asks for it. */
    InputStream input() {
        return new InputStream() {
            private ByteBuffer piece = ByteBuffer.allocate(0);
            private long total;

            @Override
            public int read() {
                return refill() ? Byte.toUnsignedInt(piece.get()) : -1;
            }

            @Override
            public int read(byte[] bytes, int offset, int length) {
                if (length > 0 && !refill()) {
                    return -1;
                }
                int count = Math.min(length, piece.remaining());
                piece.get(bytes, offset, count);
                return count;
            }

            private boolean refill() {
                if (!piece.hasRemaining()) {
                    piece = ByteBuffer.wrap(ask(new Frame(Frame.WANT_INPUT)).payload());
                    total += piece.remaining();
                }
                if (total > LARGEST_INPUT) {
                    throw decline();
                }
                return piece.hasRemaining();
            }
        };
    }
}
