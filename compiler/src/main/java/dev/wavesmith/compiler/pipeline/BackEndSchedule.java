package dev.wavesmith.compiler.pipeline;

import dev.wavesmith.compiler.abi.FunctionUse;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;

/**
 * Compiles functions on several threads with the outcome of compiling them in order. A function waits for the callees
 * that come before it, and so learns of them exactly what it would have; the first failure in order is the one reported.
 */
final class BackEndSchedule {
    private static final long STACK_BYTES = 64L << 20;

    private BackEndSchedule() {}

    static void run(List<FunctionUse> calleesFirst, int threads, Consumer<FunctionUse> compile) {
        ExecutorService pool =
                Executors.newFixedThreadPool(threads, work -> new Thread(null, work, "wavesmith-llc", STACK_BYTES));
        try {
            Map<FunctionUse, Future<?>> started = new HashMap<>();
            List<Future<?>> inOrder = new ArrayList<>();
            for (FunctionUse function : calleesFirst) {
                // The pool starts tasks in order, so what a task waits for is running or done.
                List<Future<?>> callees = function.callees.stream()
                        .filter(started::containsKey)
                        .<Future<?>>map(started::get)
                        .toList();
                Future<?> task = pool.submit(() -> {
                    callees.forEach(BackEndSchedule::await);
                    compile.accept(function);
                });
                started.put(function, task);
                inOrder.add(task);
            }
            inOrder.forEach(BackEndSchedule::await);
        } finally {
            pool.shutdownNow();
        }
    }

    private static void await(Future<?> task) {
        try {
            task.get();
        } catch (InterruptedException interruption) {
            Thread.currentThread().interrupt();
            throw new CancellationException("the compilation was interrupted");
        } catch (ExecutionException failure) {
            if (failure.getCause() instanceof RuntimeException cause) {
                throw cause;
            }
            throw (Error) failure.getCause();
        }
    }
}
