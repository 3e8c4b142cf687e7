package dev.wavesmith.emulator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wavesmith.assembler.Assembler;
import dev.wavesmith.base.Source;
import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.codeobject.Platform;
import dev.wavesmith.isa.Target;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.function.Consumer;

/**
 * A gfx1250 kernel in assembly, with an input. Its body starts with the work-item's index in v0, four times that in v1,
 * the wave's index in s2, and the addresses of the input and of a zeroed output in s[4:5] and s[6:7]. Lines may be joined
 * with {@code " / "}.
 */
final class TileKernel {
    static final int LDS_BYTES = 8192;

    private static final int OUTPUT_BYTES = 16384;

    private final String body;
    private final byte[] input;
    private Dimensions workgroups = Dimensions.of(1);
    private int waves = 1;
    private Consumer<Launch> settings = launch -> {};

    TileKernel(String body, byte[] input) {
        this.body = body.replace(" / ", "\n");
        this.input = input;
    }

    /** Its input is dwords that count from 1. */
    TileKernel(String body) {
        this(body, counting());
    }

    private static byte[] counting() {
        ByteBuffer words = ByteBuffer.allocate(OUTPUT_BYTES).order(ByteOrder.LITTLE_ENDIAN);
        while (words.hasRemaining()) {
            words.putInt(words.position() / 4 + 1);
        }
        return words.array();
    }

    TileKernel waves(int count) {
        waves = count;
        return this;
    }

    TileKernel grid(Dimensions size) {
        workgroups = size;
        return this;
    }

    TileKernel launch(Consumer<Launch> more) {
        settings = more;
        return this;
    }

    /** Runs one instruction with these registers from v16 on, and returns them as it leaves them. */
    static int[][] execute(String instruction, int[][] registers) {
        ByteBuffer input = ByteBuffer.allocate(128 * registers.length).order(ByteOrder.LITTLE_ENDIAN);
        StringBuilder loads = new StringBuilder();
        StringBuilder stores = new StringBuilder();
        for (int i = 0; i < registers.length; i++) {
            input.asIntBuffer().put(32 * i, registers[i]);
            loads.append("global_load_b32 v%d, v1, s[4:5] offset:%d\n".formatted(16 + i, 128 * i));
            stores.append("\nglobal_store_b32 v1, v%d, s[6:7] offset:%d".formatted(16 + i, 128 * i));
        }
        TestKernel.Run run = new TileKernel(loads + "s_wait_idle\n" + instruction + stores, input.array()).check();
        assertThat(run.outcome().findings()).isEmpty();
        int[][] after = new int[registers.length][32];
        for (int i = 0; i < after.length; i++) {
            run.buffer().asIntBuffer().get(32 * i, after[i]);
        }
        return after;
    }

    TestKernel.Run run() {
        return run(false);
    }

    TestKernel.Run check() {
        return run(true);
    }

    private TestKernel.Run run(boolean check) {
        Device device = new Device(build());
        Buffer output = device.allocate("the output", new byte[OUTPUT_BYTES]);
        Dimensions global = new Dimensions(32L * waves * workgroups.x(), workgroups.y(), workgroups.z());
        Launch launch = new Launch("test", global, Dimensions.of(32L * waves))
                .arguments(List.of(
                        new KernelArgument.Pointer(device.allocate("the input", input.clone())),
                        new KernelArgument.Pointer(output)))
                .check(check);
        settings.accept(launch);
        return new TestKernel.Run(
                device.run(launch), ByteBuffer.wrap(output.read()).order(ByteOrder.LITTLE_ENDIAN));
    }

    private CodeObject build() {
        String text = """
                .text
                .globl test
                .p2align 8
                .type test,@function
                test:
                s_load_b128 s[4:7], s[0:1], 0
                v_lshlrev_b32 v1, 2, v0
                s_bfe_u32 s2, ttmp8, 0x50019
                s_wait_idle
                %s
                s_endpgm
                .rodata
                .p2align 6
                .amdhsa_kernel test
                .amdhsa_user_sgpr_kernarg_segment_ptr 1
                .amdhsa_system_sgpr_workgroup_id_y 1
                .amdhsa_system_sgpr_workgroup_id_z 1
                .amdhsa_next_free_vgpr 96
                .amdhsa_next_free_sgpr 48
                .amdhsa_named_barrier_count 1
                .amdhsa_group_segment_fixed_size %d
                .end_amdhsa_kernel
                """.formatted(body, LDS_BYTES);
        Assembler assembler = new Assembler(
                Target.of("gfx1250"), Platform.of("amdgcn-amd-amdhsa", Platform.DEFAULT_CODE_OBJECT_VERSION));
        return CodeObject.read(
                "test", assembler.toCodeObject(Source.of("test.s", text)).bytes());
    }
}
