package dev.wavesmith.analysis;

import dev.wavesmith.analysis.code.Facts;
import dev.wavesmith.base.IntList;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.InstructionSet;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.Target;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A function recovered from machine code by following its branches from the entry. Each instruction's tag is its offset
 * in the bytes.
 */
public final class DecodedFunction {
    /**
     * Something that the analysis cannot see through.
     *
     * @param hidesCode whether code that runs went unchecked because of it
     */
    public record Gap(int offset, String reason, boolean hidesCode) {}

    /** The most instructions between {@code s_getpc_b64} and the jump of a long branch. */
    private static final int LONG_BRANCH_SPAN = 12;

    private static final int NO_TARGET = Integer.MIN_VALUE;

    private final InstructionSet set;
    private final Facts facts;
    private final byte[] bytes;
    private final int start;
    private final int end;
    // By offset from the start, in dwords.
    private final @Nullable Instruction[] instructions;
    private final int[] nextOffsets;
    private final int[] targets;
    private final BitSet leaders = new BitSet();

    private final IntList pending = new IntList();
    private final List<Gap> gaps = new ArrayList<>();
    private final IntList callees = new IntList();
    private final MachineFunction function;
    private @Nullable Instruction lastBeforeEnd;
    private boolean returns;

    /** Decodes the code from {@code start} up to {@code end}. What is no kernel is callable if it can return. */
    public DecodedFunction(Target target, byte[] bytes, int start, int end, boolean isKernel) {
        set = target.instructions();
        facts = Facts.of(set);
        this.bytes = bytes;
        this.start = start;
        this.end = end;
        instructions = new Instruction[(end - start + 3) / 4];
        nextOffsets = new int[instructions.length];
        targets = new int[instructions.length];
        if (start < end) {
            leaders.set(0);
            pending.add(start);
        }
        while (!pending.isEmpty()) {
            follow(pending.removeLast());
        }
        function = new MachineFunction(
                isKernel
                        ? MachineFunction.Kind.KERNEL
                        : returns ? MachineFunction.Kind.CALLABLE : MachineFunction.Kind.SHADER);
        if (target.generation().isBefore(Generation.GFX9)) {
            // With no global instructions, FLAT stands in for them, and nothing tells the two uses apart.
            function.setAvoidsLds(flat -> true);
        }
        buildBlocks();
    }

    public MachineFunction function() {
        return function;
    }

    public List<Gap> gaps() {
        return gaps;
    }

    /** The offsets that {@code s_call_b64} calls. */
    public int[] callees() {
        return callees.toArray();
    }

    /** An instruction after which the code runs off its end, or null if it cannot. */
    public @Nullable Instruction lastBeforeEnd() {
        return lastBeforeEnd;
    }

    private int slot(int offset) {
        return (offset - start) / 4;
    }

    private void follow(int from) {
        List<Instruction> run = new ArrayList<>();
        for (int offset = from; instructions[slot(offset)] == null; ) {
            Instruction instruction = set.decode(bytes, offset, end);
            if (instruction == null) {
                gaps.add(
                        new Gap(offset, "these bytes are no instruction, so the code after them is not checked", true));
                return;
            }
            run.add(instruction.setTag(offset));
            int next = offset + instruction.size();
            int target = jumpTarget(run, next);
            instructions[slot(offset)] = instruction;
            targets[slot(offset)] = target != NO_TARGET && reach(instruction, target) ? target : NO_TARGET;
            nextOffsets[slot(offset)] = NO_TARGET;
            noteLimits(instruction, next);
            if (!continues(instruction, next)) {
                return;
            }
            nextOffsets[slot(offset)] = next;
            if (target != NO_TARGET || instructions[slot(next)] != null) {
                leaders.set(slot(next));
            }
            offset = next;
        }
    }

    private boolean is(Instruction instruction, long anyOf) {
        return (facts.get(instruction.opcode()) & anyOf) != 0;
    }

    private boolean continues(Instruction instruction, int next) {
        String key = instruction.opcode().key().text();
        if (is(instruction, Facts.END_PROGRAM | Facts.SET_PC) || key.equals("s_branch") || key.startsWith("s_rfe")) {
            return false;
        }
        boolean padding = key.equals("s_code_end");
        // A trap or a call may well never come back.
        if ((padding || next >= end) && !key.equals("s_trap") && !is(instruction, Facts.CALL)) {
            lastBeforeEnd = instruction;
        }
        return next < end && !padding;
    }

