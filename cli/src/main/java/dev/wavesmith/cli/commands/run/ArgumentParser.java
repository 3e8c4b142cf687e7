package dev.wavesmith.cli.commands.run;

import dev.wavesmith.cli.frame.Arguments;
import dev.wavesmith.cli.frame.CommandException;
import dev.wavesmith.cli.frame.Context;
import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.codeobject.KernelMetadata;
import dev.wavesmith.emulator.Buffer;
import dev.wavesmith.emulator.Device;
import dev.wavesmith.emulator.KernelArgument;
import dev.wavesmith.emulator.Launch;
import dev.wavesmith.ir.IrType;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.TreeMap;

/** Makes a launch's arguments from {@code --arg}, {@code --arg-block}, {@code --buffer} and {@code --set}. */
public final class ArgumentParser {
    private static final int POINTER_SIZE = 8;

    /** That of OpenCL's {@code double16}. */
    private static final int WIDEST_ALIGNMENT = 128;

    /** {@code [NAME:]KIND=VALUE}. */
    private record Spec(String name, String kind, String value) {
        static Spec parse(String text) {
            int equals = text.indexOf('=');
            if (equals < 0) {
                throw new CommandException("'" + text + "' is no argument such as i32=5 or in=FILE");
            }
            int colon = text.lastIndexOf(':', equals);
            return new Spec(
                    text.substring(0, Math.max(0, colon)),
                    text.substring(colon + 1, equals),
                    text.substring(equals + 1));
        }
    }

    private final CodeObject.Kernel kernel;
    private final List<KernelMetadata.Argument> parameters = new ArrayList<>();

    /** Empty unless the kernel was built from IR. */
    private final List<IrType> sourceTypes;

    /** The NAME that each argument was given, or the empty text. */
    final List<String> labels = new ArrayList<>();

    private final Buffers buffers;
    private final Context context;

    public ArgumentParser(CodeObject.Kernel kernel, List<IrType> sourceTypes, Buffers buffers, Context context) {
        this.kernel = kernel;
        this.sourceTypes = sourceTypes;
        this.buffers = buffers;
        this.context = context;
        KernelMetadata metadata = kernel.metadata();
        if (metadata != null) {
            parameters.addAll(metadata.arguments());
            parameters.removeIf(KernelMetadata.Argument::isHidden);
        }
    }

    public void addTo(Launch launch, Arguments arguments) {
        for (String text : arguments.values("set")) {
            String[] parts = Results.assignment("set", text);
            buffers.setGlobal(parts[0], parts[1]);
        }
        for (String text : arguments.values("buffer")) {
            Spec spec = Spec.parse(text);
            if (spec.name.isEmpty() || !Buffers.isDirection(spec.kind)) {
                throw new CommandException(
                        "--buffer takes a name and a buffer, as in NAME:in=DATA, not '" + text + "'");
            }
            buffers.define(spec.name, spec.name, spec.kind, spec.value);
        }
        if (!arguments.has("arg-block")) {
            launch.arguments(values(order(arguments.values("arg"), arguments.flag("zero-args"))));
            return;
        }
        if (arguments.has("arg") || arguments.flag("zero-args")) {
            throw new CommandException("--arg-block holds all arguments, so there can be no "
                    + (arguments.has("arg") ? "--arg" : "--zero-args"));
        }
        String block = arguments.required("arg-block");
        launch.argumentBlock(
                block.startsWith("struct=")
                        ? struct(block.substring(7))
                        : Data.parse(block, context).bytes());
    }

    /** At least the LDS that the command line adds to the kernel's own. */
    static long dynamicLdsBytes(Arguments arguments) {
        long bytes = arguments.integer("dynamic-lds", 0, 0, Integer.MAX_VALUE);
        for (String text : arguments.values("arg")) {
            Spec spec = Spec.parse(text);
            bytes += spec.kind.equals("local") ? ElementType.I64.parse(spec.value) + WIDEST_ALIGNMENT : 0;
        }
        return bytes;
    }

    /** Named arguments go to their parameters, and the others fill the gaps in order. */
    private List<Spec> order(List<String> texts, boolean restAreZero) {
        TreeMap<Integer, Spec> placed = new TreeMap<>();
        List<Spec> unnamed = new ArrayList<>();
        for (String text : texts) {
            Spec spec = Spec.parse(text);
            int index = restAreZero && spec.name.matches("\\d{1,9}") ? position(spec.name) : indexOf(spec.name);
            if (index < 0) {
                unnamed.add(spec);
            } else if (placed.put(index, spec) != null) {
                throw mismatch("the argument '" + spec.name + "' is given twice");
            }
        }
        int next = 0;
        for (Spec spec : unnamed) {
            while (placed.containsKey(next)) {
                next++;
            }
            placed.put(next, spec);
        }
        for (int i = 0; restAreZero && i < parameters.size(); i++) {
            placed.putIfAbsent(i, zero(parameters.get(i)));
        }
        return new ArrayList<>(placed.values());
    }

    private static Spec zero(KernelMetadata.Argument parameter) {
        return parameter.valueKind().equals("dynamic_shared_pointer")
                ? new Spec("", "local", "0")
                : new Spec("", "bytes", "u8:fill:" + parameter.size() + ":0");
    }

