package dev.wavesmith.compiler.graph.translate;

import dev.wavesmith.compiler.graph.Access;
import dev.wavesmith.compiler.graph.Access.Ordering;
import dev.wavesmith.compiler.graph.Access.Space;
import dev.wavesmith.compiler.graph.Builder;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.compiler.graph.Relation;
import dev.wavesmith.compiler.graph.Template;
import dev.wavesmith.compiler.graph.translate.Leaves.Member;
import dev.wavesmith.compiler.target.AtomicOp;
import dev.wavesmith.compiler.target.NamedFeature;
import dev.wavesmith.compiler.target.UnsupportedException;
import dev.wavesmith.ir.AddressSpace;
import dev.wavesmith.ir.AtomicOrdering;
import dev.wavesmith.ir.ConstantExpression;
import dev.wavesmith.ir.GlobalVariable;
import dev.wavesmith.ir.IrArgument;
import dev.wavesmith.ir.IrFlags;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import dev.wavesmith.ir.MetadataNode;
import dev.wavesmith.ir.MetadataValue;
import java.util.Arrays;
import java.util.Objects;

/** Loads, stores, atomics and fences. A plain access is cut into dwords, which are merged again once it is known which are used. */
final class Memory {
    /** A longer chain of address arithmetic is not followed to its object. */
    private static final int LONGEST_CHAIN = 8;

    private record Address(Node base, long offset) {
        Address plus(long more) {
            return new Address(base, offset + more);
        }
    }

    private final Translation in;
    private final Builder build;

    /** Whether global memory may have changed, at this point, since the kernel started. */
    boolean globalWritten = true;

    private final AliasScopes scopes;

    Memory(Translation in) {
        this.in = in;
        build = in.build;
        scopes = new AliasScopes();
    }

    Node[] load(IrInstruction load) {
        Access access = describe(load, load.type());
        if (access.space == Space.GLOBAL && access.isPlain()) {
            access.invariant |= load.metadata("invariant.load") != null;
            access.scalarSafe = access.invariant
                    || in.signature.isKernel() && (!globalWritten || load.metadata("amdgpu.noclobber") != null);
            access.scalarSafe &=
                    in.machine.scalarizesGlobalLoads() || load.pointer().type().addressSpace() != AddressSpace.GLOBAL;
        }
        Node[] leaves = load(addressOf(load), load.type(), access);
        if (load.metadata("range") != null) {
            Ranges.assume(leaves[0], load.type(), load.metadata("range"));
        }
        return leaves;
    }

    /** Reads from the argument segment or another table that nothing writes, and whose start is aligned to a dword. */
    Node[] loadConstant(Node table, long offset, IrType type) {
        Access access = new Access(Space.GLOBAL, 0, (int) Long.lowestOneBit(offset | 4));
        access.invariant = true;
        access.scalarSafe = true;
        return load(split(table).plus(offset), type, access);
    }

    Node[] loadFromStack(Node address, IrType type) {
        return loadFromStack(address, 0, type, 4);
    }

    Node[] loadFromStack(Node address, long offset, IrType type, int alignment) {
        return load(split(address).plus(offset), type, new Access(Space.SCRATCH, 0, alignment));
    }

    void storeToStack(Node address, Node[] leaves, IrType type) {
        store(split(address), leaves, type, new Access(Space.SCRATCH, 0, 4));
    }

    private Node[] load(Address address, IrType type, Access whole) {
        Node[] leaves = new Node[Leaves.count(type)];
        for (Member member : Leaves.members(type)) {
            int bytes = (int) member.type().storeSize();
            Node[] dwords = new Node[(bytes + 3) / 4];
            for (int at = 0; at < bytes; ) {
                Access access = piece(whole, member.offset(), at, bytes);
                Node piece = loadPiece(address.plus(member.offset() + at), access, whole.scalarSafe && whole.invariant);
                for (int i = 0; i < piece.dwords; i++) {
                    dwords[at / 4 + i] = at % 4 == 0
                            ? build.part(piece, i)
                            : build.or(dwords[at / 4], build.binary(Op.SHL, piece, 8L * (at % 4)));
                }
                at += access.bytes;
            }
            Node[] elements = in.bits.unpack(dwords, member.type());
            System.arraycopy(elements, 0, leaves, member.firstLeaf(), elements.length);
        }
        return leaves;
    }

