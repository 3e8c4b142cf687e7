package dev.wavesmith.lint;

import dev.wavesmith.analysis.DecodedFunction;
import dev.wavesmith.analysis.Linter;
import dev.wavesmith.base.ByteSink;
import dev.wavesmith.codeobject.KernelDescriptor;
import dev.wavesmith.codeobject.KernelDescriptor.Field;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Target;
import org.jspecify.annotations.Nullable;

/**
 * A function found in a code object.
 *
 * @param base what turns an instruction's tag into its address
 * @param target with the function's own wave size
 * @param descriptor null unless it is an HSA kernel
 */
public record Routine(
        String name,
        int sectionIndex,
        String section,
        long base,
        Target target,
        @Nullable KernelDescriptor descriptor,
        DecodedFunction code) {
    private static final int ACCUMULATOR_BLOCK = 4;

    public static String text(Instruction instruction, @Nullable String symbolic) {
        ByteSink text = new ByteSink(64);
        instruction.print(text, symbolic);
        return text.toString().strip();
    }

    Place place(Instruction instruction) {
        return new Place(name, section, base + instruction.tag(), text(instruction, null));
    }

    Place place(int offset) {
        return new Place(name, section, base + offset, "");
    }

    /** The registers that a kernel's descriptor allocates, or null if this is no kernel. */
    public Linter.@Nullable Allocation allocation() {
        if (descriptor == null) {
            return null;
        }
        int vectors = descriptor.allocatedVgprs(target);
        int sgprs =
                target.generation().atLeast(Generation.GFX10) ? target.addressableSgprs() : descriptor.allocatedSgprs();
        if (!target.has(Feature.GFX90A_INSTS)) {
            return new Linter.Allocation(sgprs, vectors, target.has(Feature.MAI) ? vectors : 0);
        }
        int vgprs = Math.min((descriptor.get(Field.ACCUM_OFFSET) + 1) * ACCUMULATOR_BLOCK, vectors);
        return new Linter.Allocation(sgprs, vgprs, vectors - vgprs);
    }
}
