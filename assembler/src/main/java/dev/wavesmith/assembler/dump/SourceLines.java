package dev.wavesmith.assembler.dump;

import dev.wavesmith.assembler.ObjectDump.Detail;
import dev.wavesmith.base.ByteSink;
import dev.wavesmith.codeobject.ElfFile;
import dev.wavesmith.codeobject.LineTable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Prints where in its source the code comes from, and that line's text, each time that the line changes. */
final class SourceLines {
    private final LineTable table;
    private final View view;
    private final boolean showsPlaces;
    private final boolean showsText;
    private final Map<String, List<String>> files = new HashMap<>();
    private String lastPlace = "";

    SourceLines(ElfFile elf, View view, Set<Detail> details) {
        table = new LineTable(elf);
        this.view = view;
        showsPlaces = details.contains(Detail.LINE_NUMBERS);
        showsText = details.contains(Detail.SOURCE);
    }

    void startSection() {
        lastPlace = "";
    }

    void startFunction(String name, int section, long address, ByteSink out) {
        if (showsPlaces && table.at(section, address) != null) {
            out.text("; " + name + "():\n");
        }
    }

    void print(int section, long address, ByteSink out) {
        LineTable.Line line = table.at(section, address);
        if (line == null || lastPlace.equals(line.path() + ":" + line.number())) {
            return;
        }
        lastPlace = line.path() + ":" + line.number();
        if (showsPlaces) {
            out.text("; " + lastPlace + "\n");
        }
        List<String> text = showsText ? files.computeIfAbsent(line.path(), view.sources) : List.of();
        if (line.number() > 0 && line.number() <= text.size()) {
            out.text("; " + text.get((int) line.number() - 1) + "\n");
        }
    }
}
