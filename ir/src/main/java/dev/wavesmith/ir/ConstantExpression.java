package dev.wavesmith.ir;

import org.jspecify.annotations.Nullable;

/** An operation on constants, held as an instruction that is in no block and has no id. */
public final class ConstantExpression extends Constant {
    private final IrInstruction operation;

    public ConstantExpression(IrInstruction operation) {
        super(operation.type());
        this.operation = operation;
    }

    public IrInstruction operation() {
        return operation;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ConstantExpression that
                && operation.flags() == that.operation.flags()
                && operation.computesSameAs(that.operation);
    }

    @Override
    public int hashCode() {
        return operation.opcode().ordinal() * 31 + operation.operand(0).hashCode();
    }
}
