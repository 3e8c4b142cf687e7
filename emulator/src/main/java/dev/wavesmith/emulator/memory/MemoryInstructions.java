package dev.wavesmith.emulator.memory;

import dev.wavesmith.emulator.machine.Access;
import dev.wavesmith.emulator.machine.Operation;
import dev.wavesmith.emulator.machine.Settings;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.Trait;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/** Binds memory instructions to their operations. */
public final class MemoryInstructions {
    private MemoryInstructions() {}

    /** The instruction's operation, or null if the emulator has none. */
    public static @Nullable Operation bind(Instruction instruction, Settings settings) {
        Opcode opcode = instruction.opcode();
        if (opcode.is(Key.BUFFER_GL0_INV)) {
            // It orders a workgroup, and one thread runs all of that.
            return Operation.NOTHING;
        }
        if (prefetches(opcode)) {
            return Operation.NOTHING;
        }
        if (controlsCache(opcode)) {
            return wave -> VarHandle.fullFence();
        }
        if (opcode.is(Key.TENSOR_LOAD_TO_LDS) || opcode.is(Key.TENSOR_STORE_FROM_LDS)) {
            return new TensorCopy(instruction, settings);
        }
        return switch (opcode.encoding()) {
            case SMEM -> ScalarMemory.bind(instruction, settings);
            case DS -> LdsInstructions.bind(instruction, settings);
            case FLAT, GLOBAL, SCRATCH -> Multicast.around(FlatInstructions.bind(instruction, settings), opcode);
            case MUBUF, MTBUF -> BufferInstructions.bind(instruction, settings);
            default -> null;
        };
    }

    /** Such an instruction changes nothing and never faults, whatever its address. */
    public static boolean prefetches(Opcode opcode) {
        return opcode.key().text().contains("_prefetch_");
    }

    /** There are no caches, so invalidating and writing back only order the host's accesses. */
    private static boolean controlsCache(Opcode opcode) {
        for (String word : opcode.key().text().split("_", -1)) {
            if (word.startsWith("inv") || word.startsWith("wb") || word.equals("dcache")) {
                return true;
            }
        }
        return opcode.key().text().startsWith("s_atc_probe");
    }

    /** The load or store of a FLAT or buffer instruction, from the given dword of its data on. */
    static Transfer loadOrStore(Instruction instruction, DataType type, int dword, Settings settings) {
        boolean coherent = Spaces.isCoherent(instruction, settings);
        if (instruction.opcode().is(Trait.STORE) && !DirectLoad.isDirect(instruction)) {
            return new Store(instruction.get(Role.DATA0) + dword, type, Access.Kind.STORE, coherent);
        }
        int register = DirectLoad.isDirect(instruction) ? DirectLoad.STAGING : instruction.get(Role.DST);
        return new Load(register + dword, type, coherent, settings);
    }

    /** Whether it is a load that replaces all of its destination in every active lane. */
    public static boolean loadsWholeRegisters(Instruction instruction) {
        Opcode opcode = instruction.opcode();
        if (!opcode.is(Trait.LOAD) || opcode.is(Trait.ATOMIC) || DirectLoad.isDirect(instruction)) {
            return false;
        }
        DataType type = DataType.of(opcode.key().text());
        return type != null && !type.half();
    }
}
