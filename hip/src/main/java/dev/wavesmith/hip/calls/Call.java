package dev.wavesmith.hip.calls;

import dev.wavesmith.emulator.Dimensions;
import dev.wavesmith.hip.graph.Capture;
import dev.wavesmith.hip.graph.Task;
import dev.wavesmith.hip.process.HostMemory;
import dev.wavesmith.hip.process.Origin;
import dev.wavesmith.hip.runtime.Card;
import dev.wavesmith.hip.runtime.CodeModule;
import dev.wavesmith.hip.runtime.Event;
import dev.wavesmith.hip.runtime.Gpu;
import dev.wavesmith.hip.runtime.Operation;
import dev.wavesmith.hip.runtime.Status;
import dev.wavesmith.hip.runtime.Stream;
import dev.wavesmith.hip.runtime.Work;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * One call. Its arguments are words as x86-64 passes them: six registers, and then the stack. A dim3 takes two
 * registers. A larger structure lies on the stack, from word 6 on, wherever it stands in the list.
 */
final class Call {
    private static final long LEGACY_STREAM = 1;
    private static final long THREADS_STREAM = 2;

    final Caller caller;
    final ProcessState state;
    final Gpu gpu;
    final HostMemory memory;
    final String name;
    final Origin origin;

    /** The result of a function that gives something other than an error code. */
    @Nullable
    Long value;

    private final long[] words;
    private final boolean isPerThread;

    Call(Caller caller, ProcessState.Entry function, long[] words, Origin origin) {
        this.caller = caller;
        this.state = caller.state;
        this.gpu = state.gpu;
        this.memory = gpu.process.memory;
        this.name = function.name;
        this.isPerThread = function.isPerThread;
        this.words = words;
        this.origin = origin;
    }

    int version() {
        return gpu.process.majorVersion;
    }

    Card card() {
        return gpu.modules.card();
    }

    long word(int index) {
        return words[index];
    }

    int integer(int index) {
        return (int) words[index];
    }

    long unsigned(int index) {
        return Integer.toUnsignedLong(integer(index));
    }

    /** A pointer that must not be null. */
    long pointer(int index) {
        Status.INVALID_VALUE.unless(words[index] != 0);
        return words[index];
    }

    String text(int index) {
        return memory.getText(words[index]);
    }

    /** A dim3, which takes this word and the next. */
    Dimensions dim3(int index) {
        return new Dimensions(unsigned(index), words[index] >>> 32, unsigned(index + 1));
    }

    /** Three unsigned arguments in a row. */
    Dimensions three(int index) {
        return new Dimensions(unsigned(index), unsigned(index + 1), unsigned(index + 2));
    }

    static Dimensions dim3(ByteBuffer structure, int offset) {
        return new Dimensions(
                Integer.toUnsignedLong(structure.getInt(offset)),
                Integer.toUnsignedLong(structure.getInt(offset + 4)),
                Integer.toUnsignedLong(structure.getInt(offset + 8)));
    }

    /** There is one device. */
    void device(int index) {
        Status.INVALID_DEVICE.unless(integer(index) == 0);
    }

    /** Stores a result through a pointer. */
    void putLong(int index, long result) {
        memory.putLong(words[index], result);
    }

    void putInt(int index, long result) {
        memory.putInt(words[index], result);
    }

    void putLongIfWanted(int index, long result) {
        if (words[index] != 0) {
            putLong(index, result);
        }
    }

    void putHandle(int index, Object object) {
        putLong(index, state.handles.of(object));
    }

    /** Streams and events have an error code of their own. */
    <T> T handle(int index, Class<T> type) {
        return (type == Event.class || type == CodeModule.class ? Status.INVALID_HANDLE : Status.INVALID_VALUE)
                .ifNull(state.handles.find(words[index], type));
    }

    Stream stream(int index) {
        return streamOf(words[index]);
    }

    Stream streamOf(long handle) {
        if (handle == THREADS_STREAM || (handle == 0 && isPerThread)) {
            return caller.ownStream();
        }
        return handle == 0 || handle == LEGACY_STREAM
                ? gpu.streams.nullStream
                : Status.INVALID_HANDLE.ifNull(state.handles.find(handle, Stream.class));
    }

    /** Gives a stream an operation. Returns null if a capture has taken it instead. */
    @Nullable
    Work submit(Stream stream, Operation operation) {
        Capture capture = state.captures.forWork(stream);
        if (capture == null) {
            return gpu.streams.issue(stream, operation, origin);
        }
        capture.add(stream, new Task.Run(operation), origin);
        return null;
    }

    /** HIP 5 lets allocations pass during a capture. */
    void requireNoCapture() {
        if (version() >= 6) {
            state.captures.requireSafe(caller.captureMode);
        }
    }
}
