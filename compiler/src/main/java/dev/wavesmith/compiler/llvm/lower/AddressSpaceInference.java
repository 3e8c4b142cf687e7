package dev.wavesmith.compiler.llvm.lower;

import static java.util.Objects.requireNonNull;

import dev.wavesmith.compiler.llvm.DeadCode;
import dev.wavesmith.compiler.llvm.allocas.AllocaUses;
import dev.wavesmith.compiler.llvm.analysis.Address;
import dev.wavesmith.ir.AddressSpace;
import dev.wavesmith.ir.Attributes;
import dev.wavesmith.ir.Constant;
import dev.wavesmith.ir.ConstantExpression;
import dev.wavesmith.ir.ControlFlow;
import dev.wavesmith.ir.IrArgument;
import dev.wavesmith.ir.IrBlock;
import dev.wavesmith.ir.IrBuilder;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import dev.wavesmith.ir.LocalValue;
import dev.wavesmith.ir.TypeTable;
import dev.wavesmith.ir.UndefConstant;
import dev.wavesmith.ir.ZeroConstant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Moves flat pointers to the address space that they are known to point into, so that their accesses need no flat
 * instruction. A kernel's flat arguments, and flat pointers read from constant memory, can only be global. Allocas in the
 * flat space become private.
 */
public final class AddressSpaceInference {
    /** The space of a pointer about which nothing is known yet. */
    private static final int UNKNOWN = -1;

    private final IrFunction function;
    private final TypeTable types;
    /** The flat pointers that take their space from their operands, in reverse postorder. */
    private final List<IrInstruction> derived = new ArrayList<>();
    /** By value id: the space of each flat pointer. */
    private final int[] spaces;
    /** By value id: the one cast that was made of a value. */
    private final @Nullable IrValue[] casts;

    private AddressSpaceInference(IrFunction function) {
        this.function = function;
        types = function.module().types();
        spaces = new int[function.valueCount()];
        casts = new IrValue[function.valueCount()];
    }

    public static void run(IrFunction function) {
        if (function.mayContain(IrOpcode.ALLOCA)) {
            moveAllocas(function);
        }
        if (!accessesFlatMemory(function)) {
            return;
        }
        AddressSpaceInference pass = new AddressSpaceInference(function);
        pass.seed();
        pass.propagate();
        for (IrInstruction pointer : pass.derived) {
            // What is still unknown derives only from null and undef.
            pass.spaces[pointer.id()] = Math.max(AddressSpace.FLAT, pass.spaces[pointer.id()]);
        }
        pass.propagate();
        pass.rewrite();
        DeadCode.run(function);
    }

    private static void moveAllocas(IrFunction function) {
        boolean moved = false;
        for (IrBlock block : function.blocks()) {
            for (IrInstruction instruction = block.first(); instruction != null; instruction = instruction.next()) {
                if (instruction.opcode() == IrOpcode.ALLOCA && instruction.type() == IrType.PTR) {
                    IrBuilder builder = new IrBuilder(instruction);
                    IrInstruction alloca = builder.insert(instruction.copy());
                    alloca.setType(builder.types().pointer(AddressSpace.PRIVATE));
                    instruction.replaceAndRemove(builder.cast(IrOpcode.ADDRSPACECAST, alloca, IrType.PTR));
                    moved = true;
                }
            }
        }
        for (int i = 0; moved && i < function.blocks().size(); i++) {
            for (IrInstruction instruction : function.blocks().get(i)) {
                if (AllocaUses.isLifetimeMarker(instruction)
                        && instruction.operand(0).type() == IrType.PTR) {
                    instruction.remove();
                }
            }
        }
    }

    private static boolean accessesFlatMemory(IrFunction function) {
        for (IrBlock block : function.blocks()) {
            for (IrInstruction instruction = block.first(); instruction != null; instruction = instruction.next()) {
                if (instruction.opcode().accessesMemory()
                                && instruction.pointer().type() == IrType.PTR
                        || instruction.opcode() == IrOpcode.ADDRSPACECAST
                                && instruction.operand(0).type() == IrType.PTR) {
                    return true;
                }
            }
        }
        return false;
    }

