package dev.wavesmith.hip.runtime;

import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Target;
import java.util.Objects;

/** The graphics card that the device claims to be. {@code units} is HIP's count of multiprocessors. */
public record Card(
        Target target,
        String name,
        int units,
        long memoryBytes,
        int kilohertz,
        int memoryKilohertz,
        int busBits,
        int l2Bytes) {
    public static final int LARGEST_WORKGROUP = 1024;
    public static final int WORK_ITEMS_PER_UNIT = 2048;

    static Card of(Target target, long memoryBytes) {
        String[] own = Table.row("cards.txt", target.name(), 8);
        String[] row = own != null ? own : Objects.requireNonNull(Table.row("cards.txt", "*", 8));
        return new Card(
                target,
                "AMD " + row[7] + " (Wavesmith)",
                Integer.parseInt(row[1]),
                memoryBytes != 0 ? memoryBytes : Long.parseLong(row[2]) << 30,
                1000 * Integer.parseInt(row[3]),
                1000 * Integer.parseInt(row[4]),
                Integer.parseInt(row[5]),
                Integer.parseInt(row[6]) << 10);
    }

    /** The target id as a driver gives it, with each feature that the processor has either on or off. */
    public String architecture() {
        return target.name()
                + (target.has(Feature.SRAMECC)
                        ? target.sramecc() == Target.Setting.OFF ? ":sramecc-" : ":sramecc+"
                        : "")
                + (target.has(Feature.XNACK) ? target.xnack() == Target.Setting.ON ? ":xnack+" : ":xnack-" : "");
    }
}
