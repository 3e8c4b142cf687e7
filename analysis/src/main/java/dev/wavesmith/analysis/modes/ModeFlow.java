package dev.wavesmith.analysis.modes;

import dev.wavesmith.analysis.MachineFunction;
import dev.wavesmith.analysis.code.Facts;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.VgprBanks;
import java.util.BitSet;
import java.util.List;

/** Follows the {@link WaveMode} through decoded code. */
public final class ModeFlow {
    private final MachineFunction function;
    private final int[] entries;

    public ModeFlow(MachineFunction function) {
        this.function = function;
        entries = new int[function.blockCount()];
        BitSet waiting = new BitSet();
        if (entries.length > 0) {
            // LLVM's kernels select several groups before they call anything.
            entries[0] = WaveMode.FIRST_BANKS | (keepsConvention() ? WaveMode.MULTI_GROUP : WaveMode.SINGLE_GROUP);
            waiting.set(0);
        }
        for (int block = waiting.nextSetBit(0); block >= 0; ) {
            waiting.clear(block);
            int mode = entries[block];
            for (Instruction instruction : function.block(block)) {
                mode = after(mode, block, instruction);
            }
            for (int successor : function.successors(block)) {
                if ((mode & ~entries[successor]) != 0) {
                    entries[successor] |= mode;
                    waiting.set(successor);
                }
            }
            block = waiting.nextSetBit(block);
            block = block < 0 ? waiting.nextSetBit(0) : block;
        }
    }

    boolean keepsConvention() {
        List<Instruction> first = function.block(0);
        return function.kind() != MachineFunction.Kind.KERNEL
                && !first.isEmpty()
                && is(first.get(0), Facts.COUNTER_WAIT);
    }

    private static boolean is(Instruction instruction, long anyOf) {
        return (Facts.of(instruction.opcode().set()).get(instruction.opcode()) & anyOf) != 0;
    }

    public int atStartOf(int block) {
        return entries[block];
    }

    /** A callee that is not followed is taken to return in the first banks. */
    public int after(int mode, int block, Instruction instruction) {
        return is(instruction, Facts.CALL) && !function.followsCall(block)
                ? WaveMode.withSetting(mode, 0)
                : WaveMode.after(mode, instruction);
    }

    /**
     * Replaces each instruction that names a VGPR beyond the first bank by a copy with the real registers. Where the
     * bank depends on the path, it takes the lowest.
     */
    public void resolveRegisters() {
        for (int block = 0; block < entries.length; block++) {
            List<Instruction> code = function.block(block);
            int mode = entries[block];
            for (int i = 0; i < code.size(); i++) {
                int setting = WaveMode.lowestSetting(mode);
                if (setting != 0 && (VgprBanks.maskOf(VgprBanks.needs(code.get(i))) & setting) != 0) {
                    code.set(i, VgprBanks.resolve(code.get(i).copy(), setting));
                }
                mode = after(mode, block, code.get(i));
            }
        }
    }
}
