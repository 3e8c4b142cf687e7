package dev.wavesmith.compiler.llvm.optimize;

import dev.wavesmith.compiler.llvm.DeadCode;
import dev.wavesmith.compiler.llvm.analysis.Address;
import dev.wavesmith.compiler.llvm.analysis.Effects;
import dev.wavesmith.ir.Constant;
import dev.wavesmith.ir.ConstantExpression;
import dev.wavesmith.ir.ControlFlow;
import dev.wavesmith.ir.IntConstant;
import dev.wavesmith.ir.IrBlock;
import dev.wavesmith.ir.IrBuilder;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import dev.wavesmith.ir.LocalValue;
import dev.wavesmith.ir.UndefConstant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Folds constants, applies the local {@link Rules}, and merges equal computations, in one walk of the dominator tree.
 * Below a branch, its condition is a constant.
 */
final class Combiner {
    /** A rule's result meets the rules again. This bounds the recursion, should rules ever undo each other. */
    private static final int DEEPEST_REWRITE = 24;

    /** A pure instruction that is available where its block dominates. */
    private record Available(
            IrInstruction instruction, int hash, @Nullable Available next) {}

    /** A condition's value in the blocks that {@code scope} dominates. */
    private record Fact(IrBlock scope, boolean value) {}

    private final ControlFlow flow;
    private final IrBuilder builder;
    private final ArithmeticRules arithmetic;
    private final FloatRules floats;
    private final AccessRules accesses;
    private final CastRules casts;
    private final ConditionRules conditions;
    private final MemberRules members;
    private final @Nullable Available[] available;
    private final Map<IrValue, Fact> facts = new HashMap<>();
    private IrInstruction current;
    private int depth;
    private boolean changed;

    private Combiner(IrFunction function) {
        flow = new ControlFlow(function);
        current = function.entry().terminator();
        builder = new IrBuilder(current);
        arithmetic = new ArithmeticRules(this, builder.types());
        floats = new FloatRules(this, builder.types());
        accesses = new AccessRules(this, builder.types());
        casts = new CastRules(this, builder.types());
        conditions = new ConditionRules(this, builder.types());
        members = new MemberRules(this, builder.types());
        available = new Available[Integer.highestOneBit(function.valueCount() + 8) * 2];
    }

    /** Returns whether anything was replaced. Every block must be reachable. */
    static boolean run(IrFunction function) {
        Combiner combiner = new Combiner(function);
        for (IrBlock block : combiner.flow.dominatorPreorder()) {
            combiner.visit(block);
        }
        DeadCode.run(function);
        return combiner.changed;
    }

    private void visit(IrBlock block) {
        IrBlock[] predecessors = flow.predecessors(block);
        IrInstruction branch = predecessors.length == 1 ? predecessors[0].terminator() : null;
        if (branch != null && branch.opcode() == IrOpcode.BR && branch.operandCount() == 1) {
            learn(branch.operand(0), branch.block(0) == block, block, 0);
        }
        for (IrInstruction instruction = block.first(); instruction != null; instruction = instruction.next()) {
            current = instruction;
            IrValue result = instruction.opcode() == IrOpcode.PHI ? phi(instruction) : improve(instruction);
            if (result != instruction) {
                instruction.replaceAndRemove(result);
                changed = true;
            }
        }
    }

    private void learn(IrValue condition, boolean value, IrBlock scope, int level) {
        if (condition instanceof Constant) {
            return;
        }
        if (factAbout(condition, scope) == null) {
            facts.put(condition, new Fact(scope, value));
        }
        IrInstruction select = level < 4 ? Rules.as(condition, IrOpcode.SELECT) : null;
        if (select != null && select.operand(value ? 2 : 1) instanceof IntConstant other && other.isZero() == value) {
            learn(select.operand(0), value, scope, level + 1);
            learn(select.operand(value ? 1 : 2), value, scope, level + 1);
        }
    }

    private @Nullable Fact factAbout(IrValue condition, IrBlock block) {
        Fact fact = facts.get(condition);
        return fact != null && flow.dominates(fact.scope, block) ? fact : null;
    }

    /** Places a new instruction before the current one, and returns its simplest equal. */
    IrValue make(IrInstruction instruction) {
        return improveNew(builder.before(current).insert(instruction));
    }

    /** Calls an intrinsic that is overloaded on, and returns, the type of its first argument. */
    IrValue intrinsic(String name, IrValue... arguments) {
        return improveNew(builder.before(current).overloaded(name, arguments));
    }

    private IrValue improveNew(IrInstruction instruction) {
        IrValue result = improve(instruction);
        if (result != instruction) {
            instruction.remove();
        }
        return result;
    }

    private IrValue improve(IrInstruction instruction) {
        normalize(instruction);
        IrValue result = instruction.type().isVoid() ? null : ConstantFolder.fold(instruction);
        if (result == null && depth < DEEPEST_REWRITE) {
            depth++;
            result = applyRules(instruction);
            depth--;
        }
        if (result != null) {
            return result;
        }
        return Effects.isPure(instruction) ? number(instruction) : instruction;
    }

