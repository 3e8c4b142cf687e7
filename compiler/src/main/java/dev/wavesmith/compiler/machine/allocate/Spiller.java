package dev.wavesmith.compiler.machine.allocate;

import dev.wavesmith.base.IntList;
import dev.wavesmith.base.Interruption;
import dev.wavesmith.compiler.machine.Bank;
import dev.wavesmith.compiler.machine.Liveness;
import dev.wavesmith.compiler.machine.MachineBlock;
import dev.wavesmith.compiler.machine.MachineInstruction;
import dev.wavesmith.compiler.machine.Procedure;
import dev.wavesmith.compiler.machine.Registers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/**
 * Lowers the number of live registers of one bank to a limit. A spilled value is stored where it is defined, and
 * within a block is kept in a temporary for as long as there is room, by Belady's rule. A first walk over the blocks
 * chooses what to spill, and a second one rewrites the code.
 */
final class Spiller {
    private static final int NEVER = Integer.MAX_VALUE;

    /** How far away a use in another block counts as, for each loop level that it is out from the deepest. */
    private static final int LOOP_DISTANCE = 1000;

    private static final int DEEPEST_LOOP = 20;

    /** Dropping a value that is spilled already costs no store and no slot, so it may be this much nearer. */
    private static final int SPILLED_PREFERENCE = 8;

    /** A phi is spilled with its sources, which saves a load and a store on each edge, unless they are this many. */
    private static final int LARGEST_WEB = 8;

    private final Procedure procedure;
    private final Registers registers;
    private final Bank bank;
    private final Liveness liveness;

    private final int limitAcrossCalls;
    private final int[] deepestUse;

    /** Rings of the registers that phis connect. */
    private final int[] nextInWeb;

    private final int[] nextUse;

    /** For a value that is in a register now: itself, or its temporary. Otherwise NONE. */
    private final int[] holder;

    private final int[] neededAt;
    private final IntList held = new IntList();
    /** By register: where it is in {@link #held}. */
    private final int[] heldAt;

    /** For each use and def of the block, from its end to its start: when that value is next used. */
    private final IntList laterUses = new IntList();

    /** What the present instruction has reloaded, and then what it has stored. */
    private final IntList moved = new IntList();

    private final Tuples tuples;
    private final int limit;
    /** Whether the present instruction is a copy whose results the next one updates. They need no slot yet. */
    private boolean preparesNext;

    private boolean rewriting;
    private int step;

    Spiller(Procedure procedure, Bank bank, Liveness liveness, int limit, int limitAcrossCalls) {
        this.procedure = procedure;
        this.registers = procedure.registers;
        this.bank = bank;
        this.liveness = liveness;
        this.limit = limit;
        this.limitAcrossCalls = limitAcrossCalls;
        tuples = new Tuples(procedure, bank);
        int count = registers.count();
        deepestUse = new int[count];
        nextInWeb = new int[count];
        nextUse = new int[count];
        holder = new int[count];
        neededAt = new int[count];
        heldAt = new int[count];
        Arrays.setAll(nextInWeb, register -> register);
        Arrays.fill(nextUse, NEVER);
        Arrays.fill(holder, Registers.NONE);
    }

    void run() {
        survey();

        List<MachineBlock> deepestFirst = new ArrayList<>(procedure.blocks);
        deepestFirst.sort(Comparator.comparingInt(block -> -block.loopDepth));
        for (MachineBlock block : deepestFirst) {
            walk(block);
        }
        rewriting = true;

        for (MachineBlock block : procedure.blocks) {
            walk(block);
        }
    }

    private void survey() {
        for (MachineBlock block : procedure.blocks) {
            for (MachineInstruction instruction : block.code) {
                for (int i = 0; i < instruction.uses.length; i++) {
                    int use = instruction.uses[i];
                    if (!registers.isIn(bank, use)) {
                        continue;
                    }
                    deepestUse[use] = Math.max(deepestUse[use], Math.min(block.loopDepth, DEEPEST_LOOP));
                    if (instruction.kind == MachineInstruction.Kind.PHI_COPY
                            && registers.isIn(bank, instruction.defs[i])) {
                        joinWebs(instruction.defs[i], use);
                    }
                }
            }
        }
    }

    private void joinWebs(int a, int b) {
        int size = 2;
        for (int member = nextInWeb[a]; member != a; member = nextInWeb[member], size++) {
            if (member == b) {
                return;
            }
        }
        for (int member = nextInWeb[b]; member != b; member = nextInWeb[member]) {
            size++;
        }
        if (size <= LARGEST_WEB) {
            int afterA = nextInWeb[a];
            nextInWeb[a] = nextInWeb[b];
            nextInWeb[b] = afterA;
        }
    }

