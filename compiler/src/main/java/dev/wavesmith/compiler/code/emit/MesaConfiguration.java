package dev.wavesmith.compiler.code.emit;

import dev.wavesmith.assembler.Emitter;
import dev.wavesmith.assembler.Expression;
import dev.wavesmith.assembler.Section;
import dev.wavesmith.assembler.Symbol;
import dev.wavesmith.codeobject.Elf;
import dev.wavesmith.codeobject.KernelCodeField;
import dev.wavesmith.codeobject.KernelDescriptor;
import dev.wavesmith.compiler.abi.KernelArguments;
import dev.wavesmith.compiler.code.emit.ProgramRegisters.Stage;
import dev.wavesmith.compiler.code.finish.Usage;
import dev.wavesmith.compiler.target.UnsupportedException;
import dev.wavesmith.ir.CallingConvention;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Target;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What Mesa reads, and plain {@code amdgcn} has too: pairs of register and value, and a header before a kernel. */
final class MesaConfiguration {
    private static final Section SECTION = new Section(".AMDGPU.config", Elf.SHT_PROGBITS, 0, 0, "");
    private static final int COMPUTE_SCRATCH = 0x2e18;
    private static final int GRAPHICS_SCRATCH = 0xa1ba;
    private static final int SCRATCH_SHIFT = 12;
    private static final int REGISTER_COUNTS = 0x3ff;

    /** These two are no registers, only statistics. */
    private static final int SPILLED_SGPRS = 1;

    private static final int SPILLED_VGPRS = 2;

    private final Emitter out;

    MesaConfiguration(Emitter out) {
        this.out = out;
    }

    /** A function that is only called has no registers, but an entry all the same. */
    void write(IrFunction function, @Nullable ProgramRegisters program, Usage usage) {
        out.section(SECTION);
        if (function.convention() == CallingConvention.AMDGPU_GFX) {
            pair(Stage.CS.resourceRegister, 0);
            pair(GRAPHICS_SCRATCH, 0);
        } else if (program == null || program.stage == Stage.CS) {
            pair(Stage.CS.resourceRegister, program == null ? 0 : program.first());
            pair(Stage.CS.resourceRegister + 1, program == null ? 0 : program.second());
            pair(COMPUTE_SCRATCH, program == null ? 0 : program.scratchBlocks() << SCRATCH_SHIFT);
        } else {
            pair(program.stage.resourceRegister, program.first() & REGISTER_COUNTS);
            pair(GRAPHICS_SCRATCH, program.scratchBlocks() << SCRATCH_SHIFT);
        }
        if (program != null && program.stage == Stage.PS) {
            pair(Stage.PS.resourceRegister + 1, program.pixelLds());
            pair(ProgramRegisters.PIXEL_INPUTS_ENABLED, program.shader().enabledInputs());
            pair(ProgramRegisters.PIXEL_INPUTS_ALLOCATED, program.shader().allocatedInputs());
        }
        pair(SPILLED_SGPRS, usage.scalarSpills);
        pair(SPILLED_VGPRS, usage.vectorSpills);
    }

    private void pair(int register, int value) {
        out.value(Expression.of(4L * register), 4);
        out.value(Expression.of(Integer.toUnsignedLong(value)), 4);
    }

    /** Goes right after the kernel's label. */
    void writeHeader(Symbol kernel, ProgramRegisters program, Target target) {
        KernelArguments arguments =
                Objects.requireNonNull(program.signature.kernelInputs()).arguments();
        // The header has its resource registers and its input bits where a descriptor does.
        byte[] bits = program.descriptor
                .set(KernelDescriptor.Field.COMPUTE_PGM_RSRC2, Integer.toUnsignedLong(program.second()))
                .encode();
        StringBuilder text = new StringBuilder(".amdgpu_hsa_kernel ");
        if (!kernel.name().matches("[A-Za-z_.][\\w.$]*")) {
            throw new UnsupportedException("under Mesa, a kernel whose name needs quotes");
        }
        text.append(kernel.name()).append("\n.amd_kernel_code_t\n");
        for (KernelCodeField field : KernelCodeField.values()) {
            boolean isShared = field.compareTo(KernelCodeField.GRANULATED_WORKITEM_VGPR_COUNT) >= 0
                    && field.compareTo(KernelCodeField.ENABLE_WAVEFRONT_SIZE32) <= 0;
            long value = switch (field) {
                case PRIVATE_ELEMENT_SIZE, IS_PTR64 -> 1;
                case IS_DYNAMIC_CALLSTACK -> program.resources.hasDynamicStack ? 1 : 0;
                case IS_XNACK_ENABLED -> target.has(Feature.XNACK) && target.xnack() != Target.Setting.OFF ? 1 : 0;
                case WORKITEM_PRIVATE_SEGMENT_BYTE_SIZE -> program.resources.stackBytes;
                case WORKGROUP_GROUP_SEGMENT_BYTE_SIZE ->
                    program.signature.lds().size();
                case KERNARG_SEGMENT_BYTE_SIZE -> arguments.size();
                case KERNARG_SEGMENT_ALIGNMENT -> Integer.numberOfTrailingZeros(Math.max(16, arguments.alignment()));
                case WAVEFRONT_SGPR_COUNT -> program.sgprs;
                case WORKITEM_VGPR_COUNT -> program.resources.vectorRegisters(target);
                default -> isShared ? field.get(bits, 0) : -1;
            };
            if (value >= 0) {
                text.append("\t\t")
                        .append(field.spelling())
                        .append(" = ")
                        .append(value)
                        .append('\n');
            }
        }
        out.inlineAssembly(text.append(".end_amd_kernel_code_t").toString());
    }
}
