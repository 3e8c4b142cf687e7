package dev.wavesmith.ir;

/** A node, a string, a wrapped value, or a plain field of a debug-info node. */
public sealed interface Metadata permits MetadataNode, Metadata.Text, Metadata.Value, Metadata.Literal {
    /** {@code !"text"}. */
    record Text(String text) implements Metadata {}

    /** A value inside metadata, such as {@code i32 4}. */
    record Value(IrValue value) implements Metadata {
        @Override
        public IrValue value() {
            return value.resolved();
        }
    }

    /** A number, a keyword or a union of flags in a debug-info node, as written. */
    record Literal(String spelling) implements Metadata {}
}
