package dev.wavesmith.emulator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wavesmith.base.ByteSink;
import dev.wavesmith.emulator.dispatch.Semantics;
import dev.wavesmith.emulator.machine.Fault;
import dev.wavesmith.emulator.machine.Operation;
import dev.wavesmith.emulator.machine.Settings;
import dev.wavesmith.emulator.vector.LaneOperation;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Fused loops and the short cut for LDS against single steps under an observer, which take neither. */
class FusionTest {
    private static final String FUSE_AFTER = "wavesmith.emulator.fuseAfter";
    private static final int PROGRAMS = Integer.getInteger("programs", 15);

    // Programs compute in these registers, and in s16 to s23 and VCC.
    private static final int FIRST = 8;
    private static final int COUNT = 12;

    private static final int[] SPECIALS = {
        0,
        0x80000000,
        1,
        0x807fffff,
        0x3f800000,
        0x7f800000,
        0xff800000,
        0x7fc00123,
        0xffa00456,
        0x7ff00001,
        0x7d017e02,
        -1
    };

    /** V is a VGPR, W a pair, Q four, S an SGPR, M a lane mask, X any source, and N a small multiple of four. */
    private static final String[] COMMON = {
        "v_fma_f32 #V, #X, #V, #V",
        "v_fma_f32 #V, -#V, #V, |#V|",
        "v_add_f32 #V, #X, #V",
        "v_subrev_f32 #V, #X, #V",
        "v_mul_f32 #V, #X, #V",
        "v_fma_f64 #W, #W, #W, #W",
        "v_mul_f64 #W, #W, #W",
        "v_cvt_f64_f32 #W, #V / v_cvt_f32_f64 #V, #W",
        "v_mov_b32 #V, #X",
        "v_cmp_lt_f32 #M, #V, #V",
        "v_cmp_lt_u32 #M, #X, #V",
        "v_cndmask_b32 #V, #V, #V, #M",
        "v_add_co_u32 #V, #M, #V, #V",
        "v_mad_u64_u32 #W, #M, #V, #V, #W",
        "v_readfirstlane_b32 #S, #V",
        "v_mov_b32 #V, #V row_shr:1",
        "s_add_u32 #S, #S, #S",
        "s_cselect_b32 #S, vcc_lo, #S",
        "s_mov_b32 vcc_lo, #S",
        "s_mov_b32 exec_lo, #S",
        "s_mov_b32 exec_lo, -1",
        "s_cbranch_vccz 1 / v_mov_b32 #V, 7",
        "v_and_b32 v3, 0x3fc, #V / ds_read_b32 #V, v3 offset:#N",
        "ds_read2_b32 #W, v1 offset0:#N offset1:#N",
        "v_and_b32 v3, 0x41f, #V / ds_read_b64 #W, v3 offset:#N",
        "v_and_b32 v8, 0x7fc, v8 / ds_read2_b64 v[8:11], v8 offset1:#N",
        "v_and_b32 v3, 0x7fc, #V / ds_write2_b32 v3, #V, #V offset1:#N",
        "ds_write_b64 v1, #W offset:#N",
        "v_and_b32 v3, 0x7ff, #V / global_load_dwordx4 #Q, v3, s[4:5] offset:#N",
        "global_load_sbyte #V, v1, s[4:5] offset:#N",
        "global_load_ushort #V, v1, s[4:5] offset:#N",
        "v_mov_b32 v4, s4 / v_mov_b32 v5, s5 / v_or_b32 v4, v4, v1 / global_load_dword #V, v[4:5], off",
    };

    @AfterEach
    void restore() {
        System.clearProperty(FUSE_AFTER);
    }

