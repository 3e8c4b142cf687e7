package dev.wavesmith.cli.commands.debug;

import dev.wavesmith.cli.commands.debug.Value.Pointer;
import dev.wavesmith.cli.commands.run.Buffers;
import dev.wavesmith.cli.commands.run.ElementType;
import dev.wavesmith.cli.commands.run.ParameterTypes;
import dev.wavesmith.cli.frame.CommandException;
import dev.wavesmith.codeobject.KernelMetadata;
import dev.wavesmith.emulator.Buffer;
import dev.wavesmith.emulator.Timeline;
import dev.wavesmith.emulator.Timeline.Address;
import dev.wavesmith.emulator.Timeline.Space;
import dev.wavesmith.emulator.WaveView;
import dev.wavesmith.ir.IrType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The names of a launch: its parameters, the command line's buffers, and device globals. */
final class Names {
    private final Timeline timeline;
    private final List<Buffers.Entry> buffers;
    private final Map<String, Value> listed = new LinkedHashMap<>();
    private final List<Value> parameters = new ArrayList<>();

    /** The timeline must be at its start. Only a kernel that was built from IR has {@code sourceTypes}. */
    Names(Timeline timeline, List<Buffers.Entry> buffers, List<String> labels, List<IrType> sourceTypes) {
        this.timeline = timeline;
        this.buffers = buffers;
        KernelMetadata metadata = timeline.kernel().metadata();
        List<KernelMetadata.Argument> declared = new ArrayList<>(metadata == null ? List.of() : metadata.arguments());
        declared.removeIf(KernelMetadata.Argument::isHidden);
        for (KernelMetadata.Argument parameter : declared) {
            int index = parameters.size();
            ElementType type = sourceTypes.size() == declared.size()
                    ? ParameterTypes.of(sourceTypes.get(index))
                    : ParameterTypes.of(parameter);
            Value value = valueOf(parameter, type);
            parameters.add(value);
            String name = parameter.name().isEmpty() && index < labels.size() ? labels.get(index) : parameter.name();
            listed.put(name.matches("[A-Za-z_]\\w*") ? name : "arg" + index, value);
        }
        for (Buffers.Entry entry : buffers) {
            String name = entry.name().matches("\\d+") ? "arg" + entry.name() : entry.name();
            listed.putIfAbsent(name, arrayAt(entry.buffer().address()));
        }
    }

    private Value valueOf(KernelMetadata.Argument parameter, @Nullable ElementType known) {
        WaveView wave = Objects.requireNonNull(timeline.next());
        Address address = new Address(Space.GLOBAL, timeline.arguments() + parameter.offset());
        long size = parameter.size();
        ElementType type = known != null && known.isFloat()
                ? known
                : size == 8
                        ? ElementType.I64
                        : size % 4 == 0 ? ElementType.I32 : size % 2 == 0 ? ElementType.I16 : ElementType.I8;
        if (size != type.size) {
            return new Value.Array(new Pointer(type, address), size / type.size);
        }
        long bits = Objects.requireNonNullElse(wave.load(address, type.size, 0), 0L);
        return switch (parameter.valueKind()) {
            case "global_buffer" -> arrayAt(bits);
            case "dynamic_shared_pointer" -> new Pointer(ElementType.I32, new Address(Space.LDS, bits));
            default -> new Value.Scalar(type, bits);
        };
    }

    /** From an address to the end of its allocation, in the type that the command line gave that. */
    private Value arrayAt(long address) {
        Buffer whole = timeline.allocationAt(address);
        ElementType type = ElementType.I32;
        for (Buffers.Entry entry : buffers) {
            if (whole != null && entry.buffer().address() == whole.address() && entry.type() != null) {
                type = entry.type();
            }
        }
        Pointer start = new Pointer(type, new Address(Space.GLOBAL, address));
        return whole == null ? start : new Value.Array(start, (whole.address() + whole.size() - address) / type.size);
    }

    Map<String, Value> listed() {
        return listed;
    }

    Value get(String name) {
        Value value = listed.get(name);
        if (value != null) {
            return value;
        }
        if (name.matches("arg\\d{1,6}") && Integer.parseInt(name.substring(3)) < parameters.size()) {
            return parameters.get(Integer.parseInt(name.substring(3)));
        }
        Buffer global = timeline.module().global(name);
        if (global == null) {
            throw new CommandException("there is no parameter, buffer or device global '" + name
                    + "'; the source's local variables are not known");
        }
        ElementType type = global.size() % 4 == 0 ? ElementType.I32 : ElementType.U8;
        return new Value.Array(
                new Pointer(type, new Address(Space.GLOBAL, global.address())), global.size() / type.size);
    }

    /** An address as an expression would give it. */
    static String spell(Address address) {
        String space = switch (address.space()) {
            case GLOBAL -> "";
            case LDS -> "local#";
            case PRIVATE -> "private#";
        };
        return space + "0x" + Long.toHexString(address.offset());
    }

    /** The same, and the element of a buffer that lies there. */
    String describe(Address address) {
        String hex = spell(address);
        if (address.space() != Space.GLOBAL) {
            return hex;
        }
        for (Map.Entry<String, Value> entry : listed.entrySet()) {
            if (entry.getValue() instanceof Value.Array array) {
                long distance = address.offset() - array.start().address().offset();
                int size = array.start().type().size;
                if (distance >= 0 && distance < array.length() * size) {
                    String rest = distance % size == 0 ? "" : "+" + distance % size;
                    return hex + " <" + entry.getKey() + "[" + distance / size + "]" + rest + ">";
                }
            }
        }
        return hex;
    }
}
