package dev.wavesmith.api.ir;

import dev.wavesmith.ir.AtomicOperation;
import dev.wavesmith.ir.IntConstant;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import java.util.function.Supplier;

/**
 * The address of an element, which is aligned as the element's scalar is.
 *
 * @param <V> the class of the values that it points to
 */
public final class Pointer<V extends Value<V>> extends Value<Pointer<V>> {
    /** What an atomic update does with the old value and its operand. The first five suit floats too. */
    public enum Update {
        /** Stores the operand. */
        EXCHANGE,
        /** Stores the sum. */
        ADD,
        /** Stores the old value less the operand. */
        SUB,
        /** Stores the lesser. */
        MIN,
        /** Stores the greater. */
        MAX,
        /** Stores the bitwise and. */
        AND,
        /** Stores the bitwise or. */
        OR,
        /** Stores the bitwise exclusive or. */
        XOR
    }

    final Type<V> element;
    final int alignment;

    Pointer(Body body, Type<Pointer<V>> type, Supplier<IrValue> value, Type<V> element, int alignment) {
        super(body, type, value);
        this.element = element;
        this.alignment = alignment;
    }

    /** Returns the address of another element of the same array. A vector's size is rounded up to a power of two. */
    public Pointer<V> at(IntValue index) {
        index.require(index.type().lanes() == 1, "a scalar");
        // The instruction would extend an unsigned index as if it were signed.
        IrValue offset = body.scalar(index.to(type().scalarBits() == Long.SIZE ? Type.I64 : Type.I32));
        return body.wrap(
                type(),
                body.append(IrOpcode.GETELEMENTPTR, ir().type(), ir(), offset).setElementType(element.in(body.types)));
    }

    /** Returns the address of the element that lies a constant number of elements further. */
    public Pointer<V> at(long index) {
        return at(body.wrap(Type.I64, IntConstant.of(IrType.I64, index)));
    }

    /** Returns the address of a field of this struct, or of the first element if the field is an array. */
    public <W extends Value<W>> Pointer<W> field(StructField<W> field) {
        IrValue index = IntConstant.of(IrType.I32, element.indexOf(field));
        IrValue address = body.append(IrOpcode.GETELEMENTPTR, ir().type(), ir(), IntConstant.of(IrType.I32, 0), index)
                .setElementType(element.in(body.types));
        return body.wrap(field.type.pointer(type().space()), address)
                .aligned(Math.min(alignment, field.type.scalarBytes()));
    }

    /** Returns the same address, as that of another type of element. */
    public <W extends Value<W>> Pointer<W> to(Type<W> other) {
        return body.wrap(other.pointer(type().space()), ir());
    }

    /** Returns the same place as a {@linkplain Space#FLAT flat} pointer. */
    public Pointer<V> toFlat() {
        return body.wrap(element.pointer(Space.FLAT), body.cast(IrOpcode.ADDRSPACECAST, ir(), IrType.PTR));
    }

    /** Returns this pointer, with another alignment promised for its own loads and stores. More may allow wider ones. */
    public Pointer<V> aligned(int bytes) {
        if (bytes < 1 || Integer.bitCount(bytes) != 1) {
            throw new IllegalArgumentException("an alignment is a power of two, not " + bytes);
        }
        return new Pointer<>(body, type(), this::ir, element, bytes);
    }

    /** Reads the element. */
    public V load() {
        return body.wrap(
                element,
                body.append(IrOpcode.LOAD, element.in(body.types), ir()).setAlignment(alignment));
    }

    /** Writes the element. */
    public void store(V value) {
        requireWritable();
        body.append(IrOpcode.STORE, IrType.VOID, body.operand(value, element), ir())
                .setAlignment(alignment);
    }

    /**
     * Updates a scalar number atomically, for all work-items on the device. It orders no other access; see {@link
     * FunctionBuilder#fence}.
     *
     * @return the old value
     */
    public V atomic(Update update, V operand) {
        return atomic(update, operand, MemoryScope.DEVICE, MemoryOrder.RELAXED);
    }