    private static boolean derives(IrInstruction instruction) {
        return switch (instruction.opcode()) {
            case GETELEMENTPTR, PHI, SELECT -> true;
            case BITCAST -> instruction.operand(0).type().isPointer();
            default -> false;
        };
    }

    private static int castSource(IrInstruction cast) {
        int space = cast.operand(0).type().addressSpace();
        boolean reachable = space == AddressSpace.GLOBAL
                || space == AddressSpace.LOCAL
                || space == AddressSpace.CONSTANT
                || space == AddressSpace.PRIVATE;
        return reachable ? space : AddressSpace.FLAT;
    }

    private void seed() {
        for (int i = 0; i < function.argumentCount() && function.convention().isKernel(); i++) {
            Attributes attributes = function.argument(i).attributes();
            spaces[i] = attributes.has("byref") || attributes.has("byval") ? AddressSpace.FLAT : AddressSpace.GLOBAL;
        }
        for (IrBlock block : ControlFlow.reversePostorder(function)) {
            for (IrInstruction instruction = block.first(); instruction != null; instruction = instruction.next()) {
                if (instruction.type() != IrType.PTR) {
                    continue;
                }
                if (instruction.opcode() == IrOpcode.ADDRSPACECAST) {
                    spaces[instruction.id()] = castSource(instruction);
                } else if (instruction.opcode() == IrOpcode.LOAD && isFromHost(instruction.pointer())) {
                    spaces[instruction.id()] = AddressSpace.GLOBAL;
                } else if (instruction.opcode() == IrOpcode.EXTRACTVALUE
                        && function.convention().isKernel()
                        && instruction.operand(0) instanceof IrArgument) {
                    spaces[instruction.id()] = AddressSpace.GLOBAL;
                } else if (derives(instruction)) {
                    spaces[instruction.id()] = UNKNOWN;
                    derived.add(instruction);
                }
            }
        }
    }

    /** Constant memory is written by the host, which knows no address in LDS or scratch. */
    private static boolean isFromHost(IrValue pointer) {
        return pointer.type().addressSpace() == AddressSpace.CONSTANT
                || Address.of(pointer).base().type().addressSpace() == AddressSpace.CONSTANT;
    }

    private void propagate() {
        for (boolean changed = true; changed; ) {
            changed = false;
            for (IrInstruction pointer : derived) {
                int space = spaces[pointer.id()];
                for (int i = 0; i < pointer.operandCount(); i++) {
                    IrValue operand = pointer.operand(i);
                    int other = operand.type() == IrType.PTR ? spaceOf(operand) : UNKNOWN;
                    space = space == UNKNOWN ? other : other == UNKNOWN || other == space ? space : AddressSpace.FLAT;
                }
                changed |= space != spaces[pointer.id()];
                spaces[pointer.id()] = space;
            }
        }
    }

    private int spaceOf(IrValue pointer) {
        if (pointer instanceof LocalValue local) {
            return local.id() < spaces.length ? spaces[local.id()] : AddressSpace.FLAT;
        }
        if (pointer instanceof ConstantExpression expression) {
            IrInstruction operation = expression.operation();
            if (operation.opcode() == IrOpcode.GETELEMENTPTR) {
                return Math.max(AddressSpace.FLAT, spaceOf(operation.operand(0)));
            }
            return operation.opcode() == IrOpcode.ADDRSPACECAST ? castSource(operation) : AddressSpace.FLAT;
        }
        return pointer instanceof UndefConstant || pointer instanceof ZeroConstant ? UNKNOWN : AddressSpace.FLAT;
    }

