package dev.wavesmith.emulator;

/** A launch that cannot start: its sizes or arguments do not suit the kernel, or the target is not emulated. */
public final class LaunchException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public LaunchException(String message) {
        super(message);
    }
}
