package dev.wavesmith.emulator.vector;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.invoke.MethodHandles;

/** Applies a function to rows of lanes. Each method is one loop. */
abstract class LaneLoops {
    /**
     * HotSpot keeps one type profile for each call site, so a loop that all functions shared would call each lane
     * through the interface. Every function's class therefore gets a copy of the loops to itself, where it is inlined.
     */
    private static final ClassValue<LaneLoops> COPIES = new ClassValue<>() {
        private final byte[] template = readTemplate();

        @Override
        protected LaneLoops computeValue(Class<?> function) {
            try {
                Class<?> copy =
                        MethodHandles.lookup().defineHiddenClass(template, true).lookupClass();
                return (LaneLoops) copy.getDeclaredConstructor().newInstance();
            } catch (ReflectiveOperationException impossible) {
                throw new LinkageError("cannot copy the lane loops", impossible);
            }
        }
    };

    static LaneLoops of(LaneFunction function) {
        return COPIES.get(function.getClass());
    }

    private static byte[] readTemplate() {
        String file = LaneLoopsTemplate.class.getSimpleName() + ".class";
        try (InputStream in = LaneLoopsTemplate.class.getResourceAsStream(file)) {
            return in.readAllBytes();
        } catch (IOException problem) {
            throw new UncheckedIOException(problem);
        }
    }

    abstract void all(LaneFunction function, int[] result, int[] a, int[] b, int[] c);

    abstract void some(LaneFunction function, long lanes, int[] result, int[] a, int[] b, int[] c);

    /** For 64-bit sources or results. */
    abstract void wide(LaneFunction function, long lanes, int[][] rows, Value result, Value a, Value b, Value c);

    /** Collects bit 0 of each lane's result. */
    abstract long mask(LaneFunction function, int count, int[] a, int[] b, int[] c);

    abstract long wideMask(LaneFunction function, long lanes, int[][] rows, Value a, Value b, Value c);
}
