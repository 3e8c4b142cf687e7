package dev.wavesmith.compiler.machine.allocate;

import dev.wavesmith.base.IntList;
import dev.wavesmith.compiler.machine.Bank;
import dev.wavesmith.compiler.machine.MachineBlock;
import dev.wavesmith.compiler.machine.MachineInstruction;
import dev.wavesmith.compiler.machine.Procedure;
import dev.wavesmith.compiler.machine.Registers;
import java.util.Arrays;
import java.util.TreeSet;

/**
 * Keeps liveness near-linear. Where far more values cross from block to block than there are registers, as in a very
 * deep nest of loops, it spills those that live longest before any set is computed. Their slots are then held for a
 * whole range of blocks, which is cheap to find.
 */
public final class FarValues {
    private static final int FEWEST_BLOCKS = 64;
    /** Up to these, exact liveness is cheap enough, and spills less. */
    private static final int FEWEST_CROSSINGS = 1 << 18;

    private static final int MOST_CROSSINGS_PER_REGISTER = 16;
    private static final int MOST_SGPRS = 160;
    /** Ranges overstate liveness, so this many more VGPRs than the budget may cross. */
    private static final int VGPR_MARGIN = 64;

    private final Procedure procedure;
    private final Registers registers;
    private final int[] first;
    private final int[] last;
    private final IntList inOrder = new IntList();

    private FarValues(Procedure procedure) {
        this.procedure = procedure;
        registers = procedure.registers;
        first = new int[registers.count()];
        last = new int[registers.count()];
        Arrays.fill(first, -1);
    }

    public static void spill(Procedure procedure, int vectorBudget) {
        if (procedure.blocks.size() >= FEWEST_BLOCKS) {
            FarValues values = new FarValues(procedure);
            values.findRanges();
            if (values.crossings()
                    > (long) MOST_CROSSINGS_PER_REGISTER * procedure.registers.count() + FEWEST_CROSSINGS) {
                values.thin(Bank.SCALAR, MOST_SGPRS);
                values.thin(Bank.VECTOR, vectorBudget + VGPR_MARGIN);
            }
        }
    }

    /** At most this many entries would be in the blocks' sets of live values. */
    private long crossings() {
        long crossings = 0;
        for (int i = 0; i < inOrder.size(); i++) {
            crossings += last[inOrder.get(i)] - first[inOrder.get(i)];
        }
        return crossings;
    }

    private void findRanges() {
        int[] loopEnds = loopEnds();
        // The headers of the loops around the block, outermost first.
        int[] around = new int[loopEnds.length];
        int depth = 0;
        for (MachineBlock block : procedure.blocks) {
            while (depth > 0 && loopEnds[around[depth - 1]] < block.index) {
                depth--;
            }
            if (loopEnds[block.index] >= 0) {
                around[depth++] = block.index;
            }
            for (MachineInstruction instruction : block.code) {
                for (int use : instruction.uses) {
                    if (use >= 0 && first[use] != block.index) {
                        int found = Arrays.binarySearch(around, 0, depth, first[use] + 1);
                        int entered = found >= 0 ? found : -found - 1;
                        last[use] = Math.max(last[use], entered < depth ? loopEnds[around[entered]] : block.index);
                    }
                }
                for (int def : instruction.defs) {
                    if (first[def] < 0) {
                        first[def] = block.index;
                        inOrder.add(def);
                    }
                    last[def] = Math.max(last[def], block.index);
                }
            }
        }
    }

    /** By block: the last block of the loop that starts there, or -1. */
    private int[] loopEnds() {
        int[] ends = new int[procedure.blocks.size()];
        Arrays.fill(ends, -1);
        for (MachineBlock block : procedure.blocks) {
            for (MachineBlock predecessor : block.wavePredecessors) {
                if (predecessor.index >= block.index) {
                    ends[block.index] = Math.max(ends[block.index], predecessor.index);
                }
            }
        }
        return ends;
    }

    private void thin(Bank bank, int limit) {
        // Each holds a value's last block, and the value.
        TreeSet<Long> crossing = new TreeSet<>();
        for (int i = 0; i < inOrder.size(); i++) {
            int register = inOrder.get(i);
            if (first[register] == last[register]
                    || registers.bank(register) != bank
                    || registers.isFixed(register)
                    || registers.isWholeWave(register)) {
                continue;
            }
            while (!crossing.isEmpty() && crossing.first() >>> 32 <= first[register]) {
                crossing.pollFirst();
            }
            crossing.add((long) last[register] << 32 | register);
            if (crossing.size() > limit) {
                long furthest = crossing.last();
                crossing.remove(furthest);
                int far = (int) furthest;
                registers.makeFar(far);
                procedure.farValues.add(new Procedure.FarValue(far, first[far], last[far]));
            }
        }
    }
}
