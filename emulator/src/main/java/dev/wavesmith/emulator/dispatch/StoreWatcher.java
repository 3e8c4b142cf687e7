package dev.wavesmith.emulator.dispatch;

import dev.wavesmith.emulator.StoreWatch;
import dev.wavesmith.emulator.machine.Access;
import dev.wavesmith.emulator.machine.Observer;
import dev.wavesmith.emulator.machine.Position;
import dev.wavesmith.emulator.machine.Region;
import dev.wavesmith.emulator.machine.Wave;
import org.jspecify.annotations.Nullable;

/** Tells a {@link StoreWatch} of the stores that it wants, once they are done. */
final class StoreWatcher implements Observer {
    private final Dispatch dispatch;
    private final StoreWatch watch;
    private @Nullable Position wanted;

    StoreWatcher(Dispatch dispatch, StoreWatch watch) {
        this.dispatch = dispatch;
        this.watch = watch;
    }

    @Override
    public void accessing(Wave wave, Access access, Region region, int[] offsets, long lanes) {
        if (!access.writes() || region.space != Region.Space.GLOBAL) {
            return;
        }
        for (long rest = lanes; rest != 0 && wanted == null; rest &= rest - 1) {
            int lane = Long.numberOfTrailingZeros(rest);
            if (watch.wants(region.base + offsets[lane], access.size())) {
                wanted = Position.of(wave, lane);
            }
        }
    }

    @Override
    public void afterStep(Wave wave) {
        if (wanted != null) {
            watch.stored(dispatch.site(wanted));
            wanted = null;
        }
    }
}
