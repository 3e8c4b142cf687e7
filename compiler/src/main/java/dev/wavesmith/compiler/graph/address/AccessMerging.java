package dev.wavesmith.compiler.graph.address;

import dev.wavesmith.compiler.graph.Access;
import dev.wavesmith.compiler.graph.Aliasing;
import dev.wavesmith.compiler.graph.Block;
import dev.wavesmith.compiler.graph.Graph;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.compiler.graph.Rewriter;
import dev.wavesmith.compiler.graph.Template;
import dev.wavesmith.compiler.graph.address.AccessGroup.Run;
import dev.wavesmith.compiler.graph.fuse.DeadCode;
import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.compiler.target.MemoryLimits;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Joins neighbouring accesses within a block. Translation leaves every plain access at most a dword wide, so this is
 * where all wide ones come from, and unused dwords of a vector are never loaded. Loads move up to the first of a run
 * and stores down to the last, in separate sweeps so that the two cannot cross. Needs divergence.
 */
public final class AccessMerging extends Rewriter {
    /** These two bound the work for each access. */
    private static final int MOST_OPEN_GROUPS = 32;

    private static final int LARGEST_GROUP = 64;

    private final Op kind;
    private final MemoryLimits limits;
    private final ArrayList<AccessGroup> open = new ArrayList<>();
    private final @Nullable Run[] runs;
    private boolean foundAny;

    private AccessMerging(Graph graph, Op kind, MemoryLimits limits) {
        super(graph);
        this.limits = limits;
        this.kind = kind;
        runs = new Run[graph.nodeCount()];
    }

    public static void run(Graph graph, Machine machine) {
        MemoryLimits limits = machine.memory();
        BufferMerging.run(graph, machine);
        new AccessMerging(graph, Op.LOAD, limits).merge();
        new AccessMerging(graph, Op.STORE, limits).merge();
    }

    private void merge() {
        for (Block block : graph.blocks) {
            for (int i = 0; i < block.nodes.size(); i++) {
                visit(block.nodes.get(i));
            }
            closeAll(true);
        }
        if (foundAny) {
            sweep();
        }
    }

    private void visit(Node node) {
        boolean plain =
                (node.op == Op.LOAD || node.op == Op.STORE) && node.access().isPlain();
        if (!plain) {
            Access buffer = node.detail instanceof Template template ? template.access : null;
            if (DeadCode.mustStay(node)
                    && (buffer == null || buffer.space != Access.Space.GLOBAL || node.immediate == 0)) {
                closeAll(false);
            } else if (DeadCode.mustStay(node)) {
                closeOverlapping(Objects.requireNonNull(buffer));
            }
            return;
        }
        if (node.op == Op.STORE || kind == Op.STORE) {
            for (int i = open.size() - 1; i >= 0; i--) {
                if (!canCross(open.get(i), node)) {
                    close(i);
                }
            }
        }
        if (node.op == kind && node.access().transposition == null) {
            groupFor(node).members.add(node);
        }
    }

    private boolean canCross(AccessGroup group, Node other) {
        if (!group.hasBaseOf(other)) {
            return !group.access().mayOverlap(other.access());
        }
        if (kind == Op.STORE) {
            return !AccessGroup.overlapsAny(other, group.members);
        }
        group.crossed.add(other);
        return group.crossed.size() < LARGEST_GROUP;
    }

    private AccessGroup groupFor(Node node) {
        for (int i = open.size() - 1; i >= 0; i--) {
            AccessGroup group = open.get(i);
            if (group.hasBaseOf(node) && group.isOfKind(node)) {
                boolean alike = group.access().invariant == node.access().invariant;
                if (alike && group.members.size() < LARGEST_GROUP && !AccessGroup.overlapsAny(node, group.crossed)) {
                    return group;
                }
                close(i);
            }
        }
        if (open.size() == MOST_OPEN_GROUPS) {
            close(0);
        }
        open.add(new AccessGroup(node, limits));
        return open.get(open.size() - 1);
    }

    private void closeOverlapping(Access other) {
        for (int i = open.size() - 1; i >= 0; i--) {
            if (open.get(i).access().mayOverlap(other)) {
                close(i);
            }
        }
    }

    private void closeAll(boolean evenInvariant) {
        for (int i = open.size() - 1; i >= 0; i--) {
            if (evenInvariant || !open.get(i).access().invariant) {
                close(i);
            }
        }
    }

    private void close(int index) {
        AccessGroup group = open.remove(index);
        if (group.members.size() > 1) {
            for (Run run : group.runs()) {
                foundAny = true;
                for (Node member : run.members) {
                    runs[member.id] = run;
                }
            }
        }
    }

    @Override
    protected Node rewrite(Node node) {
        Run run = runs[node.id];
        if (run == null) {
            // A piece of a wide load may now fold into its user.
            return kind == Op.LOAD ? refold(node) : keep(node);
        }
        if (kind == Op.LOAD) {
            return load(run, node);
        }
        runs[node.id] = null;
        for (Node member : run.members) {
            if (runs[member.id] != null) {
                return node;
            }
        }
        store(run, AccessGroup.base(node));
        return node;
    }

    private static Access mergedAccess(Run run) {
        Node lowest = run.members.get(0);
        Access access = lowest.access()
                .resized(run.pairDistance == 0 ? run.bytes : 2 * run.bytes, AccessGroup.alignment(lowest));
        access.pairDistance = run.pairDistance;
        access.scalarSafe = !lowest.vector;
        for (Node member : run.members) {
            access.aliasing = member.access().aliasing == access.aliasing ? access.aliasing : Aliasing.UNKNOWN;
        }
        return access;
    }

    private Node load(Run run, Node earliest) {
        Access access = mergedAccess(run);
        Node wide = build.pinned(Op.LOAD, (access.bytes + 3) / 4, run.offset, access, earliest.a());
        Node result = wide;
        for (Node member : run.members) {
            int place = run.placeOf(member);
            Node piece = build.field(build.part(wide, place / 4), 8 * (place % 4), 8 * member.access().bytes, false);
            if (member == earliest) {
                result = piece;
            } else {
                member.replaceWith(piece);
            }
        }
        return result;
    }

    private void store(Run run, Node base) {
        Access access = mergedAccess(run);
        Node[] dwords = new Node[(access.bytes + 3) / 4];
        Arrays.fill(dwords, build.constant(0));
        for (Node member : run.members) {
            int place = run.placeOf(member);
            Node piece = build.field(member.a(), 0, 8 * member.access().bytes, false);
            dwords[place / 4] = build.or(dwords[place / 4], build.binary(Op.SHL, piece, 8L * (place % 4)));
        }
        build.pinned(Op.STORE, 0, run.offset, access, build.pack(dwords), base);
    }
}
