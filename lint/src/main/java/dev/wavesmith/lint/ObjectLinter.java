package dev.wavesmith.lint;

import dev.wavesmith.analysis.DecodedFunction;
import dev.wavesmith.analysis.Finding;
import dev.wavesmith.analysis.Linter;
import dev.wavesmith.analysis.MachineFunction;
import dev.wavesmith.analysis.Policy;
import dev.wavesmith.analysis.Rule;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Target;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Lints the functions of one code object. */
public final class ObjectLinter {
    private final CodeInput input;
    private final Map<Target, Linter> linters = new HashMap<>();

    private final Policy policy;

    public ObjectLinter(CodeInput input) {
        this(input, Policy.DEFAULT);
    }

    public ObjectLinter(CodeInput input, Policy policy) {
        this.input = input;
        this.policy = policy;
    }

    public Report lintAll() {
        Report report = new Report(input.object().elf().name(), input.target().targetId(), input.sourceMap());
        // Functions may share code, which is then checked for each.
        Set<List<Object>> seen = new HashSet<>();
        Set<Integer> sections = new HashSet<>();
        List<Place> unreached = RoutineFinder.forEachEntry(input, routine -> {
            for (Report.Fault fault : lintWhole(routine)) {
                if (seen.add(List.of(routine.sectionIndex(), fault.at().address(), fault.message(), fault.isError()))) {
                    report.faults().add(fault);
                }
            }
            for (DecodedFunction.Gap gap : routine.code().gaps()) {
                if (seen.add(List.of(routine.sectionIndex(), gap))) {
                    report.gaps().add(new Report.Gap(gap.reason(), routine.place(gap.offset()), gap.hidesCode()));
                }
            }
            if (sections.add(routine.sectionIndex())
                    && !input.object().elf().section(routine.sectionIndex()).isCode()) {
                report.gaps()
                        .add(new Report.Gap(
                                "this code is in a section that is not executable", routine.place(0), false));
            }
        });
        for (Place place : unreached) {
            report.gaps().add(new Report.Gap("no branch leads to these bytes, so they are not checked", place, false));
        }
        if (sections.isEmpty() && unreached.isEmpty() && input.sourceMap() == null) {
            report.gaps()
                    .add(new Report.Gap(
                            "no section holds code, so nothing was checked", new Place("", "", 0, ""), false));
        }
        if (input.sourceMap() != null) {
            Allowances.apply(report, input.sourceMap());
        }
        return report;
    }

    /** The faults in a function's own code, by address. A cause that lies elsewhere is left out. */
    public List<Report.Fault> lint(Routine routine) {
        Set<Long> own = new HashSet<>();
        MachineFunction function = routine.code().function();
        for (int block = 0; block < function.blockCount(); block++) {
            function.block(block).forEach(instruction -> own.add(routine.base() + instruction.tag()));
        }
        List<Report.Fault> faults = new ArrayList<>();
        for (Report.Fault fault : lintWhole(routine)) {
            if (own.contains(fault.at().address())) {
                Place cause =
                        fault.cause() != null && own.contains(fault.cause().address()) ? fault.cause() : null;
                faults.add(new Report.Fault(
                        fault.rule(), fault.isError(), fault.message(), fault.at(), cause, fault.mend()));
            }
        }
        return faults;
    }

    private List<Report.Fault> lintWhole(Routine routine) {
        Linter linter = linterFor(routine.target());
        MachineFunction function = routine.code().whole();
        Linter.Allocation allocation = routine.allocation();
        List<Report.Fault> faults = new ArrayList<>();
        // A callee is checked once for each call.
        Set<List<Object>> seen = new HashSet<>();
        for (Finding finding : linter.check(function, allocation)) {
            if (!seen.add(
                    List.of(finding.at().tag(), finding.rule(), finding.mend().toString()))) {
                continue;
            }
            Place cause = finding.cause() == null ? null : routine.place(finding.cause());
            List<String> mend = finding.mend().stream()
                    .map(instruction -> Routine.text(instruction, null))
                    .toList();
            faults.add(new Report.Fault(
                    finding.rule(), finding.isError(), finding.message(), routine.place(finding.at()), cause, mend));
        }
        SourceMap map = input.sourceMap();
        if (map != null
                && routine.target().has(Feature.VGPR_BANKS)
                && policy.rules().contains(Rule.VGPR_BANK)) {
            faults.addAll(BankComments.check(routine, map, policy.strict()));
        }
        Instruction last = routine.code().lastBeforeEnd();
        if (allocation != null && last != null && policy.rules().contains(Rule.MISSING_END)) {
            String message = Rule.MISSING_END.summary() + ": s_endpgm must follow";
            faults.add(new Report.Fault(Rule.MISSING_END, true, message, routine.place(last), null, List.of()));
        }
        faults.sort(Comparator.comparingLong(fault -> fault.at().address()));
        return faults;
    }

    private Linter linterFor(Target target) {
        return linters.computeIfAbsent(target, unused -> new Linter(target, policy));
    }
}
