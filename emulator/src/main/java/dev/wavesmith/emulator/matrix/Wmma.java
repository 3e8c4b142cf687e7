package dev.wavesmith.emulator.matrix;

import dev.wavesmith.emulator.Finding;
import dev.wavesmith.emulator.machine.Elements;
import dev.wavesmith.emulator.machine.Fault;
import dev.wavesmith.emulator.machine.Settings;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Role;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** RDNA's matrix instructions, dense and sparse. All have 16 rows and 16 columns. */
final class Wmma extends MatrixProduct {
    private final Element leftType;
    private final Element rightType;
    private final int leftRegister;
    private final int rightRegister;
    private final int negateLow;
    private final int negateHigh;
    /** RDNA 3 has each row of A and column of B whole in one lane, repeated in every group of 16 lanes. */
    private final boolean repeatsSources;

    private final boolean sparse;
    private final int groups;

    Wmma(Instruction instruction, Shape shape, Settings settings) {
        super(instruction, shape, settings);
        this.negateLow = instruction.get(Modifier.NEG);
        this.negateHigh = instruction.get(Modifier.NEG_HI);
        // For integers, NEG says which sources are signed.
        this.leftType = Element.of(shape.left(), (negateLow & 1) != 0, settings);
        this.rightType = Element.of(shape.right(), (negateLow & 2) != 0, settings);
        this.leftRegister = instruction.get(Role.SRC0);
        this.rightRegister = instruction.get(Role.SRC1);
        this.repeatsSources = settings.isBefore(Generation.GFX12);
        this.sparse = instruction.opcode().key().text().startsWith("v_swmmac_");
        this.groups = settings.target().waveSize() / 16;
    }

    @Override
    public void execute(Wave wave) {
        if (repeatsSources && !(isRepeated(wave, Role.SRC0) && isRepeated(wave, Role.SRC1))) {
            requireSameTerms(wave);
        }
        super.execute(wave);
    }

    /** Sources that must repeat are tested by each instruction. */
    @Override
    public boolean canChain() {
        return !repeatsSources && super.canChain();
    }

    private boolean isRepeated(Wave wave, Role role) {
        for (int i = 0; i < instruction.dwords(role); i++) {
            int[] row = wave.vector[instruction.get(role) + i];
            if (!Arrays.equals(row, 0, row.length - 16, row, 16, row.length)) {
                return false;
            }
        }
        return true;
    }

    /** The manual asks for copies, but AMD's rocWMMA gives each group its own order of k, which changes no product. */
    private void requireSameTerms(Wave wave) {
        double[][] first = terms(wave, 0);
        for (int group = 1; group < groups; group++) {
            if (!Arrays.deepEquals(first, terms(wave, group))) {
                throw new Fault(
                        Finding.Kind.ILLEGAL_INSTRUCTION,
                        16 * group,
                        "lanes " + 16 * group + " to " + (16 * group + 15)
                                + " of matrices A and B must repeat lanes 0 to 15, in one order of K for both");
            }
        }
    }

    /** For each k, the column of A and the row of B that a group of lanes holds; sorted. */
    private double[][] terms(Wave wave, int group) {
        double[][] terms = new double[shape.depth()][32];
        for (int k = 0; k < terms.length; k++) {
            for (int i = 0; i < 16; i++) {
                terms[k][i] = lineAt(0, group << 8 | k).element(wave, i);
                terms[k][16 + i] = lineAt(1, group << 8 | k).element(wave, i);
            }
        }
        Arrays.sort(terms, Arrays::compare);
        return terms;
    }

    @Override
    double element(Wave wave, int side, int block, int row, int k) {
        // A lane holds two of every four elements that its lane of B has, and two bits for each to say which.
        int place = place(leftType, shape.depth(), k);
        int pair = (place & 0xff) / 4;
        int lane = row + 16 * (place >> 8);
        int perLane = shape.depth() / usedGroups(leftType, shape.depth()) / 2;
        int skipped = instruction.get(Modifier.INDEX_KEY) * perLane;
        for (int i = 2 * pair; i < 2 * pair + 2; i++) {
            if (Elements.get(wave, instruction.get(Role.SRC3), lane, skipped + i, 2) == k % 4) {
                return lineAt(0, (place & ~0xff) | i).element(wave, row);
            }
        }
        return 0;
    }

    @Override
    @Nullable
    Line line(int side, int block, int k) {
        return side == 0 && sparse ? null : lineAt(side, place(side == 0 ? leftType : rightType, shape.depth(), k));
    }

    /** The groups of 16 lanes that hold a source: fewer than all when a lane would have less than a register. */
    private int usedGroups(Element type, int depth) {
        return Math.min(groups, depth * type.width() / (sparse ? 64 : 32));
    }

    /**
     * The group of lanes, times 256, plus the element in the lane. A and B lie alike, so the order in which k runs
     * through the places changes no product.
     */
    private int place(Element type, int depth, int k) {
        int perLane = repeatsSources ? depth : depth / usedGroups(type, depth);
        return k / perLane << 8 | k % perLane;
    }

    private Line lineAt(int side, int place) {
        Element type = side == 0 ? leftType : rightType;
        int index = place & 0xff;
        int negations = index % 2 == 0 ? negateLow : negateHigh;
        boolean negates = type.width() == 16 && (negations >> side & 1) != 0;
        return new Line(type, side == 0 ? leftRegister : rightRegister, 16 * (place >> 8), index, negates, false);
    }

    @Override
    int resultLane(int block, int row) {
        if (repeatsSources) {
            return 16 * (row % groups);
        }
        return 16 * (row / 8) + (groups == 4 ? 32 * (row / 4 % 2) : 0);
    }

    @Override
    int resultIndex(int block, int row) {
        if (!repeatsSources) {
            return row % (16 / groups);
        }
        // RDNA 3 gives a 16-bit result a whole register, and OP_SEL picks the half.
        return result.width() == 16 ? row / groups * 2 + (instruction.get(Modifier.OP_SEL) >> 2 & 1) : row / groups;
    }

    @Override
    double modify(double addend) {
        if (result.format() == null) {
            return addend;
        }
        double magnitude = (negateHigh & 4) != 0 ? Math.abs(addend) : addend;
        return (negateLow & 4) != 0 ? -magnitude : magnitude;
    }
}
