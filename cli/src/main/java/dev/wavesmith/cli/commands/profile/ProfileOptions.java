package dev.wavesmith.cli.commands.profile;

import dev.wavesmith.cli.frame.Arguments;
import dev.wavesmith.cli.frame.Context;
import dev.wavesmith.cli.frame.Options;
import dev.wavesmith.emulator.Profile;
import dev.wavesmith.emulator.Profiler;
import dev.wavesmith.emulator.SourceLines;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The options by which {@code run} and {@code exec} make a profile. */
public final class ProfileOptions {
    private ProfileOptions() {}

    public static Options addTo(Options options) {
        return options.flag("profile", "Show the hottest lines and loops, and what to do about them")
                .value("profile-json", "FILE", "Write the profile of every instruction, line and loop as JSON");
    }

    /** Null if no profile is asked for. */
    public static @Nullable Profiler profiler(Arguments arguments, SourceLines otherLines) {
        return arguments.flag("profile") || arguments.has("profile-json") ? new Profiler(otherLines) : null;
    }

    public static void deliver(@Nullable Profiler profiler, Arguments arguments, SourceFiles sources, Context context) {
        if (profiler == null) {
            return;
        }
        List<Profile> profiles = profiler.profiles();
        if (arguments.flag("profile")) {
            context.err().print(ProfileText.of(profiles, sources));
        }
        write(profiles, arguments, context);
    }

    public static void write(List<Profile> profiles, Arguments arguments, Context context) {
        if (arguments.has("profile-json")) {
            context.write(arguments.required("profile-json"), ProfileJson.write(profiles));
        }
    }
}
