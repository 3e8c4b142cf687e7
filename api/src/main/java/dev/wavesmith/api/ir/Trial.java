package dev.wavesmith.api.ir;

import dev.wavesmith.api.GpuCompiler;
import dev.wavesmith.api.GpuTarget;
import dev.wavesmith.api.Input;
import dev.wavesmith.api.WavesmithException;
import dev.wavesmith.base.ByteSink;
import dev.wavesmith.base.InputException;
import dev.wavesmith.base.Source;
import dev.wavesmith.ir.Constant;
import dev.wavesmith.ir.FloatConstant;
import dev.wavesmith.ir.InlineAssembly;
import dev.wavesmith.ir.IntConstant;
import dev.wavesmith.ir.Intrinsic;
import dev.wavesmith.ir.IntrinsicNames;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrModule;
import dev.wavesmith.ir.IrPrinter;
import dev.wavesmith.ir.IrReader;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tries one call in a kernel of its own, so that what the compiler would say of it is said at once. */
final class Trial {
    /** An operand is {@code $0} or {@code ${0:modifier}}, and {@code $$} is a dollar sign. */
    private static final Pattern OPERAND = Pattern.compile("\\$\\$|\\$\\{?(\\d{1,9})");

    private Trial() {}

    /** Refuses a name that the compiler lacks, and arguments that do not suit the intrinsic. */
    static void intrinsic(String name, @Nullable Type<?> result, Value<?>[] arguments, IrType type) {
        Intrinsic known = Intrinsic.of(IntrinsicNames.baseName(name));
        if (known.equals(Intrinsic.UNKNOWN)) {
            // Reading replaces the intrinsics of older LLVMs.
            IrModule read = read(alone(name, null, result, arguments));
            for (IrInstruction instruction : ((IrFunction) Objects.requireNonNull(read.find("trial"))).entry()) {
                if (instruction.intrinsic() != null
                        && instruction.intrinsicDefinition().equals(Intrinsic.UNKNOWN)) {
                    throw new IllegalArgumentException("there is no intrinsic " + name);
                }
            }
        } else if (!known.signature().accepts(type)) {
            throw new IllegalArgumentException(name + " cannot take " + Arrays.toString(arguments) + " and give "
                    + (result == null ? "nothing" : result) + "; its signature is " + known.signature());
        }
        for (int i = 0; i < arguments.length; i++) {
            if (known.signature().isImmediate(i) && !(arguments[i].ir() instanceof Constant)) {
                throw new IllegalArgumentException("argument " + i + " of " + name + " must be a constant");
            }
        }
    }

    private static IrModule read(Input trial) {
        try {
            return IrReader.read(new Source(trial.name(), trial.bytes()));
        } catch (InputException refusal) {
            throw new IllegalArgumentException(
                    trial.name() + ": " + refusal.diagnostics().get(0).message(), refusal);
        }
    }

    /** Counts the operands, and with a target also compiles the statement. */
    static void assembly(InlineAssembly code, @Nullable Type<?> result, Value<?>[] inputs, @Nullable GpuTarget target) {
        List<String> constraints = Arrays.stream(code.constraints().split(",", -1))
                .filter(constraint -> !constraint.isEmpty() && !constraint.startsWith("~"))
                .toList();
        long outputs = constraints.stream()
                .filter(constraint -> constraint.startsWith("="))
                .count();
        int results = result == null ? 0 : Math.max(1, result.fields().size());
        if (outputs != results || constraints.size() - outputs != inputs.length) {
            throw new IllegalArgumentException("the constraints \"" + code.constraints() + "\" do not describe "
                    + results + " outputs and " + inputs.length + " inputs");
        }
        for (Matcher operand = OPERAND.matcher(code.text()); operand.find(); ) {
            if (operand.group(1) != null && Integer.parseInt(operand.group(1)) >= constraints.size()) {
                throw new IllegalArgumentException("the assembly has no operand $" + operand.group(1));
            }
        }
        if (target != null) {
            try {
                GpuCompiler.of(target).compileToAssembly(alone("assembly", code, result, inputs));
            } catch (WavesmithException refusal) {
                throw new IllegalArgumentException(refusal.diagnostics().get(0).message(), refusal);
            }
        }
    }

    /** Numbers stay as they are, and every other argument becomes a parameter. */
    private static Input alone(
            String name, @Nullable InlineAssembly code, @Nullable Type<?> result, Value<?>[] arguments) {
        Symbols symbols = new Symbols(name, null);
        symbols.lines.omit();
        Body body = new Body(symbols, "trial", true, null);
        List<Value<?>> parameters = new ArrayList<>();
        for (Value<?> argument : arguments) {
            parameters.add(body.addParameter("p" + parameters.size(), argument.type()));
        }
        IrValue[] operands = new IrValue[arguments.length];
        Arrays.setAll(operands, i -> {
            IrValue given = arguments[i].ir();
            return given instanceof IntConstant || given instanceof FloatConstant
                    ? given
                    : parameters.get(i).ir();
        });
        IrType returned = result == null ? IrType.VOID : result.in(body.types);
        if (code == null) {
            body.call(name, returned, operands);
        } else {
            body.assemble(code, returned, operands);
        }
        body.finish();
        ByteSink text = new ByteSink();
        IrPrinter.print(symbols.module, text);
        return Input.of(name, text.toArray());
    }
}
