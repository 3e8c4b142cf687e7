package dev.wavesmith.assembler.emit;

import dev.wavesmith.assembler.Expression;
import dev.wavesmith.assembler.Operator;
import dev.wavesmith.assembler.Section;
import dev.wavesmith.assembler.Symbol;
import dev.wavesmith.codeobject.Elf;
import java.nio.charset.StandardCharsets;

/** How names, strings, expressions and sections are spelled in assembly. */
public final class Syntax {
    /** The letters of a {@code .section} directive, and the flag of each. */
    private static final String FLAG_LETTERS = "aexwMSTGR";

    private static final long[] FLAGS = {
        Elf.SHF_ALLOC,
        Elf.SHF_EXCLUDE,
        Elf.SHF_EXECINSTR,
        Elf.SHF_WRITE,
        Elf.SHF_MERGE,
        Elf.SHF_STRINGS,
        Elf.SHF_TLS,
        Elf.SHF_GROUP,
        Elf.SHF_GNU_RETAIN
    };

    private static final String[] TYPE_NAMES = {
        "progbits", "nobits", "note", "init_array", "fini_array", "preinit_array"
    };
    private static final int[] TYPES = {
        Elf.SHT_PROGBITS, Elf.SHT_NOBITS, Elf.SHT_NOTE, Elf.SHT_INIT_ARRAY, Elf.SHT_FINI_ARRAY, Elf.SHT_PREINIT_ARRAY
    };

    private Syntax() {}

    public static boolean isNameStart(int character) {
        return (character | 0x20) >= 'a' && (character | 0x20) <= 'z'
                || character == '_'
                || character == '.'
                || character == '$';
    }

    public static boolean isNamePart(int character) {
        return isNameStart(character) || character >= '0' && character <= '9';
    }

    /** The section flag with this letter, or 0. */
    public static long sectionFlag(char letter) {
        int index = FLAG_LETTERS.indexOf(letter);
        return index < 0 ? 0 : FLAGS[index];
    }

    /** The section type with this name, or -1. */
    public static int sectionType(String name) {
        for (int i = 0; i < TYPES.length; i++) {
            if (TYPE_NAMES[i].equals(name)) {
                return TYPES[i];
            }
        }
        return -1;
    }

    /** A symbol's or section's name, in quotes if it needs them. */
    public static String name(String name) {
        boolean plain = !name.isEmpty() && isNameStart(name.charAt(0));
        for (int i = 1; plain && i < name.length(); i++) {
            plain = isNamePart(name.charAt(i));
        }
        return plain
                ? name
                : '"' + name.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n") + '"';
    }

    public static String string(String text) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        return string(bytes, 0, bytes.length);
    }

    /** Bytes as a quoted string. */
    public static String string(byte[] bytes, int start, int end) {
        StringBuilder text = new StringBuilder("\"");
        for (int i = start; i < end; i++) {
            int character = bytes[i] & 0xff;
            if (character == '"' || character == '\\' || character == '\n') {
                text.append('\\').append(character == '\n' ? 'n' : (char) character);
            } else if (character >= ' ' && character < 0x7f) {
                text.append((char) character);
            } else {
                text.append('\\')
                        .append(character >> 6)
                        .append(character >> 3 & 7)
                        .append(character & 7);
            }
        }
        return text.append('"').toString();
    }

    /** The operands of the {@code .section} directive that selects a section. */
    public static String section(Section section, boolean comdat) {
        StringBuilder text = new StringBuilder(name(section.name())).append(",\"");
        long flags = section.flags() | (section.group().isEmpty() ? 0 : Elf.SHF_GROUP);
        for (int i = 0; i < FLAGS.length; i++) {
            text.append((flags & FLAGS[i]) != 0 ? FLAG_LETTERS.substring(i, i + 1) : "");
        }
        String type = "0x" + Integer.toHexString(section.type());
        for (int i = 0; i < TYPES.length; i++) {
            type = TYPES[i] == section.type() ? TYPE_NAMES[i] : type;
        }
        text.append("\",@").append(type);
        if ((flags & Elf.SHF_MERGE) != 0) {
            text.append(',').append(section.entrySize());
        }
        if (!section.group().isEmpty()) {
            text.append(',').append(name(section.group())).append(comdat ? ",comdat" : "");
        }
        return text.toString();
    }

    /** A literal that names a symbol counts from its own address, unless it is a difference or marked as absolute. */
    public static boolean isRelativeLiteral(Expression literal) {
        if (literal instanceof Expression.Binary binary) {
            return binary.operator() != Operator.SUBTRACT
                    && (isRelativeLiteral(binary.left()) || isRelativeLiteral(binary.right()));
        }
        return literal instanceof Symbol
                || literal instanceof Expression.Specified specified
                        && specified.type().isRelativeToPlace()
                || literal instanceof Expression.Unary unary && isRelativeLiteral(unary.operand());
    }

    public static String expression(Expression expression) {
        if (expression instanceof Expression.Constant constant) {
            return Long.toString(constant.value());
        }
        if (expression instanceof Symbol symbol) {
            return name(symbol.name());
        }
        if (expression instanceof Expression.Specified specified) {
            return expression(specified.symbol()) + "@" + specified.type().specifier();
        }
        if (expression instanceof Expression.Unary unary) {
            return unary.operator() + operand(unary.operand());
        }
        if (expression instanceof Expression.Binary binary) {
            boolean subtraction = binary.operator() == Operator.ADD
                    && binary.right() instanceof Expression.Constant constant
                    && constant.value() < 0;
            return operand(binary.left())
                    + (subtraction ? "" : binary.operator().spelling())
                    + operand(binary.right());
        }
        Expression.Call call = (Expression.Call) expression;
        StringBuilder text = new StringBuilder(call.function()).append('(');
        for (int i = 0; i < call.arguments().size(); i++) {
            text.append(i == 0 ? "" : ", ").append(expression(call.arguments().get(i)));
        }
        return text.append(')').toString();
    }

    private static String operand(Expression operand) {
        return operand instanceof Expression.Binary ? "(" + expression(operand) + ")" : expression(operand);
    }
}
