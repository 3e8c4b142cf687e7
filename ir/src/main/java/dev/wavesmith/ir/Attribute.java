package dev.wavesmith.ir;

import org.jspecify.annotations.Nullable;

/**
 * One attribute.
 *
 * @param quoted whether it is a string attribute, {@code "name"="value"}
 * @param value a string attribute's value, the number of {@code align 4}, or the text between the parentheses of one
 *     such as {@code memory(read)}; else empty
 * @param type the type in {@code byval(T)} and its kin
 */
public record Attribute(
        String name, boolean quoted, String value, @Nullable IrType type) {
    /** An attribute that is just a keyword. */
    public static Attribute of(String name) {
        return new Attribute(name, false, "", null);
    }

    public static Attribute string(String name, String value) {
        return new Attribute(name, true, value, null);
    }
}
