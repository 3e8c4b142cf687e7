package dev.wavesmith.api.ir;

import dev.wavesmith.api.GpuTarget;
import dev.wavesmith.ir.IntrinsicNames;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Target;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;

/**
 * The target's matrix instruction for one pair of types, from {@link FunctionBuilder#matrixCore}. It adds the product of a
 * tile of A, {@link #size} by {@link #depth}, and one of B, {@code depth} by {@code size}, to a square accumulator. The
 * tiles are spread over the lanes of a wave, so all lanes must be active wherever they are used. Like a value, it
 * serves wherever the place that made it has been passed, and follows the function's parameters.
 *
 * @param <V> the class of the elements
 */
public final class MatrixCore<V extends NumberValue<V>> {
    /** A tile of the left factor, in registers. */
    public static final class FragmentA {
        private final MatrixInstruction instruction;
        private final Value<?> bits;

        private FragmentA(MatrixInstruction instruction, Value<?> bits) {
            this.instruction = instruction;
            this.bits = bits;
        }
    }

    /** A tile of the right factor, in registers. */
    public static final class FragmentB {
        private final MatrixInstruction instruction;
        private final Value<?> bits;

        private FragmentB(MatrixInstruction instruction, Value<?> bits) {
            this.instruction = instruction;
            this.bits = bits;
        }
    }

    /**
     * A tile of sums. Like a {@linkplain FunctionBuilder#variable variable}, it keeps its contents through branches and loops.
     *
     * @param <V> the class of its elements
     */
    public static final class Accumulator<V extends NumberValue<V>> {
        private final MatrixCore<V> core;
        private final Pointer<V> sums;

        private Accumulator(MatrixCore<V> core, Pointer<V> sums) {
            this.core = core;
            this.sums = sums;
        }

        /** Adds the product of two tiles. */
        public void addProduct(FragmentA a, FragmentB b) {
            if (!a.instruction.equals(core.instruction) || !b.instruction.equals(core.instruction)) {
                throw new IllegalArgumentException("the fragments come from a matrix core of another type or size");
            }
            sums.body.onOneLine(() -> sums.store(core.product(a.bits, b.bits, sums.load())));
        }

        /** Replaces the elements by a function of them, such as an activation. It is given a lane's elements as a vector. */
        public void update(UnaryOperator<V> function) {
            sums.store(function.apply(sums.load()));
        }

        /** Takes its contents from the corner of a matrix, converted as {@link NumberValue#to} does. */
        public <W extends NumberValue<W>> void load(MatrixView<W> source) {
            sums.body.onOneLine(() -> {
                MatrixView<W> mine = core.resultsOfLane(source);
                sums.store(core.gather(
                        sums.element, i -> core.result(mine, i).load().to(core.result)));
            });
        }

        /** Writes it to the corner of a matrix, converted as {@link NumberValue#to} does. */
        public <W extends NumberValue<W>> void store(MatrixView<W> destination) {
            sums.body.onOneLine(() -> {
                MatrixView<W> mine = core.resultsOfLane(destination);
                V all = sums.load();
                for (int i = 0; i < all.type().lanes(); i++) {
                    core.result(mine, i).store(all.lane(i).to(destination.start.element));
                }
            });
        }
    }

    private final FunctionBuilder f;
    private final Body body;
    private final Target target;
    private final MatrixInstruction instruction;
    private final Type<V> source;
    private final Type<V> result;
    /** The lane's row of A, and column of B and of the result. */
    private final IntValue position;

    private final IntValue firstK;
    private final IntValue firstResultRow;

    MatrixCore(FunctionBuilder f, Body body, GpuTarget processor, Type<V> source, Type<V> result, int size) {
        this.f = f;
        this.body = body;
        this.source = source;
        this.result = result;
        target = Target.of(processor.id(), "+wavefrontsize" + processor.waveSize());
        instruction = MatrixInstruction.find(target, source, result, size);
        IntValue lane = f.wave().laneId();
        IntValue group = lane.shr(Integer.numberOfTrailingZeros(size));
        int run = instruction.sourcesPerLane(target);
        position = lane.and(size - 1);
        firstK = run == instruction.depth() ? f.i32(0) : group.mul(run);
        firstResultRow = instruction.firstRow(target, group);
    }

