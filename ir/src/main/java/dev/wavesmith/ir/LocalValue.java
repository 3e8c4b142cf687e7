package dev.wavesmith.ir;

/** An argument or an instruction: a value that belongs to one function. */
public abstract sealed class LocalValue extends IrValue permits IrArgument, IrInstruction {
    int id = -1;

    LocalValue(IrType type) {
        super(type);
    }

    /** Unique in the function and below {@link IrFunction#valueCount}. Arguments come first. */
    public final int id() {
        return id;
    }

    /** Changes the type in place; the caller keeps the users valid. */
    public final void setType(IrType newType) {
        type = newType;
    }
}
