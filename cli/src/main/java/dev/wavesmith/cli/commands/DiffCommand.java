package dev.wavesmith.cli.commands;

import dev.wavesmith.base.Demangler;
import dev.wavesmith.cli.commands.diff.CodeDiff;
import dev.wavesmith.cli.commands.diff.Figures;
import dev.wavesmith.cli.commands.diff.Listing;
import dev.wavesmith.cli.commands.run.CodeLoader;
import dev.wavesmith.cli.commands.run.Disagreement;
import dev.wavesmith.cli.commands.run.OptionalLaunch;
import dev.wavesmith.cli.commands.run.PreparedLaunch;
import dev.wavesmith.cli.frame.Arguments;
import dev.wavesmith.cli.frame.Command;
import dev.wavesmith.cli.frame.CommandException;
import dev.wavesmith.cli.frame.Context;
import dev.wavesmith.cli.frame.Options;
import dev.wavesmith.cli.frame.Output;
import dev.wavesmith.emulator.LaunchException;
import dev.wavesmith.emulator.Profile;
import dev.wavesmith.emulator.Profiler;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** {@code wavesmith diff}: compares two builds of the same code. */
public final class DiffCommand implements Command {
    private static final int DIFFERENT = 1;
    private static final int COULD_NOT_COMPARE = 2;

    private static final String DESCRIPTION = """
            Compares two builds: resources and occupancy, the instruction mix of each loop, and the code with register
            numbers set aside. A and B are what run takes. Given a launch, as run takes it, it runs both, compares their
            costs, and shows the first store at which they disagree.

            The exit status is 1 if the builds differ or, given a launch, if their results do; 2 if they could not be compared.""";

    @Override
    public Options options() {
        return PreparedLaunch.addOptions(new Options("A B [options] [@LAUNCH]", DESCRIPTION)
                .flag("brief", "Leave the code out")
                .value("tolerance", "ERROR", "The relative or absolute error by which floats may differ (default: 0)"));
    }

    @Override
    public int failureStatus() {
        return COULD_NOT_COMPARE;
    }

    @Override
    public int run(Arguments arguments, Context context) {
        if (arguments.operands().size() != 2) {
            throw new CommandException("name two builds, as in 'wavesmith diff old.hsaco new.hsaco'");
        }
        boolean launches = OptionalLaunch.isGiven(
                arguments, Set.of("kernel", "mcpu", "mattr", "optimize", "link", "target", "bundle"));
        if (!launches && arguments.has("tolerance")) {
            throw new CommandException(
                    "--tolerance is for the results of a launch, which needs --global-size or --grid");
        }
        CodeLoader a = new CodeLoader(arguments.operands().get(0), arguments, context);
        CodeLoader b = new CodeLoader(arguments.operands().get(1), arguments, context);
        Map<String, Listing> inA = functions(a, arguments);
        Map<String, Listing> inB = functions(b, arguments);
        context.out()
                .println("A is " + arguments.operands().get(0) + ", B is "
                        + arguments.operands().get(1) + ".");
        boolean differs = compareCode(inA, inB, arguments.flag("brief"), context.out());
        try {
            return (launches ? compareLaunches(a, b, arguments, context) : differs) ? DIFFERENT : 0;
        } catch (LaunchException problem) {
            throw new CommandException(String.valueOf(problem.getMessage()));
        }
    }

    private static Map<String, Listing> functions(CodeLoader code, Arguments arguments) {
        code.object().kernels().stream().findFirst().ifPresent(code::checkTarget);
        Map<String, Listing> functions = Listing.of(code.object(), code::assemblyLine);
        String wanted = arguments.value("kernel", "");
        boolean isWhole = !wanted.isEmpty() && functions.containsKey(wanted);
        functions.keySet().removeIf(name -> isWhole ? !name.equals(wanted) : !name.contains(wanted));
        if (functions.isEmpty()) {
            throw new CommandException(
                    code.name() + " has no function" + (wanted.isEmpty() ? "" : " '" + wanted + "'"));
        }
        return functions;
    }

    /** Takes from B's functions those that it pairs. */
    private static boolean compareCode(Map<String, Listing> inA, Map<String, Listing> inB, boolean brief, Output out) {
        List<Listing> kernelsOfA =
                inA.values().stream().filter(Listing::isKernel).toList();
        List<Listing> kernelsOfB =
                inB.values().stream().filter(Listing::isKernel).toList();
        boolean areSole = kernelsOfA.size() == 1 && kernelsOfB.size() == 1;
        int same = 0;
        for (Listing a : inA.values()) {
            Listing b = inB.remove(areSole && a.isKernel() ? kernelsOfB.get(0).name() : a.name());
            if (b == null) {
                out.println("\nOnly in A: " + Demangler.demangle(a.name()));
                continue;
            }
            Figures figures = new Figures(a, b);
            CodeDiff code = new CodeDiff(a, b);
            if (figures.differ() || code.differs()) {
                out.print(figures + (brief || !code.differs() ? "" : "\n" + code));
            } else {
                same++;
            }
        }
        inB.keySet().forEach(name -> out.println("\nOnly in B: " + Demangler.demangle(name)));
        if (same > 0) {
            out.println("\n" + (same == 1 ? "1 function is" : same + " functions are")
                    + " the same, with register numbers set aside.");
        }
        return same < inA.size() || !inB.isEmpty();
    }

    private static boolean compareLaunches(CodeLoader a, CodeLoader b, Arguments arguments, Context context) {
        // On one thread, atomics come in the same order when a launch is repeated.
        Function<CodeLoader, PreparedLaunch> prepare = code -> {
            PreparedLaunch prepared = new PreparedLaunch(code, arguments, context);
            prepared.launch().threads(1);
            return prepared;
        };
        Profiler profiler = new Profiler();
        List<Disagreement.Run> runs =
                List.of(new Disagreement.Run(a, prepare.apply(a)), new Disagreement.Run(b, prepare.apply(b)));
        boolean clean = true;
        for (Disagreement.Run run : runs) {
            run.launch().launch().profile(profiler);
            clean &= OptionalLaunch.complete(run.launch(), run.code(), context).isClean();
        }
        Disagreement results = new Disagreement(runs.get(0), runs.get(1), arguments.value("tolerance", "0"));
        List<Profile> profiles = profiler.profiles();
        context.out()
                .print(Figures.ofLaunches(
                                profiles.get(0).total(), profiles.get(1).total()) + "\n" + results.describe(prepare));
        return results.exists() || !clean;
    }
}
