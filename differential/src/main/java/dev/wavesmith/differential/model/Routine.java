package dev.wavesmith.differential.model;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;

/** A function, or the body of a kernel. */
public final class Routine {
    final String name;
    final Type result;
    final List<Variable> parameters = new ArrayList<>();
    final List<Variable> variables = new ArrayList<>();
    /** Lanes wait for one another in this order: the earliest block that any of them wants runs next. */
    final List<Block> blocks = new ArrayList<>();
    /** Instructions for the entry block, by the name that each defines. Those that are not used are left out. */
    final Map<String, String> preamble = new LinkedHashMap<>();

    final Map<Area, Integer> allocaSizes = new LinkedHashMap<>();
    String attributes = "";

    Routine(String name, Type result) {
        this.name = name;
        this.result = result;
        preamble.put("%item", "call i32 @llvm.amdgcn.workitem.id.x()");
    }

    public Block append(Block block) {
        blocks.add(block);
        return block;
    }

    public void addParameter(Variable variable) {
        parameters.add(variable);
    }

    public void addAttribute(String attribute) {
        attributes += " " + attribute;
    }

    public Expression call(List<Expression> arguments) {
        return Expression.collective(
                result,
                callText(name, arguments.size()),
                (self, lanes, values) -> run(lanes, values),
                array(arguments));
    }

    /** Calls this routine where the last operand is true, and elsewhere another with the same signature. */
    public Expression callOr(Routine other, List<Expression> operands) {
        int count = operands.size() - 1;
        String text =
                "%~f = select $" + count + ", ptr " + name + ", ptr " + other.name + "\n" + callText("%~f", count);
        return Expression.of(
                result,
                text,
                (self, lane, values) -> {
                    long[][][] arguments = new long[count][][];
                    Arrays.setAll(arguments, i -> new long[][] {values[i]});
                    return (values[count][0] != 0 ? this : other).run(List.of(lane), arguments)[0];
                },
                array(operands));
    }

    private static Expression[] array(List<Expression> expressions) {
        return expressions.toArray(Expression[]::new);
    }

    private String callText(String callee, int count) {
        StringJoiner text = new StringJoiner(", ", "call " + result + " " + callee + "(", ")");
        for (int i = 0; i < count; i++) {
            text.add("$" + i);
        }
        return text.toString();
    }

    List<Expression> roots() {
        List<Expression> roots = new ArrayList<>();
        for (Block block : blocks) {
            block.statements.forEach(statement -> roots.add(statement.value()));
            if (block.operand != null) {
                roots.add(block.operand);
            }
        }
        return roots;
    }

    long[][] run(List<Lane> lanes, long[][][] arguments) {
        for (int place = 0; place < lanes.size(); place++) {
            Lane lane = lanes.get(place);
            lane.clear(variables);
            allocaSizes.forEach((area, size) -> lane.place(area, Contents.unwritten(Type.PRIVATE, size)));
            for (int i = 0; i < arguments.length; i++) {
                lane.set(parameters.get(i), arguments[i][place]);
            }
        }
        long[][] results = new long[lanes.size()][0];
        Map<Block, BitSet> waiting = new HashMap<>();
        waiting.computeIfAbsent(blocks.get(0), unused -> new BitSet()).set(0, lanes.size());
        while (!waiting.isEmpty()) {
            Block block =
                    blocks.stream().filter(waiting::containsKey).findFirst().orElseThrow();
            int[] places =
                    Objects.requireNonNull(waiting.remove(block)).stream().toArray();
            List<Lane> active = Arrays.stream(places).mapToObj(lanes::get).toList();
            active.get(0).kernel.spend(active.size() * (1 + block.statements.size()));
            block.statements.forEach(statement -> perform(statement, active));
            long[][] tested = block.operand == null ? new long[places.length][1] : block.operand.evaluate(active);
            for (int i = 0; i < places.length; i++) {
                if (block.successors.isEmpty()) {
                    results[places[i]] = tested[i];
                } else {
                    waiting.computeIfAbsent(block.successorFor(tested[i][0]), unused -> new BitSet())
                            .set(places[i]);
                }
            }
        }
        return results;
    }

    private static void perform(Block.Statement statement, List<Lane> active) {
        long[][] values = statement.value().evaluate(active);
        Variable target = statement.target();
        for (int i = 0; target != null && i < values.length; i++) {
            active.get(i).set(target, values[i]);
        }
    }
}
