package dev.wavesmith.analysis.hints;

import dev.wavesmith.analysis.code.Code;
import dev.wavesmith.analysis.code.Facts;
import dev.wavesmith.analysis.code.Replay;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Opcode;
import org.jspecify.annotations.Nullable;

/** Puts {@code s_clause} before each run of like memory accesses, so that no other wave's come between them. */
public final class Clauses {
    /** The most that every processor with clauses takes. */
    private static final int LONGEST = 32;

    private final Code code;
    private final @Nullable Opcode clause;
    private final long accesses;
    private final boolean replays;
    private final Replay replay;

    public Clauses(Code code) {
        this.code = code;
        clause = code.target().instructions().find(Key.S_CLAUSE);
        accesses = code.target().generation() == Generation.GFX10 ? Facts.LOAD : Facts.LOAD | Facts.STORE;
        replays = Replay.isPossible(code.target());
        replay = new Replay(code);
    }

    public void run() {
        if (clause == null) {
            return;
        }
        for (int index = 0; index < code.size(); ) {
            int length = lengthFrom(index);
            if (length > 1) {
                code.insertBefore(index, new Instruction(clause).set(Modifier.IMMEDIATE, length - 1));
            }
            index += code.is(index, Facts.CLAUSE) ? (code.immediate(index) & 63) + 2 : Math.max(length, 1);
        }
        code.commit();
    }

    private int lengthFrom(int first) {
        if (!isCandidate(first)) {
            return 0;
        }
        ClauseType type = ClauseType.of(code, first);
        replay.clear();
        int end = first;
        while (end - first < LONGEST
                && isCandidate(end)
                && ClauseType.of(code, end) == type
                && (!replays || replay.extend(end))) {
            end++;
        }
        return end - first;
    }

    /** Image instructions stay out: gfx10.1 mishandles some of them in a clause. */
    private boolean isCandidate(int index) {
        return code.is(index, accesses) && code.is(index, Facts.SMEM | Facts.BUFFER | Facts.FLAT | Facts.SEGMENT);
    }
}
