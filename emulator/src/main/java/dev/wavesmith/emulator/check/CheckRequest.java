package dev.wavesmith.emulator.check;

import dev.wavesmith.emulator.Guard;
import dev.wavesmith.emulator.Touch;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The settings of a launch that only its checks need. {@link dev.wavesmith.emulator.Launch} documents them. */
public record CheckRequest(
        boolean acrossAgents, List<Guard> guards, @Nullable Consumer<Touch> touches) {}
