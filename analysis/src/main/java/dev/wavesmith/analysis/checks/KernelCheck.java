package dev.wavesmith.analysis.checks;

import dev.wavesmith.analysis.Finding;
import dev.wavesmith.analysis.Linter.Allocation;
import dev.wavesmith.analysis.Rule;
import dev.wavesmith.analysis.code.Access;
import dev.wavesmith.analysis.code.Code;
import dev.wavesmith.analysis.code.RegisterNames;
import dev.wavesmith.isa.Operands;
import java.util.List;

/** Checks a kernel against its descriptor. */
public final class KernelCheck {
    private KernelCheck() {}

    /** Reports the highest register of each file if it does not exist, which tells how far to raise the count. */
    public static void checkRegisters(Code code, Allocation allocation, List<Finding> findings) {
        checkFile(code, Operands.SGPR0, Operands.VCC, allocation.sgprs(), findings);
        checkFile(code, Operands.VGPR0, Operands.AGPR0, allocation.vgprs(), findings);
        checkFile(code, Operands.AGPR0, Operands.LIMIT, allocation.agprs(), findings);
    }

    private static void checkFile(Code code, int first, int limit, int allocated, List<Finding> findings) {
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
            findings.add(new Finding(Rule.REGISTER_COUNT, message, code.instruction(user), null, List.of()));
        }
    }
}