    /** Retypes the derived pointers in place. A user that needs a flat pointer gets a cast of the new one. */
    private void rewrite() {
        List<IrInstruction> copies = copyStrays();
        boolean[] retyped = new boolean[spaces.length];
        for (IrInstruction pointer : derived) {
            retyped[pointer.id()] = spaces[pointer.id()] != AddressSpace.FLAT;
            pointer.setType(types.pointer(spaces[pointer.id()]));
        }
        List<IrInstruction> roundTrips = new ArrayList<>();
        for (IrBlock block : function.blocks()) {
            for (IrInstruction user = block.first(); user != null; user = user.next()) {
                for (int i = 0; user.id() < spaces.length && i < user.operandCount(); i++) {
                    IrValue operand = user.operand(i);
                    boolean isRetyped =
                            operand instanceof LocalValue local && local.id() < spaces.length && retyped[local.id()];
                    if (!isRetyped && operand.type() != IrType.PTR) {
                        continue;
                    }
                    int space = retyped[user.id()] ? spaces[user.id()] : accepts(user, i, spaceOf(operand));
                    if (space != AddressSpace.FLAT) {
                        user.setOperand(i, isRetyped ? operand : specific(operand, types.pointer(space)));
                    } else if (isRetyped) {
                        user.setOperand(i, castOf((LocalValue) operand, IrType.PTR));
                    }
                }
                if (user.opcode() == IrOpcode.ADDRSPACECAST && user.operand(0).type() == user.type()) {
                    roundTrips.add(user);
                }
            }
        }
        for (IrInstruction copy : copies) {
            for (int i = 0; i < copy.operandCount(); i++) {
                if (copy.operand(i) instanceof LocalValue operand
                        && operand.id() < spaces.length
                        && retyped[operand.id()]) {
                    copy.setOperand(i, castOf(operand, IrType.PTR));
                }
            }
        }
        for (IrInstruction cast : roundTrips) {
            cast.replaceAndRemove(cast.operand(0));
        }
    }

    /**
     * A pointer that may have left its object is not the cast of its 32-bit twin, which wraps sooner and has another null. So it keeps a
     * flat copy for the users that need one.
     */
    private List<IrInstruction> copyStrays() {
        List<IrInstruction> copies = new ArrayList<>();
        for (int known = -1; known != copies.size(); ) {
            known = copies.size();
            for (IrInstruction pointer : derived) {
                if (casts[pointer.id()] == null
                        && AddressSpace.pointerBits(spaces[pointer.id()]) == Integer.SIZE
                        && mayStray(pointer)) {
                    IrInstruction copy = pointer.parent().insert(pointer.copy(), pointer);
                    casts[pointer.id()] = copy;
                    copies.add(copy);
                }
            }
        }
        return copies;
    }

    private boolean mayStray(IrInstruction pointer) {
        boolean strays = !Address.staysInBounds(pointer);
        for (int i = 0; i < pointer.operandCount(); i++) {
            IrValue operand = pointer.operand(i);
            strays |= operand instanceof LocalValue local ? casts[local.id()] != null : !Address.isInBounds(operand);
        }
        return strays;
    }

    /** {@code space} if this operand may move to it, else the flat space. */
    private int accepts(IrInstruction user, int index, int space) {
        boolean accepted = switch (user.opcode()) {
            case LOAD -> true;
            case STORE, ATOMICRMW, CMPXCHG -> index == user.pointerIndex() && space != AddressSpace.CONSTANT;
            case ADDRSPACECAST -> user.type().addressSpace() == space;
            default -> false;
        };
        return accepted && space != UNKNOWN ? space : AddressSpace.FLAT;
    }

    /** A flat pointer that is not itself retyped, in its own space. */
    private IrValue specific(IrValue pointer, IrType type) {
        IrInstruction operation = Address.operation(pointer);
        if (operation != null && operation.opcode() == IrOpcode.ADDRSPACECAST) {
            return operation.operand(0);
        }
        if (pointer instanceof LocalValue local) {
            return castOf(local, type);
        }
        if (operation != null) {
            IrInstruction moved = operation.copy();
            moved.setOperand(0, specific(operation.operand(0), type));
            moved.setType(type);
            return new ConstantExpression(moved);
        }
        // The flat null is not address 0 in LDS or scratch.
        return pointer instanceof UndefConstant
                ? Constant.undef(type)
                : new ConstantExpression(new IrInstruction(IrOpcode.ADDRSPACECAST, type, pointer));
    }

    private IrValue castOf(LocalValue value, IrType type) {
        IrValue cast = casts[value.id()];
        if (cast == null) {
            IrInstruction position = function.entry().first();
            if (value instanceof IrInstruction definition) {
                position = definition.opcode() == IrOpcode.PHI
                        ? definition.parent().firstNonPhi()
                        : definition.next();
            }
            cast = new IrBuilder(requireNonNull(position)).cast(IrOpcode.ADDRSPACECAST, value, type);
            casts[value.id()] = cast;
        }
        return cast;
    }
}
