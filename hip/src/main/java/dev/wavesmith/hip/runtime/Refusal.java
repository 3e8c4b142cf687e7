package dev.wavesmith.hip.runtime;

/** Ends a call with an error code. */
public final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    public final Status status;

    Refusal(Status status) {
        super(status.name(), null, false, false);
        this.status = status;
    }
}
