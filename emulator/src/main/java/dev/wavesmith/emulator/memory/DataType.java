package dev.wavesmith.emulator.memory;

import org.jspecify.annotations.Nullable;

/**
 * What a load or store moves, as its key says.
 *
 * @param size in bytes
 * @param half whether it is a d16 form, which uses half a register
 */
record DataType(int size, boolean signed, boolean half, boolean high) {
    static final DataType DWORD = new DataType(4, false, false, false);

    static @Nullable DataType of(String key) {
        int size = 0;
        boolean signed = false;
        for (String word : key.split("_", -1)) {
            int bits = bits(word);
            if (bits != 0) {
                size = bits / 8;
                signed = word.charAt(0) == 'i' || word.equals("sbyte") || word.equals("sshort");
            }
        }
        return size == 0 ? null : new DataType(size, signed, key.contains("_d16"), key.contains("_d16_hi"));
    }

    private static int bits(String word) {
        return switch (word) {
            case "b8", "u8", "i8", "ubyte", "sbyte" -> 8;
            case "b16", "u16", "i16", "ushort", "sshort" -> 16;
            case "b32", "dword" -> 32;
            case "b64", "dwordx2" -> 64;
            case "b96", "dwordx3" -> 96;
            case "b128", "dwordx4" -> 128;
            case "b256" -> 256;
            case "b512" -> 512;
            default -> 0;
        };
    }

    int dwords() {
        return (size + 3) / 4;
    }

    /** The type of each register's share. */
    DataType perRegister() {
        return size > 4 ? DWORD : this;
    }
}
