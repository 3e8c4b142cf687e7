package dev.wavesmith.compiler.llvm.optimize;

import dev.wavesmith.compiler.llvm.analysis.Address;
import dev.wavesmith.compiler.llvm.analysis.Effects;
import dev.wavesmith.ir.Constant;
import dev.wavesmith.ir.IntConstant;
import dev.wavesmith.ir.IrBlock;
import dev.wavesmith.ir.IrFlags;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import dev.wavesmith.ir.LocalValue;
import dev.wavesmith.ir.Uses;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the pairs worth packing. The search runs from results to operands, and starts at values that end side by side: in
 * memory, in a vector, or as a loop's phis. Nothing moves up, so a pair needs no check of memory or of dependence beyond
 * this: its earlier half has no use before the later one.
 */
final class PairFinder {
    private static final int MOST_EDGES = 4;
    private static final int MOST_USES = 64;

    private record Candidate(IrInstruction low, IrInstruction high, int position) implements Comparable<Candidate> {
        @Override
        public int compareTo(Candidate other) {
            return Integer.compare(other.position, position);
        }
    }

    private record Inputs(IrValue low, IrValue high) {}

    private final boolean packsFloats;
    private final Uses uses;

    // By value id.
    private final int[] positions;
    private final @Nullable Pair[] pairs;
    private final boolean[] tried;

    private final List<Pair> found = new ArrayList<>();
    private final PriorityQueue<Candidate> candidates = new PriorityQueue<>();

    /** @param packsFloats whether {@code float} packs too, as {@code half} does */
    PairFinder(IrFunction function, boolean packsFloats) {
        this.packsFloats = packsFloats;
        uses = new Uses(function);
        positions = new int[function.valueCount()];
        pairs = new Pair[positions.length];
        tried = new boolean[positions.length];
    }

    /** The blocks are in reverse postorder. */
    List<Pair> find(IrBlock[] order) {
        int position = 0;
        for (IrBlock block : order) {
            for (IrInstruction instruction = block.first(); instruction != null; instruction = instruction.next()) {
                positions[instruction.id()] = position++;
            }
        }
        for (IrBlock block : order) {
            proposeNeighbours(block);
        }
        search();
        for (IrBlock block : order) {
            proposePhis(block);
        }
        search();
        return profitable();
    }

    private boolean packs(IrType type) {
        return type == IrType.HALF || packsFloats && type == IrType.FLOAT;
    }

    private void proposeNeighbours(IrBlock block) {
        Map<Address, IrInstruction> lonely = new HashMap<>();
        for (IrInstruction user = block.first(); user != null; user = user.next()) {
            if (user.opcode() == IrOpcode.STORE && packs(user.accessType())) {
                Address address = Address.of(user.pointer());
                long size = user.accessType().size();
                IrInstruction below =
                        lonely.remove(new Address(address.base(), address.offset() - size, address.terms()));
                if (below != null) {
                    propose(below.operand(0), user.operand(0));
                } else {
                    lonely.put(address, user);
                }
            } else if (user.opcode() == IrOpcode.INSERTELEMENT
                    && packs(user.type().element())) {
                IrInstruction below = Rules.as(user.operand(0), IrOpcode.INSERTELEMENT);
                if (below != null && areNeighbours(below.operand(2), user.operand(2))) {
                    propose(below.operand(1), user.operand(1));
                }
            }
        }
    }

    private static boolean areNeighbours(IrValue lowLane, IrValue highLane) {
        IntConstant low = Rules.number(lowLane);
        return low != null && low.value() % 2 == 0 && Rules.isNumber(highLane, low.value() + 1);
    }

    private void proposePhis(IrBlock block) {
        IrInstruction waiting = null;
        for (IrInstruction phi = block.first(); phi != null && phi.opcode() == IrOpcode.PHI; phi = phi.next()) {
            if (packs(phi.type()) && pairs[phi.id()] == null) {
                if (waiting != null) {
                    boolean inOrder = lastInput(waiting) < lastInput(phi);
                    propose(inOrder ? waiting : phi, inOrder ? phi : waiting);
                }
                waiting = waiting == null ? phi : null;
            }
        }
    }

    private int lastInput(IrInstruction phi) {
        int last = 0;
        for (int i = 0; i < phi.operandCount(); i++) {
            last = Math.max(last, phi.operand(i) instanceof IrInstruction input ? positions[input.id()] : 0);
        }
        return last;
    }

    private void propose(IrValue low, IrValue high) {
        if (low != high && low instanceof IrInstruction a && high instanceof IrInstruction b && areAlike(a, b)) {
            candidates.add(new Candidate(a, b, Math.max(positions[a.id()], positions[b.id()])));
        }
    }

    private static boolean areAlike(IrInstruction a, IrInstruction b) {
        return a.opcode() == b.opcode()
                && a.type() == b.type()
                && a.type().isFloatingPoint()
                && a.parent() == b.parent()
                && switch (a.opcode()) {
                    case PHI -> a.operandCount() <= MOST_EDGES;
                    case CALL -> a.callee() == b.callee() && Effects.isPure(a);
                    default -> Effects.isPure(a);
                };
    }

    private boolean hasPackedForm(IrInstruction instruction) {
        return packs(instruction.type())
                && switch (instruction.opcode()) {
                    case FADD, FSUB, FMUL, FNEG, PHI -> true;
                    case CALL ->
                        "llvm.fma".equals(instruction.intrinsic()) || "llvm.fmuladd".equals(instruction.intrinsic());
                    default -> false;
                };
    }

