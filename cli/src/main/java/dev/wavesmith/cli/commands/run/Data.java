package dev.wavesmith.cli.commands.run;

import dev.wavesmith.cli.frame.CommandException;
import dev.wavesmith.cli.frame.Context;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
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
    static final long LARGEST = Integer.MAX_VALUE - 1024;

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
            Random random = new RandomSequence(words.length == 3 ? ElementType.U64.parse(words[2]) : 0);
            return zeros(type, words[1])
                    .filled(
                            type,
                            type.isFloat()
                                    ? index -> type.fromReal(2 * random.nextDouble() - 1)
                                    : index -> random.nextLong());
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
        if (file.type != null && !file.type.numpyName.equals(type.numpyName)) {
            throw new CommandException(rest + " holds " + file.type.label() + " values, not " + type.label());
        }
        return new Data(file.bytes, type, file.shape);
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
        Data array = NumPyFile.recognise(path, bytes);
        return array != null ? array : new Data(bytes, null, List.of());
    }

    /** For a count, or a shape such as {@code 4x8}. */
    static Data zeros(ElementType type, String extents) {
        List<Long> shape = shape(extents);
        return new Data(allocate(type, count(shape)), type, shape.size() > 1 ? shape : List.of());
    }

    static List<Long> shape(String extents) {
        List<Long> shape = new ArrayList<>();
        for (String extent : extents.split("x", -1)) {
            shape.add(ElementType.I64.parse(extent));
        }
        return shape;
    }

    /** Not a number if an extent is negative. */
    static double count(List<Long> shape) {
        double count = 1;
        for (long extent : shape) {
            count *= extent < 0 ? Double.NaN : (double) extent;
        }
        return count;
    }

    private static byte[] allocate(ElementType type, double count) {
        if (!(count * type.size <= LARGEST)) {
            throw new CommandException("a buffer must have from 0 to " + LARGEST
                    + " bytes, unless it is zeroed, filled or read from a raw file");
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
        if (words.length > 3) {
            throw noRange(text);
        }
        String step = words.length > 2 ? words[2] : "1";
        return type.isFloat()
                ? realRange(type, text, real(words[0]), real(words[1]), real(step))
                : integerRange(
                        type,
                        text,
                        ElementType.integer(words[0]),
                        ElementType.integer(words[1]),
                        ElementType.integer(step));
    }

    private static CommandException noRange(String text) {
        return new CommandException("'" + text + "' is no range FROM..TO[..STEP] that reaches its end");
    }

    private static CommandException wraps(ElementType type, String text) {
        return new CommandException("the range " + text + " has values that do not fit in " + type.label());
    }

    private static double real(String text) {
        return ElementType.F64.toReal(ElementType.F64.parse(text));
    }

    private static Data realRange(ElementType type, String text, double from, double to, double step) {
        double steps = (to - from) / step;
        if (!Double.isFinite(steps) || steps < 0) {
            throw noRange(text);
        }
        return new Data(allocate(type, Math.ceil(steps)), type, List.of()).filled(type, index -> {
            long bits = type.fromReal(from + index * step);
            if (!Double.isFinite(type.toReal(bits))) {
                throw wraps(type, text);
            }
            return bits;
        });
    }

    private static Data integerRange(ElementType type, String text, BigInteger from, BigInteger to, BigInteger step) {
        BigInteger span = to.subtract(from);
        if (step.signum() == 0 || span.signum() == -step.signum()) {
            throw noRange(text);
        }
        BigInteger count = span.abs().add(step.abs()).subtract(BigInteger.ONE).divide(step.abs());
        BigInteger last = from.add(step.multiply(count.subtract(BigInteger.ONE)));
        if (count.signum() > 0 && !(type.holds(from) && type.holds(last))) {
            throw wraps(type, text);
        }
        return new Data(allocate(type, count.doubleValue()), type, List.of())
                .filled(type, index -> from.longValue() + index * step.longValue());
    }

    private Data filled(ElementType elementType, IntToLongFunction element) {
        ByteBuffer buffer = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        int count = bytes.length / elementType.size;
        for (int i = 0; i < count; i++) {
            long bits = element.applyAsLong(i);
            switch (elementType.size) {
                case 1 -> buffer.put(i, (byte) bits);
                case 2 -> buffer.putShort(2 * i, (short) bits);
                case 4 -> buffer.putInt(4 * i, (int) bits);
                default -> buffer.putLong(8 * i, bits);
            }
        }
        return this;
    }
}
