package dev.wavesmith.compiler.code.emit;

import dev.wavesmith.codeobject.KernelDescriptor;
import dev.wavesmith.codeobject.KernelDescriptor.Field;
import dev.wavesmith.codeobject.KernelSettings;
import dev.wavesmith.compiler.abi.ShaderInputs;
import dev.wavesmith.compiler.abi.Signature;
import dev.wavesmith.ir.CallingConvention;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Target;
import java.util.Objects;

/** The values of the hardware registers that start a kernel or shader, for drivers that set them themselves. */
final class ProgramRegisters {
    /** A hardware stage, with the dword address of its first resource register; the second is the next. */
    enum Stage {
        PS(0x2c0a),
        VS(0x2c4a),
        GS(0x2c8a),
        ES(0x2cca),
        HS(0x2d0a),
        LS(0x2d4a),
        CS(0x2e12);

        final int resourceRegister;

        Stage(int resourceRegister) {
            this.resourceRegister = resourceRegister;
        }

        static Stage of(CallingConvention convention) {
            return switch (convention) {
                case AMDGPU_PS -> PS;
                case AMDGPU_VS -> VS;
                case AMDGPU_GS -> GS;
                case AMDGPU_ES -> ES;
                case AMDGPU_HS -> HS;
                case AMDGPU_LS -> LS;
                default -> CS;
            };
        }
    }

    static final int PIXEL_INPUTS_ENABLED = 0xa1b3;
    static final int PIXEL_INPUTS_ALLOCATED = 0xa1b4;

    /** The bits of the first resource register that every stage has alike. */
    private static final int COMMON_BITS = 0xffffff;

    private static final int COMPUTE_LDS_SHIFT = 15;
    private static final int PIXEL_LDS_SHIFT = 8;

    final Stage stage;
    final Signature signature;
    final Resources resources;
    final KernelDescriptor descriptor;
    final int sgprs;
    private final Target target;

    ProgramRegisters(Signature signature, Resources resources, KernelSettings settings, Target target) {
        this.signature = signature;
        this.resources = resources;
        this.target = target;
        stage = Stage.of(signature.function().convention());
        descriptor = settings.encode();
        sgprs = resources.sgprs + settings.extraSgprs();
    }

    ShaderInputs shader() {
        return Objects.requireNonNull(
                Objects.requireNonNull(signature.kernelInputs()).shader());
    }

    int first() {
        int compute = descriptor.get(Field.COMPUTE_PGM_RSRC1);
        int ordered = descriptor.get(Field.MEMORY_ORDERED);
        int spread = descriptor.get(Field.WORKGROUP_PROCESSOR_MODE);
        return switch (stage) {
            case CS -> compute;
            case PS -> compute & COMMON_BITS | ordered << 25;
            case VS -> compute & COMMON_BITS | ordered << 27;
            case GS -> compute & COMMON_BITS | ordered << 25 | spread << 27;
            case HS -> compute & COMMON_BITS | ordered << 24 | spread << 26;
            case ES, LS -> compute & COMMON_BITS;
        };
    }

    int second() {
        if (stage == Stage.CS) {
            return descriptor.get(Field.COMPUTE_PGM_RSRC2) | ldsBlocks() << COMPUTE_LDS_SHIFT;
        }
        return descriptor.get(Field.ENABLE_PRIVATE_SEGMENT) | (stage == Stage.PS ? pixelLds() : 0);
    }

    /** The field of a pixel shader's second register that asks for LDS. */
    int pixelLds() {
        return (target.generation().atLeast(Generation.GFX11) ? (ldsBlocks() + 1) / 2 : ldsBlocks()) << PIXEL_LDS_SHIFT;
    }

    private int ldsGranule() {
        return switch (target.generation()) {
            case GFX6 -> 256;
            case GFX12_5 -> 2048;
            default -> target.has(Feature.GFX950_INSTS) ? 1280 : 512;
        };
    }

    private int ldsBlocks() {
        return (int) ((ldsBytes() + ldsGranule() - 1) / ldsGranule());
    }

    long ldsBytes() {
        return signature.function().convention().isEntryPoint()
                ? signature.lds().size()
                : signature.lds().sizeNeededBy(signature.function());
    }

    int allocatedLdsBytes() {
        return ldsBlocks() * ldsGranule();
    }

    int pixelLdsBytes() {
        return (pixelLds() >> PIXEL_LDS_SHIFT) * (target.generation().atLeast(Generation.GFX11) ? 1024 : 512);
    }

    int scratchBlocks() {
        int granule = target.generation().atLeast(Generation.GFX11) ? 256 : 1024;
        return (int) ((resources.stackBytes * target.waveSize() + granule - 1) / granule);
    }
}
