package dev.wavesmith.analysis.hazards;

/** The rules that ask for wait states between two instructions. */
interface PairRules {
    /** For how many wait states this instruction can be a danger to an ordinary later one. */
    int reach(int index);

    /** How far this instruction must look back even at ordinary earlier ones. */
    int window(int index);

    /** Tells the {@link Shortfall} what each rule requires between these two. */
    void check(int first, int second);
}
