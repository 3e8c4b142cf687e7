package dev.wavesmith.hip.calls;

import dev.wavesmith.hip.graph.Capture;
import dev.wavesmith.hip.process.BadAddress;
import dev.wavesmith.hip.process.Connection;
import dev.wavesmith.hip.process.Origin;
import dev.wavesmith.hip.runtime.Gpu;
import dev.wavesmith.hip.runtime.Refusal;
import dev.wavesmith.hip.runtime.Status;
import dev.wavesmith.hip.runtime.Stream;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** One thread of the program: it answers that thread's calls, and keeps what HIP keeps for each thread. */
public final class Caller {
    static final int ARGUMENT_WORDS = 16;

    private static final int REQUEST_WORDS = 1 + ARGUMENT_WORDS + 7;
    private static final int SAME_ERROR = -1;

    final ProcessState state;

    /** For the oldest way to launch: what hipConfigureCall and hipSetupArgument have given. */
    final Deque<LaunchCalls.Configured> configured = new ArrayDeque<>();

    int captureMode = Capture.GLOBAL;
    int contexts;

    private final Connection connection;
    private @Nullable Stream ownStream;

    public Caller(ProcessState state, Connection connection) {
        this.state = state;
        this.connection = connection;
    }

    Stream ownStream() {
        if (ownStream == null) {
            ownStream = new Stream(0, 0);
        }
        return ownStream;
    }

    /** Ends with an IOException when the thread does. */
    public void serve() throws IOException {
        while (true) {
            long[] request = connection.receive(REQUEST_WORDS);
            ProcessState.Entry function;
            try {
                function = state.function(request[0]);
            } catch (BadAddress ended) {
                throw new IOException(ended);
            }
            Origin origin = new Origin(function.name, Arrays.copyOfRange(request, 1 + ARGUMENT_WORDS, REQUEST_WORDS));
            Call call = new Call(this, function, Arrays.copyOfRange(request, 1, 1 + ARGUMENT_WORDS), origin);
            int status = answer(function, call);
            if (call.value != null) {
                connection.send(call.value, SAME_ERROR);
            } else {
                // Before HIP 7, a call that succeeds clears the last error.
                boolean keeps = status == Status.NOT_READY.code || (status == 0 && call.version() >= 7);
                connection.send(status, keeps ? SAME_ERROR : status);
            }
        }
    }

    private int answer(ProcessState.Entry function, Call call) {
        Gpu gpu = state.gpu;
        gpu.lock.lock();
        try {
            dispatch(function, call);
            return 0;
        } catch (Refusal refusal) {
            return refusal.status.code;
        } catch (BadAddress wild) {
            return Status.INVALID_VALUE.code;
        } catch (CancellationException ended) {
            return Status.DEINITIALIZED.code;
        } catch (RuntimeException | Error problem) {
            gpu.reporter.failed(problem);
            return Status.UNKNOWN.code;
        } finally {
            gpu.lock.unlock();
        }
    }

    private static void dispatch(ProcessState.Entry function, Call call) {
        if (function.family != null) {
            function.family.serve(call);
            return;
        }
        for (Family family : Family.values()) {
            if (family.serve(call)) {
                function.family = family;
                return;
            }
        }
        throw LibraryCalls.refuse(call);
    }
}
