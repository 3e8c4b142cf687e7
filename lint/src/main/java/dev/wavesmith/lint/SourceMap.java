package dev.wavesmith.lint;

import dev.wavesmith.assembler.Assembly.Position;
import dev.wavesmith.base.Source;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Leads from an assembled instruction back to its statement. */
public final class SourceMap {
    private static final Comparator<Position> BY_PLACE =
            Comparator.comparing(Position::section).thenComparingLong(Position::offset);

    private static final Pattern LABEL = Pattern.compile("\\s*([\\w.$]+):");
    private static final Pattern NO_CODE = Pattern.compile("\\s*(?:$|;|//|#|\\.(?:loc|file|cfi_\\w+|p2align)\\b)");

    private final Source source;
    private final List<Position> positions;
    private final Set<String> sections = new HashSet<>();

    SourceMap(Source source, List<Position> positions) {
        this.source = source;
        this.positions = new ArrayList<>(positions);
        this.positions.sort(BY_PLACE);
        positions.forEach(position -> sections.add(position.section()));
    }

    public Source source() {
        return source;
    }

    /** By section and offset. */
    List<Position> positions() {
        return positions;
    }

    boolean hasInstructions(String section) {
        return sections.contains(section);
    }

    @Nullable
    Position find(String section, long offset) {
        int index = Collections.binarySearch(positions, new Position(section, offset, 0, false), BY_PLACE);
        return index < 0 ? null : positions.get(index);
    }

    /** The line of the statement that gave an instruction, or 0. */
    public int lineAt(String section, long offset) {
        Position found = find(section, offset);
        return found == null ? 0 : source.lineOf(found.sourceOffset());
    }

    /** The named labels that stand in front of that statement, in their order. The object has none for local ones. */
    public List<String> labelsAt(String section, long offset) {
        Position found = find(section, offset);
        List<String> names = new ArrayList<>();
        byte[] text = source.bytes();
        for (int end = found == null ? -1 : found.sourceOffset(); end >= 0; ) {
            int start = end;
            while (start > 0 && text[start - 1] != '\n') {
                start--;
            }
            String line = new String(text, start, end - start, StandardCharsets.UTF_8);
            Matcher label = LABEL.matcher(line);
            List<String> here = new ArrayList<>();
            while (label.lookingAt()) {
                here.add(label.group(1));
                label.region(label.end(), line.length());
            }
            if (!label.usePattern(NO_CODE).lookingAt()) {
                break;
            }
            names.addAll(0, here);
            end = start - 1;
        }
        names.removeIf(name -> Character.isDigit(name.charAt(0)));
        return names;
    }

    boolean hasInstruction(String section, int offset) {
        return find(section, offset) != null;
    }

    /** The offset in the source, or -1 for an instruction that was written as data. */
    int position(Place place) {
        Position found = find(place.section(), place.address());
        return found == null ? -1 : found.sourceOffset();
    }

    /** Whether the statement at {@link #position} is this very instruction, and no macro call or the like. */
    boolean isWrittenOut(Place place) {
        Position found = find(place.section(), place.address());
        return found != null && !found.expanded();
    }
}
