package dev.wavesmith.compiler.llvm.lower;

import dev.wavesmith.compiler.graph.Access;
import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.ir.AddressSpace;
import dev.wavesmith.ir.AtomicOrdering;
import dev.wavesmith.ir.ComparePredicate;
import dev.wavesmith.ir.Constant;
import dev.wavesmith.ir.IntrinsicNames;
import dev.wavesmith.ir.IrBlock;
import dev.wavesmith.ir.IrBuilder;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import dev.wavesmith.ir.TypeTable;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Generation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites the accesses through two kinds of pointer that no instruction takes. A buffer fat pointer, which is a
 * descriptor above a 32-bit offset, gets the buffer intrinsics; a 32-bit constant pointer is widened. Atomics that have
 * no instruction must have been expanded.
 */
public final class BufferPointers {
    private static final String PREFIX = "llvm.amdgcn.raw.buffer.";
    private static final int FAT_POINTER_BITS = 160;

    /** Bits of the cache policy: one that makes an access bypass the caches and complete in order, hints that data is used once, and two scopes. */
    private static final int VOLATILE = 1 << 31;

    private static final int STREAMING = 2;
    private static final int RDNA4_STREAMING = 1;
    private static final int CDNA3_SYSTEM_SCOPE = 16;
    private static final int RDNA4_SYSTEM_SCOPE = 24;

    private final Machine machine;
    private final IrInstruction access;
    private final IrBuilder build;
    private final IrValue descriptor;
    private final IrValue offset;

    private BufferPointers(Machine machine, IrInstruction access) {
        this.machine = machine;
        this.access = access;
        build = new IrBuilder(access);
        IrValue bits =
                build.cast(IrOpcode.PTRTOINT, access.pointer(), build.types().integer(FAT_POINTER_BITS));
        offset = build.cast(IrOpcode.TRUNC, bits, IrType.I32);
        IrValue upper = build.cast(
                IrOpcode.TRUNC,
                build.binary(IrOpcode.LSHR, bits, 32),
                build.types().integer(128));
        descriptor = build.cast(IrOpcode.BITCAST, upper, build.types().vector(IrType.I32, 4));
    }

    public static void run(IrFunction function, Machine machine) {
        TypeTable types = function.module().types();
        if (!types.mayHavePointer(AddressSpace.BUFFER_FAT_POINTER)
                && !types.mayHavePointer(AddressSpace.CONSTANT_32BIT)) {
            return;
        }
        for (IrBlock block : function.blocks()) {
            IrInstruction next = block.first();
            while (next != null) {
                IrInstruction instruction = next;
                next = instruction.next();
                int space = switch (instruction.opcode()) {
                    case LOAD, STORE, ATOMICRMW, CMPXCHG ->
                        instruction.pointer().type().addressSpace();
                    default -> AddressSpace.FLAT;
                };
                if (space == AddressSpace.BUFFER_FAT_POINTER) {
                    new BufferPointers(machine, instruction).rewrite();
                } else if (space == AddressSpace.CONSTANT_32BIT) {
                    IrBuilder build = new IrBuilder(instruction);
                    IrType wide = build.types().pointer(AddressSpace.CONSTANT);
                    instruction.setOperand(
                            instruction.pointerIndex(),
                            build.cast(IrOpcode.ADDRSPACECAST, instruction.pointer(), wide));
                }
            }
        }
    }

    private static IrValue number(long value) {
        return Constant.integer(IrType.I32, value);
    }

    private void rewrite() {
        boolean isSequential = access.ordering() == AtomicOrdering.SEQ_CST;
        if (access.ordering().releases()) {
            fence(isSequential ? AtomicOrdering.SEQ_CST : AtomicOrdering.RELEASE);
        }
        IrValue result = switch (access.opcode()) {
            case LOAD -> load(access.type(), 0);
            case STORE -> store(access.operand(0), 0);
            case ATOMICRMW -> call("atomic." + operation(), access.type(), 0, access.operand(1));
            default -> compareAndSwap();
        };
        if (access.ordering().acquires()
                || access.opcode() == IrOpcode.CMPXCHG
                        && access.failureOrdering().acquires()) {
            fence(AtomicOrdering.ACQUIRE);
        }
        if (access.type().isVoid()) {
            access.remove();
        } else {
            access.replaceAndRemove(result);
        }
    }

