package dev.wavesmith.compiler.code.emit;

import dev.wavesmith.assembler.Emitter;
import dev.wavesmith.codeobject.KernelDescriptor;
import dev.wavesmith.codeobject.KernelDescriptor.Field;
import dev.wavesmith.codeobject.KernelSettings;
import dev.wavesmith.codeobject.Occupancy;
import dev.wavesmith.compiler.abi.FunctionModes;
import dev.wavesmith.compiler.abi.Signature;
import dev.wavesmith.compiler.code.finish.Usage;
import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Target;
import org.jspecify.annotations.Nullable;

/** The comments that llc prints after a function, which scripts read. A kernel's figures include its callees. */
final class Summary {
    private final Emitter out;

    Summary(Emitter out) {
        this.out = out;
    }

    /** {@code resources} and {@code settings} are null for a function that is only called. */
    void write(
            CompiledFunction function,
            @Nullable Resources resources,
            @Nullable KernelSettings settings,
            int codeBytes) {
        Signature signature = function.signature();
        Usage usage = function.usage();
        Machine machine = signature.machine();
        Target target = machine.target();

        int sgprs = resources != null && settings != null
                ? resources.sgprs + settings.extraSgprs()
                : usage.sgprs
                        + KernelSettings.extraSgprs(
                                target, usage.usesVcc, signature.use().usesFlatScratch, machine.mayReplayLoads());
        int vgprs = resources != null ? resources.vgprs : usage.vgprs;
        int agprs = resources != null ? resources.agprs : usage.agprs;
        out.comment(resources != null ? "Kernel info:" : "Function info:");
        out.comment("codeLenInByte = " + codeBytes);
        line("TotalNumSgprs", sgprs);
        line("NumVgprs", vgprs);
        if (target.has(Feature.MAI)) {
            line("NumAgprs", agprs);
            line("TotalNumVgprs", Resources.vectorRegisters(vgprs, agprs, target));
        }
        line("ScratchSize", resources != null ? resources.stackBytes : usage.frameBytes);
        if (resources != null && settings != null) {
            writeLaunch(signature, resources, settings.encode(), sgprs);
        }
    }

    private void writeLaunch(Signature kernel, Resources resources, KernelDescriptor descriptor, int sgprs) {
        FunctionModes modes = kernel.modes();
        line("FloatMode", modes.singleDenormalMode() << 4 | modes.otherDenormalMode() << 6);
        line("IeeeMode", modes.ieeeMode() ? 1 : 0);
        out.comment("LDSByteSize: " + kernel.lds().size() + " bytes/workgroup (compile time only)");
        line("SGPRBlocks", descriptor.get(Field.GRANULATED_SGPR_COUNT));
        line("VGPRBlocks", descriptor.get(Field.GRANULATED_VGPR_COUNT));
        line(
                "Occupancy",
                Occupancy.of(
                                descriptor,
                                sgprs,
                                resources.largestWorkgroup,
                                kernel.machine().target())
                        .waves());
        if (resources.largestWorkgroup < modes.largestWorkgroup()) {
            out.comment("These registers limit a workgroup to " + resources.largestWorkgroup + " work-items");
        }
    }

    private void line(String name, long value) {
        out.comment(name + ": " + value);
    }
}
