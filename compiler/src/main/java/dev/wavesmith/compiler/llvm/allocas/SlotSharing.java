package dev.wavesmith.compiler.llvm.allocas;

import dev.wavesmith.base.Interruption;
import dev.wavesmith.compiler.llvm.analysis.Address;
import dev.wavesmith.ir.ControlFlow;
import dev.wavesmith.ir.IntConstant;
import dev.wavesmith.ir.IrBlock;
import dev.wavesmith.ir.IrBuilder;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import dev.wavesmith.ir.UndefConstant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Makes one alloca of those that are never alive together. An alloca with an {@code llvm.lifetime.start} is dead until one runs, and
 * again after an {@code llvm.lifetime.end}; any other is always alive. Where paths meet, it counts as alive if it is on any.
 */
public final class SlotSharing {
    /** Conflicts take room and time by the square of this. */
    private static final int MOST_SLOTS = 1024;

    private static final long LARGEST_SLOT = 1 << 24;
    private static final String START = "llvm.lifetime.start";

    private final IrFunction function;
    private final List<IrInstruction> slots = new ArrayList<>();
    private final Map<IrValue, Integer> numbers = new HashMap<>();
    private final List<IrInstruction> markers = new ArrayList<>();
    private final List<BitSet> conflicts = new ArrayList<>();

    /** The slots that are written while dead, as an optimiser may do when it stores back what it loaded. */
    private final BitSet unshared = new BitSet();

    private SlotSharing(IrFunction function) {
        this.function = function;
    }

    /** Every block must be reachable. */
    public static void run(IrFunction function) {
        if (!function.mayContain(IrOpcode.ALLOCA)) {
            return;
        }
        SlotSharing pass = new SlotSharing(function);
        if (pass.findSlots() && pass.slots.size() > 1) {
            pass.findConflicts();
            pass.share();
        }
    }

    /** False if some marker's object is not known. */
    private boolean findSlots() {
        for (IrInstruction call : function.callsLastFirst()) {
            if (!AllocaUses.isLifetimeMarker(call) || call.operand(0) instanceof UndefConstant) {
                continue;
            }
            Address address = Address.of(call.operand(0));
            if (!(address.base() instanceof IrInstruction alloca)
                    || alloca.opcode() != IrOpcode.ALLOCA
                    || !address.isConstant()
                    || address.offset() != 0) {
                return false;
            }
            markers.add(call);
            if (START.equals(call.intrinsic())
                    && alloca.parent() == function.entry()
                    && bytes(alloca) > 0
                    && slots.size() < MOST_SLOTS
                    && numbers.putIfAbsent(alloca, slots.size()) == null) {
                slots.add(alloca);
                conflicts.add(new BitSet());
            }
        }
        return true;
    }

    /** Zero unless the size is constant and modest. */
    private static long bytes(IrInstruction alloca) {
        long size = alloca.elementType().size();
        return alloca.operand(0) instanceof IntConstant count
                        && count.fitsLong()
                        && count.value() > 0
                        && Math.max(count.value(), size) <= LARGEST_SLOT
                ? size * count.value()
                : 0;
    }

    private int slotOf(IrValue pointer) {
        return numbers.getOrDefault(Address.of(pointer).base(), -1);
    }

    private void findConflicts() {
        IrBlock[] order = ControlFlow.reversePostorder(function);
        BitSet[] atStart = new BitSet[function.blockCount()];
        Arrays.setAll(atStart, block -> new BitSet());
        for (boolean changed = true; changed; ) {
            Interruption.check();
            changed = false;
            for (IrBlock block : order) {
                BitSet alive = walk(block, atStart[block.id()], false);
                for (int i = 0; i < block.successorCount(); i++) {
                    BitSet next = atStart[block.successor(i).id()];
                    int before = next.cardinality();
                    next.or(alive);
                    changed |= next.cardinality() != before;
                }
            }
        }
        for (BitSet together : new HashSet<>(Arrays.asList(atStart))) {
            together.stream().forEach(slot -> conflicts.get(slot).or(together));
        }
        for (IrBlock block : order) {
            walk(block, atStart[block.id()], true);
        }
    }

    /** Returns what may be alive at the block's end. */
    private BitSet walk(IrBlock block, BitSet atStart, boolean records) {
        BitSet alive = (BitSet) atStart.clone();
        for (IrInstruction instruction : block) {
            if (AllocaUses.isLifetimeMarker(instruction)) {
                int slot = slotOf(instruction.operand(0));
                if (slot >= 0) {
                    alive.set(slot, START.equals(instruction.intrinsic()));
                }
                if (records && slot >= 0 && alive.get(slot)) {
                    conflicts.get(slot).or(alive);
                    alive.stream().forEach(other -> conflicts.get(other).set(slot));
                }
            } else if (records && instruction.opcode() == IrOpcode.STORE) {
                int slot = slotOf(instruction.pointer());
                if (slot >= 0 && !alive.get(slot)) {
                    unshared.set(slot);
                }
            }
        }
        return alive;
    }

    /** The largest slot that is left takes in all that it can. */
    private void share() {
        List<IrInstruction> bySize = new ArrayList<>(slots);
        bySize.sort(Comparator.comparingLong(SlotSharing::bytes).reversed());
        int[] markedSlots =
                markers.stream().mapToInt(marker -> slotOf(marker.operand(0))).toArray();
        BitSet taken = (BitSet) unshared.clone();
        BitSet merged = new BitSet();
        for (IrInstruction leader : bySize) {
            List<IrInstruction> group = new ArrayList<>();
            BitSet excluded = new BitSet();
            for (IrInstruction candidate : taken.get(numberOf(leader)) ? List.<IrInstruction>of() : bySize) {
                int slot = numberOf(candidate);
                if (!taken.get(slot) && !excluded.get(slot) && candidate.type() == leader.type()) {
                    taken.set(slot);
                    excluded.or(conflicts.get(slot));
                    group.add(candidate);
                }
            }
            if (group.size() > 1) {
                group.forEach(member -> merged.set(numberOf(member)));
                merge(group);
            }
        }
        for (int i = 0; i < markedSlots.length; i++) {
            if (markedSlots[i] >= 0 && merged.get(markedSlots[i])) {
                markers.get(i).remove();
            }
        }
    }

    private int numberOf(IrInstruction alloca) {
        return Objects.requireNonNull(numbers.get(alloca));
    }

    private void merge(List<IrInstruction> group) {
        IrInstruction largest = group.get(0);
        IrBuilder build = new IrBuilder(Objects.requireNonNull(function.entry().first()));
        int alignment = group.stream().mapToInt(IrInstruction::alignment).max().orElseThrow();
        IrInstruction common = build.alloca(
                build.types().array(IrType.I8, bytes(largest)),
                alignment,
                largest.type().addressSpace());
        group.forEach(member -> member.replaceAndRemove(common));
    }
}
