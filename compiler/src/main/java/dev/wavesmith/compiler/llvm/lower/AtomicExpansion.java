package dev.wavesmith.compiler.llvm.lower;

import dev.wavesmith.ir.AddressSpace;
import dev.wavesmith.ir.AtomicOperation;
import dev.wavesmith.ir.AtomicOrdering;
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
import dev.wavesmith.ir.MetadataNode;

/**
 * Leaves only atomic updates that the target has. An update that it lacks becomes a loop around {@code cmpxchg}, one of 8 or
 * 16 bits works on the word that holds it, and one on private memory that no other lane can see is not atomic at all.
 */
public final class AtomicExpansion {
    /** Says which {@code atomicrmw} instructions of 32 bits or more can be selected. */
    public interface Target {
        boolean hasInstructionFor(IrInstruction atomicrmw);

        /** Whether the function can learn where scratch memory lies among flat addresses. */
        default boolean knowsApertures(IrFunction function) {
            return true;
        }

        /** Whether other lanes can reach a lane's private memory, through flat pointers. */
        default boolean sharesPrivateMemory() {
            return false;
        }

        /** Whether an update through a flat pointer has instructions only for each address space by itself. */
        default boolean needsKnownSpace(IrInstruction atomicrmw) {
            return false;
        }
    }

    private IrInstruction atomic;
    private final IrBuilder builder;
    private final IrType type;
    /** The integer type that the expansion loads and exchanges. */
    private final IrType word;

    private final boolean isPartial;
    private IrValue pointer;
    /** The position of the value's lowest bit in the word. */
    private IrValue shift = IntConstant.of(IrType.I32, 0);

    private AtomicExpansion(IrInstruction atomic) {
        this.atomic = atomic;
        builder = new IrBuilder(atomic);
        type = atomic.accessType();
        isPartial = type.bits() < 32;
        word = builder.types().integer((int) Math.max(32, type.bits()));
        pointer = atomic.pointer();
    }

    public static void run(IrFunction function, Target target) {
        if (!function.mayContain(IrOpcode.ATOMICRMW) && !function.mayContain(IrOpcode.CMPXCHG)) {
            return;
        }
        // Backwards, so that splitting a block never moves an instruction twice.
        for (int i = function.blocks().size() - 1; i >= 0; i--) {
            for (IrInstruction instruction = function.blocks().get(i).last(), previous;
                    instruction != null;
                    instruction = previous) {
                previous = instruction.previous();
                if (instruction.opcode() == IrOpcode.ATOMICRMW || instruction.opcode() == IrOpcode.CMPXCHG) {
                    new AtomicExpansion(instruction).expand(target);
                }
            }
        }
    }

    private void expand(Target target) {
        boolean exchanges = atomic.opcode() == IrOpcode.CMPXCHG;
        if (pointer.type().addressSpace() == AddressSpace.PRIVATE
                && target.sharesPrivateMemory()
                && type.bits() <= 32
                && atomic.alignment() >= type.storeSize()) {
            // Only flat instructions are atomic there.
            pointer = builder.cast(IrOpcode.ADDRSPACECAST, pointer, IrType.PTR);
            atomic.setOperand(atomic.pointerIndex(), pointer);
        }
        if (pointer.type().addressSpace() == AddressSpace.PRIVATE) {
            atomic.replaceAndRemove(plainUpdate(exchanges));
        } else if (atomic.alignment() < type.storeSize()) {
            throw atomic.parent()
                    .function()
                    .module()
                    .source()
                    .error(atomic.offset(), "an atomic operation that is not aligned to its size is not supported");
        } else if (pointer.type().addressSpace() == AddressSpace.FLAT && !exchanges && target.needsKnownSpace(atomic)) {
            splitOff(AddressSpace.LOCAL, target);
            if (mayBePrivate(target)) {
                splitOff(AddressSpace.PRIVATE, target);
            }
            atomic.setOperand(
                    atomic.pointerIndex(),
                    builder.cast(
                            IrOpcode.ADDRSPACECAST, pointer, builder.types().pointer(AddressSpace.GLOBAL)));
        } else if (type.bits() == 64 && mayBePrivate(target)) {
            // The hardware drops a 64-bit atomic whose flat address leads to scratch memory.
            splitOff(AddressSpace.PRIVATE, target);
            if (!exchanges && !target.hasInstructionFor(atomic)) {
                atomic.replaceAndRemove(updateLoop());
            }
        } else if (isPartial) {
            findWord();
            atomic.replaceAndRemove(
                    exchanges ? partialExchange() : isBitwise() ? widenedBitwise(target) : updateLoop());
        } else if (!exchanges && !target.hasInstructionFor(atomic)) {
            atomic.replaceAndRemove(updateLoop());
        }
    }

    private boolean mayBePrivate(Target target) {
        MetadataNode excluded = atomic.metadata("noalias.addrspace");
        for (int i = 0; excluded != null && i + 1 < excluded.size(); i += 2) {
            if (excluded.integer(i, 0) <= AddressSpace.PRIVATE && excluded.integer(i + 1, 0) > AddressSpace.PRIVATE) {
                return false;
            }
        }
        boolean isFlat = pointer.type().addressSpace() == AddressSpace.FLAT;
        return isFlat && target.knowsApertures(atomic.parent().function());
    }

