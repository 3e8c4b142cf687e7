package dev.wavesmith.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.Target;
import dev.wavesmith.isa.Trait;
import dev.wavesmith.isa.Unit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Runs the compiler's switches of VGPR banks on a model of the hardware that shares nothing with the pass. */
class BankSwitchesTest {
    private static final Target TARGET = Target.of("gfx1250");
    private static final List<Role> SLOTS = List.of(Role.SRC0, Role.SRC1, Role.SRC2, Role.DST);
    private static final int ROUNDING_FIELD = 1 | 3 << 11;

    private static Instruction create(Key key) {
        return new Instruction(Objects.requireNonNull(TARGET.instructions().find(key)));
    }

    private static Instruction move(int to, int from) {
        return create(Key.V_MOV_B32).set(Role.DST, Operands.vgpr(to)).set(Role.SRC0, Operands.vgpr(from));
    }

    private static Instruction add(int to, int left, int right) {
        return create(Key.V_ADD_F32)
                .set(Role.DST, Operands.vgpr(to))
                .set(Role.SRC0, Operands.vgpr(left))
                .set(Role.SRC1, Operands.vgpr(right));
    }

    private static List<Instruction> block(Instruction... code) {
        return new ArrayList<>(List.of(code));
    }

    private static List<String> compile(MachineFunction function) {
        new LatePasses(TARGET).run(function);
        return Snippets.listing(function).stream()
                .filter(line -> !line.matches("s_(wait|delay).*"))
                .toList();
    }

    private static Instruction leave() {
        return create(Key.S_SETPC_B64).set(Role.SRC0, Operands.sgpr(30));
    }

    @Test
    void servesNeighboursWithOneSwitchAndReturnsInTheFirstBanks() {
        MachineFunction function = new MachineFunction(MachineFunction.Kind.CALLABLE);
        function.addBlock(block(move(0, 1), move(256, 513), add(257, 514, 1023), leave()));
        assertThat(compile(function))
                .containsExactly(
                        "v_mov_b32_e32 v0, v1",
                        "s_set_vgpr_msb 0x4e",
                        "v_mov_b32_e32 v0 /*v256*/, v1 /*v513*/",
                        "v_add_f32_e32 v1 /*v257*/, v2 /*v514*/, v255 /*v1023*/",
                        "s_set_vgpr_msb 0x4e00",
                        "s_set_pc_i64 s[30:31]");
    }

    @Test
    void switchesBeforeALoopThatNeedsOneSetting() {
        MachineFunction function = new MachineFunction(MachineFunction.Kind.CALLABLE);
        function.addBlock(block(move(0, 1)), 1);
        function.addBlock(block(move(256, 257), create(Key.S_CBRANCH_SCC0)), 1, 2);
        function.addBlock(block(leave()));
        compile(function);
        assertThat(function.block(0))
                .anyMatch(instruction -> instruction.opcode().is(Key.S_SET_VGPR_MSB));
        assertThat(function.block(1))
                .noneMatch(instruction -> instruction.opcode().is(Key.S_SET_VGPR_MSB));
    }

    @Test
    void switchesBeforeALongJumpOrInTheLoopThatItEnters() {
        MachineFunction function = new MachineFunction(MachineFunction.Kind.CALLABLE);
        function.addBlock(block(create(Key.S_CBRANCH_SCC0)), 2, 1);
        function.addBlock(block(jumpByAddress()), 3);
        function.addBlock(block(move(0, 1)), 3);
        function.addBlock(block(move(256, 257), create(Key.S_CBRANCH_SCC0)), 3, 4);
        function.addBlock(block(leave()));
        compile(function);
        assertThat(function.block(1)).last().matches(last -> last.opcode().is(Key.S_SETPC_B64));
    }

    private static Instruction jumpByAddress() {
        return create(Key.S_SETPC_B64).set(Role.SRC0, Operands.sgpr(46));
    }

    @Test
    void keepsSwitchesOutOfAClause() {
        MachineFunction function = Snippets.function(
                TARGET, "s_clause 1\nglobal_load_b32 v2, v0, s[0:1]\nglobal_store_b32 v0, v1, s[0:1]");
        function.block(0).add(0, add(256, 257, 258));
        assertThat(compile(function))
                .containsSequence(
                        "s_set_vgpr_msb 0x4500",
                        "s_clause 0x1",
                        "global_load_b32 v2, v0, s[0:1]",
                        "global_store_b32 v0, v1, s[0:1]");
    }

    @Test
    void selectsTheFirstBanksAgainAfterAnUnknownWriteOfMode() {
        MachineFunction function = new MachineFunction(MachineFunction.Kind.CALLABLE);
        function.addBlock(block(setRounding(), move(0, 1), leave()));
        assertThat(compile(function))
                .containsSequence(
                        "v_nop",
                        "v_nop",
                        "s_setreg_b32 hwreg(HW_REG_WAVE_MODE, 0, 4), s0",
                        "s_nop 0",
                        "s_set_vgpr_msb 0",
                        "v_mov_b32_e32 v0, v1");
    }

