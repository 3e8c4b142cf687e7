package dev.wavesmith.codeobject;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads {@code .debug_info} of DWARF 4 and 5 for the places from which functions were inlined. */
final class InlinedCalls {
    private static final int TAG_INLINED_SUBROUTINE = 0x1d;
    private static final int AT_STMT_LIST = 0x10;
    private static final int AT_LOW_PC = 0x11;
    private static final int AT_HIGH_PC = 0x12;
    private static final int AT_RANGES = 0x55;
    private static final int AT_CALL_COLUMN = 0x57;
    private static final int AT_CALL_FILE = 0x58;
    private static final int AT_CALL_LINE = 0x59;
    private static final int AT_ADDR_BASE = 0x73;
    private static final int AT_RNGLISTS_BASE = 0x74;
    private static final int FORM_ADDR = 0x01;
    private static final int FORM_IMPLICIT_CONST = 0x21;
    private static final int FORM_RNGLISTX = 0x23;

    private record Attribute(int name, int form, long value) {}

    private record Abbreviation(int tag, List<Attribute> attributes) {}

    private final ElfFile elf;
    private final LineTable lines;

    /** The attributes of the unit that is being read. */
    private Map<Integer, Attribute> unit = Map.of();

    InlinedCalls(ElfFile elf, LineTable lines) {
        this.elf = elf;
        this.lines = lines;
    }

    /** The calls that were inlined around an address, the innermost first. */
    List<LineTable.Line> at(long address) {
        List<LineTable.Line> calls = new ArrayList<>();
        try {
            for (ByteBuffer in = section(".debug_info", 0); in.hasRemaining() && calls.isEmpty(); ) {
                int end = in.getInt() + in.position();
                if (end <= in.position()) {
                    break;
                }
                readUnit(in.duplicate().order(ByteOrder.LITTLE_ENDIAN).limit(end), address, calls);
                in.position(end);
            }
        } catch (BufferUnderflowException | IllegalArgumentException | IndexOutOfBoundsException unreadable) {
            // The finding matters more than damaged or unknown debug information.
        }
        return calls;
    }

    private ByteBuffer section(String name, long offset) {
        ElfFile.Section section = elf.section(name);
        return (section == null ? ByteBuffer.allocate(0) : elf.view(section)).position((int) offset);
    }

    private void readUnit(ByteBuffer in, long address, List<LineTable.Line> calls) {
        int version = in.getShort();
        if (version >= 5 && (in.getShort() & 0xff) != 1) {
            return;
        }
        Map<Long, Abbreviation> abbreviations = abbreviations(section(".debug_abbrev", in.getInt()));
        in.position(in.position() + (version >= 5 ? 0 : 1));
        for (boolean isFirst = true; in.hasRemaining(); isFirst = false) {
            Abbreviation abbreviation = abbreviations.get(leb(in));
            if (abbreviation == null) {
                continue;
            }
            Map<Integer, Attribute> entry = new HashMap<>();
            for (Attribute each : abbreviation.attributes) {
                entry.put(each.name, new Attribute(each.name, each.form, read(in, each)));
            }
            unit = isFirst ? entry : unit;
            if (isFirst && !covers(entry, version, address)) {
                return;
            }
            if (abbreviation.tag == TAG_INLINED_SUBROUTINE && covers(entry, version, address)) {
                String file = lines.file(value(unit, AT_STMT_LIST), value(entry, AT_CALL_FILE));
                calls.add(0, new LineTable.Line("", file, value(entry, AT_CALL_LINE), value(entry, AT_CALL_COLUMN)));
            }
        }
    }

    private static Map<Long, Abbreviation> abbreviations(ByteBuffer in) {
        Map<Long, Abbreviation> table = new HashMap<>();
        for (long code = leb(in); code != 0; code = leb(in)) {
            Abbreviation abbreviation = new Abbreviation((int) leb(in), new ArrayList<>());
            in.get();
            for (int name = (int) leb(in), form = (int) leb(in);
                    name != 0;
                    name = (int) leb(in), form = (int) leb(in)) {
                abbreviation.attributes.add(new Attribute(name, form, form == FORM_IMPLICIT_CONST ? leb(in) : 0));
            }
            table.put(code, abbreviation);
        }
        return table;
    }