    /** Does a copy of the atomic where the flat pointer leads into this space, and leaves the atomic for the other cases. */
    private void splitOff(int space, Target target) {
        IrBlock head = atomic.parent();
        IrFunction function = head.function();
        IrBlock inside = function.addBlock();
        IrBlock outside = function.addBlock();
        IrBlock rest = function.addBlock();
        IrValue isInside = builder.intrinsic(
                space == AddressSpace.LOCAL ? "llvm.amdgcn.is.shared" : "llvm.amdgcn.is.private", IrType.I1, pointer);
        head.moveTail(atomic, rest);
        builder.atEnd(head).branch(isInside, inside, outside);
        IrInstruction special = atomic.copy();
        builder.atEnd(inside);
        // The pointer may lead to another lane's private memory, so it stays flat.
        boolean staysFlat = space == AddressSpace.PRIVATE && target.sharesPrivateMemory();
        if (!staysFlat) {
            special.setOperand(
                    atomic.pointerIndex(),
                    builder.reinterpret(
                            builder.cast(IrOpcode.PTRTOINT, pointer, IrType.I32),
                            builder.types().pointer(space)));
        }
        builder.insert(special);
        builder.jump(rest);
        IrInstruction general = builder.atEnd(outside).insert(atomic.copy());
        builder.jump(rest);
        IrInstruction merged = builder.before(atomic).phi(atomic.type());
        merged.addIncoming(special, inside);
        merged.addIncoming(general, outside);
        atomic.replaceAndRemove(merged);
        atomic = general;
        builder.before(general);
        if (staysFlat) {
            special.replaceAndRemove(new AtomicExpansion(special).plainUpdate(special.opcode() == IrOpcode.CMPXCHG));
        } else {
            new AtomicExpansion(special).expand(target);
        }
    }

    private IrValue plainUpdate(boolean exchanges) {
        int flags = atomic.flags() & IrFlags.VOLATILE;
        IrValue old = builder.load(type, pointer, atomic.alignment()).setFlags(flags);
        IrValue matches = exchanges ? builder.compare(ComparePredicate.EQ, old, atomic.operand(1)) : null;
        builder.store(
                        matches != null ? builder.select(matches, atomic.operand(2), old) : apply(old),
                        pointer,
                        atomic.alignment())
                .setFlags(flags);
        return matches != null ? pair(old, matches) : old;
    }

    private IrValue pair(IrValue old, IrValue replaced) {
        return builder.insertValue(builder.insertValue(Constant.poison(atomic.type()), old, 0), replaced, 1);
    }

    private void findWord() {
        if (atomic.alignment() < 4) {
            IrValue misalignment =
                    builder.binary(IrOpcode.AND, builder.cast(IrOpcode.PTRTOINT, pointer, IrType.I32), 3);
            pointer = builder.offset(pointer, builder.binary(IrOpcode.SUB, Constant.zero(IrType.I32), misalignment), 0);
            shift = builder.binary(IrOpcode.SHL, misalignment, 3);
        }
    }

    /** A value at its place in an otherwise zero word. */
    private IrValue placed(IrValue value) {
        IrValue bits = builder.reinterpret(value, builder.types().integer((int) type.bits()));
        return isPartial ? builder.binary(IrOpcode.SHL, builder.resize(bits, word, false), shift) : bits;
    }

    private IrValue extracted(IrValue whole) {
        IrType bits = builder.types().integer((int) type.bits());
        return builder.reinterpret(
                isPartial ? builder.resize(builder.binary(IrOpcode.LSHR, whole, shift), bits, false) : whole, type);
    }

    /** A mask of the bits of the word that are not the value's. */
    private IrValue neighbours() {
        return builder.binary(
                IrOpcode.XOR, builder.binary(IrOpcode.SHL, IntConstant.of(word, (1L << type.bits()) - 1), shift), -1);
    }

    private boolean isBitwise() {
        AtomicOperation operation = atomic.atomicOperation();
        return operation == AtomicOperation.AND || operation == AtomicOperation.OR || operation == AtomicOperation.XOR;
    }

    private IrValue widenedBitwise(Target target) {
        IrValue operand = placed(atomic.operand(1));
        IrInstruction wide = atomic.copy().setAlignment(4);
        wide.setType(word);
        wide.setOperands(
                pointer,
                atomic.atomicOperation() == AtomicOperation.AND
                        ? builder.binary(IrOpcode.OR, operand, neighbours())
                        : operand);
        builder.insert(wide);
        IrValue result = extracted(wide);
        new AtomicExpansion(wide).expand(target);
        return result;
    }

