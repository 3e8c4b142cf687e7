package dev.wavesmith.emulator.machine;

/** What one instruction does, with its operands and modifiers bound. Immutable: all threads share it. */
public interface Operation {
    Operation NOTHING = wave -> {};

    void execute(Wave wave);
}
