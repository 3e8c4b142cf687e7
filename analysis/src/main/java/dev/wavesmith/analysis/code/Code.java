package dev.wavesmith.analysis.code;

import dev.wavesmith.analysis.MachineFunction;
import dev.wavesmith.analysis.Policy;
import dev.wavesmith.analysis.Rule;
import dev.wavesmith.base.IntList;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.RegisterList;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.Target;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * One function in flat arrays, which are reused for the next. An index names an instruction or the mark that closes
 * each block, so that every place where code can go is "before some index".
 */
public final class Code {
    private static final int INITIAL_CAPACITY = 256;

    private final Target target;
    private final boolean linting;
    private final boolean[] ignoredRules = new boolean[Rule.values().length];
    private Evidence heeded = Evidence.CAUTION;
    private final Facts table;
    private final boolean tracksScc;
    private final int longestNop;
    private final int registerLimit;
    private final RegisterList registers = new RegisterList();
    private final Graph graph = new Graph();
    private MachineFunction function = new MachineFunction(MachineFunction.Kind.KERNEL);

    private int size;
    private Instruction[] instructions = new Instruction[INITIAL_CAPACITY];
    private long[] facts = new long[INITIAL_CAPACITY];
    /** Where each instruction's accesses start. A 0 ends them. */
    private int[] firstAccess = new int[INITIAL_CAPACITY];

    private int[] accesses = new int[4 * INITIAL_CAPACITY];
    private int accessCount;
    private int[] blockStarts = new int[0];
    private long allFacts;
    private boolean changed;

    private final IntList insertionPoints = new IntList();
    private final List<Instruction> insertions = new ArrayList<>();

    /**
     * @param policy null for the compiler's own code, which is also guarded against what callers, callees and indexed
     *     registers might do
     */
    public Code(Target target, @Nullable Policy policy) {
        this.target = target;
        linting = policy != null;
        registerLimit = Operands.limit(target);
        if (policy != null) {
            for (Rule rule : Rule.values()) {
                ignoredRules[rule.ordinal()] = !policy.rules().contains(rule);
            }
        }
        table = Facts.of(target.instructions());
        tracksScc = target.generation().atLeast(Generation.GFX12);
        longestNop = tracksScc ? 128 : target.generation().atLeast(Generation.GFX8) ? 16 : 8;
    }

    public void load(MachineFunction function) {
        this.function = function;
        graph.load(function);
        blockStarts = new int[function.blockCount() + 1];
        size = 0;
        accesses[0] = 0;
        accessCount = 1;
        allFacts = 0;
        changed = false;
        for (int block = 0; block < function.blockCount(); block++) {
            List<Instruction> list = function.block(block);
            reserve(size + list.size() + 1);
            for (int i = 0; i < list.size(); i++) {
                describe(size, list.get(i), 0);
                if (is(size, Facts.FLAT) && function.knowledge().avoidsLds(list.get(i))) {
                    facts[size] |= Facts.AVOIDS_LDS;
                } else if (is(size, Facts.SET_PC) && function.successors(block).length == 0) {
                    facts[size] |= Facts.RETURN;
                }
                size++;
            }
            if (function.followsCall(block)) {
                facts[size - 1] = facts[size - 1] & ~Facts.CALL | Facts.SET_PC;
            }
            facts[size] = Facts.BLOCK_END | (!linting && runsIntoEpilogue(function, block) ? Facts.RETURN : 0);
            firstAccess[size++] = 0;
            blockStarts[block + 1] = size;
        }
    }

    /** Whether the block just loaded ends a shader that a driver appends more code to. */
    private boolean runsIntoEpilogue(MachineFunction function, int block) {
        return function.kind() == MachineFunction.Kind.SHADER
                && function.successors(block).length == 0
                && (function.block(block).isEmpty() || !is(size - 1, Facts.END_PROGRAM | Facts.SET_PC | Facts.BRANCH));
    }

    /** Writes the edits back to the function's lists. */
    public void store(MachineFunction function) {
        for (int block = 0; changed && block < blockCount(); block++) {
            List<Instruction> list = function.block(block);
            list.clear();
            for (int i = start(block); i < end(block); i++) {
                list.add(instructions[i]);
            }
        }
    }

    private void reserve(int capacity) {
        if (capacity > facts.length) {
            instructions = Arrays.copyOf(instructions, 2 * capacity);
            facts = Arrays.copyOf(facts, 2 * capacity);
            firstAccess = Arrays.copyOf(firstAccess, 2 * capacity);
        }
    }

