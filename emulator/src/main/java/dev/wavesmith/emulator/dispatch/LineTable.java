package dev.wavesmith.emulator.dispatch;

import dev.wavesmith.codeobject.ElfFile;
import java.io.ByteArrayOutputStream;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** Finds source lines in DWARF line tables, of versions 2 to 5. What cannot be read has no line. */
final class LineTable {
    private static final int CONTENT_PATH = 1;
    private static final int CONTENT_DIRECTORY = 2;
    private static final int FORM_UNSIGNED = 0x0f;

    private final ElfFile elf;
    private ByteBuffer in = ByteBuffer.allocate(0);

    LineTable(ElfFile elf) {
        this.elf = elf;
    }

    /** {@code file:line:column}, or the empty string. */
    String find(long address) {
        try {
            in = section(".debug_line");
            while (in.hasRemaining()) {
                int end = in.getInt() + in.position();
                if (end <= in.position()) {
                    break;
                }
                String line = searchUnit(address, end);
                if (!line.isEmpty()) {
                    return line;
                }
                in.position(end);
            }
        } catch (BufferUnderflowException
                | IllegalArgumentException
                | IndexOutOfBoundsException
                | ArithmeticException malformed) {
            return "";
        }
        return "";
    }

    private ByteBuffer section(String name) {
        ElfFile.Section section = elf.section(name);
        return section == null
                ? ByteBuffer.allocate(0)
                : elf.view(section).slice().order(ByteOrder.LITTLE_ENDIAN);
    }

    private String searchUnit(long wanted, int end) {
        int version = in.getShort();
        skip(version >= 5 ? 2 : 0);
        int program = in.getInt() + in.position();
        int instructionSize = unsignedByte();
        skip(version >= 4 ? 2 : 1);
        int lineBase = in.get();
        int lineRange = unsignedByte();
        byte[] operandCounts = new byte[Math.max(1, unsignedByte()) - 1];
        in.get(operandCounts);
        List<String> files = version >= 5 ? filesOfVersion5() : filesBeforeVersion5();
        in.position(program);
        Row row = new Row();
        Row previous = null;
        while (in.position() < end) {
            int opcode = unsignedByte();
            boolean endsSequence = false;
            int special = opcode - operandCounts.length - 1;
            if (special >= 0) {
                row.address += (long) (special / lineRange) * instructionSize;
                row.line += lineBase + special % lineRange;
            } else if (opcode == 0) {
                endsSequence = extended(row);
            } else if (opcode == 8) {
                row.address += (long) ((254 - operandCounts.length) / lineRange) * instructionSize;
            } else {
                standard(opcode, row, instructionSize, operandCounts[opcode - 1]);
            }
            if (special >= 0 || opcode == 1 || endsSequence) {
                if (previous != null && previous.address <= wanted && wanted < row.address) {
                    return previous.line == 0
                            ? ""
                            : files.get((int) previous.file) + ":" + previous.line + ":" + previous.column;
                }
                previous = endsSequence ? null : row.copy();
                row = endsSequence ? new Row() : row;
            }
        }
        return "";
    }

    /** Returns whether it ends a sequence. */
    private boolean extended(Row row) {
        int length = (int) number(false);
        int next = in.position() + Math.max(1, length);
        int opcode = unsignedByte();
        if (opcode == 2) {
            row.address = in.getLong();
        }
        in.position(next);
        return opcode == 1;
    }

    private void standard(int opcode, Row row, int instructionSize, int operands) {
        switch (opcode) {
            case 2 -> row.address += number(false) * instructionSize;
            case 3 -> row.line += number(true);
            case 4 -> row.file = number(false);
            case 5 -> row.column = number(false);
            case 9 -> row.address += in.getShort() & 0xffff;
            default -> {
                for (int i = 0; i < operands; i++) {
                    number(false);
                }
            }
        }
    }

    private List<String> filesBeforeVersion5() {
        List<String> directories = new ArrayList<>(List.of(""));
        for (String directory = text(in); !directory.isEmpty(); directory = text(in)) {
            directories.add(directory);
        }
        List<String> files = new ArrayList<>(List.of(""));
        for (String name = text(in); !name.isEmpty(); name = text(in)) {
            files.add(path(directories, number(false), name));
            number(false);
            number(false);
        }
        return files;
    }

    private List<String> filesOfVersion5() {
        return entries(entries(List.of()));
    }

    /** Directory 0 is where the compiler ran, so a name is left relative to that. */
    private static String path(List<String> directories, long directory, String name) {
        return directory <= 0 || directory >= directories.size() || name.startsWith("/")
                ? name
                : directories.get((int) directory) + "/" + name;
    }

    private List<String> entries(List<String> directories) {
        long[] layout = new long[2 * unsignedByte()];
        for (int i = 0; i < layout.length; i++) {
            layout[i] = number(false);
        }
        List<String> paths = new ArrayList<>();
        for (long count = number(false); count > 0 && layout.length > 0; count--) {
            String name = "";
            long directory = 0;
            for (int i = 0; i < layout.length; i += 2) {
                if (layout[i] == CONTENT_DIRECTORY && layout[i + 1] == FORM_UNSIGNED) {
                    directory = number(false);
                } else {
                    String value = form((int) layout[i + 1]);
                    name = layout[i] == CONTENT_PATH ? value : name;
                }
            }
            paths.add(path(directories, directory, name));
        }
        return paths;
    }

    /** Reads a value of a DW_FORM, and returns it if it is a string. */
    private String form(int form) {
        switch (form) {
            case 0x08 -> {
                return text(in);
            }
            case 0x0e, 0x1f -> {
                return text(
                        section(form == 0x0e ? ".debug_str" : ".debug_line_str").position(in.getInt()));
            }
            case FORM_UNSIGNED -> number(false);
            case 0x0b -> skip(1);
            case 0x05 -> skip(2);
            case 0x06 -> skip(4);
            case 0x07 -> skip(8);
            case 0x1e -> skip(16);
            default -> throw new IllegalArgumentException("form " + form);
        }
        return "";
    }

    private static String text(ByteBuffer from) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        for (byte next = from.get(); next != 0; next = from.get()) {
            bytes.write(next);
        }
        return bytes.toString(StandardCharsets.UTF_8);
    }

    /** A LEB128 number. */
    private long number(boolean signed) {
        long value = 0;
        int shift = 0;
        int next;
        do {
            next = unsignedByte();
            value |= (long) (next & 0x7f) << shift;
            shift += 7;
        } while (next >= 0x80);
        return signed && shift < 64 ? value << -shift >> -shift : value;
    }

    private int unsignedByte() {
        return in.get() & 0xff;
    }

    private void skip(int bytes) {
        in.position(in.position() + bytes);
    }

    private static final class Row {
        long address;
        long file = 1;
        long line = 1;
        long column;

        Row copy() {
            Row copy = new Row();
            copy.address = address;
            copy.file = file;
            copy.line = line;
            copy.column = column;
            return copy;
        }
    }
}
