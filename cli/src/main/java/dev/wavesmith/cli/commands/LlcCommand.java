package dev.wavesmith.cli.commands;

import dev.wavesmith.cli.frame.Arguments;
import dev.wavesmith.cli.frame.Command;
import dev.wavesmith.cli.frame.CommandException;
import dev.wavesmith.cli.frame.Context;
import dev.wavesmith.cli.frame.Options;
import dev.wavesmith.compiler.IrCompiler;
import dev.wavesmith.compiler.OutputKind;
import dev.wavesmith.compiler.PassObserver;
import dev.wavesmith.compiler.TargetRequest;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;

/** {@code wavesmith llc}. */
public final class LlcCommand implements Command {
    @Override
    public Options options() {
        return new Options(
                        "[options] [FILE]",
                        "Compiles LLVM IR to AMD GPU assembly, an object or a loadable code object.")
                .value("mtriple", "TRIPLE", "the target triple; by default the module's, or amdgcn-amd-amdhsa")
                .value(
                        "mcpu",
                        "PROCESSOR",
                        "such as gfx1100 or gfx942:xnack-; by default the one that the functions name")
                .value("mattr", "FEATURES", "such as +wavefrontsize64,+cumode")
                .value("filetype", "asm|obj|hsaco", "what to write; asm by default")
                .value("o", "FILE", "where to write it; by default beside the input, or standard output")
                .value("O", "LEVEL", "0 to 3; every level gives the same code")
                .flag("verify-machineinstrs", "verify after each pass, and replay the register allocation")
                .value("print-after", "PASS,...", "print each function after these passes")
                .flag("time-passes", "print the time that each pass took");
    }

    @Override
    public int run(Arguments arguments, Context context) {
        arguments.integer("O", 2, 0, 3);
        String fileType = arguments.choice("filetype", "asm", "asm", "obj", "hsaco");
        OutputKind kind = fileType.equals("asm")
                ? OutputKind.ASSEMBLY
                : fileType.equals("obj") ? OutputKind.OBJECT : OutputKind.CODE_OBJECT;
        TargetRequest target = new TargetRequest(
                arguments.value("mtriple", ""),
                arguments.value("mcpu", ""),
                String.join(",", arguments.values("mattr")));
        boolean watches =
                arguments.flag("verify-machineinstrs") || arguments.has("print-after") || arguments.flag("time-passes");
        PassObserver observer = watches ? new Watcher(arguments, context) : PassObserver.NONE;
        byte[] output = IrCompiler.compile(context.read(arguments.input()), target, kind, observer);
        context.write(arguments.has("o") ? arguments.required("o") : defaultOutput(arguments.input(), kind), output);
        if (observer instanceof Watcher watcher && arguments.flag("time-passes")) {
            watcher.printTimes();
        }
        return 0;
    }

    private static String defaultOutput(String input, OutputKind kind) {
        if (input.equals("-")) {
            return input;
        }
        String stem = input.endsWith(".ll") || input.endsWith(".bc") ? input.substring(0, input.length() - 3) : input;
        return stem + (kind == OutputKind.ASSEMBLY ? ".s" : kind == OutputKind.OBJECT ? ".o" : ".hsaco");
    }

    /** Serves the options that look inside the compiler. */
    private static final class Watcher implements PassObserver {
        private final Context context;
        private final boolean verifies;
        private final List<String> printed;
        private final Map<String, Long> nanoseconds = new LinkedHashMap<>();

        Watcher(Arguments arguments, Context context) {
            this.context = context;
            verifies = arguments.flag("verify-machineinstrs");
            printed = arguments.has("print-after")
                    ? List.of(String.join(",", arguments.values("print-after")).split(",", -1))
                    : List.of();
            for (String pass : printed) {
                if (!IrCompiler.passNames().contains(pass)) {
                    throw new CommandException("there is no pass '" + pass + "'; the passes are "
                            + String.join(", ", IrCompiler.passNames()));
                }
            }
        }

        @Override
        public boolean wantsVerification() {
            return verifies;
        }

        @Override
        public void passRan(String pass, String function, long time, Supplier<String> listing) {
            nanoseconds.merge(pass, time, Long::sum);
            if (printed.contains(pass)) {
                context.err().print("; @" + function + " after " + pass + "\n" + listing.get());
            }
        }

        void printTimes() {
            nanoseconds.forEach((pass, time) ->
                    context.err().println(String.format(Locale.ROOT, "%10.3f ms  %s", time / 1e6, pass)));
        }
    }
}
