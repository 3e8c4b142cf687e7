package dev.wavesmith.compiler.graph.translate;

import dev.wavesmith.compiler.graph.Builder;
import dev.wavesmith.compiler.graph.Lanes;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.compiler.graph.Placement;
import dev.wavesmith.ir.ComparePredicate;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.isa.Encoding;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import org.jspecify.annotations.Nullable;

/** The intrinsics that look across the lanes of a wave and need more than a row of the table. */
final class LaneIntrinsics {
    private static final String REDUCTION = "wave.reduce.";

    private final Translation in;
    private final Builder build;
    private final WholeWave wave;

    LaneIntrinsics(Translation in) {
        this.in = in;
        build = in.build;
        wave = new WholeWave(in);
    }

    @Nullable
    Node translate(IntrinsicCall call) {
        return switch (call.name) {
            case "ballot" -> {
                if (call.resultDwords() < in.machine.maskDwords()
                        && !call.flag(0).isConstant()) {
                    throw call.unsupported("in a wave of " + in.machine.target().waveSize() + " lanes");
                }
                yield resized(ballot(call.flag(0)), call.resultDwords());
            }
            case "icmp", "fcmp" -> compare(call);
            case "inverse.ballot" ->
                asFlag(Key.S_MOV_B32, in.machine.maskDwords() == 1 ? build.low(call.argument(0)) : call.argument(0, 2));
            case "wqm.vote" -> asFlag(Key.S_WQM_B32, ballot(call.flag(0)));
            case "readfirstlane", "readlane" -> readLane(call);
            // With 32 lanes the instruction writes nothing.
            case "permlane64" ->
                in.machine.maskDwords() == 1 && in.machine.has(Key.V_PERMLANE64_B32) ? call.argument(0) : null;
            case "writelane" -> writeLane(call);
            case "update.dpp" -> dpp(call, call.argument(0, call.resultDwords()), 1);
            case "mov.dpp" -> dpp(call, in.undefined(call.resultDwords()), 0);
            case "mov.dpp8" -> dpp8(call);
            case "mbcnt.lo", "mbcnt.hi" -> laneCount(call);
            case "wwm", "strict.wwm" -> inLanes(Lanes.WHOLE_WAVE, call);
            case "strict.wqm" -> inLanes(Lanes.WHOLE_QUADS, call);
            case "set.inactive" -> wave.setInactive(call.argument(0), call.argument(1));
            default -> call.name.startsWith(REDUCTION) ? reduce(call) : null;
        };
    }

    private Node inLanes(Lanes lanes, IntrinsicCall call) {
        return wave.inLanes(lanes, call.type() == IrType.I1 ? call.flag(0) : call.argument(0));
    }

    private Node ballot(Node flag) {
        return build.pinned(Op.BALLOT, in.machine.maskDwords(), 0, null, flag);
    }

    private Node resized(Node mask, int dwords) {
        return in.integers.extend(mask, 32 * mask.dwords, dwords, false);
    }

    Node asFlag(Key key, Node mask) {
        return new Emission(build, new Instruction(in.machine.maskOpcode(key)))
                .read(Role.SRC0, mask)
                .placed(Placement.PER_LANE)
                .value(Node.FLAG);
    }

    /** A predicate of the wrong kind gives poison. */
    private Node compare(IntrinsicCall call) {
        ComparePredicate predicate = ComparePredicate.ofNumber(call.immediate(2));
        IrType type = call.type(0);
        if (type.isVector() || type.isAggregate()) {
            throw call.wrongType(0);
        }
        if (predicate == null || predicate.isFloatingPoint() != type.isFloatingPoint()) {
            return in.undefined(call.resultDwords());
        }
        Node flag = in.operations.compare(predicate, type, call.leaves(0)[0], call.leaves(1)[0]);
        return resized(ballot(flag), call.resultDwords());
    }

    private Node readLane(IntrinsicCall call) {
        Node[] parts = in.integers.parts(call.argument(0));
        for (int i = 0; i < parts.length; i++) {
            Node[] inputs = call.count() == 1 ? new Node[] {parts[i]} : new Node[] {parts[i], call.argument(1, 1)};
            parts[i] = build.pinned(Op.READ_LANE, 1, 0, null, inputs);
        }
        return build.pack(parts);
    }

