package dev.wavesmith.cli.frame;

import dev.wavesmith.base.Diagnostic;
import dev.wavesmith.base.InputException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CancellationException;

/** A caller whose programs are children of this process. */
public enum LocalCaller implements Caller {
    /** The process is the command's alone, and so are its streams and other descriptors. */
    PROCESS,

    /** The process serves others too, as the worker does. */
    REQUEST;

    @Override
    public void admit(String name, File file, boolean writes) {
        if (this == REQUEST && Descriptors.named(file) != Descriptors.NONE) {
            throw new InputException(Diagnostic.error(name, "a request cannot use the worker's own descriptors"));
        }
    }

    @Override
    public int run(Program program, Context context) {
        ProcessBuilder builder = new ProcessBuilder(program.words());
        builder.directory(context.path("").toAbsolutePath().toFile());
        builder.environment().keySet().retainAll(context.environment().keySet());
        context.environment().forEach((name, value) -> {
            // A value that is left alone keeps bytes that a string cannot hold.
            if (!value.equals(builder.environment().get(name))) {
                builder.environment().put(name, value);
            }
        });
        if (!program.temporaryFolder().isEmpty()) {
            builder.environment().put("TMPDIR", program.temporaryFolder());
        }
        try {
            if (!program.log().isEmpty()) {
                return runLogged(builder, new File(program.log()));
            }
            return this == PROCESS ? await(builder.inheritIO().start()) : runAndRelay(builder, context);
        } catch (IOException e) {
            String reason = String.valueOf(e.getMessage()).replaceFirst(".*(error=\\d+,|error: \\d+|\":) ", "");
            throw new CommandException("cannot run '" + program.words().get(0) + "': " + reason.strip());
        }
    }

    private static int runAndRelay(ProcessBuilder builder, Context context) throws IOException {
        Path log = Files.createTempFile("wavesmith-", ".log");
        try {
            int status = runLogged(builder, log.toFile());
            context.err().write(Files.readAllBytes(log));
            return status;
        } finally {
            Files.delete(log);
        }
    }

    private static int runLogged(ProcessBuilder builder, File log) throws IOException {
        Process process = builder.redirectErrorStream(true).redirectOutput(log).start();
        process.getOutputStream().close();
        return await(process);
    }

    private static int await(Process process) {
        try {
            return process.waitFor();
        } catch (InterruptedException e) {
            process.destroy();
            Thread.currentThread().interrupt();
            throw new CancellationException("interrupted");
        }
    }
}