    /** The next access of a value of which this many bytes remain. Only volatile and atomic ones are wide from the start. */
    private Access piece(Access whole, long offset, int done, int size) {
        int alignment = (int) Long.lowestOneBit(offset + done | whole.alignment);
        if (whole.ordering != Ordering.NOT_ATOMIC) {
            return whole.resized(size, alignment);
        }
        int bytes = Math.min(size - done, done % 4 != 0 ? Integer.lowestOneBit(done) : whole.isPlain() ? 4 : 16);
        while (!in.machine.memory().allows(whole.space, bytes, alignment)) {
            bytes--;
        }
        return whole.resized(bytes, alignment);
    }

    private Node loadPiece(Address address, Access access, boolean mayWiden) {
        Node base = address.base;
        long distance = address.offset;
        boolean baseIsAligned = (~base.knownZeros & 3) == 0;
        int misalignment = baseIsAligned ? (int) distance & 3 : 0;
        if (mayWiden && (baseIsAligned || access.alignment >= 4) && misalignment + access.bytes <= 4) {
            // Scalar loads read whole aligned dwords.
            Access widened = access.resized(4, Math.max(4, access.alignment));
            widened.scalarSafe = true;
            Node dword = build.pinned(Op.LOAD, 1, distance - misalignment, widened, base);
            return build.field(dword, 8 * misalignment, 8 * access.bytes, false);
        }
        return build.pinned(Op.LOAD, (access.bytes + 3) / 4, distance, access, base);
    }

    private Address split(Node address) {
        if (address.isConstant() && address.dwords == 1) {
            return new Address(build.constant(0), address.immediate);
        }
        // Offsets from one base are compared as numbers, so they must be too small to wrap.
        long reach = 1L << 32 * address.dwords - 2;
        return address.isWithConstant(Op.ADD) && address.b().immediate < reach && address.b().immediate > -reach
                ? new Address(address.a(), address.b().immediate)
                : new Address(address, 0);
    }

    /** The base of a flat access alone decides which kind of memory is meant, so it must point into the same object. */
    private Address addressOf(IrInstruction access) {
        IrValue pointer = access.pointer();
        Address whole = split(in.leaf(pointer));
        if (pointer.type().addressSpace() != AddressSpace.FLAT
                || !in.machine.memory().hasFlatOffsets()) {
            return whole;
        }
        Address best = new Address(in.leaf(pointer), 0);
        for (int steps = 0; steps < LONGEST_CHAIN && isStepWithinObject(pointer); steps++) {
            pointer = ((IrInstruction) pointer).operand(0);
            Address inner = split(in.leaf(pointer));
            best = inner.base == whole.base ? new Address(in.leaf(pointer), whole.offset - inner.offset) : best;
        }
        return best;
    }

    private static boolean isStepWithinObject(IrValue pointer) {
        return pointer instanceof IrInstruction step
                && step.opcode() == IrOpcode.GETELEMENTPTR
                && step.has(IrFlags.INBOUNDS);
    }

    Node[] store(IrInstruction store) {
        IrType type = store.operand(0).type();
        Access whole = describe(store, type);
        whole.invariant = false;
        store(addressOf(store), in.leaves(store.operand(0)), type, whole);
        return Node.NO_INPUTS;
    }

