package dev.wavesmith.differential.model;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Shrinks a kernel in place, for as long as it stays defined and goes on failing. */
public final class Reducer {
    private final Kernel kernel;
    private final Predicate<Kernel.Evaluation> fails;
    private String text;

    private Reducer(Kernel kernel, Predicate<Kernel.Evaluation> fails) {
        this.kernel = kernel;
        this.fails = fails;
        text = kernel.text();
    }

    public static void reduce(Kernel kernel, Predicate<Kernel.Evaluation> fails) {
        Reducer reducer = new Reducer(kernel, fails);
        for (int length = Integer.MAX_VALUE; reducer.text.length() < length; ) {
            length = reducer.text.length();
            kernel.routines.forEach(reducer::shrinkBranches);
            kernel.routines.forEach(reducer::shrinkStatements);
            kernel.routines.forEach(reducer::joinBlocks);
            kernel.routines.forEach(reducer::shrinkExpressions);
        }
    }

    /** Whether the change that was just made can stay. If not, this undoes it. */
    private boolean keeps(Runnable undo) {
        try {
            Kernel.Evaluation evaluation = kernel.evaluate();
            String changed = kernel.text();
            if (changed.equals(text) || fails.test(evaluation)) {
                text = changed;
                return true;
            }
        } catch (Undefined meaningless) {
            // It is undone like any change that loses the failure.
        }
        undo.run();
        return false;
    }

    private void shrinkBranches(Routine routine) {
        for (Block block : List.copyOf(routine.blocks)) {
            Expression operand = block.operand;
            List<Long> cases = block.cases;
            List<Block> successors = block.successors;
            if (operand == null || !routine.blocks.contains(block)) {
                continue;
            }
            for (Block only : successors.stream().distinct().toList()) {
                List<Block> blocks = List.copyOf(routine.blocks);
                block.jump(only);
                routine.blocks.retainAll(reachable(routine));
                if (keeps(() -> {
                    block.choose(operand, cases, successors);
                    restore(routine.blocks, blocks);
                })) {
                    break;
                }
            }
        }
    }

    private static <T> void restore(List<T> list, List<T> contents) {
        list.clear();
        list.addAll(contents);
    }

    private static Set<Block> reachable(Routine routine) {
        Set<Block> reached = new HashSet<>();
        Deque<Block> pending = new ArrayDeque<>(routine.blocks.subList(0, 1));
        while (!pending.isEmpty()) {
            Block block = pending.pop();
            if (reached.add(block)) {
                pending.addAll(block.successors);
            }
        }
        return reached;
    }

    private void shrinkStatements(Routine routine) {
        for (int number = routine.blocks.size() - 1; number >= 0; number--) {
            List<Block.Statement> statements = routine.blocks.get(number).statements;
            for (int run = statements.size(); run > 0; run /= 2) {
                for (int end = statements.size(); end > 0; end -= run) {
                    List<Block.Statement> before = List.copyOf(statements);
                    statements.subList(Math.max(0, end - run), end).clear();
                    keeps(() -> restore(statements, before));
                }
            }
        }
    }

    /** Moves each block that only one jump leads to into the place of that jump. */
    private void joinBlocks(Routine routine) {
        for (int number = routine.blocks.size() - 1; number > 0; number--) {
            int place = number;
            Block block = routine.blocks.get(place);
            List<Block> sources = routine.blocks.stream()
                    .filter(other -> other.successors.contains(block))
                    .toList();
            if (sources.size() == 1 && sources.get(0).operand == null && !sources.contains(block)) {
                Block source = sources.get(0);
                List<Block.Statement> before = List.copyOf(source.statements);
                LoopHint hint = source.loopHint;
                source.statements.addAll(block.statements);
                source.operand = block.operand;
                source.cases = block.cases;
                source.successors = block.successors;
                source.loopHint = block.loopHint;
                routine.blocks.remove(place);
                keeps(() -> {
                    restore(source.statements, before);
                    source.jump(block);
                    source.loopHint = hint;
                    routine.blocks.add(place, block);
                });
            }
        }
    }

    private void shrinkExpressions(Routine routine) {
        for (Block block : routine.blocks) {
            for (int i = 0; i < block.statements.size(); i++) {
                int place = i;
                Block.Statement statement = block.statements.get(place);
                shrink(
                        statement.value(),
                        value -> block.statements.set(place, new Block.Statement(statement.target(), value)));
            }
            if (block.operand != null) {
                shrink(block.operand, value -> block.operand = value);
            }
        }
    }

    private void shrink(Expression expression, Consumer<Expression> place) {
        Type type = expression.type();
        List<Expression> candidates = new ArrayList<>();
        if (type.kind() != Type.Kind.POINTER && type.kind() != Type.Kind.VOID) {
            Expression constant = Constants.of(type, expression.someValue());
            if (!constant.text.equals(expression.text)) {
                candidates.add(constant);
            }
        }
        addParts(expression, type, candidates);
        for (Expression candidate : candidates) {
            place.accept(candidate);
            if (keeps(() -> place.accept(expression))) {
                if (!candidate.operands.isEmpty()) {
                    shrink(candidate, place);
                }
                return;
            }
        }
        for (int i = 0; i < expression.operands.size(); i++) {
            int index = i;
            shrink(expression.operands.get(index), operand -> expression.operands.set(index, operand));
        }
    }

    /** The nearest that have this type. */
    private static void addParts(Expression expression, Type type, List<Expression> parts) {
        for (Expression operand : expression.operands) {
            if (operand.type().equals(type)) {
                parts.add(operand);
            } else {
                addParts(operand, type, parts);
            }
        }
    }
}
