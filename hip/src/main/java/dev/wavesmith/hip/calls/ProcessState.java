package dev.wavesmith.hip.calls;

import dev.wavesmith.hip.check.HostRaces;
import dev.wavesmith.hip.check.StreamRaces;
import dev.wavesmith.hip.graph.Captures;
import dev.wavesmith.hip.runtime.Block;
import dev.wavesmith.hip.runtime.Gpu;
import dev.wavesmith.hip.runtime.Pool;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What the calls of one process share. The device's lock guards it. */
public final class ProcessState {
    public final Gpu gpu;

    final Handles handles = new Handles();
    final Set<Block> textures = new HashSet<>();
    final Captures captures;
    final Pool defaultPool = new Pool();
    final Map<Long, Entry> functions = new ConcurrentHashMap<>();

    /** By hipLimit_t: the printf buffer and the heap. The emulator lets both grow. */
    final long[] limits = {0, 1 << 20, 8 << 20};

    Pool currentPool = defaultPool;
    int deviceFlags;

    /** A function of the library, and the family that serves it once that is known. */
    static final class Entry {
        private static final String PER_THREAD = "_spt";
        private static final Pattern MANGLED = Pattern.compile("_Z(\\d+)(.*)");

        final String name;

        /** Whether it is the form for which stream 0 is the thread's own. */
        final boolean isPerThread;

        @Nullable
        Family family;

        Entry(String symbol) {
            Matcher mangled = MANGLED.matcher(symbol);
            this.isPerThread = symbol.endsWith(PER_THREAD);
            this.name = mangled.matches()
                    ? mangled.group(2).substring(0, Integer.parseInt(mangled.group(1)))
                    : symbol.substring(0, symbol.length() - (isPerThread ? PER_THREAD.length() : 0));
        }
    }

    public ProcessState(Gpu gpu) {
        this.gpu = gpu;
        this.captures = new Captures(gpu.streams.nullStream);
        if (gpu.settings.checks()) {
            gpu.scheduler.watchers.add(new HostRaces(gpu));
            gpu.scheduler.watchers.add(new StreamRaces(gpu));
        }
    }

    Entry function(long nameAddress) {
        return functions.computeIfAbsent(nameAddress, address -> new Entry(gpu.process.memory.getText(address)));
    }
}
