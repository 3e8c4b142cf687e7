package dev.wavesmith.cli.commands;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.wavesmith.cli.commands.objects.CodeObjectChoice;
import dev.wavesmith.cli.commands.objects.KernelReport;
import dev.wavesmith.cli.frame.Arguments;
import dev.wavesmith.cli.frame.Command;
import dev.wavesmith.cli.frame.Context;
import dev.wavesmith.cli.frame.Options;
import dev.wavesmith.cli.frame.Output;
import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.isa.Target;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/** {@code wavesmith info}: the kernels of a file and what they use. */
public final class InfoCommand implements Command {
    @Override
    public Options options() {
        return CodeObjectChoice.addTo(new Options(
                        "[options] FILE...", "Lists kernels with their arguments, registers, memory and occupancy.")
                .flag("json", "Print one line of JSON for each code object")
                .flag("no-demangle", "Show the symbols of C++ kernels, as run and --disassemble-symbols take them"));
    }

    @Override
    public int run(Arguments arguments, Context context) {
        CodeObjectChoice choice = new CodeObjectChoice(arguments, context);
        boolean json = arguments.flag("json");
        for (String file : choice.files()) {
            choice.each(file, object -> {
                if (json) {
                    printJson(object, context.out());
                } else {
                    printTable(object, !arguments.flag("no-demangle"), context);
                }
            });
        }
        return 0;
    }

    private static void printTable(CodeObject object, boolean demangles, Context context) {
        Output out = context.out();
        Target target = object.target();
        List<CodeObject.Kernel> kernels = object.kernels();
        String version = object.version() == 0 ? "" : ", code object version " + object.version();
        out.println(object.elf().name() + ": " + target.targetId() + version + ", " + kernels.size()
                + (kernels.size() == 1 ? " kernel" : " kernels"));
        if (!kernels.isEmpty()) {
            out.println(KernelReport.heading());
        }
        List<KernelReport> reports =
                kernels.stream().map(kernel -> new KernelReport(kernel, target)).toList();
        reports.forEach(report -> out.println(report.row(demangles)));
        for (KernelReport report : reports) {
            report.warnings()
                    .forEach(warning -> context.err().println(object.elf().name() + ": warning: " + warning));
        }
    }

    private static void printJson(CodeObject object, Output out) {
        Target target = object.target();
        List<CodeObject.Kernel> kernels = object.kernels();
        try (JsonGenerator json =
                new JsonFactory().createGenerator(out).disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET)) {
            json.writeStartObject();
            json.writeStringField("file", object.elf().name());
            json.writeStringField("target", target.targetId());
            json.writeNumberField("codeObjectVersion", object.version());
            json.writeArrayFieldStart("kernels");
            for (CodeObject.Kernel kernel : kernels) {
                new KernelReport(kernel, target).write(json);
            }
            json.writeEndArray();
            json.writeEndObject();
        } catch (IOException unwritable) {
            throw new UncheckedIOException(unwritable);
        }
        out.println("");
    }
}
