package dev.wavesmith.emulator.memory;

import dev.wavesmith.emulator.Finding;
import dev.wavesmith.emulator.machine.Fault;
import dev.wavesmith.emulator.machine.Memory;
import dev.wavesmith.emulator.machine.Operation;
import dev.wavesmith.emulator.machine.Settings;
import dev.wavesmith.emulator.machine.SharedScratch;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.isa.Counter;
import dev.wavesmith.isa.Encoding;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.Trait;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** FLAT, global and scratch instructions. */
final class FlatInstructions {
    private final Spaces spaces;
    private final Transfer transfer;
    private final FlatAddress address;
    private final boolean scratchBaseIsOffset;
    private final boolean ignoresGlobalOffset;

    private FlatInstructions(Instruction instruction, Settings settings, Transfer transfer, int skippedBytes) {
        this.spaces = new Spaces(settings);
        this.transfer = transfer;
        this.address = new FlatAddress(instruction, settings, transfer.access.size(), skippedBytes);
        this.scratchBaseIsOffset = settings.isBefore(Generation.GFX9);
        this.ignoresGlobalOffset = settings.has(Feature.GFX10_1_HAZARDS);
    }

    static @Nullable Operation bind(Instruction instruction, Settings settings) {
        Opcode opcode = instruction.opcode();
        if (opcode.key().text().endsWith("_block")) {
            return block(instruction, settings);
        }
        DataType type = DataType.of(opcode.key().text());
        if (opcode.is(Trait.TRANSPOSING)) {
            Load load = TransposingLoad.staging(instruction, settings);
            return new TransposingLoad(
                    new FlatInstructions(instruction, settings, load, 0)::global, instruction, settings);
        }
        if (type != null && instruction.uses(Counter.ASYNC)) {
            return new AsyncCopy(
                    instruction, type, half -> new FlatInstructions(instruction, settings, half, 0)::global, settings);
        }
        Transfer transfer = null;
        if (opcode.is(Trait.ATOMIC)) {
            transfer = Atomic.ofMemory(instruction, settings);
        } else if (type != null) {
            transfer = MemoryInstructions.loadOrStore(instruction, type, 0, settings);
        }
        if (transfer == null) {
            return null;
        }
        FlatInstructions bound = new FlatInstructions(instruction, settings, transfer, 0);
        Operation operation = switch (opcode.encoding()) {
            case GLOBAL -> bound::global;
            case SCRATCH -> bound::scratch;
            default -> settings.has(Feature.GLOBALLY_ADDRESSABLE_SCRATCH) ? bound::flatWithSharedScratch : bound::flat;
        };
        if (opcode.key().text().contains("_monitor_")) {
            return wave -> {
                bound.requireMonitorable(wave);
                operation.execute(wave);
            };
        }
        if (opcode.encoding() == Encoding.GLOBAL
                && transfer instanceof Load
                && type != null
                && !type.half()
                && !transfer.access.coherent()
                && !bound.address.addsLane
                && !DirectLoad.isDirect(instruction)) {
            return new GlobalLoad(operation, transfer.access, type, instruction.get(Role.DST), bound.address);
        }
        return type != null && DirectLoad.isDirect(instruction)
                ? DirectLoad.after(operation, instruction, type, settings)
                : operation;
    }

    /** Moves those of 32 registers that have their bit set in M0. */
    private static Operation block(Instruction instruction, Settings settings) {
        int overlap = instruction.get(Role.ADDR) - instruction.get(Role.DST);
        if (instruction.opcode().is(Trait.LOAD) && overlap > -instruction.dwords(Role.ADDR) && overlap < Integer.SIZE) {
            throw Fault.unsupported("a block load over its own address");
        }
        Operation[] dwords = new Operation[Integer.SIZE];
        for (int i = 0; i < dwords.length; i++) {
            Transfer transfer = MemoryInstructions.loadOrStore(instruction, DataType.DWORD, i, settings);
            FlatInstructions bound = new FlatInstructions(instruction, settings, transfer, 4 * i);
            dwords[i] = instruction.opcode().encoding() == Encoding.GLOBAL ? bound::global : bound::scratch;
        }
        return wave -> {
            for (int rest = wave.scalar[Operands.M0]; rest != 0; rest &= rest - 1) {
                dwords[Integer.numberOfTrailingZeros(rest)].execute(wave);
            }
        };
    }

    private void global(Wave wave) {
        long lanes = wave.exec();
        if (lanes == 0) {
            return;
        }
        if (!globalInOneRegion(wave, lanes)) {
            address.locate(wave);
            spaces.global(wave, transfer, lanes);
        }
    }

    /** Returns false, having done nothing, if the access is not of the usual kind. */
    private boolean globalInOneRegion(Wave wave, long lanes) {
        if (address.addsLane) {
            return false;
        }
        if (!address.hasBase) {
            return globalWithOneHighHalf(wave, lanes, address.offset);
        }
        long base = address.base.read(wave) + address.offset;
        return address.isSigned
                ? address.scaleForwards(wave, lanes)
                        && spaces.globalInOneRegion(wave, transfer, lanes, base, wave.offsets)
                : spaces.globalInOneRegion(wave, transfer, lanes, base, wave.vector[address.register]);
    }

