package dev.wavesmith.assembler.emit;

import java.util.HashMap;
import java.util.Map;

/** Numbers the files of a line table from 1, as they are first named. */
final class SourceFiles {
    private final Map<String, Integer> numbers = new HashMap<>();

    int count() {
        return numbers.size();
    }

    int numberOf(String directory, String file) {
        return numbers.computeIfAbsent(directory + '\0' + file, unused -> numbers.size() + 1);
    }
}
