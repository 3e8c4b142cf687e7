package dev.wavesmith.emulator.matrix;

import dev.wavesmith.emulator.Finding;
import dev.wavesmith.emulator.machine.Elements;
import dev.wavesmith.emulator.machine.Fault;
import dev.wavesmith.emulator.machine.ScalarOperand;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.emulator.numeric.FloatFormat;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import org.jspecify.annotations.Nullable;

/** The factors of A or B in a scaled WMMA: a byte for each row or column and each run of 16 or 32 values of k. */
final class BlockScales {
    private static final int DEPTH = 128;
    private static final int SIDE = 16;

    // The formats of a scale.
    private static final int E8M0 = 0;
    private static final int E5M3 = 1;
    private static final int E4M3 = 2;

    private final int register;
    private final @Nullable ScalarOperand uniform;
    private final int format;
    private final int runs;
    private final int firstLane;
    private final boolean hasTwoBlocks;

    BlockScales(Instruction instruction, int side, boolean hasTwoBlocks) {
        Role role = side == 0 ? Role.SRC3 : Role.SRC4;
        this.register = instruction.get(role);
        this.uniform = Operands.isVector(register) ? null : ScalarOperand.of(instruction, role);
        this.format = instruction.get(side == 0 ? Modifier.MATRIX_A_SCALE_FORMAT : Modifier.MATRIX_B_SCALE_FORMAT);
        this.runs = 4 * instruction.dwords(role);
        this.firstLane = SIDE * instruction.get(side == 0 ? Modifier.MATRIX_A_SCALE : Modifier.MATRIX_B_SCALE);
        this.hasTwoBlocks = hasTwoBlocks;
    }

    static void requireLegalFormats(Instruction instruction, Element left, Element right) {
        int first = instruction.get(Modifier.MATRIX_A_SCALE_FORMAT);
        int second = instruction.get(Modifier.MATRIX_B_SCALE_FORMAT);
        boolean legal = left.width() == 4 && right.width() == 4
                ? first == second
                : (first == E8M0 || left.width() == 4) && (second == E8M0 || right.width() == 4);
        if (!legal || Math.max(first, second) > E4M3) {
            throw new Fault(
                    Finding.Kind.ILLEGAL_INSTRUCTION,
                    Fault.WHOLE_WAVE,
                    "only a matrix of fp4 may have scales other than e8m0, and two of them need the same format");
        }
    }

    /** Scales one block, whose lines start at {@code first}. Doubles hold the products exactly. */
    void apply(Wave wave, int block, double[][] lines, int first) {
        if (uniform != null && uniform.isConstant() && uniform.constantValue() == 0) {
            // The constant zero stands for one.
            return;
        }
        int lane = hasTwoBlocks ? SIDE * block : firstLane;
        double[] factors = new double[SIDE];
        for (int run = 0; run < runs; run++) {
            for (int i = 0; i < SIDE; i++) {
                long bits = uniform != null ? uniform.read(wave) : Elements.get(wave, register, lane + i, run, 8);
                factors[i] = decode((int) bits & 0xff);
            }
            for (int k = run * DEPTH / runs; k < (run + 1) * DEPTH / runs; k++) {
                double[] line = lines[first + k];
                for (int i = 0; i < SIDE; i++) {
                    line[i] *= factors[i];
                }
            }
        }
    }

    private double decode(int bits) {
        return switch (format) {
            case E8M0 -> bits == 0xff ? Double.NaN : Double.longBitsToDouble((bits - 127L + 1023) << 52);
            case E5M3 -> FloatFormat.E5M3.decode(bits);
            default -> FloatFormat.FP8.decode(bits & 0x7f);
        };
    }
}
