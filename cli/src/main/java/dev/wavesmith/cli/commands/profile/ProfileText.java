package dev.wavesmith.cli.commands.profile;

import dev.wavesmith.base.Demangler;
import dev.wavesmith.codeobject.LineTable;
import dev.wavesmith.emulator.Counters;
import dev.wavesmith.emulator.Counters.Measure;
import dev.wavesmith.emulator.Profile;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Set;

/** The few hottest places of a profile, for the terminal. */
final class ProfileText {
    private static final int KERNELS = 5;
    private static final int HOTTEST = 4;
    private static final int COOLER = 3;
    private static final int LOOPS = 3;
    private static final String INDENT = " ".repeat(8);

    /** A source line, or an instruction that has none. */
    private record Place(String title, List<Profile.Entry> entries, Counters counters) {}

    private final Profile profile;
    private final StringBuilder text;
    private final Set<String> remedies = new HashSet<>();

    private ProfileText(Profile profile, StringBuilder text) {
        this.profile = profile;
        this.text = text;
    }

    static String of(List<Profile> profiles, SourceFiles sources) {
        StringBuilder text = new StringBuilder();
        profiles.stream()
                .sorted(Comparator.comparingLong(profile -> -profile.total().heat()))
                .limit(KERNELS)
                .forEach(profile -> new ProfileText(profile, text.append(text.isEmpty() ? "" : "\n")).write(sources));
        if (profiles.size() > KERNELS) {
            text.append(format("\n--profile-json has the other kernels too: %,d in all.\n", profiles.size()));
        }
        return profiles.isEmpty() ? "There is no profile, as no kernel ran.\n" : text.toString();
    }

    private void write(SourceFiles sources) {
        Counters total = profile.total();
        text.append(format(
                "Profile of %s on %s%s\n%,d instructions, an estimated %,d cycles, and %,d more for LDS bank conflicts\n\n",
                Demangler.demangle(profile.kernel()),
                profile.target(),
                profile.launches() > 1 ? format(", %,d launches", profile.launches()) : "",
                total.get(Measure.EXECUTIONS),
                total.get(Measure.ESTIMATED_CYCLES),
                total.get(Measure.LDS_BANK_CONFLICTS)));
        text.append(" Share  Instructions  Lanes  Place\n");
        Advice advice = new Advice(profile);
        int shown = 0;
        for (Place place : places(sources)) {
            List<Advice.Remark> remarks = shown < HOTTEST
                    ? advice.on(place.entries, place.counters)
                    : advice.onMemory(place.entries, place.counters);
            if (!remarks.isEmpty() && shown++ < HOTTEST + COOLER) {
                writeRow(place.counters, place.title);
                remarks.forEach(this::writeRemark);
            }
        }
        text.append(profile.loops().isEmpty() ? "" : "\n");
        profile.loops().stream()
                .sorted(Comparator.comparingLong(loop -> -loop.counters().heat()))
                .limit(LOOPS)
                .forEach(loop -> writeRow(loop.counters(), describe(loop)));
        if (profile.lines().isEmpty()) {
            text.append("\nCompile with -gline-tables-only to see source lines.\n");
        }
    }

    private List<Place> places(SourceFiles sources) {
        List<Place> places = new ArrayList<>();
        for (Profile.Line line : profile.lines()) {
            String title = place(line.instructions().get(0)) + "  " + sources.text(line.source());
            places.add(new Place(title.strip(), line.instructions(), line.counters()));
        }
        for (Profile.Entry entry : profile.instructions()) {
            if (entry.source() == null) {
                places.add(new Place(place(entry) + "  " + entry.text(), List.of(entry), entry.counters()));
            }
        }
        places.removeIf(place -> place.counters.heat() == 0);
        places.sort(Comparator.comparingLong(place -> -place.counters.heat()));
        return places;
    }

    private void writeRow(Counters counters, String title) {
        long lanes = counters.get(Measure.VECTOR_EXECUTIONS) * profile.waveSize();
        text.append(format(
                "%5.1f%% %,13d %6s  %s\n",
                100.0 * counters.heat() / profile.total().heat(),
                counters.get(Measure.EXECUTIONS),
                lanes == 0 ? "-" : format("%.0f%%", 100.0 * counters.get(Measure.ACTIVE_LANES) / lanes),
                title));
    }

    private void writeRemark(Advice.Remark remark) {
        text.append(INDENT).append(remark.finding()).append(".\n");
        if (remedies.add(remark.remedy())) {
            text.append(INDENT).append("  ").append(remark.remedy()).append('\n');
        }
    }

    private static String describe(Profile.Loop loop) {
        LongSummaryStatistics numbers = new LongSummaryStatistics();
        LineTable.Line last = null;
        // The branch that closes a loop is in the file of its statement; other lines may be inlined.
        for (Profile.Entry entry : loop.body()) {
            last = entry.source() != null ? entry.source() : last;
        }
        for (Profile.Entry entry : loop.body()) {
            if (last != null && entry.source() != null && entry.source().file().equals(last.file())) {
                numbers.accept(entry.source().number());
            }
        }
        String lines =
                last == null ? "" : " (" + fileName(last) + ":" + numbers.getMin() + "-" + numbers.getMax() + ")";
        return format("loop at 0x%x%s, %,d iterations", loop.header().address(), lines, ProfileJson.iterations(loop));
    }

    static String place(Profile.Entry entry) {
        return entry.source() == null
                ? "0x" + Long.toHexString(entry.address())
                : fileName(entry.source()) + ":" + entry.source().number();
    }

    private static String fileName(LineTable.Line line) {
        return line.file().substring(line.file().lastIndexOf('/') + 1);
    }

    static String format(String format, Object... values) {
        return String.format(Locale.ROOT, format, values);
    }
}
