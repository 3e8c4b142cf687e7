package dev.wavesmith.differential;

import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.differential.Expectation.Judgement;
import dev.wavesmith.ir.IrFunction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Predicate;

/** Runs every subject of one file in every variant, and judges the results. */
final class FileComparison {
    /** Work-items for each round of trials: one shows uniform code, and 45 leave some lanes of a wave off. */
    private static final int[] ITEMS = {64, 1, 45};

    private final Builds builds;
    private final CodeObject ours;
    private final Rig rig;
    private final Trials trials;
    /** Built only once there is a difference to confirm. */
    private final List<Rig> unoptimised = new ArrayList<>();

    private final Map<String, Optional<Rig>> marking = new HashMap<>();
    private boolean triedUnoptimised;

    private FileComparison(Builds builds, CodeObject theirs, CodeObject ours, long seed) {
        this.builds = builds;
        this.ours = ours;
        rig = rigWith(theirs);
        this.trials = new Trials(seed, rig, builds.theirs().writableVariables());
    }

    private Rig rigWith(CodeObject theirs) {
        return new Rig(List.of(theirs, ours));
    }

    static void run(Builds builds, Predicate<String> isWanted, long seed, int trialCount, Report report) {
        Optional<CodeObject> theirs = builds.optimised();
        builds.subjects().removeIf(isWanted.negate());
        Optional<CodeObject> ours = builds.subjects().isEmpty() ? Optional.empty() : builds.ourObject();
        if (theirs.isEmpty() || ours.isEmpty()) {
            return;
        }
        FileComparison comparison = new FileComparison(builds, theirs.get(), ours.get(), seed);
        for (String name : builds.subjects()) {
            Judgement judgement = comparison.judge(name, trialCount);
            report.add(judgement.verdict(), name, judgement.detail());
        }
    }

    private Judgement judge(String name, int trialCount) {
        IrFunction function = builds.theirs().subject(name);
        Traits traits = new Traits(function);
        Variant reference = variant(
                name,
                "llc",
                builds.llcCannotCall(name) ? Builds.OURS : Builds.THEIRS,
                Builds.THEIRS,
                Wrapper.Call.INDIRECT);
        Judgement overall = new Judgement(Verdict.NO_REFERENCE, "");
        boolean races = false;
        for (int number = 0; number < trialCount && traits.isRepeatable(); number++) {
            int round = traits.needsFullWaves() ? 0 : number / Values.Style.values().length % ITEMS.length;
            Trial trial = trials.make(function, traits, number, races ? 1 : ITEMS[round]);
            Rig.Result expected = rig.run(trial, reference, Rig.Purpose.REFERENCE);
            // One work-item cannot race, and is less likely than many to meet a value that the function does not allow.
            if (!expected.isClean() && trial.items() > 1 && !traits.needsFullWaves()) {
                races |= expected.raced();
                trial = trials.make(function, traits, number, 1);
                expected = rig.run(trial, reference, Rig.Purpose.REFERENCE);
            }
            Expectation expectation = expect(name, traits, trial, reference, expected);
            Judgement judgement = expected.isClean()
                    ? judgeTrial(name, trial, expectation)
                    : new Judgement(Verdict.NO_REFERENCE, expected.fault());
            if (judgement.verdict() == Verdict.DIFFERENT) {
                if (isConfirmed(trial, reference, expectation)) {
                    return new Judgement(
                            Verdict.DIFFERENT,
                            "trial " + number + ", " + trial.items() + " work-items, " + judgement.detail());
                }
                judgement = new Judgement(Verdict.NO_REFERENCE, "llc's builds disagree");
            }
            if (overall.verdict() == Verdict.NO_REFERENCE || judgement.verdict() == Verdict.CLOSE) {
                overall = judgement;
            }
        }
        return overall;
    }

