package dev.wavesmith.emulator.matrix;

import dev.wavesmith.emulator.machine.Elements;
import dev.wavesmith.emulator.machine.Fault;
import dev.wavesmith.emulator.machine.Operation;
import dev.wavesmith.emulator.machine.Settings;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.emulator.numeric.FloatFormat;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import org.jspecify.annotations.Nullable;

/**
 * D = A * B + C, over all lanes whatever EXEC is. Subclasses say where each element lies.
 *
 * <p>With f32 and f64 sources each step is a fused multiply-add, in order. For narrower sources the manuals give neither
 * the order nor the precision of the sum, and it is rounded once.
 */
public abstract class MatrixProduct implements Operation {
    final Instruction instruction;
    final Shape shape;
    final Element result;

    private final int accumulator;
    private final double constantAccumulator;

    MatrixProduct(Instruction instruction, Shape shape, Settings settings) {
        this.instruction = instruction;
        this.shape = shape;
        this.result = Element.of(shape.result(), true, settings);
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
        FloatFormat format = result.format();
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
        boolean rdna = key.startsWith("v_wmma_") || key.startsWith("v_swmmac_");
        return rdna ? new Wmma(instruction, Shape.of(key), settings) : null;
    }

    abstract double left(Wave wave, int block, int row, int k);

    abstract double right(Wave wave, int block, int k, int column);

    abstract int resultLane(int block, int row, int column);

    /** Counts elements of the result's width. */
    abstract int resultIndex(int block, int row);

    /** The accumulator with its modifiers. */
    abstract double modify(double addend);

    @Override
    public void execute(Wave wave) {
        int rows = shape.rows();
        int columns = shape.columns();
        double[][] a = new double[rows][shape.depth()];
        double[][] b = new double[columns][shape.depth()];
        double[] sums = new double[shape.blocks() * rows * columns];
        for (int block = 0, next = 0; block < shape.blocks(); block++) {
            for (int k = 0; k < shape.depth(); k++) {
                for (int i = 0; i < rows; i++) {
                    a[i][k] = left(wave, block, i, k);
                    b[i][k] = right(wave, block, k, i);
                }
            }
            for (int row = 0; row < rows; row++) {
                for (int column = 0; column < columns; column++) {
                    double addend = Operands.isVector(accumulator)
                            ? result.read(wave, accumulator, resultLane(block, row, column), resultIndex(block, row))
                            : constantAccumulator;
                    sums[next++] = dot(a[row], b[column], modify(addend));
                }
            }
        }
        write(wave, sums);
    }

    private double dot(double[] a, double[] b, double addend) {
        double sum = addend;
        if (shape.left().equals("f32")) {
            for (int k = 0; k < a.length; k++) {
                sum = Math.fma((float) a[k], (float) b[k], (float) sum);
            }
        } else {
            for (int k = 0; k < a.length; k++) {
                sum = Math.fma(a[k], b[k], sum);
            }
        }
        return sum;
    }

    private void write(Wave wave, double[] sums) {
        int destination = instruction.get(Role.DST);
        boolean clamp = instruction.get(Modifier.CLAMP) != 0;
        for (int block = 0, next = 0; block < shape.blocks(); block++) {
            for (int row = 0; row < shape.rows(); row++) {
                int index = resultIndex(block, row);
                for (int column = 0; column < shape.columns(); column++) {
                    long bits = result.encode(sums[next++], clamp);
                    Elements.put(wave, destination, resultLane(block, row, column), index, result.width(), bits);
                }
            }
        }
    }
}
