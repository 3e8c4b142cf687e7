package dev.wavesmith.compiler.llvm.allocas;

import static java.util.Objects.requireNonNull;

import dev.wavesmith.base.IntList;
import dev.wavesmith.compiler.llvm.analysis.Address;
import dev.wavesmith.compiler.llvm.analysis.MemoryCall;
import dev.wavesmith.ir.Constant;
import dev.wavesmith.ir.IrBuilder;
import dev.wavesmith.ir.IrFlags;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import dev.wavesmith.ir.TypeTable;
import java.util.ArrayList;
import java.util.List;

/** Moves the contents of an alloca into slots. Subclasses decide the slots; this class takes each access apart. */
abstract class AllocaRewriter {
    final AllocaUses uses;
    final IrBuilder builder;
    final TypeTable types;

    AllocaRewriter(AllocaUses uses) {
        this.uses = uses;
        builder = new IrBuilder(uses.alloca);
        types = builder.types();
    }

    /** Makes the slots; empty if the alloca is better left in memory. */
    abstract List<IrInstruction> makeSlots();

    /** Reads a scalar or vector at {@code delta} bytes past an access's address. */
    abstract IrValue read(Address address, long delta, IrType type);

    abstract void write(Address address, long delta, IrValue value);

    /** The type of the next piece in which a memory intrinsic handles the bytes from here on. */
    abstract IrType pieceAt(Address address, long delta);

    /** Returns whether the alloca was replaced, with slots that are added to {@code allSlots}. */
    final boolean rewrite(List<IrInstruction> allSlots) {
        List<IrInstruction> slots = makeSlots();
        if (slots.isEmpty() && !uses.accesses.isEmpty()) {
            return false;
        }
        for (AllocaUses.Access access : uses.accesses) {
            IrInstruction instruction = access.instruction();
            builder.before(instruction);
            switch (instruction.opcode()) {
                case LOAD -> instruction.replaceWith(readWhole(access.address(), 0, instruction.type()));
                case STORE -> writeWhole(access.address(), 0, instruction.operand(0));
                default -> transfer(access, requireNonNull(MemoryCall.of(instruction)));
            }
            instruction.remove();
        }
        uses.retire(slots);
        allSlots.addAll(slots);
        return true;
    }

    final IrInstruction newSlot(IrType type) {
        return builder.alloca(type, 1, uses.alloca.type().addressSpace());
    }

    private IrValue readWhole(Address address, long delta, IrType type) {
        if (!type.isAggregate()) {
            return read(address, delta, type);
        }
        IrValue whole = Constant.undef(type);
        for (int i = 0; type.size() > 0 && i < type.count(); i++) {
            whole = builder.insertValue(whole, readWhole(address, delta + type.offsetOf(i), type.member(i)), i);
        }
        return whole;
    }

    private void writeWhole(Address address, long delta, IrValue value) {
        IrType type = value.type();
        if (!type.isAggregate()) {
            write(address, delta, value);
            return;
        }
        for (int i = 0; type.size() > 0 && i < type.count(); i++) {
            IrValue member = value instanceof Constant constant ? constant.element(i) : null;
            writeWhole(address, delta + type.offsetOf(i), member != null ? member : builder.extractValue(value, i));
        }
    }

    private void transfer(AllocaUses.Access access, MemoryCall call) {
        int other = 1 - access.pointerIndex();
        List<IrValue> pieces = new ArrayList<>();
        for (long at = 0; at < access.size(); ) {
            IrType type = wholeBytes(pieceAt(access.address(), at));
            if (call.fills()) {
                pieces.add(call.pattern(type, builder));
            } else if (other == 0) {
                pieces.add(read(access.address(), at, type));
            } else {
                pieces.add(builder.load(
                        type,
                        builder.offset(call.source(), at, IrFlags.INBOUNDS | IrFlags.NUSW),
                        call.alignment(1, at)));
            }
            at += type.storeSize();
        }
        long at = 0;
        for (IrValue piece : pieces) {
            if (other == 0) {
                builder.store(
                        piece,
                        builder.offset(call.destination(), at, IrFlags.INBOUNDS | IrFlags.NUSW),
                        call.alignment(0, at));
            } else {
                write(access.address(), at, piece);
            }
            at += piece.type().storeSize();
        }
    }

    /** The type itself, or for one such as i1 the integer that fills its bytes. */
    final IrType wholeBytes(IrType type) {
        return type.bits() % 8 == 0 ? type : types.integer((int) type.storeSize() * 8);
    }

    /** The same bytes as another type of the same store size. */
    final IrValue convert(IrValue value, IrType type) {
        if (value.type() == type) {
            return value;
        }
        IrValue whole = value;
        if (value.type().bits() % 8 != 0) {
            whole = builder.resize(
                    builder.reinterpret(value, types.integer((int) value.type().bits())),
                    wholeBytes(value.type()),
                    false);
        }
        whole = builder.reinterpret(whole, wholeBytes(type));
        return type.bits() % 8 == 0
                ? whole
                : builder.reinterpret(builder.resize(whole, types.integer((int) type.bits()), false), type);
    }

    /** Lists the scalars and vectors in a type, with their offsets. */
    static void leaves(IrType type, long offset, IntList offsets, List<IrType> leaves) {
        if (!type.isAggregate()) {
            offsets.add((int) offset);
            leaves.add(type);
            return;
        }
        for (int i = 0; type.size() > 0 && i < type.count(); i++) {
            leaves(type.member(i), offset + type.offsetOf(i), offsets, leaves);
        }
    }
}
