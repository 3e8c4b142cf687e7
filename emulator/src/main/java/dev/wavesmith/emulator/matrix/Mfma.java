package dev.wavesmith.emulator.matrix;

import dev.wavesmith.emulator.machine.Elements;
import dev.wavesmith.emulator.machine.Fault;
import dev.wavesmith.emulator.machine.Settings;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.emulator.numeric.FloatFormat;
import dev.wavesmith.emulator.numeric.Mode;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.ValueType;
import org.jspecify.annotations.Nullable;

/** CDNA's dense matrix instructions. */
class Mfma extends MatrixProduct {
    private static final int LANES = 64;

    final Element leftType;
    final Element rightType;
    /** How many consecutive values of k a lane holds. */
    final int run;

    private final int leftRegister;
    private final int rightRegister;
    private final boolean selectsFormats;
    private final boolean broadcasts;
    private final boolean flushesSources;
    private final int negations;
    private final int groupHeight;
    private final int blocksPerIndex;
    private final int rowsPerIndex;

    Mfma(Instruction instruction, Shape shape, Settings settings) {
        super(instruction, shape, settings);
        boolean isDouble = shape.left().equals("f64");
        this.selectsFormats = shape.left().equals("f8f6f4");
        this.leftType = selectsFormats ? selected(Modifier.CBSZ) : Element.of(shape.left(), true, settings);
        this.rightType = selectsFormats ? selected(Modifier.BLGP) : Element.of(shape.right(), true, settings);
        this.leftRegister = instruction.get(Role.SRC0);
        this.rightRegister = instruction.get(Role.SRC1);
        this.broadcasts = !selectsFormats && !isDouble;
        // CDNA 2 flushes 16-bit sources in every mode.
        this.flushesSources = leftType.width() == 32
                ? Mode.flushesInputs(settings.mode(), FloatFormat.F32)
                : leftType.width() == 16 && settings.has(Feature.GFX90A_INSTS) && !settings.has(Feature.GFX940_INSTS);
        this.negations = isDouble && settings.has(Feature.GFX940_INSTS)
                ? instruction.get(Modifier.BLGP) | instruction.get(Modifier.NEG)
                : 0;
        this.run = shape.depth() * shape.rows() * shape.blocks() / LANES;
        this.groupHeight = isDouble ? 1 : 4;
        this.blocksPerIndex = Math.max(1, LANES * groupHeight / (shape.rows() * shape.columns()));
        this.rowsPerIndex = LANES / blocksPerIndex / shape.columns();
    }

    static Mfma of(Instruction instruction, Shape shape, Settings settings) {
        int results = instruction.dwords(Role.DST) * LANES / (shape.result().equals("f64") ? 2 : 1);
        return new Mfma(instruction, shape.withBlocks(results / (shape.rows() * shape.columns())), settings);
    }

    private Element selected(Modifier selector) {
        return Element.selected(instruction.get(selector));
    }

    @Override
    double element(Wave wave, int side, int block, int position, int k) {
        return side == 0 ? left(wave, block, position, k) : right(wave, block, k, position);
    }

    private double left(Wave wave, int block, int row, int k) {
        int lane = sourceLane(leftType, block, row, k);
        if (broadcasts) {
            int size = Math.max(1, LANES >> instruction.get(Modifier.CBSZ));
            lane = (lane % size + size * instruction.get(Modifier.ABID)) % LANES;
        }
        double value = source(wave, leftType, leftRegister, lane, k) * scale(wave, 0, row, k);
        return (negations & 1) != 0 ? -value : value;
    }

    private double right(Wave wave, int block, int k, int column) {
        int lane = sourceLane(rightType, block, column, k);
        int pattern = broadcasts ? instruction.get(Modifier.BLGP) : 0;
        lane = switch (pattern) {
            case 0 -> lane;
            case 1, 2 -> lane % 32 + 32 * (pattern - 1);
            case 3 -> (lane + 16) % LANES;
            default -> lane % 16 + 16 * (pattern - 4);
        };
        double value = source(wave, rightType, rightRegister, lane, k) * scale(wave, 1, column, k);
        return (negations & 2) != 0 ? -value : value;
    }

    @Override
    @Nullable
    Line line(int side, int block, int k) {
        boolean moves = broadcasts && instruction.get(side == 0 ? Modifier.CBSZ : Modifier.BLGP) != 0;
        boolean scales = instruction.get(side == 0 ? Role.SRC3 : Role.SRC4) != Operands.OFF;
        if (moves || scales || shape.left().equals("xf32")) {
            return null;
        }
        Element type = side == 0 ? leftType : rightType;
        return new Line(
                type,
                side == 0 ? leftRegister : rightRegister,
                sourceLane(type, block, 0, k),
                sourceIndex(type, k),
                (negations >> side & 1) != 0,
                flushesSources);
    }

    /** With selectable formats, 8-bit elements come as two halves of k, each spread over all lanes. */
    private boolean comesInHalves(Element type) {
        return selectsFormats && type.width() == 8;
    }

    private int sourceLane(Element type, int block, int position, int k) {
        int part = comesInHalves(type) ? k % (shape.depth() / 2) / (run / 2) : k / run;
        return position + shape.rows() * (block + shape.blocks() * part);
    }

    private int sourceIndex(Element type, int k) {
        return comesInHalves(type) ? k / (shape.depth() / 2) * (run / 2) + k % (run / 2) : k % run;
    }

    private double source(Wave wave, Element type, int register, int lane, int k) {
        double value = type.read(wave, register, lane, sourceIndex(type, k));
        FloatFormat format = type.format();
        if (format == null) {
            return value;
        }
        if (shape.left().equals("xf32")) {
            return format.decode(format.encode(value) & -1 << 13);
        }
        return flushesSources ? format.decode(format.flush(format.encode(value))) : value;
    }

    /** The power of two that scales each run of 32 elements, if the instruction has scales. */
    private double scale(Wave wave, int side, int position, int k) {
        int operand = instruction.get(side == 0 ? Role.SRC3 : Role.SRC4);
        if (operand == Operands.OFF) {
            return 1;
        }
        int exponent;
        if (Operands.isVector(operand)) {
            int select = (instruction.get(Modifier.OP_SEL) >> side & 1)
                    | (instruction.get(Modifier.OP_SEL_HI) >> side & 1) << 1;
            exponent = (int) Elements.get(wave, operand, position + shape.rows() * (k / 32), select, 8);
        } else if (Operands.isInlineConstant(operand)) {
            exponent = FloatFormat.F32.biasedExponent(Operands.constantBits(operand, ValueType.F32));
        } else {
            throw Fault.unsupported("a matrix scale in a scalar register");
        }
        return exponent == 255 ? Double.NaN : Math.scalb(1.0, exponent - 127);
    }

    @Override
    int resultLane(int block, int row) {
        if (groupHeight == 1 && shape.blocks() > 1) {
            return shape.columns() * (block + shape.blocks() * row);
        }
        return shape.columns() * (row / groupHeight % rowsPerIndex + rowsPerIndex * (block % blocksPerIndex));
    }

    @Override
    int resultIndex(int block, int row) {
        int groups = shape.rows() / (groupHeight * rowsPerIndex);
        return row % groupHeight
                + groupHeight * (row / (groupHeight * rowsPerIndex) + groups * (block / blocksPerIndex));
    }

    @Override
    double modify(double addend) {
        return (negations & 4) != 0 ? -addend : addend;
    }
}
