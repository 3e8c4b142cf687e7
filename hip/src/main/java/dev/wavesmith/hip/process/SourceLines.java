package dev.wavesmith.hip.process;

import dev.wavesmith.base.InputException;
import dev.wavesmith.codeobject.Elf;
import dev.wavesmith.codeobject.ElfFile;
import dev.wavesmith.codeobject.LineTable;
import dev.wavesmith.hip.Problem;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds where a process's calls stand in its source, by the line tables of the files that it has mapped. */
public final class SourceLines {
    private static final Pattern MAPPING = Pattern.compile("(\\w+)-(\\w+) ..x. (\\w+) \\S+ \\S+ +(/.*)");

    private record Mapping(long start, long end, long offset, String file) {}

    private record Binary(ElfFile elf, LineTable lines) {}

    private final Path maps;
    private final Map<String, Optional<Binary>> binaries = new HashMap<>();

    SourceLines(Path maps) {
        this.maps = maps;
    }

    /** The innermost caller that has a line outside the system's headers, or else the innermost caller's address. */
    public synchronized Problem.Place of(Origin origin) {
        List<Mapping> mappings = mappings();
        Problem.Place fallback = null;
        for (long caller : origin.callers()) {
            for (Mapping mapping : mappings) {
                if (caller >= mapping.start && caller < mapping.end) {
                    long offset = caller - mapping.start + mapping.offset;
                    Optional<Problem.Place> place = binaries.computeIfAbsent(mapping.file, SourceLines::read)
                            .map(file -> line(file, offset));
                    if (place.isPresent()) {
                        return place.get();
                    }
                    if (fallback == null) {
                        fallback = new Problem.Place(mapping.file + "+0x" + Long.toHexString(offset), 0, 0);
                    }
                }
            }
        }
        return fallback != null ? fallback : new Problem.Place("<program>", 0, 0);
    }

    private List<Mapping> mappings() {
        List<Mapping> mappings = new ArrayList<>();
        try {
            for (String row : new String(Files.readAllBytes(maps), StandardCharsets.UTF_8)
                    .lines()
                    .toList()) {
                Matcher fields = MAPPING.matcher(row);
                if (fields.matches()) {
                    mappings.add(new Mapping(hex(fields, 1), hex(fields, 2), hex(fields, 3), fields.group(4)));
                }
            }
        } catch (IOException ended) {
            // The finding stands without its place.
        }
        return mappings;
    }

    private static long hex(Matcher fields, int group) {
        return Long.parseUnsignedLong(fields.group(group), 16);
    }

    private static Optional<Binary> read(String name) {
        try (FileChannel file = FileChannel.open(Path.of(name))) {
            ElfFile elf = ElfFile.read(
                    name, file.map(FileChannel.MapMode.READ_ONLY, 0, Math.min(file.size(), Integer.MAX_VALUE)));
            return Optional.of(new Binary(elf, new LineTable(elf)));
        } catch (IOException | InputException | InvalidPathException unreadable) {
            return Optional.empty();
        }
    }

    private static Problem.@Nullable Place line(Binary binary, long offset) {
        for (ElfFile.Segment segment : binary.elf.segments()) {
            if (segment.type() == Elf.PT_LOAD
                    && offset >= segment.offset()
                    && offset < segment.offset() + segment.fileSize()) {
                long call = offset - segment.offset() + segment.address() - 1;
                LineTable.Line line = binary.lines.inProgramAt(call);
                if (line != null && !line.isInSystemHeader()) {
                    return new Problem.Place(line.file(), line.number(), line.column());
                }
            }
        }
        return null;
    }
}