    private void normalize(IrInstruction instruction) {
        for (int i = 0; !facts.isEmpty() && i < instruction.operandCount(); i++) {
            IrValue operand = instruction.operand(i);
            Fact fact = operand.type() == IrType.I1 ? factAbout(operand, instruction.parent()) : null;
            if (fact != null) {
                instruction.setOperand(i, IntConstant.of(fact.value));
                changed = true;
            }
        }
        IrOpcode opcode = instruction.opcode();
        if (opcode == IrOpcode.LOAD || opcode == IrOpcode.STORE) {
            instruction.setAlignment(Math.max(instruction.alignment(), Address.knownAlignment(instruction.pointer())));
        }
        // A table of virtual functions holds them as global pointers.
        if (opcode == IrOpcode.CALL
                && instruction.callee() instanceof ConstantExpression cast
                && cast.operation().opcode() == IrOpcode.ADDRSPACECAST
                && cast.operation().operand(0) instanceof IrFunction callee) {
            instruction.setOperand(instruction.operandCount() - 1, callee);
            changed = true;
        }
        boolean compares = opcode == IrOpcode.ICMP || opcode == IrOpcode.FCMP;
        if ((compares || opcode.isCommutative())
                && instruction.operand(0) instanceof Constant
                && !(instruction.operand(1) instanceof Constant)) {
            instruction.setOperands(instruction.operand(1), instruction.operand(0));
            if (compares) {
                instruction.setPredicate(instruction.predicate().swapped());
            }
        }
        IrInstruction negation = opcode == IrOpcode.BR && instruction.operandCount() == 1
                ? Rules.as(instruction.operand(0), IrOpcode.XOR)
                : null;
        if (negation != null && Rules.isNumber(negation.operand(1), -1)) {
            instruction.setOperand(0, negation.operand(0));
            instruction.setBlocks(instruction.block(1), instruction.block(0)).setMetadata("prof", null);
        }
    }

    private @Nullable IrValue applyRules(IrInstruction instruction) {
        IrOpcode opcode = instruction.opcode();
        return switch (opcode) {
            case ICMP -> conditions.comparison(instruction);
            case SELECT -> conditions.choice(instruction);
            case FNEG, FADD, FSUB, FMUL, FDIV -> floats.arithmetic(instruction);
            case EXTRACTELEMENT -> members.extractElement(instruction);
            case SHUFFLEVECTOR -> members.shuffle(instruction);
            case EXTRACTVALUE -> members.extractValue(instruction);
            case GETELEMENTPTR -> members.getElementPtr(instruction);
            case LOAD -> accesses.load(instruction);
            case STORE -> accesses.store(instruction);
            case CALL ->
                "llvm.expect".equals(instruction.intrinsic()) ? instruction.operand(0) : floats.call(instruction);
            default ->
                opcode.isIntegerBinary()
                        ? arithmetic.integer(instruction)
                        : opcode.isCast() ? casts.simplify(instruction) : null;
        };
    }

    /** The phi's one value, where undef may stand for any that is available before the block; or an equal phi. */
    private IrValue phi(IrInstruction phi) {
        IrValue only = null;
        boolean hasUndef = false;
        for (int i = 0; i < phi.operandCount(); i++) {
            IrValue value = phi.operand(i);
            hasUndef |= value instanceof UndefConstant undefined && !undefined.isPoison();
            if (value != phi && !(value instanceof UndefConstant)) {
                if (only != null && !only.equals(value)) {
                    return number(phi);
                }
                only = value;
            }
        }
        if (only instanceof IrInstruction definition
                && (definition.parent() == phi.parent()
                        || !flow.dominates(definition.parent(), phi.parent())
                        || hasUndef && Promises.underlie(definition))) {
            return phi;
        }
        return only != null ? only : Constant.undef(phi.type());
    }

    /** An earlier instruction that computes the same, or else this one, which is remembered. */
    private IrValue number(IrInstruction instruction) {
        int hash = instruction.opcode() == IrOpcode.PHI
                ? ~instruction.parent().id()
                : instruction.opcode().ordinal() + 64 * Arrays.hashCode(instruction.indices());
        for (int i = 0; i < instruction.operandCount(); i++) {
            IrValue operand = instruction.operand(i);
            int part = (operand instanceof LocalValue local ? local.id() : operand.hashCode()) * 0x9E3779B9;
            hash = instruction.opcode().isCommutative() ? hash + part : hash * 31 + part;
        }
        int bucket = (hash ^ hash >>> 16) & available.length - 1;
        // The walk never returns to a subtree, so entries that do not dominate are of no more use.
        Available head = available[bucket];
        while (head != null && !flow.dominates(head.instruction.parent(), instruction.parent())) {
            head = head.next;
        }
        for (Available entry = head; entry != null; entry = entry.next) {
            IrInstruction earlier = entry.instruction;
            if (entry.hash == hash
                    && (earlier.computesSameAs(instruction) || isMirrored(earlier, instruction))
                    && isInterchangeable(earlier, instruction)) {
                Promises.keepShared(earlier, instruction);
                return earlier;
            }
        }
        available[bucket] = new Available(instruction, hash, head);
        return instruction;
    }

    private static boolean isMirrored(IrInstruction earlier, IrInstruction later) {
        return earlier.opcode() == later.opcode()
                && later.opcode().isCommutative()
                && earlier.operand(0) == later.operand(1)
                && earlier.operand(1) == later.operand(0);
    }

    private static boolean isInterchangeable(IrInstruction earlier, IrInstruction later) {
        if (later.opcode() == IrOpcode.PHI) {
            return earlier.parent() == later.parent();
        }
        return earlier.metadata("fpmath") == later.metadata("fpmath");
    }
}
