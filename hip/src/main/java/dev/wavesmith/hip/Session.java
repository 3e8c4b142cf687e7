package dev.wavesmith.hip;

import dev.wavesmith.hip.calls.Caller;
import dev.wavesmith.hip.calls.ProcessState;
import dev.wavesmith.hip.process.Connection;
import dev.wavesmith.hip.process.Hello;
import dev.wavesmith.hip.process.HostProcess;
import dev.wavesmith.hip.runtime.Gpu;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Serves the stand-in for libamdhip64 on a Unix socket. Each process that connects gets a device of its own. */
public final class Session implements AutoCloseable {
    private final Settings settings;
    private final Listener listener;
    private final Path socket;
    private final ServerSocketChannel server;
    private final Map<Long, ProcessState> byToken = new ConcurrentHashMap<>();

    /** The socket gives access to the device, so its folder must be private. */
    public Session(Settings settings, Listener listener, Path socket) throws IOException {
        this.settings = settings;
        this.listener = listener;
        this.socket = socket;
        this.server = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
        server.bind(UnixDomainSocketAddress.of(socket), 1024);
        start(this::accept);
    }

    /** The variables by which the library finds this session. */
    public Map<String, String> environment() {
        return Map.of("WAVESMITH_HIP_SOCKET", socket.toString());
    }

    private void start(Runnable work) {
        Thread thread = new Thread(work, "hip");
        thread.setDaemon(true);
        thread.setUncaughtExceptionHandler((ended, cause) -> listener.failed(cause));
        thread.start();
    }

    private void accept() {
        try {
            while (true) {
                Connection connection = new Connection(server.accept());
                start(() -> serve(connection));
            }
        } catch (IOException problem) {
            if (server.isOpen()) {
                listener.failed(problem);
            }
        }
    }

    private void serve(Connection connection) {
        boolean kept = false;
        try {
            Hello hello = Hello.of(connection.receive(Hello.WORDS));
            boolean isFirst = !byToken.containsKey(hello.token());
            ProcessState state = isFirst ? open(hello) : byToken.get(hello.token());
            if (state == null) {
                return;
            }
            connection.send(settings.checks() || settings.findsLeaks() ? 1 : 0);
            if (!hello.isAgent()) {
                new Caller(state, connection).serve();
                return;
            }
            kept = true;
            Gpu gpu = state.gpu;
            gpu.process.addAgent(connection);
            if (isFirst) {
                gpu.scheduler.runOverdueWorkWhile(gpu.process::isAlive);
                byToken.remove(hello.token());
                gpu.process.close();
            }
        } catch (IOException ended) {
            // That thread of the program is gone.
        } finally {
            if (!kept) {
                connection.close();
            }
        }
    }

    private @Nullable ProcessState open(Hello hello) {
        try {
            ProcessState state = new ProcessState(new Gpu(new HostProcess(hello), settings, listener));
            byToken.put(hello.token(), state);
            return state;
        } catch (IOException refused) {
            listener.warn("cannot open the memory of process " + hello.process() + ": " + refused);
            return null;
        }
    }

    @Override
    public void close() throws IOException {
        server.close();
    }
}
