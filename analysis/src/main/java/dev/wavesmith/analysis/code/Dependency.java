package dev.wavesmith.analysis.code;

import dev.wavesmith.isa.Key;

/** The fields of {@code s_waitcnt_depctr}, as masks. A field that is zero waits until its counter drains. */
public final class Dependency {
    /** {@code sa_sdst}: scalar instructions have written their results. */
    public static final int SALU_RESULTS = 0x0001;
    /** {@code va_vcc}: vector instructions have written VCC. */
    public static final int VALU_VCC = 0x0002;
    /** {@code vm_vsrc}: memory instructions have read their sources. */
    public static final int MEMORY_SOURCES = 0x001c;
    /** {@code va_sdst}: vector instructions have written their SGPRs. */
    public static final int VALU_SGPRS = 0x0e00;
    /** {@code va_vdst}: vector instructions have written their VGPRs. */
    public static final int VALU_VGPRS = 0xf000;

    /** Every field that gfx12 has. */
    public static final int ALL = 0xff9f;

    private Dependency() {}

    /** The count that the instruction at an index waits for in a field, which is at its greatest if it does not. */
    public static int count(Code code, int index, int field) {
        int value = code.is(index, Facts.DEPENDENCY_WAIT)
                ? code.immediate(index)
                : code.is(index, Key.S_WAIT_IDLE) ? 0 : -1;
        return (value & field) >> Integer.numberOfTrailingZeros(field);
    }

    /** Whether the instruction at an index waits for a field to drain. */
    public static boolean drains(Code code, int index, int field) {
        return code.is(index, Facts.DEPENDENCY_WAIT) && (code.immediate(index) & field) == 0;
    }
}
