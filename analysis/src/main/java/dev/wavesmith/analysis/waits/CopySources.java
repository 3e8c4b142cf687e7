package dev.wavesmith.analysis.waits;

import dev.wavesmith.analysis.Rule;
import dev.wavesmith.analysis.code.Access;
import dev.wavesmith.analysis.code.Code;
import dev.wavesmith.analysis.code.Counters;
import dev.wavesmith.analysis.code.Evidence;
import dev.wavesmith.analysis.code.Facts;
import dev.wavesmith.analysis.code.Lookback;
import dev.wavesmith.analysis.code.Mends;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import java.util.BitSet;

/**
 * Finds the writes of LDS that may overtake an asynchronous copy out of the same bytes. Those are known to be the same
 * only where the same lanes take both addresses from one unchanged VGPR.
 */
public final class CopySources implements Runnable {
    /** A walk gives up after this many later copies. */
    private static final int MOST_COPIES = 62;

    private final Code code;
    private final Mends mends;
    private final Lookback lookback;
    private final int[] counts = new int[Counters.COUNT];

    /** Where this run has asked for a wait. */
    private final BitSet mended = new BitSet();

    private int found;

    public CopySources(Code code, Mends mends) {
        this.code = code;
        this.mends = mends;
        lookback = new Lookback(code);
    }

    @Override
    public void run() {
        BitSet addresses = new BitSet();
        for (int index = 0; code.contains(Facts.COPY) && index < code.size(); index++) {
            if (isCopy(index) && code.is(index, Facts.STORE)) {
                addresses.set(Access.first(address(index)));
            }
        }
        mended.clear();
        for (int index = 0; !addresses.isEmpty() && index < code.size(); index++) {
            if (writesLds(index) && addresses.get(Access.first(address(index)))) {
                check(index);
            }
        }
        mends.apply();
    }

    private boolean isCopy(int index) {
        return code.isAll(index, Facts.COPY | Facts.SEGMENT);
    }

    private boolean writesLds(int index) {
        return isCopy(index)
                ? code.is(index, Facts.LOAD)
                : code.is(index, Facts.DS) && code.is(index, Facts.STORE | Facts.ATOMIC) && !code.is(index, Facts.COPY);
    }

    private int address(int index) {
        Role ofCopy = code.is(index, Facts.LOAD) ? Role.DATA1 : Role.DATA0;
        return code.operand(index, isCopy(index) ? ofCopy : Role.ADDR);
    }

    private void check(int write) {
        int block = code.blockOf(write);
        found = Mends.NO_CAUSE;
        // The state is how many more copies the waits so far leave outstanding.
        lookback.walk(block, write, MOST_COPIES, (earlier, outstanding) -> {
            if (found != Mends.NO_CAUSE || outstanding == 0 || hidesEarlierCopies(earlier, write)) {
                return Lookback.STOP;
            }
            if (code.is(earlier, Facts.COUNTER_WAIT)) {
                mends.counters().decode(code.instruction(earlier), counts);
                return Math.min(outstanding, counts[Counters.ASYNC]);
            }
            if (isCopy(earlier) && code.is(earlier, Facts.STORE) && meet(earlier, write)) {
                found = earlier;
            }
            return mended.get(earlier) ? Lookback.STOP : isCopy(earlier) ? outstanding - 1 : outstanding;
        });
        boolean isCertain = found >= code.start(block) && found < write;
        if (found != Mends.NO_CAUSE && (isCertain || code.heeds(Evidence.UNDECIDED))) {
            mends.addWait(write, Rule.WRITE_BEFORE_COPY, found, Counters.ASYNC, 0);
            mended.set(write);
        }
    }

    /** After an arrival, a barrier in LDS may tell of the copies. */
    private boolean hidesEarlierCopies(int index, int write) {
        return code.is(index, Facts.CALL | Facts.WRITES_EXEC)
                || code.isAll(index, Facts.COPY | Facts.DS)
                || code.touches(index, Access.WRITE, address(write));
    }

    private boolean meet(int copy, int write) {
        Instruction reader = code.instruction(copy);
        Instruction writer = code.instruction(write);
        if (Access.first(address(copy)) != Access.first(address(write))
                || !Operands.isVgpr(Access.first(address(write)))
                || writer.opcode().has(Modifier.OFFSET1)) {
            return false;
        }
        int distance = writer.get(Modifier.OFFSET) - reader.get(Modifier.OFFSET);
        int written = isCopy(write) ? LdsRanges.bytesCopied(writer) : 4 * writer.dwords(Role.DATA0);
        // A store of one register may write as little as a byte.
        return distance < LdsRanges.bytesCopied(reader) && -distance < (written > 4 ? written : 1);
    }
}
