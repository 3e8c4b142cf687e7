package dev.wavesmith.cli.commands.debug;

import dev.wavesmith.cli.commands.debug.Value.Pointer;
import dev.wavesmith.cli.frame.CommandException;
import dev.wavesmith.emulator.Timeline.Address;
import dev.wavesmith.isa.Operands;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.eclipse.lsp4j.debug.DataBreakpointAccessType;
import org.eclipse.lsp4j.debug.DataBreakpointInfoArguments;
import org.eclipse.lsp4j.debug.DataBreakpointInfoResponse;
import org.eclipse.lsp4j.debug.EvaluateResponse;
import org.eclipse.lsp4j.debug.ReadMemoryArguments;
import org.eclipse.lsp4j.debug.ReadMemoryResponse;
import org.eclipse.lsp4j.debug.ScopesResponse;
import org.eclipse.lsp4j.debug.Variable;
import org.eclipse.lsp4j.debug.VariablesArguments;
import org.eclipse.lsp4j.debug.VariablesArgumentsFilter;
import org.eclipse.lsp4j.debug.VariablesResponse;

/** Registers and memory as the protocol's tree of variables. */
final class DapData {
    /** For one response. Clients ask for long arrays in pages. */
    private static final int MOST_CHILDREN = 10_000;

    private static final int MOST_BYTES = 1 << 24;

    /** The children of a variable, which are made when they are asked for. */
    private record Children(int count, IntFunction<Variable> child) {}

    private final Debugger debugger;

    /** By their references, less 1. */
    private final List<Children> known = new ArrayList<>();

    DapData(Debugger debugger) {
        this.debugger = debugger;
    }

    /** References last until the launch moves. */
    void forget() {
        known.clear();
    }

    private int refer(int count, IntFunction<Variable> child) {
        known.add(new Children(count, child));
        return known.size();
    }

    private Children children(int reference) {
        if (reference < 1 || reference > known.size()) {
            throw new CommandException("there are no variables of reference " + reference);
        }
        return known.get(reference - 1);
    }

    ScopesResponse scopes(Scope scope) {
        List<Variable> workItem = List.of(
                plain("lane", scope.lane() + (scope.isActive() ? "" : " (inactive)")),
                plain("threadIdx", scope.wave().workItem(scope.lane()).toString()),
                plain("blockIdx", scope.wave().workgroup().toString()));
        List<String> names = List.copyOf(scope.names().listed().keySet());
        List<Variable> waits = new ArrayList<>();
        scope.wave().outstanding().forEach((counter, addresses) -> {
            Variable variable = plain(counter, Integer.toString(addresses.size()));
            variable.setVariablesReference(
                    addresses.isEmpty()
                            ? 0
                            : refer(
                                    addresses.size(),
                                    i -> plain(
                                            debugger.code.where(addresses.get(i)),
                                            debugger.code.text(addresses.get(i)))));
            waits.add(variable);
        });
        ScopesResponse response = new ScopesResponse();
        response.setScopes(new org.eclipse.lsp4j.debug.Scope[] {
            group("Work-item", refer(workItem.size(), workItem::get)),
            group(
                    "Arguments",
                    refer(
                            names.size(),
                            i -> variable(
                                    names.get(i), names.get(i), scope.names().get(names.get(i)), scope))),
            group(
                    "Scalar registers",
                    registers(
                            Stream.concat(Registers.SPECIAL.stream(), Registers.scalar(debugger).stream())
                                    .toList(),
                            scope)),
            group("Vector registers", registers(Registers.vector(scope.wave()), scope)),
            group("Outstanding waits", refer(waits.size(), waits::get))
        });
        return response;
    }

    private static org.eclipse.lsp4j.debug.Scope group(String name, int reference) {
        var group = new org.eclipse.lsp4j.debug.Scope();
        group.setName(name);
        group.setVariablesReference(reference);
        return group;
    }

    private int registers(List<String> names, Scope scope) {
        return refer(
                names.size(),
                i -> variable(
                        names.get(i),
                        "$" + names.get(i),
                        Registers.named(names.get(i)).apply(scope),
                        scope));
    }

    private static Variable plain(String name, String text) {
        Variable variable = new Variable();
        variable.setName(name);
        variable.setValue(text);
        return variable;
    }

