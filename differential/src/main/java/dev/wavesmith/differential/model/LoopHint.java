package dev.wavesmith.differential.model;

/** What a loop's metadata asks of an optimiser. */
public enum LoopHint {
    NONE(""),
    UNROLL_THREE_TIMES(", !llvm.loop !0"),
    DO_NOT_UNROLL(", !llvm.loop !1"),
    UNROLL(", !llvm.loop !2");

    public static final String DEFINITIONS = """
            !0 = distinct !{!0, !{!"llvm.loop.unroll.count", i32 3}}
            !1 = distinct !{!1, !{!"llvm.loop.unroll.disable"}}
            !2 = distinct !{!2, !{!"llvm.loop.unroll.enable"}}
            """;

    final String attachment;

    LoopHint(String attachment) {
        this.attachment = attachment;
    }
}
