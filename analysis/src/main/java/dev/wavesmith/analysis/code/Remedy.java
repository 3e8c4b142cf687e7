package dev.wavesmith.analysis.code;

/** A kind of instruction that mends a broken rule. Each comes with an amount. */
public enum Remedy {
    /** The amount is a counter times 256, plus the count. */
    COUNTER_WAIT,
    /** The amount is the number of wait states. */
    WAIT_STATES,
    /** The amount has the bits of the {@link Dependency} fields that must drain. */
    DEPENDENCY_WAIT,
    /** The amount is how many. */
    VECTOR_NOP,
    /** A wait for all that the wave has started. */
    IDLE_WAIT,
    /** The amount is the new setting of the VGPR banks. */
    BANKS,
    /** The amount is the wave's new priority. */
    PRIORITY,
    /** A wait for all exports that keeps its place among the other remedies. */
    EXPORT_WAIT,
    /** A move of the VGPR that the amount names to itself, for where {@code v_nop} does not count. */
    VECTOR_MOVE,
    /** A scalar move that changes nothing. */
    SCALAR_MOVE,
    /** A move of VCC to itself, which recomputes VCCZ. */
    REFRESH_VCCZ;

    static final Remedy[] ALL = values();
}