    /** Splits the block before the atomic, and starts a loop whose phi is the word as last seen. */
    private IrInstruction beginLoop() {
        IrBlock head = atomic.parent();
        // The first value is only a guess, which the exchange checks. Others write the word meanwhile, so it is atomic.
        IrInstruction guess = builder.load(word, pointer, word.storeSize());
        guess.setAtomic(AtomicOrdering.MONOTONIC, atomic.syncScope());
        IrBlock body = head.function().addBlock();
        head.moveTail(atomic, head.function().addBlock());
        builder.atEnd(head).jump(body);
        IrInstruction seen = builder.atEnd(body).phi(word);
        seen.addIncoming(guess, head);
        return seen;
    }

    private IrInstruction exchange(IrValue expected, IrValue desired, AtomicOrdering failure) {
        IrInstruction exchange = new IrInstruction(
                IrOpcode.CMPXCHG, builder.types().struct(false, word, IrType.I1), pointer, expected, desired);
        exchange.setAttachments(atomic.attachments());
        exchange.setAtomic(atomic.ordering(), atomic.syncScope()).setFailureOrdering(failure);
        return builder.insert(exchange).setAlignment(word.storeSize()).setFlags(atomic.flags());
    }

    private IrValue updateLoop() {
        IrValue mask = isPartial ? neighbours() : null;
        IrInstruction seen = beginLoop();
        IrValue desired = placed(apply(extracted(seen)));
        if (mask != null) {
            desired = builder.binary(IrOpcode.OR, builder.binary(IrOpcode.AND, seen, mask), desired);
        }
        AtomicOrdering ordering = atomic.ordering();
        AtomicOrdering failure = ordering == AtomicOrdering.SEQ_CST
                ? ordering
                : ordering.acquires() ? AtomicOrdering.ACQUIRE : AtomicOrdering.MONOTONIC;
        IrInstruction exchange = exchange(seen, desired, failure);
        IrValue found = builder.extractValue(exchange, 0);
        builder.branch(builder.extractValue(exchange, 1), atomic.parent(), seen.parent());
        seen.addIncoming(found, seen.parent());
        builder.before(atomic);
        return extracted(found);
    }

    /** Tries again for as long as the exchange fails only because the neighbouring bytes have changed. */
    private IrValue partialExchange() {
        IrValue mask = neighbours();
        IrValue expected = placed(atomic.operand(1));
        IrValue desired = placed(atomic.operand(2));
        IrInstruction seen = beginLoop();
        IrValue others = builder.binary(IrOpcode.AND, seen, mask);
        IrInstruction exchange = exchange(
                builder.binary(IrOpcode.OR, others, expected),
                builder.binary(IrOpcode.OR, others, desired),
                atomic.failureOrdering());
        IrValue found = builder.extractValue(exchange, 0);
        IrValue replaced = builder.extractValue(exchange, 1);
        builder.branch(
                builder.compare(ComparePredicate.EQ, builder.binary(IrOpcode.AND, found, mask), others),
                atomic.parent(),
                seen.parent());
        seen.addIncoming(found, seen.parent());
        builder.before(atomic);
        return pair(extracted(found), replaced);
    }

    /** The value that the update stores in place of {@code old}. */
    private IrValue apply(IrValue old) {
        IrValue value = atomic.operand(1);
        return switch (atomic.atomicOperation()) {
            case XCHG -> value;
            case ADD -> builder.binary(IrOpcode.ADD, old, value);
            case SUB -> builder.binary(IrOpcode.SUB, old, value);
            case AND -> builder.binary(IrOpcode.AND, old, value);
            case NAND -> builder.binary(IrOpcode.XOR, builder.binary(IrOpcode.AND, old, value), -1);
            case OR -> builder.binary(IrOpcode.OR, old, value);
            case XOR -> builder.binary(IrOpcode.XOR, old, value);
            case MAX -> builder.overloaded("llvm.smax", old, value);
            case MIN -> builder.overloaded("llvm.smin", old, value);
            case UMAX -> builder.overloaded("llvm.umax", old, value);
            case UMIN -> builder.overloaded("llvm.umin", old, value);
            case FADD -> builder.binary(IrOpcode.FADD, old, value);
            case FSUB -> builder.binary(IrOpcode.FSUB, old, value);
            case FMAX -> builder.overloaded("llvm.maxnum", old, value);
            case FMIN -> builder.overloaded("llvm.minnum", old, value);
            case FMAXIMUM -> builder.overloaded("llvm.maximum", old, value);
            case FMINIMUM -> builder.overloaded("llvm.minimum", old, value);
            case USUB_SAT -> builder.overloaded("llvm.usub.sat", old, value);
            case USUB_COND ->
                builder.select(
                        builder.compare(ComparePredicate.UGE, old, value),
                        builder.binary(IrOpcode.SUB, old, value),
                        old);
            case UINC_WRAP ->
                builder.select(
                        builder.compare(ComparePredicate.UGE, old, value),
                        Constant.zero(type),
                        builder.binary(IrOpcode.ADD, old, 1));
            case UDEC_WRAP -> {
                // Zero wraps to the largest number, so one comparison finds both reasons to start over.
                IrValue less = builder.binary(IrOpcode.SUB, old, 1);
                yield builder.select(builder.compare(ComparePredicate.UGE, less, value), value, less);
            }
        };
    }
}
