package dev.wavesmith.emulator.check;

import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.codeobject.KernelDescriptor;
import dev.wavesmith.emulator.machine.Allocation;
import dev.wavesmith.emulator.machine.Lookahead;
import dev.wavesmith.emulator.machine.Region;
import dev.wavesmith.emulator.machine.Step;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Target;
import java.util.function.IntFunction;
import java.util.function.Predicate;

/**
 * The kernel that is being checked.
 *
 * @param image the code object in memory
 * @param ownVgprs the VGPRs from this one on are the AGPRs by another name
 * @param clusterVolume how many workgroups with consecutive indices form a cluster
 * @param isHosts tells the memory whose races cannot be judged, as the host reads and writes it unseen
 * @param stepById finds a step that a wave has taken
 * @param code decodes the step at an address, or gives null if that lies outside the code
 */
public record Subject(
        Target target,
        KernelDescriptor descriptor,
        CodeObject object,
        Region image,
        int ownVgprs,
        int clusterVolume,
        Predicate<Allocation> isHosts,
        IntFunction<Step> stepById,
        Lookahead code) {
    /** Whether the processor has asynchronous and tensor copies. */
    boolean hasCopies() {
        return target.generation().atLeast(Generation.GFX12_5);
    }

    /** A register that has two names, by the AGPR's. */
    int canonical(int code) {
        boolean isAlias = Operands.isVgpr(code) && Operands.number(code) >= ownVgprs && target.has(Feature.MAI);
        return isAlias ? Operands.agpr(Operands.number(code) - ownVgprs) : code;
    }
}
