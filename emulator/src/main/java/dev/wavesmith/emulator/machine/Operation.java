package dev.wavesmith.emulator.machine;

/** What one instruction does, with its operands and modifiers bound. Immutable: all threads share it. */
public interface Operation {
    Operation NOTHING = wave -> {};

    /** A vector instruction while VSKIP is set. It is not issued, so no counter or observer knows of it. */
    Operation SKIPPED = wave -> {};

    void execute(Wave wave);
}
