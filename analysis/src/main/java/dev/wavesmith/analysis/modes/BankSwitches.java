package dev.wavesmith.analysis.modes;

import dev.wavesmith.analysis.Rule;
import dev.wavesmith.analysis.code.Code;
import dev.wavesmith.analysis.code.Facts;
import dev.wavesmith.analysis.code.ForwardFlow;
import dev.wavesmith.analysis.code.Mends;
import dev.wavesmith.analysis.code.Remedy;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.VgprBanks;

/**
 * Puts {@code s_set_vgpr_msb} where the compiler's code needs other banks. Each serves as many instructions after it as
 * one setting can, which in a block takes the fewest. A loop that needs only one
 * gets it before its first trip. Functions are entered, called and left in the first banks.
 */
public final class BankSwitches extends ForwardFlow implements Runnable {
    private static final long[] UNREACHED = {0};
    private static final long[] ON_ENTRY = {WaveMode.FIRST_BANKS};

    /** How many instructions beyond its block a setting is chosen for. It keeps the pass linear. */
    private static final int LOOKAHEAD = 256;

    private int[] needs = new int[0];

    public BankSwitches(Code code, Mends mends) {
        super(code, mends);
    }

    @Override
    public void run() {
        needs = needs.length >= code.size() ? needs : new int[2 * code.size()];
        boolean mayLeaveFirstBanks = false;
        for (int index = 0; index < code.size(); index++) {
            needs[index] = needOf(index);
            mayLeaveFirstBanks |= VgprBanks.bitsOf(needs[index]) != 0
                    || code.is(index, Key.S_SET_VGPR_MSB)
                    || banksSelectedBy(index) == WaveMode.BANKS;
        }
        if (mayLeaveFirstBanks) {
            solveAndMend();
            noteEarlierSettings();
        }
    }

    /** The banks that an instruction may select, whether or not this processor has the erratum of {@code s_setreg}. */
    private int banksSelectedBy(int index) {
        if (!code.is(index, Facts.SETREG) || !VgprBanks.writesMode(code.instruction(index))) {
            return 0;
        }
        Instruction setreg = code.instruction(index);
        boolean selectsFirst = setreg.opcode().is(Key.S_SETREG_IMM32_B32)
                && VgprBanks.fromMode(setreg.literal()) == 0
                && (setreg.literal() << VgprBanks.offsetOf(setreg) & VgprBanks.MODE_BITS) == 0;
        return selectsFirst ? WaveMode.FIRST_BANKS : WaveMode.BANKS;
    }

    private int needOf(int index) {
        // Only inline assembly has clauses yet, and a switch inside one would change what its length covers.
        if (code.is(index, Facts.CALL | Facts.RETURN | Facts.CLAUSE)) {
            return WaveMode.ALL_IN_FIRST_BANK;
        }
        int need = code.is(index, Facts.VALU | Facts.VMEM | Facts.DS) ? VgprBanks.needs(code.instruction(index)) : 0;
        if (need == VgprBanks.UNREACHABLE) {
            throw new IllegalStateException("no setting of the banks reaches the VGPRs of " + code.instruction(index));
        }
        return need;
    }

    @Override
    protected long[] emptyState() {
        return UNREACHED;
    }

    @Override
    protected long[] entryState() {
        return ON_ENTRY;
    }

    @Override
    protected long[] visit(int block, long[] state) {
        int mode = (int) state[0] | (followsJump(block) ? WaveMode.FIRST_BANKS : 0);
        if (mode == 0) {
            return UNREACHED;
        }
        int exit = code.exit(block);
        for (int index = code.start(block); index <= code.end(block); index++) {
            int need = index == exit && needs[index] == 0 ? needOfLoopAfter(block) : needs[index];
            if (!WaveMode.serves(mode, need)) {
                int setting = VgprBanks.bitsOf(widen(need, block, index));
                mends.add(index, Rule.VGPR_BANK, Mends.NO_CAUSE, Remedy.BANKS, setting);
                mode = WaveMode.withSetting(mode, setting);
            }
            mode = code.is(index, Key.S_SET_VGPR_MSB)
                    ? WaveMode.after(mode, code.instruction(index))
                    : mode | banksSelectedBy(index);
        }
        return new long[] {mode};
    }

    /** A disassembler takes such a block to start in the first banks. It is right if nothing counts on others there. */
    private boolean followsJump(int block) {
        int last = code.start(block) - 2;
        return last >= 0 && code.is(last, Facts.BRANCH | Facts.SET_PC | Facts.END_PROGRAM);
    }

    /** The need of a whole loop that a block enters, if one setting serves it; otherwise 0. */
    private int needOfLoopAfter(int block) {
        for (int header : code.graph().successors(block)) {
            int latch = code.graph().latch(header);
            if (header > block
                    && latch >= 0
                    && !followsJump(header)
                    && code.end(latch) - code.start(header) <= LOOKAHEAD) {
                int all = 0;
                for (int index = code.start(header); index < code.end(latch); index++) {
                    if (!VgprBanks.agree(all, needs[index])) {
                        return 0;
                    }
                    all |= needs[index];
                }
                return all;
            }
        }
        return 0;
    }

    /** Adds the needs of what follows, round a loop if it can, until one disagrees. */
    private int widen(int first, int fromBlock, int from) {
        int need = first;
        int block = fromBlock;
        int budget = code.end(block) - from + LOOKAHEAD;
        for (int index = from; budget-- > 0 && VgprBanks.agree(need, needs[index]); index++) {
            need |= needs[index];
            if (index == code.end(block)) {
                int[] successors = code.graph().successors(block);
                if (successors.length == 0) {
                    break;
                }
                block = Math.min(successors[0], successors[successors.length - 1]);
                index = code.start(block) - 1;
            }
        }
        return need;
    }

    /** The trap handler runs the instruction before a switch again, under the setting in the operand's high byte. */
    private void noteEarlierSettings() {
        int setting = 0;
        for (int index = 0; index < code.size(); index++) {
            if (code.is(index, Key.S_SET_VGPR_MSB)) {
                int next = VgprBanks.settingOf(code.instruction(index));
                code.instruction(index).set(Modifier.IMMEDIATE, setting << 8 | next);
                setting = next;
            } else {
                int need = needOf(index);
                setting = setting & ~VgprBanks.maskOf(need) | VgprBanks.bitsOf(need);
            }
        }
    }
}