    private Node writeLane(IntrinsicCall call) {
        build.graph().writesLanes = true;
        Node lane = call.argument(1, 1);
        Node old = call.argument(2, call.resultDwords());
        Node[] parts = in.integers.parts(call.argument(0, old.dwords));
        for (int i = 0; i < parts.length; i++) {
            Emission write = new Emission(in, Key.V_WRITELANE_B32).read(Role.SRC0, parts[i]);
            if (lane.isConstant()) {
                write.read(
                        Role.SRC1,
                        build.binary(Op.AND, lane, in.machine.target().waveSize() - 1));
            } else if (in.machine.constantBusLimit() > 1) {
                write.read(Role.SRC1, lane);
            } else {
                // As the lane, M0 takes no room on the constant bus.
                write.m0(lane).instruction().set(Role.SRC1, Operands.M0);
            }
            parts[i] = write.update(Role.DST, build.part(old, i)).value(1);
        }
        return build.pack(parts);
    }

    private Emission move(IntrinsicCall call, Encoding encoding) {
        Opcode opcode = in.machine.opcode(Key.V_MOV_B32).in(encoding);
        if (opcode == null) {
            throw call.unavailable();
        }
        return new Emission(build, new Instruction(opcode));
    }

    private Node dpp(IntrinsicCall call, Node old, int source) {
        long rows = call.immediate(source + 2, 4);
        long banks = call.immediate(source + 3, 4);
        long zeroFills = call.immediate(source + 4);
        boolean writesEveryLane = rows == 15 && banks == 15 && zeroFills == 1;
        Node[] parts = in.integers.parts(call.argument(source, old.dwords));
        for (int i = 0; i < parts.length; i++) {
            Emission move = move(call, Encoding.VOP1_DPP)
                    .set(Modifier.DPP_CTRL, call.immediate(source + 1))
                    .set(Modifier.ROW_MASK, rows)
                    .set(Modifier.BANK_MASK, banks)
                    .set(Modifier.BOUND_CTRL, zeroFills);
            if (move.instruction()
                            .copy()
                            .set(Role.DST, Operands.VGPR0)
                            .set(Role.SRC0, Operands.VGPR0)
                            .check()
                    != null) {
                throw call.unsupported(
                        "with this control on " + in.machine.target().name());
            }
            parts[i] = move.read(Role.SRC0, parts[i])
                    .update(Role.DST, writesEveryLane ? build.undefined() : build.part(old, i))
                    .value(1);
        }
        return build.pack(parts);
    }

    private Node dpp8(IntrinsicCall call) {
        Node[] parts = in.integers.parts(call.argument(0));
        for (int i = 0; i < parts.length; i++) {
            parts[i] = move(call, Encoding.VOP1_DPP8)
                    .set(Modifier.DPP8, call.immediate(1, 24))
                    .read(Role.SRC0, parts[i])
                    .value(1);
        }
        return build.pack(parts);
    }

    private Node laneCount(IntrinsicCall call) {
        Node start = call.argument(1, 1);
        Node result = new Emission(in, call.name.equals("mbcnt.lo") ? Key.V_MBCNT_LO_U32_B32 : Key.V_MBCNT_HI_U32_B32)
                .read(Role.SRC0, call.argument(0, 1))
                .read(Role.SRC1, start)
                .value(1);
        return start.fitsUnsigned(16) ? Ranges.atMost(result, ~start.knownZeros + 32) : result;
    }

    private Node reduce(IntrinsicCall call) {
        if (call.type() != IrType.I32 && call.type() != IrType.I64) {
            throw call.wrongType(0);
        }
        Node value = call.argument(0, call.resultDwords());
        return switch (call.name.substring(REDUCTION.length())) {
            case "umax" -> largest(value);
            case "umin" -> wave.reduce(Op.UMIN, value);
            case "max" -> wave.reduce(Op.SMAX, value);
            case "min" -> wave.reduce(Op.SMIN, value);
            case "or" -> wave.reduce(Op.OR, value);
            case "and" -> wave.reduce(Op.AND, value);
            case "xor" -> wave.reduce(Op.XOR, value);
            case "add" -> wave.reduce(Op.ADD, value);
            case "sub" -> build.negate(wave.reduce(Op.ADD, value));
            default -> throw Intrinsics.unsupported(call.instruction);
        };
    }

    Node largest(Node value) {
        return wave.reduce(Op.UMAX, value);
    }
}
