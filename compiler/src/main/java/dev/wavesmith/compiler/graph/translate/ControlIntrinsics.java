package dev.wavesmith.compiler.graph.translate;

import dev.wavesmith.compiler.graph.Builder;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.compiler.graph.Relation;
import dev.wavesmith.compiler.graph.SchedulingHint;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.ValueType;
import org.jspecify.annotations.Nullable;

/** The intrinsics that steer or ask about the wave: traps, barriers, clocks and hints. */
final class ControlIntrinsics {
    private static final int HSA_DEBUG_TRAP = 3;
    private static final int WORKGROUP_BARRIER = -1;
    private static final int MESSAGE_GET_REALTIME = 131;

    /** {@code hwreg} operands: a register's number, and its width less one from bit 11. */
    private static final int SHADER_CYCLES_20_BITS = 29 | 19 << 11;

    private static final int SHADER_CYCLES_LOW = 29 | 31 << 11;
    private static final int SHADER_CYCLES_HIGH = 30 | 31 << 11;

    private final Translation in;
    private final Builder build;

    ControlIntrinsics(Translation in) {
        this.in = in;
        build = in.build;
    }

    @Nullable
    Node translate(IntrinsicCall call) {
        return switch (call.name) {
            case "llvm.debugtrap" ->
                in.machine.isHsa()
                        ? withImmediate(Key.S_TRAP, HSA_DEBUG_TRAP, 0)
                        : build.pinned(Op.SIDE_EFFECT, 0, 0, null);
            case "llvm.readcyclecounter" -> cycles();
            case "llvm.readsteadycounter" ->
                in.machine.has(Key.S_SENDMSG_RTN_B64)
                        ? withImmediate(Key.S_SENDMSG_RTN_B64, MESSAGE_GET_REALTIME, 2)
                        : new Emission(in, Key.S_MEMREALTIME).effect(2);
            case "endpgm" -> new Emission(in, Key.S_ENDPGM).effect(0);
            case "s.barrier" -> barrier();
            case "s.barrier.signal.isfirst" -> signalAsFirst(call);
            // A wave runs in step anyway; only the order of its accesses has to be kept.
            case "wave.barrier" -> build.pinned(Op.SIDE_EFFECT, 0, 0, null);
            case "sched.barrier" -> hint(SchedulingHint.barrier((int) call.immediate(0)));
            case "sched.group.barrier" ->
                hint(new SchedulingHint(
                        SchedulingHint.Kind.GROUP, (int) call.immediate(0), (int) call.immediate(1), (int)
                                call.immediate(2)));
            case "iglp.opt" -> interleave(call);
            case "s.getpc" -> programCounter();
            case "s.wait.event.export.ready" -> {
                if (!in.machine.has(Key.S_WAIT_EVENT)) {
                    throw call.unavailable();
                }
                yield withImmediate(Key.S_WAIT_EVENT, in.machine.has(Feature.SPLIT_COUNTERS) ? 2 : 0, 0);
            }
            case "wave.id" -> waveId(call);
            case "groupstaticsize" -> build.constant((int) in.signature.lds().sizeSeenBy(in.signature.function()));
            case "pops.exiting.wave.id" ->
                in.machine.target().instructions().hasOperand(Operands.POPS_EXITING_WAVE_ID)
                        ? readSpecial(Operands.POPS_EXITING_WAVE_ID)
                        : null;
            case "s.prefetch.data" -> prefetch(call);
            case "s.buffer.prefetch.data" ->
                new Emission(in, Key.S_BUFFER_PREFETCH_DATA)
                        .read(Role.SBASE, call.argument(0, 4))
                        .set(Modifier.OFFSET, call.immediate(1))
                        .read(Role.SOFFSET, call.argument(2, 1))
                        .effect(0);
            default -> null;
        };
    }

    private Node hint(SchedulingHint hint) {
        return build.pinned(Op.SIDE_EFFECT, 0, 0, hint);
    }

