package dev.wavesmith.api.ir;

/** The work-items for which an access is atomic, and with which it or a fence synchronises. */
public enum MemoryScope {
    /** Those of one wave. */
    WAVE("wavefront"),
    /** Those of one workgroup. */
    WORKGROUP("workgroup"),
    /** Those of one GPU. */
    DEVICE("agent"),
    /** Those of all GPUs, and the host. */
    SYSTEM("");

    final String spelling;

    MemoryScope(String spelling) {
        this.spelling = spelling;
    }
}
