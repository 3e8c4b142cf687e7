package dev.wavesmith.differential.model;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Statements, and then a jump, a choice among successors, or with none of those a return. */
public final class Block {
    record Statement(@Nullable Variable target, Expression value) {}

    final List<Statement> statements = new ArrayList<>();
    /** What is tested, or returned. */
    @Nullable
    Expression operand;
    /** The values that lead to the first successors. The last successor takes all others. */
    List<Long> cases = List.of();

    List<Block> successors = List.of();
    LoopHint loopHint = LoopHint.NONE;

    public void assign(Variable target, Expression value) {
        statements.add(new Statement(target, value));
    }

    public void perform(Expression effect) {
        statements.add(new Statement(null, effect));
    }

    public void jump(Block target) {
        operand = null;
        cases = List.of();
        successors = List.of(target);
    }

    public void branch(Expression condition, Block ifTrue, Block ifFalse) {
        choose(condition, List.of(1L), List.of(ifTrue, ifFalse));
    }

    public void choose(Expression selector, List<Long> values, List<Block> targets) {
        operand = selector;
        cases = values.stream().map(selector.type()::unsigned).toList();
        successors = targets;
    }

    public void returns(Expression result) {
        operand = result;
    }

    public void hint(LoopHint hint) {
        loopHint = hint;
    }

    Block successorFor(long value) {
        int index = cases.indexOf(value);
        return successors.get(index < 0 ? cases.size() : index);
    }
}
