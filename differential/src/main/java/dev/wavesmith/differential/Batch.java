package dev.wavesmith.differential;

import dev.wavesmith.base.InputException;
import dev.wavesmith.base.Source;
import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.codeobject.Linker;
import dev.wavesmith.differential.model.Contents;
import dev.wavesmith.differential.model.Kernel;
import dev.wavesmith.differential.model.LoopHint;
import dev.wavesmith.emulator.Buffer;
import dev.wavesmith.emulator.Device;
import dev.wavesmith.emulator.Dimensions;
import dev.wavesmith.emulator.Finding;
import dev.wavesmith.emulator.KernelArgument;
import dev.wavesmith.emulator.Launch;
import dev.wavesmith.emulator.LaunchException;
import dev.wavesmith.emulator.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Builds generated kernels as one module, runs them, and holds their results against the host's.
 *
 * @param llc if not null, it builds them in place of our compiler
 */
record Batch(
        Processor processor, boolean optimizes, @Nullable Llc llc) {
    private static final long STEP_LIMIT = 20_000_000;

    record Subject(Kernel kernel, Kernel.Evaluation evaluation) {}

    /** @param kind the same for failures that may well have one cause */
    record Failure(Subject subject, Verdict verdict, String kind, String detail) {}

    static String module(List<Subject> subjects) {
        return subjects.stream()
                .map(subject -> subject.kernel().text())
                .collect(Collectors.joining("", "target triple = \"" + Program.TRIPLE + "\"\n", LoopHint.DEFINITIONS));
    }

    List<Failure> run(List<Subject> subjects) {
        List<Failure> failures = new ArrayList<>();
        Device device;
        try {
            String text = module(subjects);
            byte[] object = llc == null
                    ? processor.compile(Source.of("generated.ll", text), optimizes)
                    : llc.compile(text, processor, optimizes ? "-O2" : "-O0");
            device = new Device(CodeObject.read("linked", Linker.link(List.of(CodeObject.read("generated", object)))));
        } catch (InputException | Llc.Failure refusal) {
            if (subjects.size() == 1) {
                return List.of(notBuilt(subjects.get(0), refusal));
            }
            subjects.forEach(subject -> failures.addAll(run(List.of(subject))));
            return failures;
        }
        subjects.forEach(subject -> run(device, subject).ifPresent(failures::add));
        return failures;
    }

    private static Failure notBuilt(Subject subject, Exception refusal) {
        String message = refusal instanceof InputException ours
                ? ours.diagnostics().get(0).message()
                : String.valueOf(refusal.getMessage());
        String line = message.lines().findFirst().orElse("");
        Verdict verdict = refusal instanceof Llc.Failure
                ? Verdict.LLC_FAILS
                : line.contains("internal error") ? Verdict.INTERNAL_ERROR : Verdict.REFUSED;
        return new Failure(subject, verdict, line.replaceAll("\\S*\\d\\S*", ""), line);
    }

    private static Optional<Failure> run(Device device, Subject subject) {
        Kernel kernel = subject.kernel();
        Buffer memory = device.allocate("memory", subject.evaluation().memory());
        Buffer table = device.allocate("table", subject.evaluation().table());
        Launch launch = new Launch(kernel.name(), Dimensions.of(kernel.items()), Dimensions.of(kernel.items()))
                .arguments(List.of(
                        new KernelArgument.Pointer(memory),
                        new KernelArgument.Pointer(table),
                        Values.argument(kernel.number(0), 4),
                        Values.argument(kernel.number(1), 8)))
                .threads(1)
                .stepLimit(STEP_LIMIT)
                .check(true);
        try {
            Outcome outcome = device.run(launch);
            if (!outcome.findings().isEmpty()) {
                Finding finding = outcome.findings().get(0);
                return Optional.of(
                        new Failure(subject, Verdict.DIFFERENT, finding.kind().label(), Rig.describe(finding)));
            }
        } catch (LaunchException refusal) {
            return Optional.of(new Failure(subject, Verdict.DIFFERENT, "launch", String.valueOf(refusal.getMessage())));
        }
        return firstDifference(subject.evaluation().expected(), memory.read())
                .map(detail -> new Failure(subject, Verdict.DIFFERENT, "result", detail));
    }

    private static Optional<String> firstDifference(List<Contents> expected, byte[] found) {
        int start = 0;
        for (int part = 0; part < expected.size(); part++) {
            byte[] wanted = expected.get(part).bytes();
            for (int offset = 0; offset < wanted.length; offset++) {
                if (wanted[offset] != found[start + offset]
                        && expected.get(part).isKnown(offset)) {
                    int word = offset & -4;
                    return Optional.of("%s+%d holds %08x, not %08x"
                            .formatted(
                                    part == 0 ? "counters" : "work-item " + (part - 1) + "'s record",
                                    word,
                                    Values.get(found, start + word, 4),
                                    Values.get(wanted, word, 4)));
                }
            }
            start += wanted.length;
        }
        return Optional.empty();
    }

    @Override
    public String toString() {
        return processor + (optimizes ? " optimized" : "");
    }
}
