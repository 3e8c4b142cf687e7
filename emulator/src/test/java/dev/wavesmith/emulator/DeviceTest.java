package dev.wavesmith.emulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.isa.Operands;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DeviceTest {
    /** Adds 1 to the dword at the pointer that it is given, which need not be aligned. */
    private static final CodeObject INCREMENT = code("global_load_dword v2, v1, s[4:5] / s_waitcnt 0"
            + " / v_add_u32 v2, 1, v2 / global_store_dword v1, v2, s[4:5]");

    private static final long HOST_ADDRESS = 0x7f12_3456_7000L;

    private final Device device = new Device();
    private final LoadedModule increment = device.load(INCREMENT);

    private static CodeObject code(String body) {
        return new TestKernel("gfx942", body).build();
    }

    private static Launch on(Buffer buffer) {
        return new Launch("test", Dimensions.of(1), Dimensions.of(1))
                .arguments(List.of(new KernelArgument.Pointer(buffer)));
    }

    private static int word(Buffer buffer) {
        return ByteBuffer.wrap(buffer.slice(0, 4).read())
                .order(ByteOrder.LITTLE_ENDIAN)
                .getInt();
    }

    @Test
    void modulesShareMemoryUntilTheyAreUnloaded() {
        LoadedModule five = device.load(code("v_mov_b32 v2, 5" + TestKernel.STORE));
        Buffer buffer = device.allocate("shared", 4);
        five.run(on(buffer));
        device.unload(five);
        increment.run(on(buffer));
        assertThat(word(buffer)).isEqualTo(6);
        assertThatThrownBy(() -> five.run(on(buffer))).hasMessageContaining("unloaded");
    }

    @Test
    void aHugeBufferWorksAcrossItsWindows() {
        Buffer huge = device.allocate("huge", 9L << 30);
        for (long offset : new long[] {0, Backing.WINDOW - 2, (4L << 30) - 1, huge.size() - 4}) {
            Buffer part = huge.slice(offset, 4);
            part.write(new byte[] {-1, -1, -1, 1});
            assertThat(increment.run(on(part).check(true)).isClean()).isTrue();
            assertThat(huge.slice(offset + 3, 1).read()).containsExactly(2);
        }
        assertThat(increment
                        .run(on(huge.slice(huge.size() - 3, 3)))
                        .findings()
                        .get(0)
                        .detail())
                .contains("offset " + (huge.size() - 3) + " of huge");
        device.free(huge);
    }

    @Test
    void thereMayBeManyBuffersAndFreedOnesFault() {
        List<Buffer> buffers = new ArrayList<>();
        for (int i = 0; i < 10_000; i++) {
            buffers.add(device.allocate("buffer " + i, 1 << 20));
        }
        for (Buffer buffer : List.of(buffers.get(0), buffers.get(5000), buffers.get(9999))) {
            increment.run(on(buffer));
            assertThat(word(buffer)).isEqualTo(1);
            assertThat(device.find(buffer.address() + 77))
                    .extracting(Buffer::name)
                    .isEqualTo(buffer.name());
            assertThat(device.find(buffer.address() + buffer.size())).isNull();
            device.free(buffer);
            assertThat(device.find(buffer.address())).isNull();
            assertThat(increment.run(on(buffer)).findings().get(0).kind()).isEqualTo(Finding.Kind.USE_AFTER_FREE);
            assertThatThrownBy(() -> device.free(buffer)).isInstanceOf(IllegalArgumentException.class);
        }
    }

    @Test
    void aHostSharesAMappingAtItsOwnAddress(@TempDir Path folder) throws IOException {
        LoadedModule atomic = device.load(code("v_mov_b32 v2, 5 / buffer_atomic_add v2, v1, s[4:7], s3 offen"));
        try (FileChannel file = FileChannel.open(
                folder.resolve("shared"),
                StandardOpenOption.CREATE,
                StandardOpenOption.READ,
                StandardOpenOption.WRITE)) {
            ByteBuffer host = file.map(FileChannel.MapMode.READ_WRITE, 0, 4096).order(ByteOrder.LITTLE_ENDIAN);
            Backing backing = Backing.of(file, 0, 4096);
            Buffer mapped = device.map("pinned", HOST_ADDRESS, 4096, backing);
            host.putInt(8, 36);
            increment.run(on(mapped.slice(8, 4)));
            atomic.run(on(mapped.slice(8, 4)));
            assertThat(mapped.address()).isEqualTo(HOST_ADDRESS);
            assertThat(host.getInt(8)).isEqualTo(42);
            assertThatThrownBy(() -> device.map("again", HOST_ADDRESS + 4095, 8, backing))
                    .hasMessageContaining("overlap pinned");
            assertThatThrownBy(() -> device.map("low", 1L << 40, 8, backing)).hasMessageContaining("device's own");
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {0, -1, Long.MIN_VALUE, Long.MAX_VALUE, HOST_ADDRESS, 1L << 45})
    void aWildAddressIsAFault(long address) {
        byte[] pointer = ByteBuffer.allocate(8)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putLong(address)
                .array();
        Outcome outcome = increment.run(new Launch("test", Dimensions.of(1), Dimensions.of(1)).argumentBlock(pointer));
        assertThat(outcome.findings().get(0).kind()).isEqualTo(Finding.Kind.GLOBAL_OUT_OF_BOUNDS);
    }

    @Test
    void anOrdinaryLaunchStartsTheWorkgroupsThatItsFirstWaitFor() {
        String body = "s_mov_b32 s3, 0 / v_mov_b32 v2, 1 / buffer_atomic_add v2, off, s[4:7], s3"
                + " / again: / buffer_load_dword v2, off, s[4:7], s3 glc / s_waitcnt 0"
                + " / v_cmp_gt_u32 vcc, 6, v2 / s_cbranch_vccnz again";
        TestKernel.Run run = new TestKernel("gfx900", body)
                .size(6, 1)
                .launch(launch -> launch.threads(2))
                .run();
        assertThat(run.outcome().findings()).isEmpty();
        assertThat(run.word(0)).isEqualTo(6);
    }

    @Test
    void overlappingCopiesKeepTheSource() {
        byte[] bytes = new byte[200_000];
        new Random(1).nextBytes(bytes);
        Buffer buffer = device.allocate("bytes", bytes);
        buffer.slice(3, 150_000).copyFrom(buffer.slice(0, 150_000));
        System.arraycopy(bytes, 0, bytes, 3, 150_000);
        assertThat(buffer.read()).isEqualTo(bytes);
    }

    @Test
    void aWaveStopsBeforeAnyInstruction() {
        Buffer buffer = device.allocate("word", new byte[] {41, 0, 0, 0});
        try (Execution execution = increment.start(on(buffer))) {
            while (!Objects.requireNonNull(execution.next()).instruction().startsWith("v_add_u32")) {
                execution.step();
            }
            assertThat(execution.register(Operands.vgpr(2), 0)).isEqualTo(41);
            execution.step();
            assertThat(execution.register(Operands.vgpr(2), 0)).isEqualTo(42);
            assertThat(word(buffer)).isEqualTo(41);
            assertThat(execution.finish().statistics().waveInstructions()).isEqualTo(11);
        }
        assertThat(word(buffer)).isEqualTo(42);
    }

    @ParameterizedTest
    @CsvSource({"gfx803, 1", "gfx90a, 3", "gfx1030, 2"})
    void workgroupsMeetAtTheGridsBarrier(String processor, int threads) {
        boolean isRdna = processor.equals("gfx1030");
        String body = "s_lshl_b32 s3, s2, 2 / v_mov_b32 v2, s2" + TestKernel.STORE
                + (isRdna ? "s_waitcnt_vscnt null, 0 / " : "")
                + "s_waitcnt 0 / s_mov_b32 m0, 0 / v_mov_b32 v4, 7 / ds_gws_barrier v4 gds / s_waitcnt 0"
                + (isRdna ? " / buffer_gl1_inv / buffer_gl0_inv" : " / buffer_wbinvl1_vol")
                + " / s_xor_b32 s8, s3, 28 / buffer_load_dword v2, v1, s[4:7], s8 offen / s_waitcnt 0"
                + " / ds_gws_barrier v4 gds / s_waitcnt 0" + TestKernel.STORE;
        TestKernel kernel = new TestKernel(processor, body).size(8, 1);
        assertThat(kernel.run().onlyFinding().detail()).contains("cooperative");
        TestKernel.Run run = kernel.launch(launch -> launch.cooperative(true).threads(threads))
                .check();
        assertThat(run.outcome().findings()).isEmpty();
        for (int i = 0; i < 8; i++) {
            assertThat(run.word(i)).isEqualTo(7 - i);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ds_gws_barrier v4 gds         | s_nop 0                     | true
            ds_gws_sema_p offset:1 gds    | s_nop 0                     | true
            ds_gws_sema_p offset:1 gds    | ds_gws_sema_v offset:1 gds  | false
            """)
    void waitingForEverIsFound(String first, String others, boolean hangs) {
        String body = "s_mov_b32 m0, 0 / s_cmp_eq_u32 s2, 0 / s_cbranch_scc0 others / " + first
                + " / s_endpgm / others: / " + others;
        TestKernel kernel = new TestKernel("gfx900", body).size(3, 1).launch(launch -> launch.cooperative(true));
        assertThat(kernel.run().kinds()).isEqualTo(hangs ? List.of(Finding.Kind.BARRIER_NOT_REACHED) : List.of());
    }
}
