package dev.wavesmith.filecheck.pattern;

import dev.wavesmith.filecheck.text.SyntaxException;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The values of the variables during one check. */
public final class Variables {
    private final Map<String, String> strings = new HashMap<>();
    private final Map<String, BigInteger> numbers = new HashMap<>();

    @Nullable
    String string(String name) {
        return strings.get(name);
    }

    @Nullable
    BigInteger number(String name) {
        return numbers.get(name);
    }

    void set(String name, String value) {
        strings.put(name, value);
    }

    void set(String name, BigInteger value) {
        numbers.put(name, value);
    }

    /** Forgets every variable whose name does not start with {@code $}. */
    public void clearLocals() {
        clearLocals(strings);
        clearLocals(numbers);
    }

    private static void clearLocals(Map<String, ?> values) {
        for (Iterator<String> names = values.keySet().iterator(); names.hasNext(); ) {
            if (!names.next().startsWith("$")) {
                names.remove();
            }
        }
    }

    static SyntaxException undefined(int offset, String name) {
        return new SyntaxException(offset, "undefined variable: " + name);
    }
}
