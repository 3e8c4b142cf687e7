package dev.wavesmith.compiler.graph.translate;

import dev.wavesmith.compiler.graph.Builder;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.compiler.target.MemoryLimits;
import dev.wavesmith.compiler.target.Transfer;
import dev.wavesmith.ir.AddressSpace;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Role;
import org.jspecify.annotations.Nullable;

/** The intrinsics that take an LDS or GDS address in M0: counters, global wave synchronisation and loads into LDS. */
final class DataShareIntrinsics {
    private static final String WAVE_SYNC = "ds.gws.";
    private static final int RESOURCE_SHIFT = 16;
    private static final int COUNTER_MASK = 0x3f;

    private final Translation in;
    private final Builder build;

    DataShareIntrinsics(Translation in) {
        this.in = in;
        build = in.build;
    }

    @Nullable
    Node translate(IntrinsicCall call) {
        return switch (call.name) {
            case "ds.append", "ds.consume" ->
                namedLike(call)
                        .set(Modifier.GDS, call.type(0).addressSpace() == AddressSpace.REGION)
                        .m0(call.argument(0, 1))
                        .effect(1);
            case "ds.add.gs.reg.rtn", "ds.sub.gs.reg.rtn" -> updateStreamRegister(call);
            case "ds.ordered.add" -> orderedCount(call, 0);
            case "ds.ordered.swap" -> orderedCount(call, 1);
            case "global.load.lds", "load.to.lds" -> loadToLds(call);
            default -> call.name.startsWith(WAVE_SYNC) ? synchronise(call) : null;
        };
    }

    private Node updateStreamRegister(IntrinsicCall call) {
        Node old = namedLike(call)
                .set(Modifier.GDS, true)
                .set(Modifier.OFFSET, call.immediate(1))
                .read(Role.DATA0, call.argument(0, 1))
                .effect(2);
        return call.resultDwords() == 1 ? build.low(old) : old;
    }

    private Node synchronise(IntrinsicCall call) {
        Emission operation = namedLike(call).set(Modifier.GDS, true);
        if (operation.instruction().opcode().has(Role.DATA0)) {
            // Where tuples start at an even register, so must this lone one.
            Node data = call.argument(0, 1);
            operation.read(
                    Role.DATA0, in.machine.has(Feature.ALIGNED_VGPRS) ? build.pack(data, build.undefined()) : data);
        }
        operation
                .m0(build.binary(Op.SHL, call.argument(call.count() - 1, 1), RESOURCE_SHIFT))
                .effect(0);
        return new Emission(in, Key.S_WAITCNT).set(Modifier.IMMEDIATE, 0).effect(0);
    }

    /** The offset field holds the counter, and above it the controls. */
    private Node orderedCount(IntrinsicCall call, int operation) {
        Generation generation = in.machine.target().generation();
        long counter = call.immediate(5);
        long dwords = generation.atLeast(Generation.GFX10) ? counter >> 24 : 1;
        long unknownBits = counter & (generation.atLeast(Generation.GFX10) ? 0xffffff : -1) & ~COUNTER_MASK;
        long releases = call.immediate(6);
        long isDone = call.immediate(7);
        if (dwords < 1 || dwords > 4 || unknownBits != 0 || isDone > releases) {
            throw call.unsupported("with these controls");
        }
        long stage = generation.atLeast(Generation.GFX11) ? 0 : stage(call);
        long controls = releases | isDone << 1 | stage << 2 | (long) operation << 4 | dwords - 1 << 6;
        return new Emission(in, Key.DS_ORDERED_COUNT)
                .set(Modifier.GDS, true)
                .set(Modifier.OFFSET, (counter & COUNTER_MASK) << 2 | controls << 8)
                .read(Role.ADDR, call.argument(1, 1))
                .m0(call.argument(0, 1))
                .effect(1);
    }

    private int stage(IntrinsicCall call) {
        String convention = in.signature.function().convention().keyword();
        return switch (convention) {
            case "amdgpu_ps" -> 1;
            case "amdgpu_vs" -> 2;
            case "amdgpu_gs" -> 3;
            case "amdgpu_hs", "amdgpu_ls", "amdgpu_es" -> throw call.unsupported("in an " + convention + " shader");
            default -> 0;
        };
    }

    private Node loadToLds(IntrinsicCall call) {
        if (call.type(0).addressSpace() == AddressSpace.BUFFER_FAT_POINTER) {
            return new BufferIntrinsics(in).loadToLdsByPointer(call);
        }
        long bytes = call.immediate(2);
        Opcode opcode = in.machine.find(
                switch ((int) bytes) {
                    case 1 -> Key.GLOBAL_LOAD_LDS_UBYTE;
                    case 2 -> Key.GLOBAL_LOAD_LDS_USHORT;
                    case 4 -> Key.GLOBAL_LOAD_LDS_DWORD;
                    case 12 -> Key.GLOBAL_LOAD_LDS_DWORDX3;
                    case 16 -> Key.GLOBAL_LOAD_LDS_DWORDX4;
                    default -> throw call.unavailable();
                });
        opcode = opcode != null
                ? opcode
                : in.machine.find(Transfer.load((int) bytes, false).key(MemoryLimits.Route.GLOBAL));
        if (opcode == null || opcode.has(Role.DST) && !opcode.has(Modifier.LDS)) {
            throw call.unavailable();
        }
        int signedOffset = (int) call.immediate(3);
        Emission load = new Emission(build, new Instruction(opcode))
                .set(Modifier.LDS, opcode.has(Modifier.LDS))
                .set(Modifier.OFFSET, signedOffset)
                .read(Role.ADDR, call.argument(0, 2))
                .m0(call.argument(1, 1));
        return new CachePolicy(in, call.immediate(4)).finish(load, 0, false);
    }

    private Emission namedLike(IntrinsicCall call) {
        Opcode opcode = in.machine.named(call.name.replace('.', '_'));
        if (opcode == null) {
            throw call.unavailable();
        }
        return new Emission(build, new Instruction(opcode));
    }
}
