package dev.wavesmith.analysis;

import dev.wavesmith.analysis.checks.ClauseCheck;
import dev.wavesmith.analysis.checks.FormCheck;
import dev.wavesmith.analysis.checks.KernelCheck;
import dev.wavesmith.analysis.code.Code;
import dev.wavesmith.analysis.code.Evidence;
import dev.wavesmith.analysis.code.Mends;
import dev.wavesmith.analysis.hazards.Hazards;
import dev.wavesmith.analysis.modes.BankCheck;
import dev.wavesmith.analysis.waits.UnawaitedCopies;
import dev.wavesmith.analysis.waits.Waits;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Target;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds what a GPU would silently get wrong in a function, which it leaves as it is. Each finding assumes that the
 * others are mended. Reuse one instance for many functions, on one thread.
 */
public final class Linter {
    /** How many registers of each file a kernel's descriptor allocates. */
    public record Allocation(int sgprs, int vgprs, int agprs) {}

    private final Policy policy;
    private final Code code;
    private final Mends mends;
    private final Waits waits;
    private final Hazards hazards;

    public Linter(Target target, Policy policy) {
        this.policy = policy;
        code = new Code(target, policy);
        mends = new Mends(code);
        waits = new Waits(code, mends);
        hazards = new Hazards(code, mends);
    }

    /** Mends for one instruction go in front of it in the order of their findings. */
    public List<Finding> check(MachineFunction function) {
        return check(function, null);
    }

    /** The same, and with an allocation also that the kernel keeps to its registers. */
    public List<Finding> check(MachineFunction function, @Nullable Allocation allocation) {
        code.load(function);
        mends.findings().clear();
        code.heed(policy.strict() ? Evidence.CAUTION : Evidence.WRONG);
        if (allocation != null) {
            KernelCheck.checkRegisters(code, allocation, mends);
        }
        ClauseCheck.check(code, mends);
        FormCheck.check(code, allocation, mends);
        if (code.target().has(Feature.VGPR_BANKS)) {
            BankCheck.check(code, mends);
        }
        waits.run();
        hazards.run();
        if (!policy.strict()) {
            // Warnings come second, so that what would mend one hides no error.
            code.heed(Evidence.UNDECIDED);
            waits.run();
            hazards.run();
        }
        UnawaitedCopies.check(code, mends);
        return List.copyOf(mends.findings());
    }
}
