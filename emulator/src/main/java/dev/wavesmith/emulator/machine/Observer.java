package dev.wavesmith.emulator.machine;

/** Watches the workgroups that one thread runs. A launch without observers pays nothing for them. */
public interface Observer {
    default void workgroupStarted(Workgroup group) {}

    /**
     * Whether it can do without {@link #beforeStep} and {@link #afterStep} for the stretch that a wave is about to run. If
     * all observers can, the stretch runs at full speed with all other events, and {@link #afterStretch} follows. Asking
     * must change nothing.
     */
    default boolean skipsSteps(Wave wave, Stretch stretch) {
        return false;
    }

    /**
     * Asked of a sole observer that skips the steps: whether it can do without the stretch's loads from LDS too. Some may
     * still be shown to it.
     */
    default boolean foreseesLdsLoads(Wave wave, Stretch stretch) {
        return false;
    }

    /** Whether it looks at a vector register only where an instruction may still read it. */
    default boolean readsOnlyLiveRegisters() {
        return false;
    }

    default void beforeStretch(Wave wave) {}

    /** Within a stretch, a step that writes {@code exec} is done. */
    default void wroteExec(Wave wave) {}

    default void afterStretch(Wave wave, Stretch stretch) {}

    default void beforeStep(Wave wave) {}

    default void afterStep(Wave wave) {}

    /** Comes before the access. Each lane in the mask has its offset in the region, and is within bounds. */
    default void accessing(Wave wave, Access access, Region region, int[] offsets, long lanes) {}

    /** Something is wrong, but the hardware would carry on. */
    default void tolerated(Wave wave, Fault fault) {}

    default void signalledBarrier(Wave wave) {}

    default void barrierCompleted(Workgroup group) {}

    default void passedBarrier(Wave wave) {}

    /** The wave has told a named barrier how many signals complete it. */
    default void countedMembers(Wave wave, int barrier) {}

    default void signalled(Wave wave, CountedBarrier.Round round) {}

    default void passed(Wave wave, CountedBarrier.Round round) {}

    /** The wave has arrived at a barrier of the whole grid, or has signalled a semaphore. */
    default void signalledGrid(Wave wave) {}

    default void passedGrid(Wave wave) {}
}
