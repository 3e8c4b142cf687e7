package dev.wavesmith.analysis.hints;

import dev.wavesmith.analysis.code.Access;
import dev.wavesmith.analysis.code.Code;
import dev.wavesmith.analysis.code.Dependency;
import dev.wavesmith.analysis.code.Facts;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.ValueType;
import org.jspecify.annotations.Nullable;

/**
 * Puts {@code s_delay_alu} before a vector instruction that needs a result still in the pipeline, so that another wave
 * can issue where this one would stall the unit. It follows the layout and takes each instruction as one cycle.
 */
public final class Delays {
    private static final int VECTOR = 0;
    private static final int TRANSCENDENTAL = 1;
    private static final int SCALAR = 2;
    /** By kind of writer: the cycles until its result is ready. */
    private static final int[] LATENCY = {5, 10, 2};
    /** By kind of writer: how many of its kind back a delay can name. */
    private static final int[] DEPTH = {4, 3, 1};
    /** By kind of writer: the code that names the latest one. */
    private static final int[] FIRST_CODE = {1, 5, 9};

    private static final int SKIP_SHIFT = 4;
    private static final int SECOND_SHIFT = 7;
    private static final int LONGEST_SKIP = 5;

    private final Code code;
    private final @Nullable Opcode delay;

    /** Then products count as transcendentals and doubles do not, and a skip passes over switches of banks. */
    private final boolean coExecutes;

    // By register: the kind of its latest writer, that writer's number among its kind, and when it is done.
    private final byte[] writerKind;
    private final int[] writerNumber;
    private final int[] readyAt;

    private final int[] issued = new int[3];
    private final int[] nearest = new int[3];
    private int cycle;
    /** The latest delay if it has room for a second dependency, and the index that it stands before. */
    private @Nullable Instruction open;

    private int openAt;

    public Delays(Code code) {
        this.code = code;
        delay = code.target().instructions().find(Key.S_DELAY_ALU);
        coExecutes = code.target().has(Feature.CO_EXECUTION);
        int registers = delay == null ? 0 : Operands.limit(code.target());
        writerKind = new byte[registers];
        writerNumber = new int[registers];
        readyAt = new int[registers];
    }

    public void run() {
        if (delay == null) {
            return;
        }
        settle();
        for (int index = 0; index < code.size(); index++) {
            if (code.is(index, Facts.VALU | Facts.SALU) && !code.is(index, Facts.CALL | Facts.SET_PC)) {
                if (code.is(index, Facts.VALU)) {
                    delayIfNeeded(index, delay);
                }
                noteResults(index);
            } else if (code.is(index, Facts.VMEM | Facts.DS | Facts.EXPORT | Facts.CALL | Facts.SET_PC)
                    || Dependency.drains(code, index, Dependency.VALU_VGPRS)) {
                settle();
            } else if (code.is(index, Facts.CLAUSE)) {
                index += (code.immediate(index) & 63) + 1;
                settle();
            } else if (code.is(index, Facts.BLOCK_END | Facts.BRANCH | Facts.SMEM) || code.is(index, Key.S_DELAY_ALU)) {
                // A skip cannot count past a branch, another delay, or the clause that a scalar load may get.
                open = null;
            } else if (coExecutes && (code.is(index, Facts.DEPENDENCY_WAIT) || code.is(index, Key.S_SET_VGPR_MSB))) {
                openAt++;
            }
            cycle++;
        }
        code.commit();
    }

    private void settle() {
        cycle += LATENCY[TRANSCENDENTAL];
        open = null;
    }

    private void delayIfNeeded(int index, Opcode opcode) {
        int ready = findDependencies(index);
        if (ready <= cycle) {
            return;
        }
        cycle = ready;
        int value = 0;
        for (int kind = SCALAR; kind >= VECTOR; kind--) {
            if (nearest[kind] != 0) {
                value = (value & 15) << SECOND_SHIFT | FIRST_CODE[kind] + nearest[kind] - 1;
            }
        }
        boolean single = value >> SECOND_SHIFT == 0;
        if (single && open != null && index - openAt <= LONGEST_SKIP) {
            open.set(
                    Modifier.IMMEDIATE,
                    open.get(Modifier.IMMEDIATE) | (index - openAt) << SKIP_SHIFT | value << SECOND_SHIFT);
            open = null;
            return;
        }
        Instruction added = new Instruction(opcode).set(Modifier.IMMEDIATE, value);
        code.insertBefore(index, added);
        open = single ? added : null;
        openAt = index;
    }

    /** Fills in how far back the nearest unfinished writer of each kind is, and returns when all of them are done. */
    private int findDependencies(int index) {
        nearest[VECTOR] = 0;
        nearest[TRANSCENDENTAL] = 0;
        nearest[SCALAR] = 0;
        int ready = cycle;
        // A product that waits for its accumulator holds up no other wave.
        int accumulator = coExecutes && code.is(index, Facts.XDL) ? code.operand(index, Role.SRC2) : 0;
        int access;
        for (int at = code.firstAccess(index); (access = code.access(at)) != 0; at++) {
            for (int register = Access.first(access);
                    Access.reads(access) && access != accumulator && register < Access.end(access);
                    register++) {
                if (readyAt[register] > cycle) {
                    int kind = writerKind[register];
                    int back = issued[kind] - writerNumber[register] + 1;
                    if (back <= DEPTH[kind]) {
                        nearest[kind] = nearest[kind] == 0 ? back : Math.min(nearest[kind], back);
                        ready = Math.max(ready, readyAt[register]);
                    }
                }
            }
        }
        return ready;
    }

    private void noteResults(int index) {
        int kind = code.is(index, Facts.SALU) ? SCALAR : code.is(index, Facts.TRANSCENDENTAL) ? TRANSCENDENTAL : VECTOR;
        if (coExecutes && code.is(index, Facts.TRANSCENDENTAL | Facts.XDL)) {
            kind = code.instruction(index).opcode().operand(Role.DST).type() == ValueType.F64 ? VECTOR : TRANSCENDENTAL;
        }
        issued[kind]++;
        int access;
        for (int at = code.firstAccess(index); (access = code.access(at)) != 0; at++) {
            for (int register = Access.first(access);
                    Access.writes(access) && register < Access.end(access);
                    register++) {
                writerKind[register] = (byte) kind;
                writerNumber[register] = issued[kind];
                readyAt[register] = cycle + LATENCY[kind];
            }
        }
    }
}
