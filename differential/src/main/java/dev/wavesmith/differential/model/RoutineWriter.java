package dev.wavesmith.differential.model;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;

/** Writes a routine's blocks as IR. Every block starts with a phi for every variable; the needless ones then go. */
final class RoutineWriter {
    /** Stands on both sides of a phi's number, until it is known what becomes of the phi. */
    private static final char MARK = '`';

    private static final class Phi {
        final Type type;
        final List<String> values = new ArrayList<>();
        String replacement = "";
        boolean isUsed;

        Phi(Type type) {
            this.type = type;
        }
    }

    private final Routine routine;
    private final List<Variable> promoted;
    private final List<Phi> phis = new ArrayList<>();
    private final Map<Block, List<String>> predecessors = new HashMap<>();
    private final Map<Variable, String> current = new HashMap<>();
    private final Map<String, String> preamble;
    private StringBuilder text = new StringBuilder();
    private int temporaries;

    private RoutineWriter(Routine routine) {
        this.routine = routine;
        promoted = routine.variables.stream().filter(v -> !v.isInMemory()).toList();
        preamble = new LinkedHashMap<>(routine.preamble);
        for (Block block : routine.blocks) {
            predecessors.put(block, new ArrayList<>());
            promoted.forEach(variable -> phis.add(new Phi(variable.type())));
        }
    }

    /** The function's body, with its braces. */
    static String write(Routine routine) {
        return new RoutineWriter(routine).write();
    }

    static String parameterName(Variable parameter) {
        return "%parameter" + parameter.number();
    }

    private String write() {
        for (Variable variable : routine.variables) {
            String first = routine.parameters.contains(variable) ? parameterName(variable) : "zeroinitializer";
            current.put(variable, first);
            if (variable.isInMemory()) {
                preamble.put(
                        slot(variable), "alloca " + variable.type() + ", addrspace(5)\n  " + store(variable, first));
            }
        }
        addEdge("%entry", routine.blocks.get(0));
        List<String> bodies = routine.blocks.stream().map(this::body).toList();
        removeTrivialPhis();
        bodies = bodies.stream().map(this::resolved).toList();
        StringBuilder blocks = new StringBuilder();
        for (int number = 0; number < bodies.size(); number++) {
            blocks.append('b')
                    .append(number)
                    .append(":\n")
                    .append(phisOf(number))
                    .append(bodies.get(number));
        }
        StringBuilder entry = new StringBuilder("  br label " + label(routine.blocks.get(0)) + "\n");
        List<String> names = new ArrayList<>(preamble.keySet());
        for (int i = names.size() - 1; i >= 0; i--) {
            if (blocks.indexOf(names.get(i)) >= 0 || entry.indexOf(names.get(i)) >= 0) {
                entry.insert(0, "  " + names.get(i) + " = " + preamble.get(names.get(i)) + "\n");
            }
        }
        return "{\nentry:\n" + entry + blocks + "}\n";
    }

    private static String slot(Variable variable) {
        return "%v" + variable.number() + ".slot";
    }

    private static String store(Variable variable, String value) {
        return "store " + variable.type() + " " + value + ", ptr addrspace(5) " + slot(variable);
    }

    private String label(Block block) {
        return "%b" + routine.blocks.indexOf(block);
    }

    private String body(Block block) {
        text = new StringBuilder();
        int firstPhi = routine.blocks.indexOf(block) * promoted.size();
        for (int i = 0; i < promoted.size(); i++) {
            current.put(promoted.get(i), "" + MARK + (firstPhi + i) + MARK);
        }
        for (Block.Statement statement : block.statements) {
            String value = write(statement.value());
            Variable target = statement.target();
            if (target != null && target.isInMemory()) {
                text.append("  ").append(store(target, value)).append('\n');
            } else if (target != null) {
                current.put(target, value);
            }
        }
        String terminator = terminator(block);
        text.append("  ").append(terminator).append(block.loopHint.attachment);
        block.successors.forEach(successor -> addEdge(label(block), successor));
        return text.append('\n').toString();
    }

    private String terminator(Block block) {
        List<Block> targets = block.successors;
        if (block.operand == null) {
            return targets.isEmpty() ? "ret void" : "br label " + label(targets.get(0));
        }
        Type type = block.operand.type();
        String operand = type + " " + write(block.operand);
        if (targets.isEmpty()) {
            return "ret " + operand;
        }
        String otherwise = ", label " + label(targets.get(block.cases.size()));
        if (type.equals(Type.I1)) {
            return "br " + operand + ", label " + label(targets.get(0)) + otherwise;
        }
        StringJoiner cases = new StringJoiner(" ", "switch " + operand + otherwise + " [", "]");
        for (int i = 0; i < block.cases.size(); i++) {
            cases.add(type + " " + type.signed(block.cases.get(i)) + ", label " + label(targets.get(i)));
        }
        return cases.toString();
    }

