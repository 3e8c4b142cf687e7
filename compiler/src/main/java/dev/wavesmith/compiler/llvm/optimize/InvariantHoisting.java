package dev.wavesmith.compiler.llvm.optimize;

import static java.util.Objects.requireNonNull;

import dev.wavesmith.compiler.llvm.allocas.SlotPromotion;
import dev.wavesmith.compiler.llvm.analysis.Effects;
import dev.wavesmith.ir.AddressSpace;
import dev.wavesmith.ir.ControlFlow;
import dev.wavesmith.ir.IrBlock;
import dev.wavesmith.ir.IrBuilder;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Moves out of loops what every iteration computes or loads alike, and keeps in a register a location that a loop
 * stores to on every iteration.
 */
final class InvariantHoisting {
    private static final int MOST_WRITERS = 64;

    private final Loop loop;
    private final ControlFlow flow;
    private final List<IrInstruction> writers = new ArrayList<>();
    private final List<IrBlock> exiting = new ArrayList<>();
    /** Whether an iteration may stop anywhere but at a branch, as at a trap or a call that never returns. */
    private boolean mayStop;

    /** The last block that dominates every exit. */
    private IrBlock beforeExits;

    private InvariantHoisting(Loop loop, ControlFlow flow) {
        this.loop = loop;
        this.flow = flow;
        beforeExits = loop.header;
        for (IrBlock block : loop.blocks) {
            if (loop.isExiting(block)) {
                beforeExits = exiting.isEmpty() ? block : beforeExits;
                while (!flow.dominates(beforeExits, block)) {
                    beforeExits = flow.immediateDominator(beforeExits);
                }
                exiting.add(block);
            }
            for (IrInstruction instruction = block.first(); instruction != null; instruction = instruction.next()) {
                if (Effects.mayWrite(instruction)) {
                    writers.add(instruction);
                }
                mayStop |= instruction.opcode() == IrOpcode.CALL
                        && (instruction.intrinsic() == null || instruction.hasFunctionAttribute("noreturn"));
            }
        }
    }

    static void run(IrFunction function) {
        if (function.blocks().size() == 1) {
            return;
        }
        LoopForest forest = LoopForest.find(function);
        Set<IrInstruction> slots = new LinkedHashSet<>();
        for (Loop loop : forest.shallowLoops()) {
            new InvariantHoisting(loop, forest.flow).hoist();
        }
        for (Loop loop : forest.loops) {
            if (loop.isInnermost()) {
                new InvariantHoisting(loop, forest.flow).promoteLocations(slots);
            }
        }
        SlotPromotion.run(function, new ArrayList<>(slots));
    }

    /** Whether a block runs at least once whenever the loop is entered and ends. */
    private boolean alwaysRuns(IrBlock block) {
        return !mayStop && !exiting.isEmpty() && flow.dominates(block, beforeExits);
    }

    private void hoist() {
        for (IrBlock block : loop.blocks) {
            boolean certain = alwaysRuns(block);
            boolean common = flow.dominates(block, loop.latch);
            for (IrInstruction instruction : block) {
                if (hasInvariantOperands(instruction) && canMove(instruction, certain, common)) {
                    instruction.remove();
                    Promises.dropOnMoving(instruction);
                    loop.preheader.insert(instruction, loop.preheader.terminator());
                }
            }
        }
    }

    private boolean hasInvariantOperands(IrInstruction instruction) {
        for (int i = 0; i < instruction.operandCount(); i++) {
            if (!loop.isInvariant(instruction.operand(i))) {
                return false;
            }
        }
        return true;
    }

    private boolean canMove(IrInstruction instruction, boolean certain, boolean common) {
        if (instruction.opcode() != IrOpcode.LOAD) {
            return certain
                    ? Effects.isPure(instruction)
                    : Effects.isSpeculatable(instruction) && (common || Costs.of(instruction) <= 4);
        }
        if (!instruction.isSimple() || !certain) {
            return false;
        }
        if (Aliases.isInvariant(instruction)) {
            return true;
        }
        for (IrInstruction writer : writers) {
            if (writers.size() > MOST_WRITERS || Aliases.mayChange(writer, instruction)) {
                return false;
            }
        }
        return true;
    }

    private void promoteLocations(Set<IrInstruction> slots) {
        if (writers.size() > MOST_WRITERS
                || exiting.size() != 1
                || !Edges.isConditional(exiting.get(0).terminator())) {
            return;
        }
        IrBlock after = null;
        for (IrInstruction store : writers) {
            boolean eligible = store.opcode() == IrOpcode.STORE
                    && store.isSimple()
                    && loop.isInvariant(store.pointer())
                    && !slots.contains(store.pointer());
            List<IrInstruction> accesses =
                    eligible && alwaysRuns(store.parent()) ? accessesOfOnly(store, slots) : List.of();
            if (accesses.isEmpty()) {
                continue;
            }
            if (after == null) {
                IrBlock last = exiting.get(0);
                after = Edges.funnel(List.of(last), last.successor(loop.contains(last.successor(0)) ? 1 : 0));
            }
            IrType type = store.accessType();
            IrValue pointer = store.pointer();
            IrBuilder builder =
                    new IrBuilder(requireNonNull(loop.header.function().entry().first()));
            IrInstruction slot = builder.alloca(type, 1, AddressSpace.PRIVATE);
            builder.before(loop.preheader.terminator()).store(builder.load(type, pointer, store.alignment()), slot, 1);
            builder.before(after.terminator()).store(builder.load(type, slot, 1), pointer, store.alignment());
            for (IrInstruction access : accesses) {
                access.setOperand(access.pointerIndex(), slot);
            }
            slots.add(slot);
        }
    }

    /** The loop's accesses like this store; empty if anything else in the loop may touch the same bytes. */
    private List<IrInstruction> accessesOfOnly(IrInstruction store, Set<IrInstruction> slots) {
        List<IrInstruction> accesses = new ArrayList<>();
        for (IrBlock block : loop.blocks) {
            for (IrInstruction other : block) {
                boolean plain =
                        (other.opcode() == IrOpcode.LOAD || other.opcode() == IrOpcode.STORE) && other.isSimple();
                if (plain && other.pointer() == store.pointer() && other.accessType() == store.accessType()) {
                    accesses.add(other);
                } else if (!(plain && slots.contains(other.pointer()))
                        && (Aliases.mayObserve(other, store) || plain && Aliases.mayOverlap(other, store))) {
                    return List.of();
                }
            }
        }
        return accesses;
    }
}
