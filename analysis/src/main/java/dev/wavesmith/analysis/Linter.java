package dev.wavesmith.analysis;

import dev.wavesmith.analysis.checks.ClauseCheck;
import dev.wavesmith.analysis.checks.KernelCheck;
import dev.wavesmith.analysis.code.Code;
import dev.wavesmith.analysis.code.Mends;
import dev.wavesmith.analysis.hazards.Hazards;
import dev.wavesmith.analysis.waits.Waits;
import dev.wavesmith.isa.Target;
import java.util.ArrayList;
import java.util.List;

/**
 * Finds what a GPU would silently get wrong in a function, which it leaves as it is. Each finding assumes that the
 * others are mended. Reuse one instance for many functions, on one thread.
 */
public final class Linter {
    /** How many registers of each file a kernel's descriptor allocates. */
    public record Allocation(int sgprs, int vgprs, int agprs) {}

    private final Code code;
    private final Mends mends;
    private final Waits waits;
    private final Hazards hazards;

    /** Throws {@link IllegalArgumentException} for a processor whose rules are not known. */
    public Linter(Target target) {
        code = new Code(target, true);
        mends = new Mends(code);
        waits = new Waits(code, mends);
        hazards = new Hazards(code, mends);
    }

    /** Checks waits, hazards and clauses. Mends for one instruction go in front of it in the order of their findings. */
    public List<Finding> check(MachineFunction function) {
        code.load(function);
        return checkLoaded(new ArrayList<>());
    }

    /** The same, and also that the kernel keeps to its registers. */
    public List<Finding> check(MachineFunction kernel, Allocation allocation) {
        code.load(kernel);
        List<Finding> findings = new ArrayList<>();
        KernelCheck.checkRegisters(code, allocation, findings);
        return checkLoaded(findings);
    }

    private List<Finding> checkLoaded(List<Finding> findings) {
        ClauseCheck.check(code, findings);
        mends.findings().clear();
        waits.run();
        hazards.run();
        findings.addAll(mends.findings());
        return findings;
    }
}
