package dev.wavesmith.compiler.llvm.optimize;

import dev.wavesmith.compiler.llvm.analysis.Address;
import dev.wavesmith.compiler.llvm.analysis.Effects;
import dev.wavesmith.ir.IrBuilder;
import dev.wavesmith.ir.IrFlags;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import dev.wavesmith.ir.TypeTable;
import org.jspecify.annotations.Nullable;

/**
 * The rules for loads and stores. One through a choice of pointers, as {@code std::min} leaves, is made on each, so that the
 * stack slots among them no longer have their addresses taken.
 */
final class AccessRules extends Rules {
    private static final int DEEPEST_CHOICE = 4;
    private static final int MOST_EDGES = 8;

    /** How many instructions a search looks back over. */
    private static final int LONGEST_SEARCH = 32;

    AccessRules(Combiner combiner, TypeTable types) {
        super(combiner, types);
    }

    @Nullable
    IrValue load(IrInstruction load) {
        if (!load.isSimple()) {
            return null;
        }
        IrValue pointer = load.pointer();
        Address address = Address.of(pointer);
        if (!(address.base() instanceof IrInstruction choice)) {
            return ConstantFolder.load(address, load.type());
        }
        if (!address.isConstant() || !leadsToSlot(choice, 0)) {
            return null;
        }
        if (choice.opcode() == IrOpcode.SELECT) {
            return isReadable(choice, address.offset(), load, load, 0)
                    ? read(choice, address.offset(), load, load)
                    : null;
        }
        return choice.opcode() == IrOpcode.PHI ? throughPhi(choice, address.offset(), load) : null;
    }

    /** Rewrites each of two slots, the one that is not chosen with what it holds. Returns the last of the new stores. */
    @Nullable
    IrValue store(IrInstruction store) {
        Address address = Address.of(store.pointer());
        IrInstruction choice = Rules.as(address.base(), IrOpcode.SELECT);
        IrType type = store.accessType();
        // A load of an i1, or of a type with padding, does not get all that the bytes hold.
        if (choice == null
                || type.isAggregate()
                || type.bits() % 8 != 0
                || !address.isConstant()
                || !store.isSimple()
                || !isInsideSlot(choice.operand(1), address.offset(), type)
                || !isInsideSlot(choice.operand(2), address.offset(), type)) {
            return null;
        }
        IrBuilder builder = new IrBuilder(store);
        IrValue last = null;
        for (int side = 1; side <= 2; side++) {
            IrValue place = builder.offset(choice.operand(side), address.offset(), IrFlags.INBOUNDS | IrFlags.NUSW);
            long alignment = Address.knownAlignment(place);
            IrValue old = builder.load(type, place, alignment);
            IrValue value = store.operand(0);
            last = builder.store(
                    builder.select(choice.operand(0), side == 1 ? value : old, side == 1 ? old : value),
                    place,
                    alignment);
        }
        return last;
    }

    private static boolean isInsideSlot(IrValue pointer, long offset, IrType type) {
        Address address = Address.of(pointer);
        return Aliases.isInsideAlloca(new Address(address.base(), address.offset() + offset, address.terms()), type);
    }

    private static boolean leadsToSlot(IrValue pointer, int depth) {
        if (!(Address.of(pointer).base() instanceof IrInstruction base) || depth > DEEPEST_CHOICE) {
            return false;
        }
        boolean chooses = base.opcode() == IrOpcode.SELECT
                || base.opcode() == IrOpcode.PHI && depth == 0 && base.operandCount() <= MOST_EDGES;
        for (int i = base.opcode() == IrOpcode.SELECT ? 1 : 0; chooses && i < base.operandCount(); i++) {
            if (leadsToSlot(base.operand(i), depth + 1)) {
                return true;
            }
        }
        return base.opcode() == IrOpcode.ALLOCA;
    }

    /** Loads at the end of each predecessor. */
    private @Nullable IrValue throughPhi(IrInstruction phi, long offset, IrInstruction load) {
        int steps = 0;
        for (IrInstruction before = load.previous(); before != phi; before = before.previous()) {
            if (before == null
                    || ++steps > LONGEST_SEARCH
                    || Effects.mayWrite(before) && Aliases.mayChange(before, load)) {
                return null;
            }
        }
        for (int i = 0; i < phi.operandCount(); i++) {
            IrInstruction end = phi.block(i).terminator();
            if (end.opcode() != IrOpcode.BR
                    || phi.indexOfBlock(phi.block(i)) != i
                    || !isReadable(phi.operand(i), offset, load, end, 0)) {
                return null;
            }
        }
        IrInstruction merged = new IrBuilder(phi).phi(load.type());
        for (int i = 0; i < phi.operandCount(); i++) {
            merged.addIncoming(read(phi.operand(i), offset, load, phi.block(i).terminator()), phi.block(i));
        }
        return merged;
    }

    /** Whether every pointer of a choice can be read at a position, chosen or not. */
    private static boolean isReadable(
            IrValue pointer, long offset, IrInstruction like, IrInstruction position, int depth) {
        IrInstruction choice = as(pointer, IrOpcode.SELECT);
        if (choice != null) {
            return depth < DEEPEST_CHOICE
                    && isReadable(choice.operand(1), offset, like, position, depth + 1)
                    && isReadable(choice.operand(2), offset, like, position, depth + 1);
        }
        return isInsideSlot(pointer, offset, like.type())
                || offset == 0 && recentAccess(pointer, like.type(), position) != null;
    }

    /** An access of the same bytes shortly before a position, with no call or fence between. */
    private static @Nullable IrInstruction recentAccess(IrValue pointer, IrType type, IrInstruction position) {
        IrInstruction before = position.previous();
        for (int steps = 0; before != null && steps < LONGEST_SEARCH; steps++, before = before.previous()) {
            boolean plain =
                    (before.opcode() == IrOpcode.LOAD || before.opcode() == IrOpcode.STORE) && before.isSimple();
            if (plain && before.pointer() == pointer && before.accessType() == type) {
                return before;
            }
            if (!plain && Effects.mayWrite(before) && !Aliases.isLifetimeMarker(before)) {
                break;
            }
        }
        return null;
    }

    private static IrValue read(IrValue pointer, long offset, IrInstruction like, IrInstruction position) {
        IrBuilder builder = new IrBuilder(position);
        IrInstruction choice = as(pointer, IrOpcode.SELECT);
        if (choice != null) {
            return builder.select(
                    choice.operand(0),
                    read(choice.operand(1), offset, like, position),
                    read(choice.operand(2), offset, like, position));
        }
        IrValue place = builder.offset(pointer, offset, IrFlags.INBOUNDS | IrFlags.NUSW);
        IrInstruction earlier = recentAccess(place, like.type(), position);
        long alignment = earlier != null ? earlier.alignment() : Address.knownAlignment(place);
        return builder.load(like.type(), place, Math.min(like.alignment(), alignment));
    }
}
