package dev.wavesmith.emulator.vector;

import dev.wavesmith.emulator.machine.Wave;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/**
 * The interpreter's loops over the lanes. HotSpot keeps one type profile for each call site, so in the loops that all
 * functions share, each lane is a call through the interface. A function that is used much gets a copy of the loops to
 * itself, where it is inlined.
 */
abstract class Loops {
    /** Compiling a copy costs about as much as this many uses of the shared loops lose. */
    private static final int SHARED_USES = 30_000;

    private static final ClassValue<Choice> CHOICES = new ClassValue<>() {
        @Override
        protected Choice computeValue(Class<?> function) {
            return new Choice();
        }
    };

    /** The loops for one class of function. Threads race for its fields, and either choice is right. */
    static final class Choice {
        private static final Loops SHARED = new LoopsTemplate();

        private int uses;
        private @Nullable Loops own;

        Loops loops() {
            Loops loops = own;
            return loops != null ? loops : ++uses < SHARED_USES ? SHARED : copy();
        }

        private synchronized Loops copy() {
            if (own == null) {
                own = copyTemplate();
            }
            return own;
        }
    }

    static Choice choiceFor(LaneFunction function) {
        return CHOICES.get(function.getClass());
    }

    private static Loops copyTemplate() {
        try (InputStream in = Loops.class.getResourceAsStream(LoopsTemplate.class.getSimpleName() + ".class")) {
            Class<?> copy = MethodHandles.lookup()
                    .defineHiddenClass(in.readAllBytes(), true)
                    .lookupClass();
            return (Loops) copy.getDeclaredConstructor().newInstance();
        } catch (IOException | ReflectiveOperationException impossible) {
            throw new LinkageError("cannot copy the lane loops", impossible);
        }
    }

    abstract void run(LaneLoop loop, Wave wave, long lanes);

    abstract long mask(LaneLoop loop, Wave wave, long lanes);
}
