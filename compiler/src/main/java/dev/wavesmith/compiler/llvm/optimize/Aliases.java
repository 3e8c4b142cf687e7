package dev.wavesmith.compiler.llvm.optimize;

import dev.wavesmith.compiler.llvm.analysis.Address;
import dev.wavesmith.compiler.llvm.analysis.Effects;
import dev.wavesmith.compiler.llvm.analysis.MemoryCall;
import dev.wavesmith.ir.AddressSpace;
import dev.wavesmith.ir.GlobalVariable;
import dev.wavesmith.ir.IrArgument;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import org.jspecify.annotations.Nullable;

/** Decides whether an instruction may change what a load reads. */
final class Aliases {
    private static final int DEEPEST_SEARCH = 6;

    private Aliases() {}

    /** Whether an access of this type is sure to lie within a static alloca. */
    static boolean isInsideAlloca(Address address, IrType type) {
        IrInstruction alloca = Rules.as(address.base(), IrOpcode.ALLOCA);
        return alloca != null
                && address.isConstant()
                && Rules.isNumber(alloca.operand(0), 1)
                && address.offset() >= 0
                && address.offset() <= alloca.elementType().size() - type.storeSize();
    }

    /** Whether nothing can write what a load reads. */
    static boolean isInvariant(IrInstruction load) {
        return isConstantSpace(load.pointer().type().addressSpace()) || load.metadata("invariant.load") != null;
    }

    static boolean isConstantSpace(int space) {
        return space == AddressSpace.CONSTANT || space == AddressSpace.CONSTANT_32BIT;
    }

    static boolean isLifetimeMarker(IrInstruction instruction) {
        String name = instruction.intrinsic();
        return name != null && name.startsWith("llvm.lifetime.");
    }

    /** {@code writer} is any instruction for which {@link Effects#mayWrite} holds. */
    static boolean mayChange(IrInstruction writer, IrInstruction access) {
        if (isLifetimeMarker(writer)) {
            return mayShareObject(writer.operand(0), access.pointer());
        }
        MemoryCall copy = MemoryCall.of(writer);
        if (copy != null && !copy.isVolatile()) {
            return mayShareObject(copy.destination(), access.pointer());
        }
        boolean orders = writer.ordering().acquires() || writer.ordering().releases();
        if (!writer.opcode().accessesMemory() || orders) {
            return true;
        }
        return mayOverlap(writer, access);
    }

    /** Whether an instruction may read what a store wrote, or let another thread read it. */
    static boolean mayObserve(IrInstruction instruction, IrInstruction store) {
        return switch (instruction.opcode()) {
            case LOAD -> !instruction.isSimple() || mayOverlap(instruction, store);
            case STORE -> !instruction.isSimple();
            case CALL -> !Effects.isPure(instruction);
            default -> Effects.mayWrite(instruction);
        };
    }

    /** Whether two loads, stores or atomic updates may touch a common byte. */
    static boolean mayOverlap(IrInstruction first, IrInstruction second) {
        Address a = Address.of(first.pointer());
        Address b = Address.of(second.pointer());
        if (a.base() == b.base() && sameTerms(a.terms(), b.terms())) {
            long distance = a.offset() - b.offset();
            boolean wraps = AddressSpace.indexBits(a.base().type().addressSpace()) == Integer.SIZE
                    || AddressSpace.indexBits(first.pointer().type().addressSpace()) == Integer.SIZE;
            distance = wraps ? (int) distance : distance;
            return distance < second.accessType().storeSize()
                    && distance > -first.accessType().storeSize();
        }
        return mayShareObject(a.base(), b.base())
                && spacesMeet(
                        first.pointer().type().addressSpace(),
                        second.pointer().type().addressSpace())
                && TypeAliases.mayAlias(first.metadata("tbaa"), second.metadata("tbaa"));
    }

    private static boolean sameTerms(Address.@Nullable Term first, Address.@Nullable Term second) {
        if (first == null || second == null) {
            return first == second;
        }
        return first.index() == second.index()
                && first.stride() == second.stride()
                && sameTerms(first.next(), second.next());
    }

    private static boolean spacesMeet(int first, int second) {
        return first == second
                || first == AddressSpace.FLAT
                || second == AddressSpace.FLAT
                || !isOnChip(first) && !isOnChip(second);
    }

    private static boolean isOnChip(int space) {
        return space == AddressSpace.LOCAL || space == AddressSpace.REGION || space == AddressSpace.PRIVATE;
    }

    private static boolean mayShareObject(IrValue first, IrValue second) {
        IrValue a = object(first, 0);
        IrValue b = object(second, 0);
        if (a == b) {
            return true;
        }
        if (!spacesMeet(a.type().addressSpace(), b.type().addressSpace())) {
            return false;
        }
        boolean distinct = isIdentified(a) && isIdentified(b)
                || a instanceof IrArgument && isOwnedByFunction(b)
                || b instanceof IrArgument && isOwnedByFunction(a);
        return !distinct;
    }

    /** The object that a pointer leads into, also through a phi that only steps along it. */
    private static IrValue object(IrValue pointer, int depth) {
        IrValue base = Address.of(pointer).base();
        IrInstruction phi = Rules.as(base, IrOpcode.PHI);
        for (int i = 0; phi != null && phi.operandCount() == 2 && depth < DEEPEST_SEARCH && i < 2; i++) {
            if (Address.of(phi.operand(i)).base() == phi) {
                return object(phi.operand(1 - i), depth + 1);
            }
        }
        return base;
    }

    /** Whether no other argument can point into the object. */
    static boolean isOwnedByFunction(IrValue object) {
        return object instanceof IrArgument argument
                ? argument.attributes().has("noalias")
                : Rules.as(object, IrOpcode.ALLOCA) != null;
    }

    /** LDS variables without a size all start at one address. */
    private static boolean isIdentified(IrValue object) {
        return isOwnedByFunction(object)
                || object instanceof GlobalVariable variable
                        && !variable.isDeclaration()
                        && variable.valueType().size() > 0;
    }
}