    private void walk(MachineBlock block) {
        Interruption.check();
        IntList touched = findNextUses(block);
        for (int i = 0; i < touched.size(); i++) {
            int register = touched.get(i);
            if (nextUse[register] != NEVER && !registers.isSpilled(register) && holder[register] == Registers.NONE) {
                hold(register, register);
            }
        }
        ArrayList<MachineInstruction> code = new ArrayList<>(rewriting ? 2 * block.code.size() : 0);
        step++;
        makeRoom(limit, 0);
        for (int i = 0; i < block.code.size(); i++) {
            MachineInstruction instruction = block.code.get(i);
            preparesNext = i + 1 < block.code.size() && instruction.prepares(block.code.get(i + 1));
            visit(instruction, i, code);
        }
        if (rewriting) {
            block.code = code;
        }
        for (int i = 0; i < touched.size(); i++) {
            nextUse[touched.get(i)] = NEVER;
            holder[touched.get(i)] = Registers.NONE;
        }
        held.clear();
    }

    /** Fills {@link #laterUses}, leaves {@link #nextUse} as it is at the block's start, and lists the registers met. */
    private IntList findNextUses(MachineBlock block) {
        IntList touched = new IntList();
        IntList liveOut = liveness.liveOut(block, bank);
        for (int i = 0; i < liveOut.size(); i++) {
            int register = liveOut.get(i);
            nextUse[register] = block.code.size() + LOOP_DISTANCE * (1 + DEEPEST_LOOP - deepestUse[register]);
            touched.add(register);
        }
        for (int at = block.code.size() - 1; at >= 0; at--) {
            MachineInstruction instruction = block.code.get(at);
            noteUses(instruction.defs, NEVER, touched);
            noteUses(instruction.uses, at, touched);
        }
        return touched;
    }

    private void noteUses(int[] operands, int when, IntList touched) {
        for (int i = operands.length - 1; i >= 0; i--) {
            if (registers.isIn(bank, operands[i])) {
                laterUses.add(nextUse[operands[i]]);
                nextUse[operands[i]] = when;
                touched.add(operands[i]);
            }
        }
    }

    private void visit(MachineInstruction instruction, int at, List<MachineInstruction> code) {
        step++;
        int[] uses = instruction.uses;
        int[] defs = instruction.defs;
        int[] newUses = rewriting ? uses.clone() : uses;
        int[] newDefs = rewriting ? defs.clone() : defs;
        readUses(instruction, newUses, at, code);
        if (!instruction.writesEarly) {
            releaseDead(uses);
        }
        if (instruction.clobbers != null) {
            step++;
            makeRoom(limitAcrossCalls, at);
            dropTemporaries();
        }
        List<MachineInstruction> stores = writeDefs(instruction, newUses, newDefs, at);
        releaseDead(uses);
        releaseDead(defs);
        if (rewriting) {
            instruction.uses = newUses;
            instruction.defs = newDefs;
            boolean madeAtEachUse =
                    defs.length == 1 && !preparesNext && registers.isIn(bank, defs[0]) && isRemade(defs[0]);
            if (!madeAtEachUse) {
                code.add(instruction);
                for (int i = 0; i < stores.size(); i++) {
                    code.add(stores.get(i));
                }
            }
        }
    }

    private boolean isRemade(int register) {
        return registers.isSpilled(register) && registers.isConstant(register);
    }

    /** A copy reads a spill slot directly, unless it crosses banks. */
    private void readUses(MachineInstruction instruction, int[] newUses, int at, List<MachineInstruction> code) {
        int[] uses = instruction.uses;
        for (int use : uses) {
            if (registers.isIn(bank, use) && !instruction.isCopy()) {
                neededAt[use] = step;
            }
        }
        moved.clear();
        for (int i = 0; i < uses.length; i++) {
            int use = uses[i];
            if (!registers.isIn(bank, use)) {
                continue;
            }
            if (holder[use] == Registers.NONE && !instruction.isCopy()) {
                makeRoom(limit - 1, at);
                hold(use, temporaryFor(use));
                moved.add(use);
            }
            nextUse[use] = laterUses.removeLast();
            if (rewriting) {
                newUses[i] = source(instruction, i);
            }
        }
        if (rewriting) {
            transfer(moved, true, code);
        }
    }

    /** Copies values between their slots and their temporaries, each tuple by one instruction. */
    private void transfer(IntList values, boolean reloads, List<MachineInstruction> code) {
        for (int start = 0, end; start < values.size(); start = end) {
            end = start + 1;
            while (end < values.size() && tuples.next(values.get(end - 1)) == values.get(end)) {
                end++;
            }
            int[] slots = new int[end - start];
            int[] temporaries = new int[slots.length];
            int[] constants = new int[slots.length];
            for (int i = 0; i < slots.length; i++) {
                int value = values.get(start + i);
                boolean isRemade = reloads && registers.isConstant(value);
                slots[i] = isRemade ? MachineInstruction.CONSTANT : value;
                constants[i] = isRemade ? registers.constant(value) : 0;
                temporaries[i] = holder[value];
            }
            code.add(
                    reloads
                            ? MachineInstruction.copy(temporaries, slots, constants)
                            : MachineInstruction.copy(slots, temporaries, constants));
        }
    }

