package dev.wavesmith.emulator.vector;

import dev.wavesmith.emulator.machine.Elements;
import dev.wavesmith.emulator.machine.Fault;
import dev.wavesmith.emulator.machine.Junk;
import dev.wavesmith.emulator.machine.Operation;
import dev.wavesmith.emulator.machine.ScalarOperand;
import dev.wavesmith.emulator.machine.Settings;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.isa.Encoding;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.ValueType;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Vector instructions that are no function of one lane: they move data between lanes, files or indexed registers. */
final class LaneInstructions {
    private final Instruction instruction;
    private final int destination;
    private final int source;

    private LaneInstructions(Instruction instruction) {
        this.instruction = instruction;
        this.destination = instruction.get(Role.DST);
        this.source = instruction.get(Role.SRC0);
    }

    static @Nullable Operation bind(Instruction instruction, Settings settings) {
        LaneInstructions binder = new LaneInstructions(instruction);
        String key = instruction.opcode().key().text();
        return switch (key) {
            case "v_nop", "v_clrexcp", "v_pipeflush" -> Operation.NOTHING;
            case "v_readlane_b32", "v_readfirstlane_b32" -> binder.readLane();
            case "v_writelane_b32" -> binder.writeLane();
            case "v_swap_b32", "v_swap_b16" -> binder.swap(key.endsWith("16") ? 16 : 32);
            case "v_permlane16_b32", "v_permlane16_var_b32" -> binder.permuteRows(0);
            case "v_permlanex16_b32", "v_permlanex16_var_b32" -> binder.permuteRows(16);
            case "v_permlane64_b32" -> binder.swapHalves();
            case "v_permlane16_swap_b32" -> binder.swapRows(16, !settings.isBefore(Generation.GFX12_5));
            case "v_permlane32_swap_b32" -> binder.swapRows(32, false);
            case "v_permlane_bcast_b32" -> binder.permuteGroups((place, pick, width) -> pick & (width - 1));
            case "v_permlane_up_b32" ->
                binder.permuteGroups((place, pick, width) -> place >= pick ? place - pick : place);
            case "v_permlane_down_b32" ->
                binder.permuteGroups((place, pick, width) -> place + pick < width ? place + pick : place);
            case "v_permlane_xor_b32" -> binder.permuteByMask();
            case "v_movreld_b32", "v_movrels_b32", "v_movrelsd_b32", "v_movrelsd_2_b32", "v_swaprel_b32" ->
                binder.moveRelative(key);
            case "v_mqsad_u32_u8" -> binder.slidingDifferences();
            default -> key.startsWith("v_s_") ? binder.pseudoScalar(Key.of(key.substring(2)), settings) : null;
        };
    }

    private ScalarOperand scalar(Role role) {
        return ScalarOperand.of(instruction, role);
    }

    private Operation readLane() {
        if (!Operands.isVector(source)) {
            throw Fault.unsupported("reading a lane of anything but a vector register");
        }
        ScalarOperand result = scalar(Role.DST);
        if (!instruction.opcode().has(Role.SRC1)) {
            return wave -> result.write(wave, wave.vector[source][wave.firstLane()]);
        }
        ScalarOperand lane = scalar(Role.SRC1);
        return wave -> result.write(wave, wave.vector[source][(int) lane.read(wave) & (wave.lanes - 1)]);
    }

    private Operation writeLane() {
        ScalarOperand value = scalar(Role.SRC0);
        ScalarOperand lane = scalar(Role.SRC1);
        return wave -> wave.vector[destination][(int) lane.read(wave) & (wave.lanes - 1)] = (int) value.read(wave);
    }

    private Operation swap(int width) {
        int sourceHalf = instruction.get(Modifier.OP_SEL) & 1;
        int destinationHalf = instruction.get(Modifier.OP_SEL) >> 3 & 1;
        return wave -> {
            for (long rest = wave.exec(); rest != 0; rest &= rest - 1) {
                int lane = Long.numberOfTrailingZeros(rest);
                long first = Elements.get(wave, source, lane, sourceHalf, width);
                long second = Elements.get(wave, destination, lane, destinationHalf, width);
                Elements.put(wave, source, lane, sourceHalf, width, second);
                Elements.put(wave, destination, lane, destinationHalf, width, first);
            }
        };
    }

    /** Each lane picks a lane of its own row or, with {@code across} 16, of the neighbouring one. */
    private Operation permuteRows(int across) {
        int selectors = instruction.get(Role.SRC1);
        boolean perLane = Operands.isVector(selectors);
        ScalarOperand low = perLane ? ScalarOperand.constant(0) : scalar(Role.SRC1);
        ScalarOperand high = scalar(Role.SRC2);
        boolean fetchesInactive = (instruction.get(Modifier.OP_SEL) & 1) != 0;
        boolean zeroesInvalid = (instruction.get(Modifier.OP_SEL) & 2) != 0;
        return wave -> {
            long exec = wave.exec();
            long pattern = low.read(wave) | high.read(wave) << 32;
            int[] before = snapshot(wave, source);
            for (long rest = exec; rest != 0; rest &= rest - 1) {
                int lane = Long.numberOfTrailingZeros(rest);
                int column = perLane ? wave.vector[selectors][lane] : (int) (pattern >>> 4 * (lane & 15));
                int other = ((lane & ~15) ^ across) | (column & 15);
                if (fetchesInactive || (exec >>> other & 1) != 0) {
                    wave.vector[destination][lane] = before[other];
                } else if (zeroesInvalid) {
                    wave.vector[destination][lane] = 0;
                }
            }
        };
    }

    /** The function gives the place in its group that a lane reads, from its own, the second source and the width. */
    private Operation permuteGroups(LaneFunction place) {
        return permute((lane, pick, width) -> (lane & -width) + place.apply(lane & (width - 1), pick, width));
    }

