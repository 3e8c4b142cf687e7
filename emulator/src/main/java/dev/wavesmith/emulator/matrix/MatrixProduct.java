package dev.wavesmith.emulator.matrix;

import dev.wavesmith.emulator.machine.Fault;
import dev.wavesmith.emulator.machine.Operation;
import dev.wavesmith.emulator.machine.Settings;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.emulator.numeric.FloatFormat;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * D = A * B + C, over all lanes whatever EXEC is. Subclasses say where each element lies.
 *
 * <p>With f32 and f64 sources each step is a fused multiply-add, in order. For narrower sources the manuals give neither
 * the order nor the precision of the sum, and it is rounded once.
 */
public abstract class MatrixProduct implements Operation {
    private interface Phase {
        void run(MatrixProduct product, Wave wave, Layout lines, Tile tile);
    }

    /** Called from one site, they are compiled one by one. Inlined together they compile slowly, and run out of registers. */
    private static final Phase[] PHASES = {
        (product, wave, lines, tile) -> product.readAddends(wave, lines, tile.sums),
        (product, wave, lines, tile) -> product.roundSums(lines, tile),
        (product, wave, lines, tile) -> product.readSource(wave, 0, lines.left, tile.left),
        (product, wave, lines, tile) -> product.readSource(wave, 1, lines.right, tile.right),
        (product, wave, lines, tile) -> product.multiply(lines, tile),
        (product, wave, lines, tile) -> product.write(wave, lines, tile)
    };

    // Lists of indexes of phases.
    private static final int[] ALONE = {0, 2, 3, 4, 5};
    private static final int[] FIRST_OF_CHAIN = {0, 2, 3, 4};
    private static final int[] LATER_IN_CHAIN = {1, 2, 3, 4};
    private static final int[] AFTER_CHAIN = {5};

    final Instruction instruction;
    final Shape shape;
    final Element result;

    private final Element addendType;
    private final int accumulator;
    private final double constantAccumulator;

    /** Made at the first execution. It has only final fields, so threads may race for it. */
    private @Nullable Layout layout;

    /** Where the lines of each matrix lie, indexed as in {@link Tile}. */
    private static final class Layout {
        final @Nullable Line[] left;
        final @Nullable Line[] right;
        final Line[] addends;
        final Line[] results;
        final boolean modifiesAddends;
        final boolean roundsEachStep;
        final boolean clamps;

        Layout(MatrixProduct product) {
            Shape shape = product.shape;
            left = new Line[shape.blocks() * shape.depth()];
            right = new Line[left.length];
            for (int i = 0; i < left.length; i++) {
                left[i] = product.line(0, i / shape.depth(), i % shape.depth());
                right[i] = product.line(1, i / shape.depth(), i % shape.depth());
            }
            int destination = product.instruction.get(Role.DST);
            results = product.resultLines(product.result, destination);
            addends = product.accumulator == destination && product.addendType.equals(product.result)
                    ? results
                    : product.resultLines(product.addendType, product.accumulator);
            modifiesAddends = product.modify(1) != 1 || product.modify(-1) != -1;
            roundsEachStep = shape.left().equals("f32");
            clamps = product.clamps();
        }
    }

    MatrixProduct(Instruction instruction, Shape shape, Settings settings) {
        this.instruction = instruction;
        this.shape = shape;
        boolean narrows = shape.result().equals("bf16f32");
        this.result = narrows ? Element.of(FloatFormat.BF16) : Element.of(shape.result(), true, settings);
        this.addendType = narrows ? Element.of(FloatFormat.F32) : result;
        this.accumulator = instruction.get(Role.SRC2);
        if (Operands.isVector(accumulator)) {
            constantAccumulator = 0;
            return;
        }
        if (!Operands.isInlineConstant(accumulator)) {
            throw Fault.unsupported("a matrix accumulator in scalar registers");
        }
        long bits = Operands.constantBits(
                accumulator, instruction.opcode().operand(Role.SRC2).type());
        FloatFormat format = addendType.format();
        constantAccumulator = format == null ? (int) bits : format.decode(bits);
    }

    /** The instruction's operation, or null if the emulator has none. */
    public static @Nullable Operation bind(Instruction instruction, Settings settings) {
        String key = instruction.opcode().key().text();
        if (key.startsWith("v_mfma_") && !key.contains("_ld_")) {
            return Mfma.of(instruction, Shape.of(key), settings);
        }
        if (key.startsWith("v_smfmac_")) {
            return new SparseMfma(instruction, Shape.of(key), settings);
        }
        if (!key.startsWith("v_wmma_") && !key.startsWith("v_swmmac_")) {
            return null;
        }
        return settings.isBefore(Generation.GFX12_5)
                ? new Wmma(instruction, Shape.of(key), settings)
                : new DeepWmma(instruction, Shape.of(key), settings);
    }

