package dev.wavesmith.analysis;

import dev.wavesmith.analysis.flow.BlockBuilder;
import dev.wavesmith.analysis.flow.Distances;
import dev.wavesmith.analysis.flow.Explorer;
import dev.wavesmith.analysis.modes.ModeFlow;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Target;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A function recovered from machine code by following its branches, jumps and calls from the entry. Each instruction's
 * tag is its offset in the section, and its VGPRs are the real ones, in whichever bank.
 */
public final class DecodedFunction {
    /**
     * Something that the analysis cannot see through.
     *
     * @param hidesCode whether code that runs went unchecked because of it
     */
    public record Gap(int offset, String reason, boolean hidesCode) {}

    /**
     * Where a function lies.
     *
     * @param limit how far it can run on into what follows its end
     */
    public record Extent(int start, int end, int limit) {}

    /**
     * A place that the instruction at {@code from} names by a distance.
     *
     * @param isKnown false if the distance is worked out in a way that is not followed
     * @param to an offset in the section or, if there is a symbol, from that
     */
    public record Reference(int from, boolean isKnown, int to, String symbol) {}

    private final CodeSection section;
    private final Extent extent;
    private final Explorer explorer;
    private final boolean isKernel;
    private final boolean hasOnlyFlat;
    private final boolean hasBanks;
    private final List<Gap> gaps;
    private final MachineFunction whole;
    private @Nullable MachineFunction own;

    /** What is no kernel is callable if it can return. */
    public DecodedFunction(Target target, CodeSection section, Extent extent, boolean isKernel) {
        this.section = section;
        this.extent = extent;
        this.isKernel = isKernel;
        hasOnlyFlat = target.generation().isBefore(Generation.GFX9);
        explorer = new Explorer(target, section, extent);
        BlockBuilder blocks = BlockBuilder.whole(explorer.entry());
        whole = build(blocks);
        hasBanks = target.has(Feature.VGPR_BANKS);
        if (hasBanks) {
            new ModeFlow(whole).resolveRegisters();
        }
        gaps = new ArrayList<>(explorer.gaps());
        gaps.addAll(blocks.gaps());
    }

    private MachineFunction build(BlockBuilder blocks) {
        MachineFunction function = new MachineFunction(
                isKernel
                        ? MachineFunction.Kind.KERNEL
                        : blocks.returns() ? MachineFunction.Kind.CALLABLE : MachineFunction.Kind.SHADER);
        function.setKnowledge(new Knowledge() {
            /** With no global instructions, FLAT stands in for them, and nothing tells the two uses apart. */
            @Override
            public boolean avoidsLds(Instruction flat) {
                return hasOnlyFlat;
            }
        });
        blocks.emit((code, successors, entersCallee) -> {
            int block = function.addBlock(code, successors);
            if (entersCallee) {
                function.followCall(block);
            }
        });
        return function;
    }

    /** The function's own code, each instruction once. */
    public MachineFunction function() {
        if (own == null) {
            own = build(BlockBuilder.within(explorer.entry(), extent.start(), extent.end()));
            if (hasBanks) {
                takeRealRegisters(own);
            }
        }
        return own;
    }

    /** A callee may select banks for its caller, which only the whole function shows. */
    private void takeRealRegisters(MachineFunction function) {
        Map<Integer, Instruction> resolved = new HashMap<>();
        for (int block = 0; block < whole.blockCount(); block++) {
            whole.block(block).forEach(instruction -> resolved.putIfAbsent(instruction.tag(), instruction));
        }
        for (int block = 0; block < function.blockCount(); block++) {
            function.block(block).replaceAll(instruction -> resolved.getOrDefault(instruction.tag(), instruction));
        }
    }

    /** All that runs: with what it jumps or falls into, and a copy of each callee that does not keep to LLVM's convention. */
    public MachineFunction whole() {
        return whole;
    }

    public List<Gap> gaps() {
        return gaps;
    }

    /** The entries of the callees that {@link #whole} leaves out. */
    public Set<Integer> callees() {
        return explorer.callees();
    }

    /** Whether it opens by waiting for its caller's loads, as LLVM's convention asks. */
    public boolean keepsConvention() {
        return explorer.keepsConvention();
    }

    /** An instruction after which the code runs off its end, or null if it cannot. */
    public @Nullable Instruction lastBeforeEnd() {
        return explorer.lastBeforeEnd();
    }

    public List<Reference> references() {
        return Distances.of(explorer.steps(), section);
    }
}
