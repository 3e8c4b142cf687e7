package dev.wavesmith.api;

import dev.wavesmith.base.InputException;
import java.util.List;

/** Input that is malformed or unsupported, or a kernel that could not be run to its end. */
public final class WavesmithException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** The errors, with any warnings and notes among them. */
    private final List<Diagnostic> diagnostics;

    WavesmithException(InputException refusal) {
        super(refusal.getMessage(), refusal.getCause());
        diagnostics = Diagnostic.ofAll(refusal.diagnostics());
    }

    WavesmithException(String file, String message) {
        this(new InputException(dev.wavesmith.base.Diagnostic.error(file, message)));
    }

    /** Returns the errors in the order in which they were found, with any warnings and notes among them. Never empty. */
    public List<Diagnostic> diagnostics() {
        return diagnostics;
    }
}
