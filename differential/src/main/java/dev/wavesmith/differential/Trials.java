package dev.wavesmith.differential;

import dev.wavesmith.emulator.KernelArgument;
import dev.wavesmith.ir.AddressSpace;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;

/** Makes the inputs for a file's subjects. They depend on the seed, the subject's name and the trial's number alone. */
final class Trials {
    /** Room for negative offsets. */
    private static final int POINTER_OFFSET = 4096;

    private static final int BYTES_PER_ITEM = 256;

    private final long seed;
    private final Rig rig;
    private final List<String> variables;
    /** Buffers are cut from these at random places, which is much quicker than drawing every value. */
    private final Map<String, byte[]> pools = new HashMap<>();

    Trials(long seed, Rig rig, List<String> variables) {
        this.seed = seed;
        this.rig = rig;
        this.variables = variables;
    }

    Trial make(IrFunction function, Traits traits, int number, int items) {
        SplittableRandom random =
                new SplittableRandom(seed * 1_000_003 + function.name().hashCode() * 31L + number);
        Values.Style[] styles = Values.Style.values();
        Values.Style style = styles[number % styles.length];
        IrType filling = traits.memoryType(number / styles.length);
        byte[] pool = pools.computeIfAbsent(filling + " " + style, unused -> pool(filling, style));
        Map<String, byte[]> memory = new LinkedHashMap<>();
        for (int i = 0; i < Rig.BUFFERS; i++) {
            memory.put(Rig.bufferName(i), cut(pool, filling, Rig.BUFFER_BYTES, random));
        }
        for (String name : variables) {
            memory.put(name, cut(pool, filling, rig.variableBytes(name), random));
        }
        memory.put("differential.items", new byte[] {(byte) items, 0, 0, 0});
        // A kernel's scalars are often indices, so in later trials they stay small whatever memory holds.
        boolean keepsSmall = function.convention().isKernel() && number / styles.length % 3 == 2;
        Values values = new Values(random.nextLong(), keepsSmall ? Values.Style.SMALL : style);
        if (function.convention().isKernel()) {
            return new Trial(items, kernelArguments(function, values), memory);
        }
        Wrapper wrapper = new Wrapper(function);
        byte[] records = new byte[Math.min(Rig.RECORDS_BYTES, items * wrapper.recordBytes())];
        random.nextBytes(records);
        for (int item = 0; (item + 1) * wrapper.recordBytes() <= records.length; item++) {
            writeRecord(function, wrapper, values, records, item);
        }
        memory.put(Rig.RECORDS, records);
        return new Trial(items, List.of(), memory);
    }

    private byte[] pool(IrType type, Values.Style style) {
        byte[] pool = new byte[2 * Rig.BUFFER_BYTES];
        Values values = new Values(seed, style);
        for (int offset = 0; offset + type.size() <= pool.length; offset += (int) type.size()) {
            values.write(type, pool, offset, pointerInto(Rig.BUFFERS - 1) + offset % 1024 * 16L);
        }
        return pool;
    }

    private static byte[] cut(byte[] pool, IrType type, int bytes, SplittableRandom random) {
        int start = random.nextInt(Rig.BUFFER_BYTES / (int) type.size()) * (int) type.size();
        return Arrays.copyOfRange(pool, start, start + bytes);
    }

    /** Each of the first pointers gets a buffer; later ones get other parts of the same. */
    private long pointerInto(int index) {
        return rig.address(Rig.bufferName(index % Rig.BUFFERS)) + POINTER_OFFSET + index / Rig.BUFFERS % 2 * 16384L;
    }

    private List<KernelArgument> kernelArguments(IrFunction kernel, Values values) {
        List<KernelArgument> arguments = new ArrayList<>();
        int pointers = 0;
        for (int i = 0; i < kernel.argumentCount(); i++) {
            IrType type = Objects.requireNonNullElse(
                    kernel.argument(i).attributes().type("byref"),
                    kernel.argument(i).type());
            if (Program.isPointerTo(type, AddressSpace.LOCAL)) {
                arguments.add(new KernelArgument.Local(Program.LDS_SLOT_BYTES));
            } else {
                byte[] bytes = new byte[(int) type.size()];
                values.write(type, bytes, 0, pointerInto(type.isPointer() ? pointers++ : pointers));
                arguments.add(new KernelArgument.ByValue(bytes));
            }
        }
        return arguments;
    }

    private void writeRecord(IrFunction function, Wrapper wrapper, Values values, byte[] records, int item) {
        int pointers = 0;
        for (int i = 0; i < function.argumentCount(); i++) {
            IrType type = function.argument(i).type();
            int offset = item * wrapper.recordBytes() + wrapper.offsetOf(i);
            if (Program.isPointerTo(type, AddressSpace.LOCAL)) {
                Values.put(records, offset, 4, (long) item * Wrapper.LDS_BYTES_PER_ITEM + i % 2 * 2048L);
            } else if (!Program.isPointerTo(type, AddressSpace.PRIVATE)) {
                values.write(
                        type,
                        records,
                        offset,
                        pointerInto(type.isPointer() ? pointers++ : pointers) + (long) item * BYTES_PER_ITEM);
            }
        }
    }
}
