package dev.wavesmith.compiler.graph.translate;

import dev.wavesmith.compiler.graph.Builder;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Generation;

/** The two layouts of a buffer descriptor. */
final class BufferDescriptors {
    private static final int CHECKS_RAW_OFFSET = 3;
    private static final int ADDS_LANE_NUMBER = 1 << 23;

    /** With wide records the size starts in the last bits of the second dword, and ends in the first of the fourth. */
    private static final int SIZE_BITS_IN_SECOND = 7;

    private static final int SIZE_BITS_IN_FOURTH = 6;
    private static final int STRIDE_SHIFT = 12;
    private static final int FLAGS_SHIFT = 28;

    private BufferDescriptors() {}

    /** The base and the size have two dwords, and only 16 bits of the stride count. */
    static Node of(Builder build, Machine machine, Node base, Node stride, Node size, Node flags) {
        if (!machine.has(Feature.WIDE_BUFFER_RECORDS)) {
            Node shifted = build.binary(Op.SHL, stride, 16);
            Node second = build.or(build.field(build.high(base), 0, 16, false), shifted);
            return build.pack(build.low(base), second, build.low(size), flags);
        }
        Node second = build.or(build.high(base), build.binary(Op.SHL, build.low(size), 32 - SIZE_BITS_IN_SECOND));
        Node third = build.funnelRight(build.high(size), build.low(size), build.constant(SIZE_BITS_IN_SECOND));
        Node layout = build.or(
                build.binary(Op.SHL, build.field(stride, 0, 16, false), STRIDE_SHIFT),
                build.binary(Op.SHL, flags, FLAGS_SHIFT));
        Node fourth = build.or(build.field(build.high(size), SIZE_BITS_IN_SECOND, SIZE_BITS_IN_FOURTH, false), layout);
        return build.pack(build.low(base), second, third, fourth);
    }

    /** An offset from which a raw access is known to be out of range; else {@link Long#MAX_VALUE}. */
    static long limit(Node descriptor, Machine machine) {
        if (descriptor.op != Op.PACK || !descriptor.c().isConstant() || !descriptor.inputs[3].isConstant()) {
            return Long.MAX_VALUE;
        }
        long third = descriptor.c().immediate & 0xffffffffL;
        long flags = descriptor.inputs[3].immediate;
        if (machine.has(Feature.WIDE_BUFFER_RECORDS)) {
            return flags == 0 ? third + 1 << SIZE_BITS_IN_SECOND : Long.MAX_VALUE;
        }
        boolean checks = descriptor.b().fitsUnsigned(16)
                && (flags & ADDS_LANE_NUMBER) == 0
                && (!machine.isAtLeast(Generation.GFX10) || (flags >> 28 & 3) == CHECKS_RAW_OFFSET);
        return checks ? third : Long.MAX_VALUE;
    }
}
