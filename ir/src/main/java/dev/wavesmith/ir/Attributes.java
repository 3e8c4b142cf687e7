package dev.wavesmith.ir;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The immutable set of attributes of a function, a parameter or a result. */
public final class Attributes {
    public static final Attributes NONE = new Attributes(new Attribute[0]);

    private final Attribute[] attributes;

    private Attributes(Attribute[] attributes) {
        this.attributes = attributes;
    }

    public static Attributes of(List<Attribute> attributes) {
        return attributes.isEmpty() ? NONE : new Attributes(attributes.toArray(NONE.attributes));
    }

    public int size() {
        return attributes.length;
    }

    public Attribute get(int index) {
        return attributes[index];
    }

    /** The last attribute of this name, keyword or string alike. */
    public @Nullable Attribute find(String name) {
        int hash = name.hashCode();
        for (int i = attributes.length - 1; i >= 0; i--) {
            String candidate = attributes[i].name();
            if (candidate.hashCode() == hash && candidate.equals(name)) {
                return attributes[i];
            }
        }
        return null;
    }

    public boolean has(String name) {
        return find(name) != null;
    }

    /** See {@link Attribute#value}; null if the attribute is absent. */
    public @Nullable String value(String name) {
        Attribute found = find(name);
        return found == null ? null : found.value();
    }

    /** The attribute's value as a number, or {@code fallback} if it is absent or not a number. */
    public long integer(String name, long fallback) {
        String text = value(name);
        try {
            if (text == null) {
                return fallback;
            }
            return text.startsWith("0x") ? Long.parseLong(text.substring(2), 16) : Long.parseLong(text.trim());
        } catch (NumberFormatException e) {
            return fallback;
        }
    }

    public @Nullable IrType type(String name) {
        Attribute found = find(name);
        return found == null ? null : found.type();
    }

    /** Whether these function attributes allow a write to memory. */
    public boolean mayWriteMemory() {
        String effects = value("memory");
        return effects != null ? effects.contains("write") : !has("readnone") && !has("readonly");
    }

    public Attributes with(Attribute attribute) {
        Attribute[] others = without(attribute.name()).attributes;
        Attribute[] all = Arrays.copyOf(others, others.length + 1);
        all[others.length] = attribute;
        return new Attributes(all);
    }

    public Attributes without(String name) {
        if (!has(name)) {
            return this;
        }
        List<Attribute> kept = new ArrayList<>();
        for (Attribute attribute : attributes) {
            if (!attribute.name().equals(name)) {
                kept.add(attribute);
            }
        }
        return of(kept);
    }
}
