package dev.wavesmith.analysis;

import dev.wavesmith.analysis.code.Code;
import dev.wavesmith.analysis.code.Mends;
import dev.wavesmith.analysis.hazards.EntrySequence;
import dev.wavesmith.analysis.hazards.Hazards;
import dev.wavesmith.analysis.hints.Clauses;
import dev.wavesmith.analysis.hints.Delays;
import dev.wavesmith.analysis.waits.Waits;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Target;

/**
 * The compiler's last passes, which make a function safe to run by the rules that {@link Linter} checks. They only add
 * instructions, apart from removing each {@link WaitRequest} and each hint that does not hold. Reuse one instance for many functions, on one thread.
 */
public final class LatePasses {
    private final Code code;
    private final Waits waits;
    private final Hazards hazards;
    private final Clauses clauses;
    private final Delays delays;

    public LatePasses(Target target) {
        code = new Code(target, null);
        Mends mends = new Mends(code);
        waits = new Waits(code, mends);
        hazards = new Hazards(code, mends);
        clauses = new Clauses(code);
        delays = new Delays(code);
    }

    /** Adds waits, then what hazards need, then hints. */
    public void run(MachineFunction function) {
        code.load(function);
        if (code.target().has(Feature.FIRST_ACCESS_BUG)) {
            EntrySequence.insert(code);
        }
        waits.run();
        hazards.run();
        delays.run();
        clauses.run();
        code.store(function);
    }

    /** Waits for each memory operation as late and as loosely as is safe. */
    void insertWaits(MachineFunction function) {
        code.load(function);
        waits.run();
        code.store(function);
    }

    /** Separates the instructions that the hardware does not interlock. A second call adds nothing. */
    void mendHazards(MachineFunction function) {
        code.load(function);
        hazards.run();
        code.store(function);
    }
}
