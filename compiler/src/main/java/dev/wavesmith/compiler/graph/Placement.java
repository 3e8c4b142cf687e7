package dev.wavesmith.compiler.graph;

/** Where the result of an instruction that the source names outright is held. */
public enum Placement {
    /** In SGPRs, whatever the inputs are. */
    SCALAR,
    /** In SGPRs if all the inputs are. */
    LIKE_INPUTS,
    /** In VGPRs, and alike in all lanes if the inputs are. */
    VECTOR,
    /** In VGPRs, or a lane mask, and lanes may disagree. */
    PER_LANE;

    /** A node's detail that decides its placement. */
    public interface Source {
        Placement placement();
    }
}