    private int position(String number) {
        int index = Integer.parseInt(number);
        if (index >= parameters.size()) {
            throw mismatch("the kernel has no parameter " + index);
        }
        return index;
    }

    /** Where the metadata has no names, a name only labels the argument. */
    private int indexOf(String name) {
        boolean hasNames = false;
        for (int i = 0; i < parameters.size() && !name.isEmpty(); i++) {
            if (parameters.get(i).name().equals(name)) {
                return i;
            }
            hasNames |= !parameters.get(i).name().isEmpty();
        }
        if (hasNames) {
            throw mismatch("the kernel has no parameter '" + name + "'");
        }
        return -1;
    }

    private CommandException mismatch(String message) {
        return new CommandException(message + "\nthe kernel is " + Device.signature(kernel));
    }

    /** Buffers are made first, so that any value may point to any of them. */
    private List<KernelArgument> values(List<Spec> specs) {
        KernelArgument[] values = new KernelArgument[specs.size()];
        for (int i = 0; i < values.length; i++) {
            Spec spec = specs.get(i);
            labels.add(spec.name);
            if (Buffers.isDirection(spec.kind)) {
                String name = spec.name.isEmpty() && i < parameters.size()
                        ? parameters.get(i).name()
                        : spec.name;
                String number = Integer.toString(i);
                values[i] = new KernelArgument.Pointer(
                        buffers.define(name.isEmpty() ? number : name, number, spec.kind, spec.value));
            }
        }
        for (int i = 0; i < values.length; i++) {
            if (!Buffers.isDirection(specs.get(i).kind)) {
                checkType(i, specs.get(i));
                values[i] = value(
                        specs.get(i), i < parameters.size() ? parameters.get(i).size() : 0);
            }
        }
        return List.of(values);
    }

    private void checkType(int index, Spec spec) {
        ElementType given = ElementType.find(spec.kind);
        if (given == null || index >= parameters.size()) {
            return;
        }
        ElementType wanted = sourceTypes.size() == parameters.size()
                ? ParameterTypes.of(sourceTypes.get(index))
                : ParameterTypes.of(parameters.get(index));
        if (wanted != null && !ParameterTypes.accepts(wanted, given)) {
            throw mismatch("argument " + index + " must be "
                    + (wanted.isFloat() ? wanted.label() : "an integer or an address") + ", not " + given.label()
                    + "; to pass these bits, write bytes=" + spec.kind + ":" + spec.value);
        }
    }

    private KernelArgument value(Spec spec, long parameterSize) {
        return switch (spec.kind) {
            case "local" -> {
                long bytes = ElementType.I64.parse(spec.value);
                if (bytes < 0 || bytes > Integer.MAX_VALUE) {
                    throw new CommandException("local=" + spec.value + " is no size in bytes");
                }
                yield new KernelArgument.Local((int) bytes);
            }
            case "ptr" -> new KernelArgument.ByValue(struct("ptr:" + spec.value));
            case "struct" -> new KernelArgument.ByValue(struct(spec.value));
            case "bytes" ->
                new KernelArgument.ByValue(Data.parse(spec.value, context).bytes());
            default -> {
                ElementType type = ElementType.find(spec.kind);
                if (type == null) {
                    throw new CommandException(
                            "'" + spec.kind + "' is no kind of argument; see 'wavesmith run --help'");
                }
                byte[] bytes = Data.list(type, spec.value).bytes();
                // A vector of three takes the room of four.
                boolean padded = bytes.length == 3 * type.size && parameterSize == 4L * type.size;
                yield new KernelArgument.ByValue(padded ? Arrays.copyOf(bytes, 4 * type.size) : bytes);
            }
        };
    }

    /** Lays out fields as C does. A value without a type repeats the type before it, which spells arrays. */
    private byte[] struct(String text) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        String typeName = "";
        int alignment = 1;
        for (String field : text.split(",", -1)) {
            int colon = field.indexOf(':');
            typeName = colon < 0 ? typeName : field.substring(0, colon);
            String value = field.substring(colon + 1);
            byte[] encoded = typeName.equals("ptr")
                    ? pointer(value)
                    : Data.list(ElementType.of(typeName), value).bytes();
            bytes.writeBytes(new byte[-bytes.size() & (encoded.length - 1)]);
            bytes.writeBytes(encoded);
            alignment = Math.max(alignment, encoded.length);
        }
        bytes.writeBytes(new byte[-bytes.size() & (alignment - 1)]);
        return bytes.toByteArray();
    }

    private byte[] pointer(String text) {
        byte[] bytes = new byte[POINTER_SIZE];
        ElementType.U64.put(bytes, 0, text.equals("null") ? 0 : address(text));
        return bytes;
    }

    /** For {@code BUFFER[+BYTES]}. */
    private long address(String text) {
        int plus = text.lastIndexOf('+');
        Buffer buffer = buffers.find(plus < 0 ? text : text.substring(0, plus)).buffer();
        long offset = plus < 0 ? 0 : ElementType.I64.parse(text.substring(plus + 1));
        if (offset < 0 || offset > buffer.size()) {
            throw new CommandException(
                    "'" + text + "' points outside the buffer, which has " + buffer.size() + " bytes");
        }
        return buffer.address() + offset;
    }
}
