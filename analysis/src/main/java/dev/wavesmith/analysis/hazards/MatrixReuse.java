package dev.wavesmith.analysis.hazards;

import dev.wavesmith.analysis.Rule;
import dev.wavesmith.analysis.code.Access;
import dev.wavesmith.analysis.code.Code;
import dev.wavesmith.analysis.code.Evidence;
import dev.wavesmith.analysis.code.Facts;
import dev.wavesmith.analysis.code.Lookback;
import dev.wavesmith.analysis.code.Mends;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Role;

/**
 * A product's reuse bit keeps a factor for the next product, which must be the same instruction on the same, unchanged
 * registers. The linter reports a bit for which that fails on some path, and the compiler clears it.
 */
final class MatrixReuse implements Runnable {
    private static final int UNCHANGED = 0;
    private static final int CHANGED = 1;

    private final Code code;
    private final Mends mends;
    private final Lookback lookback;

    MatrixReuse(Code code, Mends mends) {
        this.code = code;
        this.mends = mends;
        lookback = new Lookback(code);
    }

    @Override
    public void run() {
        if (code.contains(Facts.MATRIX) && code.heeds(Evidence.UNDECIDED)) {
            checkAll(Role.SRC0, Modifier.MATRIX_A_REUSE, "matrix_a_reuse");
            checkAll(Role.SRC1, Modifier.MATRIX_B_REUSE, "matrix_b_reuse");
        }
    }

    private void checkAll(Role factor, Modifier bit, String name) {
        boolean isUsed = false;
        for (int index = 0; index < code.size() && !isUsed; index++) {
            isUsed = code.is(index, Facts.MATRIX) && code.instruction(index).get(bit) != 0;
        }
        for (int index = 0; isUsed && index < code.size(); index++) {
            if (code.is(index, Facts.MATRIX)) {
                check(index, factor, bit, name);
            }
        }
    }

    private void check(int index, Role factor, Modifier bit, String name) {
        Instruction product = code.instruction(index);
        int registers = code.operand(index, factor);
        lookback.walk(code.blockOf(index), index, UNCHANGED, (earlier, before) -> {
            int state = code.touches(earlier, Access.WRITE, registers) ? CHANGED : before;
            if (!code.is(earlier, Facts.MATRIX)) {
                return state;
            }
            Instruction previous = code.instruction(earlier);
            String fault = previous.opcode() != product.opcode()
                    ? "is another instruction"
                    : code.operand(earlier, factor) != registers
                            ? "takes that matrix from other registers"
                            : state == CHANGED ? "finds that matrix overwritten" : "";
            if (previous.get(bit) != 0 && !fault.isEmpty()) {
                if (code.linting()) {
                    String message = "the product after one with " + name + " " + fault;
                    mends.report(Rule.MATRIX_REUSE, Evidence.UNDECIDED, message, index, earlier);
                } else if (code.function().knowledge().mayEdit(previous)) {
                    previous.set(bit, 0);
                }
            }
            return Lookback.STOP;
        });
    }
}