    /** Latest first, so that a value's users have found their partners before it is judged. */
    private void search() {
        while (!candidates.isEmpty()) {
            Candidate candidate = candidates.remove();
            IrInstruction low = candidate.low;
            IrInstruction high = candidate.high;
            if (pairs[low.id()] != null || pairs[high.id()] != null) {
                continue;
            }
            Pair pair = new Pair(low, high, positions[low.id()] == candidate.position ? low : high);
            if (hasPackedForm(low) && (low.opcode() == IrOpcode.PHI || canWait(pair.later == low ? high : low, pair))) {
                pairs[low.id()] = pair;
                pairs[high.id()] = pair;
                found.add(pair);
            } else if (tried[low.id()]) {
                continue;
            }
            // Even if these two stay apart, their operands may pack.
            tried[low.id()] = true;
            for (int i = 0; i < pair.inputCount(); i++) {
                propose(low.operand(i), pair.highInput(i));
            }
        }
    }

    private boolean canWait(IrInstruction earlier, Pair pair) {
        List<Pair> postponed = new ArrayList<>();
        for (int i = 0; i < uses.count(earlier); i++) {
            IrInstruction user = uses.user(earlier, i);
            if (i == MOST_USES) {
                return false;
            }
            if (user.opcode() != IrOpcode.PHI && positions[user.id()] <= positions[pair.later.id()]) {
                Pair ofUser = pairs[user.id()];
                if (ofUser == null || positions[ofUser.later.id()] <= positions[pair.later.id()]) {
                    return false;
                }
                postponed.add(ofUser);
            }
        }
        for (Pair other : postponed) {
            other.join(pair);
        }
        return true;
    }

    private @Nullable Pair pairOf(IrValue low, IrValue high) {
        Pair pair = low instanceof IrInstruction instruction ? pairs[instruction.id()] : null;
        return pair != null && pair.low == low && pair.high == high ? pair : null;
    }

    private List<Pair> profitable() {
        for (Pair pair : found) {
            for (int i = 0; i < pair.inputCount(); i++) {
                Pair input = pairOf(pair.low.operand(i), pair.highInput(i));
                if (input != null) {
                    pair.join(input);
                }
            }
        }
        Set<Inputs> gathered = new HashSet<>();
        Set<IrValue> placed = new HashSet<>();
        for (Pair pair : found) {
            pair.group().gain += saving(pair);
            for (int i = 0; i < pair.inputCount(); i++) {
                Inputs inputs = new Inputs(pair.low.operand(i), pair.highInput(i));
                boolean isConstantStart = pair.low.opcode() == IrOpcode.PHI && inputs.low instanceof Constant;
                if (!isConstantStart && pairOf(inputs.low, inputs.high) == null && gathered.add(inputs)) {
                    // A value stands beside only one other for free.
                    boolean moved = false;
                    if (inputs.low instanceof LocalValue && inputs.low != inputs.high) {
                        moved = !placed.add(inputs.low);
                        moved |= !placed.add(inputs.high);
                    }
                    pair.group().gain -= moved ? 2 : gatheringCost(inputs.low, inputs.high);
                }
            }
        }
        List<Pair> chosen = new ArrayList<>();
        for (Pair pair : found) {
            if (pair.group().gain > 0) {
                chosen.add(pair);
            }
        }
        return chosen;
    }

    /** A product that fuses with its sum is no instruction of its own, and a high half must be shifted out to be used alone. */
    private int saving(Pair pair) {
        IrInstruction high = pair.high;
        IrOpcode opcode = high.opcode();
        int saving = opcode == IrOpcode.PHI || opcode == IrOpcode.FNEG ? 0 : 1;
        if (fuses(high)) {
            return pairs[uses.user(high, 0).id()] != null ? 0 : -1;
        }
        for (int i = 0; high.type() == IrType.HALF && i < uses.count(high); i++) {
            IrInstruction user = uses.user(high, i);
            if (user.opcode() == IrOpcode.STORE || user.opcode() == IrOpcode.INSERTELEMENT) {
                return saving + 1;
            }
            if (pairs[user.id()] == null) {
                return saving - 1;
            }
        }
        return saving;
    }

    private boolean fuses(IrValue value) {
        IrInstruction product = Rules.as(value, IrOpcode.FMUL);
        if (product == null || !product.has(IrFlags.CONTRACT) || uses.count(product) != 1) {
            return false;
        }
        IrOpcode use = uses.user(product, 0).opcode();
        return use == IrOpcode.FADD || use == IrOpcode.FSUB;
    }

    /** One value in both halves is an operand modifier, and neighbours in a vector or in memory arrive together. */
    private int gatheringCost(IrValue low, IrValue high) {
        if (low.equals(high)) {
            return low instanceof Constant && low.type() == IrType.FLOAT ? 1 : 0;
        }
        if (fuses(low) && fuses(high)) {
            return 2;
        }
        if (!(low instanceof IrInstruction a && high instanceof IrInstruction b) || a.opcode() != b.opcode()) {
            return 1;
        }
        if (a.opcode() == IrOpcode.EXTRACTELEMENT) {
            boolean together = a.operand(0) == b.operand(0) && areNeighbours(a.operand(1), b.operand(1));
            return together ? (a.type() == IrType.HALF ? -1 : 0) : 1;
        }
        return areAdjacentLoads(a, b) ? 0 : 1;
    }

    static boolean areAdjacentLoads(IrInstruction low, IrInstruction high) {
        if (low.opcode() != IrOpcode.LOAD || high.opcode() != IrOpcode.LOAD || !low.isSimple() || !high.isSimple()) {
            return false;
        }
        Address first = Address.of(low.pointer());
        Address next = new Address(first.base(), first.offset() + low.type().size(), first.terms());
        return next.equals(Address.of(high.pointer()));
    }
}
