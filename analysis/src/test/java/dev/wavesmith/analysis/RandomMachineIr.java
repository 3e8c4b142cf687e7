package dev.wavesmith.analysis;

import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Target;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Random functions in LLVM's machine IR, on so few registers that most neighbours depend on each other. */
final class RandomMachineIr {
    private static final int REGISTERS = 8;
    private static final String MASKED = ", implicit $exec";
    private static final String FLOAT = ", implicit $mode" + MASKED;

    private final Target target;
    private final Random random;

    RandomMachineIr(Target target, long seed) {
        this.target = target;
        random = new Random(seed);
    }

    /** A module of compute shaders called f0, f1 and so on. */
    String module(int functions) {
        StringBuilder text = new StringBuilder("--- |\n");
        for (int i = 0; i < functions; i++) {
            text.append("  define amdgpu_cs void @f").append(i).append("() { ret void }\n");
        }
        text.append("...\n");
        for (int i = 0; i < functions; i++) {
            text.append("---\nname: f").append(i).append("\nbody: |\n");
            int blocks = 1 + random.nextInt(3);
            for (int block = 0; block < blocks; block++) {
                appendBlock(text, block, blocks);
            }
            text.append("    S_ENDPGM 0\n...\n");
        }
        return text.toString();
    }

    private void appendBlock(StringBuilder text, int block, int blocks) {
        text.append("  bb.").append(block).append(":\n");
        for (int left = 2 + random.nextInt(8); left > 0; left--) {
            text.append("    ").append(instruction()).append('\n');
        }
        if (block + 1 < blocks) {
            text.append("    S_CBRANCH_SCC0 %bb.")
                    .append(1 + random.nextInt(blocks - 1))
                    .append(", implicit $scc\n");
        }
    }

    private String instruction() {
        boolean rdna = target.generation().atLeast(Generation.GFX10);
        String move = " = S_MOV_B" + target.waveSize() + " ";
        String exec = target.waveSize() == 64 ? "$exec" : "$exec_lo";
        return switch (random.nextInt(15)) {
            case 0 -> vector(1) + " = V_MOV_B32_e32 " + scalar(1) + MASKED;
            case 1, 2 -> vector(1) + " = V_ADD_F32_e32 " + vector(1) + ", " + vector(1) + FLOAT;
            case 3 -> vector(1) + " = V_SQRT_F32_e32 " + vector(1) + FLOAT;
            case 4 -> scalar(1) + " = S_MOV_B32 " + scalar(1);
            case 5 -> mask() + move + exec;
            case 6 -> exec + move + mask();
            case 7 -> mask() + " = V_CMP_EQ_U32_e64 0, " + vector(1) + MASKED;
            case 8 -> vector(1) + " = V_CNDMASK_B32_e64 0, " + vector(1) + ", 0, " + vector(1) + ", " + mask() + MASKED;
            case 9 -> scalar(1) + " = V_READLANE_B32 " + vector(1) + ", " + scalar(1);
            case 10 -> scalar(1) + " = S_LOAD_DWORD_IMM " + scalar(2) + ", 0, 0";
            case 11 -> vector(1) + " = GLOBAL_LOAD_DWORD_SADDR " + scalar(2) + ", " + vector(1) + ", 0, 0" + MASKED;
            case 12 -> "GLOBAL_STORE_DWORDX4 " + vector(2) + ", " + vector(4) + ", 0, 0" + MASKED;
            case 13 -> vector(1) + " = DS_READ_B32_gfx9 " + vector(1) + ", 0, 0" + MASKED;
            default ->
                (rdna
                                ? "V_CMPX_EQ_U32_nosdst_e32 0, " + vector(1)
                                : "V_CMPX_EQ_U32_e32 0, " + vector(1) + ", implicit-def $vcc")
                        + ", implicit-def $exec" + MASKED;
        };
    }

    private String mask() {
        return random.nextBoolean() ? scalar(target.waveSize() / 32) : target.waveSize() == 64 ? "$vcc" : "$vcc_lo";
    }

    private String scalar(int dwords) {
        return tuple("sgpr", dwords);
    }

    private String vector(int dwords) {
        return tuple("vgpr", dwords);
    }

    private String tuple(String file, int dwords) {
        int first = random.nextInt(REGISTERS / dwords) * dwords;
        return IntStream.range(first, first + dwords)
                .mapToObj(number -> file + number)
                .collect(Collectors.joining("_", "$", ""));
    }
}
