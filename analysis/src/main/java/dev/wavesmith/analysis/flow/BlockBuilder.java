package dev.wavesmith.analysis.flow;

import dev.wavesmith.analysis.DecodedFunction.Gap;
import dev.wavesmith.base.IntList;
import dev.wavesmith.isa.Instruction;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Lays steps out as blocks. Each call that is followed gets its own copy of the callee, so no path returns to another call. */
public final class BlockBuilder {
    private static final int DEEPEST_CALL = 8;

    /** The instructions that all the copies of callees may have together. */
    private static final int BUDGET = 400_000;

    /** One function, or one copy of a callee. */
    private static final class Frame {
        final Map<Step, Integer> blocks = new HashMap<>();
        final @Nullable Frame caller;
        final @Nullable Step returnTo;
        final Step entry;
        final int depth;

        Frame(Step entry, @Nullable Frame caller, @Nullable Step returnTo) {
            this.entry = entry;
            this.caller = caller;
            this.returnTo = returnTo;
            depth = caller == null ? 0 : caller.depth + 1;
        }
    }

    private record Block(Frame frame, List<Instruction> code, Step last, List<Frame> callees) {}

    private final Predicate<Step> isWanted;
    private final boolean followsCalls;
    private final List<Block> blocks = new ArrayList<>();
    private final Map<Step, List<Step>> leaders = new HashMap<>();
    private final List<Gap> gaps = new ArrayList<>();
    private int copied;

    private BlockBuilder(@Nullable Step entry, Predicate<Step> isWanted, boolean followsCalls) {
        this.isWanted = isWanted;
        this.followsCalls = followsCalls;
        if (entry != null) {
            layOut(new Frame(entry, null, null));
        }
    }

    /** Only the code between two offsets, without callees. */
    public static BlockBuilder within(@Nullable Step entry, int start, int end) {
        return new BlockBuilder(entry, step -> step.offset() >= start && step.offset() < end, false);
    }

    public static BlockBuilder whole(@Nullable Step entry) {
        return new BlockBuilder(entry, step -> true, true);
    }

    /** The calls that were not followed after all. */
    public List<Gap> gaps() {
        return gaps;
    }

    /** Whether the function itself can return. */
    public boolean returns() {
        return blocks.stream().anyMatch(block -> block.frame.caller == null && block.last.leaves);
    }

    /** Hands over each block in order, with its successors, and whether those are the entries of callees. */
    public interface Sink {
        void addBlock(List<Instruction> code, int[] successors, boolean entersCallee);
    }

    public void emit(Sink sink) {
        for (Block block : blocks) {
            IntList successors = new IntList(2);
            Step last = block.last;
            for (Frame callee : block.callees) {
                link(callee, callee.entry, successors);
            }
            if (block.callees.isEmpty()) {
                link(block.frame, last.next, successors);
            }
            for (Step target : last.isCall ? List.<Step>of() : last.targets) {
                link(block.frame, target, successors);
            }
            if (last.leaves && block.frame.caller != null) {
                link(block.frame.caller, block.frame.returnTo, successors);
            }
            sink.addBlock(block.code, successors.toArray(), !block.callees.isEmpty());
        }
    }

    private static void link(Frame frame, @Nullable Step step, IntList successors) {
        Integer block = frame.blocks.get(step);
        if (block != null) {
            successors.add(block);
        }
    }

    private void layOut(Frame frame) {
        for (Step leader : leaders.computeIfAbsent(frame.entry, this::findLeaders)) {
            List<Instruction> code = new ArrayList<>();
            Step last = walk(leader, code);
            copied += frame.caller == null ? 0 : code.size();
            Block block = new Block(frame, code, last, new ArrayList<>(0));
            frame.blocks.put(leader, blocks.size());
            blocks.add(block);
            if (last.isCall && followsCalls && !last.targets.isEmpty()) {
                enter(block);
            }
        }
    }

    private void enter(Block call) {
        if (call.frame.depth == DEEPEST_CALL || copied > BUDGET) {
            gaps.add(new Gap(
                    call.last.offset(),
                    "there are too many calls to follow this one, so its callee is checked alone",
                    false));
            return;
        }
        for (Step target : call.last.targets) {
            Frame callee = new Frame(target, call.frame, call.last.next);
            call.callees.add(callee);
            layOut(callee);
        }
    }

    /** Lists a block's instructions, and returns its last step. */
    private Step walk(Step leader, List<Instruction> code) {
        Step step = leader;
        code.add(step.instruction);
        while (step.next != null && !step.next.startsBlock && isWanted.test(step.next)) {
            step = step.next;
            code.add(step.instruction);
        }
        return step;
    }

    /** The first steps of the blocks that an entry reaches without a call: the entry, those after it, and those before. */
    private List<Step> findLeaders(Step entry) {
        List<Step> found = new ArrayList<>(List.of(entry));
        Set<Step> seen = new HashSet<>(found);
        List<Instruction> unused = new ArrayList<>();
        for (int i = 0; i < found.size(); i++) {
            unused.clear();
            Step last = walk(found.get(i), unused);
            List<Step> successors = new ArrayList<>(last.isCall ? List.of() : last.targets);
            if (last.next != null) {
                successors.add(last.next);
            }
            for (Step successor : successors) {
                if (isWanted.test(successor) && seen.add(successor)) {
                    found.add(successor);
                }
            }
        }
        found.sort(Comparator.comparingLong(step -> Integer.toUnsignedLong(step.offset() - entry.offset())));
        return found;
    }
}
