package dev.wavesmith.emulator.host;

import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.emulator.machine.Fault;
import dev.wavesmith.emulator.machine.Memory;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** The runtime's side of one launch. It sets up only what the kernel's hidden arguments ask for. */
public final class Host implements AutoCloseable {
    private final Memory memory;
    private final CodeObject object;
    private final int residentWaves;
    private @Nullable PrintfBuffer printfBuffer;
    private @Nullable HostCalls hostCalls;

    public Host(Memory memory, CodeObject object, int residentWaves) {
        this.memory = memory;
        this.object = object;
        this.residentWaves = residentWaves;
    }

    public long printfBufferAddress() {
        if (printfBuffer == null) {
            printfBuffer = new PrintfBuffer(memory, object);
        }
        return printfBuffer.region.base;
    }

    public long hostCallBufferAddress() {
        if (hostCalls == null) {
            hostCalls = new HostCalls(memory, residentWaves);
        }
        return hostCalls.region.base;
    }

    /** A wave has sent an interrupt. */
    public void interrupt() {
        if (hostCalls == null) {
            throw Fault.unsupported("interrupts other than those of host calls");
        }
        hostCalls.serve();
    }

    /** What the kernel has printed so far. */
    public String printed() {
        String bytes = (hostCalls == null ? "" : hostCalls.text()) + (printfBuffer == null ? "" : printfBuffer.text());
        return new String(bytes.getBytes(StandardCharsets.ISO_8859_1), StandardCharsets.UTF_8);
    }

    @Override
    public void close() {
        if (printfBuffer != null) {
            memory.remove(printfBuffer.region);
        }
        if (hostCalls != null) {
            memory.remove(hostCalls.region);
        }
    }
}
