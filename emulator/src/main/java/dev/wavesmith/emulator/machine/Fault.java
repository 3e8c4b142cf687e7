package dev.wavesmith.emulator.machine;

import dev.wavesmith.emulator.Finding;

/** Ends a launch. Whoever runs the wave knows the instruction, and makes a finding of it. */
public final class Fault extends RuntimeException {
    /** Stands for a lane when the whole wave is at fault. */
    public static final int WHOLE_WAVE = -1;

    private static final long serialVersionUID = 1;

    public final Finding.Kind kind;
    public final int lane;
    public final String detail;

    public Fault(Finding.Kind kind, int lane, String detail) {
        super(detail, null, false, false);
        this.kind = kind;
        this.lane = lane;
        this.detail = detail;
    }

    /** For a form of an instruction that the emulator does not model. */
    public static Fault unsupported(String what) {
        return new Fault(Finding.Kind.UNSUPPORTED_INSTRUCTION, WHOLE_WAVE, "the emulator does not support " + what);
    }
}
