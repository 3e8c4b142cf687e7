package dev.wavesmith.emulator.check;

import dev.wavesmith.emulator.Finding;
import dev.wavesmith.emulator.machine.Access;
import dev.wavesmith.emulator.machine.Allocation;
import dev.wavesmith.emulator.machine.Position;
import dev.wavesmith.emulator.machine.Region;
import dev.wavesmith.emulator.machine.Step;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.emulator.machine.Workgroup;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Target;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * Finds two workgroups that touch the same global memory, one of them writing, with nothing to order them.
 *
 * <p>Each dword remembers its last write and the reads of two workgroups. Atomics and coherent loads and stores do not
 * race with each other. Workgroups order other accesses by passing a flag; that is taken to have happened once the
 * first has written coherently and the second has read coherently.
 */
final class GlobalRaces {
    private static final int PAGE_SHIFT = 10;
    private static final int PAGE_DWORDS = 1 << PAGE_SHIFT;

    private static final int WRITE = 0;
    private static final int FIRST_READ = 1;
    private static final int SECOND_READ = 2;
    private static final int RECORDS = 3;

    // A record: the bytes touched, whether coherently, the work-item, the step, and the workgroup's index plus one.
    private static final int BYTES_MASK = 15;
    private static final int COHERENT_BIT = 1 << 4;
    private static final int ITEM_SHIFT = 5;
    private static final int STEP_SHIFT = 15;
    private static final int GROUP_SHIFT = 35;
    private static final int MOST_STEPS = 1 << (GROUP_SHIFT - STEP_SHIFT);
    private static final long MOST_WORKGROUPS = (1L << (64 - GROUP_SHIFT)) - 1;

    private final boolean needed;
    /** Before CDNA 3 and gfx12, an atomic store is encoded as a plain one. */
    private final boolean storesShowScope;

    private final Map<Allocation, AtomicReferenceArray<long @Nullable []>> shadows = new ConcurrentHashMap<>();
    private final Set<Long> releasingGroups = ConcurrentHashMap.newKeySet();
    private final AtomicLong pagesLeft =
            new AtomicLong(Runtime.getRuntime().maxMemory() / 2 / (8L * RECORDS * PAGE_DWORDS));

    GlobalRaces(Target target, long workgroups) {
        this.needed = workgroups > 1;
        this.storesShowScope = target.has(Feature.GFX940_INSTS) || target.has(Feature.SPLIT_COUNTERS);
    }

    /** One thread's side of the check. */
    final class View {
        private final Reporter reporter;
        private long group;
        private boolean hasAcquired;
        private boolean hasReleased;

        View(Reporter reporter) {
            this.reporter = reporter;
        }

        void start(Workgroup workgroup) {
            group = workgroup.index + 1;
            hasAcquired = false;
            hasReleased = false;
        }

        void accessing(Wave wave, Access access, Region region, int[] offsets, long lanes) {
            if (!needed || region.writableFrom == region.size) {
                return;
            }
            if (group > MOST_WORKGROUPS || wave.step().id() >= MOST_STEPS) {
                reporter.checks.giveUp(
                        "global races were not checked in full: there are too many workgroups or instructions");
                return;
            }
            if (access.coherent() && access.writes()) {
                release();
            }
            hasAcquired |= access.coherent() && access.reads() && access.kind() != Access.Kind.ATOMIC;
            AtomicReferenceArray<long @Nullable []> pages = shadows.computeIfAbsent(
                    region.allocation(), key -> new AtomicReferenceArray<>((int) (key.size >> (PAGE_SHIFT + 2)) + 1));
            long record = group << GROUP_SHIFT
                    | (long) wave.step().id() << STEP_SHIFT
                    | (access.coherent() ? COHERENT_BIT : 0);
            for (long rest = lanes; rest != 0; rest &= rest - 1) {
                int lane = Long.numberOfTrailingZeros(rest);
                long start = region.wholeOffset(offsets[lane]);
                long end = start + access.size();
                for (long offset = start; offset < end; offset = (offset | 3) + 1) {
                    long[] page = page(pages, (int) (offset >> (PAGE_SHIFT + 2)));
                    if (page == null) {
                        return;
                    }
                    int bytes =
                            (BYTES_MASK >> (4 - (int) Math.min(4, end - offset))) << (int) (offset & 3) & BYTES_MASK;
                    touch(
                            wave,
                            access,
                            region,
                            page,
                            offset,
                            record | (long) wave.workItem(lane) << ITEM_SHIFT | bytes);
                }
            }
        }

