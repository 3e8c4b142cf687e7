package dev.wavesmith.ir;

import org.jspecify.annotations.Nullable;

/** The calling conventions that mean something on AMDGPU, with their numbers in bitcode. */
public enum CallingConvention {
    C("ccc", 0),
    FAST("fastcc", 8),
    COLD("coldcc", 9),
    SPIR_FUNC("spir_func", 75),
    SPIR_KERNEL("spir_kernel", 76),
    AMDGPU_VS("amdgpu_vs", 87),
    AMDGPU_GS("amdgpu_gs", 88),
    AMDGPU_PS("amdgpu_ps", 89),
    AMDGPU_CS("amdgpu_cs", 90),
    AMDGPU_KERNEL("amdgpu_kernel", 91),
    AMDGPU_HS("amdgpu_hs", 93),
    AMDGPU_LS("amdgpu_ls", 95),
    AMDGPU_ES("amdgpu_es", 96),
    AMDGPU_GFX("amdgpu_gfx", 100),
    AMDGPU_CS_CHAIN("amdgpu_cs_chain", 104),
    AMDGPU_CS_CHAIN_PRESERVE("amdgpu_cs_chain_preserve", 105),
    AMDGPU_GFX_WHOLE_WAVE("amdgpu_gfx_whole_wave", 124);

    private final String keyword;
    private final int number;

    CallingConvention(String keyword, int number) {
        this.keyword = keyword;
        this.number = number;
    }

    public static @Nullable CallingConvention ofNumber(long number) {
        for (CallingConvention convention : values()) {
            if (convention.number == number) {
                return convention;
            }
        }
        return null;
    }

    public String keyword() {
        return keyword;
    }

    public int number() {
        return number;
    }

    public boolean isKernel() {
        return this == AMDGPU_KERNEL || this == SPIR_KERNEL;
    }

    /** Whether the hardware starts such a function: a kernel or a shader. */
    public boolean isEntryPoint() {
        return number >= SPIR_KERNEL.number && number <= AMDGPU_ES.number;
    }

    public boolean isShader() {
        return isEntryPoint() && !isKernel();
    }
}
