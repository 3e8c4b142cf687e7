package dev.wavesmith.analysis.hazards;

import dev.wavesmith.analysis.Rule;
import dev.wavesmith.analysis.code.Access;
import dev.wavesmith.analysis.code.Code;
import dev.wavesmith.analysis.code.Evidence;
import dev.wavesmith.analysis.code.Facts;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Role;

/** How many vector instructions must stand between a matrix or transcendental instruction and one that depends on it. */
final class CoExecutionRules {
    private static final int FIRST_SIX_BIT_FORMAT = 2;
    private static final int FOUR_BIT_FORMAT = 4;

    /** The registers of a factor with 128 bytes in a row. */
    private static final int WIDE_FACTOR = 16;

    private final Code code;
    private final Shortfall shortfall;
    private final boolean isSlow;

    CoExecutionRules(Code code, Shortfall shortfall) {
        this.code = code;
        this.shortfall = shortfall;
        isSlow = code.target().has(Feature.LOW_RATE_WMMA);
    }

    /** For how many vector instructions this one is a danger. */
    int reach(int index) {
        if (code.is(index, Facts.XDL)) {
            return slots(index) + 1;
        }
        return code.is(index, Facts.TRANSCENDENTAL | Facts.MATRIX) ? 1 : 0;
    }

    /** How many vector instructions can start while a product runs. */
    private int slots(int product) {
        Instruction instruction = code.instruction(product);
        Opcode opcode = instruction.opcode();
        boolean hasFormats = opcode.has(Modifier.MATRIX_A_FORMAT);
        int widest = Math.min(instruction.get(Modifier.MATRIX_A_FORMAT), instruction.get(Modifier.MATRIX_B_FORMAT));
        int passes = hasFormats && widest == FOUR_BIT_FORMAT ? opcode.passes() / 2 : opcode.passes();
        if (isSlow) {
            return 2 * passes;
        }
        if (opcode.isTied(Role.SRC2)) {
            return passes;
        }
        if (code.heeds(Evidence.CAUTION)) {
            // llc 22 has the slower products of the first stepping.
            return hasFormats && widest < FIRST_SIX_BIT_FORMAT ? 8 : Math.max(2 * passes, 4);
        }
        return passes == 1 || opcode.operand(Role.SRC0).dwords() == WIDE_FACTOR ? 2 * passes - 1 : 2 * passes;
    }

    /** What follows a call or a return cannot see this function's last instructions, so the compiler settles them. */
    boolean leavesFunction(int index) {
        return code.is(index, Facts.CALL | Facts.RETURN) && !code.linting();
    }

    void check(int first, int second) {
        if (leavesFunction(second)) {
            shortfall.require(reach(first), Rule.MATRIX_RESULT);
        } else if (code.is(first, Facts.TRANSCENDENTAL)) {
            checkTranscendental(first, second);
        } else if (code.is(second, Facts.MATRIX)) {
            int result = code.operand(first, Role.DST);
            if (Access.overlap(result, code.operand(second, Role.SRC0))
                    || Access.overlap(result, code.operand(second, Role.SRC1))
                    || Access.overlap(result, code.operand(second, Role.SRC3))
                    || Access.overlap(result, code.operand(second, Role.SRC4))) {
                shortfall.require(reach(first), Rule.MATRIX_RESULT);
            }
        } else if (code.is(first, Facts.XDL)) {
            if (code.touchesResult(second, Access.ANY, first, true)) {
                shortfall.require(slots(first), Rule.MATRIX_RESULT);
            } else if (overwritesSource(first, second)
                    && (!code.is(second, Facts.PERMLANE) || code.heeds(Evidence.UNDECIDED))) {
                // AMD's kernels swap the lanes of a factor at once.
                shortfall.require(slots(first), Rule.MATRIX_OVERWRITE);
            }
        }
    }

    /** The scales are read before the product starts. */
    private boolean overwritesSource(int product, int writer) {
        boolean isSparse = code.instruction(product).opcode().isTied(Role.SRC2);
        return code.touches(writer, Access.WRITE, code.operand(product, Role.SRC0))
                || code.touches(writer, Access.WRITE, code.operand(product, Role.SRC1))
                || code.touches(writer, Access.WRITE, code.operand(product, isSparse ? Role.SRC3 : Role.SRC2));
    }

    private void checkTranscendental(int first, int second) {
        // The manual makes no exceptions. AMD's kernels keep to it only for a product and for a
        // transcendental that reads the result, and llc only for what is no transcendental.
        boolean isUse = reads(second, first);
        Evidence evidence = code.is(second, Facts.MATRIX)
                ? Evidence.WRONG
                : isUse && code.is(second, Facts.TRANSCENDENTAL) && !isAwaited(first, second)
                        ? Evidence.UNDECIDED
                        : Evidence.CAUTION;
        if (!code.heeds(evidence)) {
            return;
        }
        if (isUse) {
            shortfall.require(1, Rule.TRANSCENDENTAL_USE);
        } else if (reads(first, second)) {
            shortfall.require(1, Rule.TRANSCENDENTAL_OVERWRITE);
        }
    }

    /** A scalar instruction that touches a vector instruction's result waits for it. */
    private boolean isAwaited(int first, int second) {
        for (int index = first + 1; index != second && !code.is(index, Facts.BLOCK_END); index++) {
            if (code.is(index, Facts.SALU) && code.touchesResult(index, Access.ANY, first, false)) {
                return true;
            }
        }
        return false;
    }

    private boolean reads(int reader, int writer) {
        return code.touchesResult(reader, Access.READ, writer, true)
                || code.touchesResult(reader, Access.READ, writer, false);
    }
}
