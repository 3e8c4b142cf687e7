package dev.wavesmith.cli;

import dev.wavesmith.cli.frame.CommandException;
import dev.wavesmith.cli.frame.Context;
import dev.wavesmith.cli.frame.LocalCaller;
import dev.wavesmith.cli.server.Server;
import dev.wavesmith.cli.worker.Worker;
import dev.wavesmith.compiler.IrCompiler;
import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The entry point of {@code wavesmith}. */
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        if (args.length > 0 && args[0].equals("llc")) {
            loadTablesAside();
        }
        Context context = new Context(
                new FileInputStream(FileDescriptor.in),
                new BufferedOutputStream(Launch.undelivered(new FileOutputStream(FileDescriptor.out), 0), 1 << 16),
                Launch.undelivered(new FileOutputStream(FileDescriptor.err), 1),
                Launch.callersEnvironment(),
                "",
                null,
                LocalCaller.PROCESS);
        List<String> words = List.of(args);
        // A class rather than a lambda, whose bootstrap would lengthen every cold start.
        Runnable process = new Runnable() {
            @Override
            public void run() {
                // Everything is flushed, and System.exit would spend milliseconds on starting a logger.
                Runtime.getRuntime().halt(runProcess(words, context));
            }
        };
        newThread(process).start();
    }

    /** They take a tenth of a small compilation, and can load while the options and the IR are read. */
    private static void loadTablesAside() {
        Thread loader = new Thread("tables") {
            @Override
            public void run() {
                IrCompiler.loadTables();
            }
        };
        loader.setDaemon(true);
        loader.start();
    }

    /** Bazel puts the flag last, after the words that start each request. In another program's words it is not ours. */
    private static boolean asksForWorker(List<String> words) {
        int flag = words.indexOf(Worker.FLAG);
        Commands.Entry entry = flag > 0 ? Commands.find(words.get(0)) : null;
        return entry == null ? flag >= 0 : flag <= entry.create().startOfProgram(words.subList(1, words.size()));
    }

    static Thread newThread(Runnable work) {
        return new Thread(null, work, "wavesmith", Launch.stackBytes());
    }

    /** Runs one command line on the calling thread and returns its exit status. It throws nothing. */
    public static int run(List<String> words, Context context) {
        return new Dispatcher(context).run(words);
    }

    private static int runProcess(List<String> words, Context context) {
        try {
            if (words.size() == 3 && words.get(0).equals(Server.FLAG)) {
                new Server(Path.of(words.get(1)), words.get(2), context, Main::run, Main::newThread).serve();
            } else if (asksForWorker(words)) {
                List<String> leading = new ArrayList<>(words);
                leading.remove(Worker.FLAG);
                new Worker(context, leading, Main::run, Main::newThread).serve();
            } else {
                return run(words, context);
            }
            return 0;
        } catch (IOException | InterruptedException failure) {
            return new Dispatcher(context).fail(new CommandException("cannot serve: " + failure));
        } catch (RuntimeException | Error failure) {
            return new Dispatcher(context).fail(failure);
        }
    }
}
