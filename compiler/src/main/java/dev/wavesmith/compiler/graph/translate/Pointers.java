package dev.wavesmith.compiler.graph.translate;

import dev.wavesmith.compiler.abi.CallConvention;
import dev.wavesmith.compiler.abi.LdsLayout;
import dev.wavesmith.compiler.graph.Builder;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.compiler.graph.Relation;
import dev.wavesmith.compiler.graph.Symbol;
import dev.wavesmith.compiler.target.UnsupportedException;
import dev.wavesmith.ir.AddressSpace;
import dev.wavesmith.ir.GlobalAlias;
import dev.wavesmith.ir.GlobalValue;
import dev.wavesmith.ir.GlobalVariable;
import dev.wavesmith.ir.IntConstant;
import dev.wavesmith.ir.IrFlags;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import java.util.HashMap;
import java.util.Map;

/** Computes addresses: of globals, of stack slots and of elements. A constant part is always added last. */
final class Pointers {
    /** More scratch than any wave can have for each lane; it keeps frame offsets within an int. */
    private static final long LARGEST_FRAME = 1 << 24;

    private static final int SEGMENT_NULL = -1;

    private final Translation in;
    private final Builder build;

    /** One object for each global, since nodes are alike only if their details are identical. */
    private final Map<String, Symbol> symbols = new HashMap<>();

    private long frameSize;

    Pointers(Translation in) {
        this.in = in;
        build = in.build;
    }

    int frameSize() {
        return (int) frameSize;
    }

    /** Takes the next bytes of the frame. A kernel's frame starts at zero. */
    Node allocate(long bytes, long alignment) {
        boolean realigns = alignment > CallConvention.STACK_ALIGNMENT && !in.signature.isKernel();
        long offset = realigns ? frameSize : frameSize + alignment - 1 & -alignment;
        frameSize = offset + bytes + (realigns ? alignment - 1 : 0);
        if (bytes < 0 || bytes > LARGEST_FRAME || frameSize > LARGEST_FRAME) {
            throw new UnsupportedException("a stack frame of more than " + LARGEST_FRAME + " bytes");
        }
        if (in.signature.isKernel()) {
            return build.constant((int) offset);
        }
        Node base = frameBase();
        return realigns ? alignUp(build.binary(Op.ADD, base, offset), alignment) : build.binary(Op.ADD, base, offset);
    }

    Node frameBase() {
        if (in.signature.isKernel()) {
            return build.constant(0);
        }
        Node base = build.pure(Op.FRAME_BASE, 1, 0, null);
        base.knownZeros |= -LARGEST_FRAME | CallConvention.STACK_ALIGNMENT - 1;
        return base;
    }

    /** The mask has the width of an index, and leaves the bits above that alone. */
    Node masked(Node pointer, Node mask, int maskBits) {
        Node[] parts = in.integers.parts(pointer).clone();
        for (int i = 0; i < Math.min(parts.length, mask.dwords); i++) {
            int spared = maskBits - 32 * i < 32 ? -1 << maskBits % 32 : 0;
            parts[i] = build.and(parts[i], build.binary(Op.OR, build.part(mask, i), spared));
        }
        return build.pack(parts);
    }

    Node allocate(IrInstruction alloca) {
        if (!(alloca.operand(0) instanceof IntConstant count) || build.block() != build.graph().entry) {
            return inSpaceOf(alloca, allocateAtRunTime(alloca));
        }
        long size = alloca.elementType().size();
        long bytes = size > LARGEST_FRAME || count.unsignedValue() >>> 32 != 0 ? -1 : size * count.unsignedValue();
        Node slot = allocate(bytes, Math.max(alloca.alignment(), bytes >= 4 ? 4 : 1));
        return inSpaceOf(alloca, slot);
    }

    private Node inSpaceOf(IrInstruction alloca, Node slot) {
        int space = alloca.type().addressSpace();
        return space == AddressSpace.PRIVATE ? slot : cast(slot, AddressSpace.PRIVATE, space);
    }

    /** The wave has one stack pointer, so every lane gets as much as the greediest asks for. */
    private Node allocateAtRunTime(IrInstruction alloca) {
        Node count = in.integers.extend(
                in.leaf(alloca.operand(0)), alloca.operand(0).type().scalarBits(), 1, false);
        Node bytes = alignUp(
                build.multiply(count, build.constant((int) alloca.elementType().size())),
                CallConvention.STACK_ALIGNMENT);
        Node start = alloca.alignment() > CallConvention.STACK_ALIGNMENT
                ? alignUp(stackTop(), alloca.alignment())
                : stackTop();
        setStackTop(build.add(start, bytes.isConstant() ? bytes : new LaneIntrinsics(in).largest(bytes)));
        return start;
    }

