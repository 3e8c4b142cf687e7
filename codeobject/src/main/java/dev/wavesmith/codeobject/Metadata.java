package dev.wavesmith.codeobject;

import dev.wavesmith.base.ByteSink;
import dev.wavesmith.codeobject.metadata.MessagePackCodec;
import dev.wavesmith.codeobject.metadata.YamlPrinter;
import dev.wavesmith.codeobject.metadata.YamlReader;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A node of a code object's metadata: MessagePack in the file, YAML in assembly. */
public sealed interface Metadata {
    /** Decodes a note's description, and throws {@link IllegalArgumentException} if it is malformed. */
    static Metadata fromMessagePack(byte[] bytes) {
        return MessagePackCodec.decode(bytes);
    }

    default byte[] toMessagePack() {
        return MessagePackCodec.encode(this);
    }

    /** Reads a YAML document, and throws {@link MetadataException} if it is malformed. */
    static Metadata fromYaml(String text) {
        return YamlReader.read(text);
    }

    /** Appends this as a YAML document, from {@code ---} to {@code ...}. */
    default void printYaml(ByteSink out) {
        YamlPrinter.print(this, out);
    }

    /** The absent value. */
    record Nil() implements Metadata {}

    /** A boolean. */
    record Flag(boolean value) implements Metadata {}

    /** An integer. With {@code unsigned}, a negative {@code value} stands for one of 2^63 or more. */
    record Int(long value, boolean unsigned) implements Metadata {
        public Int(long value) {
            this(value, value >= 0);
        }
    }

    /** A floating-point number. */
    record Real(double value) implements Metadata {}

    /** A string. */
    record Text(String value) implements Metadata {}

    /** A list. */
    record Sequence(List<Metadata> items) implements Metadata {
        public static Sequence ofInts(long... values) {
            Metadata[] items = new Metadata[values.length];
            for (int i = 0; i < values.length; i++) {
                items[i] = new Int(values[i]);
            }
            return new Sequence(List.of(items));
        }
    }

    /** A map whose keys are integers or strings. They are kept sorted, which is the order LLVM writes them in. */
    final class Mapping implements Metadata {
        private final SortedMap<Metadata, Metadata> entries = new TreeMap<>(new KeyOrder());

        public Mapping put(Metadata key, Metadata value) {
            if (!(key instanceof Text || key instanceof Int)) {
                throw new IllegalArgumentException("a key must be a string or an integer");
            }
            entries.put(key, value);
            return this;
        }

        public Mapping put(String key, Metadata value) {
            return put(new Text(key), value);
        }

        public Mapping put(String key, String value) {
            return put(key, new Text(value));
        }

        public Mapping put(String key, long value) {
            return put(key, new Int(value));
        }

        public Mapping put(String key, boolean value) {
            return put(key, new Flag(value));
        }

        public Mapping put(String key, List<? extends Metadata> items) {
            return put(key, new Sequence(List.copyOf(items)));
        }

        public Map<Metadata, Metadata> entries() {
            return Collections.unmodifiableMap(entries);
        }

        public @Nullable Metadata get(String key) {
            return entries.get(new Text(key));
        }

        /** The integer under this key, or {@code otherwise} if there is none. */
        public long integer(String key, long otherwise) {
            return get(key) instanceof Int number ? number.value() : otherwise;
        }

        /** The string under this key; empty if there is none. */
        public String text(String key) {
            return get(key) instanceof Text text ? text.value() : "";
        }

        public boolean flag(String key) {
            return get(key) instanceof Flag flag && flag.value();
        }

        /** The list under this key; empty if there is none. */
        public List<Metadata> list(String key) {
            return get(key) instanceof Sequence sequence ? sequence.items() : List.of();
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Mapping mapping && entries.equals(mapping.entries);
        }

        @Override
        public int hashCode() {
            return entries.hashCode();
        }

        @Override
        public String toString() {
            return entries.toString();
        }

        private static final class KeyOrder implements Comparator<Metadata> {
            @Override
            public int compare(Metadata left, Metadata right) {
                if (left instanceof Text leftText) {
                    return right instanceof Text rightText ? leftText.value().compareTo(rightText.value()) : 1;
                }
                return right instanceof Int number ? Long.compare(((Int) left).value(), number.value()) : -1;
            }
        }
    }
}
