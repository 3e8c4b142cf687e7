package dev.wavesmith.compiler.graph.translate;

import dev.wavesmith.compiler.graph.Builder;
import dev.wavesmith.compiler.graph.ConstantParts;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.isa.Generation;

/** A buffer access's offset as a register and an immediate. The hardware checks their sum without wrapping it, so a constant is split off only where the sum cannot wrap. */
record BufferOffset(Node register, long immediate) {
    /** No processor's immediate offset reaches further. */
    private static final int LONGEST_REACH = 1 << 23;

    private static final int DEEPEST = 4;

    /** {@code limit} is the offset from which accesses are known to be out of range, or {@link Long#MAX_VALUE}. */
    static BufferOffset of(Builder build, Machine machine, Node offset, int distance, long limit) {
        int reach = machine.isAtLeast(Generation.GFX12) ? LONGEST_REACH : 1 << 12;
        if (offset.isConstant()) {
            long sum = offset.immediate + distance;
            return new BufferOffset(build.constant((int) (sum & -reach)), sum & reach - 1);
        }
        BufferOffset split = split(build, offset, limit, DEEPEST);
        long sum = split.immediate + distance;
        if (sum < reach) {
            return new BufferOffset(split.register, sum);
        }
        // What does not fit is a multiple of the reach, so that neighbouring accesses share the addition.
        boolean sharesRest = offset.op != Op.SELECT && sum % reach != distance;
        return sharesRest
                ? new BufferOffset(build.binary(Op.ADD, split.register, sum & -reach), sum & reach - 1)
                : new BufferOffset(offset, distance);
    }

    private static BufferOffset split(Builder build, Node offset, long limit, int depth) {
        BufferOffset whole = new BufferOffset(offset, 0);
        if (depth == 0 || !offset.op.isPure() || offset.inputs.length < 2) {
            return whole;
        }
        if (offset.op == Op.SELECT && offset.c().isConstant()) {
            // A lane that is masked off by an offset out of range stays out of range a little further on.
            long masked = offset.c().immediate & 0xffffffffL;
            BufferOffset inner = masked >= limit && masked < (1L << 32) - 2L * LONGEST_REACH
                    ? split(build, offset.b(), Long.MAX_VALUE, depth - 1)
                    : whole;
            return inner.immediate == 0
                    ? whole
                    : new BufferOffset(build.select(offset.a(), inner.register, offset.c()), inner.immediate);
        }
        BufferOffset promised =
                offset.b().isConstant() && offset.b().immediate >= 0 ? ofConstantOperand(build, offset, depth) : whole;
        if (promised.immediate != 0) {
            return promised;
        }
        ConstantParts.Split parts = new ConstantParts(build).split(offset);
        return parts.constant() > 0 && (parts.isDisjoint() || parts.rest().fitsUnsigned(31))
                ? new BufferOffset(parts.rest(), parts.constant())
                : whole;
    }

    private static BufferOffset ofConstantOperand(Builder build, Node offset, int depth) {
        BufferOffset whole = new BufferOffset(offset, 0);
        long constant = offset.b().immediate;
        boolean isPromised = (offset.noWrap & Node.NO_UNSIGNED_WRAP) != 0;
        if (offset.op == Op.ADD && isPromised) {
            return new BufferOffset(offset.a(), constant);
        }
        if (offset.op == Op.SHL) {
            Node sum = offset.a();
            BufferOffset inner = split(build, sum, Long.MAX_VALUE, depth - 1);
            boolean isExact = isPromised || sum.fitsUnsigned(32 - (int) constant);
            return inner.immediate == 0 || !isExact
                    ? whole
                    : new BufferOffset(build.binary(Op.SHL, inner.register, constant), inner.immediate << constant);
        }
        return whole;
    }
}