    private Node alignUp(Node value, long alignment) {
        return build.binary(Op.AND, build.binary(Op.ADD, value, alignment - 1), -alignment);
    }

    Node stackTop() {
        build.graph().movesStackTop = true;
        return Ranges.atMost(build.pinned(Op.STACK_TOP, 1, 0, null), LARGEST_FRAME - 1);
    }

    void setStackTop(Node top) {
        build.graph().movesStackTop = true;
        build.pinned(Op.SET_STACK_TOP, 0, 0, null, top);
    }

    Node addressOf(GlobalValue global) {
        if (global.addressSpace() == AddressSpace.LOCAL) {
            return global instanceof GlobalAlias alias ? in.leaf(alias.aliasee()) : ldsAddress((GlobalVariable) global);
        }
        if (!isWide(global.addressSpace())) {
            throw new UnsupportedException("a global in address space " + global.addressSpace());
        }
        return symbolAddress(global, false);
    }

    /** As in LLVM, a function traps where it would use LDS that no kernel has set aside. */
    private Node ldsAddress(GlobalVariable variable) {
        LdsLayout lds = in.signature.lds();
        if (!lds.isAllocatedFor(in.signature.function(), variable)) {
            in.inputs.trap(false);
        }
        return build.constant(lds.offsetOf(variable));
    }

    /** An address that is {@code fresh} is computed again for each use, rather than kept in registers. */
    Node symbolAddress(GlobalValue global, boolean fresh) {
        boolean preemptible = !in.machine.isPal()
                && !in.machine.isMesa()
                && !global.isDsoLocal()
                && !global.linkage().isLocal()
                && global.visibility() == GlobalValue.Visibility.DEFAULT;
        Symbol symbol = symbols.get(global.name());
        if (symbol == null) {
            symbol = new Symbol(global.name(), preemptible);
            symbols.put(global.name(), symbol);
        }
        Node address = fresh ? build.pinned(Op.SYMBOL, 2, 0, symbol) : build.pure(Op.SYMBOL, 2, 0, symbol);
        if (preemptible) {
            return in.memory.loadConstant(address, 0, IrType.PTR)[0];
        }
        address.knownZeros |= Math.max(1, global.alignment()) - 1;
        return address;
    }

    private static boolean isWide(int space) {
        return space == AddressSpace.FLAT
                || space == AddressSpace.GLOBAL
                || space == AddressSpace.CONSTANT
                || space > AddressSpace.BUFFER_STRIDED_POINTER;
    }

    private static boolean isSegment(int space) {
        return space == AddressSpace.LOCAL || space == AddressSpace.PRIVATE;
    }

    Node cast(Node pointer, int from, int to) {
        if (isWide(from) && isWide(to)) {
            return pointer;
        }
        if (from == AddressSpace.FLAT && isSegment(to)) {
            return build.select(
                    build.compare(Relation.NE, pointer, 0),
                    in.segments.offset(pointer, to),
                    build.constant(SEGMENT_NULL));
        }
        if (isSegment(from) && to == AddressSpace.FLAT) {
            Node flat = in.segments.flat(pointer, from);
            return build.select(build.compare(Relation.NE, pointer, SEGMENT_NULL), flat, build.constant64(0));
        }
        if (isWide(from) && to == AddressSpace.CONSTANT_32BIT) {
            return build.low(pointer);
        }
        if (from == AddressSpace.CONSTANT_32BIT && isWide(to)) {
            long high = in.signature.function().attributes().integer("amdgpu-32bit-address-high-bits", 0);
            return build.pack(pointer, build.constant((int) high));
        }
        if (from == AddressSpace.BUFFER_RESOURCE && to == AddressSpace.BUFFER_FAT_POINTER) {
            return Texels.joined(in, build.constant(0), pointer);
        }
        if (from < AddressSpace.BUFFER_FAT_POINTER && to < AddressSpace.BUFFER_FAT_POINTER) {
            // These spaces have no address in common, and LLVM defines the result as poison.
            return in.undefined(AddressSpace.pointerBits(to) / 32);
        }
        throw new UnsupportedException("addrspacecast from address space " + from + " to " + to);
    }

