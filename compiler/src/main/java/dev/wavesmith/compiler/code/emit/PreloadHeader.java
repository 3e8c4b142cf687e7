package dev.wavesmith.compiler.code.emit;

import dev.wavesmith.assembler.Emitter;
import dev.wavesmith.assembler.Symbol;
import dev.wavesmith.compiler.abi.HiddenInput;
import dev.wavesmith.compiler.abi.KernelInputs;
import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Role;

/** Firmware that preloads a kernel's arguments skips its first 256 bytes. Older firmware runs them, and they do the loading. */
final class PreloadHeader {
    private static final int BYTES = 256;

    private PreloadHeader() {}

    /** Preloading came to CDNA 2 and 3 with an update. Later processors always had it, and skip nothing. */
    static boolean isExpected(Machine machine) {
        return machine.has(Feature.GFX90A_INSTS);
    }

    static void write(Emitter out, Machine machine, KernelInputs inputs, int functionNumber) {
        for (int dword = 0; dword < inputs.preloadedDwords(); dword++) {
            out.instruction(machine.instruction(Key.S_LOAD_B32)
                    .set(Role.DST, inputs.preloadedRegister(dword))
                    .set(Role.SBASE, inputs.register(HiddenInput.IMPLICIT_ARGUMENTS))
                    .set(Modifier.OFFSET, 4 * dword));
        }
        Symbol start = out.symbol(".Lpreloaded" + functionNumber);
        out.instruction(machine.instruction(Key.S_WAITCNT).set(Modifier.IMMEDIATE, 0));
        out.instruction(machine.instruction(Key.S_BRANCH), start);
        out.align(BYTES);
        out.label(start);
    }
}