    /** Returns false, having done nothing, unless the lanes' addresses have the same high half and lie in one region. */
    private boolean globalWithOneHighHalf(Wave wave, long lanes, int added) {
        int[] high = wave.vector[address.register + 1];
        int first = high[Long.numberOfTrailingZeros(lanes)];
        int differences = 0;
        if (lanes == wave.allLanes) {
            differences = Arrays.equals(high, 0, high.length - 1, high, 1, high.length) ? 0 : 1;
        } else {
            for (long rest = lanes; rest != 0; rest &= rest - 1) {
                differences |= high[Long.numberOfTrailingZeros(rest)] ^ first;
            }
        }
        long base = Wave.join(0, first);
        return differences == 0
                && base < Memory.LDS_APERTURE
                && spaces.globalInOneRegion(wave, transfer, lanes, base + added, wave.vector[address.register]);
    }

    private void scratch(Wave wave) {
        long lanes = wave.exec();
        if (lanes == 0) {
            return;
        }
        int[] low = wave.vector[address.register];
        int base = scratchBase(wave) + (int) address.base.read(wave) + address.offset;
        for (int lane = 0; lane < wave.lanes; lane++) {
            wave.offsets[lane] = base + low[lane] * address.scale;
        }
        spaces.scratch(wave, transfer, lanes);
    }

    private int scratchBase(Wave wave) {
        long base = scratchBaseIsOffset
                ? Memory.SCRATCH_BACKING + 256 * Integer.toUnsignedLong(wave.scalar[Operands.FLAT_SCRATCH_HI])
                : wave.pair(Operands.FLAT_SCRATCH);
        return Spaces.privateAddress(wave, base, "FLAT_SCRATCH");
    }

    /** The register alone picks each lane's address space; the offset is added afterwards. */
    private void flat(Wave wave) {
        long lanes = wave.exec();
        if (lanes != 0 && !globalWithOneHighHalf(wave, lanes, ignoresGlobalOffset ? 0 : address.offset)) {
            flatByLane(wave);
        }
    }

    private void flatByLane(Wave wave) {
        long[] addresses = wave.addresses;
        int[] low = wave.vector[address.register];
        int[] high = wave.vector[address.register + 1];
        int offset = address.offset;
        long inLds = 0;
        long inScratch = 0;
        for (int lane = 0; lane < addresses.length; lane++) {
            addresses[lane] = Wave.join(low[lane], high[lane]);
            inLds |= high[lane] == (int) (Memory.LDS_APERTURE >>> 32) ? 1L << lane : 0;
            inScratch |= high[lane] == (int) (Memory.SCRATCH_APERTURE >>> 32) ? 1L << lane : 0;
        }
        long lanes = wave.exec();
        if ((lanes & inLds) != 0) {
            takeLowHalves(wave, offset);
            spaces.lds(wave, transfer, lanes & inLds);
        }
        if ((lanes & inScratch) != 0) {
            takeLowHalves(wave, scratchBase(wave) + offset);
            spaces.scratch(wave, transfer, lanes & inScratch);
        }
        if (offset != 0 && !ignoresGlobalOffset) {
            for (int lane = 0; lane < addresses.length; lane++) {
                addresses[lane] += offset;
            }
        }
        spaces.global(wave, transfer, lanes & ~inLds & ~inScratch);
    }

    /** Here the whole address picks each lane's address space. */
    private void flatWithSharedScratch(Wave wave) {
        long lanes = wave.exec();
        if (lanes == 0 || globalInOneRegion(wave, lanes)) {
            return;
        }
        address.locate(wave);
        long inLds = 0;
        long inScratch = 0;
        for (int lane = 0; lane < wave.lanes; lane++) {
            inLds |= wave.addresses[lane] >>> 32 == Memory.LDS_APERTURE >>> 32 ? 1L << lane : 0;
            inScratch |= SharedScratch.contains(wave.addresses[lane]) ? 1L << lane : 0;
        }
        if ((lanes & inLds) != 0) {
            takeLowHalves(wave, 0);
            spaces.lds(wave, transfer, lanes & inLds);
        }
        spaces.sharedScratch(wave, transfer, lanes & inScratch);
        spaces.global(wave, transfer, lanes & ~inLds & ~inScratch);
    }

    /** A load that leaves a watch on its cache line has the rules of an atomic. */
    private void requireMonitorable(Wave wave) {
        int size = transfer.access.size();
        address.locate(wave);
        for (long rest = wave.exec(); rest != 0; rest &= rest - 1) {
            int lane = Long.numberOfTrailingZeros(rest);
            long at = wave.addresses[lane];
            if (at % size != 0 || (size > 4 && SharedScratch.contains(at))) {
                throw new Fault(
                        Finding.Kind.MEMORY_VIOLATION,
                        lane,
                        "monitored " + transfer.access + " at address 0x" + Long.toHexString(at) + ", which is "
                                + (at % size != 0 ? "misaligned" : "in scratch"));
            }
        }
    }

    private static void takeLowHalves(Wave wave, int added) {
        for (int lane = 0; lane < wave.lanes; lane++) {
            wave.offsets[lane] = (int) wave.addresses[lane] + added;
        }
    }
}
