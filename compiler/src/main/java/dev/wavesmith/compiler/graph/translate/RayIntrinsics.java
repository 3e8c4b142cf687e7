package dev.wavesmith.compiler.graph.translate;

import dev.wavesmith.compiler.graph.Builder;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Role;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tests a ray against a node of a bounding volume hierarchy. The last argument is the hierarchy's descriptor. */
final class RayIntrinsics {
    static final String PREFIX = "image.bvh";

    private static final int RESULT_DWORDS = 4;
    private static final int WIDE_RESULT_DWORDS = 10;
    private static final int AXES = 3;

    private final Translation in;
    private final Builder build;
    private final IntrinsicCall call;

    RayIntrinsics(Translation in, IntrinsicCall call) {
        this.in = in;
        this.call = call;
        build = in.build;
    }

    @Nullable
    Node translate() {
        return switch (call.name) {
            case "image.bvh.intersect.ray" -> oneNode();
            case "image.bvh8.intersect.ray" -> withInstance(Key.IMAGE_BVH8_INTERSECT_RAY, 1);
            case "image.bvh.dual.intersect.ray" -> withInstance(Key.IMAGE_BVH_DUAL_INTERSECT_RAY, 2);
            default -> null;
        };
    }

    /** Arguments: the node, the ray's extent, its origin, its direction, and the inverse of that. */
    private Node oneNode() {
        Node node = call.argument(0, call.type(0) == IrType.I64 ? 2 : 1);
        boolean isNarrow = Texels.isHalf(call.type(3));
        Emission query = query(node.dwords == 2 ? Key.IMAGE_BVH64_INTERSECT_RAY : Key.IMAGE_BVH_INTERSECT_RAY)
                .set(Modifier.A16, isNarrow);
        boolean listsGroups = in.machine.isAtLeast(Generation.GFX11);
        List<Node> groups = new ArrayList<>(List.of(node, call.argument(1, 1), call.argument(2, AXES)));
        if (isNarrow) {
            groups.add(pairedHalves(listsGroups));
        } else {
            Collections.addAll(groups, call.argument(3, AXES), call.argument(4, AXES));
        }
        while (!listsGroups && groups.size() > 1) {
            groups.set(0, Texels.joined(in, groups.get(0), groups.remove(1)));
        }
        for (int i = 0; i < groups.size(); i++) {
            query.read(Role.address(i), groups.get(i));
        }
        return query.forEachValue(Role.RESOURCE, call.argument(5, 4)).load(RESULT_DWORDS);
    }

    /** In a list, each dword holds one axis of the direction and of its inverse. In a tuple, the six halves stay in order. */
    private Node pairedHalves(boolean byAxis) {
        Node[][] vectors = {call.leaves(3), call.leaves(4)};
        if (vectors[0].length != AXES || call.type(4) != call.type(3)) {
            throw call.wrongType(4);
        }
        Node[] dwords = new Node[AXES];
        for (int i = 0; i < AXES; i++) {
            Node low = byAxis ? vectors[0][i] : vectors[2 * i / AXES][2 * i % AXES];
            Node high = byAxis ? vectors[1][i] : vectors[(2 * i + 1) / AXES][(2 * i + 1) % AXES];
            dwords[i] = build.or(build.field(low, 0, 16, false), build.binary(Op.SHL, high, 16));
        }
        return build.pack(dwords);
    }

    /** Entering an instance transforms the origin and the direction in their registers, which the operands do not show. */
    private Node withInstance(Key key, int offsets) {
        Node result = query(key)
                .read(Role.address(0), call.argument(0, 2))
                .read(Role.address(1), build.pack(call.argument(1, 1), build.field(call.argument(2, 1), 0, 8, false)))
                .update(Role.address(2), call.argument(3, AXES))
                .update(Role.address(3), call.argument(4, AXES))
                .read(Role.address(4), call.argument(5, offsets))
                .forEachValue(Role.RESOURCE, call.argument(6, 4))
                .effect(WIDE_RESULT_DWORDS + 2 * AXES);
        new Emission(in, Key.S_WAIT_BVHCNT).effect(0);
        return result;
    }

    private Emission query(Key key) {
        if (!in.machine.has(key)) {
            throw call.unavailable();
        }
        return new Emission(in, key);
    }
}
