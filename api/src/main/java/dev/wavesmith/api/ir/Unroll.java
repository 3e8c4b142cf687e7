package dev.wavesmith.api.ir;

import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.Metadata;
import dev.wavesmith.ir.MetadataNode;

/** How far a compiler {@linkplain dev.wavesmith.api.GpuCompiler#withOptimization that optimises} should unroll a loop. */
public final class Unroll {
    /** As it sees fit. */
    public static final Unroll AUTOMATIC = new Unroll("", 0);

    /** Not at all. */
    public static final Unroll NEVER = new Unroll("llvm.loop.unroll.disable", 0);

    /** Wholly, if the number of rounds is a constant. */
    public static final Unroll FULLY = new Unroll("llvm.loop.unroll.full", 0);

    private static final int MOST_COPIES = 64;

    private final String hint;
    private final int copies;

    private Unroll(String hint, int copies) {
        this.hint = hint;
        this.copies = copies;
    }

    /** Asks for 1 to 64 copies of the loop's body. */
    public static Unroll times(int copies) {
        if (copies < 1 || copies > MOST_COPIES) {
            throw new IllegalArgumentException("a loop is unrolled 1 to " + MOST_COPIES + " times, not " + copies);
        }
        return copies == 1 ? NEVER : new Unroll("llvm.loop.unroll.count", copies);
    }

    void attachTo(IrInstruction backEdge) {
        if (!hint.isEmpty()) {
            Metadata name = new Metadata.Text(hint);
            MetadataNode request =
                    copies == 0 ? new MetadataNode(name) : new MetadataNode(name, Symbols.number(copies));
            MetadataNode loop = new MetadataNode();
            loop.define("", true, new String[0], new Metadata[] {loop, request});
            backEdge.setMetadata("llvm.loop", loop);
        }
    }
}
