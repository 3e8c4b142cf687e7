package dev.wavesmith.analysis.code;

import dev.wavesmith.isa.Operands;

/** Names registers in findings. */
public final class RegisterNames {
    private RegisterNames() {}

    /** The first registers that one instruction writes and the other touches, or "". */
    static String shared(Code code, int one, int other) {
        for (int i = code.firstAccess(one); code.access(i) != 0; i++) {
            for (int k = code.firstAccess(other); code.access(k) != 0; k++) {
                int mine = code.access(i);
                int theirs = code.access(k);
                if (Access.writes(mine | theirs)
                        && Access.overlap(mine, theirs)
                        && Access.first(mine) != Operands.SCC) {
                    return of(
                            Math.max(Access.first(mine), Access.first(theirs)),
                            Math.min(Access.end(mine), Access.end(theirs)));
                }
            }
        }
        return "";
    }

    /** The range from {@code first} to just before {@code end}, or "" for a register that is seldom named. */
    public static String of(int first, int end) {
        if (Operands.isSgpr(first) || Operands.isTtmp(first) || Operands.isVector(first)) {
            String file =
                    Operands.isAgpr(first) ? "a" : Operands.isVgpr(first) ? "v" : Operands.isSgpr(first) ? "s" : "ttmp";
            int number = Operands.number(first);
            return end - first == 1 ? file + number : file + "[" + number + ":" + (number + end - first - 1) + "]";
        }
        return switch (first) {
            case Operands.VCC, Operands.VCC_HI -> "vcc";
            case Operands.EXEC, Operands.EXEC_HI -> "exec";
            case Operands.M0 -> "m0";
            default -> "";
        };
    }
}