    private void fence(AtomicOrdering ordering) {
        build.insert(new IrInstruction(IrOpcode.FENCE, IrType.VOID).setAtomic(ordering, access.syncScope()));
    }

    private IrValue load(IrType type, long distance) {
        if (!type.isAggregate()) {
            IrType pieces = piecesOf(type, distance);
            if (pieces == null) {
                return call("load", type, distance);
            }
            IrValue gathered = Constant.poison(pieces);
            for (int i = 0; i < pieces.count(); i++) {
                gathered = build.insertElement(
                        gathered,
                        call(
                                "load",
                                pieces.element(),
                                distance + i * pieces.element().size()),
                        number(i));
            }
            return build.reinterpret(gathered, type);
        }
        IrValue whole = Constant.poison(type);
        for (int i = 0; i < type.count(); i++) {
            whole = build.insertValue(whole, load(type.member(i), distance + type.offsetOf(i)), i);
        }
        return whole;
    }

    private IrValue store(IrValue value, long distance) {
        IrType type = value.type();
        for (int i = 0; type.isAggregate() && i < type.count(); i++) {
            store(build.extractValue(value, i), distance + type.offsetOf(i));
        }
        IrType pieces = type.isAggregate() ? null : piecesOf(type, distance);
        if (pieces == null) {
            return type.isAggregate() ? value : call("store", IrType.VOID, distance, value);
        }
        IrValue scattered = build.reinterpret(value, pieces);
        for (int i = 0; i < pieces.count(); i++) {
            call(
                    "store",
                    IrType.VOID,
                    distance + i * pieces.element().size(),
                    build.extractElement(scattered, number(i)));
        }
        return value;
    }

    /** The vector of aligned pieces that the value must travel as, or null if it can go whole. */
    private @Nullable IrType piecesOf(IrType type, long distance) {
        long size = type.storeSize();
        long alignment = Long.lowestOneBit(distance | access.alignment() | 4);
        if (alignment >= Math.min(4, size)
                || type.bits() != 8 * size
                || machine.memory().allowsMisalignment(Access.Space.GLOBAL)) {
            return null;
        }
        long unit = Long.lowestOneBit(size | alignment);
        return build.types().vector(build.types().integer((int) (8 * unit)), (int) (size / unit));
    }

    private IrValue compareAndSwap() {
        IrValue expected = access.operand(1);
        IrValue old = call("atomic.cmpswap", expected.type(), 0, access.operand(2), expected);
        IrValue pair = build.insertValue(Constant.poison(access.type()), old, 0);
        return build.insertValue(pair, build.compare(ComparePredicate.EQ, old, expected), 1);
    }

    private String operation() {
        return switch (access.atomicOperation()) {
            case XCHG -> "swap";
            case MAX -> "smax";
            case MIN -> "smin";
            case UINC_WRAP -> "inc";
            case UDEC_WRAP -> "dec";
            case USUB_COND -> "cond.sub.u32";
            case USUB_SAT -> "sub.clamp.u32";
            default -> access.atomicOperation().keyword();
        };
    }

    private int policy() {
        if (access.opcode() == IrOpcode.LOAD || access.opcode() == IrOpcode.STORE) {
            return !access.isSimple()
                    ? VOLATILE
                    : access.metadata("nontemporal") == null
                            ? 0
                            : machine.isAtLeast(Generation.GFX12) ? RDNA4_STREAMING : STREAMING;
        }
        return machine.isAtLeast(Generation.GFX12)
                ? RDNA4_SYSTEM_SCOPE
                : machine.has(Feature.GFX940_INSTS) ? CDNA3_SYSTEM_SCOPE : 0;
    }

    private IrValue call(String operation, IrType result, long distance, IrValue... data) {
        List<IrValue> arguments = new ArrayList<>(List.of(data));
        IrValue place = distance == 0 ? offset : build.binary(IrOpcode.ADD, offset, distance);
        Collections.addAll(arguments, descriptor, place, number(0), number(policy()));
        String name = PREFIX + operation + "." + IntrinsicNames.suffix(data.length == 0 ? result : data[0].type());
        return build.intrinsic(name, result, arguments.toArray(new IrValue[0]));
    }
}
