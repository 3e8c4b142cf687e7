package dev.wavesmith.compiler.llvm.allocas;

import static java.util.Objects.requireNonNull;

import dev.wavesmith.base.IntList;
import dev.wavesmith.compiler.llvm.analysis.Address;
import dev.wavesmith.ir.Constant;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Cuts an alloca with only constant offsets wherever an access starts or ends, and gives each piece a slot. */
final class ScalarReplacement extends AllocaRewriter {
    /** A copy of more bytes than this is better left to a loop over memory. */
    private static final int LONGEST_COPY = 1024;

    private static final int LARGEST_ALLOCA = 1 << 20;

    /** The offsets at which pieces start and end, ascending. */
    private int[] cuts = {};
    /** The slot of the piece that starts at each cut; null for a piece that nothing touches. */
    private @Nullable IrInstruction[] slots = {};

    ScalarReplacement(AllocaUses uses) {
        super(uses);
    }

    @Override
    List<IrInstruction> makeSlots() {
        if (uses.size > LARGEST_ALLOCA) {
            return List.of();
        }
        IntList offsets = new IntList();
        List<IrType> leaves = new ArrayList<>();
        BitSet boundaries = new BitSet();
        BitSet touched = new BitSet();
        for (AllocaUses.Access access : uses.accesses) {
            if (!access.isCall()) {
                leaves(access.instruction().accessType(), access.address().offset(), offsets, leaves);
            } else if (access.size() > LONGEST_COPY) {
                return List.of();
            }
        }
        for (int i = 0; i < leaves.size(); i++) {
            mark(offsets.get(i), leaves.get(i).storeSize(), boundaries, touched);
        }
        BitSet untyped = new BitSet();
        for (AllocaUses.Access access : uses.accesses) {
            if (access.isCall()) {
                mark(access.address().offset(), access.size(), boundaries, untyped);
            }
        }
        untyped.andNot(touched);
        cutUntyped(untyped, boundaries, offsets, leaves);
        touched.or(untyped);
        cuts = new int[boundaries.cardinality()];
        for (int i = 0, at = boundaries.nextSetBit(0); at >= 0; at = boundaries.nextSetBit(at + 1)) {
            cuts[i++] = at;
        }
        return slotsFor(touched, offsets, leaves);
    }

    private static void mark(long offset, long size, BitSet boundaries, BitSet covered) {
        boundaries.set((int) offset);
        boundaries.set((int) (offset + size));
        covered.set((int) offset, (int) (offset + size));
    }

    /** Cuts the bytes that are only copied: by the declared type where it has wide scalars, else into words. */
    private void cutUntyped(BitSet untyped, BitSet boundaries, IntList offsets, List<IrType> leaves) {
        for (int at = untyped.nextSetBit(0); at >= 0; at = untyped.nextSetBit(at)) {
            int room = boundaries.nextSetBit(at + 1) - at;
            IrType type = declaredAt(at);
            if (type == null || type.bits() % 32 != 0 || type.storeSize() > room) {
                type = types.integer(8 * Math.min(Integer.lowestOneBit(at | 4), Integer.highestOneBit(room)));
            }
            offsets.add(at);
            leaves.add(type);
            at += (int) type.storeSize();
            boundaries.set(at);
        }
    }

    /** The scalar or vector that the alloca's type has at this offset, or null. */
    private @Nullable IrType declaredAt(long offset) {
        IrType type = uses.alloca.elementType();
        long rest = offset % type.size();
        while (type.isAggregate() && rest < type.size()) {
            int index = type.isArray() ? (int) (rest / type.element().size()) : 0;
            while (type.isStruct() && index + 1 < type.count() && type.offsetOf(index + 1) <= rest) {
                index++;
            }
            rest -= type.offsetOf(index);
            type = type.member(index);
        }
        return rest == 0 && !type.isAggregate() && type.kind() != IrType.Kind.TARGET ? type : null;
    }

    /** A piece takes the type of an access that matches it exactly, a pointer before any other. */
    private List<IrInstruction> slotsFor(BitSet touched, IntList offsets, List<IrType> leaves) {
        @Nullable IrType[] chosen = new IrType[cuts.length];
        for (int i = 0; i < leaves.size(); i++) {
            IrType type = leaves.get(i);
            int piece = Arrays.binarySearch(cuts, offsets.get(i));
            IrType earlier = chosen[piece];
            if (sizeOf(piece) == type.storeSize()
                    && (earlier == null || type.isPointer() || earlier.bits() % 8 != 0 && earlier != type)) {
                chosen[piece] = earlier == null ? type : wholeBytes(type);
            }
        }
        for (int i = 0; i < leaves.size(); i++) {
            // A type such as i1 cannot keep all that a wider access stores in its byte.
            int first = Arrays.binarySearch(cuts, offsets.get(i));
            for (int piece = first; cuts[piece] < offsets.get(i) + leaves.get(i).storeSize(); piece++) {
                IrType type = chosen[piece];
                chosen[piece] = type == null || type == leaves.get(i) ? type : wholeBytes(type);
            }
        }
        boolean copied = false;
        for (AllocaUses.Access access : uses.accesses) {
            copied |= access.isCall();
        }
        List<IrInstruction> made = new ArrayList<>();
        slots = new IrInstruction[cuts.length];
        for (int piece = 0; piece + 1 < cuts.length; piece++) {
            if (touched.get(cuts[piece])) {
                IrType type = chosen[piece];
                slots[piece] = newSlot(type == null ? plainType(sizeOf(piece)) : copied ? wholeBytes(type) : type);
                made.add(slots[piece]);
            }
        }
        return made;
    }