    /** Returns the number of rows and of columns in an accumulator. */
    public int size() {
        return instruction.size();
    }

    /** Returns the number of columns of A, and rows of B, that one product takes. It depends on the target. */
    public int depth() {
        return instruction.depth();
    }

    /** Returns an accumulator, set to zeros here. */
    public Accumulator<V> accumulator() {
        return new Accumulator<>(this, f.variable(f.zero(result.vector(instruction.resultsPerLane(target)))));
    }

    /** Loads a tile of A from the corner of a matrix. A row-major one takes the fewest loads. */
    public FragmentA loadA(MatrixView<V> matrix) {
        return new FragmentA(instruction, body.fromOneLine(() -> load(matrix)));
    }

    /** Loads a tile of B from the corner of a matrix. A column-major one takes the fewest loads. */
    public FragmentB loadB(MatrixView<V> matrix) {
        return new FragmentB(instruction, body.fromOneLine(() -> load(matrix.transposed())));
    }

    /** A lane takes a run of one row. */
    private Value<?> load(MatrixView<V> matrix) {
        matrix.start.require(matrix.start.element.equals(source), "a matrix of " + source);
        int run = instruction.sourcesPerLane(target);
        Pointer<V> first = matrix.element(position, firstK);
        Type<V> type = source.vector(run);
        V elements;
        if (matrix.isRowMajor) {
            elements = first.to(type)
                    .aligned(Math.min(matrix.start.alignment, run * source.scalarBytes()))
                    .load();
        } else {
            MatrixView<V> mine = matrix.startingAt(first);
            elements = gather(type, i -> mine.at(0, i).start.load());
        }
        return elements.bitsAs(
                instruction.carrier().vector(type.bits() / instruction.carrier().bits()));
    }

    private V gather(Type<V> type, IntFunction<V> element) {
        if (type.lanes() == 1) {
            return element.apply(0);
        }
        V all = f.zero(type);
        for (int i = 0; i < type.lanes(); i++) {
            all = all.withLane(i, element.apply(i));
        }
        return all;
    }

    private <W extends NumberValue<W>> MatrixView<W> resultsOfLane(MatrixView<W> matrix) {
        return matrix.startingAt(matrix.element(firstResultRow, position));
    }

    private <W extends NumberValue<W>> Pointer<W> result(MatrixView<W> ofLane, int index) {
        return ofLane.at(instruction.rowOffset(target, index), 0).start;
    }

    private V product(Value<?> a, Value<?> b, V sums) {
        if (target.has(Feature.MAI)) {
            return f.call(sums.type(), instruction.intrinsic(), a, b, sums, f.i32(0), f.i32(0), f.i32(0));
        }
        String name = instruction.intrinsic() + "."
                + IntrinsicNames.suffix(sums.ir().type()) + "." + IntrinsicNames.suffix(a.ir().type());
        BoolValue signed = f.bool(source.kind() == Type.Kind.SIGNED);
        if (target.generation().atLeast(Generation.GFX12_5)) {
            // Nothing is negated or clamped, and no factor is marked for reuse.
            BoolValue no = f.bool(false);
            return source.kind() == Type.Kind.FLOAT
                    ? f.call(sums.type(), name, no, a, no, b, f.zero(Type.I16), sums, no, no)
                    : f.call(sums.type(), name, signed, a, signed, b, sums, no, no, no);
        }
        return source.kind() == Type.Kind.FLOAT
                ? f.call(sums.type(), name, a, b, sums)
                : f.call(sums.type(), name, signed, a, signed, b, sums, f.bool(false));
    }
}
