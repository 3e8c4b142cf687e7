package dev.wavesmith.emulator.memory;

import dev.wavesmith.emulator.machine.Access;
import dev.wavesmith.emulator.machine.Operation;
import dev.wavesmith.emulator.machine.Region;
import dev.wavesmith.emulator.machine.ScalarOperand;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.emulator.vector.LaneFunction;
import org.jspecify.annotations.Nullable;

/** A global load that orders nothing, in a form that can also run one lane at a time. */
public final class GlobalLoad implements Operation {
    /** A pair of registers, or one if there is a {@link #base}. */
    public final int address;

    public final @Nullable ScalarOperand base;

    /** The address, from the register and the base. */
    public final LaneFunction locate;

    public final int destination;
    private final Operation general;
    private final Access access;
    private final DataType type;
    private final FlatAddress operands;

    /** An address that it has read. Threads race for it, and any value will do. */
    private long hint;

    GlobalLoad(Operation general, Access access, DataType type, int destination, FlatAddress operands) {
        this.general = general;
        this.access = access;
        this.type = type;
        this.destination = destination;
        this.operands = operands;
        this.address = operands.register;
        this.base = operands.hasBase ? operands.base : null;
        int offset = operands.offset;
        long scale = operands.scale;
        this.locate = operands.hasBase && operands.isSigned
                ? (register, scalar, unused) -> (int) register * scale + scalar + offset
                : (register, scalar, unused) -> register + scalar + offset;
    }

    /** A copy for one place in the code, which makes its own guesses. */
    public GlobalLoad forOnePlace() {
        return new GlobalLoad(general, access, type, destination, operands);
    }

    @Override
    public void execute(Wave wave) {
        general.execute(wave);
    }

    public int size() {
        return type.size();
    }

    public int dwords() {
        return type.dwords();
    }

    public boolean isSigned() {
        return type.signed();
    }

    /** The region that it is likely to read. */
    public Region guess(Wave wave) {
        Region region = wave.group.memory.find(hint);
        return region == null ? Region.NONE : region;
    }

    /** If a lane's address is bad, leaves the fault with the wave; {@code distance} says which step this is. */
    public void check(Wave wave, long at, int lane, int distance) {
        if (regionOf(wave, at) == null) {
            wave.defer(wave.group.memory.outOfBounds(lane, access, at), distance);
        } else {
            hint = at;
        }
    }

    /** One register's share, without sign. Zero if the address is bad. */
    public int read(Wave wave, long at, int dword) {
        Region region = regionOf(wave, at);
        return region == null ? 0 : region.getGlobal((int) (at - region.base) + 4 * dword, size());
    }

    private @Nullable Region regionOf(Wave wave, long at) {
        Region region = wave.group.memory.find(at);
        return region != null && region.contains(at, size()) ? region : null;
    }
}
