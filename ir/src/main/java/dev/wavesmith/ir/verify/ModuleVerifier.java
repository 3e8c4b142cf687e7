package dev.wavesmith.ir.verify;

import dev.wavesmith.ir.AggregateConstant;
import dev.wavesmith.ir.Constant;
import dev.wavesmith.ir.ConstantExpression;
import dev.wavesmith.ir.GlobalAlias;
import dev.wavesmith.ir.GlobalValue;
import dev.wavesmith.ir.GlobalVariable;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrModule;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import dev.wavesmith.ir.Linkage;
import dev.wavesmith.ir.support.ResultTypes;
import org.jspecify.annotations.Nullable;

/** Checks a module's variables, aliases and constants, and each of its functions. */
public final class ModuleVerifier {
    private ModuleVerifier() {}

    public static void verify(IrModule module) {
        verifyData(module);
        for (IrFunction function : module.functions()) {
            FunctionVerifier.verify(function);
        }
    }

    /** Checks all but the functions. */
    public static void verifyData(IrModule module) {
        for (GlobalVariable variable : module.variables()) {
            report(module, variable, checkVariable(variable));
        }
        for (GlobalAlias alias : module.aliases()) {
            report(module, alias, checkAlias(alias));
        }
    }

    private static void report(IrModule module, GlobalValue global, @Nullable String problem) {
        if (problem != null) {
            throw module.source().error(global.offset(), "in '" + global.name() + "': " + problem);
        }
    }

    private static @Nullable String checkVariable(GlobalVariable variable) {
        Constant initializer = variable.initializer();
        if (initializer == null) {
            return null;
        }
        if (initializer.type() != variable.valueType()) {
            return "the initializer must have the variable's type";
        }
        if (!initializer.type().isSized()) {
            return ResultTypes.hasNoSize(initializer.type());
        }
        if (variable.linkage() == Linkage.APPENDING && !variable.valueType().isArray()) {
            return "only an array can have appending linkage";
        }
        return checkConstant(initializer, 0);
    }

    private static @Nullable String checkAlias(GlobalAlias alias) {
        IrValue target = alias;
        for (int steps = 0; steps < IrType.DEEPEST_NESTING; steps++) {
            if (target instanceof GlobalAlias link) {
                target = link.aliasee();
            } else if (target instanceof ConstantExpression expression) {
                target = expression.operation().operand(0);
            } else {
                return checkConstant(alias.aliasee(), 0);
            }
        }
        return "aliases form a cycle";
    }

    /** The first rule that a constant or any part of it breaks, or null. */
    static @Nullable String checkConstant(Constant constant, int depth) {
        String problem = null;
        if (depth > IrType.DEEPEST_NESTING) {
            problem = "a constant nests deeper than " + IrType.DEEPEST_NESTING + " levels";
        } else if (constant instanceof ConstantExpression expression) {
            IrInstruction operation = expression.operation();
            for (int i = 0; problem == null && i < operation.operandCount(); i++) {
                problem = operation.operand(i) instanceof Constant part
                        ? checkConstant(part, depth + 1)
                        : "a constant uses a local value";
            }
            problem = problem != null ? problem : TypeRules.check(operation);
        } else if (constant instanceof AggregateConstant aggregate) {
            for (int i = 0; problem == null && i < constant.type().count(); i++) {
                problem = checkConstant(aggregate.element(i), depth + 1);
            }
        } else if (constant instanceof IrFunction function && function.intrinsic() != null) {
            problem = "intrinsic '" + function.name() + "' can only be called";
        }
        return problem;
    }
}
