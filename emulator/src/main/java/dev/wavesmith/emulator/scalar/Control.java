package dev.wavesmith.emulator.scalar;

import dev.wavesmith.emulator.Finding;
import dev.wavesmith.emulator.machine.Fault;
import dev.wavesmith.emulator.machine.Operation;
import dev.wavesmith.emulator.machine.ScalarOperand;
import dev.wavesmith.emulator.machine.Settings;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.emulator.numeric.Mode;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.VgprBanks;
import org.jspecify.annotations.Nullable;

/** Branches, waits, traps, messages and hardware registers. */
final class Control {
    private static final int DEBUG_TRAP = 3;

    private static final int MESSAGE_INTERRUPT = 1;
    private static final int MESSAGE_DEALLOCATE_VGPRS = 3;
    private static final int MESSAGE_GET_DOORBELL = 128;
    private static final int MESSAGE_GET_REAL_TIME = 131;
    private static final int MESSAGE_GET_ENGINE = 135;

    private final Instruction instruction;
    private final Settings settings;
    private final int immediate;

    private Control(Instruction instruction, Settings settings) {
        this.instruction = instruction;
        this.settings = settings;
        this.immediate = instruction.get(Modifier.IMMEDIATE);
    }

    static @Nullable Operation bind(Instruction instruction, Settings settings) {
        Control control = new Control(instruction, settings);
        String key = instruction.opcode().key().text();
        Operation operation = control.jump(key);
        if (operation == null) {
            operation = Barriers.bind(instruction, settings);
        }
        if (operation == null) {
            operation = control.synchronisation(key);
        }
        return operation != null ? operation : control.state(key);
    }

    private ScalarOperand operand(Role role) {
        return ScalarOperand.of(instruction, role);
    }

    private @Nullable Operation jump(String key) {
        long distance = 4L * (short) immediate;
        return switch (key) {
            case "s_branch" -> wave -> wave.pc += distance;
            case "s_cbranch_scc0" -> wave -> wave.pc += wave.scc() ? 0 : distance;
            case "s_cbranch_scc1" -> wave -> wave.pc += wave.scc() ? distance : 0;
            case "s_cbranch_vccz" -> wave -> wave.pc += wave.mask(Operands.VCC) == 0 ? distance : 0;
            case "s_cbranch_vccnz" -> wave -> wave.pc += wave.mask(Operands.VCC) != 0 ? distance : 0;
            case "s_cbranch_execz" -> wave -> wave.pc += wave.exec() == 0 ? distance : 0;
            case "s_cbranch_execnz" -> wave -> wave.pc += wave.exec() != 0 ? distance : 0;
            case "s_call_b64", "s_getpc_b64" -> {
                ScalarOperand link = operand(Role.DST);
                yield wave -> {
                    link.write(wave, wave.pc);
                    wave.pc += distance;
                };
            }
            case "s_setpc_b64", "s_swappc_b64" -> {
                ScalarOperand link = operand(Role.DST);
                ScalarOperand target = operand(Role.SRC0);
                yield wave -> {
                    long next = target.read(wave);
                    link.write(wave, wave.pc);
                    wave.pc = next;
                };
            }
            case "s_add_pc_i64" -> {
                ScalarOperand bytes = operand(Role.SRC0);
                yield wave -> wave.pc += bytes.read(wave);
            }
            case "s_endpgm" -> wave -> wave.group.end(wave);
            case "s_trap" -> (immediate & 0xff) == DEBUG_TRAP ? Operation.NOTHING : this::trap;
            case "s_code_end" ->
                wave -> {
                    throw new Fault(
                            Finding.Kind.ILLEGAL_INSTRUCTION,
                            Fault.WHOLE_WAVE,
                            "the wave ran past the end of the code");
                };
            // No debugger is attached, so these are never taken.
            default -> key.startsWith("s_cbranch_cdbg") ? Operation.NOTHING : null;
        };
    }

    private void trap(Wave wave) {
        throw new Fault(Finding.Kind.TRAP, wave.firstLane(), "the kernel aborted with trap " + (immediate & 0xff));
    }

