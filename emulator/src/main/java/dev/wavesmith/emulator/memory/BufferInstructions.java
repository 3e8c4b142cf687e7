package dev.wavesmith.emulator.memory;

import dev.wavesmith.emulator.Finding;
import dev.wavesmith.emulator.machine.Fault;
import dev.wavesmith.emulator.machine.Memory;
import dev.wavesmith.emulator.machine.Operation;
import dev.wavesmith.emulator.machine.ScalarOperand;
import dev.wavesmith.emulator.machine.Settings;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.Trait;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Buffer instructions. Each dword of an unformatted access is addressed and range-checked by itself. */
final class BufferInstructions implements Operation {
    // The address registers are copied to these rows first, as a load may overwrite them.
    private static final int INDEX_ROW = 0;
    private static final int OFFSET_ROW = 1;
    private static final int ADDRESS_ROW = 2;

    private final Settings settings;
    private final Spaces spaces;
    private final Function<BufferDescriptor, Transfer[]> parts;

    /** All dwords as one transfer, if the instruction has no format, index or 64-bit address. */
    private final @Nullable Transfer whole;

    private final int resource;
    private final ScalarOperand scalarOffset;
    private final int offset;
    private final int address;
    private final int result;
    private final int resultDwords;
    private final boolean indexed;
    private final boolean hasOffset;
    private final boolean hasAddress;

    private BufferInstructions(
            Instruction instruction,
            Settings settings,
            @Nullable Transfer whole,
            Function<BufferDescriptor, Transfer[]> parts) {
        this.settings = settings;
        this.spaces = new Spaces(settings);
        this.parts = parts;
        this.resource = instruction.get(Role.RESOURCE);
        this.scalarOffset = ScalarOperand.of(instruction, Role.SOFFSET);
        this.offset = instruction.get(Modifier.OFFSET);
        this.address = instruction.get(Role.ADDR);
        boolean direct = DirectLoad.isDirect(instruction);
        this.result = direct ? DirectLoad.STAGING : instruction.get(Role.DST);
        this.resultDwords = direct ? 4 : result == Operands.OFF ? 0 : instruction.dwords(Role.DST);
        this.indexed = instruction.get(Modifier.IDXEN) != 0;
        this.hasOffset = instruction.get(Modifier.OFFEN) != 0;
        this.hasAddress = instruction.get(Modifier.ADDR64) != 0;
        this.whole = indexed || hasAddress ? null : whole;
    }

    static @Nullable Operation bind(Instruction instruction, Settings settings) {
        Opcode opcode = instruction.opcode();
        if (instruction.get(Modifier.TFE) != 0) {
            throw Fault.unsupported("the tfe modifier");
        }
        if (opcode.is(Trait.ATOMIC)) {
            Transfer[] atomic = {Atomic.ofMemory(instruction, settings)};
            return atomic[0] == null ? null : new BufferInstructions(instruction, settings, null, descriptor -> atomic);
        }
        if (opcode.key().text().contains("_format_")) {
            if (DirectLoad.isDirect(instruction)) {
                throw Fault.unsupported("formatted loads to LDS");
            }
            return new BufferInstructions(instruction, settings, null, descriptor ->
                    new Transfer[] {FormattedTransfer.of(instruction, descriptor, settings)});
        }
        DataType type = DataType.of(opcode.key().text());
        if (type == null || opcode.key().text().contains("_store_lds")) {
            return null;
        }
        Transfer[] dwords = new Transfer[type.dwords()];
        for (int i = 0; i < dwords.length; i++) {
            dwords[i] = MemoryInstructions.loadOrStore(instruction, type.perRegister(), i, settings);
        }
        Operation operation = new BufferInstructions(
                instruction,
                settings,
                MemoryInstructions.loadOrStore(instruction, type, 0, settings),
                descriptor -> dwords);
        return DirectLoad.isDirect(instruction) ? DirectLoad.after(operation, instruction, type, settings) : operation;
    }

    @Override
    public void execute(Wave wave) {
        long lanes = wave.exec();
        if (lanes == 0) {
            return;
        }
        BufferDescriptor descriptor = new BufferDescriptor(wave, resource, settings);
        if (descriptor.isOfAnotherType()) {
            return;
        }
        if (descriptor.isUnbound()) {
            Transfer.zero(wave, result, resultDwords, lanes, 0);
            return;
        }
        boolean isScratch = !descriptor.isWide && descriptor.base >>> 40 == Memory.SCRATCH_BACKING >>> 40;
        if (whole != null && !isScratch && accessWhole(wave, descriptor, whole, lanes)) {
            return;
        }
        copy(wave, indexed ? address : Wave.ZEROS, INDEX_ROW);
        copy(wave, hasOffset ? address + (indexed ? 1 : 0) : Wave.ZEROS, OFFSET_ROW);
        copy(wave, hasAddress ? address : Wave.ZEROS, ADDRESS_ROW);
        copy(wave, hasAddress ? address + 1 : Wave.ZEROS, ADDRESS_ROW + 1);

        Transfer[] transfers = parts.apply(descriptor);
        for (int i = 0; i < transfers.length; i++) {
            if (isScratch) {
                accessScratch(wave, descriptor, transfers[i], offset + 4 * i, lanes);
            } else {
                accessGlobal(wave, descriptor, transfers[i], 4 * i, lanes);
            }
        }
    }

