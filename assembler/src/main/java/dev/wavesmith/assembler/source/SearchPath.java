package dev.wavesmith.assembler.source;

import dev.wavesmith.assembler.emit.AssemblyException;
import dev.wavesmith.base.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Where {@code .include} and {@code .incbin} look. Relative names start at the working directory. */
public record SearchPath(Path workingDirectory, List<Path> directories) {
    /** Reads a file: as its name stands, in one of the directories, or beside the file that names it at this offset. */
    Source read(String name, Input input, int offset) {
        try {
            List<Path> candidates = new ArrayList<>(List.of(Path.of(name)));
            for (Path directory : directories) {
                candidates.add(directory.resolve(name));
            }
            candidates.add(Path.of(input.frame().source.name()).resolveSibling(name));
            for (Path candidate : candidates) {
                Path file = workingDirectory.resolve(candidate);
                if (Files.isRegularFile(file)) {
                    input.chargeForFile(Files.size(file));
                    return new Source(candidate.toString(), Files.readAllBytes(file));
                }
            }
        } catch (IOException | InvalidPathException unreadable) {
            throw new AssemblyException(offset, "cannot read '" + name + "'");
        }
        throw new AssemblyException(offset, "cannot find '" + name + "'; name its directory with -I");
    }
}