    @ParameterizedTest
    @ValueSource(strings = {"gfx900", "gfx950", "gfx1030", "gfx1100:w64", "gfx1100", "gfx1200"})
    void fusedCodeGivesTheSameBits(String processor) {
        Target target = Target.of(processor.replace(":w64", ""), processor.endsWith(":w64") ? "+wavefrontsize64" : "");
        for (int seed = 0; seed < PROGRAMS; seed++) {
            Random random = new Random(31L * seed + processor.hashCode());
            String body = program(target, random);
            TestKernel kernel = new TestKernel(processor, body)
                    .lds(1024)
                    .with("float_denorm_mode_32", random.nextInt(3) == 0 ? random.nextInt(4) : 3)
                    .with("float_round_mode_32", random.nextInt(5) == 0 ? random.nextInt(4) : 0);
            TestKernel.Run fused = fused(kernel);
            TestKernel.Run plain = stepped(kernel);
            assertThat(plain.outcome().findings()).as(body).isEmpty();
            assertThat(fused.buffer().array())
                    .as("seed %d: %s", seed, body)
                    .isEqualTo(plain.buffer().array());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"gfx900", "gfx950", "gfx1100", "gfx1200"})
    void checksFindTheSameInFusedCode(String processor) {
        for (int seed = 0; seed < PROGRAMS; seed++) {
            String body = program(Target.of(processor, ""), new Random(37L * seed + processor.hashCode()));
            // Without waits nearly every program has findings.
            String waits = processor.equals("gfx1200") ? "s_wait_loadcnt_dscnt 0" : "s_waitcnt 0";
            body = seed % 3 == 0 ? body : body.replaceAll("(?m)^.*(ds_|global_load).*$", "$0 / " + waits);
            TestKernel kernel = new TestKernel(processor, body).lds(1024);
            System.setProperty(FUSE_AFTER, "0");
            TestKernel.Run fused = kernel.check();
            TestKernel.Run plain = kernel.stepByStep().check();
            assertThat(fused.outcome().findings())
                    .as("seed %d: %s", seed, body)
                    .isEqualTo(plain.outcome().findings());
            assertThat(fused.buffer().array())
                    .as("seed %d: %s", seed, body)
                    .isEqualTo(plain.buffer().array());
        }
    }

    /** The checks let a loop's loads be fused once they repeat, as long as LDS holds no new junk. */
    @ParameterizedTest
    @ValueSource(strings = {"s_barrier", "s_nop 0"})
    void checksFindTheSameInATiledLoop(String secondBarrier) {
        TestKernel kernel = new TestKernel("gfx900", """
                s_mov_b32 m0, -1 / s_mov_b32 s16, 6 / v_and_b32 v3, 0x1c0, v1 / v_cvt_f32_u32 v2, v0
                again: / ds_write_b32 v1, v2 / s_waitcnt 0 / s_barrier
                ds_read2_b32 v[8:9], v3 offset1:1 / ds_read2_b32 v[10:11], v3 offset0:2 offset1:3
                v_xor_b32 v4, 0x100, v1 / s_waitcnt 0 / s_branch 0
                ds_read2_b32 v[12:13], v3 offset0:4 offset1:5 / ds_read2_b32 v[14:15], v3 offset0:6 offset1:7
                ds_read_b32 v16, v4 / s_waitcnt 0
                v_add_f32 v2, v12, v8 / v_fma_f32 v2, v13, 0.5, v2 / v_add_f32 v2, v15, v2 / v_sub_f32 v2, v2, v16
                %s / s_sub_u32 s16, s16, 1 / s_cmp_lg_u32 s16, 0 / s_cbranch_scc1 again
                """.formatted(secondBarrier) + TestKernel.STORE)
                .lds(512)
                .size(1, 128);
        System.setProperty(FUSE_AFTER, "0");
        TestKernel.Run fused = kernel.check();
        TestKernel.Run plain = kernel.stepByStep().check();
        assertThat(plain.kinds().isEmpty()).isEqualTo(secondBarrier.equals("s_barrier"));
        assertThat(fused.outcome().findings()).isEqualTo(plain.outcome().findings());
        assertThat(fused.buffer().array()).isEqualTo(plain.buffer().array());
    }

