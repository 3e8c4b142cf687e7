package dev.wavesmith.isa;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The names that one target's assembly text has for numbers of one kind, such as {@code HW_REG_MODE}. */
public final class Symbols {
    /** What the numbers are. */
    public enum Kind {
        HWREG,
        MESSAGE,
        GEOMETRY_OPERATION,
        SYSTEM_OPERATION,
        /** The unified buffer formats of gfx10 and later. */
        FORMAT,
        DATA_FORMAT,
        NUMBER_FORMAT,
        VERSION,
        /** The fields of {@code s_waitcnt_depctr}; the value is the field's mask. */
        DEPENDENCY,
        DELAY,
        SKIP,
        INDEX_MODE,
        DIMENSION,
        EXPORT_TARGET,
        LOAD_HINT,
        STORE_HINT,
        ATOMIC_HINT,
        PARAMETER
    }

    private final List<String> names;
    private final Map<String, Integer> values = new HashMap<>();
    private final Map<Integer, String> printed = new HashMap<>();

    Symbols(Table table, int list, Kind kind) {
        List<String> found = new ArrayList<>();
        for (int at = list + 1; at <= list + table.get(list); at += 3) {
            if (table.get(at) == kind.ordinal()) {
                String name = table.string(table.get(at + 1));
                found.add(name);
                values.put(name, table.get(at + 2));
                printed.putIfAbsent(table.get(at + 2), name);
            }
        }
        names = List.copyOf(found);
    }

    public List<String> names() {
        return names;
    }

    /** The value of a name, or -1. */
    public int value(String name) {
        return values.getOrDefault(name, -1);
    }

    /** The name that is printed for a value, or null. */
    public @Nullable String name(int value) {
        return printed.get(value);
    }
}
