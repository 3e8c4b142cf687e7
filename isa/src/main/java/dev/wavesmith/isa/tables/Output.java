package dev.wavesmith.isa.tables;

import dev.wavesmith.base.ByteSink;
import dev.wavesmith.base.IntList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A resource being written, in the form that {@link Layout} gives. Equal records and strings are stored once. */
final class Output {
    private final IntList ints = new IntList();
    private final ByteSink text = new ByteSink();
    private final Map<String, Integer> strings = new HashMap<>();
    private final Map<List<Integer>, Integer> records = new HashMap<>();

    /** Appends zeros and returns the index of the first. */
    int reserve(int count) {
        int start = ints.size();
        for (int i = 0; i < count; i++) {
            ints.add(0);
        }
        return start;
    }

    int get(int index) {
        return ints.get(index);
    }

    void set(int index, int value) {
        ints.set(index, value);
    }

    int shared(List<Integer> record) {
        return records.computeIfAbsent(record, unused -> {
            int start = ints.size();
            record.forEach(ints::add);
            return start;
        });
    }

    /** A count followed by the values. */
    int list(List<Integer> values) {
        List<Integer> record = new ArrayList<>(values);
        record.add(0, values.size());
        return shared(record);
    }

    int string(String value) {
        return strings.computeIfAbsent(value, unused -> {
            int reference = text.size() << 8 | value.length();
            text.text(value);
            return reference;
        });
    }

    byte[] toBytes() {
        ByteSink out = new ByteSink().put32(ints.size());
        for (int i = 0; i < ints.size(); i++) {
            out.put32(ints.get(i));
        }
        return out.put(text.toArray()).toArray();
    }
}
