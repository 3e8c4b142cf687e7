package dev.wavesmith.assembler.dump;

import dev.wavesmith.base.IntList;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.InstructionSet;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Trait;
import dev.wavesmith.isa.VgprBanks;

/** The VGPR banks on which all paths through a section agree, from functions that start in the first banks. */
final class CertainBanks {
    // A state has the bits of a setting that may be 1, and above them those that may be 0. It is 0 where no path leads.
    private static final int FIRST_BANKS = 0xff00;
    private static final int ANY = 0xffff;

    private final char[] states;
    private final IntList waiting = new IntList();

    /** @param entries the offsets of the section's functions */
    CertainBanks(InstructionSet instructions, byte[] bytes, int[] entries) {
        states = new char[bytes.length / 4];
        for (int entry : entries) {
            reach(entry, FIRST_BANKS);
        }
        Instruction instruction = new Instruction(instructions.opcode(0));
        while (!waiting.isEmpty()) {
            int at = waiting.removeLast();
            int size = instructions.decode(bytes, at, bytes.length, instruction);
            if (size != 0) {
                follow(instruction, at + size, states[at / 4]);
            }
        }
    }

    private void follow(Instruction instruction, int next, int state) {
        Opcode opcode = instruction.opcode();
        if (opcode.is(Trait.BRANCH)) {
            reach(next + 4 * (short) instruction.get(Modifier.IMMEDIATE), state);
        }
        int replaced = VgprBanks.replacedBy(instruction);
        switch (opcode.key()) {
            case S_BRANCH, S_SETPC_B64, S_ADD_PC_I64, S_ENDPGM, S_CODE_END -> {}
            case S_CALL_B64, S_SWAPPC_B64 -> reach(next, ANY);
            case S_SETREG_B32 -> reach(next, state | replaced << 8 | replaced);
            default -> {
                int setting = opcode.is(Key.S_SET_VGPR_MSB)
                        ? VgprBanks.settingOf(instruction)
                        : replaced == 0 ? 0 : VgprBanks.afterSetreg(instruction, instruction.literal(), 0);
                reach(next, state & ~(replaced << 8 | replaced) | (~setting & replaced) << 8 | setting);
            }
        }
    }

    private void reach(int at, int state) {
        if (isInside(at) && (state & ~states[at / 4]) != 0) {
            states[at / 4] |= (char) state;
            waiting.add(at);
        }
    }

    private boolean isInside(int at) {
        return at >= 0 && at % 4 == 0 && at / 4 < states.length;
    }

    /** The setting at an offset, with a guess for each slot whose bank is not certain there. */
    int settingAt(int at, int guess) {
        int state = isInside(at) ? states[at / 4] : 0;
        int certainBits = state ^ state >> 8;
        int certainSlots = 3 * (certainBits & certainBits >> 1 & 0x55);
        return state & certainSlots | guess & ~certainSlots;
    }
}
