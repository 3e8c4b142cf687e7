package dev.wavesmith.analysis.hazards;

import dev.wavesmith.analysis.code.Access;
import dev.wavesmith.analysis.code.Code;
import dev.wavesmith.analysis.code.Facts;
import dev.wavesmith.analysis.code.RegisterSet;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;

/** Lists the instructions that may move up in front of one that lacks wait states. Otherwise they pass only plain arithmetic. */
final class Fillers {
    private static final int FURTHEST = 12;

    /** What has effects, or needs, that its listed registers do not show. */
    private static final long FIXED = Facts.MATRIX
            | Facts.CALL
            | Facts.SET_PC
            | Facts.SETREG
            | Facts.WRITES_EXEC
            | Facts.INDEXES_VGPRS
            | Facts.EARLY_M0
            | Facts.INSERTED
            | Facts.BRANCH;

    private final Code code;
    private final RegisterSet touched = new RegisterSet();
    private final RegisterSet written = new RegisterSet();
    private boolean usesScc;
    private int index;
    private int end;

    Fillers(Code code) {
        this.code = code;
    }

    void start(int stalled) {
        touched.clear();
        written.clear();
        usesScc = false;
        index = stalled;
        boolean mayBePassed = isPlain(stalled)
                || (code.is(stalled, Facts.VMEM | Facts.DS)
                        && code.is(stalled, Facts.LOAD | Facts.STORE)
                        && code.function().knowledge().mayEdit(code.instruction(stalled)));
        end = mayBePassed && !code.contains(Facts.INDEXES_VGPRS) ? stalled + FURTHEST : stalled;
    }

    /** The next candidate, or -1. */
    int next() {
        while (index < end) {
            touched.add(code, index, Access.ANY);
            written.add(code, index, Access.WRITE);
            usesScc |= usesScc(index);
            if (!isPlain(++index)) {
                end = index;
            } else if (!touched.isTouchedBy(code, index, Access.WRITE)
                    && !written.isTouchedBy(code, index, Access.READ)
                    && !(usesScc && usesScc(index))) {
                return index;
            }
        }
        return -1;
    }

    private boolean isPlain(int at) {
        if (!code.is(at, Facts.VALU | Facts.SALU) || code.is(at, FIXED)) {
            return false;
        }
        Instruction instruction = code.instruction(at);
        boolean isArithmetic = code.is(at, Facts.VALU)
                || (instruction.opcode().has(Role.DST)
                        && instruction.opcode().has(Role.SRC0)
                        && !instruction.opcode().readsImplicitly(Operands.M0));
        return isArithmetic && code.function().knowledge().mayEdit(instruction);
    }

    private boolean usesScc(int at) {
        Instruction instruction = code.instruction(at);
        return instruction.opcode().readsImplicitly(Operands.SCC)
                || instruction.opcode().writesImplicitly(Operands.SCC)
                || instruction.get(Role.SRC0) == Operands.SCC
                || instruction.get(Role.SRC1) == Operands.SCC;
    }
}
