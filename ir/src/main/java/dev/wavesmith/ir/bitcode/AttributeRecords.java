package dev.wavesmith.ir.bitcode;

import dev.wavesmith.ir.Attribute;
import dev.wavesmith.ir.AttributeList;
import dev.wavesmith.ir.Attributes;
import dev.wavesmith.ir.IrType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads attributes into the form that they have in text. Hints that code generation never reads are dropped. */
final class AttributeRecords {
    private static final int KEYWORD = 0;
    private static final int INTEGER = 1;
    private static final int STRING = 3;
    private static final int STRING_WITH_VALUE = 4;
    private static final int TYPE_OMITTED = 5;
    private static final int TYPE = 6;
    private static final int RANGE = 7;
    private static final int RANGE_LIST = 8;
    private static final long FUNCTION_INDEX = 0xFFFFFFFFL;
    private static final int MOST_PARAMETERS = 1 << 20;

    /** The keyword of each code from 0, with a dash for those that are dropped. */
    private static final List<String> KEYWORDS =
            List.of(("- align alwaysinline byval inlinehint inreg minsize naked nest noalias"
                            + " nobuiltin nocapture noduplicate noimplicitfloat noinline nonlazybind noredzone noreturn nounwind optsize"
                            + " readnone readonly returned returns_twice signext alignstack ssp sspreq sspstrong sret"
                            + " sanitize_address sanitize_thread sanitize_memory - zeroext builtin cold optnone inalloca nonnull"
                            + " jumptable dereferenceable dereferenceable_or_null convergent safestack - swiftself swifterror norecurse -"
                            + " - - writeonly speculatable strictfp sanitize_hwaddress nocf_check optforfuzzing shadowcallstack speculative_load_hardening"
                            + " immarg willreturn nofree nosync sanitize_memtag preallocated nomerge null_pointer_is_valid noundef byref"
                            + " mustprogress nocallback hot noprofile - swiftasync nosanitize_coverage elementtype disable_sanitizer_instrumentation nosanitize_bounds"
                            + " allocalign allocptr - presplitcoroutine fn_ret_thunk_extern skipprofile memory nofpclass optdebug writable"
                            + " - dead_on_unwind range - - - - - - noext"
                            + " nodivergencesource - captures dead_on_return - nocreateundeforpoison")
                    .split(" ", -1));

    /** Attributes for the function, its result (0) or a parameter (from 1). */
    private record Group(long index, Attributes attributes) {}

    private final Bitstream in;
    private final TypeRecords types;
    private final Map<Long, Group> groups = new HashMap<>();
    private final List<AttributeList> lists = new ArrayList<>();

    AttributeRecords(Bitstream in, TypeRecords types) {
        this.in = in;
        this.types = types;
    }

    /** The list that the next field names. */
    AttributeList next() {
        return in.optionalEntryOf(lists, AttributeList.NONE);
    }

    void readGroups() {
        in.enterBlock();
        while (in.nextRecord()) {
            long id = in.field();
            long index = in.field();
            List<Attribute> attributes = new ArrayList<>();
            while (in.fieldsLeft() > 0) {
                Attribute attribute = attribute();
                if (attribute != null) {
                    attributes.add(attribute);
                }
            }
            groups.put(id, new Group(index, Attributes.of(attributes)));
        }
    }

    void readLists() {
        in.enterBlock();
        while (in.nextRecord()) {
            AttributeList list = AttributeList.NONE;
            long longest = 0;
            while (in.fieldsLeft() > 0) {
                Group group = groups.get(in.field());
                if (group == null
                        || group.index != FUNCTION_INDEX && Long.compareUnsigned(group.index, MOST_PARAMETERS) > 0) {
                    throw in.malformed("unknown attribute group");
                }
                longest = Math.max(longest, group.index == FUNCTION_INDEX ? 0 : group.index);
                in.charge(longest);
                if (group.index == FUNCTION_INDEX) {
                    list = list.withFunction(group.attributes);
                } else {
                    list = group.index == 0
                            ? list.withResult(group.attributes)
                            : list.withParameter((int) group.index - 1, group.attributes);
                }
            }
            lists.add(list);
        }
    }

    private @Nullable Attribute attribute() {
        int form = (int) in.field();
        if (form == STRING || form == STRING_WITH_VALUE) {
            return Attribute.string(in.textUntilZero(), form == STRING ? "" : in.textUntilZero());
        }
        long code = in.field();
        String name = code >= 0 && code < KEYWORDS.size() ? KEYWORDS.get((int) code) : "-";
        IrType type = form == TYPE ? types.next() : null;
        String value = switch (form) {
            case KEYWORD, TYPE, TYPE_OMITTED -> "";
            case INTEGER -> integerValue(name, in.field());
            case RANGE -> range(in, in.field());
            case RANGE_LIST -> skipRangeList();
            default -> throw in.unsupported("the attribute with bitcode " + code);
        };
        return value == null || name.equals("-") ? null : new Attribute(name, false, value, type);
    }

    private @Nullable String integerValue(String name, long value) {
        if (name.equals("align") && (Long.bitCount(value) != 1 || value < 0)) {
            throw in.malformed("alignment is not a power of two");
        }
        return switch (name) {
            case "memory" -> memoryEffects(value);
            case "nofpclass" -> floatClasses(value);
            case "captures" -> value == 0 ? "none" : null;
            default -> Long.toString(value);
        };
    }

    /** Two bits for each kind of memory. The version in the top byte says whether errno is one of them. */
    private static String memoryEffects(long value) {
        List<String> access = List.of("none", "read", "write", "readwrite");
        int bits = (int) value;
        boolean hasErrno = value >>> 56 > 0;
        int other = bits >> (hasErrno ? 6 : 4) & 3;
        StringBuilder text = new StringBuilder(access.get(other));
        List<String> kinds = List.of("argmem", "inaccessiblemem", "errnomem");
        for (int i = 0; i < kinds.size(); i++) {
            if ((bits >> 2 * i & 3) != other) {
                text.append(", ").append(kinds.get(i)).append(": ").append(access.get(bits >> 2 * i & 3));
            }
        }
        return text.toString();
    }

    private static String floatClasses(long mask) {
        List<String> names = List.of(
                "nan", "inf", "snan", "qnan", "ninf", "nnorm", "nsub", "nzero", "pzero", "psub", "pnorm", "pinf");
        List<String> found = new ArrayList<>();
        long rest = mask;
        for (int i = 0; i < names.size(); i++) {
            long bits = i == 0 ? 0x3 : i == 1 ? 0x204 : 1L << i - 2;
            if ((rest & bits) == bits) {
                found.add(names.get(i));
                rest &= ~bits;
            }
        }
        return String.join(" ", found);
    }

    /** Reads the bounds of a range; null if they are wider than 64 bits. */
    static @Nullable String range(Bitstream in, long width) {
        if (width <= 64) {
            return "i" + width + " " + in.signedField() + ", " + in.signedField();
        }
        long counts = in.field();
        for (long words = (counts >>> 32) + (counts & 0xFFFFFFFFL); words > 0; words--) {
            in.field();
        }
        return null;
    }

    private @Nullable String skipRangeList() {
        long count = in.field();
        for (long width = in.field(); count > 0; count--) {
            range(in, width);
        }
        return null;
    }
}
