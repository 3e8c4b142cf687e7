package dev.wavesmith.cli.commands.run;

import dev.wavesmith.cli.commands.profile.SourceFiles;
import dev.wavesmith.cli.frame.Arguments;
import dev.wavesmith.cli.frame.CommandException;
import dev.wavesmith.cli.frame.Context;
import dev.wavesmith.cli.frame.Options;
import dev.wavesmith.emulator.Launch;
import dev.wavesmith.emulator.Trace;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The options that trace a work-item or its wave. */
public final class TraceOptions {
    private static final String NUMBER = "(0x\\p{XDigit}{1,15}|\\d{1,18})";
    private static final String RANGE = "(steps|lines|addresses)=" + NUMBER + "(?:-" + NUMBER + ")?";

    private TraceOptions() {}

    public static Options addTo(Options options) {
        return options.value("trace", "X[,Y,Z]", "Print each instruction of this work-item, with its results")
                .value("trace-wave", "X[,Y,Z]", "The same, with all lanes of that work-item's wave")
                .value(
                        "trace-range",
                        "KIND=FIRST-LAST",
                        "Trace only these steps, lines or addresses, as in lines=20-24");
    }

    public static void apply(
            Launch launch, Arguments arguments, CodeLoader code, SourceFiles sources, Context context) {
        List<Trace.Range> ranges = arguments.values("trace-range").stream()
                .map(TraceOptions::range)
                .toList();
        boolean wholeWave = arguments.has("trace-wave");
        if (wholeWave || arguments.has("trace")) {
            launch.trace(new Trace(
                    PreparedLaunch.dimensions(arguments, wholeWave ? "trace-wave" : "trace", 0),
                    wholeWave,
                    ranges,
                    code::assemblyLine,
                    sources::text,
                    context.out()::println));
        } else if (!ranges.isEmpty()) {
            throw new CommandException("--trace-range is a setting of --trace or --trace-wave");
        }
    }

    private static Trace.Range range(String text) {
        Matcher parts = Pattern.compile(RANGE).matcher(text);
        if (parts.matches()) {
            long first = ElementType.I64.parse(parts.group(2));
            long last = parts.group(3) == null ? first : ElementType.I64.parse(parts.group(3));
            if (first <= last) {
                return new Trace.Range(Trace.Scale.valueOf(parts.group(1).toUpperCase(Locale.ROOT)), first, last);
            }
        }
        throw new CommandException(
                "--trace-range takes a range such as steps=100-200, lines=20-24 or addresses=0x1600-0x1640, not '"
                        + text + "'");
    }
}
