package dev.wavesmith.cli.commands;

import dev.wavesmith.base.Source;
import dev.wavesmith.cli.commands.lint.CodeOptions;
import dev.wavesmith.cli.commands.profile.ProfileJson;
import dev.wavesmith.cli.commands.profile.SourceFiles;
import dev.wavesmith.cli.commands.report.Page;
import dev.wavesmith.cli.commands.run.CodeLoader;
import dev.wavesmith.cli.commands.run.OptionalLaunch;
import dev.wavesmith.cli.commands.run.PreparedLaunch;
import dev.wavesmith.cli.frame.Arguments;
import dev.wavesmith.cli.frame.Command;
import dev.wavesmith.cli.frame.CommandException;
import dev.wavesmith.cli.frame.Context;
import dev.wavesmith.cli.frame.Options;
import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.compiler.CompileOptions;
import dev.wavesmith.compiler.IrCompiler;
import dev.wavesmith.compiler.OutputKind;
import dev.wavesmith.compiler.TargetRequest;
import dev.wavesmith.emulator.LaunchException;
import dev.wavesmith.emulator.Profile;
import dev.wavesmith.emulator.Profiler;
import dev.wavesmith.lint.CodeInput;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** Writes a page that shows a module's kernels, code and findings. */
public final class ReportCommand implements Command {
    private static final String DESCRIPTION = """
            Writes one self-contained HTML page about the code in IR (.ll or .bc), assembly, a code object
            or a fat binary: resources, listing, source, control flow, live registers and lint's findings.
            Given a launch, as run takes it, or a profile, the page shows the heat of each instruction and line.""";

    @Override
    public Options options() {
        return PreparedLaunch.addOptions(new Options("[options] [FILE] [@LAUNCH]", DESCRIPTION)
                .value("o", "FILE", "Where to write the page (default: standard output)")
                .value("profile-json", "FILE", "Show this profile, which run or exec wrote")
                .flag("no-source", "Leave the text of source files out of the page")
                .value("triple", "TRIPLE", "The triple of assembly (default: its .amdgcn_target)")
                .value("I", "DIRECTORY", "Search here for .include files"));
    }

    @Override
    public int run(Arguments arguments, Context context) {
        Source source = context.read(arguments.input());
        boolean isIr = source.name().endsWith(".ll") || source.name().endsWith(".bc");
        boolean isBinary = CodeInput.isBinary(source);
        List<CodeInput> inputs = new ArrayList<>();
        List<ProfileJson.Sample> profile = new ArrayList<>();
        if (arguments.has("profile-json")) {
            profile.addAll(ProfileJson.read(context.read(arguments.required("profile-json"))));
        }
        if (OptionalLaunch.isGiven(
                arguments, isIr ? Set.of("mcpu", "mattr", "optimize", "link") : Set.of("mcpu", "mattr"))) {
            CodeLoader code = new CodeLoader(arguments, context);
            profile.addAll(ProfileJson.samples(measure(code, arguments, context)));
            // Assembly is read again for its labels and lines.
            inputs.add(
                    isIr || isBinary
                            ? CodeInput.of(code.object(), CodeOptions.attributes(arguments))
                            : CodeOptions.assemble(source, arguments, context));
        } else if (isIr) {
            inputs.add(compile(source, arguments, context));
        } else {
            CodeOptions.read(source, arguments, context, inputs::add);
        }
        SourceFiles files = new SourceFiles(context);
        Function<String, List<String>> sources = path -> !isBinary && path.equals(source.name())
                ? new String(source.bytes(), StandardCharsets.UTF_8).lines().toList()
                : files.lines(path);
        context.write(
                arguments.value("o", "-"),
                Page.render(source.name(), inputs, profile, arguments.flag("no-source") ? path -> List.of() : sources));
        return 0;
    }

    private static Profile measure(CodeLoader code, Arguments arguments, Context context) {
        try {
            Profiler profiler = new Profiler();
            PreparedLaunch prepared = new PreparedLaunch(code, arguments, context);
            prepared.launch().profile(profiler);
            OptionalLaunch.complete(prepared, code, context);
            return profiler.profiles().get(0);
        } catch (LaunchException problem) {
            throw new CommandException(String.valueOf(problem.getMessage()));
        }
    }

    private static CodeInput compile(Source source, Arguments arguments, Context context) {
        String attributes = CodeOptions.attributes(arguments);
        TargetRequest request =
                new TargetRequest(arguments.value("triple", ""), arguments.value("mcpu", ""), attributes);
        CompileOptions options = CompileOptions.of(request, OutputKind.OBJECT)
                .withLibraries(context.readAll(arguments.values("link")))
                .withIncludeDirectory(context.path(""))
                .withOptimization(arguments.flag("optimize"));
        return CodeInput.of(CodeObject.read(source.name(), IrCompiler.compile(source, options)), attributes);
    }
}
