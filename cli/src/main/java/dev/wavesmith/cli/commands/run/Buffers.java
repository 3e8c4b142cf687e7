package dev.wavesmith.cli.commands.run;

import dev.wavesmith.cli.frame.CommandException;
import dev.wavesmith.cli.frame.Context;
import dev.wavesmith.emulator.Buffer;
import dev.wavesmith.emulator.Device;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The buffers of one run, by the names that the command line may use for them. */
public final class Buffers {
    /**
     * A buffer and how to read it.
     *
     * @param result the file that it goes to after the run; empty to print it; null if it is only an input
     */
    public record Entry(
            String name,
            Buffer buffer,
            @Nullable ElementType type,
            List<Long> shape,
            @Nullable String result) {
        Data read() {
            return new Data(buffer.read(), type, shape);
        }

        Entry as(ElementType other) {
            if (buffer.size() % other.size != 0) {
                throw new CommandException(
                        "the " + buffer.size() + " bytes of '" + name + "' are no whole number of " + other.label());
            }
            return new Entry(name, buffer, other, type != null && type.size == other.size ? shape : List.of(), result);
        }
    }

    private static final Pattern PART = Pattern.compile("(.*)\\[(\\w+)\\.\\.(\\w+)]");

    private final Device device;
    private final Context context;
    private final List<Entry> entries = new ArrayList<>();
    private final Map<String, Entry> byName = new HashMap<>();

    public Buffers(Device device, Context context) {
        this.device = device;
        this.context = context;
    }

    static boolean isDirection(String kind) {
        return kind.equals("in") || kind.equals("inout") || kind.equals("out");
    }

    /** Makes the buffer of an {@code in}, {@code inout} or {@code out}. It is known by its name and by its alias. */
    Buffer define(String name, String alias, String direction, String text) {
        int comma = text.lastIndexOf(',');
        boolean hasResult = !direction.equals("in") && comma >= 0 && !Data.isNumber(text.substring(comma + 1));
        String initial = hasResult ? text.substring(0, comma) : text;
        int colon = initial.indexOf(':');
        if (direction.equals("out") && colon < 0) {
            throw new CommandException("'out=" + text + "' must be out=TYPE:COUNT[,RESULT], such as out=f32:16");
        }
        String result = hasResult ? text.substring(comma + 1) : direction.equals("in") ? null : "";
        String label = Data.isNumber(name) ? "argument " + name : "'" + name + "'";
        LargeData large = LargeData.parse(initial, direction.equals("out"), context);
        Entry entry;
        if (large != null) {
            entry = new Entry(name, large.allocate(device, label), large.type(), List.of(), result);
        } else {
            Data data = direction.equals("out")
                    ? Data.zeros(ElementType.of(initial.substring(0, colon)), initial.substring(colon + 1))
                    : Data.parse(initial, context);
            entry = new Entry(name, device.adopt(label, data.bytes()), data.type(), data.shape(), result);
        }
        entry = entry.type == null ? entry : entry.as(entry.type);
        if (byName.put(name, entry) != null) {
            throw new CommandException("two buffers are named '" + name + "'");
        }
        byName.put(alias, entry);
        entries.add(entry);
        return entry.buffer;
    }

    /** For {@code GLOBAL=DATA}. */
    void setGlobal(String name, String text) {
        Buffer global = device.global(name);
        if (global == null) {
            throw new CommandException("the code object has no global '" + name + "'");
        }
        Data data = Data.parse(text, context);
        if (data.bytes().length > global.size()) {
            throw new CommandException(
                    "'" + name + "' has " + global.size() + " bytes, so " + data.bytes().length + " do not fit");
        }
        global.write(data.bytes());
        boolean isWhole = data.type() != null && global.size() % data.type().size == 0;
        byName.putIfAbsent(name, new Entry(name, global, isWhole ? data.type() : null, List.of(), null));
    }

    /** For {@code BUFFER[:TYPE]}, and after it perhaps a range of elements in brackets. */
    Entry find(String text) {
        Matcher part = PART.matcher(text);
        if (!part.matches()) {
            return findWhole(text);
        }
        Entry whole = findWhole(part.group(1));
        int size = whole.type == null ? 1 : whole.type.size;
        long from = ElementType.I64.parse(part.group(2));
        long to = ElementType.I64.parse(part.group(3));
        if (from < 0 || from > to || to > whole.buffer.size() / size) {
            throw new CommandException("'" + text + "' is no part of the " + whole.buffer.size() / size + " elements");
        }
        String name = whole.name + "[" + from + ".." + to + "]";
        return new Entry(name, whole.buffer.slice(from * size, (to - from) * size), whole.type, List.of(), null);
    }

    /** The buffer that {@link #find} gives all or a part of. */
    Buffer holder(String text) {
        Matcher part = PART.matcher(text);
        return findWhole(part.matches() ? part.group(1) : text).buffer;
    }

    private Entry findWhole(String text) {
        int colon = text.indexOf(':');
        String name = colon < 0 ? text : text.substring(0, colon);
        Entry entry = byName.get(name);
        if (entry == null) {
            Buffer global = device.global(name);
            if (global == null) {
                throw new CommandException("there is no buffer or device global '" + name + "'");
            }
            entry = new Entry(name, global, null, List.of(), null);
            byName.put(name, entry);
        }
        return colon < 0 ? entry : entry.as(ElementType.of(text.substring(colon + 1)));
    }

    public List<Entry> all() {
        return entries;
    }
}
