package dev.wavesmith.compiler.results;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wavesmith.emulator.Buffer;
import dev.wavesmith.emulator.Device;
import dev.wavesmith.emulator.Dimensions;
import dev.wavesmith.emulator.KernelArgument;
import dev.wavesmith.emulator.Launch;
import dev.wavesmith.emulator.Outcome;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;

/** Compiles a kernel with every verifier on, with and without the optimiser, and runs it on the emulator with every check on. */
record Gpu(String processor, String attributes) {
    /** One for each way of reaching scratch and global memory, and both wave sizes. */
    static List<Gpu> all() {
        return List.of(
                new Gpu("gfx600", ""),
                new Gpu("gfx803", ""),
                new Gpu("gfx900", ""),
                new Gpu("gfx942", ""),
                new Gpu("gfx1010", ""),
                new Gpu("gfx1100", ""),
                new Gpu("gfx1100", "+wavefrontsize64"),
                new Gpu("gfx1200", ""),
                new Gpu("gfx1250", ""));
    }

    /** The module's {@code @test} takes one buffer, and runs as one workgroup. Returns the buffer afterwards. */
    long[] run(String module, int workItems, long[] data) {
        long[] plain = run(Builds.load(module, processor, attributes, false), workItems, data);
        assertThat(run(Builds.load(module, processor, attributes, true), workItems, data))
                .as("optimised, on %s", this)
                .isEqualTo(plain);
        return plain;
    }

    private long[] run(Device device, int workItems, long[] data) {
        ByteBuffer bytes = ByteBuffer.allocate(8 * data.length).order(ByteOrder.LITTLE_ENDIAN);
        bytes.asLongBuffer().put(data);
        Buffer buffer = device.allocate("data", bytes.array());
        Outcome outcome = device.run(new Launch("test", Dimensions.of(workItems), Dimensions.of(workItems))
                .arguments(List.of(new KernelArgument.Pointer(buffer)))
                .check(true));
        assertThat(outcome.findings()).as("findings on %s", this).isEmpty();
        long[] result = new long[data.length];
        ByteBuffer.wrap(buffer.read())
                .order(ByteOrder.LITTLE_ENDIAN)
                .asLongBuffer()
                .get(result);
        return result;
    }

    /** A kernel whose body turns the work-item's element, {@code %in}, into {@code %out}. */
    static String elementwise(String body) {
        return """
                define amdgpu_kernel void @test(ptr addrspace(1) %data) {
                entry:
                  %item = call i32 @llvm.amdgcn.workitem.id.x()
                  %group = call i32 @llvm.amdgcn.workgroup.id.x()
                  %at = getelementptr i64, ptr addrspace(1) %data, i32 %item
                  %in = load i64, ptr addrspace(1) %at
                """ + body + "  store i64 %out, ptr addrspace(1) %at\n  ret void\n}\n";
    }
}
