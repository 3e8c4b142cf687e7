package dev.wavesmith.hip.calls;

import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The numbers that stand for streams, events, graphs and the like. None is used twice, so a stale one is known. */
final class Handles {
    private final Map<Long, Object> objects = new HashMap<>();
    private final IdentityHashMap<Object, Long> numbers = new IdentityHashMap<>();

    /** They look like pointers, and lie where no process has memory. */
    private long last = 0x0100_0000_0000_0000L;

    /** The same object gives the same handle. */
    long of(Object object) {
        return numbers.computeIfAbsent(object, added -> {
            last += 16;
            objects.put(last, added);
            return last;
        });
    }

    <T> @Nullable T find(long handle, Class<T> type) {
        Object object = objects.get(handle);
        return type.isInstance(object) ? type.cast(object) : null;
    }

    void remove(Object object) {
        objects.remove(numbers.remove(object));
    }
}
