package dev.wavesmith.ir;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Makes types, once each, so that they compare with {@code ==}. A module has one. */
public final class TypeTable {
    private static final IrType[] NO_MEMBERS = {};

    private final @Nullable IrType[] pointers = new IrType[16];
    private final Map<String, IrType> namedStructs = new LinkedHashMap<>();
    private final Map<String, IrType> targetTypes = new HashMap<>();
    private @Nullable IrType[] slots = new IrType[64];
    private int[] hashes = new int[64];
    private int used;
    private int wideIntegerAlignment = Long.BYTES;

    public IrType integer(int bits) {
        return switch (bits) {
            case 1 -> IrType.I1;
            case 8 -> IrType.I8;
            case 16 -> IrType.I16;
            case 32 -> IrType.I32;
            case 64 -> IrType.I64;
            default -> intern(IrType.Kind.INTEGER, null, bits, NO_MEMBERS, false);
        };
    }

    public IrType pointer(int addressSpace) {
        if (addressSpace == 0) {
            return IrType.PTR;
        }
        IrType type = addressSpace < pointers.length ? pointers[addressSpace] : null;
        if (type == null) {
            type = intern(IrType.Kind.POINTER, null, addressSpace, NO_MEMBERS, false);
            if (addressSpace < pointers.length) {
                pointers[addressSpace] = type;
            }
        }
        return type;
    }

    /** False only if nothing has a pointer into this address space. */
    public boolean mayHavePointer(int addressSpace) {
        return addressSpace == 0 || addressSpace >= pointers.length || pointers[addressSpace] != null;
    }

    /** The integer type in which offsets from this pointer are computed. */
    public IrType index(IrType pointer) {
        return integer(AddressSpace.indexBits(pointer.addressSpace()));
    }

    public IrType vector(IrType element, int count) {
        return intern(IrType.Kind.VECTOR, element, count, NO_MEMBERS, false);
    }

    /** {@code scalar}, or a vector of it as long as {@code shape} when that is a vector. */
    public IrType withScalar(IrType shape, IrType scalar) {
        return shape.isVector() ? vector(scalar, shape.count()) : scalar;
    }

    public IrType array(IrType element, long count) {
        return intern(IrType.Kind.ARRAY, element, count, NO_MEMBERS, false);
    }

    public IrType struct(boolean packed, IrType... fields) {
        return intern(IrType.Kind.STRUCT, null, 0, fields, packed);
    }

    public IrType function(IrType result, boolean variadic, IrType... parameters) {
        return intern(IrType.Kind.FUNCTION, result, 0, parameters, variadic);
    }

    /** A new opaque struct. Its name gets a suffix if it is taken. */
    public IrType newNamedStruct(String name) {
        String unique = name;
        for (int suffix = namedStructs.size(); namedStructs.containsKey(unique); suffix++) {
            unique = name + "." + suffix;
        }
        IrType type = IrType.newNamedStruct(unique);
        namedStructs.put(unique, type);
        return type;
    }

    public List<IrType> namedStructs() {
        return new ArrayList<>(namedStructs.values());
    }

    /** Every type that has been asked for, but the named structs and the constants of {@link IrType}. */
    List<IrType> derived() {
        List<IrType> types = new ArrayList<>();
        for (IrType type : slots) {
            if (type != null) {
                types.add(type);
            }
        }
        return types;
    }

    void alignWideIntegers(int bytes) {
        wideIntegerAlignment = bytes;
        derived().forEach(type -> type.alignWideIntegers(bytes));
        namedStructs.values().forEach(type -> type.alignWideIntegers(bytes));
    }

    /** A target extension type, given its whole spelling. */
    public IrType target(String spelling) {
        IrType type = targetTypes.get(spelling);
        if (type == null) {
            type = IrType.newTarget(spelling);
            targetTypes.put(spelling, type);
        }
        return type;
    }

    private IrType intern(IrType.Kind kind, @Nullable IrType element, long count, IrType[] members, boolean variant) {
        int hash = ((Objects.hashCode(element) * 31 + Arrays.hashCode(members)) * 31 + Long.hashCode(count)) * 31
                + kind.ordinal();
        hash *= 0x9E3779B9;
        hash ^= hash >>> 16;
        int slot = hash & (slots.length - 1);
        for (IrType found; (found = slots[slot]) != null; slot = (slot + 1) & (slots.length - 1)) {
            if (hashes[slot] == hash && found.hasShape(kind, element, count, members, variant)) {
                return found;
            }
        }
        IrType type = switch (kind) {
            case INTEGER -> IrType.newInteger((int) count);
            case POINTER -> IrType.newPointer((int) count);
            case VECTOR, ARRAY -> IrType.newSequence(kind, requireNonNull(element), count);
            default -> IrType.newComposite(kind, element, members, variant);
        };
        type.alignWideIntegers(wideIntegerAlignment);
        slots[slot] = type;
        hashes[slot] = hash;
        if (++used * 2 > slots.length) {
            grow();
        }
        return type;
    }

    private void grow() {
        @Nullable IrType[] oldSlots = slots;
        int[] oldHashes = hashes;
        slots = new IrType[oldSlots.length * 2];
        hashes = new int[slots.length];
        for (int i = 0; i < oldSlots.length; i++) {
            if (oldSlots[i] != null) {
                int slot = oldHashes[i] & (slots.length - 1);
                while (slots[slot] != null) {
                    slot = (slot + 1) & (slots.length - 1);
                }
                slots[slot] = oldSlots[i];
                hashes[slot] = oldHashes[i];
            }
        }
    }
}
