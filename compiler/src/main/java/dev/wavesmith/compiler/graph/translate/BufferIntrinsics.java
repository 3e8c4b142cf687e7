package dev.wavesmith.compiler.graph.translate;

import dev.wavesmith.compiler.graph.Access;
import dev.wavesmith.compiler.graph.Builder;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.compiler.graph.Placement;
import dev.wavesmith.compiler.graph.Template;
import dev.wavesmith.compiler.target.AtomicOp;
import dev.wavesmith.compiler.target.MemoryLimits.Route;
import dev.wavesmith.compiler.target.Transfer;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Accesses through a buffer descriptor: raw and structured, plain, formatted and typed, and scalar. */
final class BufferIntrinsics {
    /** Plain, with 16-bit data, typed, and both; then by the number of components. */
    private static final Key[][] FORMATTED_LOADS = {
        {Key.BUFFER_LOAD_FORMAT_X, Key.BUFFER_LOAD_FORMAT_XY, Key.BUFFER_LOAD_FORMAT_XYZ, Key.BUFFER_LOAD_FORMAT_XYZW},
        {
            Key.BUFFER_LOAD_D16_FORMAT_X,
            Key.BUFFER_LOAD_D16_FORMAT_XY,
            Key.BUFFER_LOAD_D16_FORMAT_XYZ,
            Key.BUFFER_LOAD_D16_FORMAT_XYZW
        },
        {
            Key.TBUFFER_LOAD_FORMAT_X,
            Key.TBUFFER_LOAD_FORMAT_XY,
            Key.TBUFFER_LOAD_FORMAT_XYZ,
            Key.TBUFFER_LOAD_FORMAT_XYZW
        },
        {
            Key.TBUFFER_LOAD_D16_FORMAT_X,
            Key.TBUFFER_LOAD_D16_FORMAT_XY,
            Key.TBUFFER_LOAD_D16_FORMAT_XYZ,
            Key.TBUFFER_LOAD_D16_FORMAT_XYZW
        }
    };

    private static final Key[][] FORMATTED_STORES = {
        {
            Key.BUFFER_STORE_FORMAT_X,
            Key.BUFFER_STORE_FORMAT_XY,
            Key.BUFFER_STORE_FORMAT_XYZ,
            Key.BUFFER_STORE_FORMAT_XYZW
        },
        {
            Key.BUFFER_STORE_D16_FORMAT_X,
            Key.BUFFER_STORE_D16_FORMAT_XY,
            Key.BUFFER_STORE_D16_FORMAT_XYZ,
            Key.BUFFER_STORE_D16_FORMAT_XYZW
        },
        {
            Key.TBUFFER_STORE_FORMAT_X,
            Key.TBUFFER_STORE_FORMAT_XY,
            Key.TBUFFER_STORE_FORMAT_XYZ,
            Key.TBUFFER_STORE_FORMAT_XYZW
        },
        {
            Key.TBUFFER_STORE_D16_FORMAT_X,
            Key.TBUFFER_STORE_D16_FORMAT_XY,
            Key.TBUFFER_STORE_D16_FORMAT_XYZ,
            Key.TBUFFER_STORE_D16_FORMAT_XYZW
        }
    };

    private static final int DESCRIPTOR_DWORDS = 4;
    private static final int FORMAT_BITS = 0x7f;

    /** Every scalar load's immediate offset reaches this far, in whole dwords. */
    private static final int SCALAR_OFFSET_REACH = 1 << 10;

    private final Translation in;
    private final Builder build;

    /** The parts of an address; only a structured access has an index. */
    private record Address(Node descriptor, @Nullable Node index, Node laneOffset, Node waveOffset) {}

    BufferIntrinsics(Translation in) {
        this.in = in;
        build = in.build;
    }

