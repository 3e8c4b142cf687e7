package dev.wavesmith.isa.tables;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The words of one line of a table, and where it stands. */
record Line(String place, List<String> words) {
    /** The lines of a file that are neither blank nor comments. */
    static List<Line> read(Path file) throws IOException {
        List<Line> lines = new ArrayList<>();
        int number = 0;
        for (String text : Files.readAllLines(file)) {
            number++;
            if (!text.isBlank() && !text.startsWith("#")) {
                List<String> words = new ArrayList<>(List.of(text.split(" ", -1)));
                words.removeIf(String::isEmpty);
                lines.add(new Line(file.getFileName() + ":" + number, words));
            }
        }
        return lines;
    }

    String word(int index) {
        if (index >= words.size()) {
            throw error("the line ends too soon");
        }
        return words.get(index);
    }

    List<String> from(int index) {
        return words.subList(index, words.size());
    }

    IllegalArgumentException error(String message) {
        return new IllegalArgumentException(place + ": " + message);
    }
}
