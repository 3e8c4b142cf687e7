package dev.wavesmith.emulator;

/** Hears of a launch's stores and atomics to global memory, from the threads that run its workgroups. */
public interface StoreWatch {
    /** Asked before each lane's store. */
    boolean wants(long address, int size);

    /** An instruction has made a store that was wanted. The site names the first work-item that did. */
    void stored(Finding.Site site);
}
