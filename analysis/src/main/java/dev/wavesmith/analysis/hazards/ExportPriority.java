package dev.wavesmith.analysis.hazards;

import dev.wavesmith.analysis.MachineFunction;
import dev.wavesmith.analysis.Rule;
import dev.wavesmith.analysis.code.Code;
import dev.wavesmith.analysis.code.Evidence;
import dev.wavesmith.analysis.code.Facts;
import dev.wavesmith.analysis.code.Mends;
import dev.wavesmith.analysis.code.Remedy;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Modifier;

/**
 * On gfx11.5 a shader runs at priority 2 or more, but for a pause at priority 0 after each run of exports. A function
 * that it calls finds the priority raised, and leaves it so.
 */
final class ExportPriority implements Runnable {
    private static final int RAISED = 2;
    private static final int HIGHEST = 3;

    private final Code code;
    private final Mends mends;

    ExportPriority(Code code, Mends mends) {
        this.code = code;
        this.mends = mends;
    }

    @Override
    public void run() {
        MachineFunction.Kind kind = code.function().kind();
        boolean calleeMayExport = kind == MachineFunction.Kind.SHADER && code.contains(Facts.CALL) && !code.linting();
        if ((!code.contains(Facts.EXPORT) && !calleeMayExport) || isPriority(0, RAISED, HIGHEST) && !lacksPause()) {
            return;
        }
        if (!code.linting()) {
            raiseOwnPriorities();
            if (!code.isCallable()) {
                mends.add(0, Rule.EXPORT_PRIORITY, Mends.NO_CAUSE, Remedy.PRIORITY, RAISED);
            }
        }
        for (int index = 0; index < code.size(); index++) {
            if (needsPause(index)) {
                pause(index);
            }
        }
        mends.apply();
    }

    private boolean isPriority(int index, int least, int most) {
        return code.is(index, Key.S_SETPRIO) && code.immediate(index) >= least && code.immediate(index) <= most;
    }

    private boolean lacksPause() {
        for (int index = 0; index < code.size(); index++) {
            if (needsPause(index)) {
                return true;
            }
        }
        return false;
    }

    private boolean needsPause(int index) {
        if (!code.is(index, Facts.EXPORT)) {
            return false;
        }
        int next = index + 1;
        while (code.is(next, Facts.COUNTER_WAIT | Facts.DEPENDENCY_WAIT)) {
            next++;
        }
        return !code.is(next, Facts.EXPORT) && !isPriority(next, 0, 0);
    }

    private void raiseOwnPriorities() {
        for (int index = 0; index < code.size(); index++) {
            if (isPriority(index, 0, RAISED - 1)) {
                code.instruction(index).set(Modifier.IMMEDIATE, code.immediate(index) + RAISED);
            }
        }
    }

    private void pause(int export) {
        int next = export + 1;
        if (code.linting()) {
            // A finding needs an instruction to stand at.
            while (next < code.size() && code.is(next, Facts.BLOCK_END)) {
                next++;
            }
            if (next == code.size()) {
                mends.report(
                        Rule.EXPORT_PRIORITY, Evidence.WRONG, Rule.EXPORT_PRIORITY.summary(), export, Mends.NO_CAUSE);
                return;
            }
        }
        boolean ends = code.is(next, Facts.END_PROGRAM);
        mends.add(next, Rule.EXPORT_PRIORITY, export, Remedy.PRIORITY, 0);
        if (!ends) {
            mends.add(next, Rule.EXPORT_PRIORITY, export, Remedy.EXPORT_WAIT, 0);
        }
        mends.add(next, Rule.EXPORT_PRIORITY, export, Remedy.WAIT_STATES, 1);
        mends.add(next, Rule.EXPORT_PRIORITY, export, Remedy.WAIT_STATES, 1);
        if (!ends) {
            mends.add(next, Rule.EXPORT_PRIORITY, export, Remedy.PRIORITY, RAISED);
        }
    }
}
