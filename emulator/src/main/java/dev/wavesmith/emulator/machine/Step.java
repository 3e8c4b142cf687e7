package dev.wavesmith.emulator.machine;

import dev.wavesmith.base.ByteSink;
import dev.wavesmith.emulator.Statistics;
import dev.wavesmith.emulator.numeric.Mode;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.VgprBanks;
import org.jspecify.annotations.Nullable;

/**
 * A decoded instruction.
 *
 * @param id dense within a kernel, so that a few bits can name the step
 * @param instruction null where the bytes hold none
 * @param category the ordinal of its class in the statistics
 * @param registers every register that it reads and then those that it only writes, each as its operand code plus the flags below
 * @param banks the setting of {@link VgprBanks} that it was decoded for; the instruction holds the real registers
 */
public record Step(
        int id,
        long address,
        int size,
        @Nullable Instruction instruction,
        Operation operation,
        int category,
        int[] registers,
        int banks) {
    public static final int CODE_MASK = 0x7ff;
    public static final int READ = 0x800;
    public static final int WRITTEN = 0x1000;
    /** Only that half of a VGPR is meant. */
    public static final int LOW_HALF = 0x2000;

    public static final int HIGH_HALF = 0x4000;

    public static String registerName(int code) {
        return switch (code) {
            case Operands.VCC -> "vcc_lo";
            case Operands.VCC_HI -> "vcc_hi";
            case Operands.EXEC -> "exec_lo";
            case Operands.EXEC_HI -> "exec_hi";
            case Operands.FLAT_SCRATCH -> "flat_scratch_lo";
            case Operands.FLAT_SCRATCH_HI -> "flat_scratch_hi";
            case Operands.M0 -> "m0";
            case Operands.SCC -> "scc";
            default -> {
                String file = Operands.isAgpr(code)
                        ? "a"
                        : Operands.isVgpr(code) ? "v" : Operands.isTtmp(code) ? "ttmp" : "s";
                yield file + Operands.number(code);
            }
        };
    }

    /** The same step, done another way. */
    public Step with(Operation other) {
        return new Step(id, address, size, instruction, other, category, registers, banks);
    }

    public boolean setsBanks() {
        return instruction != null && instruction.opcode().is(Key.S_SET_VGPR_MSB);
    }

    /** The setting for the next step, unless this one writes MODE. */
    public int banksAfter() {
        return instruction != null && setsBanks() ? VgprBanks.settingOf(instruction) : banks;
    }

    /** That can depend on the kernel's descriptor, so such a step's operation is not shared with other kernels. */
    public boolean mayAlwaysFault() {
        return category == Statistics.Category.OTHER.ordinal();
    }

    /** Whether it may use the program counter or change the wave's state, or always faults. */
    public boolean endsStretch() {
        if (operation == Operation.SKIPPED) {
            return false;
        }
        if (instruction == null
                || mayAlwaysFault()
                || category == Statistics.Category.BRANCH.ordinal()
                || category == Statistics.Category.BARRIER.ordinal()) {
            return true;
        }
        return switch (instruction.opcode().key()) {
            case DS_GWS_BARRIER,
                    DS_GWS_SEMA_P,
                    S_GETPC_B64,
                    S_CALL_B64,
                    S_SLEEP,
                    S_SLEEP_VAR,
                    S_MONITOR_SLEEP,
                    S_SETREG_B32,
                    S_SETREG_IMM32_B32,
                    S_SETVSKIP,
                    S_SET_GPR_IDX_ON,
                    S_SET_GPR_IDX_OFF,
                    S_SET_GPR_IDX_IDX,
                    S_SET_GPR_IDX_MODE -> true;
            // MODE shows the banks, which a stretch keeps up only for its end.
            case S_GETREG_B32 -> (instruction.get(Modifier.IMMEDIATE) & 63) == Mode.REGISTER;
            default -> false;
        };
    }

    public boolean writesExec() {
        for (int entry : registers) {
            if ((entry & WRITTEN) != 0 && (entry & CODE_MASK & ~1) == Operands.EXEC) {
                return true;
            }
        }
        return instruction != null && instruction.opcode().writesImplicitly(Operands.EXEC);
    }

    public String text() {
        if (instruction == null) {
            return "(no instruction)";
        }
        ByteSink text = new ByteSink();
        instruction.print(text);
        return text.toString();
    }
}