    /**
     * Updates a scalar number atomically, for the work-items of a scope.
     *
     * @return the old value
     */
    public V atomic(Update update, V operand, MemoryScope scope, MemoryOrder order) {
        AtomicOperation operation = switch (update) {
            case EXCHANGE -> AtomicOperation.XCHG;
            case ADD -> element.choose(AtomicOperation.ADD, AtomicOperation.ADD, AtomicOperation.FADD);
            case SUB -> element.choose(AtomicOperation.SUB, AtomicOperation.SUB, AtomicOperation.FSUB);
            case MIN -> element.choose(AtomicOperation.MIN, AtomicOperation.UMIN, AtomicOperation.FMIN);
            case MAX -> element.choose(AtomicOperation.MAX, AtomicOperation.UMAX, AtomicOperation.FMAX);
            case AND -> AtomicOperation.AND;
            case OR -> AtomicOperation.OR;
            case XOR -> AtomicOperation.XOR;
        };
        requireAtomic(operation == AtomicOperation.XCHG || operation.isFloatingPoint());
        IrValue value = body.operand(operand, element);
        return body.wrap(
                element,
                ordered(body.append(IrOpcode.ATOMICRMW, value.type(), ir(), value), scope, order)
                        .setAtomicOperation(operation));
    }

    /**
     * Replaces a scalar integer if it has the expected value, as atomically as {@link #atomic} does.
     *
     * @return the old value
     */
    public V compareAndSwap(V expected, V replacement) {
        return compareAndSwap(expected, replacement, MemoryScope.DEVICE, MemoryOrder.RELAXED);
    }

    /**
     * Replaces a scalar integer if it has the expected value, atomically for the work-items of a scope.
     *
     * @return the old value
     */
    public V compareAndSwap(V expected, V replacement, MemoryScope scope, MemoryOrder order) {
        requireAtomic(false);
        IrType pair = body.types.struct(false, element.in(body.types), IrType.I1);
        IrInstruction swap = body.append(
                IrOpcode.CMPXCHG, pair, ir(), body.operand(expected, element), body.operand(replacement, element));
        ordered(swap, scope, order).setFailureOrdering(order.ofReading().ordering);
        return body.wrap(
                element,
                body.append(IrOpcode.EXTRACTVALUE, pair.member(0), swap).setIndices(0));
    }

    /** Reads a scalar number atomically. */
    public V atomicLoad(MemoryScope scope, MemoryOrder order) {
        order.requireNoneOf("a load", MemoryOrder.RELEASE, MemoryOrder.ACQUIRE_RELEASE);
        requireScalar(true);
        return body.wrap(element, ordered(body.append(IrOpcode.LOAD, element.in(body.types), ir()), scope, order));
    }

    /** Writes a scalar number atomically. */
    public void atomicStore(V value, MemoryScope scope, MemoryOrder order) {
        order.requireNoneOf("a store", MemoryOrder.ACQUIRE, MemoryOrder.ACQUIRE_RELEASE);
        requireAtomic(true);
        ordered(body.append(IrOpcode.STORE, IrType.VOID, body.operand(value, element), ir()), scope, order);
    }

    private IrInstruction ordered(IrInstruction access, MemoryScope scope, MemoryOrder order) {
        return access.setAlignment(element.scalarBytes()).setAtomic(order.ordering, scope.spelling);
    }

    private void requireAtomic(boolean takesFloats) {
        requireWritable();
        requireScalar(takesFloats);
    }

    private void requireScalar(boolean takesFloats) {
        boolean suits = switch (element.kind()) {
            case SIGNED, UNSIGNED -> true;
            case FLOAT -> takesFloats;
            case BOOL, POINTER, STRUCT -> false;
        };
        require(suits && element.lanes() == 1, "a pointer to a scalar " + (takesFloats ? "number" : "integer"));
    }

    private void requireWritable() {
        require(type().space() != Space.CONSTANT, "a pointer to memory that can be written");
    }
}