    /** Rows that neighbours share, share in part or do not, that are misaligned, or that run off the end of LDS. */
    @ParameterizedTest
    @ValueSource(ints = {0, 0xc0, 0xf0, 0xf8, 0xfc, 0x2c1, 0x3f0})
    void dotProductsGiveTheSameBits(int rowMask) {
        for (String exec : List.of("-1", "0x7ffffffe", "0xff0f", "0")) {
            for (int valueMask : new int[] {0xbfffffff, -1}) {
                TestKernel kernel = new TestKernel(
                                "gfx900",
                                """
                        s_mov_b32 m0, -1 / s_mov_b32 s16, 0x9e3779b1 / v_mul_lo_u32 v2, s16, v0 / v_and_b32 v2, %d, v2
                        v_writelane_b32 v2, -1, 41 / ds_write2st64_b32 v1, v0, v2 offset0:2 offset1:3
                        v_mul_lo_u32 v3, s16, v2 / v_and_b32 v3, 0xbfffffff, v3
                        ds_write2st64_b32 v1, v3, v2 offset1:1
                        v_mul_u32_u24 v3, %d, v0 / v_and_b32 v3, %d, v3
                        s_mov_b32 exec_lo, %s / s_cmp_eq_u32 exec_lo, -1 / s_cselect_b32 exec_hi, -1, 0 / s_branch 0
                        ds_read2_b32 v[8:9], v3 offset0:4 offset1:5 / ds_read2_b32 v[10:11], v3 offset0:6 offset1:7
                        ds_read2st64_b32 v[12:13], v1 offset1:1
                        v_fma_f32 v2, v8, v12, v2 / v_mul_f32 v3, v9, v13 / v_fma_f32 v2, v10, v3, v2
                        v_sub_f32 v2, v11, v2 / s_branch 0
                        s_mov_b64 exec, -1 / buffer_store_dword v3, v1, s[4:7], s3 offen offset:256
                        """.formatted(valueMask, rowMask > 0xff ? 16 : 4, rowMask, exec) + TestKernel.STORE)
                        .lds(1024);
                TestKernel.Run fused = fused(kernel);
                assertThat(fused.outcome().findings()).isEmpty();
                assertThat(fused.buffer().array())
                        .as("exec %s, values %x", exec, valueMask)
                        .isEqualTo(stepped(kernel).buffer().array());
            }
        }
    }

    @Test
    void faultIsThatOfTheFirstInstructionAndNotOfTheFirstLane() {
        TestKernel kernel = new TestKernel("gfx1100", """
                v_lshlrev_b32 v2, 8, v0
                s_nop 0
                global_load_b32 v3, v2, s[4:5]
                v_lshlrev_b32 v2, 12, v0
                global_load_b32 v4, v2, s[4:5]
                """);
        Finding fused = fused(kernel).onlyFinding();
        assertThat(fused.detail()).contains("offset 4096 ");
        assertThat(fused.site().toString()).contains("global_load_b32 v3");
        assertThat(fused).isEqualTo(stepped(kernel).onlyFinding());
    }

    @Test
    void registerIsKeptUnderItsOtherName() {
        TestKernel kernel = new TestKernel(
                "gfx942",
                "v_mov_b32 v48, 5 / v_mov_b32 v3, 1 / s_branch 0 / v_accvgpr_read_b32 v2, a0" + TestKernel.STORE);
        assertThat(fused(kernel).word(9)).isEqualTo(5);
    }

    @Test
    void resultIsTheFirstNaN() {
        TestKernel kernel = new TestKernel(
                "gfx1100",
                "v_mov_b32 v3, 0x7f800001 / v_mov_b32 v4, 0xffc00002 / v_fma_f32 v2, 1.0, v3, v4" + TestKernel.STORE);
        assertThat(fused(kernel).word(0)).isEqualTo(0x7fc00001);
        assertThat(stepped(kernel).word(0)).isEqualTo(0x7fc00001);
    }

    private static TestKernel.Run fused(TestKernel kernel) {
        System.setProperty(FUSE_AFTER, "0");
        return kernel.run();
    }

    private static TestKernel.Run stepped(TestKernel kernel) {
        return kernel.stepByStep().run();
    }

