package dev.wavesmith.cli.commands;

import dev.wavesmith.base.Source;
import dev.wavesmith.cli.commands.lint.CodeOptions;
import dev.wavesmith.cli.commands.report.Page;
import dev.wavesmith.cli.frame.Arguments;
import dev.wavesmith.cli.frame.Command;
import dev.wavesmith.cli.frame.Context;
import dev.wavesmith.cli.frame.Options;
import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.compiler.IrCompiler;
import dev.wavesmith.compiler.OutputKind;
import dev.wavesmith.compiler.TargetRequest;
import dev.wavesmith.lint.CodeInput;
import java.util.ArrayList;
import java.util.List;

/** Writes a page that shows a module's kernels, code and findings. */
public final class ReportCommand implements Command {
    @Override
    public Options options() {
        return CodeOptions.addTo(
                        new Options(
                                "[options] [FILE]",
                                "Writes one self-contained HTML page about the code in IR (.ll or .bc), assembly, a code object\n"
                                        + "or a fat binary: resources, listing, control flow, live registers and lint's findings."))
                .value("o", "FILE", "Where to write the page (default: standard output)");
    }

    @Override
    public int run(Arguments arguments, Context context) {
        Source source = context.read(arguments.input());
        boolean isIr = source.name().endsWith(".ll") || source.name().endsWith(".bc");
        List<CodeInput> inputs = new ArrayList<>();
        if (isIr) {
            inputs.add(compile(source, arguments));
        } else {
            CodeOptions.read(source, arguments, context, inputs::add);
        }
        context.write(arguments.value("o", "-"), Page.render(source.name(), inputs));
        return 0;
    }

    private static CodeInput compile(Source source, Arguments arguments) {
        String attributes = CodeOptions.attributes(arguments);
        TargetRequest request =
                new TargetRequest(arguments.value("triple", ""), arguments.value("mcpu", ""), attributes);
        return CodeInput.of(
                CodeObject.read(source.name(), IrCompiler.compile(source, request, OutputKind.OBJECT)), attributes);
    }
}
