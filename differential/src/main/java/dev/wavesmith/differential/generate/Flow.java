package dev.wavesmith.differential.generate;

import dev.wavesmith.differential.generate.Scope.Company;
import dev.wavesmith.differential.model.Block;
import dev.wavesmith.differential.model.Expression;
import dev.wavesmith.differential.model.Integers;
import dev.wavesmith.differential.model.LoopHint;
import dev.wavesmith.differential.model.Type;
import dev.wavesmith.differential.model.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Makes control flow around statements. A construct is either orderly, so that it is clear which lanes meet where, or
 * wild: that has jumps out of any depth, arms that fall through and irreducible loops, but no wave-wide operations.
 */
final class Flow {
    private static final int DEEPEST = 4;
    private static final int DEEPEST_LOOP = 3;

    private final Scope scope;
    private final Dice dice;
    private final Runnable statement;
    /** Where a wild jump may lead. */
    private List<Block> exits = new ArrayList<>();

    private int budget;
    private int depth;
    private int loopDepth;

    Flow(Scope scope, Runnable statement) {
        this.scope = scope;
        this.dice = scope.dice;
        this.statement = statement;
    }

    /** About so many statements and constructs, of which one in {@code flatness} is a construct. */
    void write(int size, int flatness, boolean startsWithLoop) {
        Block end = new Block();
        exits.add(end);
        budget = size;
        if (startsWithLoop) {
            nest(scope.company, () -> loop(size * 2 / 3, flatness));
        }
        while (budget > 0) {
            sequence(1, flatness);
        }
        scope.block.jump(end);
        scope.enter(end);
    }

    private void sequence(int count, int flatness) {
        for (; count > 0 && budget > 0; count--) {
            budget--;
            if (depth >= DEEPEST || !dice.oneIn(flatness)) {
                statement.run();
                continue;
            }
            Company inside = Company.values()[dice.oneIn(5) ? 0 : Math.min(scope.company.ordinal(), dice.any(1, 1, 2))];
            nest(inside, () -> construct(flatness));
        }
    }

    private void nest(Company inside, Runnable construct) {
        Company outside = scope.company;
        List<Block> outerExits = exits;
        exits = new ArrayList<>(outside == Company.UNKNOWN ? exits : List.of());
        scope.company = inside;
        depth++;
        construct.run();
        depth--;
        scope.company = outside;
        exits = outerExits;
    }

    private void construct(int flatness) {
        boolean isWild = scope.company == Company.UNKNOWN;
        int kind = dice.nextInt(isWild ? 12 : 8);
        if (kind < 3 && loopDepth < DEEPEST_LOOP) {
            loop(dice.nextInt(1, 6), flatness);
        } else if (kind == 3 && scope.company != Company.WHOLE_WORKGROUP) {
            choice(flatness);
        } else if (kind >= 10 && loopDepth < DEEPEST_LOOP) {
            graph();
        } else if (kind >= 8 && !exits.isEmpty()) {
            leave(dice.pick(exits));
        } else {
            branch(flatness);
        }
    }

    private Expression condition() {
        return scope.company == Company.WHOLE_WORKGROUP
                ? Integers.compare("ne", scope.hidden(Type.I32, dice.oneIn(4) ? 0 : 1), dice.constant(Type.I32, 0))
                : new Computations(scope, dice.oneIn(3)).make(Type.I1, dice.nextInt(3));
    }

    private void arm(Block start, Block next, int flatness) {
        scope.enter(start);
        sequence(dice.nextInt(4), flatness);
        scope.block.jump(next);
    }

    private void branch(int flatness) {
        Block first = new Block();
        Block join = new Block();
        Block second = dice.nextBoolean() ? new Block() : join;
        if (dice.nextBoolean()) {
            scope.block.branch(condition(), first, second);
        } else {
            scope.block.branch(condition(), second, first);
        }
        arm(first, scope.company == Company.UNKNOWN && dice.oneIn(5) ? second : join, flatness);
        if (!second.equals(join)) {
            arm(second, join, flatness);
        }
        scope.enter(join);
    }

    private void leave(Block target) {
        Block rest = new Block();
        scope.block.branch(Integers.binary("and", condition(), condition()), target, rest);
        scope.enter(rest);
    }

