package dev.wavesmith.emulator.fusion;

import dev.wavesmith.base.ByteSink;
import dev.wavesmith.emulator.machine.Operation;
import dev.wavesmith.emulator.machine.Settings;
import dev.wavesmith.emulator.machine.Step;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns the steps of a hot stretch into fewer, faster ones. */
public final class Fuser {
    private static final int MOST_LOOPS = 2048;

    /**
     * The loops that were used last. HotSpot takes tens of milliseconds to compile one, and a process often meets the same
     * code again: in a module that is loaded anew, or in another instance of a template.
     */
    private static final Map<Recipe, Operation> LOOPS = new LinkedHashMap<>(16, 0.75f, true);

    /** The hashes of stretches that were fused, each in the place that it picks. Threads race for them. */
    private static final int[] SEEN = new int[MOST_LOOPS];

    /** All that a loop depends on. */
    private record Recipe(
            Settings settings, Rows rows, ByteBuffer instructions, List<Integer> distances, BitSet live) {}

    /** Reads code that no wave may have reached. */
    public interface Lookahead {
        /** Null if there is no instruction that the emulator can run. */
        @Nullable
        Step peek(long address);
    }

    private final Settings settings;
    private final Rows rows;
    private final @Nullable Lookahead code;

    /**
     * @param ownVgprs the VGPRs from this one on are the AGPRs
     * @param code null if the wave is watched: then every register gets its result, and every load is a step of its own
     */
    public Fuser(Settings settings, int ownVgprs, @Nullable Lookahead code) {
        this.settings = settings;
        this.rows = new Rows(ownVgprs);
        this.code = code;
    }

    /** Whether these steps have probably been fused before, so that their loops are ready. */
    public static boolean mayKnow(List<Step> steps) {
        int hash = encode(steps).hashCode();
        return SEEN[Math.floorMod(hash, SEEN.length)] == hash;
    }

    private static ByteBuffer encode(List<Step> steps) {
        ByteSink bytes = new ByteSink();
        for (Step step : steps) {
            if (step.instruction() != null && !step.endsStretch()) {
                step.instruction().encode(bytes);
            }
        }
        return ByteBuffer.wrap(bytes.array(), 0, bytes.size());
    }

    /** A fused step stands at the place of the first that it replaces. */
    public List<Step> fuse(List<Step> steps) {
        int hash = encode(steps).hashCode();
        SEEN[Math.floorMod(hash, SEEN.length)] = hash;
        List<Step> fused = new ArrayList<>();
        for (int next = 0; next < steps.size(); ) {
            Step first = steps.get(next);
            Segment segment = new Segment(rows, code != null);
            int end = next;
            while (end < steps.size() && segment.add(steps.get(end))) {
                end++;
            }
            if (segment.isWorthFusing()) {
                fused.add(first.with(loop(segment)));
                next = end;
            } else {
                fused.add(first);
                next++;
            }
        }
        return fused;
    }

    private Operation loop(Segment segment) {
        BitSet live = code == null ? segment.written : Liveness.after(segment, code, rows);
        Recipe recipe = new Recipe(
                settings,
                rows,
                encode(segment.steps),
                segment.steps.stream().map(segment::distance).toList(),
                live);
        synchronized (LOOPS) {
            Operation loop = LOOPS.computeIfAbsent(recipe, unused -> LoopWriter.compile(segment, rows, live));
            if (LOOPS.size() > MOST_LOOPS) {
                LOOPS.remove(LOOPS.keySet().iterator().next());
            }
            return loop;
        }
    }
}
