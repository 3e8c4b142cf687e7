package dev.wavesmith.emulator.matrix;

import dev.wavesmith.emulator.machine.Elements;
import dev.wavesmith.emulator.machine.Settings;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Role;
import org.jspecify.annotations.Nullable;

/**
 * CDNA's sparse matrix instructions. A lane of A has two of every four elements of a run of k. B lies in the same runs,
 * but in CDNA 4's forms with twice the depth it comes as two halves of k, each spread over all lanes. The manual gives
 * only B for those; A is as in AMD's own simulator.
 */
final class SparseMfma extends Mfma {
    private static final int INDEX_BITS = 2;

    private final int firstIndex;
    private final int rightParts;

    SparseMfma(Instruction instruction, Shape shape, Settings settings) {
        super(instruction, shape, settings);
        this.rightParts = instruction.dwords(Role.SRC1) / 4;
        int indexesPerLane = run / 2;
        int sets = 32 / INDEX_BITS / indexesPerLane;
        this.firstIndex =
                (instruction.get(Modifier.CBSZ) & 3) == 0 ? instruction.get(Modifier.ABID) % sets * indexesPerLane : 0;
    }

    @Override
    double element(Wave wave, int side, int block, int row, int k) {
        int lane = row + shape.rows() * (k / run);
        int first = k % run / 4 * 2;
        for (int i = first; i < first + 2; i++) {
            if (Elements.get(wave, instruction.get(Role.SRC3), lane, firstIndex + i, INDEX_BITS) == k % 4) {
                return leftType.read(wave, instruction.get(Role.SRC0), lane, i);
            }
        }
        return 0;
    }

    @Override
    @Nullable
    Line line(int side, int block, int k) {
        int partDepth = shape.depth() / rightParts;
        int partRun = run / rightParts;
        int lane = shape.columns() * (k % partDepth / partRun);
        return side == 0
                ? null
                : new Line(
                        rightType,
                        instruction.get(Role.SRC1),
                        lane,
                        k / partDepth * partRun + k % partRun,
                        false,
                        false);
    }
}