    @Nullable
    Node translate(IntrinsicCall call) {
        String name = call.name;
        if (name.equals("make.buffer.rsrc")) {
            return descriptor(call);
        }
        if (name.startsWith("s.buffer.load")) {
            return scalarLoad(call);
        }
        if (!name.startsWith("raw.") && !name.startsWith("struct.")) {
            return null;
        }
        String operation =
                name.substring(name.indexOf('.') + 1).replace("ptr.", "").replace("load.ptr", "load");
        boolean isFormatted = operation.endsWith(".format") || operation.startsWith("tbuffer.");
        if (isFormatted && !in.machine.has(Key.BUFFER_LOAD_FORMAT_X)) {
            throw call.unavailable();
        }
        CachePolicy policy = new CachePolicy(in, call.immediate(call.count() - 1));
        return switch (operation) {
            case "buffer.load" -> load(call, policy, true);
            case "atomic.buffer.load" -> load(call, policy, false);
            case "buffer.store" -> store(call, policy);
            case "buffer.load.format", "tbuffer.load" -> loadFormatted(call, policy, operation.charAt(0) == 't');
            case "buffer.store.format", "tbuffer.store" -> storeFormatted(call, policy, operation.charAt(0) == 't');
            case "buffer.load.lds" -> loadToLds(call, policy, address(call, 0, 3));
            default ->
                operation.startsWith("buffer.atomic.")
                        ? atomic(call, policy, operation.substring("buffer.atomic.".length()))
                        : null;
        };
    }

    private Node descriptor(IntrinsicCall call) {
        Node base = call.argument(0, 2);
        Node size = in.integers.extend(call.argument(2), call.type(2).scalarBits(), 2, false);
        Node descriptor = BufferDescriptors.of(build, in.machine, base, call.argument(1, 1), size, call.argument(3, 1));
        return call.resultDwords() == DESCRIPTOR_DWORDS ? descriptor : Texels.joined(in, build.constant(0), descriptor);
    }

    private static Address address(IntrinsicCall call, int descriptor, int first) {
        boolean isIndexed = call.name.startsWith("struct.");
        int offset = isIndexed ? first + 1 : first;
        return new Address(
                call.argument(descriptor, DESCRIPTOR_DWORDS),
                isIndexed ? call.argument(first, 1) : null,
                call.argument(offset, 1),
                call.argument(offset + 1, 1));
    }

    private Emission access(Key key, Address address, int distance) {
        Emission access = new Emission(in, key);
        boolean isRaw = address.index == null && address.waveOffset.is(0);
        BufferOffset split = BufferOffset.of(
                build,
                in.machine,
                address.laneOffset,
                distance,
                isRaw ? BufferDescriptors.limit(address.descriptor, in.machine) : Long.MAX_VALUE);
        Node offset = split.register();
        access.set(Modifier.OFFSET, split.immediate()).set(Modifier.OFFEN, !offset.is(0));
        if (address.index != null) {
            access.set(Modifier.IDXEN, true)
                    .read(Role.ADDR, offset.is(0) ? address.index : build.pack(address.index, offset));
        } else if (!offset.is(0)) {
            access.read(Role.ADDR, offset);
        }
        return access.forEachValue(Role.RESOURCE, address.descriptor).forEachValue(Role.SOFFSET, address.waveOffset);
    }

    /** The size of the next access, when this many bytes are left. */
    private int piece(int bytes) {
        boolean takesThree = in.machine.target().generation().atLeast(Generation.GFX7);
        return bytes >= 16 ? 16 : bytes >= 12 && takesThree ? 12 : Integer.highestOneBit(bytes);
    }

    private static Key loadKey(int bytes) {
        return Transfer.load(bytes, false).key(Route.BUFFER);
    }

    private Node load(IntrinsicCall call, CachePolicy policy, boolean mayMove) {
        Address address = address(call, 0, 1);
        if (call.type().isStruct()) {
            int bytes = (int) call.type().member(0).storeSize();
            return withStatus(access(loadKey(bytes), address, 0), policy, (bytes + 3) / 4);
        }
        int bytes = (int) call.type().storeSize();
        Node[] dwords = zeros((bytes + 3) / 4);
        for (int at = 0; at < bytes; at += piece(bytes - at)) {
            int size = piece(bytes - at);
            Emission load = access(loadKey(size), address, at);
            merge(markIfLinear(policy.finish(load, (size + 3) / 4, mayMove), address, policy, size), at, dwords);
        }
        return build.pack(dwords);
    }

    private static Node markIfLinear(Node access, Address address, CachePolicy policy, int bytes) {
        boolean isPlain = access.detail(Template.class).access != null;
        access.immediate = isPlain && bytes >= 4 && address.index == null && !policy.maySwizzle() ? bytes : 0;
        return access;
    }

    private Node[] zeros(int count) {
        Node[] dwords = new Node[count];
        Arrays.fill(dwords, build.constant(0));
        return dwords;
    }