    private int source(MachineInstruction instruction, int index) {
        int use = instruction.uses[index];
        if (instruction.isCopy() && isRemade(use)) {
            instruction.constants[index] = registers.constant(use);
            return MachineInstruction.CONSTANT;
        }
        // From slot to slot the copy is likely to vanish.
        boolean betweenSlots = instruction.isCopy()
                && !preparesNext
                && registers.isSpilled(use)
                && registers.isIn(bank, instruction.defs[index])
                && registers.isSpilled(instruction.defs[index]);
        return holder[use] == Registers.NONE || betweenSlots ? use : holder[use];
    }

    private List<MachineInstruction> writeDefs(MachineInstruction instruction, int[] newUses, int[] newDefs, int at) {
        moved.clear();
        if (!instruction.writesEarly) {
            step++;
        }
        int[] defs = instruction.defs;
        for (int i = 0; i < defs.length; i++) {
            int def = defs[i];
            if (!registers.isIn(bank, def)) {
                continue;
            }
            nextUse[def] = laterUses.removeLast();
            if (instruction.isCopy() && registers.isSpilled(def) && !preparesNext) {
                release(def);
                continue;
            }
            neededAt[def] = instruction.isCopy() && !preparesNext ? 0 : step;
            if (holder[def] == Registers.NONE) {
                hold(def, temporaryFor(def));
            }
            if (rewriting && registers.isSpilled(def)) {
                // An instruction that updates a register in place must still do so.
                int tied = indexOf(instruction.uses, def);
                holder[def] = tied >= 0 ? newUses[tied] : holder[def];
                newDefs[i] = holder[def];
                if ((nextUse[def] != NEVER || registers.isFar(def)) && !preparesNext) {
                    moved.add(def);
                }
            }
        }
        List<MachineInstruction> stores = moved.isEmpty() ? List.of() : new ArrayList<>();
        transfer(moved, false, stores);
        makeRoom(limit, at);
        return stores;
    }

    private static int indexOf(int[] values, int value) {
        for (int i = 0; i < values.length; i++) {
            if (values[i] == value) {
                return i;
            }
        }
        return -1;
    }

    private int temporaryFor(int register) {
        return rewriting && registers.isSpilled(register) ? registers.create(bank) : register;
    }

    private void hold(int register, int where) {
        holder[register] = where;
        heldAt[register] = held.size();
        held.add(register);
    }

    private void release(int register) {
        if (holder[register] != Registers.NONE) {
            holder[register] = Registers.NONE;
            int last = held.get(held.size() - 1);
            held.set(heldAt[register], last);
            heldAt[last] = heldAt[register];
            held.removeLast();
        }
    }

    private void releaseDead(int[] operands) {
        for (int register : operands) {
            if (registers.isIn(bank, register) && nextUse[register] == NEVER) {
                release(register);
            }
        }
    }

    private void dropTemporaries() {
        for (int i = held.size() - 1; i >= 0; i--) {
            if (registers.isSpilled(held.get(i))) {
                release(held.get(i));
            }
        }
    }

    /** Stops short when all that is held is needed at once; the assigner then reports it. */
    private void makeRoom(int allowed, int at) {
        while (held.size() > allowed) {
            int victim = Registers.NONE;
            long furthest = -1;
            for (int i = 0; i < held.size(); i++) {
                int register = held.get(i);
                boolean cheap = registers.isSpilled(register) || registers.isConstant(register);
                long distance = ((long) nextUse[register] - at) * (cheap ? SPILLED_PREFERENCE : 1);
                if (distance > furthest && mayEvict(register)) {
                    furthest = distance;
                    victim = register;
                }
            }
            if (victim == Registers.NONE) {
                return;
            }
            if (!registers.isSpilled(victim)) {
                spillTuple(victim);
            }
            release(victim);
        }
    }

    /** The victim's neighbours go with it if they are wanted no sooner, so that one access moves them all. */
    private void spillTuple(int victim) {
        for (int dword = tuples.first(victim); dword != Registers.NONE; dword = tuples.next(dword)) {
            boolean goesAlong = holder[dword] != Registers.NONE && nextUse[dword] >= nextUse[victim] && mayEvict(dword);
            for (int member = dword; goesAlong && !registers.isSpilled(member); member = nextInWeb[member]) {
                registers.spill(member);
            }
        }
    }

    private boolean mayEvict(int register) {
        return neededAt[register] != step
                && !registers.isFixed(register)
                && (!rewriting || registers.isSpilled(register));
    }
}