    private void store(Address address, Node[] leaves, IrType type, Access whole) {
        for (Member member : Leaves.members(type)) {
            int bytes = (int) member.type().storeSize();
            Node[] dwords = in.bits.pack(leaves, member.firstLeaf(), member.type());
            for (int at = 0; at < bytes; ) {
                Access access = piece(whole, member.offset(), at, bytes);
                Node data = at % 4 == 0
                        ? build.pack(Arrays.copyOfRange(dwords, at / 4, (at + access.bytes + 3) / 4))
                        : build.binary(Op.LSHR, dwords[at / 4], 8L * (at % 4));
                if (data.op != Op.UNDEFINED || !access.isPlain()) {
                    build.pinned(Op.STORE, 0, address.offset + member.offset() + at, access, data, address.base);
                }
                at += access.bytes;
            }
        }
    }

    Node[] atomic(IrInstruction instruction) {
        boolean compares = instruction.opcode() == IrOpcode.CMPXCHG;
        IrType type = instruction.operand(1).type();
        Access access = describe(instruction, type);
        Address address = addressOf(instruction);
        Node operand = in.bits.join(in.leaves(instruction.operand(1)), type);
        if (access.bytes != 4 && access.bytes != 8) {
            throw new UnsupportedException("an atomic operation on " + type);
        }
        if (!compares) {
            access.operation = Objects.requireNonNull(Atomics.operation(instruction));
            return in.bits.split(
                    build.pinned(Op.ATOMIC, operand.dwords, address.offset, access, operand, address.base), type);
        }
        access.operation = AtomicOp.COMPARE_AND_SWAP;
        access.ordering = withFailure(access.ordering, instruction.failureOrdering());
        Node[] data = Arrays.copyOf(in.integers.parts(in.leaf(instruction.operand(2))), 2 * operand.dwords);
        System.arraycopy(in.integers.parts(operand), 0, data, operand.dwords, operand.dwords);
        Node old = build.pinned(Op.ATOMIC, operand.dwords, address.offset, access, build.pack(data), address.base);
        return new Node[] {old, build.compare(Relation.EQ, old, operand)};
    }

    private static Ordering withFailure(Ordering success, AtomicOrdering failure) {
        if (failure == AtomicOrdering.SEQ_CST) {
            return Ordering.SEQUENTIAL;
        }
        boolean lacksAcquire = failure.acquires() && !success.acquires();
        return !lacksAcquire ? success : success.releases() ? Ordering.ACQUIRE_RELEASE : Ordering.ACQUIRE;
    }

    /** A load or store that is atomic for 128 bytes of neighbouring lanes together. Its ordering is numbered as in C. */
    Node cooperativeAtomic(IntrinsicCall call) {
        boolean stores = call.type().isVoid();
        int space = call.type(0).addressSpace();
        if (!NamedFeature.holds("gfx1250-insts", in.machine.target())) {
            throw call.unavailable();
        }
        if (space != AddressSpace.FLAT && space != AddressSpace.GLOBAL) {
            throw call.wrongType(0);
        }
        int bytes = (int) (stores ? call.type(1) : call.type()).storeSize();
        Access access = new Access(space == AddressSpace.FLAT ? Space.FLAT : Space.GLOBAL, bytes, bytes);
        access.isCooperative = true;
        long ordering = call.immediate(call.count() - 2);
        access.ordering = ordering == 0
                ? Ordering.RELAXED
                : ordering == 5 ? Ordering.SEQUENTIAL : stores ? Ordering.RELEASE : Ordering.ACQUIRE;
        boolean isKnown = ordering == 0 || ordering == 5 || (stores ? ordering == 3 : ordering == 1 || ordering == 2);
        String scope = call.instruction.operand(call.count() - 1) instanceof MetadataValue value
                        && value.metadata() instanceof MetadataNode node
                        && node.size() == 1
                ? node.string(0)
                : null;
        if (!isKnown || scope == null) {
            throw call.unsupported(isKnown ? "without the name of a scope" : "with the ordering " + ordering);
        }
        access.scope = Atomics.scope(scope, in.signature.function(), in.machine);
        Node pointer = call.argument(0, 2);
        Address address = access.space == Space.FLAT ? new Address(pointer, 0) : split(pointer);
        return stores
                ? build.pinned(Op.STORE, 0, address.offset, access, call.argument(1), address.base)
                : build.pinned(Op.LOAD, bytes / 4, address.offset, access, address.base);
    }

