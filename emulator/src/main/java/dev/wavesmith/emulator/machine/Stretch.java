package dev.wavesmith.emulator.machine;

import java.util.List;

/** A run of steps in which only the last can jump or stop the wave. All threads share it. */
public interface Stretch {
    int LONGEST = 256;

    /** Dense within a kernel. */
    int id();

    List<Step> steps();
}
