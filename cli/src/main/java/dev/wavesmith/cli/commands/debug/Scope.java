package dev.wavesmith.cli.commands.debug;

import dev.wavesmith.cli.commands.debug.Value.Pointer;
import dev.wavesmith.cli.commands.debug.Value.Scalar;
import dev.wavesmith.cli.commands.run.ElementType;
import dev.wavesmith.cli.frame.CommandException;
import dev.wavesmith.emulator.WaveView;
import dev.wavesmith.isa.Operands;
import java.util.StringJoiner;

/** The work-item for which an expression is evaluated. */
record Scope(WaveView wave, int lane, Names names) {
    static final char NATURAL = ' ';
    static final String FORMATS = "xdutf";

    private static final int MOST_ELEMENTS = 200;

    Scope in(int otherLane) {
        return new Scope(wave, otherLane, names);
    }

    boolean isActive() {
        return (wave.exec() >>> lane & 1) != 0;
    }

    Scalar number(Value value) {
        if (value instanceof Scalar scalar) {
            return scalar;
        }
        if (value instanceof Value.Register register) {
            long high = register.type().size == 8 ? (long) read(register.code() + 1, register.lane()) << 32 : 0;
            return new Scalar(register.type(), high | Integer.toUnsignedLong(read(register.code(), register.lane())));
        }
        if (value instanceof Value.Element element) {
            return load(element.at());
        }
        return new Scalar(ElementType.U64, pointer(value).address().offset());
    }

    long integer(Value value) {
        Scalar number = number(value);
        if (number.type().isFloat()) {
            throw new CommandException(show(number, NATURAL) + " is no integer");
        }
        return number.bits();
    }

    private int read(int code, int ofLane) {
        if (code >= Operands.LIMIT || !wave.hasRegister(code)) {
            throw new CommandException("the kernel's descriptor declares no such register");
        }
        return wave.register(code, ofLane);
    }

    /** A number is taken as a generic address of dwords. */
    Pointer pointer(Value value) {
        if (value instanceof Value.Array array) {
            return array.start();
        }
        return value instanceof Pointer pointer
                ? pointer
                : new Pointer(ElementType.I32, wave.flat(integer(value), lane));
    }

    Scalar load(Pointer pointer) {
        Long bits = wave.load(pointer.address(), pointer.type().size, lane);
        if (bits == null) {
            throw new CommandException("cannot access memory at " + names.describe(pointer.address()));
        }
        return new Scalar(pointer.type(), bits);
    }

    /** In one of {@link #FORMATS}, or as its type says. */
    String show(Value value, char format) {
        if (value instanceof Pointer pointer) {
            return "(" + pointer.type().label() + " *) " + names.describe(pointer.address());
        }
        if (value instanceof Value.Array array) {
            StringJoiner elements = new StringJoiner(", ", "{", array.length() > MOST_ELEMENTS ? "...}" : "}");
            for (int i = 0; i < Math.min(array.length(), MOST_ELEMENTS); i++) {
                elements.add(show(load(array.start().plus(i)), format));
            }
            return elements.toString();
        }
        Scalar number = number(value);
        int unused = 64 - 8 * number.type().size;
        long bits = number.bits() << unused >>> unused;
        return switch (format) {
            case 'x' -> "0x" + Long.toHexString(bits);
            case 't' -> Long.toBinaryString(bits);
            case 'u' -> Long.toUnsignedString(bits);
            case 'd' -> Long.toString(bits << unused >> unused);
            case 'f' -> asFloat(number.type()).format(bits);
            default -> number.type().format(bits);
        };
    }

    private static ElementType asFloat(ElementType type) {
        if (type.isFloat() || type.size == 1) {
            return type;
        }
        return type.size == 2 ? ElementType.F16 : type.size == 4 ? ElementType.F32 : ElementType.F64;
    }
}
