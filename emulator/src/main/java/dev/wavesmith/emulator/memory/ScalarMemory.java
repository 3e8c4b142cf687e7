package dev.wavesmith.emulator.memory;

import dev.wavesmith.emulator.machine.Access;
import dev.wavesmith.emulator.machine.Fault;
import dev.wavesmith.emulator.machine.Junk;
import dev.wavesmith.emulator.machine.Observer;
import dev.wavesmith.emulator.machine.Operation;
import dev.wavesmith.emulator.machine.Region;
import dev.wavesmith.emulator.machine.ScalarOperand;
import dev.wavesmith.emulator.machine.Settings;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Scalar loads, stores and atomics, and the clocks. */
final class ScalarMemory implements Operation {
    private final Settings settings;
    private final Access access;
    private final boolean signed;
    private final @Nullable AtomicUpdate update;
    private final boolean compares;
    private final boolean usesDescriptor;
    private final int base;
    private final ScalarOperand scalarOffset;
    private final int scale;
    private final int offset;
    private final int data;

    private ScalarMemory(
            Instruction instruction, Settings settings, Access access, boolean signed, @Nullable AtomicUpdate update) {
        this.settings = settings;
        this.access = access;
        this.signed = signed;
        this.update = update;
        this.compares = instruction.opcode().key().text().contains("cmpswap");
        this.usesDescriptor = instruction.opcode().key().text().startsWith("s_buffer_");
        this.base = instruction.get(Role.SBASE);
        this.scalarOffset = ScalarOperand.of(instruction, Role.SOFFSET);
        this.scale = instruction.get(Modifier.SCALE_OFFSET) != 0 && !usesDescriptor ? access.size() : 1;
        // gfx1250 drops the low bits of the two offsets one by one.
        int kept = settings.isBefore(Generation.GFX12_5) ? -1 : -Math.min(4, access.size());
        this.offset = instruction.get(Modifier.OFFSET) & kept;
        this.data = instruction.get(instruction.get(Role.DATA0) == Operands.OFF ? Role.DST : Role.DATA0);
    }

    static @Nullable Operation bind(Instruction instruction, Settings settings) {
        String key = instruction.opcode().key().text();
        if (key.equals("s_memtime") || key.equals("s_memrealtime")) {
            ScalarOperand result = ScalarOperand.of(instruction, Role.DST);
            return wave -> result.write(wave, ++wave.group.clock);
        }
        if (key.contains("_atomic_")) {
            AtomicUpdate update = AtomicUpdate.find(key.substring(key.indexOf("atomic_") + 7), settings, false);
            Access.Kind kind = instruction.get(Modifier.GLC) != 0 ? Access.Kind.RETURNING_ATOMIC : Access.Kind.ATOMIC;
            return update == null
                    ? null
                    : new ScalarMemory(instruction, settings, new Access(kind, update.size(), true), false, update);
        }
        DataType type = DataType.of(key);
        if (type == null || key.startsWith("s_scratch_")) {
            return null;
        }
        Access.Kind kind = key.contains("_store_") ? Access.Kind.STORE : Access.Kind.LOAD;
        Access access = new Access(kind, type.size(), instruction.get(Modifier.GLC) != 0);
        return new ScalarMemory(instruction, settings, access, type.signed(), null);
    }

    @Override
    public void execute(Wave wave) {
        long alignment = -Math.min(4, access.size());
        long distance = scalarOffset.read(wave) * scale + offset;
        if (!usesDescriptor) {
            // The low bits of each part are ignored, not those of their sum.
            transfer(wave, (wave.pair(base) & alignment) + (distance & alignment), access.size());
            return;
        }
        BufferDescriptor descriptor = new BufferDescriptor(wave, base, settings);
        long available = descriptor.scalarBytes() - (distance & alignment);
        int inRange = (int) Math.max(0, Math.min(access.size(), available & alignment));
        if (inRange == access.size() || (inRange > 0 && update == null)) {
            transfer(wave, (descriptor.base & alignment) + (distance & alignment), inRange);
        }
        if (access.kind() == Access.Kind.LOAD && data != Operands.NULL) {
            Arrays.fill(wave.scalar, data + (inRange + 3) / 4, data + (access.size() + 3) / 4, 0);
        }
    }

    private void transfer(Wave wave, long address, int size) {
        Region region = wave.group.memory.find(address);
        // Compilers widen a scalar load to its alignment, which cannot leave the page.
        boolean widened = !access.writes() && (address & (Integer.highestOneBit(2 * size - 1) - 1)) == 0;
        if (region == null || !region.contains(address, widened ? 1 : size)) {
            throw wave.group.memory.outOfBounds(Fault.WHOLE_WAVE, access, address);
        }
        int at = (int) (address - region.base);
        int lane = wave.firstLane();
        wave.offsets[lane] = at;
        if (access.writes()) {
            Spaces.requireWritable(wave, access, region, 1L << lane);
        }
        for (Observer observer : wave.group.observers) {
            Access inside = new Access(access.kind(), Math.min(size, region.size - at), access.coherent());
            observer.accessing(wave, inside, region, wave.offsets, 1L << lane);
        }
        if (access.coherent()) {
            synchronized (region.allocation()) {
                move(wave, region, at, size);
            }
        } else {
            move(wave, region, at, size);
        }
    }

    private void move(Wave wave, Region region, int at, int size) {
        if (update != null) {

            long mask = -1L >>> -8 * size;
            long compared = compares ? wave.pair(data + size / 4) & mask : 0;
            long old;
            do {
                old = region.get(at, size);
            } while (!region.replace(at, size, old, update.function().apply(old, wave.pair(data) & mask, compared)));
            for (int i = 0; i < size / 4 && access.kind() == Access.Kind.RETURNING_ATOMIC; i++) {
                wave.scalar[data + i] = (int) (old >>> 32 * i);
            }
        } else if (access.writes()) {
            for (int i = 0; i < size / 4; i++) {
                region.put(at + 4 * i, 4, wave.scalar[data + i]);
            }
        } else if (data != Operands.NULL) {
            if (size < 4) {
                int value = read(region, at, size);
                wave.scalar[data] = signed ? value << -8 * size >> -8 * size : value;
            }
            for (int i = 0; i < size / 4; i++) {
                wave.scalar[data + i] = read(region, at + 4 * i, 4);
            }
        }
    }

    /** A widened load gets junk for what lies past the end. */
    private static int read(Region region, int at, int size) {
        if (at <= region.size - size) {
            return (int) region.get(at, size);
        }
        int value = 0;
        for (int i = 0; i < size; i++) {
            long next = at + i < region.size ? region.get(at + i, 1) : Junk.byteAt(at + i - region.size) & 0xff;
            value |= (int) next << 8 * i;
        }
        return value;
    }
}
