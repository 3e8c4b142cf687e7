package dev.wavesmith.differential.generate;

import dev.wavesmith.differential.generate.Scope.Region;
import dev.wavesmith.differential.model.Accesses;
import dev.wavesmith.differential.model.Expression;
import dev.wavesmith.differential.model.Integers;
import dev.wavesmith.differential.model.Reals;
import dev.wavesmith.differential.model.Shapes;
import dev.wavesmith.differential.model.Type;
import dev.wavesmith.differential.model.Variable;
import dev.wavesmith.isa.Feature;
import java.util.List;

/** Makes statements that use memory. No work-item reaches another's, so nothing races. */
final class MemoryUses {
    private final Scope scope;
    private final Dice dice;
    private final Addresses addresses;
    private final Computations computations;

    MemoryUses(Scope scope) {
        this.scope = scope;
        this.dice = scope.dice;
        addresses = new Addresses(scope);
        computations = new Computations(scope, false);
    }

    void statement() {
        // Later regions, such as a loop's moving pointer, are the likelier.
        int count = scope.regions.size();
        Region region = scope.regions.get(Math.max(dice.nextInt(count), dice.nextInt(count)));
        Type layout = region.layout();
        if (layout != null) {
            for (int left = dice.nextInt(1, 4); left > 0; left--) {
                Addresses.Member member = addresses.member(region, layout);
                access(region, member.address(), member.type());
            }
            return;
        }
        switch (region.isReadOnly() ? -1 : dice.nextInt(12)) {
            case 0 -> transfer(region);
            case 1 -> atomic(region);
            case 2 -> {
                if (scope.target.has(Feature.FLAT)) {
                    absorb(addresses.question(region));
                }
            }
            default -> neighbours(region);
        }
    }

    /** Mixes a value into some variable. */
    void absorb(Expression value) {
        List<Variable> alike = scope.divergent.stream()
                .filter(v -> v.type().equals(value.type()))
                .toList();
        Variable target = dice.pick(alike.isEmpty() ? scope.divergent : alike);
        scope.block.assign(target, computations.update(target.read(), computations.convert(value, target.type())));
    }

    private void access(Region region, Expression address, Type type) {
        boolean isVolatile = dice.oneIn(24);
        int alignment = dice.any(16, 16, 16, Math.min(16, type.alignment()), 4, 1);
        if (region.isReadOnly() || dice.nextBoolean()) {
            absorb(Accesses.load(type, address, isVolatile).alignedAtMost(alignment));
        } else {
            Expression value = Reals.withoutNaN(computations.operand(type, 1));
            scope.block.perform(Accesses.store(value, address, isVolatile).alignedAtMost(alignment));
        }
    }

    /** A few accesses near one another, which invites merging them and tests what may pass what. */
    private void neighbours(Region region) {
        int span = Math.min(region.size(), dice.any(8, 16, 32, 64));
        Variable base = scope.hold(addresses.within(region, span, dice.any(1, 4, 4, 16)));
        for (int left = dice.nextInt(1, 5); left > 0; left--) {
            Type type = dice.pick(scope.divergent).type();
            if (type.isAggregate() || type.bits() % 8 != 0 || type.storedBytes() > span) {
                type = dice.any(Type.I8, Type.I16, Type.I32, Type.I32);
            }
            int step = dice.oneIn(6) ? 1 : Math.min(4, type.alignment());
            access(
                    region,
                    addresses.step(base.read(), dice.nextLong((span - type.storedBytes()) / step + 1) * step),
                    type);
        }
    }

    private void transfer(Region to) {
        Region from = dice.pick(
                scope.regions.stream().filter(region -> region.layout() == null).toList());
        int bytes = dice.nextInt(1, Math.min(40, Math.min(to.size(), from.size())) + 1);
        Type type = dice.any(Type.I32, Type.I64);
        Expression length =
                dice.oneIn(4) ? Integers.below(computations.make(type, 0), bytes + 1) : dice.constant(type, bytes);
        int alignment = dice.any(1, 4, 16);
        Expression target = addresses.within(to, bytes, alignment);
        scope.block.perform(
                dice.oneIn(3)
                        ? Accesses.fill(target, computations.operand(Type.I8, 1), length)
                        : Accesses.copy(target, addresses.within(from, bytes, alignment), length));
    }

    private void atomic(Region region) {
        Type type = dice.any(Type.I8, Type.I16, Type.I32, Type.I32, Type.I64);
        if (type.size() > region.alignment()) {
            return;
        }
        Variable address = scope.hold(addresses.within(region, type.size(), type.size()));
        Expression value = computations.operand(type, 1);
        if (dice.oneIn(4)) {
            Expression expected =
                    dice.nextBoolean() ? Accesses.load(type, address.read(), false) : computations.make(type, 0);
            absorb(Shapes.extractValue(Accesses.exchangeIfEqual(address.read(), expected, value), dice.nextInt(2)));
            return;
        }
        String ordering = dice.any("monotonic", "syncscope(\"agent\") acq_rel", "syncscope(\"workgroup\") seq_cst");
        Expression old = Accesses.atomic(dice.pick(Accesses.ATOMICS), address.read(), value, ordering);
        if (dice.oneIn(3)) {
            scope.block.perform(old);
        } else {
            absorb(old);
        }
    }
}
