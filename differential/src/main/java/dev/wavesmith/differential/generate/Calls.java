package dev.wavesmith.differential.generate;

import dev.wavesmith.differential.generate.Scope.Company;
import dev.wavesmith.differential.model.Accesses;
import dev.wavesmith.differential.model.Area;
import dev.wavesmith.differential.model.Expression;
import dev.wavesmith.differential.model.Routine;
import dev.wavesmith.differential.model.Type;
import dev.wavesmith.differential.model.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Makes a call, direct or through a pointer, and the functions that it leads to. */
final class Calls {
    private static final int POINTED_BYTES = 16;

    private final Scope scope;
    private final Dice dice;
    private final Supplier<Type> types;

    Calls(Scope scope, Supplier<Type> types) {
        this.scope = scope;
        this.dice = scope.dice;
        this.types = types;
    }

    void statement(int depth) {
        List<Expression> arguments = new ArrayList<>();
        // Enough of them go on the stack.
        for (int count = dice.nextInt(1, dice.oneIn(6) ? 40 : 5); count > 0; count--) {
            arguments.add(
                    dice.oneIn(5)
                            ? dice.constant(types.get())
                            : dice.pick(scope.variables()).read());
        }
        int space = dice.any(Type.FLAT, Type.GLOBAL, Type.LOCAL, Type.PRIVATE);
        Addresses addresses = new Addresses(scope);
        if (!addresses.writable(space, POINTED_BYTES).isEmpty()) {
            arguments.add(addresses.choice(space, POINTED_BYTES));
        }
        Type result = dice.pick(scope.divergent).type();
        if (dice.oneIn(6)) {
            Routine first = callee(result, arguments, Company.UNKNOWN, depth);
            Routine second = callee(result, arguments, Company.UNKNOWN, depth);
            arguments.add(new Computations(scope, dice.oneIn(3)).make(Type.I1, 1));
            new MemoryUses(scope).absorb(first.callOr(second, arguments));
            return;
        }
        Company company = scope.company == Company.UNKNOWN ? Company.UNKNOWN : Company.CONVERGED;
        new MemoryUses(scope).absorb(callee(result, arguments, company, depth).call(arguments));
    }

    private Routine callee(Type result, List<Expression> arguments, Company company, int depth) {
        Routine routine = scope.kernel.addRoutine(result);
        routine.addAttribute(dice.any("noinline", "noinline", "noinline", "alwaysinline", "nounwind"));
        routine.addAttribute(company == Company.UNKNOWN ? "norecurse" : "convergent");
        Scope inner = new Scope(dice, scope.target, scope.kernel, routine, company);
        for (Expression argument : arguments) {
            Variable parameter = inner.declare(argument.type());
            routine.addParameter(parameter);
            if (parameter.type().kind() == Type.Kind.POINTER) {
                inner.regions.add(new Scope.Region(parameter::read, POINTED_BYTES, 16, null, false));
            } else {
                inner.divergent.add(parameter);
            }
        }
        if (dice.oneIn(3)) {
            Area frame = scope.kernel.addAlloca(routine, Type.array(2 * POINTED_BYTES, Type.I8));
            Expression length = dice.constant(Type.I32, 2 * POINTED_BYTES);
            inner.block.perform(Accesses.fill(frame.address(), dice.constant(Type.I8), length));
            inner.regions.add(new Scope.Region(frame::address, 2 * POINTED_BYTES, 16, null, false));
        }
        Runnable statement = () -> {
            if (depth == 0 && dice.oneIn(8)) {
                new Calls(inner, types).statement(depth + 1);
            } else {
                Generator.plainStatement(inner, 4, 2);
            }
        };
        new Flow(inner, statement).write(dice.nextInt(4), 4, false);
        Computations computations = new Computations(inner, false);
        inner.block.returns(computations.update(computations.make(result, 0), computations.make(result, 1)));
        return routine;
    }
}