    private void describe(int index, Instruction instruction, long extra) {
        long found = table.get(instruction.opcode()) | extra;
        Instruction second = instruction.dualY();
        if (second != null) {
            found |= table.get(second.opcode());
        }
        // The compiler leaves it to the program to wait for asynchronous copies, as llc does.
        if ((found & Facts.VMEM) != 0
                && (found & Facts.LOAD) != 0
                && ((found & Facts.COPY) != 0 ? linting : instruction.get(Modifier.LDS) != 0)) {
            found |= Facts.TO_LDS;
        }
        instructions[index] = instruction;
        firstAccess[index] = accessCount;
        facts[index] = found | listAccesses(instruction, found);
        allFacts |= facts[index];
    }

    /** Appends the instruction's accesses, and returns the facts that follow from them. */
    private long listAccesses(Instruction instruction, long known) {
        instruction.listRegisters(registers);
        if (accessCount + registers.size() + 2 > accesses.length) {
            accesses = Arrays.copyOf(accesses, 2 * accesses.length);
        }
        boolean masked = (known & (Facts.SALU | Facts.CONTROL)) == 0;
        long found = 0;
        for (int i = 0; i < registers.size(); i++) {
            int first = registers.first(i);
            Role role = registers.role(i);
            int mode = (registers.isRead(i) ? Access.READ : 0) | (registers.isWritten(i) ? Access.WRITE : 0);
            if (first >= Operands.VGPR0) {
                found |= Access.writes(mode) ? Facts.WRITES_VECTOR : 0;
                // The lanes that DPP leaves alone keep the destination's old value.
                mode |= (known & Facts.DPP) != 0 ? Access.READ : 0;
                mode |= (registers.isLowHalf(i) ? Access.LOW_HALF : 0)
                        | (registers.isHighHalf(i) ? Access.HIGH_HALF : 0);
            } else if (first == Operands.SCC) {
                if (!tracksScc) {
                    continue;
                }
            } else {
                if (first == Operands.EXEC && role == null && masked) {
                    mode &= ~Access.READ;
                }
                if (mode == 0) {
                    continue;
                }
                found |= factsOfScalar(first, mode);
            }
            int count = Math.min(registers.dwords(i), registerLimit - first);
            accesses[accessCount++] = Access.of(first, count, mode, role);
        }
        if ((known & Facts.INDEXES_VGPRS) != 0 && !linting) {
            accesses[accessCount++] =
                    Access.of(Operands.VGPR0, Operands.vgprLimit(target) - Operands.VGPR0, Access.ANY, null);
        }
        accesses[accessCount++] = 0;
        return found;
    }

    private static long factsOfScalar(int register, int mode) {
        long found = Access.reads(mode) ? Facts.READS_SCALAR : 0;
        if (Access.writes(mode)) {
            found |= Facts.WRITES_SCALAR
                    | (register == Operands.EXEC || register == Operands.EXEC_HI ? Facts.WRITES_EXEC : 0)
                    | (register == Operands.M0 ? Facts.WRITES_M0 : 0);
        }
        return found;
    }

    /** Queues an insertion, in rising order of index. Indices keep their meaning until {@link #commit}. */
    public void insertBefore(int index, Instruction instruction) {
        insertionPoints.add(index);
        insertions.add(instruction);
    }

    /** Carries out the queued insertions. */
    public void commit() {
        int count = insertions.size();
        if (count == 0) {
            return;
        }
        reserve(size + count);
        int end = size;
        for (int k = count - 1; k >= 0; k--) {
            int at = insertionPoints.get(k);
            shift(at, end, k + 1);
            describe(at + k, insertions.get(k), Facts.INSERTED);
            end = at;
        }
        for (int block = 1, before = 0; block < blockStarts.length; block++) {
            while (before < count && insertionPoints.get(before) < blockStarts[block]) {
                before++;
            }
            blockStarts[block] += before;
        }
        size += count;
        insertions.clear();
        insertionPoints.clear();
        changed = true;
    }

    /** Moves an instruction to an earlier index of its block. */
    public void moveUp(int from, int to) {
        Instruction instruction = instructions[from];
        long own = facts[from];
        int first = firstAccess[from];
        shift(to, from, 1);
        instructions[to] = instruction;
        facts[to] = own;
        firstAccess[to] = first;
        changed = true;
    }

    private void shift(int from, int to, int by) {
        System.arraycopy(instructions, from, instructions, from + by, to - from);
        System.arraycopy(facts, from, facts, from + by, to - from);
        System.arraycopy(firstAccess, from, firstAccess, from + by, to - from);
    }

