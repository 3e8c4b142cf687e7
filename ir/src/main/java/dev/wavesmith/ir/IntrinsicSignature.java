package dev.wavesmith.ir;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The types that an intrinsic takes and gives, such as {@code F0(F0,#i32)}. A type is spelled as in a suffix, or is any integer
 * ({@code I}), float ({@code F}) or vector of those, pointer ({@code P}), vector ({@code V}) or type at all ({@code T}). Those
 * with the same digit are one type, and {@code #} marks a constant. {@code *f16} is one or a vector of that, and {@code |} separates choices. {@code ?} leaves all to the code that lowers the call.
 */
public final class IntrinsicSignature {
    static final IntrinsicSignature ANY = new IntrinsicSignature("?");

    private final String text;

    /** The result's, then each parameter's. */
    private final List<String> patterns = new ArrayList<>();

    IntrinsicSignature(String text) {
        this.text = text;
        int open = text.indexOf('(');
        if (open >= 0) {
            patterns.add(text.substring(0, open));
            if (open + 2 < text.length()) {
                Collections.addAll(
                        patterns, text.substring(open + 1, text.length() - 1).split(",", -1));
            }
        }
    }

    public boolean accepts(IrType function) {
        if (patterns.isEmpty()) {
            return true;
        }
        @Nullable IrType[] bound = new IrType[10];
        boolean fits = function.parameterCount() == patterns.size() - 1 && !function.isVariadic();
        for (int i = 0; fits && i < patterns.size(); i++) {
            String pattern = patterns.get(i);
            fits = matches(
                    pattern.startsWith("#") ? pattern.substring(1) : pattern,
                    i == 0 ? function.returnType() : function.parameter(i - 1),
                    bound);
        }
        return fits;
    }

    /** Whether the argument must be a constant. */
    public boolean isImmediate(int parameter) {
        return parameter + 1 < patterns.size() && patterns.get(parameter + 1).startsWith("#");
    }

    private static boolean matches(String pattern, IrType type, @Nullable IrType[] bound) {
        char first = pattern.charAt(0);
        int bar = pattern.indexOf('|');
        if (bar >= 0) {
            return matches(pattern.substring(0, bar), type, bound) || matches(pattern.substring(bar + 1), type, bound);
        }
        if (first == '*') {
            return matches(pattern.substring(1), type.scalar(), bound);
        }
        if (first == '{') {
            String[] members = pattern.substring(1, pattern.length() - 1).split(",", -1);
            boolean fits = type.isStruct() && type.count() == members.length;
            for (int i = 0; fits && i < members.length; i++) {
                fits = matches(members[i], type.member(i), bound);
            }
            return fits;
        }
        if (!Character.isUpperCase(first)) {
            return pattern.equals(IntrinsicNames.suffix(type));
        }
        if (pattern.length() > 1) {
            int slot = pattern.charAt(1) - '0';
            if (bound[slot] != null && bound[slot] != type) {
                return false;
            }
            bound[slot] = type;
        }
        return switch (first) {
            case 'I' -> type.scalar().isInteger();
            case 'F' -> type.scalar().isFloatingPoint();
            case 'P' -> type.isPointer();
            case 'V' -> type.isVector();
            default -> true;
        };
    }

    @Override
    public String toString() {
        return text;
    }
}