    /** A lane may read an earlier group, but not a later one. */
    private Operation permuteByMask() {
        return permute((lane, mask, width) -> (lane ^ mask) < (lane & -width) + width ? lane ^ mask : lane);
    }

    /** The function gives the lane to read, which need not be active. A width that is no power of two gives junk. */
    private Operation permute(LaneFunction sourceLane) {
        ScalarOperand pick = scalar(Role.SRC1);
        ScalarOperand groupWidth = scalar(Role.SRC2);
        return wave -> {
            int[] before = snapshot(wave, source);
            long width = groupWidth.read(wave);
            boolean isDefined = Long.bitCount(width) == 1 && width <= wave.lanes;
            for (long rest = wave.exec(); rest != 0; rest &= rest - 1) {
                int lane = Long.numberOfTrailingZeros(rest);
                wave.vector[destination][lane] =
                        isDefined ? before[(int) sourceLane.apply(lane, pick.read(wave), width)] : Junk.word(lane);
            }
        };
    }

    private Operation swapHalves() {
        return wave -> {
            int[] before = snapshot(wave, source);
            for (long rest = wave.lanes == 64 ? wave.exec() : 0; rest != 0; rest &= rest - 1) {
                int lane = Long.numberOfTrailingZeros(rest);
                wave.vector[destination][lane] = before[lane ^ 32];
            }
        };
    }

    /** Swaps the odd groups of the destination's lanes with the even groups of the source's. */
    private Operation swapRows(int groupSize, boolean alwaysFetches) {
        boolean fetchesInactive = alwaysFetches || instruction.get(Modifier.FETCH_INACTIVE) != 0;
        boolean zeroesInvalid = instruction.get(Modifier.BOUND_CTRL) != 0;
        return wave -> {
            long exec = wave.exec();
            int[] before = snapshot(wave, source);
            int[] destinationBefore = wave.vector[destination].clone();
            for (long rest = exec; rest != 0; rest &= rest - 1) {
                int lane = Long.numberOfTrailingZeros(rest);
                int other = lane ^ groupSize;
                boolean odd = (lane & groupSize) != 0;
                if (fetchesInactive || (exec >>> other & 1) != 0) {
                    wave.vector[odd ? destination : source][lane] = odd ? before[other] : destinationBefore[other];
                } else if (zeroesInvalid) {
                    wave.vector[odd ? destination : source][lane] = 0;
                }
            }
        };
    }

    private static int[] snapshot(Wave wave, int register) {
        System.arraycopy(wave.vector[register], 0, wave.vector[0], 0, wave.lanes);
        return wave.vector[0];
    }

    private Operation moveRelative(String key) {
        Encoding encoding = instruction.opcode().encoding();
        if (encoding != encoding.base() || instruction.get(Modifier.NEG) != 0 || instruction.get(Modifier.ABS) != 0) {
            throw Fault.unsupported("an indexed move with DPP, SDWA or modifiers");
        }
        boolean swaps = key.equals("v_swaprel_b32");
        boolean twoIndexes = swaps || key.equals("v_movrelsd_2_b32");
        boolean indexesSource = !key.equals("v_movreld_b32");
        boolean indexesDestination = !key.equals("v_movrels_b32");
        ScalarOperand uniform = Operands.isVector(source) ? null : scalar(Role.SRC0);
        return wave -> {
            long m0 = wave.scalar[Operands.M0] & 0xffffffffL;
            long exec = wave.exec();
            if (exec == 0) {
                return;
            }
            int[] from = wave.vector[0];
            if (uniform != null) {
                Arrays.fill(from, (int) uniform.read(wave));
            } else {
                from = wave.indexedVgpr(source, twoIndexes ? m0 & 0x3ff : indexesSource ? m0 : 0);
            }
            int[] to = wave.indexedVgpr(destination, twoIndexes ? m0 >> 16 & 0x3ff : indexesDestination ? m0 : 0);
            for (long rest = exec; rest != 0; rest &= rest - 1) {
                int lane = Long.numberOfTrailingZeros(rest);
                int old = to[lane];
                to[lane] = from[lane];
                from[lane] = swaps ? old : from[lane];
            }
        };
    }

    private Operation slidingDifferences() {
        Pipeline pipeline = new Pipeline();
        Value bytes = pipeline.read(instruction, Role.SRC0, ValueType.I64);
        Value reference = pipeline.read(instruction, Role.SRC1, ValueType.I32);
        Key key = Key.of("v_msad_u8");
        for (int i = 0; i < 4; i++) {
            int shift = 8 * i;
            pipeline.compute(
                    (a, b, c) -> IntegerFunctions.differences(key, a >>> shift, b) + c,
                    Value.rows(destination + i, false),
                    bytes,
                    reference,
                    Value.rows(instruction.get(Role.SRC2) + i, false));
        }
        return pipeline.build();
    }

    /** A transcendental of scalar registers: it is computed in lane 0, whatever EXEC is. */
    private @Nullable Operation pseudoScalar(Key key, Settings settings) {
        LaneFunction function = FloatFunctions.find(key, settings);
        if (function == null) {
            return null;
        }
        Pipeline pipeline = new Pipeline();
        Modifiers modifiers = new Modifiers(pipeline, instruction, settings, null);
        Value value = modifiers.compute(
                function,
                modifiers.finishing(key.format(), true),
                pipeline.temporary(false),
                modifiers.source(0, true),
                Value.ZERO,
                Value.ZERO);
        Pass[] passes = pipeline.passes();
        ScalarOperand result = scalar(Role.DST);
        return wave -> {
            for (Pass pass : passes) {
                pass.run(wave, 1);
            }
            result.write(wave, value.low(wave.vector)[0]);
        };
    }
}