    /** An array opens to its elements, and a vector register to its lanes. */
    private Variable variable(String name, String expression, Value value, Scope scope) {
        Variable variable = plain(name, text(value, scope));
        variable.setEvaluateName(expression);
        if (value instanceof Value.Array array) {
            int length = (int) Math.min(array.length(), Integer.MAX_VALUE);
            variable.setIndexedVariables(length);
            variable.setMemoryReference(Names.spell(array.start().address()));
            variable.setVariablesReference(
                    refer(length, i -> element(i, array.start().plus(i), scope)));
        } else if (value instanceof Value.Register register && Operands.isVector(register.code())) {
            variable.setVariablesReference(refer(
                    scope.wave().lanes(),
                    lane -> plain(
                            "[" + lane + "]",
                            text(Operators.index(register, lane, scope), scope)
                                    + (scope.in(lane).isActive() ? "" : " (inactive)"))));
        }
        return variable;
    }

    private Variable element(int index, Pointer at, Scope scope) {
        String expression = "*(" + at.type().label() + "*)" + Names.spell(at.address());
        return variable("[" + index + "]", expression, new Value.Element(at), scope);
    }

    /** A register has no type of its own, so it is shown in the three likeliest. */
    private static String text(Value value, Scope scope) {
        if (value instanceof Value.Register register && !register.type().isFloat()) {
            String more =
                    register.type().isSigned() ? "  " + scope.show(value, 'd') + "  " + scope.show(value, 'f') : "";
            return scope.show(value, 'x') + more;
        }
        return Views.summary(value, scope);
    }

    VariablesResponse variables(VariablesArguments arguments) {
        Children children = children(arguments.getVariablesReference());
        int count = Objects.requireNonNullElse(arguments.getCount(), 0);
        // Only arrays say that they are indexed, and they have no named children.
        int end = arguments.getFilter() == VariablesArgumentsFilter.NAMED
                        && children.count > 0
                        && children.child.apply(0).getName().startsWith("[")
                ? 0
                : children.count;
        VariablesResponse response = new VariablesResponse();
        response.setVariables(IntStream.range(Math.max(0, Objects.requireNonNullElse(arguments.getStart(), 0)), end)
                .limit(count > 0 ? Math.min(count, MOST_CHILDREN) : MOST_CHILDREN)
                .mapToObj(children.child)
                .toArray(Variable[]::new));
        return response;
    }

    EvaluateResponse evaluate(String expression, Scope scope) {
        Variable variable =
                variable(expression, expression, Expression.parse(expression).evaluate(scope), scope);
        EvaluateResponse response = new EvaluateResponse();
        response.setResult(variable.getValue());
        response.setVariablesReference(variable.getVariablesReference());
        response.setIndexedVariables(variable.getIndexedVariables());
        response.setMemoryReference(variable.getMemoryReference());
        return response;
    }

    /** The id of a data breakpoint is an expression. */
    DataBreakpointInfoResponse watchable(DataBreakpointInfoArguments arguments) {
        String name = arguments.getName();
        String expression = name;
        if (arguments.getVariablesReference() != null && name.matches("\\[\\d{1,9}]")) {
            int index = Integer.parseInt(name.substring(1, name.length() - 1));
            Children children = children(arguments.getVariablesReference());
            expression = index < children.count ? children.child.apply(index).getEvaluateName() : null;
        }
        DataBreakpointInfoResponse response = new DataBreakpointInfoResponse();
        response.setDescription("only memory can be watched");
        try {
            if (expression != null) {
                Value.Array memory =
                        Operators.memory(Expression.parse(expression).evaluate(debugger.scope()));
                response.setDataId(expression);
                response.setDescription(debugger.names.describe(memory.start().address()));
                response.setAccessTypes(DataBreakpointAccessType.values());
            }
        } catch (CommandException notMemory) {
            // A response without an id says so.
        }
        return response;
    }

    ReadMemoryResponse read(ReadMemoryArguments arguments) {
        Scope scope = debugger.scope();
        Address start = scope.pointer(
                        Expression.parse(arguments.getMemoryReference()).evaluate(scope))
                .address()
                .plus(Objects.requireNonNullElse(arguments.getOffset(), 0));
        int count = Math.max(0, Math.min(arguments.getCount(), MOST_BYTES));
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        while (bytes.size() < count) {
            Long value = scope.wave().load(start.plus(bytes.size()), 1, scope.lane());
            if (value == null) {
                break;
            }
            bytes.write(value.intValue());
        }
        ReadMemoryResponse response = new ReadMemoryResponse();
        response.setAddress(DapCode.hex(start.offset()));
        response.setData(Base64.getEncoder().encodeToString(bytes.toByteArray()));
        response.setUnreadableBytes(count - bytes.size());
        return response;
    }
}
