package dev.wavesmith.base;

import java.util.List;

/** Input that is malformed or unsupported. Commands print its diagnostics, never its stack trace. */
public final class InputException extends RuntimeException {
    private final List<Diagnostic> diagnostics;

    public InputException(Diagnostic diagnostic) {
        this(List.of(diagnostic));
    }

    public InputException(List<Diagnostic> diagnostics) {
        super(diagnostics.get(0).render().stripTrailing());
        this.diagnostics = List.copyOf(diagnostics);
    }

    public List<Diagnostic> diagnostics() {
        return diagnostics;
    }
}
