package dev.wavesmith.analysis.checks;

import dev.wavesmith.analysis.Linter.Allocation;
import dev.wavesmith.analysis.Rule;
import dev.wavesmith.analysis.code.Access;
import dev.wavesmith.analysis.code.Code;
import dev.wavesmith.analysis.code.Evidence;
import dev.wavesmith.analysis.code.Mends;
import dev.wavesmith.analysis.code.RegisterNames;
import dev.wavesmith.isa.Operands;

/** Checks a kernel against its descriptor. */
public final class KernelCheck {
    private KernelCheck() {}

    /** Reports the highest register of each file if it does not exist, which tells how far to raise the count. */
    public static void checkRegisters(Code code, Allocation allocation, Mends mends) {
        checkFile(code, Operands.SGPR0, Operands.VCC, allocation.sgprs(), mends);
        checkFile(code, Operands.VGPR0, Operands.AGPR0, allocation.vgprs(), mends);
        checkFile(code, Operands.AGPR0, Operands.LIMIT, allocation.agprs(), mends);
    }

    private static void checkFile(Code code, int first, int limit, int allocated, Mends mends) {
        int end = first + allocated;
        int user = -1;
        for (int index = 0; index < code.size(); index++) {
            int access;
            for (int at = code.firstAccess(index); (access = code.access(at)) != 0; at++) {
                if (Access.first(access) >= first && Access.first(access) < limit && Access.end(access) > end) {
                    end = Access.end(access);
                    user = index;
                }
            }
        }
        if (user >= 0) {
            String message =
                    RegisterNames.of(end - 1, end) + ": " + Rule.REGISTER_COUNT.summary() + " (" + allocated + ")";
            mends.report(Rule.REGISTER_COUNT, Evidence.WRONG, message, user, Mends.NO_CAUSE);
        }
    }
}