    private void choice(int flatness) {
        boolean isWild = scope.company == Company.UNKNOWN;
        List<Block> arms = Stream.generate(Block::new).limit(dice.nextInt(3, 6)).toList();
        Type type = dice.any(Type.I8, Type.I32, Type.I32, Type.I64);
        long low = dice.any(0L, 0L, -3L, 125L, (1L << type.bits() - 1) - 4);
        List<Long> values = new ArrayList<>();
        List<Block> targets = new ArrayList<>();
        // Lanes that reach one arm by different cases need not meet there, so an orderly arm has one.
        for (int step = 0; step < 12 && (isWild || targets.size() < arms.size() - 1); step += dice.nextInt(1, 3)) {
            values.add(low + step);
            targets.add(isWild ? dice.pick(arms) : arms.get(targets.size()));
        }
        targets.add(isWild ? dice.pick(arms) : arms.get(arms.size() - 1));
        Expression small = Integers.below(new Computations(scope, dice.oneIn(3)).make(type, 1), dice.any(4, 8, 16));
        scope.block.choose(low == 0 ? small : Integers.binary("add", small, low), values, targets);
        Block join = arms.get(arms.size() - 1);
        for (int i = 0; i < arms.size() - 1; i++) {
            arm(arms.get(i), isWild && dice.oneIn(3) ? arms.get(i + 1) : join, flatness);
        }
        scope.enter(join);
    }

    /** Blocks with any edges among them. Every edge backward uses up fuel. */
    private void graph() {
        List<Block> blocks =
                Stream.generate(Block::new).limit(dice.nextInt(3, 10)).toList();
        Variable fuel = scope.hold(dice.constant(Type.I32, dice.nextInt(3, 10)));
        int last = blocks.size() - 1;
        scope.block.jump(blocks.get(0));
        loopDepth++;
        for (int i = 0; i < last; i++) {
            scope.enter(blocks.get(i));
            for (int count = dice.nextInt(2); count > 0; count--, budget--) {
                statement.run();
            }
            int other = dice.oneIn(3) ? dice.nextInt(i + 1) : dice.nextInt(i + 1, last + 1);
            Expression condition = condition();
            if (other <= i) {
                scope.block.assign(fuel, dice.promising(Integers.binary("sub", fuel.read(), 1)));
                Expression hasFuel = Integers.compare("sgt", fuel.read(), dice.constant(Type.I32, 0));
                condition = dice.oneIn(4) ? hasFuel : Integers.binary("and", condition, hasFuel);
            }
            scope.block.branch(condition, blocks.get(other), blocks.get(i + 1));
        }
        loopDepth--;
        scope.enter(blocks.get(last));
    }

    private void loop(int size, int flatness) {
        int indices = scope.indices.size();
        int regions = scope.regions.size();
        int counters = scope.counters.size();
        Counting counting = new Counting(scope, loopDepth == 0 ? dice.any(3, 5, 9) : 3);
        Block head = new Block();
        Block latch = new Block();
        Block end = new Block();
        boolean testsFirst = dice.nextBoolean();
        scope.block.jump(head);
        scope.enter(head);
        if (testsFirst) {
            Block body = new Block();
            scope.block.branch(counting.goesOn(), body, end);
            scope.enter(body);
        }
        exits.addAll(scope.company == Company.UNKNOWN ? List.of(latch, end) : List.of());
        loopDepth++;
        sequence(size - size / 2, flatness);
        if (scope.company != Company.WHOLE_WORKGROUP && dice.oneIn(3)) {
            leave(end);
        }
        sequence(size / 2, flatness);
        loopDepth--;
        scope.block.jump(latch);
        scope.enter(latch);
        counting.advance();
        if (testsFirst) {
            latch.jump(head);
        } else {
            latch.branch(counting.goesOn(), head, end);
        }
        latch.hint(dice.nextBoolean() ? LoopHint.NONE : dice.any(LoopHint.values()));
        scope.enter(end);
        scope.indices.subList(indices, scope.indices.size()).clear();
        scope.regions.subList(regions, scope.regions.size()).clear();
        // A counter may be used after its loop.
        scope.counters
                .subList(dice.oneIn(3) ? scope.counters.size() : counters, scope.counters.size())
                .clear();
    }
}