    Node[] fence(IrInstruction fence) {
        Access access = new Access(Space.FLAT, 0, 1);
        order(access, fence);
        build.pinned(Op.FENCE, 0, 0, access);
        return Node.NO_INPUTS;
    }

    private Access describe(IrInstruction instruction, IrType type) {
        int addressSpace = instruction.pointer().type().addressSpace();
        Space space = switch (addressSpace) {
            case AddressSpace.FLAT -> Space.FLAT;
            case AddressSpace.GLOBAL, AddressSpace.CONSTANT -> Space.GLOBAL;
            case AddressSpace.LOCAL -> Space.LDS;
            case AddressSpace.PRIVATE -> Space.SCRATCH;
            default -> throw new UnsupportedException("an access to address space " + addressSpace);
        };
        Access access = new Access(space, (int) type.storeSize(), Math.min(instruction.alignment(), 64));
        access.isVolatile = instruction.isVolatile();
        access.nonTemporal = instruction.metadata("nontemporal") != null;
        order(access, instruction);
        if (access.ordering != Ordering.NOT_ATOMIC && (access.alignment < access.bytes || access.bytes > 8)) {
            throw new UnsupportedException("an atomic access to " + type + " with alignment " + access.alignment);
        }
        identifyObject(access, instruction.pointer());
        access.aliasing = scopes.of(instruction, access.distinctObject);
        access.invariant = access.isPlain() && (access.invariant || addressSpace == AddressSpace.CONSTANT);
        return access;
    }

    /** Tells the instruction for an intrinsic with an LDS pointer what it cannot overlap there. */
    void describeLdsUse(IrInstruction call, Node node) {
        Object detail = node.op == Op.NAMED_ACCESS ? node.access().template : node.detail;
        for (int i = 0; i < call.argumentCount() && detail instanceof Template template; i++) {
            if (call.operand(i).type().isPointer() && call.operand(i).type().addressSpace() == AddressSpace.LOCAL) {
                Access access = new Access(Space.LDS, 0, 1);
                identifyObject(access, call.operand(i));
                template.aliasing = scopes.of(call, access.distinctObject);
            }
        }
    }

    private void identifyObject(Access access, IrValue pointer) {
        IrValue object = pointer;
        for (int steps = 0; steps < LONGEST_CHAIN; steps++) {
            IrValue operation = object instanceof ConstantExpression expression ? expression.operation() : object;
            if (!(operation instanceof IrInstruction step)
                    || step.opcode() != IrOpcode.GETELEMENTPTR && step.opcode() != IrOpcode.ADDRSPACECAST) {
                break;
            }
            object = step.operand(0);
        }
        if (object instanceof IrArgument argument && argument.attributes().has("noalias")) {
            access.distinctObject = object;
            access.invariant = in.signature.isKernel()
                    && access.space == Space.GLOBAL
                    && argument.attributes().has("readonly");
        } else if (object instanceof GlobalVariable variable
                && !variable.isDeclaration()
                && variable.valueType().size() > 0) {
            access.distinctObject = object;
            access.invariant = variable.isConstant();
        } else if (object instanceof IrInstruction alloca && alloca.opcode() == IrOpcode.ALLOCA) {
            access.distinctObject = object;
        }
    }

    private void order(Access access, IrInstruction instruction) {
        access.ordering = switch (instruction.ordering()) {
            case NOT_ATOMIC -> Ordering.NOT_ATOMIC;
            case UNORDERED, MONOTONIC -> Ordering.RELAXED;
            case ACQUIRE -> Ordering.ACQUIRE;
            case RELEASE -> Ordering.RELEASE;
            case ACQ_REL -> Ordering.ACQUIRE_RELEASE;
            case SEQ_CST -> Ordering.SEQUENTIAL;
        };
        if (access.ordering != Ordering.NOT_ATOMIC) {
            access.scope = Atomics.scope(instruction.syncScope(), in.signature.function(), in.machine);
        }
    }
}
