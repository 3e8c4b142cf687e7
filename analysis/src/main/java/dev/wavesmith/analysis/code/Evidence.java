package dev.wavesmith.analysis.code;

/** How sure it is that code which breaks a rule is wrong, from the surest down. The compiler heeds all three. */
public enum Evidence {
    /** A measurement, a manual or a known erratum says so, and no code that AMD ships shows otherwise. */
    WRONG,
    /** It turns on something that the code does not show, such as an address, a path or a mode of the driver. */
    UNDECIDED,
    /** Only llc avoids it. */
    CAUTION
}
