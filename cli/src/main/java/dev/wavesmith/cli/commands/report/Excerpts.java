package dev.wavesmith.cli.commands.report;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.Function;

/** The parts of source files that a page's code comes from. */
final class Excerpts {
    /** The lines on each side of one that has code. */
    private static final int CONTEXT = 12;

    private record File(int index, NavigableSet<Long> lines) {}

    private final Function<String, List<String>> reader;
    private final Map<String, File> files = new LinkedHashMap<>();

    Excerpts(Function<String, List<String>> reader) {
        this.reader = reader;
    }

    /** Returns the index of the file. */
    int add(String path, long line) {
        File file = files.computeIfAbsent(path, unused -> new File(files.size(), new TreeSet<>()));
        file.lines.add(line);
        return file.index;
    }

    void write(JsonGenerator json) throws IOException {
        json.writeArrayFieldStart("sources");
        for (Map.Entry<String, File> file : files.entrySet()) {
            List<String> text = reader.apply(file.getKey());
            json.writeStartObject();
            json.writeStringField("path", file.getKey());
            json.writeObjectFieldStart("lines");
            long next = 1;
            for (long wanted : file.getValue().lines) {
                for (long line = Math.max(next, wanted - CONTEXT);
                        line > 0 && line <= Math.min(text.size(), wanted + CONTEXT);
                        line++) {
                    json.writeStringField(Long.toString(line), text.get((int) line - 1));
                    next = line + 1;
                }
                if (wanted > text.size()) {
                    json.writeStringField(Long.toString(wanted), "(no source text)");
                }
            }
            json.writeEndObject();
            json.writeEndObject();
        }
        json.writeEndArray();
    }
}
