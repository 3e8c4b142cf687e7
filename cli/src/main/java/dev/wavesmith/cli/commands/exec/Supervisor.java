package dev.wavesmith.cli.commands.exec;

import dev.wavesmith.cli.frame.CommandException;
import dev.wavesmith.cli.frame.Context;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The process that has started this JVM, and starts the program. Its source, supervisor.c, gives the protocol. */
public final class Supervisor {
    private static final String MARK = "WAVESMITH_SUPERVISED";

    private final Context context;
    private final Path libraries;
    private @Nullable TypedLines typed;

    public Supervisor(Context context) {
        if (context.environment(MARK) == null) {
            throw new CommandException("exec must be started by bin/wavesmith on x86-64 Linux, and needs the parts in"
                    + " lib/native, which are built where there is a C compiler");
        }
        this.context = context;
        this.libraries = Path.of(System.getProperty("wavesmith.native", ""));
        if (libraries.toString().matches(".*[:;$].*")) {
            throw new CommandException(
                    "the dynamic loader cannot search " + libraries + ", which has a ':', ';' or '$'");
        }
    }

    /** Lines of the caller's standard input. It must be asked for before {@link #run}. */
    public InputStream shareInput() {
        typed = new TypedLines();
        return typed;
    }

    /** Runs the last words of the command line, with more variables, and waits for the program's end. */
    public void run(int words, Map<String, String> added) throws IOException {
        Map<String, String> wanted = new HashMap<>(context.environment());
        wanted.remove(MARK);
        wanted.putAll(added);
        putFirst(wanted, "LD_LIBRARY_PATH", libraries);
        putFirst(wanted, "LD_AUDIT", libraries.resolve("libwavesmith-redirect.so"));

        // Only what differs is sent, so that a value which is left alone keeps bytes that a string cannot hold.
        StringBuilder message = new StringBuilder()
                .append(words)
                .append(typed == null ? "" : " input")
                .append('\0');
        for (String name : System.getenv().keySet()) {
            if (!wanted.containsKey(name)) {
                message.append(name).append('\0');
            }
        }
        wanted.forEach((name, value) -> {
            if (!value.equals(System.getenv(name))) {
                message.append(name).append('=').append(value).append('\0');
            }
        });
        Charset charset = Charset.forName(System.getProperty("native.encoding"));
        new FileOutputStream(FileDescriptor.in)
                .write(message.append('\0').toString().getBytes(charset));
        int received;
        do {
            received = context.in().read();
            if (typed != null) {
                typed.receive(received > 0 ? received : TypedLines.END);
            }
        } while (received > 0);
    }

    private static void putFirst(Map<String, String> environment, String name, Path first) {
        environment.merge(name, first.toString(), (rest, own) -> rest.isEmpty() ? own : own + ":" + rest);
    }
}
