package dev.wavesmith.analysis;

import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.RegisterList;
import java.util.BitSet;
import java.util.List;

/**
 * How many registers hold a value that a later instruction reads. It follows the wave's path and takes a write as
 * replacing every lane, so a value that survives only in inactive lanes is not counted; nor is what a callee or caller
 * reads.
 */
public final class Liveness {
    /** The registers in use just before or just after an instruction, whichever is more. */
    public record Count(int sgprs, int vgprs, int agprs) {}

    private final MachineFunction function;
    private final RegisterList registers = new RegisterList();
    private final BitSet[] liveIn;

    public Liveness(MachineFunction function) {
        this.function = function;
        int blocks = function.blockCount();
        liveIn = new BitSet[blocks];
        BitSet[] killed = new BitSet[blocks];
        for (int block = 0; block < blocks; block++) {
            liveIn[block] = new BitSet();
            killed[block] = new BitSet();
            for (int i = function.block(block).size() - 1; i >= 0; i--) {
                stepBack(function.block(block).get(i), liveIn[block], killed[block]);
            }
        }
        for (boolean grown = true; grown; ) {
            grown = false;
            for (int block = blocks - 1; block >= 0; block--) {
                BitSet through = liveOut(block);
                through.andNot(killed[block]);
                through.andNot(liveIn[block]);
                grown |= !through.isEmpty();
                liveIn[block].or(through);
            }
        }
    }

    /** The count at each instruction of a block. */
    public List<Count> counts(int block) {
        List<Instruction> code = function.block(block);
        Count[] counts = new Count[code.size()];
        BitSet live = liveOut(block);
        for (int i = counts.length - 1; i >= 0; i--) {
            BitSet after = (BitSet) live.clone();
            stepBack(code.get(i), live, after);
            counts[i] = new Count(
                    larger(live, after, Operands.SGPR0, Operands.VCC),
                    larger(live, after, Operands.VGPR0, Operands.AGPR0),
                    larger(live, after, Operands.AGPR0, Operands.LIMIT));
        }
        return List.of(counts);
    }

    private static int larger(BitSet before, BitSet after, int from, int to) {
        return Math.max(before.get(from, to).cardinality(), after.get(from, to).cardinality());
    }

    private BitSet liveOut(int block) {
        BitSet live = new BitSet();
        for (int successor : function.successors(block)) {
            live.or(liveIn[successor]);
        }
        return live;
    }

    /** Turns what is live after an instruction into what is live before it, and adds what it replaces to a set. */
    private void stepBack(Instruction instruction, BitSet live, BitSet replaced) {
        instruction.listRegisters(registers);
        for (int i = 0; i < registers.size(); i++) {
            // Lone 16-bit values live in low halves, so only a write of the high half is taken to keep the rest.
            if (registers.isWritten(i) && !registers.isHighHalf(i)) {
                live.clear(registers.first(i), registers.first(i) + registers.dwords(i));
                replaced.set(registers.first(i), registers.first(i) + registers.dwords(i));
            }
        }
        for (int i = 0; i < registers.size(); i++) {
            if (registers.isRead(i)) {
                live.set(registers.first(i), registers.first(i) + registers.dwords(i));
            }
        }
    }
}
