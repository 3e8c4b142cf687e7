package dev.wavesmith.assembler.emit;

import dev.wavesmith.base.Diagnostic;
import java.util.List;

/** The place in the source to blame for a fault that shows only when the object is finished. */
public interface Origin {
    /** An error there, followed by notes on how the text got there. */
    List<Diagnostic> error(String message);

    /** This place as it is now, if it is one that moves on through a source. */
    default Origin frozen() {
        return this;
    }
}
