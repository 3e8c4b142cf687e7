package dev.wavesmith.assembler.emit;

import dev.wavesmith.codeobject.Elf;
import dev.wavesmith.codeobject.Platform;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Target;
import org.jspecify.annotations.Nullable;

/** The words that follow the last instruction, as far as the instruction cache prefetches. */
record CodePadding(int alignment, int words, long word) {
    static final long S_NOP = 0xbf800000L;
    private static final long S_CODE_END = 0xbf9f0000L;

    static @Nullable CodePadding of(Target target, Platform platform) {
        if (!platform.isHsa() && platform.osAbi() != Elf.OSABI_PAL) {
            return null;
        }
        if (target.has(Feature.GFX90A_INSTS)) {
            return new CodePadding(64, 16 * 64 / 4, S_NOP);
        }
        int cacheLine = target.generation().atLeast(Generation.GFX11) ? 128 : 64;
        return target.generation().atLeast(Generation.GFX10)
                ? new CodePadding(cacheLine, 3 * cacheLine / 4, S_CODE_END)
                : null;
    }
}