    private @Nullable Operation synchronisation(String key) {
        return switch (key) {
            case "s_sleep", "s_sleep_var", "s_monitor_sleep" -> wave -> wave.state = Wave.State.YIELDING;
            case "s_nop",
                    "s_clause",
                    "s_delay_alu",
                    "s_setprio",
                    "s_setprio_inc_wg",
                    "s_wakeup",
                    "s_version",
                    "s_icache_inv",
                    "s_inst_prefetch",
                    "s_set_inst_prefetch_distance",
                    "s_incperflevel",
                    "s_decperflevel",
                    "s_ttracedata",
                    "s_ttracedata_imm" -> Operation.NOTHING;
            // Every access completes at once. The checks follow the counters.
            default -> key.startsWith("s_wait") ? Operation.NOTHING : null;
        };
    }

    private @Nullable Operation state(String key) {
        return switch (key) {
            case "s_round_mode" -> wave -> HardwareRegisters.setMode(wave, 0xf, immediate);
            case "s_denorm_mode" -> wave -> HardwareRegisters.setMode(wave, 0xf0, immediate << 4);
            case "s_setvskip" -> {
                ScalarOperand bits = operand(Role.SRC0);
                ScalarOperand index = operand(Role.SRC1);
                yield wave -> HardwareRegisters.setMode(
                        wave, Mode.VSKIP, -((int) bits.read(wave) >> (int) index.read(wave) & 1));
            }
            case "s_set_vgpr_msb" -> {
                int banks = VgprBanks.settingOf(instruction);
                yield wave -> wave.banks = banks;
            }
            case "s_get_shader_cycles_u64" -> {
                ScalarOperand result = operand(Role.DST);
                yield wave -> result.write(wave, ++wave.group.clock);
            }
            case "s_getreg_b32" -> HardwareRegisters.get(immediate, operand(Role.DST), settings);
            case "s_setreg_b32", "s_setreg_imm32_b32" ->
                HardwareRegisters.set(instruction, operand(Role.SRC0), settings);
            case "s_sendmsg" -> message();
            case "s_sendmsg_rtn_b32", "s_sendmsg_rtn_b64" -> {
                // A wave is always on the first shader engine.
                boolean asksPlace = immediate == MESSAGE_GET_ENGINE && !settings.isBefore(Generation.GFX12_5);
                if (immediate != MESSAGE_GET_REAL_TIME && immediate != MESSAGE_GET_DOORBELL && !asksPlace) {
                    throw Fault.unsupported("message " + immediate);
                }
                ScalarOperand result = operand(Role.DST);
                yield wave -> result.write(wave, immediate == MESSAGE_GET_REAL_TIME ? ++wave.group.clock : 0);
            }
            case "s_set_gpr_idx_on" -> setIndexing(operand(Role.SRC0), 0xf0ff, true);
            case "s_set_gpr_idx_idx" -> setIndexing(operand(Role.SRC0), 0xff, false);
            case "s_set_gpr_idx_mode" -> setIndexing(ScalarOperand.constant(0), 0xf000, false);
            case "s_set_gpr_idx_off" -> wave -> wave.indexesVgprs = false;
            default -> null;
        };
    }

    private Operation message() {
        if (immediate == MESSAGE_DEALLOCATE_VGPRS && !settings.isBefore(Generation.GFX11)) {
            return Operation.NOTHING;
        }
        if (immediate != MESSAGE_INTERRUPT) {
            throw Fault.unsupported("message " + immediate);
        }
        return wave -> wave.group.interrupt.run();
    }

    /** M0 holds the index in its low byte, and from bit 12 on which operands it applies to. */
    private Operation setIndexing(ScalarOperand index, int changed, boolean turnsOn) {
        return wave -> {
            int bits = ((int) index.read(wave) & 0xff) | immediate << 12;
            wave.scalar[Operands.M0] = (wave.scalar[Operands.M0] & ~changed) | (bits & changed);
            if (turnsOn) {
                wave.indexesVgprs = true;
                wave.state = Wave.State.YIELDING;
            }
        };
    }
}
