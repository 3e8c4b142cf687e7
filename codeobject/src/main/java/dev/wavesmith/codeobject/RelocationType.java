package dev.wavesmith.codeobject;

import org.jspecify.annotations.Nullable;

/** The AMDGPU relocations. S is the symbol, A the addend, P the place, G the symbol's slot in the GOT. */
public enum RelocationType {
    NONE(0, 0, ""),
    ABS32_LO(1, 4, "abs32@lo"),
    ABS32_HI(2, 4, "abs32@hi"),
    ABS64(3, 8, "abs64"),
    REL32(4, 4, ""),
    REL64(5, 8, "rel64"),
    ABS32(6, 4, ""),
    GOTPCREL(7, 4, "gotpcrel"),
    GOTPCREL32_LO(8, 4, "gotpcrel32@lo"),
    GOTPCREL32_HI(9, 4, "gotpcrel32@hi"),
    REL32_LO(10, 4, "rel32@lo"),
    REL32_HI(11, 4, "rel32@hi"),
    /** The load address plus A; found only in linked code objects. */
    RELATIVE64(13, 8, ""),
    /** A branch's distance in dwords, (S + A - P - 4) / 4. */
    REL16(14, 2, "");

    private static final RelocationType[] ALL = values();

    private final int number;
    private final int size;
    private final String specifier;

    RelocationType(int number, int size, String specifier) {
        this.number = number;
        this.size = size;
        this.specifier = specifier;
    }

    /** The type with this ELF number, if there is one. */
    public static @Nullable RelocationType of(int number) {
        for (RelocationType type : ALL) {
            if (type.number == number) {
                return type;
            }
        }
        return null;
    }

    /** The type that assembly asks for with {@code symbol@specifier}, if there is one. */
    public static @Nullable RelocationType ofSpecifier(String specifier) {
        for (RelocationType type : ALL) {
            if (!type.specifier.isEmpty() && type.specifier.equalsIgnoreCase(specifier)) {
                return type;
            }
        }
        return null;
    }

    public int number() {
        return number;
    }

    /** How many bytes it patches. */
    public int size() {
        return size;
    }

    /** What follows {@code symbol@} in assembly; empty where the context implies the type. */
    public String specifier() {
        return specifier;
    }

    public boolean usesGlobalOffsetTable() {
        return this == GOTPCREL || this == GOTPCREL32_LO || this == GOTPCREL32_HI;
    }

    public boolean isRelativeToPlace() {
        return switch (this) {
            case NONE, ABS32_LO, ABS32_HI, ABS64, ABS32, RELATIVE64 -> false;
            default -> true;
        };
    }

    /** The value to store, given S + A (or G + A) and P. */
    public long compute(long target, long place) {
        long value = isRelativeToPlace() ? target - place : target;
        return switch (this) {
            case ABS32_HI, GOTPCREL32_HI, REL32_HI -> value >> 32;
            case REL16 -> (value - 4) / 4;
            default -> value;
        };
    }

    /** Stores the low {@link #size} bytes of a value. */
    public void store(byte[] bytes, int offset, long value) {
        for (int i = 0; i < size; i++) {
            bytes[offset + i] = (byte) (value >> 8 * i);
        }
    }

    public String elfName() {
        return "R_AMDGPU_" + name();
    }
}
