package dev.wavesmith.emulator.machine;

import dev.wavesmith.isa.Instruction;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What one thread has worked out about each step's instruction. */
public final class PerStep<T> {
    private final Function<Instruction, T> describe;
    private final List<@Nullable T> known = new ArrayList<>();

    public PerStep(Function<Instruction, T> describe) {
        this.describe = describe;
    }

    /** For a step that has an instruction. */
    public T get(Step step) {
        while (known.size() <= step.id()) {
            known.add(null);
        }
        T description = known.get(step.id());
        if (description == null) {
            description = describe.apply(Objects.requireNonNull(step.instruction()));
            known.set(step.id(), description);
        }
        return description;
    }
}