    /** Strategies 0 and 1 are for small matrix products, and 2 and 3 for attention. */
    private Node interleave(IntrinsicCall call) {
        long strategy = call.immediate(0);
        if (strategy < 0 || strategy > 3) {
            throw call.unsupported("with the strategy " + strategy);
        }
        return hint(SchedulingHint.interleave(strategy < 2 ? SchedulingHint.LDS : SchedulingHint.TRANSCENDENTAL));
    }

    private Node withImmediate(Key key, int immediate, int dwords) {
        return new Emission(in, key).set(Modifier.IMMEDIATE, immediate).effect(dwords);
    }

    private Node readSpecial(int register) {
        return new Emission(build, in.machine.instruction(Key.S_MOV_B32).set(Role.SRC0, register)).effect(1);
    }

    private Node barrier() {
        if (!in.machine.has(Key.S_BARRIER_SIGNAL)) {
            return new Emission(in, Key.S_BARRIER).effect(0);
        }
        new Emission(in, Key.S_BARRIER_SIGNAL)
                .read(Role.SRC0, build.constant(WORKGROUP_BARRIER))
                .effect(0);
        return withImmediate(Key.S_BARRIER_WAIT, WORKGROUP_BARRIER & 0xffff, 0);
    }

    /** The instruction leaves SCC alone in a workgroup of one wave, so that is set first. */
    private Node signalAsFirst(IntrinsicCall call) {
        Instruction setScc = in.machine
                .instruction(Key.S_CMP_EQ_U32)
                .set(Role.SRC0, Operands.ZERO)
                .set(Role.SRC1, Operands.ZERO);
        Instruction signal = in.machine.instruction(Key.S_BARRIER_SIGNAL_ISFIRST);
        int barrier = (int) call.immediate(0);
        if (!in.machine.isInline(barrier, ValueType.I32)) {
            throw call.unsupported("with this barrier");
        }
        new Emission(build, setScc).effect(0);
        new Emission(build, signal.setConstant(Role.SRC0, barrier)).effect(0);
        Instruction readScc = in.machine
                .instruction(Key.S_CSELECT_B32)
                .set(Role.SRC0, Operands.integer(1))
                .set(Role.SRC1, Operands.ZERO);
        return build.compare(Relation.NE, new Emission(build, readScc).effect(1), 0);
    }

    private Node cycles() {
        if (in.machine.has(Key.S_MEMTIME)) {
            return new Emission(in, Key.S_MEMTIME).effect(2);
        }
        if (in.machine.target().generation().isBefore(Generation.GFX12)) {
            return build.widen(withImmediate(Key.S_GETREG_B32, SHADER_CYCLES_20_BITS, 1), false);
        }
        // If the low half wrapped between the readings, the time of that wrap is the answer.
        Node before = withImmediate(Key.S_GETREG_B32, SHADER_CYCLES_HIGH, 1);
        Node low = withImmediate(Key.S_GETREG_B32, SHADER_CYCLES_LOW, 1);
        Node after = withImmediate(Key.S_GETREG_B32, SHADER_CYCLES_HIGH, 1);
        return build.pack(build.select(build.compare(Relation.EQ, before, after), low, build.constant(0)), after);
    }

    /** Some processors give 48 bits, without their sign. */
    private Node programCounter() {
        Node counter = new Emission(in, Key.S_GETPC_B64).value(2);
        return !in.machine.has(Feature.SHORT_PROGRAM_COUNTER)
                ? counter
                : build.pack(build.low(counter), build.field(build.high(counter), 0, 16, true));
    }

    private Node waveId(IntrinsicCall call) {
        if (!in.machine.has(Feature.ARCHITECTED_SGPRS)) {
            throw call.unavailable();
        }
        return build.field(readSpecial(Operands.ttmp(8)), 25, 5, false);
    }

    /** The length is in a register, and added to an immediate one. */
    private Node prefetch(IntrinsicCall call) {
        return new Emission(in, Key.S_PREFETCH_DATA)
                .read(Role.SBASE, call.argument(0, 2))
                .read(Role.SOFFSET, call.argument(1, 1))
                .effect(0);
    }
}
