package dev.wavesmith.compiler.graph.fuse;

import dev.wavesmith.compiler.graph.Builder;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.ValueType;
import org.jspecify.annotations.Nullable;

/** Makes the vector instructions with three sources that {@link Fusion} and {@link FloatFusion} choose. */
final class ThreeSources {
    private final Builder build;
    private final Machine machine;

    ThreeSources(Builder build, Machine machine) {
        this.build = build;
        this.machine = machine;
    }

    /** Null if the target lacks the instruction, or a source would first have to be moved to a register. */
    @Nullable
    Node ifCheap(@Nullable Key key, Node a, Node b, Node c) {
        int literals = literals(a) + literals(b) + literals(c);
        int scalars = scalars(a) + scalars(b) + scalars(c);
        boolean fits = literals + scalars <= machine.constantBusLimit();
        return fits && (literals <= 1 || !machine.has(Feature.VOP3_LITERAL)) ? ifPresent(key, a, b, c) : null;
    }

    /** Null if the target lacks the instruction. */
    @Nullable
    Node ifPresent(@Nullable Key key, Node a, Node b, Node c) {
        Opcode opcode = machine.find(key);
        return opcode == null ? null : build.pinned(Op.VECTOR, c.dwords, 0, opcode, a, b, c);
    }

    private int literals(Node node) {
        return node.isConstant() && !machine.isInline(node.immediate, ValueType.I32) ? 1 : 0;
    }

    private static int scalars(Node node) {
        return node.vector || node.isFloating() ? 0 : 1;
    }
}