    Node[] elementAddress(IrInstruction gep) {
        int space = gep.type().scalar().addressSpace();
        if (space == AddressSpace.BUFFER_RESOURCE || space == AddressSpace.BUFFER_STRIDED_POINTER) {
            throw new UnsupportedException("getelementptr in address space " + space);
        }
        Node[] result = new Node[gep.type().isVector() ? gep.type().count() : 1];
        for (int lane = 0; lane < result.length; lane++) {
            Node base = laneOf(gep.operand(0), lane);
            result[lane] = space == AddressSpace.BUFFER_FAT_POINTER
                    ? withOffset(base, elementAddress(gep, build.low(base), lane))
                    : elementAddress(gep, base, lane);
        }
        return result;
    }

    private Node laneOf(IrValue value, int lane) {
        return in.leaves(value)[value.type().isVector() ? lane : 0];
    }

    /** A buffer fat pointer with another offset, which is its lowest dword. */
    Node withOffset(Node fatPointer, Node offset) {
        Node[] parts = in.integers.parts(fatPointer).clone();
        parts[0] = offset;
        return build.pack(parts);
    }

    private Node elementAddress(IrInstruction gep, Node base, int lane) {
        int dwords = base.dwords;
        Sum sum = new Sum(base);
        IrType type = gep.elementType();
        for (int i = 1; i < gep.operandCount(); i++) {
            IrValue index = gep.operand(i);
            if (i > 1 && type.isStruct()) {
                int field = (int) laneOf(index, lane).immediate;
                sum.constant += type.offsetOf(field);
                type = type.member(field);
                continue;
            }
            long stride = i > 1 ? type.stride() : type.size();
            type = i > 1 ? type.element() : type;
            if (index.type().isVector()) {
                sum.add(in.integers.extend(laneOf(index, lane), index.type().scalarBits(), dwords, true), stride);
            } else {
                addIndex(sum, index, stride, dwords);
            }
        }
        return build.binary(Op.ADD, sum.variable, sum.constant);
    }

    /** Takes constants out of an index, through an extension too where the addition is known not to wrap. */
    private void addIndex(Sum sum, IrValue wholeIndex, long stride, int dwords) {
        IrValue index = wholeIndex;
        boolean signed = true;
        while (index instanceof IrInstruction step) {
            boolean isNarrow = index.type().scalarBits() < 32 * dwords;
            if (step.opcode() == IrOpcode.SEXT && (signed || !isNarrow) && addsConstant(step.operand(0), true)) {
                signed = true;
            } else if (step.opcode() == IrOpcode.ZEXT && addsConstant(step.operand(0), false)) {
                signed = false;
            } else if (step.opcode() == IrOpcode.ZEXT
                    && step.has(IrFlags.NNEG)
                    && addsConstant(step.operand(0), true)) {
                signed = true;
            } else if (isNarrow ? addsConstant(step, signed) : addsConstant(step)) {
                IntConstant addend = (IntConstant) step.operand(1);
                sum.constant += stride * (signed ? addend.value() : addend.unsignedValue());
            } else {
                break;
            }
            index = step.operand(0);
        }
        sum.add(in.integers.extend(in.leaf(index), index.type().scalarBits(), dwords, signed), stride);
    }

    private static boolean addsConstant(IrInstruction step) {
        boolean adds = step.opcode() == IrOpcode.ADD || step.opcode() == IrOpcode.OR && step.has(IrFlags.DISJOINT);
        return adds && step.operand(1) instanceof IntConstant && step.type().scalarBits() <= 64;
    }

    private static boolean addsConstant(IrValue value, boolean signed) {
        return value instanceof IrInstruction step
                && addsConstant(step)
                && (step.opcode() == IrOpcode.OR || step.has(signed ? IrFlags.NSW : IrFlags.NUW));
    }

    /** An address as a node and a constant. */
    private final class Sum {
        Node variable;
        long constant;

        Sum(Node base) {
            boolean splits = base.isWithConstant(Op.ADD) || base.isConstant();
            variable = !splits ? base : base.isConstant() ? build.graph().constant(base.dwords, 0) : base.a();
            constant = !splits ? 0 : base.isConstant() ? base.immediate : base.b().immediate;
        }

        void add(Node index, long stride) {
            Node scaled = build.multiplyWhole(index, build.graph().constant(index.dwords, stride));
            if (scaled.isConstant()) {
                constant += scaled.immediate;
            } else {
                variable.isAddress = !variable.isFloating();
                variable = build.add(variable, scaled);
            }
        }
    }
}