    private void merge(Node loaded, int at, Node[] dwords) {
        for (int i = 0; i < loaded.dwords; i++) {
            dwords[at / 4 + i] =
                    build.or(dwords[at / 4 + i], build.binary(Op.SHL, build.part(loaded, i), 8L * (at % 4)));
        }
    }

    /** A load that fails writes only its status, so the registers start as zeros. */
    private Node withStatus(Emission load, CachePolicy policy, int dwords) {
        load.set(Modifier.TFE, true).update(Role.DST, build.pack(zeros(dwords + 1)));
        return policy.finish(load, dwords + 1, false);
    }

    private Node store(IntrinsicCall call, CachePolicy policy) {
        Address address = address(call, 1, 2);
        Node[] dwords = in.integers.parts(call.argument(0));
        int bytes = (int) call.type(0).storeSize();
        Node last = build.undefined();
        for (int at = 0; at < bytes; at += piece(bytes - at)) {
            int size = piece(bytes - at);
            Node data = size < 4
                    ? build.binary(Op.LSHR, dwords[at / 4], 8L * (at % 4))
                    : build.pack(Arrays.copyOfRange(dwords, at / 4, (at + size) / 4));
            boolean isHigh =
                    size < 4 && data.op == Op.LSHR && data.b().is(16) && in.machine.has(Key.BUFFER_STORE_D16_HI_B16);
            Transfer store = isHigh ? Transfer.storeHigh(size) : Transfer.store(size);
            Emission access = access(store.key(Route.BUFFER), address, at).read(Role.DATA0, isHigh ? data.a() : data);
            last = markIfLinear(policy.finishStore(access, size), address, policy, size);
        }
        return last;
    }

    private Emission formatted(IntrinsicCall call, Key[][] keys, IrType type, Address address, boolean isTyped) {
        int components = Texels.components(type);
        if (components < 1 || components > keys[0].length) {
            throw call.unsupported("with data of type " + type);
        }
        Emission access = access(keys[(isTyped ? 2 : 0) + (Texels.isHalf(type) ? 1 : 0)][components - 1], address, 0);
        return isTyped ? access.set(Modifier.FORMAT, call.immediate(call.count() - 2) & FORMAT_BITS) : access;
    }

    private Node loadFormatted(IntrinsicCall call, CachePolicy policy, boolean isTyped) {
        Texels texels = new Texels(in);
        IrType type = call.type().isStruct() ? call.type().member(0) : call.type();
        Emission load = formatted(call, FORMATTED_LOADS, type, address(call, 0, 1), isTyped);
        int dwords = texels.dwords(type, Texels.components(type));
        Node loaded = call.type().isStruct() ? withStatus(load, policy, dwords) : policy.finish(load, dwords, true);
        return texels.fromRegisters(loaded, type, call.type().isStruct());
    }

    private Node storeFormatted(IntrinsicCall call, CachePolicy policy, boolean isTyped) {
        Emission store = formatted(call, FORMATTED_STORES, call.type(0), address(call, 1, 2), isTyped);
        Node data = new Texels(in).toRegisters(call, 0, Texels.components(call.type(0)));
        return policy.finish(store.read(Role.DATA0, data), 0, false);
    }

    private Node atomic(IntrinsicCall call, CachePolicy policy, String operation) {
        boolean compares = operation.equals("cmpswap");
        IrType type = call.type(0);
        Node data = call.argument(0);
        int dwords = data.dwords;
        if (compares) {
            data = Texels.joined(in, data, call.argument(1, dwords));
        }
        AtomicOp kind = switch (operation) {
            case "swap" -> AtomicOp.SWAP;
            case "cmpswap" -> AtomicOp.COMPARE_AND_SWAP;
            case "and" -> AtomicOp.AND;
            case "or" -> AtomicOp.OR;
            case "xor" -> AtomicOp.XOR;
            case "add" -> AtomicOp.ADD;
            case "sub" -> AtomicOp.SUBTRACT;
            case "inc" -> AtomicOp.INCREMENT;
            case "dec" -> AtomicOp.DECREMENT;
            case "csub", "sub.clamp.u32" -> AtomicOp.SUBTRACT_TO_ZERO;
            case "cond.sub.u32" -> AtomicOp.SUBTRACT_IF_ENOUGH;
            case "smin" -> AtomicOp.SMIN;
            case "smax" -> AtomicOp.SMAX;
            case "umin" -> AtomicOp.UMIN;
            case "umax" -> AtomicOp.UMAX;
            case "fmin" -> AtomicOp.FLOAT_MIN;
            case "fmax" -> AtomicOp.FLOAT_MAX;
            case "fadd" ->
                !type.isVector()
                        ? AtomicOp.FLOAT_ADD
                        : type.scalar() == IrType.HALF ? AtomicOp.ADD_HALVES : AtomicOp.ADD_BFLOATS;
            default -> throw Intrinsics.unsupported(call.instruction);
        };
        int descriptor = compares ? 2 : 1;

        Emission atomic =
                access(kind.key(Route.BUFFER, type.bits(), true), address(call, descriptor, descriptor + 1), 0);
        Node old = policy.finish(atomic.update(Role.DATA0, data), data.dwords, false);
        return build.pack(Arrays.copyOf(in.integers.parts(old), dwords));
    }

