package dev.wavesmith.emulator.machine;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** GWS: the counters by which the waves of a cooperative launch wait for each other, as barriers or as semaphores. */
public final class GlobalWaveSync {
    public static final int RESOURCES = 64;

    private final int[] counters = new int[RESOURCES];
    private final List<ArrayDeque<Wave>> queues = new ArrayList<>();
    private final Set<Wave> released = new HashSet<>();
    private long releases;

    /** As the runtime does, this makes the first resource a barrier for one wave of each workgroup. */
    public GlobalWaveSync(int workgroups) {
        counters[0] = workgroups - 1;
        for (int i = 0; i < RESOURCES; i++) {
            queues.add(new ArrayDeque<>());
        }
    }

    /** While this stays the same, no waiting wave has been let go. */
    public synchronized long releases() {
        return releases;
    }

    public synchronized void initialise(int resource, int count) {
        counters[resource] = count;
    }

    /** The last wave to arrive lets all go, and sets the counter for the next round. */
    public synchronized void barrier(Wave wave, int resource, int nextCount) {
        enqueue(wave, resource);
        if (counters[resource]-- <= 0) {
            counters[resource] = nextCount;
            releaseAll(resource);
        }
    }

    public synchronized void acquire(Wave wave, int resource) {
        enqueue(wave, resource);
        signal(resource, 0);
    }

    public synchronized void signal(int resource, int count) {
        counters[resource] += count;
        for (; counters[resource] > 0 && !queues.get(resource).isEmpty(); counters[resource]--) {
            releaseFirst(resource);
        }
    }

    public synchronized void releaseAll(int resource) {
        while (!queues.get(resource).isEmpty()) {
            releaseFirst(resource);
        }
    }

    private void enqueue(Wave wave, int resource) {
        wave.state = Wave.State.AT_GLOBAL_SYNC;
        queues.get(resource).add(wave);
    }

    private void releaseFirst(int resource) {
        released.add(queues.get(resource).remove());
        releases++;
    }

    /** Lets a waiting wave run on, if it has been released. Its own thread calls this. */
    public synchronized void poll(Wave wave) {
        if (released.remove(wave)) {
            wave.state = Wave.State.RUNNING;
            for (Observer observer : wave.group.observers) {
                observer.passedGrid(wave);
            }
        }
    }
}
