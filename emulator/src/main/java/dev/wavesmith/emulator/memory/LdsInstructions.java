package dev.wavesmith.emulator.memory;

import dev.wavesmith.emulator.machine.Access;
import dev.wavesmith.emulator.machine.Fault;
import dev.wavesmith.emulator.machine.Operation;
import dev.wavesmith.emulator.machine.Settings;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.Trait;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** DS instructions: accesses to LDS, and the lane permutations that borrow its crossbar. */
final class LdsInstructions {
    /** A copy of a register that the instruction may overwrite before it has read it all. */
    private static final int SAVED_ROW = 0;

    private final Instruction instruction;
    private final Settings settings;
    private final Spaces spaces;
    private final String key;
    private final int address;
    private final int destination;
    private final int offset;
    private final boolean checksBase;

    /** The bits of M0 that are an address. */
    private final int m0Mask;

    private LdsInstructions(Instruction instruction, Settings settings) {
        this.instruction = instruction;
        this.settings = settings;
        this.spaces = new Spaces(settings);
        this.key = instruction.opcode().key().text();
        this.address = instruction.get(Role.ADDR);
        this.destination = instruction.get(Role.DST);
        this.offset = instruction.get(Modifier.OFFSET);
        this.m0Mask = settings.isBefore(Generation.GFX12_5) ? 0xffff : 0xfffff;
        this.checksBase = settings.isBefore(Generation.GFX7);
    }

    static @Nullable Operation bind(Instruction instruction, Settings settings) {
        Operation waveSync = WaveSyncInstructions.bind(instruction);
        if (waveSync != null) {
            return waveSync;
        }
        if (instruction.get(Modifier.GDS) != 0) {
            throw Fault.unsupported("the global data share");
        }
        return new LdsInstructions(instruction, settings).bind();
    }

    private @Nullable Operation bind() {
        if (instruction.opcode().is(Trait.TRANSPOSING)) {
            Load load = TransposingLoad.staging(instruction, settings);
            return new TransposingLoad(wave -> access(wave, load, wave.vector[address], offset), instruction, settings);
        }
        return switch (key) {
            case "ds_nop" -> Operation.NOTHING;
            case "ds_swizzle_b32" -> swizzle();
            case "ds_permute_b32" -> permute(true, false);
            case "ds_bpermute_b32" -> permute(false, false);
            case "ds_bpermute_fi_b32" -> permute(false, true);
            case "ds_append" -> count("add_u32");
            case "ds_consume" -> count("sub_u32");
            default -> key.contains("_2addr_") ? twoAddresses() : oneAddress();
        };
    }

    private @Nullable Transfer transfer(int result, int data) {
        if (key.contains("_src2_")) {
            return null;
        }
        if (LdsBarrier.isArrival(instruction.opcode())) {
            return LdsBarrier.arrival(result, data);
        }
        if (!key.startsWith("ds_load_") && !key.startsWith("ds_store_")) {
            String name =
                    key.substring(3).replace("_rtn", "").replace("_2addr", "").replace("_stride64", "");
            AtomicUpdate update = AtomicUpdate.find(name, settings, true);
            return update == null ? null : new Atomic(update, result, data, instruction.get(Role.DATA1));
        }
        DataType type = DataType.of(key);
        if (type == null) {
            return null;
        }
        return key.startsWith("ds_load_")
                ? new Load(result, type, false, settings)
                : new Store(data, type, Access.Kind.STORE, false);
    }

    private @Nullable Operation oneAddress() {
        Transfer transfer = transfer(destination, instruction.get(Role.DATA0));
        if (transfer == null) {
            return null;
        }
        if (key.contains("_addtid_")) {
            return wave -> {
                int base = (wave.scalar[Operands.M0] & m0Mask) + offset;
                Arrays.setAll(wave.offsets, lane -> base + 4 * lane);
                spaces.lds(wave, transfer, wave.exec());
            };
        }
        Operation general = wave -> access(wave, transfer, wave.vector[address], offset);
        return withFastPath(general, transfer, transfer.access.size(), offset);
    }

    private @Nullable Operation twoAddresses() {
        int size = key.endsWith("b64") ? 8 : 4;
        Transfer first = transfer(destination, instruction.get(Role.DATA0));
        Transfer second = transfer(
                destination == Operands.OFF ? destination : destination + size / 4, instruction.get(Role.DATA1));
        if (first == null || second == null) {
            return null;
        }
        int unit = key.contains("_stride64_") ? 64 * size : size;
        int firstOffset = unit * instruction.get(Modifier.OFFSET0);
        int secondOffset = unit * instruction.get(Modifier.OFFSET1);
        boolean overwritesAddress = address >= destination && address < destination + size / 4;
        Operation general = wave -> {
            int[] addresses = overwritesAddress ? save(wave, address) : wave.vector[address];
            access(wave, first, addresses, firstOffset);
            access(wave, second, addresses, secondOffset);
        };
        return withFastPath(general, first, size, firstOffset, secondOffset);
    }

