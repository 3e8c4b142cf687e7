package dev.wavesmith.cli.commands.run;

import dev.wavesmith.cli.frame.Arguments;
import dev.wavesmith.cli.frame.CommandException;
import dev.wavesmith.cli.frame.Context;
import dev.wavesmith.cli.frame.Options;
import dev.wavesmith.cli.frame.Output;
import dev.wavesmith.emulator.Buffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** What happens to buffers after a run: they are saved, printed or compared. All of it is checked before the run. */
public final class Results {
    private static final int VALUES_PER_LINE = 16;

    private record Saving(Buffers.Entry entry, String path) {}

    private record Expectation(Buffers.Entry entry, Data expected) {}

    private final Context context;
    private final double tolerance;
    private final List<Saving> savings = new ArrayList<>();
    private final List<Buffers.Entry> printed = new ArrayList<>();
    private final List<Expectation> expectations = new ArrayList<>();

    public Results(Buffers buffers, Arguments arguments, Context context) {
        this.context = context;
        this.tolerance = ElementType.F64.toReal(ElementType.F64.parse(arguments.value("tolerance", "0")));
        Set<Buffer> mentioned = new HashSet<>();
        for (String text : arguments.values("save")) {
            String[] parts = assignment("save", text);
            savings.add(new Saving(buffers.find(parts[0]), parts[1]));
            mentioned.add(buffers.holder(parts[0]));
        }
        for (String text : arguments.values("expect")) {
            String[] parts = assignment("expect", text);
            expect(buffers.find(parts[0]), Data.parse(parts[1], context));
            mentioned.add(buffers.holder(parts[0]));
        }
        for (String text : arguments.values("print")) {
            printed.add(buffers.find(text));
            mentioned.add(buffers.holder(text));
        }
        for (Buffers.Entry entry : buffers.all()) {
            String result = entry.result();
            if (result != null && !result.isEmpty()) {
                savings.add(new Saving(entry, result));
            } else if (result != null && !mentioned.contains(entry.buffer())) {
                printed.add(entry);
            }
        }
        printed.forEach(Results::requireSmall);
        savings.forEach(saving -> requireSmall(saving.entry));
    }

    public static Options addOptions(Options options) {
        return options.value("print", "BUFFER[:TYPE]", "Print a buffer or device global after the run")
                .value("save", "BUFFER[:TYPE]=FILE", "Write it to a raw or .npy file")
                .value("expect", "BUFFER=DATA", "Compare it with the expected values")
                .value(
                        "tolerance",
                        "ERROR",
                        "The relative or absolute error that --expect allows in floats (default: 0)");
    }

    private static void requireSmall(Buffers.Entry entry) {
        if (entry.buffer().size() > Data.LARGEST) {
            throw new CommandException("'" + entry.name()
                    + "' is too large to print or save whole; name a part of at most 2 GiB, as in --print '"
                    + entry.name() + "[0..16]'");
        }
    }

    static String[] assignment(String option, String text) {
        int equals = text.indexOf('=');
        if (equals < 0) {
            throw new CommandException("--" + option + " takes NAME=VALUE, not '" + text + "'");
        }
        return new String[] {text.substring(0, equals), text.substring(equals + 1)};
    }

    private void expect(Buffers.Entry entry, Data expected) {
        if (expected.bytes().length != entry.buffer().size()) {
            throw new CommandException("'" + entry.name() + "' has "
                    + entry.buffer().size() + " bytes, but " + expected.bytes().length + " are expected of it");
        }
        expectations.add(new Expectation(expected.type() == null ? entry : entry.as(expected.type()), expected));
    }

    /** Returns whether every expectation holds. */
    public boolean deliver() {
        for (Saving saving : savings) {
            Data data = saving.entry.read();
            context.write(saving.path, NumPyFile.encode(saving.path, data));
        }
        for (Buffers.Entry entry : printed) {
            print(entry.name(), entry.read());
        }
        boolean holds = true;
        for (Expectation expectation : expectations) {
            holds &= compare(expectation.entry.name(), expectation.entry.read(), expectation.expected.bytes());
        }
        return holds;
    }

    private static ElementType typeOf(Data data) {
        if (data.type() != null) {
            return data.type();
        }
        return data.bytes().length % 4 == 0 ? ElementType.U32 : ElementType.U8;
    }

    /** A line for each row of the shape, or for each 16 values. */
    private void print(String name, Data data) {
        ElementType type = typeOf(data);
        int count = data.bytes().length / type.size;
        long perLine = data.shape().isEmpty()
                ? VALUES_PER_LINE
                : data.shape().get(data.shape().size() - 1);
        String label = (Data.isNumber(name) ? "argument " + name : name) + " =";
        Output out = context.out();
        out.print(label);
        for (int i = 0; i < count; i++) {
            out.print(i > 0 && i % perLine == 0 ? "\n" + " ".repeat(label.length() + 1) : " ");
            out.print(type.format(type.get(data.bytes(), i)));
        }
        out.println("");
    }

    private boolean compare(String name, Data data, byte[] expected) {
        ElementType type = typeOf(data);
        int count = expected.length / type.size;
        int wrong = 0;
        int first = 0;
        for (int i = 0; i < count; i++) {
            if (!agree(type, type.get(data.bytes(), i), type.get(expected, i), tolerance)) {
                first = wrong++ == 0 ? i : first;
            }
        }
        if (wrong > 0) {
            context.err()
                    .println("wavesmith run: error: " + wrong + " of " + count + " elements of '" + name
                            + "' differ; element " + first + " is " + type.format(type.get(data.bytes(), first))
                            + ", not "
                            + type.format(type.get(expected, first)));
        }
        return wrong == 0;
    }

    static boolean agree(ElementType type, long bits, long expectedBits, double tolerance) {
        if (bits == expectedBits || !type.isFloat()) {
            return bits == expectedBits;
        }
        double value = type.toReal(bits);
        double expected = type.toReal(expectedBits);
        if (!Double.isFinite(expected)) {
            return Double.isNaN(value) && Double.isNaN(expected);
        }
        return Math.abs(value - expected) <= tolerance * Math.max(1, Math.abs(expected));
    }
}
