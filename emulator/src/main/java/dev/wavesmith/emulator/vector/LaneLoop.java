package dev.wavesmith.emulator.vector;

import dev.wavesmith.emulator.machine.Wave;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.util.List;

/** A function with its operands, to be applied to the lanes of a wave. The result may be one of the sources. */
public abstract class LaneLoop implements Pass.Compute, LaneOperation {
    /**
     * HotSpot keeps one type profile for each call site, so a loop that all functions shared would call each lane
     * through the interface. Every function's class therefore gets a copy of the loops to itself, where it is inlined.
     */
    private static final ClassValue<Constructor<?>> COPIES = new ClassValue<>() {
        private final byte[] template = readTemplate();

        @Override
        protected Constructor<?> computeValue(Class<?> function) {
            try {
                Class<?> copy =
                        MethodHandles.lookup().defineHiddenClass(template, true).lookupClass();
                return copy.getDeclaredConstructors()[0];
            } catch (IllegalAccessException impossible) {
                throw new LinkageError("cannot copy the lane loops", impossible);
            }
        }
    };

    final LaneFunction function;
    final Value result;
    final Value first;
    final Value second;
    final Value third;

    LaneLoop(LaneFunction function, Value result, Value first, Value second, Value third) {
        this.function = function;
        this.result = result;
        this.first = first;
        this.second = second;
        this.third = third;
    }

    @Override
    public LaneFunction function() {
        return function;
    }

    @Override
    public Value result() {
        return result;
    }

    @Override
    public List<Value> sources() {
        return List.of(first, second, third);
    }

    @Override
    public List<Pass> passes() {
        return List.of(this);
    }

    static LaneLoop of(LaneFunction function, Value result, Value a, Value b, Value c) {
        try {
            return (LaneLoop) COPIES.get(function.getClass()).newInstance(function, result, a, b, c);
        } catch (ReflectiveOperationException impossible) {
            throw new LinkageError("cannot make a lane loop", impossible);
        }
    }

    private static byte[] readTemplate() {
        String file = LaneLoopTemplate.class.getSimpleName() + ".class";
        try (InputStream in = LaneLoopTemplate.class.getResourceAsStream(file)) {
            return in.readAllBytes();
        } catch (IOException problem) {
            throw new UncheckedIOException(problem);
        }
    }

    /** Collects bit 0 of each of these lanes' results, and writes no register. */
    abstract long mask(Wave wave, long lanes);
}
