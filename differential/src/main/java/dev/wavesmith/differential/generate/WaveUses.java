package dev.wavesmith.differential.generate;

import dev.wavesmith.differential.model.Accesses;
import dev.wavesmith.differential.model.Expression;
import dev.wavesmith.differential.model.Integers;
import dev.wavesmith.differential.model.Kernel;
import dev.wavesmith.differential.model.Matrix;
import dev.wavesmith.differential.model.Pointers;
import dev.wavesmith.differential.model.Type;
import dev.wavesmith.differential.model.Variable;
import dev.wavesmith.differential.model.Waves;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Target;
import java.util.List;

/** Makes statements in which lanes work together. */
final class WaveUses {
    private final Scope scope;
    private final Dice dice;
    private final Computations computations;

    WaveUses(Scope scope) {
        this.scope = scope;
        this.dice = scope.dice;
        computations = new Computations(scope, false);
    }

    /** The matrix products that a processor has. */
    static List<Matrix> matrices(Target target) {
        if (target.instructions().find(Key.V_MFMA_I32_4X4X4_16B_I8) != null) {
            return List.of(Matrix.MFMA_4, Matrix.MFMA_16, Matrix.MFMA_32);
        }
        if (target.instructions().find(Key.V_WMMA_I32_16X16X64_IU8) != null) {
            return List.of(Matrix.WMMA_CDNA5);
        }
        if (target.waveSize() == 64 || target.instructions().find(Key.V_WMMA_I32_16X16X16_IU8) == null) {
            return List.of();
        }
        return List.of(
                target.instructions().find(Key.V_WMMA_I32_16X16X32_IU4) == null
                        ? Matrix.WMMA_RDNA3
                        : Matrix.WMMA_RDNA4);
    }

    void statement() {
        if (dice.oneIn(8) && scope.isKernel()) {
            Expression amount = new Computations(scope, dice.nextBoolean()).operand(Type.I32, 1);
            scope.block.perform(Accesses.count(dice.pick(Accesses.COUNTING), amount));
            return;
        }
        if (dice.oneIn(4) && scope.company == Scope.Company.WHOLE_WORKGROUP) {
            Expression value = computations.make(dice.any(Type.I32, Type.I64, Type.I16), 0);
            new MemoryUses(scope).absorb(Waves.rotate(scope.kernel, value, dice.nextInt(1, 64)));
            return;
        }
        if (dice.nextBoolean()) {
            new MemoryUses(scope).absorb(divergent());
            return;
        }
        Variable target = dice.pick(scope.variables());
        Computations same = new Computations(scope, true);
        scope.block.assign(target, same.update(target.read(), same.convert(uniform(), target.type())));
    }

    private Expression uniform() {
        Type type = dice.any(Type.I32, Type.I32, Type.I64, Type.I16, Type.FLOAT, Type.I32.times(3));
        return switch (dice.nextInt(5)) {
            case 0, 1 -> ballot(dice.any(Type.I64, Type.integer(scope.kernel.waveSize())));
            case 2 -> Waves.readFirst(value(type));
            case 3 -> Waves.readLast(value(type));
            default -> Waves.reduce(dice.pick(Waves.REDUCTIONS), value(dice.any(Type.I32, Type.I32, Type.I64)));
        };
    }

    private Expression value(Type type) {
        return new Computations(scope, dice.oneIn(6)).make(type, dice.nextInt(2));
    }

    private Expression ballot(Type type) {
        return Waves.ballot(dice.oneIn(5) ? dice.constant(Type.I1, 1) : value(Type.I1), type);
    }

    private Expression divergent() {
        int waveSize = scope.kernel.waveSize();
        return switch (dice.nextInt(scope.target.has(Feature.DPP) ? 8 : 5)) {
            case 0 -> Waves.countBelow(ballot(Type.I64));
            case 1 -> Waves.inverseBallot(scope.constantOrHidden(Type.integer(waveSize), dice.nextLong()));
            case 2 ->
                Waves.writeLane(
                        scope.constantOrHidden(Type.I32, dice.nextInt()),
                        scope.constantOrHidden(Type.I32, dice.nextInt(waveSize)),
                        value(Type.I32));
            case 3 -> Waves.swizzle(value(Type.I32), dice.nextInt(1, 32));
            case 4 -> Waves.addAcrossWholeWave(value(Type.I32), dice.any(0, dice.nextInt()), dice.nextInt(1, 32));
            case 5 -> Waves.permute(value(Type.I32), value(Type.I32));
            default ->
                Waves.moveWithinRow(
                        value(Type.I32),
                        computations.operand(Type.I32, 1),
                        dice.any(dice.nextInt(256), dice.nextInt(0x111, 0x120)));
        };
    }

    /** Adds a product to one of the accumulators. All lanes are there. */
    void multiply(Matrix matrix, int factors) {
        List<Variable> accumulators = scope.divergent.stream()
                .filter(variable -> variable.type().equals(matrix.accumulator()))
                .toList();
        Variable target = dice.pick(accumulators);
        Expression sum = switch (dice.nextInt(10)) {
            case 0 -> dice.constant(target.type(), dice.any(0, 1, 1000));
            case 1 -> dice.pick(accumulators).read();
            default -> target.read();
        };
        scope.block.assign(target, matrix.multiplyAdd(factor(matrix, factors), factor(matrix, factors), sum));
    }

    /** Computed, or loaded from the table's 32 at this offset; those are alike in lanes 16 apart. */
    private Expression factor(Matrix matrix, int factors) {
        if (matrix != Matrix.WMMA_RDNA3 && dice.nextBoolean()) {
            return value(matrix.factor());
        }
        Expression row = Integers.binary("add", Integers.binary("and", Kernel.item(), 15), dice.nextInt(16));
        Expression start = Pointers.step(scope.kernel.table().address(), factors);
        return Accesses.load(matrix.factor(), dice.promising(Pointers.step(start, matrix.factor(), row)), false);
    }
}