    private void addEdge(String from, Block to) {
        Objects.requireNonNull(predecessors.get(to)).add(from);
        int firstPhi = routine.blocks.indexOf(to) * promoted.size();
        for (int i = 0; i < promoted.size(); i++) {
            phis.get(firstPhi + i).values.add(Objects.requireNonNull(current.get(promoted.get(i))));
        }
    }

    /** Writes what computes the expression, and returns its name. */
    private String write(Expression expression) {
        Variable variable = expression.variable;
        if (variable != null) {
            return variable.isInMemory()
                    ? expand(expression, "load " + variable.type() + ", ptr addrspace(5) " + slot(variable), List.of())
                    : Objects.requireNonNull(current.get(variable));
        }
        List<String> operands = expression.operands.stream().map(this::write).toList();
        if (expression.isIdleGuard()) {
            return operands.get(0);
        }
        return expression.form == Expression.Form.ATOM
                ? expression.text
                : expand(expression, expression.text, operands);
    }

    private String expand(Expression expression, String template, List<String> operands) {
        String name = "%t" + temporaries++;
        int lastLine = template.lastIndexOf('\n') + 1;
        text.append("  ");
        for (int at = 0; at < template.length(); at++) {
            if (at == lastLine && !expression.type().equals(Type.VOID)) {
                text.append(name).append(" = ");
            }
            char character = template.charAt(at);
            switch (character) {
                case '$', '^' -> {
                    int index = 0;
                    while (at + 1 < template.length() && Character.isDigit(template.charAt(at + 1))) {
                        index = 10 * index + template.charAt(++at) - '0';
                    }
                    text.append(
                            character == '$' ? expression.operands.get(index).type() + " " : "");
                    text.append(operands.get(index));
                }
                case '~' -> text.append(name, 1, name.length()).append('.');
                case '?' -> text.append(expression.promises());
                case '&' -> text.append("align ").append(expression.alignment());
                case '\n' -> text.append("\n  ");
                default -> text.append(character);
            }
        }
        text.append('\n');
        return name;
    }

    private Phi phi(String marked) {
        return phis.get(Integer.parseInt(marked, 1, marked.length() - 1, 10));
    }

    private String replaced(String value) {
        while (value.charAt(0) == MARK && !phi(value).replacement.isEmpty()) {
            value = phi(value).replacement;
        }
        return value;
    }

    private void removeTrivialPhis() {
        for (boolean changed = true; changed; ) {
            changed = false;
            for (Phi phi : phis) {
                if (phi.replacement.isEmpty()) {
                    phi.replacement = onlyValue(phi);
                    changed |= !phi.replacement.isEmpty();
                }
            }
        }
    }

    /** Empty if it has several. */
    private String onlyValue(Phi phi) {
        String only = "";
        for (String incoming : phi.values) {
            String value = replaced(incoming);
            if (!value.equals(only) && (value.charAt(0) != MARK || !phi(value).equals(phi))) {
                if (!only.isEmpty()) {
                    return "";
                }
                only = value;
            }
        }
        return only.isEmpty() ? "zeroinitializer" : only;
    }

    /** The text with names for its phis, which are then in use. */
    private String resolved(String marked) {
        StringBuilder plain = new StringBuilder();
        int done = 0;
        for (int start = marked.indexOf(MARK); start >= 0; start = marked.indexOf(MARK, done)) {
            plain.append(marked, done, start);
            done = marked.indexOf(MARK, start + 1) + 1;
            String value = replaced(marked.substring(start, done));
            if (value.charAt(0) == MARK && !phi(value).isUsed) {
                phi(value).isUsed = true;
                phi(value).values.replaceAll(this::resolved);
            }
            plain.append(value.charAt(0) == MARK ? "%p" + value.substring(1, value.length() - 1) : value);
        }
        return plain.append(marked, done, marked.length()).toString();
    }

    private String phisOf(int block) {
        List<String> sources = Objects.requireNonNull(predecessors.get(routine.blocks.get(block)));
        StringBuilder lines = new StringBuilder();
        for (int number = block * promoted.size(); number < (block + 1) * promoted.size(); number++) {
            Phi phi = phis.get(number);
            if (phi.isUsed) {
                StringJoiner line = new StringJoiner(", ", "  %p" + number + " = phi " + phi.type + " ", "\n");
                for (int i = 0; i < sources.size(); i++) {
                    line.add("[" + phi.values.get(i) + ", " + sources.get(i) + "]");
                }
                lines.append(line);
            }
        }
        return lines.toString();
    }
}
