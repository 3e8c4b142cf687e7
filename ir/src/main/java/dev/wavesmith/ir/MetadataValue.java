package dev.wavesmith.ir;

import org.jspecify.annotations.Nullable;

/** Metadata as an argument of a call, such as the register's name in {@code llvm.read_register}. */
public final class MetadataValue extends IrValue {
    private final Metadata metadata;

    public MetadataValue(Metadata metadata) {
        super(IrType.METADATA);
        this.metadata = metadata;
    }

    public Metadata metadata() {
        return metadata;
    }

    /** The text of {@code !"text"} or {@code !{!"text"}}, else null. */
    public @Nullable String string() {
        if (metadata instanceof MetadataNode node) {
            return node.string(0);
        }
        return metadata instanceof Metadata.Text text ? text.text() : null;
    }

    /** The name that a call gives as its first argument, as {@code !{!"name"}}; else null. */
    public static @Nullable String nameIn(IrInstruction call) {
        return call.argumentCount() > 0
                        && call.operand(0) instanceof MetadataValue value
                        && value.metadata instanceof MetadataNode node
                        && node.size() == 1
                ? node.string(0)
                : null;
    }
}
