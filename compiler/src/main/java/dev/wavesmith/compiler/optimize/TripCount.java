package dev.wavesmith.compiler.optimize;

import static java.util.Objects.requireNonNull;

import dev.wavesmith.compiler.prepare.Effects;
import dev.wavesmith.compiler.prepare.UnreachableBlocks;
import dev.wavesmith.ir.Constant;
import dev.wavesmith.ir.ControlFlow;
import dev.wavesmith.ir.IntConstant;
import dev.wavesmith.ir.IrBlock;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrValue;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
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
    /** The instructions of the loop that are constants in every iteration, in order. */
    static List<IrInstruction> constantPart(Loop loop) {
        Set<IrValue> counters = new HashSet<>();
        for (IrInstruction phi : loop.phis()) {
            if (phi.incoming(loop.preheader) instanceof IntConstant) {
                counters.add(phi);
            }
        }
        while (true) {
            List<IrInstruction> part = new ArrayList<>();
            Set<IrValue> known = new HashSet<>(counters);
            for (int b = 0; b < loop.blocks.size() && !counters.isEmpty(); b++) {
                for (IrInstruction instruction : loop.blocks.get(b)) {
                    if (counters.contains(instruction)
                            || Effects.isPure(instruction)
                                    && (instruction.opcode() != IrOpcode.CALL || instruction.argumentCount() > 0)
                                    && allKnown(instruction, known)) {
                        known.add(instruction);
                        part.add(instruction);
                    }
                }
            }
            boolean stable = true;
            for (IrInstruction phi : loop.phis()) {
                IrValue next = phi.incoming(loop.latch);
                stable &= next instanceof Constant || known.contains(next) || !counters.remove(phi);
            }
            if (stable) {
                return part;
            }
        }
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
    static @Nullable TripCount of(Loop loop, ControlFlow flow, List<IrInstruction> constantPart, int limit) {
        for (IrBlock block : loop.blocks) {
            IrInstruction branch = block.terminator();
            if (Edges.isConditional(branch)
                    && loop.isExiting(block)
                    && flow.dominates(block, loop.latch)
                    && constantPart.contains(branch.operand(0))) {
                int count = simulate(loop, branch, neededFor(branch.operand(0), loop, constantPart), limit);
                if (count > 0) {
                    return new TripCount(count, block);
                }
            }
        }
        return null;
    }

    private static List<IrInstruction> neededFor(IrValue condition, Loop loop, List<IrInstruction> constantPart) {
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
        List<IrInstruction> ordered = new ArrayList<>(constantPart);
        ordered.retainAll(needed);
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
