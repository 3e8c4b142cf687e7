package dev.wavesmith.ir.support;

import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;

/** Stands for a value that is used before its definition, which then replaces it. */
public final class Placeholder extends IrValue {
    private final int offset;

    public Placeholder(IrType type, int offset) {
        super(type);
        this.offset = offset;
    }

    /** Where the value is first used. */
    public int offset() {
        return offset;
    }
}
