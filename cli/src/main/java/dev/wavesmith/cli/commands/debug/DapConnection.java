package dev.wavesmith.cli.commands.debug;

import dev.wavesmith.cli.frame.Context;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import org.eclipse.lsp4j.debug.launch.DSPLauncher;
import org.eclipse.lsp4j.debug.services.IDebugProtocolClient;
import org.eclipse.lsp4j.jsonrpc.Launcher;
import org.eclipse.lsp4j.jsonrpc.MessageConsumer;
import org.eclipse.lsp4j.jsonrpc.messages.Message;
import org.eclipse.lsp4j.jsonrpc.messages.RequestMessage;

/**
 * Serves the Debug Adapter Protocol on standard streams. Requests are served in order on the command's own thread, while
 * another reads ahead, so that a pause or the client's leaving can stop a launch that runs.
 */
public final class DapConnection {
    private final BlockingQueue<Runnable> tasks = new LinkedBlockingQueue<>();
    private final DapServer server;
    private final Launcher<IDebugProtocolClient> launcher;
    private boolean open = true;
    private volatile boolean leaving;

    private final ExecutorService reader = Executors.newSingleThreadExecutor(task -> {
        Thread thread = new Thread(task, "debug adapter");
        thread.setDaemon(true);
        return thread;
    });

    public DapConnection(Context context) {
        server = new DapServer(context, this::client);
        launcher = DSPLauncher.createServerLauncher(
                server, context.in(), context.out(), reader, consumer -> message -> route(message, consumer));
    }

    private IDebugProtocolClient client() {
        return launcher.getRemoteProxy();
    }

    /** Returns when the client has disconnected, or has closed the input. */
    public void serve() {
        Future<Void> listening = launcher.startListening();
        reader.execute(this::leave);
        try {
            while (open) {
                tasks.take().run();
            }
        } catch (InterruptedException interruption) {
            Thread.currentThread().interrupt();
            throw new CancellationException();
        } finally {
            listening.cancel(false);
            reader.shutdownNow();
        }
    }

    /** Messages of both directions come here. */
    private void route(Message message, MessageConsumer consumer) {
        if (!(message instanceof RequestMessage request)) {
            consumer.consume(message);
        } else if (request.getMethod().equals("pause")) {
            consumer.consume(message);
            server.wantPause(true);
            // If nothing was running, the wish must not stop a later movement.
            tasks.add(() -> server.wantPause(false));
        } else {
            tasks.add(() -> serve(message, consumer));
            if (request.getMethod().equals("disconnect")) {
                leave();
            }
        }
    }

    private void serve(Message request, MessageConsumer consumer) {
        if (leaving) {
            server.wantPause(true);
        }
        consumer.consume(request);
        server.followUp();
    }

    private void leave() {
        leaving = true;
        server.wantPause(true);
        tasks.add(() -> open = false);
    }
}
