package dev.wavesmith.isa;

import dev.wavesmith.isa.tables.Layout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** The resource of one instruction set, in the form that {@link Layout} gives. It is read in place. */
final class Table {
    private final int[] ints;
    private final byte[] text;

    Table(String name) {
        byte[] bytes = Processor.resource("sets/" + name + ".bin");
        ByteBuffer buffer = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        ints = new int[buffer.getInt()];
        buffer.asIntBuffer().get(ints);
        text = Arrays.copyOfRange(bytes, 4 + 4 * ints.length, bytes.length);
    }

    int get(int index) {
        return ints[index];
    }

    long getLong(int index) {
        return ints[index] & 0xffffffffL | (long) ints[index + 1] << 32;
    }

    String string(int reference) {
        return new String(text, reference >>> 8, reference & 255, StandardCharsets.ISO_8859_1);
    }

    byte[] bytes(int reference) {
        return Arrays.copyOfRange(text, reference >>> 8, (reference >>> 8) + (reference & 255));
    }

    /** The slot of the name table that holds this name, whatever its case, or -1. */
    int findName(byte[] name, int start, int end) {
        for (int slot = Layout.nameSlot(name, start, end);
                nameEntry(slot) != 0;
                slot = (slot + 1) & (Layout.NAME_SLOTS - 1)) {
            int reference = ints[nameEntry(slot)];
            if ((reference & 255) == end - start && matches(reference >>> 8, name, start, end)) {
                return slot;
            }
        }
        return -1;
    }

    int nameEntry(int slot) {
        return ints[ints[Layout.NAMES] + slot];
    }

    /** Bit 5 is the one that differs between the cases of a letter. */
    private boolean matches(int offset, byte[] name, int start, int end) {
        int differences = 0;
        for (int i = start; i < end; i++) {
            differences |= text[offset + i - start] ^ name[i];
        }
        return (differences & ~32) == 0;
    }
}
