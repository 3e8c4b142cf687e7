package dev.wavesmith.differential.generate;

import dev.wavesmith.differential.generate.Scope.Region;
import dev.wavesmith.differential.model.Expression;
import dev.wavesmith.differential.model.Integers;
import dev.wavesmith.differential.model.Pointers;
import dev.wavesmith.differential.model.Type;
import dev.wavesmith.differential.model.Variable;
import java.util.List;

/** A loop's counter: a pointer, or an integer that may be near either end of its type. The body gets to index by it. */
final class Counting {
    private static final int WALKED_BYTES = 8;

    private final Scope scope;
    private final Dice dice;
    private final Variable counter;
    private final Variable bound;
    private final String relation;
    private final int step;

    /** The loop runs from once to so many times. */
    Counting(Scope scope, int mostTrips) {
        this.scope = scope;
        this.dice = scope.dice;
        Type type = dice.any(Type.I32, Type.I32, Type.I32, Type.I64, Type.I16);
        boolean isUniform = scope.company == Scope.Company.WHOLE_WORKGROUP || dice.nextBoolean();
        Expression trips = isUniform
                ? scope.constantOrHidden(type, dice.nextInt(1, mostTrips + 1))
                : Integers.binary("add", Integers.below(new Computations(scope, false).make(type, 0), mostTrips), 1);
        int stride = dice.any(4, 4, 8);
        List<Region> walkable = scope.regions.stream()
                .filter(region -> region.layout() == null && region.size() >= (mostTrips + 1) * stride + WALKED_BYTES)
                .toList();
        if (!walkable.isEmpty() && dice.oneIn(4)) {
            Region region = dice.pick(walkable);
            step = stride;
            relation = dice.any("ne", "ult");
            counter = scope.hold(new Addresses(scope).start(region));
            bound = scope.hold(dice.promising(Pointers.step(counter.read(), Type.integer(8 * step), trips)));
            scope.regions.add(new Region(counter::read, WALKED_BYTES, 4, null, region.isReadOnly()));
            return;
        }
        step = dice.any(1, 1, 2, 3) * (dice.oneIn(3) ? -1 : 1);
        int span = mostTrips * Math.abs(step);
        String order = dice.any("s", "u", "");
        relation = order.isEmpty() ? "ne" : order + (step > 0 ? "l" : "g") + dice.any("t", "t", "e");
        // The counter wraps only under a test for equality.
        long highest = order.equals("u") ? -1 : (1L << type.bits() - 1) - 1;
        long crossing = order.equals("u") ? (1L << type.bits() - 1) - 2 : -2;
        long low = dice.any(0L, 0L, 100L, crossing, order.isEmpty() ? highest - 2 : highest - span, highest + 1);
        counter = scope.hold(scope.constantOrHidden(type, step > 0 ? low : low + span));
        Expression distance = dice.promising(Integers.binary("mul", trips, step));
        Expression end = dice.promising(Integers.binary("add", counter.read(), distance));
        boolean includesBound = !order.isEmpty() && relation.endsWith("e");
        bound = scope.hold(includesBound ? dice.promising(Integers.binary("sub", end, step)) : end);
        scope.indices.add(new Scope.Index(counter::read, low, span + 1));
        scope.counters.add(counter);
    }

    private boolean walks() {
        return counter.type().kind() == Type.Kind.POINTER;
    }

    Expression goesOn() {
        return walks()
                ? Pointers.compare(relation, counter.read(), bound.read())
                : dice.promising(Integers.compare(relation, counter.read(), bound.read()));
    }

    void advance() {
        Expression next = walks() ? Pointers.step(counter.read(), step) : Integers.binary("add", counter.read(), step);
        scope.block.assign(counter, dice.promising(next));
    }
}
