package dev.wavesmith.compiler.graph;

/** A float comparison is the set of outcomes for which it is true. */
public final class FloatRelation {
    public static final int EQUAL = 1;
    public static final int GREATER = 2;
    public static final int LESS = 4;
    public static final int UNORDERED = 8;
    public static final int ALWAYS = 15;

    private FloatRelation() {}
}
