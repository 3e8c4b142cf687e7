package dev.wavesmith.compiler.machine.allocate;

import dev.wavesmith.compiler.machine.Bank;
import dev.wavesmith.compiler.machine.MachineBlock;
import dev.wavesmith.compiler.machine.MachineInstruction;
import dev.wavesmith.compiler.machine.Procedure;
import dev.wavesmith.compiler.machine.Registers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gathers registers into {@link Group}s: the dwords of each tuple side by side, and the two ends of each copy in one
 * column, the deepest loops first. A tuple whose dwords cannot be neighbours gets copies of them, but the code is not
 * changed until {@link #insertCopies}, so an attempt can be abandoned.
 */
final class Coalescer {
    /** Groups wider than both this and their parts save few copies, and are hard to place. */
    private static final int HARMLESS_WIDTH = 4;

    private static final int WIDEST_TUPLE = 32;

    private record Site(MachineInstruction instruction, int position) {}

    private final Procedure procedure;
    private final Registers registers;
    private final RegisterFile file;
    private final LiveRanges ranges;

    /** For an instruction that needs copies: its uses once they are made. */
    private final IdentityHashMap<MachineInstruction, int[]> copiedUses = new IdentityHashMap<>(4);

    private @Nullable Group[] groups;
    private int[] columns;

    Coalescer(Procedure procedure, RegisterFile file, LiveRanges ranges) {
        this.procedure = procedure;
        this.registers = procedure.registers;
        this.file = file;
        this.ranges = ranges;
        groups = new Group[registers.count()];
        columns = new int[registers.count()];
    }

    int column(int register) {
        return columns[register];
    }

    /** The group of an operand's registers, once the groups are complete; null if they are of another bank. */
    @Nullable
    Group groupOf(MachineInstruction instruction, int operand) {
        int[] all = MachineInstruction.isDef(operand)
                ? instruction.defs
                : copiedUses.getOrDefault(instruction, instruction.uses);
        int register = all[MachineInstruction.first(operand)];
        return registers.isIn(file.bank(), register) ? groups[register] : null;
    }

    /** Returns every group, with one of its own for each live register that joined none. */
    List<Group> run() {
        int registerCount = registers.count();
        List<List<Site>> byDepth = new ArrayList<>();
        int position = 0;
        for (MachineBlock block : procedure.blocks) {
            while (byDepth.size() <= block.loopDepth) {
                byDepth.add(new ArrayList<>());
            }
            for (int i = 0; i < block.code.size(); i++, position += LiveRanges.POSITIONS) {
                MachineInstruction instruction = block.code.get(i);
                if (joinDefinedTuples(instruction) || instruction.isCopy()) {
                    byDepth.get(block.loopDepth).add(new Site(instruction, position));
                }
            }
        }
        for (int depth = byDepth.size() - 1; depth >= 0; depth--) {
            for (Site site : byDepth.get(depth)) {
                joinUsedTuples(site);
            }
            for (Site site : byDepth.get(depth)) {
                if (site.instruction.isCopy()) {
                    joinCopied(site.instruction);
                }
            }
        }
        if (ranges.hasSlots && file.bank() != Bank.SCALAR) {
            lineUpSlots(registerCount);
        }
        List<Group> all = new ArrayList<>();
        for (int register = 0; register < registers.count(); register++) {
            if (register >= registerCount || ranges.isLiveAnywhere(register)) {
                Group group = group(register);
                if (group.members.get(0) == register) {
                    all.add(group);
                }
            }
        }
        return all;
    }

    /** The slots of a tuple are neighbours if they can be, so that one access moves several. */
    private void lineUpSlots(int registerCount) {
        Tuples tuples = new Tuples(procedure, file.bank());
        for (int slot = 0; slot < registerCount; slot++) {
            int next = tuples.next(slot);
            if (next != Registers.NONE && isSlot(slot) && isSlot(next)) {
                join(slot, next, 1, WIDEST_TUPLE);
            }
        }
    }

    private boolean isSlot(int register) {
        return registers.isSpilled(register) && ranges.isLiveAnywhere(register);
    }

    void insertCopies() {
        if (copiedUses.isEmpty()) {
            return;
        }
        for (MachineBlock block : procedure.blocks) {
            ArrayList<MachineInstruction> code = new ArrayList<>(block.code.size() + 4);
            for (MachineInstruction instruction : block.code) {
                int[] uses = copiedUses.get(instruction);
                for (int i = 0; uses != null && i < uses.length; i++) {
                    if (uses[i] != instruction.uses[i]) {
                        code.add(MachineInstruction.copy(uses[i], instruction.uses[i]));
                    }
                }
                instruction.uses = uses == null ? instruction.uses : uses;
                code.add(instruction);
            }
            block.code = code;
        }
    }

    private Group group(int register) {
        Group group = groups[register];
        if (group == null) {
            group = new Group(ranges.segments(register));
            enter(register, group, 0);
        }
        return group;
    }

    private void enter(int register, Group group, int column) {
        group.members.add(register);
        groups[register] = group;
        columns[register] = column;
    }

    private boolean isTuple(MachineInstruction instruction, int operand) {
        if (MachineInstruction.count(operand) < 2) {
            return false;
        }
        int first = instruction.registersOf(operand)[MachineInstruction.first(operand)];
        return registers.isIn(file.bank(), first) && !registers.isFixed(first);
    }

    /** No register is in two defined tuples, so this cannot fail. Says whether the instruction also uses a tuple. */
    private boolean joinDefinedTuples(MachineInstruction instruction) {
        boolean usesTuple = false;
        for (int operand : instruction.operands) {
            if (!isTuple(instruction, operand)) {
                continue;
            }
            if (MachineInstruction.isDef(operand)) {
                lineUp(instruction.defs, MachineInstruction.first(operand), MachineInstruction.count(operand));
            } else {
                usesTuple = true;
            }
        }
        return usesTuple;
    }

    private void lineUp(int[] tuple, int first, int count) {
        groupNewcomers(tuple, first, count);
        group(tuple[first]).align(0, file.alignment(count), 0);
        for (int i = 1; i < count; i++) {
            join(tuple[first], tuple[first + i], i, count);
        }
    }

    /** If no dword has a group yet, they get one together, which spares making one for each. */
    private void groupNewcomers(int[] tuple, int first, int count) {
        for (int i = 0; i < count; i++) {
            if (groups[tuple[first + i]] != null) {
                return;
            }
        }
        int[][] lives = new int[count][];
        for (int i = 0; i < count; i++) {
            lives[i] = ranges.segments(tuple[first + i]);
        }
        Group group = new Group(lives);
        for (int i = 0; i < count; i++) {
            enter(tuple[first + i], group, i);
        }
    }

    private void joinUsedTuples(Site site) {
        for (int operand : site.instruction.operands) {
            if (!MachineInstruction.isDef(operand) && isTuple(site.instruction, operand)) {
                int first = MachineInstruction.first(operand);
                int count = MachineInstruction.count(operand);
                if (!joinInPlace(site, first, count)) {
                    for (int i = 0; i < count; i++) {
                        copy(site, first + i);
                    }
                    lineUp(usesAfterCopies(site), first, count);
                }
            }
        }
    }

    /** Builds the tuple around the dword whose group is widest, and copies only the dwords that cannot join it. */
    private boolean joinInPlace(Site site, int first, int count) {
        int[] uses = site.instruction.uses;
        int pivot = 0;
        for (int i = 1; i < count; i++) {
            pivot = group(uses[first + i]).width() > group(uses[first + pivot]).width() ? i : pivot;
        }
        int anchor = uses[first + pivot];
        if (!group(anchor).canAlign(columns[anchor] - pivot, file.alignment(count), 0)) {
            return false;
        }
        group(anchor).align(columns[anchor] - pivot, file.alignment(count), 0);
        long missing = 0;
        for (int i = 0; i < count; i++) {
            missing |= join(anchor, uses[first + i], i - pivot, count) ? 0 : 1L << i;
        }
        for (int i = 0; i < count && missing != 0; i++) {
            int[] column = group(anchor).column(columns[anchor] + i - pivot);
            if ((missing >> i & 1) != 0 && Segments.conflict(column, copySegment(site, Registers.NONE))) {
                return false;
            }
        }
        for (int i = 0; i < count && missing != 0; i++) {
            if ((missing >> i & 1) != 0) {
                join(anchor, copy(site, first + i), i - pivot, Integer.MAX_VALUE);
            }
        }
        return true;
    }

    private static int[] copySegment(Site site, int register) {
        return new int[] {site.position + 1, site.position + LiveRanges.WRITE, register};
    }

    private int[] usesAfterCopies(Site site) {
        return copiedUses.computeIfAbsent(site.instruction, instruction -> instruction.uses.clone());
    }

    private int copy(Site site, int useIndex) {
        int copy = registers.create(file.bank());
        if (copy >= groups.length) {
            groups = Arrays.copyOf(groups, 2 * copy);
            columns = Arrays.copyOf(columns, 2 * copy);
        }
        enter(copy, new Group(copySegment(site, copy)), 0);
        usesAfterCopies(site)[useIndex] = copy;
        return copy;
    }

    private void joinCopied(MachineInstruction copy) {
        for (int i = 0; i < copy.defs.length; i++) {
            int def = copy.defs[i];
            int use = copy.uses[i];
            if (!registers.isIn(file.bank(), def)
                    || !registers.isIn(file.bank(), use)
                    || registers.isSpilled(def) != registers.isSpilled(use)) {
                continue;
            }
            // Joining a fixed register would pin a whole life to it, so it is only a wish.
            if (registers.isFixed(use)) {
                registers.setPartner(def, use);
            } else if (registers.isFixed(def)) {
                registers.setPartner(use, def);
            } else {
                join(def, use, 0, 1);
            }
        }
    }

    /** Tries to put {@code other} this many columns after {@code anchor}. */
    private boolean join(int anchor, int other, int distance, int allowedWidth) {
        Group left = group(anchor);
        Group right = group(other);
        int shift = columns[anchor] + distance - columns[other];
        if (left == right) {
            return shift == 0;
        }
        if (shift < 0 || shift == 0 && right.members.size() > left.members.size()) {
            Group swapped = left;
            left = right;
            right = swapped;
            shift = -shift;
        }
        int widest = Math.max(Math.max(left.width(), right.width()), Math.max(allowedWidth, HARMLESS_WIDTH));
        if (shift + right.width() > widest || !left.accepts(right, shift)) {
            return false;
        }
        left.absorb(right, shift);
        for (int i = 0; i < right.members.size(); i++) {
            int member = right.members.get(i);
            groups[member] = left;
            columns[member] += shift;
            left.members.add(member);
        }
        return true;
    }
}
