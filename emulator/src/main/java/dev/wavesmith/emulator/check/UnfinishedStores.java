package dev.wavesmith.emulator.check;

import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.emulator.machine.Workgroup;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

/**
 * The writes to LDS that each wave has not waited for. On gfx1250 the waves of a workgroup reach LDS through two queues, so a
 * barrier does not pass these on.
 */
final class UnfinishedStores {
    /** An instruction stalls until its counter has room. */
    private static final int MOST_OUTSTANDING = 63;

    /** {@code number} is its place in the wave's queue. */
    record Store(long number, int step, int[] offsets, long lanes, int size) {}

    private final WaitCheck waits;
    private final List<ArrayDeque<Store>> waves = new ArrayList<>();

    UnfinishedStores(WaitCheck waits) {
        this.waits = waits;
    }

    void start(Workgroup group) {
        waves.forEach(ArrayDeque::clear);
        while (waves.size() < group.waves.length) {
            waves.add(new ArrayDeque<>());
        }
    }

    void add(Wave wave, int[] offsets, long lanes, int size) {
        of(wave).add(new Store(waits.issuedToLds(wave) + 1, wave.step().id(), offsets.clone(), lanes, size));
    }

    ArrayDeque<Store> of(Wave wave) {
        ArrayDeque<Store> stores = waves.get(wave.index);
        long finished = Math.max(waits.retiredFromLds(wave), waits.issuedToLds(wave) - MOST_OUTSTANDING);
        while (!stores.isEmpty() && stores.getFirst().number <= finished) {
            stores.remove();
        }
        return stores;
    }
}