    public void removeIf(IntPredicate isUnwanted) {
        int kept = 0;
        for (int i = 0, block = 0; i < size; i++) {
            if (!isUnwanted.test(i)) {
                instructions[kept] = instructions[i];
                firstAccess[kept] = firstAccess[i];
                facts[kept++] = facts[i];
                if (is(kept - 1, Facts.BLOCK_END)) {
                    blockStarts[++block] = kept;
                }
            }
        }
        changed |= kept != size;
        size = kept;
    }

    /** What the {@link dev.wavesmith.analysis.WaitRequest} at this index asks for, or 0 if it is none. */
    public int requestedKinds(int index) {
        return !linting && is(index, Facts.COUNTER_WAIT) ? instructions[index].literal() : 0;
    }

    public Target target() {
        return target;
    }

    public boolean linting() {
        return linting;
    }

    public boolean isCallable() {
        return function.kind() == MachineFunction.Kind.CALLABLE;
    }

    /** The function as it was loaded, without the edits. */
    public MachineFunction function() {
        return function;
    }

    /** Makes the rules ask for all that rests on this evidence or better. */
    public void heed(Evidence weakest) {
        heeded = weakest;
    }

    public boolean heeds(Evidence evidence) {
        return evidence.compareTo(heeded) <= 0;
    }

    public boolean checks(Rule rule) {
        return !ignoredRules[rule.ordinal()];
    }

    public Graph graph() {
        return graph;
    }

    public int size() {
        return size;
    }

    public int blockCount() {
        return blockStarts.length - 1;
    }

    public int start(int block) {
        return blockStarts[block];
    }

    /** The index of the mark that closes a block. */
    public int end(int block) {
        return blockStarts[block + 1] - 1;
    }

    /** The last place in a block that runs whichever way it is left: in front of its branches, or of its long jump. */
    public int exit(int block) {
        int exit = end(block);
        while (exit > start(block) && is(exit - 1, Facts.BRANCH | Facts.SET_PC)) {
            exit--;
        }
        return exit;
    }

    public int blockOf(int index) {
        int found = Arrays.binarySearch(blockStarts, index);
        return found >= 0 ? found : -found - 2;
    }

    /** Meaningless for the mark that closes a block. */
    public Instruction instruction(int index) {
        return instructions[index];
    }

    public boolean is(int index, Key key) {
        return !is(index, Facts.BLOCK_END) && instructions[index].opcode().is(key);
    }

    public int immediate(int index) {
        return instructions[index].get(Modifier.IMMEDIATE);
    }

    public long facts(int index) {
        return facts[index];
    }

    /** Whether any of these facts holds. */
    public boolean is(int index, long anyOf) {
        return (facts[index] & anyOf) != 0;
    }

    public boolean isAll(int index, long allOf) {
        return (facts[index] & allOf) == allOf;
    }

    /** Whether any of these facts holds anywhere in the function. */
    public boolean contains(long anyOf) {
        return (allFacts & anyOf) != 0;
    }

    /** The position of an instruction's first {@link #access}. The EXEC that masks an instruction is not listed. */
    public int firstAccess(int index) {
        return firstAccess[index];
    }

    /** An {@link Access}, or 0 after an instruction's last. */
    public int access(int position) {
        return accesses[position];
    }

    /** The registers in a role, or 0. */
    public int operand(int index, Role role) {
        int access;
        for (int at = firstAccess[index]; (access = accesses[at]) != 0; at++) {
            if (Access.hasRole(access, role)) {
                return access;
            }
        }
        return 0;
    }

    /** Whether an instruction touches a range in this mode: {@link Access#READ}, {@link Access#WRITE} or either. */
    public boolean touches(int index, int mode, int range) {
        int access;
        for (int at = firstAccess[index]; (access = accesses[at]) != 0; at++) {
            if ((access & mode) != 0 && Access.overlap(access, range) && !Access.areOtherHalves(access, range)) {
                return true;
            }
        }
        return false;
    }

    /** Whether {@code user} touches, in this mode, a vector or else a scalar register that {@code writer} writes. */
    public boolean touchesResult(int user, int mode, int writer, boolean vector) {
        int access;
        for (int at = firstAccess[writer]; (access = accesses[at]) != 0; at++) {
            if (Access.writes(access)
                    && Access.isVector(access) == vector
                    && Access.first(access) != Operands.SCC
                    && touches(user, mode, access)) {
                return true;
            }
        }
        return false;
    }

    /** How many wait states an instruction puts between its neighbours. */
    public int waitStates(int index) {
        if (!is(index, Facts.NOP | Facts.BLOCK_END)) {
            return 1;
        }
        return is(index, Facts.NOP) ? (immediate(index) & (longestNop - 1)) + 1 : 0;
    }

    /** The most wait states that one {@code s_nop} gives. */
    public int longestNop() {
        return longestNop;
    }
}
