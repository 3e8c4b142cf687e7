package dev.wavesmith.compiler.graph.fuse;

import dev.wavesmith.compiler.graph.Access;
import dev.wavesmith.compiler.graph.Block;
import dev.wavesmith.compiler.graph.ConstantParts;
import dev.wavesmith.compiler.graph.Graph;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.compiler.graph.Rewriter;
import java.util.ArrayList;

/** Removes phis that merge one value, cuts two-dword arithmetic to its low half where no more is used, moves constants from LDS addresses to their accesses, and refolds. */
public final class Narrowing extends Rewriter {
    private static final byte LOW = 1;
    private static final byte ALL = 3;

    /** More than any processor has. */
    private static final int LDS_BYTES = 1 << 19;

    private final ConstantParts constants = new ConstantParts(build);
    private final byte[] demand;
    private final ArrayList<Node> work = new ArrayList<>();

    private Narrowing(Graph graph) {
        super(graph);
        demand = new byte[graph.nodeCount()];
    }

    public static void run(Graph graph) {
        removeTrivialPhis(graph);
        Narrowing pass = new Narrowing(graph);
        pass.findDemand();
        pass.sweep();
    }

    private static void removeTrivialPhis(Graph graph) {
        for (boolean changed = true; changed; ) {
            changed = false;
            for (Block block : graph.blocks) {
                int kept = 0;
                for (int i = 0; i < block.phis.size(); i++) {
                    if (!replaceIfTrivial(block.phis.get(i))) {
                        block.phis.set(kept++, block.phis.get(i));
                    }
                }
                if (kept < block.phis.size()) {
                    block.phis.subList(kept, block.phis.size()).clear();
                    changed = true;
                }
            }
        }
    }

    private static boolean replaceIfTrivial(Node phi) {
        Node only = phi;
        for (Node input : phi.inputs) {
            Node value = input.resolved();
            if (value != phi && value != only) {
                if (only != phi) {
                    return false;
                }
                only = value;
            }
        }
        phi.replaceWith(only);
        return true;
    }

    private void findDemand() {
        for (Block block : graph.blocks) {
            for (int i = 0; i < block.nodes.size(); i++) {
                if (DeadCode.mustStay(block.nodes.get(i))) {
                    need(block.nodes.get(i), ALL);
                }
            }
        }
        while (!work.isEmpty()) {
            Node node = work.remove(work.size() - 1);
            boolean lowOnly = node.op == Op.PART ? node.immediate == 0 : isNarrowed(node) && !isRightShift(node);
            for (Node input : node.inputs) {
                need(input.resolved(), lowOnly && input.dwords == 2 ? LOW : ALL);
                if (lowOnly && node.op == Op.PACK) {
                    break;
                }
            }
        }
    }

    private void need(Node node, byte parts) {
        if (demand[node.id] < parts) {
            demand[node.id] = parts;
            work.add(node);
        }
    }

    private static boolean isRightShift(Node node) {
        return node.op == Op.LSHR || node.op == Op.ASHR;
    }

    private boolean isNarrowed(Node node) {
        return demand[node.id] == LOW
                && switch (node.op) {
                    case PACK, ADD, SUB, MUL, MUL_WIDE_SIGNED, MUL_WIDE_UNSIGNED -> true;
                    case SHL, LSHR, ASHR -> node.b().isConstant() && node.b().fitsUnsigned(5);
                    default -> false;
                };
    }

    @Override
    protected Node rewrite(Node node) {
        if (demand[node.id] == 0) {
            return node.dwords == 2 ? build.constant64(0) : build.graph().undefined(node.dwords);
        }
        if (node.op.isAccess() && node.access().space == Access.Space.LDS) {
            takeConstants(node);
        }
        if (!isNarrowed(node)) {
            return refold(node);
        }
        Node low = switch (node.op) {
            case PACK -> node.a();
            case LSHR, ASHR -> build.funnelRight(build.high(node.a()), build.low(node.a()), node.b());
            case ADD, SUB, MUL, SHL -> build.binary(node.op, build.low(node.a()), build.low(node.b()));
            default -> build.multiply(node.a(), node.b());
        };
        return build.pack(low, build.undefined());
    }

    private void takeConstants(Node access) {
        int last = access.inputs.length - 1;
        ConstantParts.Split address = constants.split(access.inputs[last]);
        if (address.constant() > 0 && address.constant() < LDS_BYTES) {
            access.inputs[last] = address.rest();
            access.immediate += address.constant();
        }
    }
}
