package dev.wavesmith.compiler.translate;

import dev.wavesmith.compiler.ssa.Builder;
import dev.wavesmith.compiler.ssa.Node;
import dev.wavesmith.compiler.ssa.Op;
import dev.wavesmith.compiler.ssa.Placement;
import dev.wavesmith.compiler.ssa.Relation;
import dev.wavesmith.ir.ComparePredicate;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.isa.Encoding;
import dev.wavesmith.isa.Instruction;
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

    LaneIntrinsics(Translation in) {
        this.in = in;
        build = in.build;
    }

    @Nullable
    Node translate(IntrinsicCall call) {
        return switch (call.name) {
            case "ballot" -> resized(ballot(call.flag(0)), call.resultDwords());
            case "icmp", "fcmp" -> compare(call);
            case "inverse.ballot" -> asFlag("s_mov", call.argument(0, in.machine.maskDwords()));
            case "wqm.vote" -> asFlag("s_wqm", ballot(call.flag(0)));
            case "readfirstlane", "readlane" -> readLane(call);
            case "writelane" -> writeLane(call);
            case "update.dpp" -> dpp(call, call.argument(0, call.resultDwords()), 1);
            case "mov.dpp" -> dpp(call, in.undefined(call.resultDwords()), 0);
            case "mov.dpp8" -> dpp8(call);
            case "mbcnt.lo", "mbcnt.hi" -> laneCount(call);
            default -> call.name.startsWith(REDUCTION) ? reduce(call) : null;
        };
    }

    private Node ballot(Node flag) {
        return build.pinned(Op.BALLOT, in.machine.maskDwords(), 0, null, flag);
    }

    private Node resized(Node mask, int dwords) {
        return in.integers.extend(mask, 32 * mask.dwords, dwords, false);
    }

    Node asFlag(String stem, Node mask) {
        return new Emission(build, new Instruction(in.machine.maskOpcode(stem)))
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
        Node lane = call.argument(1, 1);
        Node old = call.argument(2, call.resultDwords());
        Node[] parts = in.integers.parts(call.argument(0, old.dwords));
        for (int i = 0; i < parts.length; i++) {
            Emission write = new Emission(in, "v_writelane_b32").read(Role.SRC0, parts[i]);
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
        Opcode opcode = in.machine.opcode("v_mov_b32").in(encoding);
        if (opcode == null) {
            throw call.unavailable();
        }
        return new Emission(build, new Instruction(opcode));
    }

    private Node dpp(IntrinsicCall call, Node old, int source) {
        long rows = call.immediate(source + 2);
        long banks = call.immediate(source + 3);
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
                    .set(Modifier.DPP8, call.immediate(1))
                    .read(Role.SRC0, parts[i])
                    .value(1);
        }
        return build.pack(parts);
    }

    private Node laneCount(IntrinsicCall call) {
        Node start = call.argument(1, 1);
        Node result = new Emission(in, "v_" + call.name.replace('.', '_') + "_u32_b32")
                .read(Role.SRC0, call.argument(0, 1))
                .read(Role.SRC1, start)
                .value(1);
        return start.fitsUnsigned(16) ? Ranges.atMost(result, ~start.knownZeros + 32) : result;
    }

    /** Works a bit at a time from ballots, which see the active lanes only and need no loop. */
    private Node reduce(IntrinsicCall call) {
        if (call.type() != IrType.I32 && call.type() != IrType.I64) {
            throw call.wrongType(0);
        }
        Node value = call.argument(0, call.resultDwords());
        Node sign = build.graph().constant(value.dwords, 1L << 32 * value.dwords - 1);
        Node notSign = build.not(sign);
        return switch (call.name.substring(REDUCTION.length())) {
            case "umax" -> largest(value);
            case "umin" -> build.not(largest(build.not(value)));
            case "max" -> build.xor(largest(build.xor(value, sign)), sign);
            case "min" -> build.xor(largest(build.xor(value, notSign)), notSign);
            case "or" -> sumOfBits(value, Op.OR);
            case "and" -> build.not(sumOfBits(build.not(value), Op.OR));
            case "xor" -> sumOfBits(value, Op.XOR);
            case "add" -> sumOfBits(value, Op.ADD);
            case "sub" -> build.negate(sumOfBits(value, Op.ADD));
            default -> throw Intrinsics.unsupported(call.instruction);
        };
    }

    private Node sumOfBits(Node value, Op combination) {
        Node total = build.graph().constant(value.dwords, 0);
        for (int bit = 0; bit < 32 * value.dwords; bit++) {
            Node mask =
                    ballot(build.compare(Relation.NE, build.field(build.part(value, bit / 32), bit % 32, 1, false), 0));
            Node count = build.unary(Op.COUNT_ONES, build.low(mask));
            count = mask.dwords == 1 ? count : build.add(count, build.unary(Op.COUNT_ONES, build.high(mask)));
            count = combination == Op.ADD ? count : build.binary(combination == Op.OR ? Op.UMIN : Op.AND, count, 1);
            total = build.add(total, build.binary(Op.SHL, resized(count, value.dwords), bit));
        }
        return total;
    }

    Node largest(Node value) {
        Node found = build.graph().constant(value.dwords, 0);
        for (int bit = 32 * value.dwords - 1; bit >= 0; bit--) {
            Node candidate = build.or(found, build.graph().constant(value.dwords, 1L << bit));
            Node reached = build.compare(Relation.NE, ballot(build.compare(Relation.UGE, value, candidate)), 0);
            found = build.select(reached, candidate, found);
        }
        return found;
    }
}