    private IrType plainType(int bytes) {
        return bytes > 8 && bytes % 4 == 0 ? types.vector(IrType.I32, bytes / 4) : types.integer(8 * bytes);
    }

    private int sizeOf(int piece) {
        return cuts[piece + 1] - cuts[piece];
    }

    private IrInstruction slot(int piece) {
        return requireNonNull(slots[piece]);
    }

    private int cutAt(long offset) {
        return Arrays.binarySearch(cuts, (int) offset);
    }

    @Override
    IrType pieceAt(Address address, long delta) {
        return slot(cutAt(address.offset() + delta)).elementType();
    }

    /** The vector whose lanes the pieces divide without splitting one, or null to work on one wide integer. */
    private @Nullable IrType laneView(IrType type, int first, int end) {
        int spread = 0;
        for (int piece = first; piece < end; piece++) {
            spread |= sizeOf(piece);
        }
        int granule = Integer.lowestOneBit(spread);
        if (type.isVector() && type.scalarBits() % 8 == 0 && granule % (type.scalarBits() / 8) == 0) {
            return type;
        }
        int unit = Math.min(4, granule);
        return unit == 4 || type.isVector()
                ? types.vector(types.integer(8 * unit), (int) type.storeSize() / unit)
                : null;
    }

    @Override
    IrValue read(Address address, long delta, IrType type) {
        int first = cutAt(address.offset() + delta);
        int end = cutAt(address.offset() + delta + type.storeSize());
        if (end == first + 1) {
            return convert(builder.load(slot(first).elementType(), slot(first), 1), type);
        }
        IrType view = laneView(type, first, end);
        IrValue whole = view != null ? Constant.undef(view) : Constant.zero(types.integer((int) type.storeSize() * 8));
        for (int piece = first; piece < end; piece++) {
            IrValue part = builder.load(slot(piece).elementType(), slot(piece), 1);
            int shift = 8 * (cuts[piece] - cuts[first]);
            if (view == null) {
                part = builder.resize(convert(part, types.integer(8 * sizeOf(piece))), whole.type(), false);
                whole = shift == 0
                        ? part
                        : builder.binary(IrOpcode.OR, whole, builder.binary(IrOpcode.SHL, part, shift));
                continue;
            }
            int lanes = 8 * sizeOf(piece) / view.scalarBits();
            part = convert(part, lanes == 1 ? view.element() : types.vector(view.element(), lanes));
            for (int i = 0; i < lanes; i++) {
                whole = builder.insertElement(
                        whole, lanes == 1 ? part : builder.extractElement(part, i), shift / view.scalarBits() + i);
            }
        }
        return convert(whole, type);
    }

    @Override
    void write(Address address, long delta, IrValue value) {
        int first = cutAt(address.offset() + delta);
        int end = cutAt(address.offset() + delta + value.type().storeSize());
        if (end == first + 1) {
            builder.store(convert(value, slot(first).elementType()), slot(first), 1);
            return;
        }
        IrType view = laneView(value.type(), first, end);
        IrValue whole = convert(
                value, view != null ? view : types.integer((int) value.type().storeSize() * 8));
        for (int piece = first; piece < end; piece++) {
            int shift = 8 * (cuts[piece] - cuts[first]);
            IrValue part;
            if (view == null) {
                part = builder.resize(
                        shift == 0 ? whole : builder.binary(IrOpcode.LSHR, whole, shift),
                        types.integer(8 * sizeOf(piece)),
                        false);
            } else {
                int[] mask = new int[8 * sizeOf(piece) / view.scalarBits()];
                for (int i = 0; i < mask.length; i++) {
                    mask[i] = shift / view.scalarBits() + i;
                }
                part = mask.length == 1
                        ? builder.extractElement(whole, mask[0])
                        : builder.shuffle(whole, Constant.poison(view), mask);
            }
            builder.store(convert(part, slot(piece).elementType()), slot(piece), 1);
        }
    }
}
