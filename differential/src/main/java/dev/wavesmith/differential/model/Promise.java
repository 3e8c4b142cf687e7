package dev.wavesmith.differential.model;

/** What an instruction may say about its operands. It says so only if the evaluation found no case against it. */
public enum Promise {
    INBOUNDS("inbounds ", ""),
    NUW("nuw ", ""),
    NSW("nsw ", ""),
    EXACT("exact ", ""),
    DISJOINT("disjoint ", ""),
    NNEG("nneg ", ""),
    SAMESIGN("samesign ", ""),
    NO_OVERLAP("memcpy", "memmove");

    final String kept;
    final String broken;

    Promise(String kept, String broken) {
        this.kept = kept;
        this.broken = broken;
    }
}
