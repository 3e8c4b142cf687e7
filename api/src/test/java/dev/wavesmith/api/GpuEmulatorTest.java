package dev.wavesmith.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.List;
import org.junit.jupiter.api.Test;

class GpuEmulatorTest {
    private static final GpuCode CODE = Samples.compile("""
            @counter = protected addrspace(1) global i32 5
            define amdgpu_kernel void @copy(ptr addrspace(1) %from, ptr addrspace(1) %to) {
              %value = load i64, ptr addrspace(1) %from
              %next = add i64 %value, 1
              store i64 %next, ptr addrspace(1) %to
              ret void
            }
            define amdgpu_kernel void @values(i8 %a, i16 %b, double %c, <2 x i32> %d, ptr addrspace(1) %out) {
              %ab = insertvalue {i8, i16, double, <2 x i32>} zeroinitializer, i8 %a, 0
              %bb = insertvalue {i8, i16, double, <2 x i32>} %ab, i16 %b, 1
              %cb = insertvalue {i8, i16, double, <2 x i32>} %bb, double %c, 2
              %db = insertvalue {i8, i16, double, <2 x i32>} %cb, <2 x i32> %d, 3
              store {i8, i16, double, <2 x i32>} %db, ptr addrspace(1) %out
              ret void
            }
            define amdgpu_kernel void @race(ptr addrspace(3) %shared) {
              %id = call i32 @llvm.amdgcn.workitem.id.x()
              store i32 %id, ptr addrspace(3) %shared
              ret void
            }""");
    private static final KernelLaunch COPY = KernelLaunch.of("copy", 1, 1);

    private final GpuEmulator gpu = GpuEmulator.load(CODE);

    private <T> T incremented(T memory) {
        gpu.run(COPY, memory, memory);
        return memory;
    }

    @Test
    void everyKindOfArrayIsLittleEndian() {
        assertThat(incremented(new byte[] {-1, 0, 0, 0, 0, 0, 0, 9})).containsExactly(0, 1, 0, 0, 0, 0, 0, 9);
        assertThat(incremented(new short[] {-1, 0, 0, 9})).containsExactly(new short[] {0, 1, 0, 9});
        assertThat(incremented(new int[] {-1, 9})).containsExactly(0, 10);
        assertThat(incremented(new long[] {9})).containsExactly(10);
        assertThat(incremented(new float[] {1, 9})).containsExactly(Math.nextUp(1f), 9);
        assertThat(incremented(new double[] {1})).containsExactly(Math.nextUp(1.0));
    }

    @Test
    void aBufferGivesWhatRemainsOfItAndKeepsItsPosition() {
        LongBuffer direct = ByteBuffer.allocateDirect(24)
                .asLongBuffer()
                .put(1)
                .put(2)
                .put(3)
                .position(1)
                .limit(2);
        assertThat(incremented(direct).position()).isEqualTo(1);
        assertThat(direct.clear()).isEqualTo(LongBuffer.wrap(new long[] {1, 3, 3}));
        assertThat(incremented(LongBuffer.allocate(1).asReadOnlyBuffer()).get()).isZero();
    }

    @Test
    void valuesArriveWhole() {
        ByteBuffer out = ByteBuffer.allocate(24).order(ByteOrder.LITTLE_ENDIAN);
        gpu.run(KernelLaunch.of("values", 1, 1), (byte) -2, (short) -3, 0.1, Argument.byValue(new int[] {4, 5}), out);
        assertThat(List.of(out.get(0), out.getShort(2), out.getDouble(8), out.getInt(16), out.getInt(20)))
                .isEqualTo(List.of((byte) -2, (short) -3, 0.1, 4, 5));
    }

    @Test
    void memoryIsGivenBackAfterEachLaunch() {
        long[] count = new long[1];
        for (int i = 0; i < 4200; i++) {
            incremented(count);
            gpu.allocate(8).close();
        }
        assertThat(count).containsExactly(4200);
    }

    @Test
    void aDeviceBufferMayBeLargerThanAnArray() {
        long last = (5L << 30) - 8;
        try (DeviceBuffer buffer = gpu.allocate(last + 8).write(last, new long[] {7})) {
            gpu.run(COPY, buffer.address() + last, buffer.address() + last);
            assertThat(buffer.read(last, new long[1])).containsExactly(8);
            assertThat(buffer.byteSize()).isEqualTo(5L << 30);
            assertThatIllegalArgumentException().isThrownBy(() -> buffer.read(last + 1, new long[1]));
        }
    }

    @Test
    void deviceBuffersBelongToOneEmulatorUntilClosed() {
        assertThat(gpu.variable("absent")).isEmpty();
        assertThat(gpu.variable("counter").orElseThrow().read(new int[1])).containsExactly(5);
        DeviceBuffer buffer = gpu.allocate(8).write(new long[] {7});
        gpu.run(COPY, buffer.address(), buffer);
        assertThat(buffer.read(new long[1])).containsExactly(8);
        assertThatIllegalArgumentException().isThrownBy(() -> buffer.read(new long[2]));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> GpuEmulator.load(CODE).run(COPY, buffer, buffer));
        buffer.close();
        DeviceBuffer successor = gpu.allocate(8);
        buffer.close();
        assertThatIllegalStateException().isThrownBy(() -> incremented(buffer));
        assertThat(incremented(successor).read(new long[1])).containsExactly(1);
    }

    @Test
    void runThrowsWhatCheckReturns() {
        assertThatThrownBy(() -> gpu.run(COPY, new int[2], new int[1]))
                .isInstanceOf(WavesmithException.class)
                .hasMessageContainingAll("argument 1 (4 bytes)", "[global-out-of-bounds]");
        assertThat(gpu.check(COPY, 0L, new int[2]).completed()).isFalse();

        RunResult result = gpu.check(KernelLaunch.of("race", 64, 64), Argument.local(4));
        assertThat(result.completed()).isTrue();
        assertThat(result.findings().get(0).kind()).isEqualTo("lds-race");
        assertThat(result.findings().get(0).otherSite().orElseThrow().instruction())
                .startsWith("ds_store_b32");
    }

    @Test
    void launchesThatDoNotSuitAreRefused() {
        assertThatThrownBy(() -> gpu.run(COPY, 1, 2))
                .isInstanceOf(WavesmithException.class)
                .hasMessageContaining("must be a buffer");
        for (KernelLaunch launch : List.of(
                KernelLaunch.of("absent", 1, 1),
                KernelLaunch.of("copy", -1, 1),
                KernelLaunch.of("copy", 1, 0),
                KernelLaunch.of("copy", 1, -1))) {
            assertThatThrownBy(() -> gpu.run(launch, new long[1], new long[1])).isInstanceOf(WavesmithException.class);
        }
        assertThatIllegalArgumentException()
                .isThrownBy(() -> gpu.run(COPY, "text", 0L))
                .withMessageContaining("String");
    }
}
