package dev.wavesmith.cli.frame;

import dev.wavesmith.base.Diagnostic;
import dev.wavesmith.base.InputException;
import dev.wavesmith.base.Source;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * The world as one invocation sees it. Commands use this and never {@code System}, so that they run alike in a process
 * of their own, in the worker and in tests. A file that cannot be read or written throws an {@code InputException}.
 */
public final class Context {
    private static final String STANDARD_INPUT = "<stdin>";

    private final InputStream in;
    private final Output out;
    private final Output err;
    private final Map<String, String> environment;
    private final String directory;
    private final @Nullable Executor background;
    private final Caller caller;

    public Context(InputStream in, OutputStream out, OutputStream err, Map<String, String> environment) {
        this(in, out, err, environment, "", null, LocalCaller.REQUEST);
    }

    /**
     * A context with every part stated.
     *
     * @param directory where relative paths start; empty for the working directory
     * @param background takes the tidying up that the command need not wait for
     */
    public Context(
            InputStream in,
            OutputStream out,
            OutputStream err,
            Map<String, String> environment,
            String directory,
            @Nullable Executor background,
            Caller caller) {
        this.caller = caller;
        this.background = background;
        this.directory = directory;
        this.in = in;
        this.out = new Output(out, "standard output");
        this.err = new Output(err, "standard error");
        this.environment = environment;
    }

    /** The same environment, with no input and with both outputs sent to one stream. */
    public Context forRequest(String directory, OutputStream output, @Nullable Executor background) {
        return new Context(
                InputStream.nullInputStream(), output, output, environment, directory, background, LocalCaller.REQUEST);
    }

    public InputStream in() {
        return in;
    }

    public Output out() {
        return out;
    }

    /** Standard error, after flushing standard output so that the two keep their order on a terminal. */
    public Output err() {
        out.flush();
        return err;
    }

    public @Nullable String environment(String name) {
        return environment.get(name);
    }

    /** The caller's whole environment, which is what a program that runs for it should get. */
    public Map<String, String> environment() {
        return environment;
    }

    /** Runs a program for the caller, and returns its exit status. */
    public int run(Program program) {
        err().flush();
        return caller.run(program, this);
    }

    /** The same, for a command that has nothing left to do but exit with that status. */
    public int become(Program program) {
        err().flush();
        return caller.become(program, this);
    }

    /** Where a path of the command line leads: a request to the worker or the server has a directory of its own. */
    public Path path(String path) {
        caller.admit(path, file(path), false);
        try {
            return Path.of(directory).resolve(path);
        } catch (InvalidPathException invalid) {
            throw new InputException(Diagnostic.error(path, "not a valid file name"));
        }
    }

    /** The same, for a file that the command will change by other means than {@link #write}. */
    public Path pathToChange(String path) {
        caller.admit(path, file(path), true);
        return path(path);
    }

    boolean exists(String path) {
        File file = file(path);
        if (Descriptors.named(file) != Descriptors.INPUT) {
            caller.admit(path, file, false);
        }
        return file.exists();
    }

    private File file(String path) {
        File file = new File(path);
        return directory.isEmpty() || path.isEmpty() || file.isAbsolute() ? file : new File(directory, path);
    }

    /** Reads a file, or standard input for {@code -}. Text with a byte-order mark becomes plain UTF-8. */
    public Source read(String path) {
        return Source.ofText(path.equals("-") ? STANDARD_INPUT : path, readBytes(path));
    }

    /** Reads raw data, whose first bytes may look like a byte-order mark. */
    public byte[] readBytes(String path) {
        if (!path.equals("-") && Descriptors.named(file(path)) != Descriptors.INPUT) {
            caller.admit(path, file(path), false);
            return FileAccess.read(path, file(path));
        }
        try {
            return FileAccess.readAll(in, in.available());
        } catch (IOException e) {
            throw FileAccess.failure(STANDARD_INPUT, "cannot read", e);
        }
    }

    /** Writes a whole file atomically, or to standard output for {@code -}. */
    public void write(String path, byte[] contents) {
        int descriptor = path.equals("-") ? Descriptors.OUTPUT : Descriptors.named(file(path));
        if (descriptor == Descriptors.OUTPUT) {
            out.write(contents);
        } else if (descriptor == Descriptors.ERROR) {
            err().write(contents);
        } else {
            caller.admit(path, file(path), true);
            FileAccess.write(path, file(path), contents, background);
        }
    }

    /** Prints a diagnostic on standard error. */
    public void report(Diagnostic diagnostic) {
        err().print(diagnostic.render());
    }

    public void report(List<Diagnostic> diagnostics) {
        for (Diagnostic diagnostic : diagnostics) {
            report(diagnostic);
        }
    }

    /** Reads each file as {@link #read} does. */
    public List<Source> readAll(List<String> paths) {
        List<Source> sources = new ArrayList<>();
        for (String path : paths) {
            sources.add(read(path));
        }
        return sources;
    }
}
