package dev.wavesmith.ir;

import org.jspecify.annotations.Nullable;

/** A tuple {@code !{...}}, or a debug-info node such as {@code !DILocation(line: 3)}. Nodes compare by identity. */
public final class MetadataNode implements Metadata {
    private static final String[] NO_NAMES = {};

    private String kind = "";
    private @Nullable Metadata[] operands;
    private String[] fieldNames = NO_NAMES;
    private boolean distinct;

    /** A tuple. */
    public MetadataNode(@Nullable Metadata... operands) {
        this.operands = operands;
    }

    /** Gives the node its contents, which may refer back to it. Unnamed fields have empty names. */
    public void define(String kind, boolean distinct, String[] fieldNames, @Nullable Metadata[] operands) {
        this.kind = kind;
        this.distinct = distinct;
        this.fieldNames = fieldNames;
        this.operands = operands;
    }

    /** Empty for a tuple, else a name such as {@code DILocation}. */
    public String kind() {
        return kind;
    }

    public boolean isDistinct() {
        return distinct;
    }

    public int size() {
        return operands.length;
    }

    /** An operand; null if it is {@code null} or out of range. */
    public @Nullable Metadata get(int index) {
        return index >= 0 && index < operands.length ? operands[index] : null;
    }

    public @Nullable MetadataNode node(int index) {
        return get(index) instanceof MetadataNode node ? node : null;
    }

    public @Nullable String string(int index) {
        return get(index) instanceof Text text ? text.text() : null;
    }

    public @Nullable IrValue value(int index) {
        return get(index) instanceof Value value ? value.value() : null;
    }

    /** An integer operand, zero-extended, or {@code fallback} if the operand is anything else. */
    public long integer(int index, long fallback) {
        if (get(index) instanceof Literal literal) {
            try {
                return Long.parseLong(literal.spelling());
            } catch (NumberFormatException e) {
                return fallback;
            }
        }
        return value(index) instanceof IntConstant constant ? constant.unsignedValue() : fallback;
    }

    public String fieldName(int index) {
        return index < fieldNames.length ? fieldNames[index] : "";
    }

    /** The index of a debug-info node's field, or -1, which the getters treat as absent. */
    public int field(String name) {
        for (int i = 0; i < fieldNames.length; i++) {
            if (fieldNames[i].equals(name)) {
                return i;
            }
        }
        return -1;
    }
}