        void acquire() {
            hasAcquired = true;
        }

        void release() {
            if (!hasReleased) {
                hasReleased = true;
                releasingGroups.add(group);
            }
        }

        private long @Nullable [] page(AtomicReferenceArray<long @Nullable []> pages, int index) {
            long[] page = pages.get(index);
            if (page != null) {
                return page;
            }
            if (pagesLeft.getAndDecrement() <= 0) {
                reporter.checks.giveUp(
                        "global races were not checked in full: the Java heap is too small for these buffers");
                return null;
            }
            pages.compareAndSet(index, null, new long[RECORDS * PAGE_DWORDS]);
            return pages.get(index);
        }

        private void touch(Wave wave, Access access, Region region, long[] page, long offset, long record) {
            int cell = RECORDS * (int) (offset >> 2 & (PAGE_DWORDS - 1));
            // Once two workgroups have read a dword that nobody wrote, any write will meet one of them.
            if (!access.writes() && page[cell + SECOND_READ] != 0 && page[cell + WRITE] == 0) {
                return;
            }
            synchronized (page) {
                compare(wave, access, region, offset, record, page[cell + WRITE], true);
                if (access.writes()) {
                    compare(wave, access, region, offset, record, page[cell + FIRST_READ], false);
                    compare(wave, access, region, offset, record, page[cell + SECOND_READ], false);
                    remember(page, cell + WRITE, record);
                } else {
                    long first = page[cell + FIRST_READ];
                    remember(
                            page,
                            cell + (first == 0 || first >>> GROUP_SHIFT == group ? FIRST_READ : SECOND_READ),
                            record);
                }
            }
        }

        private void remember(long[] page, int slot, long record) {
            page[slot] = record | (page[slot] >>> GROUP_SHIFT == group ? page[slot] & BYTES_MASK : 0);
        }

        private void compare(
                Wave wave, Access access, Region region, long offset, long record, long earlier, boolean earlierWrote) {
            long otherGroup = earlier >>> GROUP_SHIFT;
            if ((record & earlier & BYTES_MASK) == 0 || otherGroup == group || (record & earlier & COHERENT_BIT) != 0) {
                return;
            }
            // A store that a coherent access meets may be an atomic one, where the encoding cannot say so.
            if (!storesShowScope && earlierWrote && access.coherent() && access.reads()) {
                if (access.kind() != Access.Kind.ATOMIC) {
                    releasingGroups.add(otherGroup);
                    return;
                }
            } else if (!storesShowScope
                    && access.kind() == Access.Kind.STORE
                    && (earlier & COHERENT_BIT) != 0
                    && !earlierWrote) {
                release();
                return;
            }
            if (hasAcquired && releasingGroups.contains(otherGroup)) {
                return;
            }
            Step step = reporter.checks.step((int) (earlier >>> STEP_SHIFT) & (MOST_STEPS - 1));
            Step load = !access.writes() && (earlier & COHERENT_BIT) != 0
                    ? wave.step()
                    : access.isAtomic() && !earlierWrote ? step : null;
            if (!reporter.isNewRace(Finding.Kind.GLOBAL_RACE, wave, load)) {
                return;
            }
            reporter.reportRace(
                    Finding.Kind.GLOBAL_RACE,
                    wave,
                    workItem(record) % wave.lanes,
                    access + " at offset " + offset + " of " + region.name + " races with a "
                            + (earlierWrote ? "write" : "read") + " by another workgroup",
                    new Position(step, otherGroup - 1, workItem(earlier)),
                    load);
        }

        private int workItem(long record) {
            return (int) record >> ITEM_SHIFT & ((1 << (STEP_SHIFT - ITEM_SHIFT)) - 1);
        }
    }
}
