package dev.wavesmith.compiler.graph.translate;

import dev.wavesmith.compiler.abi.KernelArguments;
import dev.wavesmith.compiler.graph.Builder;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.compiler.graph.Relation;
import dev.wavesmith.ir.AddressSpace;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Role;
import org.jspecify.annotations.Nullable;

/** Where LDS and scratch memory lie among flat addresses. No pointer here is null. */
final class Segments {
    /** In the high dword of a globally addressable scratch address: where the lane's number and the aperture start. */
    private static final int LANE_SHIFT = 20;

    private static final int APERTURE_SHIFT = 26;

    private final Translation in;
    private final Builder build;
    private @Nullable Node lane;

    Segments(Translation in) {
        this.in = in;
        build = in.build;
    }

    Node flat(Node offset, int space) {
        if (!differsByLane(space)) {
            return build.pack(offset, aperture(space));
        }
        return build.add(scratchBase(), build.pack(offset, build.binary(Op.SHL, lane(), LANE_SHIFT)));
    }

    Node offset(Node flat, int space) {
        return differsByLane(space) ? build.subtract(build.low(flat), build.low(scratchBase())) : build.low(flat);
    }

    Node contains(int space, Node flat) {
        if (!differsByLane(space)) {
            return build.compare(Relation.EQ, build.high(flat), aperture(space));
        }
        return build.compare(Relation.ULT, build.xor(build.high(flat), build.high(scratchBase())), 1 << APERTURE_SHIFT);
    }

    private boolean differsByLane(int space) {
        return space == AddressSpace.PRIVATE && in.machine.has(Feature.GLOBALLY_ADDRESSABLE_SCRATCH);
    }

    private Node scratchBase() {
        return build.pure(Op.APERTURE, 2, 1, null);
    }

    private Node lane() {
        Node number = lane;
        if (number == null || number.block != build.block()) {
            number = new Emission(in, Key.V_MBCNT_LO_U32_B32)
                    .read(Role.SRC0, build.constant(-1))
                    .read(Role.SRC1, build.constant(0))
                    .value(1);
            lane = Ranges.atMost(number, in.machine.target().waveSize() - 1);
        }
        return number;
    }

    private Node aperture(int space) {
        if (!in.machine.has(Feature.APERTURE_REGISTERS)) {
            int offset =
                    space == AddressSpace.LOCAL ? KernelArguments.SHARED_APERTURE : KernelArguments.PRIVATE_APERTURE;
            return in.inputs.implicitArgument(offset, IrType.I32);
        }
        return build.pure(Op.APERTURE, 1, space == AddressSpace.LOCAL ? 0 : 1, null);
    }
}
