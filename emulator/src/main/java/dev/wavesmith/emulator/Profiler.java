package dev.wavesmith.emulator;

import dev.wavesmith.emulator.profile.KernelTally;
import dev.wavesmith.emulator.profile.Tallies;
import java.util.ArrayList;
import java.util.List;

/** Adds up the launches that it is {@linkplain Launch#profile given to}, kernel by kernel. Threads may share it. */
public final class Profiler {
    final Tallies tallies = new Tallies();
    private final SourceLines otherLines;

    public Profiler() {
        this(SourceLines.NONE);
    }

    public Profiler(SourceLines otherLines) {
        this.otherLines = otherLines;
    }

    /** Of the launches that have ended, in the order in which each kernel first did. */
    public List<Profile> profiles() {
        List<Profile> profiles = new ArrayList<>();
        for (KernelTally kernel : tallies.kernels()) {
            profiles.add(kernel.profile(otherLines));
        }
        return profiles;
    }
}
