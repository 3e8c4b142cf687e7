package dev.wavesmith.analysis;

import dev.wavesmith.isa.Instruction;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One function after register allocation: its blocks in layout order, of which the first is the entry.
 *
 * <p>{@code s_setpc_b64} in a block without successors is a return or a tail call; elsewhere it is a long branch.
 */
public final class MachineFunction {
    /** How a function is entered. */
    public enum Kind {
        KERNEL,
        /** Called by LLVM's convention. */
        CALLABLE,
        /** An entry point that may run off its end, into code that a driver appends. */
        SHADER
    }

    private final Kind kind;
    private final List<List<Instruction>> blocks = new ArrayList<>();
    private final List<int[]> successors = new ArrayList<>();
    private @Nullable Predicate<Instruction> avoidsLds;

    public MachineFunction(Kind kind) {
        this.kind = kind;
    }

    /** Appends a block and returns its index. The list is kept, and {@link LatePasses} edits it in place. */
    public int addBlock(List<Instruction> code, int... successors) {
        blocks.add(code);
        this.successors.add(successors);
        return blocks.size() - 1;
    }

    /** Names the FLAT instructions whose address is never in LDS. They are waited for as global accesses are. */
    public void setAvoidsLds(Predicate<Instruction> avoidsLds) {
        this.avoidsLds = avoidsLds;
    }

    public boolean avoidsLds(Instruction flat) {
        return avoidsLds != null && avoidsLds.test(flat);
    }

    public Kind kind() {
        return kind;
    }

    public int blockCount() {
        return blocks.size();
    }

    public List<Instruction> block(int index) {
        return blocks.get(index);
    }

    public int[] successors(int index) {
        return successors.get(index);
    }
}
