package dev.wavesmith.compiler.graph.translate;

import dev.wavesmith.compiler.graph.Builder;
import dev.wavesmith.compiler.graph.Lanes;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.compiler.graph.Uniformity;
import dev.wavesmith.isa.Encoding;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Role;

/** Computations that inactive lanes take part in, and the reductions across a wave that are built from them. */
final class WholeWave {
    private static final int ROW_LANES = 16;

    /** DPP controls that leave every lane of a row with all of it: swaps within quads, then two mirrors. */
    private static final int[] ROW_EXCHANGES = {0xb1, 0x4e, 0x141, 0x140};

    /** The pattern of {@code ds_swizzle_b32} that keeps all bits of a lane's number, and the place of those to flip. */
    private static final int SWIZZLE_KEEP = 0x1f;

    private static final int SWIZZLE_FLIP_SHIFT = 10;

    private final Translation in;
    private final Builder build;

    WholeWave(Translation in) {
        this.in = in;
        build = in.build;
    }

    Node inLanes(Lanes lanes, Node value) {
        build.graph().usesInactiveLanes = true;
        if (value.isFlag()) {
            return build.pinned(Op.WIDER_LANES, Node.FLAG, 0, lanes, value);
        }
        Node[] parts = in.integers.parts(value);
        for (int i = 0; i < parts.length; i++) {
            parts[i] = build.pinned(Op.WIDER_LANES, 1, 0, lanes, parts[i]);
        }
        return build.pack(parts);
    }

    Node setInactive(Node active, Node inactive) {
        build.graph().usesInactiveLanes = true;
        Node[] parts = in.integers.parts(active);
        for (int i = 0; i < parts.length; i++) {
            parts[i] = build.pinned(Op.SET_INACTIVE, 1, 0, null, parts[i], build.part(inactive, i));
        }
        return build.pack(parts);
    }

    /** Combines the active lanes' values of one or two dwords by ADD, a bitwise operation or an extreme. */
    Node reduce(Op op, Node value) {
        if (Uniformity.isCertain(value, build.block())) {
            return op == Op.ADD || op == Op.XOR ? repeated(op, value) : value;
        }
        Node row = setInactive(value, identity(op, value.dwords));
        for (int step = 0; step < ROW_EXCHANGES.length; step++) {
            Node[] other = in.integers.parts(row);
            for (int i = 0; i < other.length; i++) {
                other[i] = exchanged(other[i], step);
            }
            row = combine(op, row, build.pack(other));
        }
        Node total = readLane(row, 0);
        for (int lane = ROW_LANES; lane < in.machine.target().waveSize(); lane += ROW_LANES) {
            total = combine(op, total, readLane(row, lane));
        }
        return inLanes(Lanes.WHOLE_WAVE, total);
    }

    private Node repeated(Op op, Node value) {
        Node mask = build.pinned(Op.BALLOT, in.machine.maskDwords(), 0, null, build.flag(true));
        Node count = build.unary(Op.COUNT_ONES, build.low(mask));
        count = mask.dwords == 1 ? count : build.add(count, build.unary(Op.COUNT_ONES, build.high(mask)));
        Node times = op == Op.XOR ? build.binary(Op.AND, count, 1) : count;
        return build.multiply(value, in.integers.extend(times, 32, value.dwords, false));
    }

    private Node identity(Op op, int dwords) {
        long sign = 1L << 32 * dwords - 1;
        long value = switch (op) {
            case AND, UMIN -> -1;
            case SMIN -> sign - 1;
            case SMAX -> sign;
            default -> 0;
        };
        return build.graph().constant(dwords, value);
    }

    private Node combine(Op op, Node a, Node b) {
        return switch (op) {
            case ADD -> build.add(a, b);
            case AND, OR, XOR -> build.bitwise(op, a, b);
            default -> in.integers.extreme(op, a, b);
        };
    }

    private Node exchanged(Node dword, int step) {
        Opcode move = in.machine.opcode(Key.V_MOV_B32).in(Encoding.VOP1_DPP);
        if (move == null) {
            return new Emission(in, Key.DS_SWIZZLE_B32)
                    .set(Modifier.OFFSET, SWIZZLE_KEEP | 1 << step + SWIZZLE_FLIP_SHIFT)
                    .read(Role.ADDR, dword)
                    .value(1);
        }
        return new Emission(build, new Instruction(move))
                .set(Modifier.DPP_CTRL, ROW_EXCHANGES[step])
                .set(Modifier.BOUND_CTRL, 1)
                .read(Role.SRC0, dword)
                .update(Role.DST, build.undefined())
                .value(1);
    }

    private Node readLane(Node value, int lane) {
        Node[] parts = in.integers.parts(value);
        for (int i = 0; i < parts.length; i++) {
            parts[i] = build.pinned(Op.READ_LANE, 1, 0, null, parts[i], build.constant(lane));
        }
        return build.pack(parts);
    }
}