    /** Queues a branch's target, and returns whether it is in the function. */
    private boolean reach(Instruction branch, int target) {
        if (target >= start && target < end) {
            leaders.set(slot(target));
            pending.add(target);
            return true;
        }
        if (target == end) {
            lastBeforeEnd = branch;
        } else {
            gaps.add(new Gap(branch.tag(), "this branch leaves the function, and is not followed", false));
        }
        return false;
    }

    private int jumpTarget(List<Instruction> run, int next) {
        Instruction last = run.get(run.size() - 1);
        if (is(last, Facts.BRANCH)) {
            return next + 4 * (short) last.get(Modifier.IMMEDIATE);
        }
        if (!is(last, Facts.SET_PC)) {
            return NO_TARGET;
        }
        int target = longBranchTarget(run, last);
        returns |= target == NO_TARGET;
        return target;
    }

    /** Works out {@code s_getpc_b64}, an added literal, then {@code s_setpc_b64}, if that stays in the function. */
    private int longBranchTarget(List<Instruction> run, Instruction jump) {
        int address = jump.get(Role.SRC0);
        long distance = 0;
        for (int i = run.size() - 2; i >= Math.max(0, run.size() - LONG_BRANCH_SPAN); i--) {
            Instruction step = run.get(i);
            if (step.get(Role.DST) != address) {
                continue;
            }
            String key = step.opcode().key().text();
            if (key.equals("s_getpc_b64")) {
                // A literal that waits for a relocation is zero.
                long target = step.tag() + 4 + distance;
                return distance != 0 && target >= start && target < end && target % 4 == 0 ? (int) target : NO_TARGET;
            }
            boolean adds = key.equals("s_add_u32");
            int amount = step.get(Role.SRC1);
            if ((!adds && !key.equals("s_sub_u32")) || step.get(Role.SRC0) != address) {
                return NO_TARGET;
            }
            if (amount == Operands.LITERAL || (amount >= Operands.ZERO && amount <= Operands.integer(64))) {
                int value = amount == Operands.LITERAL ? step.literal() : amount - Operands.ZERO;
                distance += adds ? value : -value;
            } else {
                return NO_TARGET;
            }
        }
        return NO_TARGET;
    }

    private void noteLimits(Instruction instruction, int next) {
        String key = instruction.opcode().key().text();
        if (key.equals("s_call_b64")) {
            callees.add(next + 4 * (short) instruction.get(Modifier.IMMEDIATE));
        } else if (is(instruction, Facts.INDEXES_VGPRS) || key.startsWith("s_movrel")) {
            gaps.add(new Gap(
                    instruction.tag(), "registers are indexed here, and only those that are named are checked", false));
        } else if (key.equals("s_cbranch_join") || key.equals("s_cbranch_g_fork")) {
            gaps.add(new Gap(
                    instruction.tag(), "this branch goes to an address in a register, and is not followed", false));
        }
    }

    private void buildBlocks() {
        int[] blockAt = new int[instructions.length];
        Arrays.fill(blockAt, -1);
        int count = 0;
        for (int slot = leaders.nextSetBit(0); slot >= 0; slot = leaders.nextSetBit(slot + 1)) {
            blockAt[slot] = instructions[slot] == null ? -1 : count++;
        }
        for (int leader = leaders.nextSetBit(0); leader >= 0; leader = leaders.nextSetBit(leader + 1)) {
            List<Instruction> block = new ArrayList<>();
            IntList successors = new IntList(2);
            for (int slot = leader; instructions[slot] != null; slot = slot(nextOffsets[slot])) {
                block.add(instructions[slot]);
                int next = nextOffsets[slot];
                if (next == NO_TARGET || leaders.get(slot(next))) {
                    for (int successor : new int[] {next, targets[slot]}) {
                        if (successor != NO_TARGET && blockAt[slot(successor)] >= 0) {
                            successors.add(blockAt[slot(successor)]);
                        }
                    }
                    break;
                }
            }
            if (!block.isEmpty()) {
                function.addBlock(block, successors.toArray());
            }
        }
    }
}