    private Operation withFastPath(Operation general, Transfer transfer, int size, int... starts) {
        if (transfer.access.isAtomic()
                || size < 4
                || starts[0] % 4 != 0
                || !spaces.takesAnyLdsAddress(size)
                || settings.has(Feature.LDS_NEEDS_M0)) {
            return general;
        }
        boolean stores = transfer.access.writes();
        int each = size / 4;
        int[] registers = new int[starts.length * each];
        int[] distances = new int[registers.length];
        for (int i = 0; i < registers.length; i++) {
            registers[i] = stores ? instruction.get(i < each ? Role.DATA0 : Role.DATA1) + i % each : destination + i;
            distances[i] = starts[i / each] / 4 + i % each;
        }
        return new LdsDwords(general, stores, address, registers, distances, each);
    }

    private void access(Wave wave, Transfer transfer, int[] addresses, int added) {
        int[] offsets = wave.offsets;
        for (int lane = 0; lane < offsets.length; lane++) {
            offsets[lane] = addresses[lane] + added;
        }
        if (checksBase) {
            // gfx6 checks the register before it adds the offset, so a negative one is out of range.
            for (int lane = 0; lane < offsets.length; lane++) {
                offsets[lane] = addresses[lane] < 0 ? addresses[lane] : offsets[lane];
            }
        }
        spaces.lds(wave, transfer, wave.exec());
    }

    private static int[] save(Wave wave, int register) {
        System.arraycopy(wave.vector[register], 0, wave.vector[SAVED_ROW], 0, wave.lanes);
        return wave.vector[SAVED_ROW];
    }

    /** Adds or subtracts the number of active lanes once, and gives all of them the old value. */
    private Operation count(String update) {
        Atomic atomic = new Atomic(
                Objects.requireNonNull(AtomicUpdate.find(update, settings, true)), SAVED_ROW, SAVED_ROW, Operands.OFF);
        return wave -> {
            long lanes = wave.exec();
            int first = wave.firstLane();
            int m0 = wave.scalar[Operands.M0];
            wave.vector[SAVED_ROW][first] = Long.bitCount(lanes);
            wave.offsets[first] = (m0 & m0Mask) + offset;
            wave.scalar[Operands.M0] = -1;
            spaces.lds(wave, atomic, Long.lowestOneBit(lanes));
            wave.scalar[Operands.M0] = m0;
            for (long rest = lanes; rest != 0; rest &= rest - 1) {
                wave.vector[destination][Long.numberOfTrailingZeros(rest)] = wave.vector[SAVED_ROW][first];
            }
        };
    }

    private Operation permute(boolean scatters, boolean fetchesInactive) {
        int data = instruction.get(Role.DATA0);
        // On gfx10 and gfx11, each half of a wave64 permutes by itself.
        boolean byHalves = !settings.isBefore(Generation.GFX10) && settings.isBefore(Generation.GFX12);
        int reach = byHalves ? 31 : settings.target().waveSize() - 1;
        return wave -> {
            long lanes = wave.exec();
            int[] moved = wave.vector[SAVED_ROW];
            Arrays.fill(moved, 0);
            for (long rest = lanes; rest != 0; rest &= rest - 1) {
                int lane = Long.numberOfTrailingZeros(rest);
                int other = (lane & ~reach) | ((wave.vector[address][lane] + offset) >> 2 & reach);
                if (scatters) {
                    moved[other] = wave.vector[data][lane];
                } else if (fetchesInactive || (lanes >>> other & 1) != 0) {
                    moved[lane] = wave.vector[data][other];
                }
            }
            for (long rest = lanes; rest != 0; rest &= rest - 1) {
                int lane = Long.numberOfTrailingZeros(rest);
                wave.vector[destination][lane] = moved[lane];
            }
        };
    }

    private Operation swizzle() {
        int data = address != Operands.OFF ? address : instruction.get(Role.DATA0);
        int[] sources = new int[64];
        Arrays.setAll(sources, lane -> (lane & 32) | (swizzled(lane & 31) & 31));
        return wave -> {
            long lanes = wave.exec();
            int[] before = save(wave, data);
            for (long rest = lanes; rest != 0; rest &= rest - 1) {
                int lane = Long.numberOfTrailingZeros(rest);
                wave.vector[destination][lane] = (lanes >>> sources[lane] & 1) != 0 ? before[sources[lane]] : 0;
            }
        };
    }

    private int swizzled(int lane) {
        int mask = offset & 31;
        int middle = offset >> 5 & 31;
        if (offset >= 0xc000 && !settings.isBefore(Generation.GFX9)) {
            if (offset >= 0xe000) {
                return (Integer.reverse(lane) >>> 27 >> Integer.bitCount(mask)) | (lane & mask);
            }
            return (lane & mask) | ((lane + ((offset & 0x400) == 0 ? middle : -middle)) & ~mask);
        }
        if (offset >= 0x8000) {
            return (lane & ~3) | (offset >> 2 * (lane & 3) & 3);
        }
        return ((lane & mask) | middle) ^ (offset >> 10);
    }
}