    /** Returns false, having done nothing, unless each lane is wholly in range and in one region, or wholly out of range. */
    private boolean accessWhole(Wave wave, BufferDescriptor descriptor, Transfer transfer, long lanes) {
        long bytes = descriptor.plainBytes();
        long uniform = scalarOffset.read(wave);
        if (bytes < 0 || descriptor.base + uniform + (1L << 32) > BufferDescriptor.ADDRESS_MASK) {
            return false;
        }
        if (descriptor.isWide && offset != 0 && wraps(wave.vector[hasOffset ? address : Wave.ZEROS])) {
            return false;
        }
        int size = transfer.access.size();
        long lastWhole = Math.min(bytes - uniform, 1L << 32) - size;
        int[] offsets = wave.vector[hasOffset ? address : Wave.ZEROS];
        int[] sums = wave.vector[OFFSET_ROW];
        long outside = 0;
        for (int lane = 0; lane < sums.length; lane++) {
            sums[lane] = offsets[lane] + offset;
            long within = Integer.toUnsignedLong(sums[lane]);
            if (within > lastWhole && (lanes >>> lane & 1) != 0) {
                if (within + Math.min(4, size) <= bytes - uniform || within + size > 1L << 32) {
                    return false;
                }
                outside |= 1L << lane;
            }
        }
        if (outside != lanes
                && !spaces.globalInOneRegion(wave, transfer, lanes & ~outside, descriptor.base + uniform, sums)) {
            return false;
        }
        transfer.miss(wave, outside);
        return true;
    }

    /** Whether the instruction's offset carries any of these out of 32 bits. */
    private boolean wraps(int[] offsets) {
        long carries = 0;
        for (int own : offsets) {
            carries |= (Integer.toUnsignedLong(own) + offset) >>> 32;
        }
        return carries != 0;
    }

    private static void copy(Wave wave, int from, int to) {
        System.arraycopy(wave.vector[from], 0, wave.vector[to], 0, wave.lanes);
    }

    private void accessScratch(Wave wave, BufferDescriptor descriptor, Transfer transfer, int skip, long lanes) {
        if (!descriptor.hasScratchLayout(wave) || indexed || hasAddress) {
            throw new Fault(
                    Finding.Kind.SCRATCH_OUT_OF_BOUNDS,
                    Fault.WHOLE_WAVE,
                    "the access points at scratch, but does not use the layout of scratch");
        }
        int base = Spaces.privateAddress(
                wave, descriptor.base + scalarOffset.read(wave), "the buffer's base plus soffset");
        // Before gfx9 the range check sees the register by itself, and a negative one fails.
        boolean checksRegister = settings.isBefore(Generation.GFX9);
        int[] offsets = wave.vector[OFFSET_ROW];
        for (int lane = 0; lane < offsets.length; lane++) {
            wave.offsets[lane] = checksRegister && offsets[lane] < 0 ? offsets[lane] : base + offsets[lane] + skip;
        }
        spaces.scratch(wave, transfer, lanes);
    }

    private void accessGlobal(Wave wave, BufferDescriptor descriptor, Transfer transfer, int skip, long lanes) {
        int[][] rows = wave.vector;
        long uniform = scalarOffset.read(wave);
        long outside = 0;
        for (int lane = 0; lane < wave.lanes; lane++) {
            long index = Integer.toUnsignedLong(rows[INDEX_ROW][lane] + (descriptor.addsLane ? lane : 0));
            // Later dwords do not wrap round into range: rocBLAS masks lanes of a wide store with an offset of -1.
            long sum = Integer.toUnsignedLong(rows[OFFSET_ROW][lane]) + offset;
            long within = (sum & (descriptor.isWide ? BufferDescriptor.WIDE_OFFSET_MASK : 0xffffffffL)) + skip;
            long pointer = Wave.join(rows[ADDRESS_ROW][lane], rows[ADDRESS_ROW + 1][lane]);
            wave.addresses[lane] = hasAddress
                    ? (descriptor.base + uniform + pointer + within) & BufferDescriptor.ADDRESS_MASK
                    : descriptor.address(index, within, uniform);
            if (!hasAddress && descriptor.isOutOfRange(indexed, index, within, uniform, transfer.access.size())) {
                outside |= 1L << lane;
            }
        }
        transfer.miss(wave, lanes & outside);
        spaces.global(wave, transfer, lanes & ~outside);
    }
}
