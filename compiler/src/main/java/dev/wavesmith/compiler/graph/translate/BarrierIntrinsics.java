package dev.wavesmith.compiler.graph.translate;

import dev.wavesmith.compiler.graph.Builder;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import org.jspecify.annotations.Nullable;

/** Named barriers. Each is a variable of 16 bytes in LDS's address space, whose address only serves to give its number. */
final class BarrierIntrinsics {
    private static final int NUMBER_SHIFT = 4;
    private static final int NUMBER_BITS = 6;
    private static final int MEMBERS_SHIFT = 16;

    private final Translation in;
    private final Builder build;

    BarrierIntrinsics(Translation in) {
        this.in = in;
        build = in.build;
    }

    @Nullable
    Node translate(IntrinsicCall call) {
        return switch (call.name) {
            case "s.barrier.init" -> withMembers(Key.S_BARRIER_INIT, call);
            case "s.barrier.signal.var" -> withMembers(Key.S_BARRIER_SIGNAL, call);
            case "s.barrier.join" -> byNumber(Key.S_BARRIER_JOIN, call);
            case "s.wakeup.barrier" -> byNumber(Key.S_WAKEUP_BARRIER, call);
            case "s.get.named.barrier.state" -> byNumber(Key.S_GET_BARRIER_STATE, call);
            default -> null;
        };
    }

    private Node byNumber(Key key, IntrinsicCall call) {
        return start(key, call).read(Role.SRC0, number(call)).effect(call.resultDwords());
    }

    /** Only M0 can hold the count. */
    private Node withMembers(Key key, IntrinsicCall call) {
        Emission emission = start(key, call);
        emission.instruction().set(Role.SRC0, Operands.M0);
        return emission.m0(build.or(number(call), build.binary(Op.SHL, call.argument(1, 1), MEMBERS_SHIFT)))
                .effect(0);
    }

    private Emission start(Key key, IntrinsicCall call) {
        if (!in.machine.has(key)) {
            throw call.unavailable();
        }
        return new Emission(in, key);
    }

    private Node number(IntrinsicCall call) {
        return build.field(call.argument(0, 1), NUMBER_SHIFT, NUMBER_BITS, false);
    }
}
