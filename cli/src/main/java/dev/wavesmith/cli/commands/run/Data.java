package dev.wavesmith.cli.commands.run;

import dev.wavesmith.cli.frame.CommandException;
import dev.wavesmith.cli.frame.Context;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The contents of a buffer, and how to read them.
 *
 * @param type null for a raw file
 * @param shape empty unless the elements have more than one axis
 */
record Data(byte[] bytes, @Nullable ElementType type, List<Long> shape) {
    private static final long LARGEST = Integer.MAX_VALUE - 1024;

    /** Reads or makes what a DATA of the command line describes. */
    static Data parse(String text, Context context) {
        int colon = text.indexOf(':');
        ElementType type = colon < 0 ? null : ElementType.find(text.substring(0, colon));
        if (type == null) {
            return read(text, context);
        }
        String rest = text.substring(colon + 1);
        String[] words = rest.split(":", -1);
        if (words[0].equals("fill") && words.length == 3) {
            long value = type.parse(words[2]);
            return zeros(type, words[1]).filled(type, index -> value);
        }
        if (words[0].equals("random") && (words.length == 2 || words.length == 3)) {
            // The specification of Random fixes its sequence, so a seed means the same everywhere.
            Random random = new Random(words.length == 3 ? ElementType.U64.parse(words[2]) : 0);
            return zeros(type, words[1])
                    .filled(
                            type,
                            index -> type.isFloat() ? type.fromReal(2 * random.nextDouble() - 1) : random.nextLong());
        }
        if (words.length > 1 && (words[0].equals("fill") || words[0].equals("random"))) {
            throw new CommandException("'" + text + "' must be TYPE:fill:COUNT:VALUE or TYPE:random:COUNT[:SEED]");
        }
        if (rest.contains("..") && isNumber(rest.substring(0, rest.indexOf("..")))) {
            return range(type, rest);
        }
        if (isNumber(rest.split(",", -1)[0])) {
            return list(type, rest);
        }
        Data file = read(rest, context);
        return new Data(file.bytes, type, file.type != null && file.type.size == type.size ? file.shape : List.of());
    }

    static boolean isNumber(String text) {
        String digits = text.startsWith("-") || text.startsWith("+") ? text.substring(1) : text;
        if (digits.equals("inf") || digits.equals("nan") || digits.startsWith("0x")) {
            return true;
        }
        boolean hasDigit = false;
        for (int i = 0; i < digits.length(); i++) {
            char next = digits.charAt(i);
            if (!Character.isDigit(next) && ".eE+-".indexOf(next) < 0) {
                return false;
            }
            hasDigit |= Character.isDigit(next);
        }
        return hasDigit;
    }

    private static Data read(String path, Context context) {
        if (path.isEmpty()) {
            throw new CommandException("a buffer needs a file or values, as in in=f32:1,2,3");
        }
        byte[] bytes = context.readBytes(path);
        return path.endsWith(".npy") ? NumPyFile.read(path, bytes) : new Data(bytes, null, List.of());
    }

    /** For a count, or a shape such as {@code 4x8}. */
    static Data zeros(ElementType type, String extents) {
        List<Long> shape = new ArrayList<>();
        double count = 1;
        for (String extent : extents.split("x", -1)) {
            long value = ElementType.I64.parse(extent);
            count *= value < 0 ? Double.NaN : (double) value;
            shape.add(value);
        }
        return new Data(allocate(type, count), type, shape.size() > 1 ? shape : List.of());
    }

    private static byte[] allocate(ElementType type, double count) {
        if (!(count * type.size <= LARGEST)) {
            throw new CommandException("a buffer must have from 0 to " + LARGEST + " bytes");
        }
        return new byte[(int) (count * type.size)];
    }

    static Data list(ElementType type, String text) {
        String[] values = text.split(",", -1);
        return new Data(allocate(type, values.length), type, List.of())
                .filled(type, index -> type.parse(values[index]));
    }

    /** The end is left out. */
    private static Data range(ElementType type, String text) {
        String[] words = text.replace("..", " ").split(" ", -1);
        ElementType wide = type.isFloat() ? ElementType.F64 : ElementType.I64;
        long from = wide.parse(words[0]);
        long to = wide.parse(words[1]);
        long step = wide.parse(words.length > 2 ? words[2] : "1");
        double steps = type.isFloat()
                ? (wide.toReal(to) - wide.toReal(from)) / wide.toReal(step)
                : (double) (to - from) / (double) step;
        if (words.length > 3 || !Double.isFinite(steps) || steps < 0) {
            throw new CommandException("'" + text + "' is no range FROM..TO[..STEP] that reaches its end");
        }
        return new Data(allocate(type, Math.ceil(steps)), type, List.of())
                .filled(
                        type,
                        index -> type.isFloat()
                                ? type.fromReal(wide.toReal(from) + index * wide.toReal(step))
                                : from + index * step);
    }

    private Data filled(ElementType elementType, IntToLongFunction element) {
        for (int i = 0; i < bytes.length / elementType.size; i++) {
            elementType.put(bytes, i, element.applyAsLong(i));
        }
        return this;
    }
}
