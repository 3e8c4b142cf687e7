package dev.wavesmith.emulator.check;

import dev.wavesmith.emulator.machine.Access;
import dev.wavesmith.emulator.machine.Position;
import dev.wavesmith.emulator.machine.Region;
import dev.wavesmith.emulator.machine.Wave;
import org.jspecify.annotations.Nullable;

/** An access by a whole wave, with the wave's state at that time. Whoever reads what it wrote learns of that state. */
final class Event implements History {
    /** A wave of the launch. */
    record Actor(long group, int wave, int firstWorkItem) {}

    final Actor actor;
    final StepFacts facts;
    final Access access;
    final Outlook outlook;
    final int time;

    /** Its place in its queue. */
    final int number;

    final int loadsDone;
    final int storesDone;

    /** If it is a part of a copy, that says when it finished, and {@link #number} does not. */
    @Nullable
    InFlight copy;

    // Enough to tell a finding's work-item. Only the low half of an address is kept.
    private int firstAddress;
    private int firstLane;
    private int stride;
    private int @Nullable [] addresses;

    Event(Actor actor, StepFacts facts, Access access, Outlook outlook, int time, int number, int loads, int stores) {
        this.actor = actor;
        this.facts = facts;
        this.access = access;
        this.outlook = outlook;
        this.time = time;
        this.number = number;
        this.loadsDone = loads;
        this.storesDone = stores;
    }

    /** Comes before any other thread sees the event. */
    void placeLanes(Wave wave, Region region, int[] offsets, long lanes) {
        firstLane = Long.numberOfTrailingZeros(lanes);
        int first = offsets[firstLane];
        firstAddress = (int) region.base + first;
        long others = lanes & (lanes - 1);
        int second = Long.numberOfTrailingZeros(others);
        stride = others == 0 ? 0 : (offsets[second] - first) / (second - firstLane);
        int deviation = stride < 0 ? 1 : 0;
        for (int lane = firstLane; lane < wave.lanes; lane++) {
            deviation |= (offsets[lane] - first - (lane - firstLane) * stride) & -(int) (lanes >>> lane & 1);
        }
        if (deviation != 0) {
            int[] each = new int[wave.lanes];
            for (int lane = 0; lane < each.length; lane++) {
                each[lane] = (lanes >>> lane & 1) != 0 ? (int) region.base + offsets[lane] : firstAddress;
            }
            addresses = each;
        }
    }

    /** The work-item that touched an address. */
    Position position(long address) {
        int lane = firstLane;
        if (addresses != null) {
            while (lane < addresses.length - 1
                    && Integer.compareUnsigned((int) address - addresses[lane], access.size()) >= 0) {
                lane++;
            }
        } else if (stride != 0) {
            lane += Math.max(0, (int) address - firstAddress - access.size() + stride) / stride;
        }
        return new Position(facts.step, actor.group, actor.firstWorkItem + lane);
    }

    /** The column of {@link Knowledge} that counts its queue. */
    int column() {
        return facts.joinsStores ? Knowledge.STORES : Knowledge.LOADS;
    }

    /** The last write of a word, from the chain that it heads. */
    static Event headOf(History chain) {
        return (Event) (chain instanceof Link link ? link.newer : chain);
    }
}
