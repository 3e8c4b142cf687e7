package dev.wavesmith.ir;

import org.jspecify.annotations.Nullable;

/** An immutable list of the metadata attached to an instruction or global; null is the empty list. */
public record Attachment(
        String kind, MetadataNode node, @Nullable Attachment next) {
    static @Nullable MetadataNode find(@Nullable Attachment list, String kind) {
        for (Attachment link = list; link != null; link = link.next) {
            if (link.kind.equals(kind)) {
                return link.node;
            }
        }
        return null;
    }

    /** The list with {@code kind} set to {@code node}, or removed if that is null. */
    static @Nullable Attachment with(@Nullable Attachment list, String kind, @Nullable MetadataNode node) {
        Attachment rest = list;
        if (find(list, kind) != null) {
            rest = null;
            for (Attachment link = list; link != null; link = link.next) {
                rest = link.kind.equals(kind) ? rest : new Attachment(link.kind, link.node, rest);
            }
        }
        return node == null ? rest : new Attachment(kind, node, rest);
    }
}