    /** By the numbers of DW_FORM. Strings and blocks are only passed over. */
    private static long read(ByteBuffer in, Attribute attribute) {
        return switch (attribute.form) {
            case 0x19, FORM_IMPLICIT_CONST -> attribute.value;
            case 0x0b, 0x0c, 0x11, 0x25, 0x29 -> in.get() & 0xff;
            case 0x05, 0x12, 0x26, 0x2a -> in.getChar();
            case 0x27, 0x2b -> in.getChar() | (in.get() & 0xff) << 16;
            case 0x06, 0x0e, 0x10, 0x13, 0x17, 0x1c, 0x1d, 0x1f, 0x28, 0x2c -> in.getInt() & 0xffff_ffffL;
            case FORM_ADDR, 0x07, 0x14, 0x20, 0x24 -> in.getLong();
            case 0x0d, 0x0f, 0x15, 0x1a, 0x1b, 0x22, FORM_RNGLISTX -> leb(in);
            case 0x0a -> skip(in, in.get() & 0xff);
            case 0x03 -> skip(in, in.getChar());
            case 0x04 -> skip(in, in.getInt() & 0xffff_ffffL);
            case 0x09, 0x18 -> skip(in, leb(in));
            case 0x1e -> skip(in, 16);
            case 0x08 -> {
                while (in.get() != 0) {
                    // To the string's end.
                }
                yield 0;
            }
            default -> throw new IllegalArgumentException("form " + attribute.form);
        };
    }

    private static long skip(ByteBuffer in, long count) {
        in.position(count < 0 || count > in.remaining() ? -1 : in.position() + (int) count);
        return 0;
    }

    private static long leb(ByteBuffer in) {
        long value = 0;
        for (int shift = 0, part = 0x80; (part & 0x80) != 0; shift += 7) {
            part = in.get();
            value |= (long) (part & 0x7f) << shift;
        }
        return value;
    }

    private static long value(Map<Integer, Attribute> entry, int name) {
        Attribute attribute = entry.get(name);
        return attribute == null ? 0 : attribute.value;
    }

    private long lowAddress(Map<Integer, Attribute> entry) {
        Attribute low = entry.get(AT_LOW_PC);
        return low == null ? 0 : low.form == FORM_ADDR ? low.value : indexed(low.value);
    }

    private long indexed(long index) {
        return section(".debug_addr", value(unit, AT_ADDR_BASE) + 8 * index).getLong();
    }

    private boolean covers(Map<Integer, Attribute> entry, int version, long address) {
        Attribute ranges = entry.get(AT_RANGES);
        if (ranges == null) {
            return Long.compareUnsigned(address - lowAddress(entry), value(entry, AT_HIGH_PC)) < 0;
        }
        if (version < 5) {
            return inOldList(section(".debug_ranges", ranges.value), address);
        }
        long table = value(unit, AT_RNGLISTS_BASE);
        long offset = ranges.form == FORM_RNGLISTX
                ? table + section(".debug_rnglists", table + 4 * ranges.value).getInt()
                : ranges.value;
        return inList(section(".debug_rnglists", offset), address);
    }

    private boolean inOldList(ByteBuffer in, long address) {
        long base = lowAddress(unit);
        for (long start = in.getLong(), end = in.getLong();
                (start | end) != 0;
                start = in.getLong(), end = in.getLong()) {
            if (start == -1) {
                base = end;
            } else if (address >= base + start && address < base + end) {
                return true;
            }
        }
        return false;
    }

    /** By the numbers of DW_RLE. */
    private boolean inList(ByteBuffer in, long address) {
        long base = lowAddress(unit);
        for (int kind = in.get(); kind != 0; kind = in.get()) {
            long start = kind <= 3 ? indexed(leb(in)) : kind == 4 ? base + leb(in) : in.getLong();
            long end = switch (kind) {
                case 2 -> indexed(leb(in));
                case 3, 7 -> start + leb(in);
                case 4 -> base + leb(in);
                case 6 -> in.getLong();
                default -> start;
            };
            base = kind == 1 || kind == 5 ? start : base;
            if (address >= start && address < end) {
                return true;
            }
        }
        return false;
    }
}