    private Judgement judgeTrial(String name, Trial trial, Expectation expected) {
        Judgement overall = new Judgement(Verdict.SAME, "");
        for (Variant variant : variants(name, trial.items())) {
            Judgement judgement = expected.judge(rig.run(trial, variant, Rig.Purpose.COMPARISON));
            if (judgement.verdict() == Verdict.DIFFERENT) {
                String inputs = variant.callee().isEmpty() ? "" : arguments(name, trial, judgement.detail());
                return new Judgement(Verdict.DIFFERENT, variant.description() + ": " + judgement.detail() + inputs);
            }
            overall = judgement.verdict() == Verdict.CLOSE ? judgement : overall;
        }
        return overall;
    }

    /** The first words of the arguments of the work-item whose record differs. */
    private String arguments(String name, Trial trial, String difference) {
        IrFunction function = builds.theirs().subject(name);
        Wrapper wrapper = new Wrapper(function);
        if (!difference.startsWith(Rig.RECORDS + "+")) {
            return "";
        }
        int item = Integer.parseInt(difference.substring(Rig.RECORDS.length() + 1, difference.indexOf(' ')))
                / wrapper.recordBytes();
        byte[] records = Objects.requireNonNull(trial.memory().get(Rig.RECORDS));
        StringJoiner text = new StringJoiner(", ", "; work-item " + item + " had (", ")");
        for (int i = 0; i < Math.min(6, function.argumentCount()); i++) {
            int size = (int) Math.min(8, function.argument(i).type().storeSize());
            text.add(Long.toHexString(Values.get(records, item * wrapper.recordBytes() + wrapper.offsetOf(i), size)));
        }
        return text.toString();
    }

    private List<Variant> variants(String name, int items) {
        if (builds.ours().subject(name).convention().isKernel()) {
            return List.of(variant(name, "kernel", Builds.OURS, Builds.OURS, Wrapper.Call.DIRECT));
        }
        List<Variant> variants = new ArrayList<>();
        if (!builds.llcCannotCall(name)) {
            variants.add(variant(name, "called by llc's kernel", Builds.THEIRS, Builds.OURS, Wrapper.Call.INDIRECT));
            variants.add(variant(
                    name, "our kernel calling llc's function", Builds.OURS, Builds.THEIRS, Wrapper.Call.INDIRECT));
        }
        variants.add(
                items == 1
                        ? variant(name, "inlined", Builds.OURS, Builds.OURS, Wrapper.Call.INLINED)
                        : variant(name, "called directly", Builds.OURS, Builds.OURS, Wrapper.Call.DIRECT));
        return variants;
    }

    private Variant variant(String name, String description, String kernelPrefix, String prefix, Wrapper.Call call) {
        IrFunction function = (kernelPrefix.equals(Builds.OURS) ? builds.ours() : builds.theirs()).subject(name);
        return function.convention().isKernel()
                ? new Variant(description, prefix + name, prefix, prefix, "")
                : new Variant(
                        description,
                        new Wrapper(function).name(call, kernelPrefix),
                        kernelPrefix,
                        prefix,
                        prefix + name);
    }

    /** The difference stands unless one of llc's unoptimised builds runs cleanly to another result than its optimised one. */
    private boolean isConfirmed(Trial trial, Variant reference, Expectation expected) {
        if (!triedUnoptimised) {
            triedUnoptimised = true;
            builds.unoptimised().ifPresent(object -> unoptimised.add(rigWith(object)));
            builds.withoutPhis().ifPresent(object -> unoptimised.add(rigWith(object)));
        }
        return unoptimised.stream()
                .map(other -> other.run(trial, reference, Rig.Purpose.COMPARISON))
                .filter(Rig.Result::isClean)
                .allMatch(result -> expected.judge(result).verdict() != Verdict.DIFFERENT);
    }

    /** The memory of a trial with {@link FloatMarks} in it; none if llc cannot build or run the copy that makes them. */
    private Map<String, byte[]> markedMemory(String name, Trial trial, Variant reference) {
        return marking.computeIfAbsent(
                        name, unused -> builds.withFloatMarks(name).map(this::rigWith))
                .map(marker ->
                        marker.run(trial, reference, Rig.Purpose.FINDING_FLOATS).memory())
                .orElse(Map.of());
    }

    private Expectation expect(String name, Traits traits, Trial trial, Variant reference, Rig.Result result) {
        return new Expectation(result.memory(), traits, () -> markedMemory(name, trial, reference));
    }
}
