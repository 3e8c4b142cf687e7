package dev.wavesmith.differential.model;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** One work-item while a kernel is evaluated. */
final class Lane {
    final int item;
    final Kernel kernel;
    private final long[][] variables;
    private final Map<Integer, Contents> areas = new HashMap<>();

    Lane(Kernel kernel, int item, int variableCount) {
        this.kernel = kernel;
        this.item = item;
        variables = new long[variableCount][];
    }

    long[] get(Variable variable) {
        long[] value = variables[variable.number()];
        return value == null ? new long[variable.type().words()] : value;
    }

    void set(Variable variable, long[] value) {
        variables[variable.number()] = value;
    }

    void clear(List<Variable> stale) {
        stale.forEach(variable -> set(variable, new long[variable.type().words()]));
    }

    void place(Area area, Contents contents) {
        areas.put(area.number(), contents);
    }

    /** The area that a pointer is based on. */
    Contents target(long[] pointer) {
        Contents contents = areas.get((int) pointer[0]);
        Undefined.unless(contents != null, "a null pointer is used");
        return Objects.requireNonNull(contents);
    }
}
