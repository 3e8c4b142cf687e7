package dev.wavesmith.compiler.llvm.lower;

import dev.wavesmith.compiler.llvm.analysis.MemoryCall;
import dev.wavesmith.ir.AddressSpace;
import dev.wavesmith.ir.ComparePredicate;
import dev.wavesmith.ir.Constant;
import dev.wavesmith.ir.IntConstant;
import dev.wavesmith.ir.IrBlock;
import dev.wavesmith.ir.IrBuilder;
import dev.wavesmith.ir.IrFlags;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Expands memcpy, memmove and memset to loads and stores: in line for short constant lengths, else in loops. Accesses
 * are up to 16 bytes wide and state their true alignment, so that selection splits those that the target cannot make.
 */
public final class MemoryIntrinsics {
    private static final int WIDEST = 16;
    private static final int LONGEST_IN_LINE = 256;

    private final MemoryCall operation;
    private final IrBuilder builder;
    private final int flags;

    private MemoryIntrinsics(MemoryCall operation) {
        this.operation = operation;
        builder = new IrBuilder(operation.call());
        flags = operation.isVolatile() ? IrFlags.VOLATILE : 0;
    }

    public static void run(IrFunction function) {
        if (!MemoryCall.mayBeIn(function.module())) {
            return;
        }
        for (IrInstruction call : function.callsLastFirst()) {
            MemoryCall operation = MemoryCall.of(call);
            if (operation != null) {
                new MemoryIntrinsics(operation).expand();
                call.remove();
            }
        }
    }

    private void expand() {
        long length = operation.constantLength();
        if (length >= 0 && length <= LONGEST_IN_LINE) {
            inLine(0, length);
            return;
        }
        IrInstruction call = operation.call();
        IrBlock head = call.parent();
        IrBlock rest = head.function().addBlock();
        head.moveTail(call, rest);
        builder.atEnd(head);
        boolean narrow = isNarrow(operation.destination()) || !operation.fills() && isNarrow(operation.source());
        boolean small =
                narrow || operation.length().type().scalarBits() < 32 || length >= 0 && length <= Integer.MAX_VALUE;
        IrValue total = builder.resize(operation.length(), small ? IrType.I32 : IrType.I64, false);
        IrValue zero = Constant.zero(total.type());
        IrValue bulk = total instanceof IntConstant known
                ? IntConstant.of(total.type(), known.value() & -WIDEST)
                : builder.binary(IrOpcode.AND, total, -WIDEST);
        IrValue backwards = operation.overlaps() ? sourceIsBelow() : null;
        if (backwards != null) {
            IrBlock down = head.function().addBlock();
            IrBlock up = head.function().addBlock();
            builder.branch(backwards, down, up);
            builder.atEnd(down);
            remainder(bulk, total, true);
            loop(zero, bulk, WIDEST, true);
            builder.jump(rest);
            builder.atEnd(up);
        }
        loop(zero, bulk, WIDEST, false);
        remainder(bulk, total, false);
        builder.jump(rest);
    }

    private static boolean isNarrow(IrValue pointer) {
        return AddressSpace.indexBits(pointer.type().addressSpace()) == 32;
    }

    /** Whether a move must go from the end to the start; null if the two cannot overlap. */
    private @Nullable IrValue sourceIsBelow() {
        IrValue source = operation.source();
        IrValue destination = operation.destination();
        int from = source.type().addressSpace();
        int to = destination.type().addressSpace();
        if (from != to) {
            if (from != AddressSpace.FLAT && to != AddressSpace.FLAT && (isOnChip(from) || isOnChip(to))) {
                return null;
            }
            if (from >= AddressSpace.BUFFER_FAT_POINTER || to >= AddressSpace.BUFFER_FAT_POINTER) {
                IrInstruction call = operation.call();
                throw call.parent()
                        .function()
                        .module()
                        .source()
                        .error(call.offset(), "memmove between a buffer and another address space is not supported");
            }
            source = builder.cast(IrOpcode.ADDRSPACECAST, source, IrType.PTR);
            destination = builder.cast(IrOpcode.ADDRSPACECAST, destination, IrType.PTR);
        }
        return builder.compare(ComparePredicate.ULT, source, destination);
    }

    /** Whether the space has memory of its own, which otherwise only flat pointers reach. */
    private static boolean isOnChip(int space) {
        return space == AddressSpace.LOCAL || space == AddressSpace.REGION || space == AddressSpace.PRIVATE;
    }

    private void remainder(IrValue from, IrValue to, boolean backwards) {
        if (from instanceof IntConstant start && to instanceof IntConstant end) {
            inLine(start.unsignedValue(), end.unsignedValue());
        } else {
            loop(from, to, 1, backwards);
        }
    }

    /** All loads come before the first store, so the two ranges may overlap. */
    private void inLine(long from, long to) {
        List<IrValue> pieces = new ArrayList<>();
        for (long at = from; at < to; ) {
            IrType type = pieceType((int) Long.highestOneBit(Math.min(WIDEST, to - at)));
            pieces.add(
                    operation.fills()
                            ? operation.pattern(type, builder)
                            : load(type, builder.offset(operation.source(), at, IrFlags.INBOUNDS | IrFlags.NUSW), at));
            at += type.storeSize();
        }
        long at = from;
        for (IrValue piece : pieces) {
            store(piece, builder.offset(operation.destination(), at, IrFlags.INBOUNDS | IrFlags.NUSW), at);
            at += piece.type().storeSize();
        }
    }

    /** Handles the bytes from {@code from} up to {@code to}, and leaves the builder in the block after the loop. */
    private void loop(IrValue from, IrValue to, int step, boolean backwards) {
        IrBlock before = builder.block();
        IrBlock body = before.function().addBlock();
        IrBlock after = before.function().addBlock();
        IrType type = pieceType(step);
        IrValue pattern = operation.fills() ? operation.pattern(type, builder) : null;
        if (to instanceof IntConstant && from instanceof IntConstant && !to.equals(from)) {
            builder.jump(body);
        } else {
            builder.branch(builder.compare(ComparePredicate.NE, from, to), body, after);
        }
        IrInstruction index = builder.atEnd(body).phi(from.type());
        IrValue next = builder.binary(IrOpcode.ADD, index, backwards ? -step : step);
        IrValue at = backwards ? next : index;
        IrValue piece = pattern != null ? pattern : load(type, advance(operation.source(), at), step);
        store(piece, advance(operation.destination(), at), step);
        builder.branch(builder.compare(ComparePredicate.NE, next, backwards ? from : to), body, after);
        index.addIncoming(backwards ? to : from, before);
        index.addIncoming(next, body);
        builder.atEnd(after);
    }

    private IrValue advance(IrValue pointer, IrValue bytes) {
        return builder.offset(
                pointer,
                builder.resize(bytes, builder.types().index(pointer.type()), false),
                IrFlags.INBOUNDS | IrFlags.NUSW | IrFlags.NUW);
    }

    private IrType pieceType(int bytes) {
        return bytes <= 4 ? builder.types().integer(8 * bytes) : builder.types().vector(IrType.I32, bytes / 4);
    }

    private IrValue load(IrType type, IrValue pointer, long offset) {
        return builder.load(type, pointer, operation.alignment(1, offset)).setFlags(flags);
    }

    private void store(IrValue value, IrValue pointer, long offset) {
        builder.store(value, pointer, operation.alignment(0, offset)).setFlags(flags);
    }
}
