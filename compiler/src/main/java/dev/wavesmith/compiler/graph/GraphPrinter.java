package dev.wavesmith.compiler.graph;

import dev.wavesmith.isa.Opcode;
import java.util.Locale;

/** Prints a graph for people who work on the compiler. */
public final class GraphPrinter {
    private GraphPrinter() {}

    public static String print(Graph graph) {
        StringBuilder text = new StringBuilder();
        for (Block block : graph.blocks) {
            text.append('b').append(block.index).append(block.gathersLanes ? " (gathers lanes):" : ":");
            block.predecessors.forEach(source -> text.append(" <-b").append(source.index));
            block.successors.forEach(target -> text.append(" ->b").append(target.index));
            text.append('\n');
            block.phis.forEach(phi -> print(phi, text));
            block.nodes.forEach(node -> print(node, text));
        }
        return text.toString();
    }

    private static void print(Node node, StringBuilder text) {
        text.append("  ");
        if (node.dwords != 0) {
            text.append(name(node)).append(':').append(node.isFlag() ? "flag" : node.dwords);
            text.append(node.divergent ? " divergent" : node.vector ? " vector" : "")
                    .append(" = ");
        }
        text.append(node.op.name().toLowerCase(Locale.ROOT));
        if (node.detail instanceof Opcode opcode) {
            text.append(' ').append(opcode.key());
        } else if (node.detail instanceof Template template) {
            text.append(' ').append(template.prototype.opcode().key());
        } else if (node.detail instanceof Access access) {
            text.append(' ').append(access.space).append('.').append(access.bytes);
        } else if (node.detail instanceof Relation || node.detail instanceof Symbol) {
            text.append(' ').append(node.detail);
        }
        for (Node input : node.inputs) {
            text.append(' ').append(name(input));
        }
        text.append(node.immediate == 0 ? "" : " #" + node.immediate).append('\n');
    }

    private static String name(Node node) {
        return node.isConstant() ? Long.toString(node.immediate) : node.isFloating() ? "undefined" : "%" + node.id;
    }
}