    private static Instruction setRounding() {
        return create(Key.S_SETREG_B32).set(Modifier.IMMEDIATE, ROUNDING_FIELD).set(Role.SRC0, Operands.sgpr(0));
    }

    @Test
    void opensAKernelWithAPrefetch() {
        MachineFunction function = new MachineFunction(MachineFunction.Kind.KERNEL);
        function.addBlock(block(create(Key.S_ENDPGM)));
        assertThat(compile(function))
                .containsExactly(
                        "s_mov_b64 s[64:65], 0", "v_nop", "global_prefetch_b8 v0, s[64:65] scope:SCOPE_SE", "s_endpgm");
    }

    @Test
    void givesEveryOperandItsBankOnEveryPath() {
        Random random = new Random(1250);
        LatePasses passes = new LatePasses(TARGET);
        for (int trial = 0; trial < 300; trial++) {
            MachineFunction function = randomFunction(random);
            passes.run(function);
            list(function);
            for (int path = 0; path < 10; path++) {
                walk(function, random);
            }
        }
    }

    /** As llvm-objdump does: straight through the layout, and in the first banks after each branch. */
    private static void list(MachineFunction function) {
        int setting = 0;
        for (int block = 0; block < function.blockCount(); block++) {
            for (Instruction instruction : function.block(block)) {
                if (instruction.opcode().is(Key.S_SET_VGPR_MSB)) {
                    setting = instruction.get(Modifier.IMMEDIATE) & 0xff;
                } else if (instruction.opcode().is(Trait.BRANCH)
                        || instruction.opcode().is(Key.S_SETPC_B64)) {
                    setting = 0;
                } else {
                    checkBanks(instruction, setting);
                }
            }
        }
    }

    private static MachineFunction randomFunction(Random random) {
        MachineFunction function = new MachineFunction(MachineFunction.Kind.CALLABLE);
        int blocks = 2 + random.nextInt(8);
        int banks = 1 + random.nextInt(4);
        for (int block = 0; block < blocks - 1; block++) {
            List<Instruction> code = new ArrayList<>();
            for (int left = random.nextInt(4); left > 0; left--) {
                code.add(randomInstruction(random, banks));
            }
            int kind = random.nextInt(4);
            int target = 1 + random.nextInt(blocks - 1);
            if (kind == 0) {
                function.addBlock(code, block + 1);
            } else {
                code.add(create(kind == 1 ? Key.S_BRANCH : Key.S_CBRANCH_SCC0));
                function.addBlock(code, kind == 1 ? new int[] {target} : new int[] {target, block + 1});
            }
        }
        function.addBlock(block(leave()));
        return function;
    }

    private static Instruction randomInstruction(Random random, int banks) {
        int[] registers = random.ints(4, 0, 256 * banks).toArray();
        return switch (random.nextInt(12)) {
            case 0 -> create(Key.S_SWAPPC_B64).set(Role.DST, Operands.sgpr(30)).set(Role.SRC0, Operands.sgpr(0));
            case 1 -> setRounding();
            case 2, 3 ->
                add(registers[0], registers[1], registers[2])
                        .setOpcode(create(Key.V_FMA_F32).opcode())
                        .set(Role.SRC2, Operands.vgpr(registers[3]));
            case 4, 5, 6 -> add(registers[0], registers[1], registers[2]);
            case 7, 8 -> move(registers[0], 0).set(Role.SRC0, Operands.ZERO);
            default -> move(registers[0], registers[1]);
        };
    }

    private static void walk(MachineFunction function, Random random) {
        int setting = 0;
        Instruction previous = create(Key.S_NOP);
        for (int block = 0, steps = 0; steps < 30; steps++) {
            for (Instruction instruction : function.block(block)) {
                if (instruction.opcode().is(Key.S_SET_VGPR_MSB)) {
                    assertThat(previous.opcode().is(Key.S_SETREG_B32)).isFalse();
                    checkBanks(previous, instruction.get(Modifier.IMMEDIATE) >> 8);
                    setting = instruction.get(Modifier.IMMEDIATE) & 0xff;
                } else if (instruction.opcode().is(Key.S_SETREG_B32)) {
                    setting = random.nextInt(256);
                } else if (instruction.opcode().is(Key.S_SWAPPC_B64)
                        || instruction.opcode().is(Key.S_SETPC_B64)) {
                    assertThat(setting).isZero();
                }
                checkBanks(instruction, setting);
                previous = instruction;
            }
            int[] successors = function.successors(block);
            if (successors.length == 0) {
                return;
            }
            block = successors[random.nextInt(successors.length)];
        }
    }

    private static void checkBanks(Instruction instruction, int setting) {
        for (int slot = 0; instruction.opcode().unit() == Unit.VALU && slot < SLOTS.size(); slot++) {
            int operand = instruction.get(SLOTS.get(slot));
            if (Operands.isVgpr(operand)) {
                assertThat(setting >> 2 * slot & 3).as("%s", instruction).isEqualTo(Operands.number(operand) / 256);
            }
        }
    }
}
