package dev.wavesmith.emulator.matrix;

import dev.wavesmith.emulator.Finding;
import dev.wavesmith.emulator.machine.Elements;
import dev.wavesmith.emulator.machine.Fault;
import dev.wavesmith.emulator.machine.Settings;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.emulator.numeric.Mode;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Role;
import org.jspecify.annotations.Nullable;

/**
 * CDNA 5's matrix instructions: dense, sparse and scaled. The two halves of the wave take runs of k in turn. A product
 * of 32 rows is two blocks of 16 that share B.
 */
final class DeepWmma extends MatrixProduct {
    private static final int SIDE = 16;

    private final Element[] types;
    private final @Nullable BlockScales[] scales = new BlockScales[2];
    private final boolean sparse;
    private final boolean saturates;
    private final boolean negatesAddends;
    private final boolean takesMagnitudes;

    DeepWmma(Instruction instruction, Shape whole, Settings settings) {
        super(instruction, whole.inBlocksOf(SIDE), settings);
        int negations = instruction.get(Modifier.NEG);
        int magnitudes = instruction.get(Modifier.NEG_HI);
        boolean isFloat = result.format() != null;
        if (isFloat && ((negations | magnitudes) & 3) != 0) {
            throw new Fault(
                    Finding.Kind.ILLEGAL_INSTRUCTION,
                    Fault.WHOLE_WAVE,
                    "neg_lo and neg_hi must be zero for matrices A and B");
        }
        // For integers, NEG says which sources are signed.
        this.types = new Element[] {
            type(shape.left(), Modifier.MATRIX_A_FORMAT, (negations & 1) != 0, settings),
            type(shape.right(), Modifier.MATRIX_B_FORMAT, (negations & 2) != 0, settings)
        };
        boolean scaled = instruction.opcode().has(Role.SRC4);
        if (scaled) {
            BlockScales.requireLegalFormats(instruction, types[0], types[1]);
            scales[0] = new BlockScales(instruction, 0, shape.blocks() > 1);
            scales[1] = new BlockScales(instruction, 1, false);
        }
        this.sparse = !scaled && instruction.opcode().has(Role.SRC3);
        this.saturates = (settings.mode() & Mode.HALF_OVERFLOW_SATURATES) != 0 && (!isFloat || result.width() == 16);
        this.negatesAddends = (negations & 4) != 0;
        this.takesMagnitudes = (magnitudes & 4) != 0;
    }

    private Element type(String word, Modifier selector, boolean signed, Settings settings) {
        return word.equals("f8f6f4") ? Element.selected(instruction.get(selector)) : Element.of(word, signed, settings);
    }

    @Override
    @Nullable
    Line line(int side, int block, int k) {
        return side == 0 && sparse ? null : stored(side, block, k);
    }

    /** For a sparse A, {@code k} counts only the elements that are stored. */
    private Line stored(int side, int block, int k) {
        Element type = types[side];
        int run = (type.width() < 8 ? 32 : type.width() == 32 ? 2 : 128 / type.width()) << (sparse ? side : 0);
        int skipped = side == 0 ? block * shape.depth() / 2 : 0;
        int index = skipped + k / (2 * run) * run + k % run;
        return new Line(type, instruction.get(Role.source(side)), SIDE * (k / run % 2), index, false, false);
    }

    /** The indexes do not lie as A does: the low half of the wave has those of the first half of k. */
    @Override
    double element(Wave wave, int side, int block, int row, int k) {
        int perLane = shape.depth() / 4;
        int skipped = instruction.get(Modifier.INDEX_KEY) * perLane / 2;
        for (int i = k / 4 * 2; i < k / 4 * 2 + 2; i++) {
            int place = skipped + i % perLane;
            int lane = row + SIDE * (i / perLane);
            if ((place < perLane ? Elements.get(wave, instruction.get(Role.SRC3), lane, place, 2) : 0) == k % 4) {
                return stored(0, 0, i).element(wave, row);
            }
        }
        return 0;
    }

    @Override
    void readSource(Wave wave, int side, @Nullable Line[] lines, double[][] into) {
        super.readSource(wave, side, lines, into);
        BlockScales factors = scales[side];
        for (int block = 0; factors != null && block < shape.blocks(); block++) {
            factors.apply(wave, block, into, block * shape.depth());
        }
    }

    @Override
    int resultLane(int block, int row) {
        return SIDE * (row / 8);
    }

    @Override
    int resultIndex(int block, int row) {
        return 8 * block + row % 8;
    }

    @Override
    boolean clamps() {
        return saturates || super.clamps();
    }

    @Override
    double modify(double addend) {
        double magnitude = takesMagnitudes ? Math.abs(addend) : addend;
        return negatesAddends ? -magnitude : magnitude;
    }
}
