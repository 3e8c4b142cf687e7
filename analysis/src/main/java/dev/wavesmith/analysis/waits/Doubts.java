package dev.wavesmith.analysis.waits;

import dev.wavesmith.analysis.code.Access;
import dev.wavesmith.analysis.code.Code;
import dev.wavesmith.analysis.code.Facts;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Operands;
import java.util.BitSet;

/**
 * Finds the branches whose outcome may be tied to another's, because both test the same scalar register. A path that
 * passes two of them may never run, and neither may one on which such a branch skips a wait.
 */
final class Doubts {
    private static final int NONE = -1;

    /** How far before a branch its comparison is looked for. */
    private static final int LOOKBACK = 256;

    private final BitSet doubtful = new BitSet();

    /** For each block, how many before it have a wait. */
    private int[] waitingBlocks = {};

    /** Whether a block ends in such a branch. */
    boolean endsInOne(int block) {
        return doubtful.get(block);
    }

    boolean skipsWait(int block, int successor) {
        return doubtful.get(block) && successor > block && waitingBlocks[successor] > waitingBlocks[block + 1];
    }

    void clear() {
        doubtful.clear();
    }

    void find(Code code) {
        waitingBlocks = new int[code.blockCount() + 1];
        for (int block = 0; block < code.blockCount(); block++) {
            boolean waits = false;
            for (int index = code.start(block); index < code.end(block); index++) {
                waits |= code.is(index, Facts.COUNTER_WAIT);
            }
            waitingBlocks[block + 1] = waitingBlocks[block] + (waits ? 1 : 0);
        }
        int[] tested = new int[code.blockCount()];
        int[] tests = new int[Operands.ZERO];
        for (int block = 0; block < tested.length; block++) {
            tested[block] =
                    code.graph().successors(block).length > 1 ? testedRegister(code, code.end(block) - 1) : NONE;
            if (tested[block] != NONE) {
                tests[tested[block]]++;
            }
        }
        for (int block = 0; block < tested.length; block++) {
            doubtful.set(block, tested[block] != NONE && tests[tested[block]] > 1);
        }
    }

    private static int testedRegister(Code code, int branch) {
        if (code.is(branch, Key.S_CBRANCH_EXECZ) || code.is(branch, Key.S_CBRANCH_EXECNZ)) {
            return NONE;
        }
        boolean byVcc = code.is(branch, Facts.VCCZ_BRANCH);
        for (int index = branch - 1; index >= Math.max(0, branch - LOOKBACK); index--) {
            boolean sets = byVcc
                    ? code.touches(index, Access.WRITE, Access.VCC)
                    : code.is(index, Facts.SALU)
                            && code.instruction(index).opcode().writesImplicitly(Operands.SCC);
            if (sets) {
                return firstSgprRead(code, index);
            }
        }
        return NONE;
    }

    private static int firstSgprRead(Code code, int index) {
        int access;
        for (int at = code.firstAccess(index); (access = code.access(at)) != 0; at++) {
            if (Access.reads(access) && Operands.isSgpr(Access.first(access))) {
                return Access.first(access);
            }
        }
        return NONE;
    }
}
