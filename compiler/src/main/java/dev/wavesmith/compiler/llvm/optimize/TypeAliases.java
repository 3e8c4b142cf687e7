package dev.wavesmith.compiler.llvm.optimize;

import dev.wavesmith.ir.MetadataNode;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Type-based alias analysis, on the scalar types of {@code !tbaa} tags. */
final class TypeAliases {
    private static final int DEEPEST_TYPE = 32;

    private TypeAliases() {}

    /** Accesses alias unless their types are in one tree, and neither is above the other. */
    static boolean mayAlias(@Nullable MetadataNode firstTag, @Nullable MetadataNode secondTag) {
        MetadataNode first = firstTag == null ? null : firstTag.node(1);
        MetadataNode second = secondTag == null ? null : secondTag.node(1);
        if (first == null || second == null) {
            return true;
        }
        MetadataNode root = rootUnlessThrough(first, second);
        return root == null || root != rootUnlessThrough(second, first);
    }

    /** The root above a scalar type; null if the way leads through {@code other}, or through what is not a scalar type. */
    private static @Nullable MetadataNode rootUnlessThrough(MetadataNode type, MetadataNode other) {
        MetadataNode node = type;
        for (int depth = 0; depth < DEEPEST_TYPE && node.string(0) != null && node.size() <= 3; depth++) {
            // A linked library has its own copies of the same types.
            if (Objects.equals(node.string(0), other.string(0))) {
                return null;
            }
            MetadataNode parent = node.node(1);
            if (parent == null) {
                return node;
            }
            node = parent;
        }
        return null;
    }
}
