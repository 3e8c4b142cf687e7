package dev.wavesmith.cli;

import dev.wavesmith.cli.frame.Context;
import dev.wavesmith.cli.frame.LocalCaller;
import dev.wavesmith.cli.worker.Worker;
import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.util.ArrayList;
import java.util.List;

/** The entry point of {@code wavesmith}. */
public final class Main {
    /** Parsers and graph walks recurse. Only the pages of a stack that are touched cost memory. */
    private static final long STACK_BYTES = 256L << 20;

    private Main() {}

    public static void main(String[] args) {
        Context context = new Context(
                new FileInputStream(FileDescriptor.in),
                new BufferedOutputStream(new FileOutputStream(FileDescriptor.out), 1 << 16),
                new FileOutputStream(FileDescriptor.err),
                System.getenv(),
                "",
                null,
                LocalCaller.PROCESS);
        List<String> words = List.of(args);
        // A class rather than a lambda, whose bootstrap would lengthen every cold start.
        Runnable process = new Runnable() {
            @Override
            public void run() {
                boolean worker = asksForWorker(words);
                // Everything is flushed, and System.exit would spend milliseconds on starting a logger.
                Runtime.getRuntime().halt(worker ? serve(words, context) : Main.run(words, context));
            }
        };
        newThread(process).start();
    }

    /** Bazel puts the flag last, after the words that start each request. In another program's words it is not ours. */
    private static boolean asksForWorker(List<String> words) {
        int flag = words.indexOf(Worker.FLAG);
        Commands.Entry entry = flag > 0 ? Commands.find(words.get(0)) : null;
        return entry == null ? flag >= 0 : flag <= entry.create().startOfProgram(words.subList(1, words.size()));
    }

    static Thread newThread(Runnable work) {
        return new Thread(null, work, "wavesmith", STACK_BYTES);
    }

    /** Runs one command line on the calling thread and returns its exit status. It throws nothing. */
    public static int run(List<String> words, Context context) {
        return new Dispatcher(context).run(words);
    }

    private static int serve(List<String> words, Context context) {
        List<String> leading = new ArrayList<>(words);
        leading.remove(Worker.FLAG);
        try {
            new Worker(context, leading, Main::run, Main::newThread).serve();
            return 0;
        } catch (RuntimeException | Error failure) {
            return new Dispatcher(context).fail(failure);
        }
    }
}
