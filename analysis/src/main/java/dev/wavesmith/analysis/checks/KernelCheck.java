package dev.wavesmith.analysis.checks;

import dev.wavesmith.analysis.Linter.Allocation;
import dev.wavesmith.analysis.Rule;
import dev.wavesmith.analysis.code.Access;
import dev.wavesmith.analysis.code.Code;
import dev.wavesmith.analysis.code.Evidence;
import dev.wavesmith.analysis.code.Mends;
import dev.wavesmith.analysis.code.RegisterNames;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Operands;

/** Checks a kernel against its descriptor. */
public final class KernelCheck {
    private KernelCheck() {}

    /** Reports the highest register of each file if it does not exist, which tells how far to raise the count. */
    public static void checkRegisters(Code code, Allocation allocation, Mends mends) {
        checkFile(code, Operands.SGPR0, Operands.VCC, allocation.sgprs(), Evidence.WRONG, mends);
        // In a unified file the VGPRs beyond the accumulators' offset are the AGPRs, and AMD's kernels name them so.
        int reachable = allocation.vgprs() + (code.target().has(Feature.GFX90A_INSTS) ? allocation.agprs() : 0);
        if (!checkFile(code, Operands.VGPR0, Operands.AGPR0, reachable, Evidence.WRONG, mends)) {
            checkFile(code, Operands.VGPR0, Operands.AGPR0, allocation.vgprs(), Evidence.UNDECIDED, mends);
        }
        checkFile(code, Operands.AGPR0, Operands.LIMIT, allocation.agprs(), Evidence.WRONG, mends);
    }

    /** Returns whether it found one. */
    private static boolean checkFile(Code code, int first, int limit, int allocated, Evidence evidence, Mends mends) {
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
            mends.report(Rule.REGISTER_COUNT, evidence, message, user, Mends.NO_CAUSE);
        }
        return user >= 0;
    }
}
