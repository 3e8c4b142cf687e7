package dev.wavesmith.emulator.fusion;

import dev.wavesmith.base.ByteSink;
import dev.wavesmith.emulator.machine.Lookahead;
import dev.wavesmith.emulator.machine.Operation;
import dev.wavesmith.emulator.machine.Settings;
import dev.wavesmith.emulator.machine.Step;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Turns the steps of a hot stretch into fewer, faster ones. */
public final class Fuser {
    private static final int MOST_LOOPS = 2048;

    /** HotSpot would spend longer on a longer chain than it saves. */
    private static final int LONGEST_CHAIN = 12;

    /**
     * The loops that were used last. HotSpot takes tens of milliseconds to compile one, and a process often meets the same
     * code again: in a module that is loaded anew, or in another instance of a template.
     */
    private static final Map<Recipe, Operation> LOOPS = new LinkedHashMap<>(16, 0.75f, true);

    /** The hashes of stretches that were fused, each in the place that it picks. Threads race for them. */
    private static final int[] SEEN = new int[MOST_LOOPS];

    /**
     * All that generated code depends on.
     *
     * @param live for each loop in it, the rows that get their results
     */
    private record Recipe(
            boolean isChain,
            Settings settings,
            Rows rows,
            ByteBuffer instructions,
            List<Long> distances,
            List<BitSet> live) {}

    private final Settings settings;
    private final Rows rows;
    private final @Nullable Lookahead code;

    /**
     * @param ownVgprs the VGPRs from this one on are the AGPRs
     * @param code null if every register must get its result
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
            if (!step.mayAlwaysFault()) {
                Objects.requireNonNull(step.instruction()).encode(bytes);
                bytes.put8(step.banks());
            }
        }
        return ByteBuffer.wrap(bytes.array(), 0, bytes.size());
    }

    /** The part of fusing that needs no new code, and so pays from the first execution. */
    public List<Step> joinProducts(List<Step> steps) {
        return ProductChains.join(steps, rows);
    }

    /** A fused step stands at the place of the first that it replaces. Loads are fused only if there is code to read. */
    public List<Step> fuse(List<Step> steps) {
        return fuse(steps, code != null, code != null);
    }

    /** For a watched wave. {@code takesLdsLoads} says whether loads from LDS may become part of a loop, where no observer sees them. */
    public List<Step> fuse(List<Step> steps, boolean takesLdsLoads) {
        return fuse(steps, takesLdsLoads, false);
    }

    private List<Step> fuse(List<Step> steps, boolean takesLdsLoads, boolean hidesEverything) {
        int hash = encode(steps).hashCode();
        SEEN[Math.floorMod(hash, SEEN.length)] = hash;
        List<Step> fused = new ArrayList<>();
        List<BitSet> liveSets = new ArrayList<>();
        List<Step> joined = joinProducts(steps);
        for (int next = 0; next < joined.size(); ) {
            Step first = joined.get(next);
            Segment segment = new Segment(rows, takesLdsLoads, hidesEverything);
            int end = next;
            while (end < joined.size() && segment.add(joined.get(end))) {
                end++;
            }
            if (segment.isWorthFusing()) {
                BitSet live = code == null ? segment.written : Liveness.after(segment, code, rows);
                liveSets.add(live);
                fused.add(first.with(
                        generate(false, segment.steps, List.of(live), () -> LoopWriter.compile(segment, rows, live))));
                next = end;
            } else {
                fused.add(first);
                next++;
            }
        }
        if (!hidesEverything
                || fused.size() < 2
                || fused.size() > LONGEST_CHAIN
                || steps.get(steps.size() - 1).mayAlwaysFault()) {
            return fused;
        }
        return List.of(steps.get(0).with(generate(true, steps, liveSets, () -> ChainWriter.compile(fused))));
    }

    private Operation generate(boolean isChain, List<Step> steps, List<BitSet> live, Supplier<Operation> writer) {
        List<Long> distances = steps.stream()
                .map(step -> step.address() - steps.get(0).address())
                .toList();
        Recipe recipe = new Recipe(isChain, settings, rows, encode(steps), distances, live);
        synchronized (LOOPS) {
            Operation loop = LOOPS.computeIfAbsent(recipe, unused -> writer.get());
            if (LOOPS.size() > MOST_LOOPS) {
                LOOPS.remove(LOOPS.keySet().iterator().next());
            }
            return loop;
        }
    }
}
