package dev.wavesmith.compiler.llvm.optimize;

import static java.util.Objects.requireNonNull;

import dev.wavesmith.compiler.llvm.UnreachableBlocks;
import dev.wavesmith.compiler.llvm.analysis.Address;
import dev.wavesmith.compiler.llvm.analysis.Effects;
import dev.wavesmith.ir.Constant;
import dev.wavesmith.ir.ControlFlow;
import dev.wavesmith.ir.GlobalVariable;
import dev.wavesmith.ir.IntConstant;
import dev.wavesmith.ir.IrBlock;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrValue;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How often a loop's header runs at most, found by running the part of the loop that depends only on constants.
 *
 * @param exiting the block whose branch leaves on the last of those runs, and on no earlier one
 */
record TripCount(int count, IrBlock exiting) {
    /** Each round rules out the phis that depend on those of the round before. */
    private static final int MOST_ROUNDS = 8;

    private static final int MOST_EXITS = 4;

    /** The most instructions that are run to count the iterations. */
    private static final int MOST_STEPS = 1 << 14;

    /** The instructions of the loop that are constants in every iteration, in order. */
    static Set<IrValue> constantPart(Loop loop) {
        List<IrInstruction> phis = loop.phis();
        Set<IrValue> counters = new HashSet<>();
        for (IrInstruction phi : phis) {
            if (phi.incoming(loop.preheader) instanceof IntConstant) {
                counters.add(phi);
            }
        }
        for (int round = 0; round < MOST_ROUNDS && !counters.isEmpty(); round++) {
            Set<IrValue> known = new LinkedHashSet<>();
            for (IrBlock block : loop.blocks) {
                for (IrInstruction instruction = block.first(); instruction != null; instruction = instruction.next()) {
                    if (instruction.opcode() == IrOpcode.PHI
                            ? counters.contains(instruction)
                            : folds(instruction, known)) {
                        known.add(instruction);
                    }
                }
            }
            boolean stable = true;
            for (IrInstruction phi : phis) {
                IrValue next = phi.incoming(loop.latch);
                stable &= next instanceof Constant || known.contains(next) || !counters.remove(phi);
            }
            if (stable) {
                return known;
            }
        }
        return Set.of();
    }

    private static boolean folds(IrInstruction instruction, Set<IrValue> known) {
        if (!allKnown(instruction, known)) {
            return false;
        }
        return switch (instruction.opcode()) {
            case LOAD ->
                instruction.isSimple()
                        && Address.of(instruction.pointer()).base() instanceof GlobalVariable table
                        && table.hasFixedContents();
            case CALL -> instruction.argumentCount() > 0 && Effects.isPure(instruction);
            default -> Effects.isPure(instruction);
        };
    }

    private static boolean allKnown(IrInstruction instruction, Set<IrValue> known) {
        for (int i = 0; i < instruction.operandCount(); i++) {
            if (!(instruction.operand(i) instanceof Constant) && !known.contains(instruction.operand(i))) {
                return false;
            }
        }
        return true;
    }

    /** Null if no exit that every iteration passes is taken within {@code limit} runs. */
    static @Nullable TripCount of(Loop loop, ControlFlow flow, Set<IrValue> constantPart, int limit) {
        int attempts = 0;
        for (IrBlock block : loop.blocks) {
            IrInstruction branch = block.terminator();
            if (Edges.isConditional(branch)
                    && loop.isExiting(block)
                    && flow.dominates(block, loop.latch)
                    && constantPart.contains(branch.operand(0))
                    && ++attempts <= MOST_EXITS) {
                List<IrInstruction> steps = neededFor(branch.operand(0), loop, constantPart);
                long count = calculate(loop, branch, steps);
                if (count == 0) {
                    count = simulate(loop, branch, steps, Math.min(limit, MOST_STEPS / steps.size()));
                }
                if (count > 0 && count <= limit) {
                    return new TripCount((int) count, block);
                }
            }
        }
        return null;
    }

    /** The count for a plain counter and a constant bound, or 0. */
    private static long calculate(Loop loop, IrInstruction branch, List<IrInstruction> steps) {
        Counter counter = steps.get(0).opcode() == IrOpcode.PHI ? Counter.of(steps.get(0), loop) : null;
        Counter.Test test = counter == null ? null : counter.testOf(branch, loop.contains(branch.block(0)));
        return counter == null || test == null ? 0 : counter.passes(test) + 1;
    }

    private static List<IrInstruction> neededFor(IrValue condition, Loop loop, Set<IrValue> constantPart) {
        Set<IrValue> needed = new HashSet<>();
        ArrayDeque<IrValue> work = new ArrayDeque<>();
        work.add(condition);
        while (!work.isEmpty()) {
            if (work.remove() instanceof IrInstruction instruction
                    && loop.contains(instruction.parent())
                    && needed.add(instruction)) {
                for (int i = 0; i < instruction.operandCount(); i++) {
                    work.add(instruction.operand(i));
                }
            }
        }
        List<IrInstruction> ordered = new ArrayList<>();
        for (IrValue value : constantPart) {
            if (needed.contains(value)) {
                ordered.add((IrInstruction) value);
            }
        }
        return ordered;
    }

    private static int simulate(Loop loop, IrInstruction branch, List<IrInstruction> steps, int limit) {
        Map<IrValue, Constant> previous = Map.of();
        for (int run = 1; run <= limit; run++) {
            Map<IrValue, Constant> values = new HashMap<>();
            for (IrInstruction step : steps) {
                Constant result = step.opcode() == IrOpcode.PHI
                        ? valueOf(step.incoming(run == 1 ? loop.preheader : loop.latch), previous)
                        : evaluate(step, values);
                if (result == null) {
                    return 0;
                }
                values.put(step, result);
            }
            if (!(values.get(branch.operand(0)) instanceof IntConstant condition)) {
                return 0;
            }
            if (!loop.contains(branch.block(UnreachableBlocks.takenEdge(branch, condition)))) {
                return run;
            }
            previous = values;
        }
        return 0;
    }

    private static Constant valueOf(IrValue value, Map<IrValue, Constant> values) {
        return value instanceof Constant constant ? constant : requireNonNull(values.get(value));
    }

    private static @Nullable Constant evaluate(IrInstruction step, Map<IrValue, Constant> values) {
        Constant[] operands = new Constant[step.operandCount()];
        for (int i = 0; i < operands.length; i++) {
            operands[i] = valueOf(step.operand(i), values);
        }
        return ConstantFolder.fold(step, operands);
    }
}
