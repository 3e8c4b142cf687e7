package dev.wavesmith.emulator.machine;

import dev.wavesmith.emulator.Finding;
import org.jspecify.annotations.Nullable;

/** A finding, before its positions are put in the user's terms. */
public record Report(
        Finding.Kind kind,
        String detail,
        Position position,
        @Nullable Position other) {}