    /** Fills registers and memory, goes three times round a random loop, and stores some of the registers. */
    private static String program(Target target, Random random) {
        List<String> lines = new ArrayList<>();
        for (int i = 0; i < COUNT; i++) {
            String register = "v" + (FIRST + i);
            lines.add("s_mov_b32 s16, %d / v_mul_lo_u32 %s, s16, v0".formatted(random.nextInt(), register));
            for (int specials = random.nextInt(4); specials > 0; specials--) {
                int special = SPECIALS[random.nextInt(SPECIALS.length)];
                lines.add("s_mov_b32 s16, %d / v_writelane_b32 %s, s16, %d"
                        .formatted(special, register, 20 + random.nextInt(8)));
            }
            lines.add(store(i, register));
        }
        lines.add("s_mov_b32 s30, 3 / again:");
        for (int count = 5 + random.nextInt(40); count > 0; count--) {
            lines.add(random.nextInt(3) == 0 ? anyLaneOperation(target, random) : common(target, random));
        }
        lines.add("s_sub_u32 s30, s30, 1 / s_cmp_lg_u32 s30, 0 / s_cbranch_scc1 again / s_mov_b64 exec, -1");
        for (int i = 0; i < COUNT; i++) {
            lines.add(random.nextInt(3) == 0 ? "" : store(i, "v" + (FIRST + i)));
        }
        List<String> scalars = List.of("s16", "s17", "s18", "s19", "s20", "s21", "s22", "s23", "vcc_lo", "vcc_hi");
        for (String scalar : scalars) {
            lines.add("v_writelane_b32 v1, " + scalar + ", " + scalars.indexOf(scalar));
        }
        lines.add("v_mov_b32 v2, v1 / v_lshlrev_b32 v1, 2, v0 / " + store(COUNT, "v2"));
        return String.join("\n", lines);
    }

    private static String store(int row, String register) {
        return "buffer_store_dword " + register + ", v1, s[4:7], s3 offen offset:" + 256 * row;
    }

    private static String common(Target target, Random random) {
        String template = COMMON[random.nextInt(COMMON.length)];
        if (random.nextInt(8) == 0 && target.has(Feature.GFX90A_INSTS)) {
            template = "v_pk_fma_f32 #W, #W, #W, #W op_sel:[1,0,0]";
        } else if (random.nextInt(8) == 0
                && target.waveSize() == 32
                && target.generation().atLeast(Generation.GFX11)) {
            template = "v_dual_mov_b32 v8, v9 :: v_dual_mov_b32 v9, v8";
        }
        return Pattern.compile("#(.)").matcher(template).replaceAll(match -> operand(match.group(1), target, random));
    }

    private static String operand(String kind, Target target, Random random) {
        int even = FIRST + 2 * random.nextInt(COUNT / 2 - 1);
        int pair = 16 + 2 * random.nextInt(4);
        return switch (kind) {
            case "V" -> "v" + (FIRST + random.nextInt(COUNT));
            case "W" -> "v[" + even + ":" + (even + 1) + "]";
            case "Q" -> "v[" + even + ":" + (even + 3) + "]";
            case "S" -> "s" + (16 + random.nextInt(8));
            case "N" -> String.valueOf(4 * random.nextInt(8));
            case "X" -> List.of("1.0", "0", "vcc_lo", "s17", "v8", "v9").get(random.nextInt(6));
            default ->
                target.waveSize() == 32
                        ? random.nextBoolean() ? "vcc_lo" : "s" + pair
                        : random.nextBoolean() ? "vcc" : "s[" + pair + ":" + (pair + 1) + "]";
        };
    }

    /** Any opcode with any modifiers, as its bytes. */
    private static String anyLaneOperation(Target target, Random random) {
        while (true) {
            Instruction instruction = RandomInstructionsTest.randomInstruction(target, random);
            if (instruction == null || instruction.dualY() != null) {
                continue;
            }
            for (Role role : List.of(Role.DST, Role.SDST, Role.SRC0, Role.SRC1, Role.SRC2)) {
                int code = instruction.get(role);
                if (Operands.isVector(code)) {
                    int number = FIRST + random.nextInt(COUNT - 1);
                    instruction.set(role, Operands.vgpr(instruction.dwords(role) > 1 ? number & ~1 : number));
                } else if (Operands.isSgpr(code)) {
                    instruction.set(role, 16 + 2 * random.nextInt(4));
                }
            }
            if (instruction.check() == null && isLaneOperation(instruction, target)) {
                ByteSink bytes = new ByteSink();
                instruction.encode(bytes);
                List<String> numbers = new ArrayList<>();
                for (int i = 0; i < bytes.size(); i++) {
                    numbers.add(String.valueOf(bytes.array()[i] & 0xff));
                }
                return ".byte " + String.join(", ", numbers) + " ; " + instruction;
            }
        }
    }

    private static boolean isLaneOperation(Instruction instruction, Target target) {
        try {
            Operation operation = Semantics.bind(instruction, new Settings(target, 0, 0));
            return operation instanceof LaneOperation;
        } catch (Fault unsupported) {
            return false;
        }
    }
}
