package dev.wavesmith.emulator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wavesmith.assembler.Assembler;
import dev.wavesmith.base.Source;
import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.codeobject.Platform;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Target;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * A small kernel written in assembly, for any processor.
 *
 * <p>Its body starts with the work-item's index in v0, four times that in v1, the workgroup's index in s2, and the
 * address of a zeroed buffer in s[4:5], which is also the descriptor s[4:7]. Lines may be joined with {@code " / "}.
 */
final class TestKernel {
    /** Stores v2 at each work-item's place in the buffer. */
    static final String STORE = " / buffer_store_dword v2, v1, s[4:7], s3 offen / ";

    private static final int BUFFER_BYTES = 4096;

    /** The outcome, and the buffer afterwards. */
    record Run(Outcome outcome, ByteBuffer buffer) {
        int word(int index) {
            return buffer.getInt(4 * index);
        }

        List<Finding.Kind> kinds() {
            return outcome.findings().stream().map(Finding::kind).toList();
        }

        Finding onlyFinding() {
            assertThat(outcome.findings()).hasSize(1);
            return outcome.findings().get(0);
        }
    }

    private final Target target;
    private final String body;
    private final Map<String, Integer> directives = new TreeMap<>();
    private Dimensions globalSize;
    private Dimensions localSize;
    private Consumer<Launch> settings = launch -> {};

    /** {@code processor} may end in {@code :w64}. */
    TestKernel(String processor, String body) {
        this.target = Target.of(processor.replace(":w64", ""), processor.endsWith(":w64") ? "+wavefrontsize64" : "");
        this.body = body.replace(" / ", "\n");
        this.globalSize = Dimensions.of(target.waveSize());
        this.localSize = globalSize;
        directives.putAll(Map.of("user_sgpr_kernarg_segment_ptr", 1, "next_free_vgpr", 64, "next_free_sgpr", 32));
        directives.put("float_denorm_mode_32", 3);
        if (target.has(Feature.GFX90A_INSTS)) {
            directives.put("accum_offset", 48);
        }
    }

    /** Sets a {@code .amdhsa_} directive. */
    TestKernel with(String directive, int value) {
        directives.put(directive, value);
        return this;
    }

    TestKernel lds(int bytes) {
        return with("group_segment_fixed_size", bytes);
    }

    TestKernel scratch(int bytes) {
        return with("private_segment_fixed_size", bytes).with("enable_private_segment", 1);
    }

    TestKernel size(int workgroups, int workItems) {
        return size(Dimensions.of((long) workgroups * workItems), Dimensions.of(workItems));
    }

    TestKernel size(Dimensions global, Dimensions local) {
        globalSize = global;
        localSize = local;
        return this;
    }

    TestKernel launch(Consumer<Launch> more) {
        settings = more;
        return this;
    }

    /** Adds an observer that must see every step, so that nothing is fused and no short cut is taken. */
    TestKernel stepByStep() {
        return launch(launch -> launch.watchStores(new StoreWatch() {
            @Override
            public boolean wants(long address, int size) {
                return false;
            }

            @Override
            public void stored(Finding.Site site) {}
        }));
    }

    Run run() {
        return run(false);
    }

    Run check() {
        return run(true);
    }

    /** Runs the body and returns what it leaves in v2, for each work-item. */
    static int[] lanes(String processor, String body) {
        TestKernel kernel = new TestKernel(processor, body + " / s_waitcnt 0" + STORE).lds(1024);
        Run run = kernel.run();
        assertThat(run.outcome.findings()).isEmpty();
        int[] values = new int[kernel.target.waveSize()];
        Arrays.setAll(values, run::word);
        return values;
    }

    private Run run(boolean check) {
        Device device = new Device(build());
        Buffer buffer = device.allocate("the buffer", new byte[BUFFER_BYTES]);
        Launch launch = new Launch("test", globalSize, localSize)
                .arguments(List.of(new KernelArgument.Pointer(buffer)))
                .check(check);
        settings.accept(launch);
        return new Run(device.run(launch), ByteBuffer.wrap(buffer.read()).order(ByteOrder.LITTLE_ENDIAN));
    }

    CodeObject build() {
        StringBuilder text = new StringBuilder("""
                .text
                .globl test
                .p2align 8
                .type test,@function
                test:
                s_load_dwordx2 s[4:5], s[0:1], 0
                s_mov_b32 s3, 0
                s_mov_b32 s6, -1
                s_mov_b32 s7, 0x30027fac
                v_lshlrev_b32 v1, 2, v0
                s_waitcnt 0
                """);
        if (target.has(Feature.WIDE_BUFFER_RECORDS)) {
            text.append("s_mov_b32 s7, 0\n");
        }
        text.append(body).append("\ns_endpgm\n.rodata\n.p2align 6\n.amdhsa_kernel test\n");
        directives.forEach((name, value) -> text.append(".amdhsa_" + name + " " + value + "\n"));
        text.append(".end_amdhsa_kernel\n");
        // gfx1250 has no s_waitcnt.
        String source = target.has(Feature.VGPR_BANKS)
                ? text.toString().replace("s_waitcnt 0", "s_wait_idle")
                : text.toString();
        Assembler assembler =
                new Assembler(target, Platform.of("amdgcn-amd-amdhsa", Platform.DEFAULT_CODE_OBJECT_VERSION));
        return CodeObject.read(
                "test", assembler.toCodeObject(Source.of("test.s", source)).bytes());
    }
}