    /** The elements of A (side 0) or B for one k, or null if they do not lie in a line. */
    abstract @Nullable Line line(int side, int block, int k);

    /** One of the elements that lie in no line. Its position is a row of A, or a column of B. */
    abstract double element(Wave wave, int side, int block, int position, int k);

    /** The lane of a row's first column. The others follow it. */
    abstract int resultLane(int block, int row);

    /** Counts elements of the result's width. */
    abstract int resultIndex(int block, int row);

    /** The accumulator with its modifiers. */
    abstract double modify(double addend);

    /** Whether a result that is too large becomes the largest. */
    boolean clamps() {
        return instruction.get(Modifier.CLAMP) != 0;
    }

    private Line[] resultLines(Element type, int register) {
        Line[] lines = new Line[shape.blocks() * shape.rows()];
        for (int i = 0; i < lines.length; i++) {
            int block = i / shape.rows();
            int row = i % shape.rows();
            lines[i] = new Line(type, register, resultLane(block, row), resultIndex(block, row), false, false);
        }
        return lines;
    }

    private Layout layout() {
        Layout lines = layout;
        if (lines == null) {
            lines = new Layout(this);
            layout = lines;
        }
        return lines;
    }

    @Override
    public void execute(Wave wave) {
        run(ALONE, wave, Tile.ofThread());
    }

    private void run(int[] phases, Wave wave, Tile tile) {
        Layout lines = layout();
        for (int phase : phases) {
            PHASES[phase].run(this, wave, lines, tile);
        }
    }

    /**
     * Whether it adds to its destination, reads nothing else but A and B, and has sums that can stay doubles: integers,
     * which may wrap at the end, or f32 sums of f16 products, which neither overflow nor become inexact denormals.
     */
    public boolean canChain() {
        Layout lines = layout();
        boolean halves = result.format() == FloatFormat.F32
                && shape.left().equals("f16")
                && shape.right().equals("f16");
        return (halves || result.format() == null)
                && accumulator == instruction.get(Role.DST)
                && !lines.modifiesAddends
                && !lines.clamps
                && !Arrays.asList(lines.left).contains(null)
                && !Arrays.asList(lines.right).contains(null);
    }

    public boolean hasOpcodeOf(MatrixProduct other) {
        return instruction.opcode().equals(other.instruction.opcode());
    }

    /** Runs products of one opcode that {@link #canChain}, whose one accumulator is no part of any A or B. */
    public static void executeChain(MatrixProduct[] chain, Wave wave) {
        Tile tile = Tile.ofThread();
        for (int i = 0; i < chain.length; i++) {
            chain[i].run(i == 0 ? FIRST_OF_CHAIN : LATER_IN_CHAIN, wave, tile);
        }
        MatrixProduct last = chain[chain.length - 1];
        if (tile.isFinite(last.layout().results.length, last.shape.columns())) {
            last.run(AFTER_CHAIN, wave, tile);
            return;
        }
        for (MatrixProduct product : chain) {
            product.execute(wave);
        }
    }

    private void roundSums(Layout lines, Tile tile) {
        if (result.format() != null) {
            tile.roundToSingles(lines.results.length, shape.columns());
        }
    }

    private void multiply(Layout lines, Tile tile) {
        for (int block = 0; block < shape.blocks(); block++) {
            if (lines.roundsEachStep) {
                tile.multiplySingles(shape, block);
            } else {
                tile.multiply(shape, block);
            }
        }
    }

    void readSource(Wave wave, int side, @Nullable Line[] lines, double[][] into) {
        for (int i = 0; i < lines.length; i++) {
            Line line = lines[i];
            if (line != null) {
                line.read(wave, into[i], shape.rows());
                continue;
            }
            int block = i / shape.depth();
            int k = i % shape.depth();
            for (int position = 0; position < shape.rows(); position++) {
                into[i][position] = element(wave, side, block, position, k);
            }
        }
    }

    private void readAddends(Wave wave, Layout lines, double[][] sums) {
        for (int i = 0; i < lines.addends.length; i++) {
            if (Operands.isVector(accumulator)) {
                lines.addends[i].read(wave, sums[i], shape.columns());
            } else {
                Arrays.fill(sums[i], constantAccumulator);
            }
            for (int column = 0; lines.modifiesAddends && column < shape.columns(); column++) {
                sums[i][column] = modify(sums[i][column]);
            }
        }
    }

    private void write(Wave wave, Layout lines, Tile tile) {
        for (int i = 0; i < lines.results.length; i++) {
            if (lines.results[i].write(wave, tile.sums[i], shape.columns(), lines.clamps)) {
                tile.settleNaNs(shape, i / shape.rows(), i % shape.rows());
                lines.results[i].write(wave, tile.sums[i], shape.columns(), lines.clamps);
            }
        }
    }
}
