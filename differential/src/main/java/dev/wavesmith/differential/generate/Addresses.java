package dev.wavesmith.differential.generate;

import dev.wavesmith.differential.generate.Scope.Index;
import dev.wavesmith.differential.generate.Scope.Region;
import dev.wavesmith.differential.model.Accesses;
import dev.wavesmith.differential.model.Expression;
import dev.wavesmith.differential.model.Integers;
import dev.wavesmith.differential.model.Pointers;
import dev.wavesmith.differential.model.Shapes;
import dev.wavesmith.differential.model.Type;
import dev.wavesmith.isa.Feature;
import java.util.List;

/**
 * Makes addresses that end inside a region. On the way they may pass the limits of offset fields, of 32 bits and of the
 * region itself: a large bias that the compiler cannot see is added to the index, and taken off again in plain sight.
 */
final class Addresses {
    private static final List<Long> BIASES = List.of(
            1L, 64L, 256L, 1024L, 2048L, 4096L, 65536L, 1L << 20, 1L << 23, 1L << 29, 1L << 30, 3L << 30, 1L << 31,
            1L << 32);

    /** A member of a region that has a layout. */
    record Member(Expression address, Type type) {}

    private final Scope scope;
    private final Dice dice;

    Addresses(Scope scope) {
        this.scope = scope;
        this.dice = scope.dice;
    }

    /** The region's start, now and then as a flat pointer. */
    Expression start(Region region) {
        Expression start = region.start().get();
        int space = start.type().space();
        if (!scope.target.has(Feature.FLAT) || space == Type.CONSTANT || !dice.oneIn(6)) {
            return start;
        }
        Expression flat = Pointers.cast(start, Type.FLAT);
        return dice.oneIn(6) ? Pointers.cast(flat, space) : flat;
    }

    /** Somewhere in the region with so many bytes after it, at a multiple of the alignment. */
    Expression within(Region region, int bytes, int alignment) {
        return within(start(region), region.size() - bytes, alignment);
    }

    /** At most so far from the start. */
    Expression within(Expression start, int room, int alignment) {
        int stride = alignment * dice.any(1, 1, 1, 2, 3, 4);
        if (room < stride || dice.oneIn(3)) {
            return step(start, dice.nextLong(room / alignment + 1) * alignment);
        }
        Index index = index(room / stride + 1);
        int offset = dice.nextInt((room - (index.count() - 1) * stride) / alignment + 1) * alignment;
        Type element =
                Integer.bitCount(stride) == 1 && stride <= 8 ? Type.integer(8 * stride) : Type.array(stride, Type.I8);
        return indexed(start, element, index, offset);
    }

    Expression step(Expression base, long bytes) {
        return dice.promising(Pointers.step(base, bytes));
    }

    /** With at most so many values. */
    private Index index(int most) {
        List<Index> fitting =
                scope.indices.stream().filter(index -> index.count() <= most).toList();
        if (!fitting.isEmpty() && !dice.oneIn(4)) {
            return dice.pick(fitting);
        }
        int count = dice.oneIn(4) ? most : Integer.highestOneBit(most);
        Type type = dice.any(Type.I32, Type.I32, Type.I32, Type.I64, Type.I16);
        Expression value = Integers.below(new Computations(scope, dice.oneIn(3)).make(type, dice.nextInt(2)), count);
        if (!dice.oneIn(3)) {
            return new Index(() -> value, 0, count);
        }
        long bias = dice.pick(BIASES) * dice.any(1, -1) - dice.nextInt(count + 1);
        return new Index(() -> dice.promising(Integers.binary("add", value, scope.hidden(type, bias))), bias, count);
    }