    Node loadToLdsByPointer(IntrinsicCall call) {
        Node[] pointer = in.integers.parts(call.argument(0, 1 + DESCRIPTOR_DWORDS));
        Node descriptor = build.pack(Arrays.copyOfRange(pointer, 1, pointer.length));
        return loadToLds(
                call,
                new CachePolicy(in, call.immediate(4)),
                new Address(descriptor, null, pointer[0], build.constant(0)));
    }

    /** The immediate offset moves the place in LDS too, so nothing else may be folded into it. */
    private Node loadToLds(IntrinsicCall call, CachePolicy policy, Address address) {
        if (!in.machine.opcode(Key.BUFFER_LOAD_B32).has(Modifier.LDS)) {
            throw call.unavailable();
        }
        Emission load = new Emission(in, loadKey((int) call.immediate(2)));
        if (!load.instruction().opcode().has(Modifier.LDS)) {
            throw call.unavailable();
        }
        load.set(Modifier.LDS, true).set(Modifier.OFFSET, call.immediate(call.count() - 2));
        load.set(Modifier.OFFEN, true).set(Modifier.IDXEN, address.index != null);
        load.read(
                Role.ADDR, address.index == null ? address.laneOffset : build.pack(address.index, address.laneOffset));
        load.forEachValue(Role.RESOURCE, address.descriptor).forEachValue(Role.SOFFSET, address.waveOffset);
        return policy.finish(load.m0(call.argument(1, 1)), 0, false);
    }

    /** Each piece has a vector form too, for when the descriptor or the offset turns out to be in VGPRs. */
    private Node scalarLoad(IntrinsicCall call) {
        Node descriptor = call.argument(0, DESCRIPTOR_DWORDS);
        CachePolicy policy = new CachePolicy(in, call.immediate(2));
        int bytes = (int) call.type().storeSize();
        Node[] dwords = zeros((bytes + 3) / 4);
        for (int at = 0, size; at < bytes; at += size) {
            size = Math.min(16, Integer.highestOneBit(bytes - at));
            Node offset = build.binary(Op.ADD, call.argument(1, 1), at);
            Emission vector = new Emission(in, loadKey(size)).forEachValue(Role.RESOURCE, descriptor);
            Opcode scalarOpcode = policy.suitsScalarLoads() ? in.machine.find(Transfer.scalarBufferLoad(size)) : null;
            Emission scalar = scalarOpcode == null ? null : new Emission(build, new Instruction(scalarOpcode));
            boolean isImmediate = offset.isConstant() && (offset.immediate & ~(SCALAR_OFFSET_REACH - 4)) == 0;
            vector = isImmediate
                    ? vector.set(Modifier.OFFSET, offset.immediate)
                    : vector.set(Modifier.OFFEN, true).read(Role.ADDR, offset);
            vector.instruction()
                    .set(Role.SOFFSET, in.machine.has(Feature.NULL_REGISTER) ? Operands.NULL : Operands.ZERO);
            Emission load = policy.apply(vector).placed(Placement.VECTOR);
            if (scalar != null) {
                scalar.read(Role.SBASE, descriptor).placed(Placement.LIKE_INPUTS);
                load = isImmediate ? scalar.set(Modifier.OFFSET, offset.immediate) : scalar.read(Role.SOFFSET, offset);
                policy.apply(load).template.vectorForm = vector.template;
            }
            int count = (size + 3) / 4;
            load.template.access = new Access(Access.Space.GLOBAL, size, 4);
            load.template.access.invariant = true;
            merge(load.value(count), at, dwords);
        }
        return build.pack(dwords);
    }
}
