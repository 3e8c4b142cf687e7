package dev.wavesmith.differential;

import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.ir.IrFunction;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Runs every subject of one file in every variant, and judges the results. */
final class FileComparison {
    /** Work-items for each round of trials: one shows uniform code, and 45 leave some lanes of a wave off. */
    private static final int[] ITEMS = {64, 1, 45};

    private final Builds builds;
    private final Rig rig;
    private final Trials trials;
    /** Built only once there is a difference to confirm. */
    private final List<Rig> unoptimised = new ArrayList<>();

    private final List<Rig> withoutPhis = new ArrayList<>();
    private boolean triedUnoptimised;

    private record Judgement(Verdict verdict, String detail) {}

    private FileComparison(Builds builds, Rig rig, long seed) {
        this.builds = builds;
        this.rig = rig;
        this.trials = new Trials(seed, rig, builds.theirs().writableVariables());
    }

    static void run(Builds builds, Predicate<String> isWanted, long seed, int trialCount, Report report) {
        Optional<CodeObject> theirs = builds.optimised();
        builds.subjects().removeIf(isWanted.negate());
        Optional<CodeObject> ours = builds.subjects().isEmpty() ? Optional.empty() : builds.ourObject();
        if (theirs.isEmpty() || ours.isEmpty()) {
            return;
        }
        FileComparison comparison = new FileComparison(builds, new Rig(List.of(theirs.get(), ours.get())), seed);
        for (String name : builds.subjects()) {
            Judgement judgement = comparison.judge(name, trialCount);
            report.add(judgement.verdict(), name, judgement.detail());
        }
    }

    private Judgement judge(String name, int trialCount) {
        IrFunction function = builds.theirs().subject(name);
        Traits traits = new Traits(function);
        Variant reference = variant(name, "llc", Builds.THEIRS, Builds.THEIRS, Wrapper.Call.INDIRECT);
        Judgement overall = new Judgement(Verdict.NO_REFERENCE, "");
        boolean races = false;
        for (int number = 0; number < trialCount && traits.isRepeatable(); number++) {
            int round = traits.needsFullWaves() ? 0 : number / Values.Style.values().length % ITEMS.length;
            Trial trial = trials.make(function, traits, number, races ? 1 : ITEMS[round]);
            Rig.Result expected = rig.run(trial, reference, true);
            // One work-item cannot race, and is less likely than many to meet a value that the function does not allow.
            if (!expected.isClean() && trial.items() > 1 && !traits.needsFullWaves()) {
                races |= expected.raced();
                trial = trials.make(function, traits, number, 1);
                expected = rig.run(trial, reference, true);
            }
            Judgement judgement = expected.isClean()
                    ? judgeTrial(name, traits, trial, expected)
                    : new Judgement(Verdict.NO_REFERENCE, expected.fault());
            if (judgement.verdict() == Verdict.DIFFERENT) {
                if (isConfirmed(trial, reference, expected, traits)) {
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

    private Judgement judgeTrial(String name, Traits traits, Trial trial, Rig.Result expected) {
        Judgement overall = new Judgement(Verdict.SAME, "");
        for (Variant variant : variants(name, trial.items())) {
            Judgement judgement = compare(expected, rig.run(trial, variant, false), traits);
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
        variants.add(variant(name, "called by llc's kernel", Builds.THEIRS, Builds.OURS, Wrapper.Call.INDIRECT));
        variants.add(
                variant(name, "our kernel calling llc's function", Builds.OURS, Builds.THEIRS, Wrapper.Call.INDIRECT));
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

    /** Whether llc's unoptimised builds bear out its optimised one. If there are none, the difference stands. */
    private boolean isConfirmed(Trial trial, Variant reference, Rig.Result expected, Traits traits) {
        if (!triedUnoptimised) {
            triedUnoptimised = true;
            builds.unoptimised().ifPresent(object -> unoptimised.add(new Rig(List.of(object))));
            builds.withoutPhis().ifPresent(object -> withoutPhis.add(new Rig(List.of(object))));
        }
        return Stream.concat(
                        unoptimised.stream().map(other -> other.run(trial, reference, false)),
                        withoutPhis.stream()
                                .map(other -> other.run(trial, reference, false))
                                .filter(Rig.Result::isClean))
                .allMatch(result -> compare(expected, result, traits).verdict() != Verdict.DIFFERENT);
    }

    private static Judgement compare(Rig.Result expected, Rig.Result actual, Traits traits) {
        if (!actual.isClean()) {
            return new Judgement(Verdict.DIFFERENT, actual.fault());
        }
        Verdict verdict = Verdict.SAME;
        for (Map.Entry<String, byte[]> place : expected.memory().entrySet()) {
            byte[] wanted = place.getValue();
            // An unused internal variable may be gone.
            byte[] found = actual.memory().getOrDefault(place.getKey(), wanted);
            for (int offset = Arrays.mismatch(wanted, found); offset >= 0 && offset < wanted.length; offset++) {
                if (wanted[offset] == found[offset]) {
                    continue;
                }
                if (!traits.excuses(wanted, found, offset)) {
                    int word = offset & -8;
                    return new Judgement(
                            Verdict.DIFFERENT,
                            "%s+%d holds %016x, not %016x"
                                    .formatted(
                                            place.getKey(),
                                            word,
                                            Values.get(found, word, 8),
                                            Values.get(wanted, word, 8)));
                }
                verdict = Verdict.CLOSE;
            }
        }
        return new Judgement(verdict, "");
    }
}