    /** The address of {@code base[index - index.low] + offset}. */
    private Expression indexed(Expression base, Type element, Index index, int offset) {
        Expression value = index.value().get();
        int bits = value.type().bits();
        boolean isSigned = dice.nextBoolean();
        long low = isSigned ? index.low() << -bits >> -bits : index.low() << -bits >>> -bits;
        boolean wraps = bits < base.type().bits() && low + index.count() > 1L << bits - (isSigned ? 1 : 0);
        if (low != 0 && (wraps || dice.oneIn(3))) {
            value = dice.promising(Integers.binary("add", value, dice.constant(value.type(), -low)));
            low = 0;
        }
        Type wide = Type.integer(base.type().bits());
        if (!isSigned || dice.nextBoolean()) {
            value = dice.promising(Integers.resize(value, wide, isSigned));
        }
        long rest = offset - low * element.size();
        if (dice.oneIn(12)) {
            Expression bytes = Integers.binary("mul", Integers.resize(value, wide, true), element.size());
            return step(Pointers.addAsInteger(base, dice.promising(bytes)), rest);
        }
        return dice.oneIn(3)
                ? dice.promising(Pointers.step(opaqueAtTimes(step(base, rest)), element, value))
                : step(opaqueAtTimes(dice.promising(Pointers.step(base, element, value))), rest);
    }

    /** The pointer, perhaps after a trip through volatile memory, so that no pass can put its parts together. */
    private Expression opaqueAtTimes(Expression pointer) {
        if (!dice.oneIn(16)) {
            return pointer;
        }
        return Accesses.throughMemory(pointer, scope.kernel.addAlloca(scope.routine, pointer.type()));
    }

    /** Walks down from the region's layout, by indices or by the offsets that they stand for. */
    Member member(Region region, Type layout) {
        Expression address = start(region);
        Type type = layout;
        while (!type.members().isEmpty() && goesInto(type)) {
            int count = type.members().size();
            int chosen = dice.nextInt(count);
            if (dice.oneIn(5)) {
                address = step(address, type.offsetOf(chosen));
            } else if (type.kind() == Type.Kind.STRUCT) {
                address = dice.promising(Pointers.field(address, type, chosen));
            } else if (type.isAggregate() && dice.nextBoolean()) {
                address = indexed(address, type.members().get(0), index(count), 0);
            } else {
                Expression index = dice.nextBoolean()
                        ? dice.constant(Type.I32, chosen)
                        : Integers.below(new Computations(scope, false).make(Type.I32, 0), count);
                address = dice.promising(Pointers.element(address, type, index));
            }
            type = type.members().get(chosen);
        }
        return new Member(address, type);
    }

    private boolean goesInto(Type type) {
        return type.isAggregate() ? type.size() > 64 || !dice.oneIn(5) : type.bits() % 8 == 0 && dice.oneIn(3);
    }

    /** A pointer into the space with so many writable bytes after it, from a choice of regions. It is aligned to 16. */
    Expression choice(int space, int bytes) {
        List<Region> regions = writable(space, bytes);
        Expression first = Pointers.cast(aligned(dice.pick(regions), bytes), space);
        if (dice.nextBoolean()) {
            return first;
        }
        Expression second = Pointers.cast(aligned(dice.pick(regions), bytes), space);
        return Shapes.select(new Computations(scope, dice.oneIn(3)).make(Type.I1, 1), first, second);
    }

    private Expression aligned(Region region, int bytes) {
        return within(region.start().get(), region.size() - bytes, 16);
    }

    /** The regions without a layout that a pointer into this space can reach. */
    List<Region> writable(int space, int bytes) {
        return scope.regions.stream()
                .filter(region -> region.layout() == null && !region.isReadOnly())
                .filter(region -> region.size() >= bytes && region.alignment() == 16)
                .filter(region -> space == Type.FLAT
                        ? scope.target.has(Feature.FLAT)
                        : region.start().get().type().space() == space)
                .toList();
    }

    /** A question about a flat pointer: whether it is null, or where it leads. */
    Expression question(Region region) {
        Expression start = region.start().get();
        if (dice.oneIn(3)) {
            return Pointers.isIn(opaqueAtTimes(Pointers.cast(start, Type.FLAT)), dice.any(Type.LOCAL, Type.PRIVATE));
        }
        int space = start.type().space();
        Expression perhaps =
                Shapes.select(new Computations(scope, dice.oneIn(3)).make(Type.I1, 0), start, Pointers.nullIn(space));
        Expression flat = opaqueAtTimes(Pointers.cast(opaqueAtTimes(perhaps), Type.FLAT));
        return Pointers.isNull(dice.oneIn(3) ? Pointers.cast(flat, space) : flat);
    }
}
