package dev.wavesmith.emulator.dispatch;

import dev.wavesmith.emulator.machine.Settings;
import dev.wavesmith.emulator.machine.Step;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * What the bytes of instructions mean under one {@link Settings}. Code repeats itself, within a kernel and between kernels,
 * so the whole process shares them.
 */
final class Bindings {
    private static final int MOST_SETTINGS = 16;
    private static final int MOST_INSTRUCTIONS = 1 << 14;
    private static final Map<Settings, Bindings> ALL = new ConcurrentHashMap<>();

    private final Map<ByteBuffer, Step> known = new ConcurrentHashMap<>();

    private Bindings() {}

    static Bindings of(Settings settings) {
        if (ALL.size() > MOST_SETTINGS) {
            ALL.clear();
        }
        return ALL.computeIfAbsent(settings, unused -> new Bindings());
    }

    /** A step with these bytes, of which the last is the setting of the banks. Its id and address are another's. */
    @Nullable
    Step find(ByteBuffer bytes) {
        return known.get(bytes);
    }

    void add(ByteBuffer bytes, Step step) {
        if (known.size() > MOST_INSTRUCTIONS) {
            known.clear();
        }
        known.put(bytes, step);
    }
}
