package dev.wavesmith.ir;

/** The callee of a call to inline assembly; the call has its function type. */
public final class InlineAssembly extends IrValue {
    public static final int SIDE_EFFECT = 1;
    public static final int ALIGN_STACK = 2;
    public static final int INTEL_DIALECT = 4;
    public static final int UNWIND = 8;

    private final String text;
    private final String constraints;
    private final int flags;

    public InlineAssembly(String text, String constraints, int flags) {
        super(IrType.PTR);
        this.text = text;
        this.constraints = constraints;
        this.flags = flags;
    }

    public String text() {
        return text;
    }

    public String constraints() {
        return constraints;
    }

    public int flags() {
        return flags;
    }

    public boolean hasSideEffects() {
        return (flags & SIDE_EFFECT) != 0;
    }
}
