package dev.wavesmith.differential.generate;

import dev.wavesmith.differential.model.Accesses;
import dev.wavesmith.differential.model.Block;
import dev.wavesmith.differential.model.Constants;
import dev.wavesmith.differential.model.Expression;
import dev.wavesmith.differential.model.Kernel;
import dev.wavesmith.differential.model.Pointers;
import dev.wavesmith.differential.model.Routine;
import dev.wavesmith.differential.model.Type;
import dev.wavesmith.differential.model.Variable;
import dev.wavesmith.isa.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What is at hand where a routine is being written. */
final class Scope {
    /** Which lanes are sure to be at a place together, whatever a compiler does to the control flow. */
    enum Company {
        UNKNOWN,
        /** All that took the same branches. */
        CONVERGED,
        WHOLE_WORKGROUP
    }

    /**
     * Memory that may be used.
     *
     * @param layout null if any bytes may be used as any type; else only its members may, as what they are
     */
    record Region(
            Supplier<Expression> start,
            int size,
            int alignment,
            @Nullable Type layout,
            boolean isReadOnly) {}

    /** An integer from {@code low} on, modulo its width, with {@code count} values. */
    record Index(Supplier<Expression> value, long low, int count) {}

    final Dice dice;
    final Target target;
    final Kernel kernel;
    final Routine routine;
    /** Assigned only from uniform values, so that only control flow can make them differ between lanes. */
    final List<Variable> uniform = new ArrayList<>();

    final List<Variable> divergent = new ArrayList<>();
    /** Loop counters, which only their loops assign. */
    final List<Variable> counters = new ArrayList<>();

    final List<Index> indices = new ArrayList<>();
    final List<Region> regions = new ArrayList<>();
    /** Whether variables are allocas, as in a front end's output. */
    final boolean isNaive;

    Company company;
    Block block;

    Scope(Dice dice, Target target, Kernel kernel, Routine routine, Company company) {
        this.dice = dice;
        this.target = target;
        this.kernel = kernel;
        this.routine = routine;
        this.company = company;
        isNaive = dice.oneIn(4);
        block = routine.append(new Block());
    }

    boolean isKernel() {
        return routine.equals(kernel.body());
    }

    void enter(Block next) {
        block = routine.append(next);
    }

    Variable declare(Type type) {
        return kernel.addVariable(routine, type, isNaive && !dice.oneIn(4));
    }

    /** A new variable, which holds this from here on. */
    Variable hold(Expression value) {
        Variable variable = declare(value.type());
        block.assign(variable, value);
        return variable;
    }

    List<Variable> variables() {
        List<Variable> all = new ArrayList<>(uniform);
        all.addAll(divergent);
        return all;
    }

    /** A value that is the same in all lanes. In a kernel, the compiler cannot know it. */
    Expression hidden(Type type, long[] value) {
        if (!isKernel()) {
            return Constants.of(type, value);
        }
        int offset = kernel.addToTable(type, value);
        return Accesses.load(type, dice.promising(Pointers.step(kernel.table().address(), offset)), false);
    }

    Expression hidden(Type type, long number) {
        return hidden(type, Constants.splat(type, number));
    }

    Expression constantOrHidden(Type type, long number) {
        return dice.nextBoolean() ? dice.constant(type, number) : hidden(type, number);
    }
}
