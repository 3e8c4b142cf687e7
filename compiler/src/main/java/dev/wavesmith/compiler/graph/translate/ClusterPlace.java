package dev.wavesmith.compiler.graph.translate;

import dev.wavesmith.compiler.abi.ClusterShape;
import dev.wavesmith.compiler.abi.ClusterShape.Kind;
import dev.wavesmith.compiler.abi.HiddenInput;
import dev.wavesmith.compiler.graph.Builder;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.compiler.graph.Relation;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Operands;
import org.jspecify.annotations.Nullable;

/** Where a workgroup is in its cluster, and its cluster in the grid. Without clusters, each workgroup counts as one. */
final class ClusterPlace {
    /** Four bits each: the place along the three axes, the last place along each, and the last place of all. */
    private static final int PLACES = Operands.ttmp(6);

    private static final int FIELD_BITS = 4;
    private static final int FIRST_LAST_PLACE = 3;
    private static final int LAST_OF_ALL = 6;

    /** {@code hwreg} operands for two fields of IB_STS2. The hardware's number for the cluster is 0 if there is none. */
    private static final int CLUSTER_NUMBER = 28 | 6 << 6 | FIELD_BITS - 1 << 11;

    private static final int FLAT_PLACE = 28 | 21 << 6 | FIELD_BITS - 1 << 11;

    private final Translation in;
    private final Builder build;
    private final ClusterShape shape;
    private final Node places;
    private final @Nullable Node[] clusterIds = new Node[3];

    /** At the start of the entry block. */
    ClusterPlace(Translation in) {
        this.in = in;
        build = in.build;
        shape = ClusterShape.of(in.signature.function());
        places = switch (shape.kind()) {
            case NONE -> build.constant(0);
            case VARIABLE, FIXED -> in.inputs.input(PLACES, 1);
            // Only a launch with clusters initialises the register.
            case UNKNOWN -> {
                Node register = in.inputs.input(PLACES, 1);
                yield build.select(build.compare(Relation.NE, status(CLUSTER_NUMBER), 0), register, build.constant(0));
            }
        };
    }

    Node workgroupId(HiddenInput input, Node clusterId) {
        int axis = input.ordinal() - HiddenInput.WORKGROUP_ID_X.ordinal();
        clusterIds[axis] = clusterId;
        return build.add(build.multiply(clusterId, build.binary(Op.ADD, lastPlace(axis), 1)), place(axis));
    }

    /** Null if the intrinsic is not one of those that ask for a place. */
    @Nullable
    Node read(String name) {
        int axis = name.charAt(name.length() - 1) - 'x';
        return switch (name) {
            case "cluster.id.x", "cluster.id.y", "cluster.id.z" -> clusterIds[axis];
            case "cluster.workgroup.id.x", "cluster.workgroup.id.y", "cluster.workgroup.id.z" -> place(axis);
            case "cluster.workgroup.max.id.x", "cluster.workgroup.max.id.y", "cluster.workgroup.max.id.z" ->
                lastPlace(axis);
            case "cluster.workgroup.flat.id" -> status(FLAT_PLACE);
            case "cluster.workgroup.max.flat.id" -> field(LAST_OF_ALL);
            default -> null;
        };
    }

    private Node place(int axis) {
        return lastPlace(axis).is(0) ? build.constant(0) : field(axis);
    }

    private Node lastPlace(int axis) {
        return shape.kind() == Kind.FIXED
                ? build.constant(shape.sizes().get(axis) - 1)
                : field(FIRST_LAST_PLACE + axis);
    }

    private Node field(int index) {
        return build.field(places, FIELD_BITS * index, FIELD_BITS, false);
    }

    private Node status(int field) {
        return Ranges.atMost(
                new Emission(in, Key.S_GETREG_B32)
                        .set(Modifier.IMMEDIATE, field)
                        .value(1),
                (1 << FIELD_BITS) - 1);
    }
}
