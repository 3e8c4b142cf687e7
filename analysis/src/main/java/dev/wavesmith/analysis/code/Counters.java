package dev.wavesmith.analysis.code;

import dev.wavesmith.isa.Counter;
import dev.wavesmith.isa.Encoding;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.InstructionSet;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.Target;
import dev.wavesmith.isa.Waitcnt;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * The counters of one processor, and the instructions that wait for them. Counts travel in arrays indexed by the
 * constants here, where {@link #NO_WAIT} leaves a counter alone.
 */
public final class Counters {
    /** {@code vmcnt} before gfx12. */
    public static final int LOAD = 0;

    public static final int STORE = 1;
    public static final int SAMPLE = 2;
    public static final int BVH = 3;
    /** {@code lgkmcnt} before gfx12. */
    public static final int LDS = 4;

    public static final int SCALAR = 5;
    public static final int EXPORT = 6;
    public static final int ASYNC = 7;
    public static final int TENSOR = 8;
    /** {@code xcnt}. */
    public static final int TRANSLATION = 9;

    public static final int COUNT = 10;
    public static final int NO_WAIT = 255;

    private static final Key[] SPLIT_WAITS = {
        Key.S_WAIT_LOADCNT,
        Key.S_WAIT_STORECNT,
        Key.S_WAIT_SAMPLECNT,
        Key.S_WAIT_BVHCNT,
        Key.S_WAIT_DSCNT,
        Key.S_WAIT_KMCNT,
        Key.S_WAIT_EXPCNT,
        Key.S_WAIT_ASYNCCNT,
        Key.S_WAIT_TENSORCNT,
        Key.S_WAIT_XCNT
    };

    private final InstructionSet set;
    private final Waitcnt fields;
    private final boolean split;
    private final boolean countsStoresApart;
    private final Opcode commonWait;

    public Counters(Target target) {
        set = target.instructions();
        fields = set.waitcnt();
        split = target.has(Feature.SPLIT_COUNTERS);
        countsStoresApart = split || target.has(Feature.STORE_COUNTER);
        commonWait = requestOpcode(target);
    }

    /** The opcode that carries a {@link dev.wavesmith.analysis.WaitRequest}. */
    public static Opcode requestOpcode(Target target) {
        Key key = target.has(Feature.SPLIT_COUNTERS) ? Key.S_WAIT_LOADCNT : Key.S_WAITCNT;
        return Objects.requireNonNull(target.instructions().find(key));
    }

    /** The counter that counts a kind of operation on this processor. */
    public int of(Counter kind) {
        return switch (kind) {
            case STORE -> countsStoresApart ? STORE : LOAD;
            case SAMPLE -> split ? SAMPLE : LOAD;
            case BVH -> split ? BVH : LOAD;
            case LDS -> LDS;
            case SCALAR -> split ? SCALAR : LDS;
            case EXPORT -> EXPORT;
            case ASYNC -> ASYNC;
            case TENSOR -> TENSOR;
            case LOAD -> LOAD;
        };
    }

    /** Whether the processor has a counter that {@link #of} gives. */
    public boolean exists(int counter) {
        return split ? set.find(SPLIT_WAITS[counter]) != null : counter <= EXPORT;
    }

    /** The value at which a counter saturates. A wait for it waits for nothing. */
    public int maximum(int counter) {
        return switch (counter) {
            case EXPORT, BVH -> 7;
            case SCALAR -> 31;
            case LDS -> fields.maxLgkm();
            default -> fields.maxVm();
        };
    }

    /** Fills in the counts that an instruction with {@link Facts#COUNTER_WAIT} waits for. */
    public void decode(Instruction wait, int[] counts) {
        Arrays.fill(counts, NO_WAIT);
        int value = wait.get(Modifier.IMMEDIATE);
        if (wait.opcode().encoding() == Encoding.SOPK && wait.get(Role.SRC0) != Operands.NULL) {
            return; // The count depends on a register.
        }
        switch (wait.opcode().key()) {
            case S_WAITCNT -> {
                if (split) {
                    Arrays.fill(counts, 0);
                } else {
                    counts[LOAD] = fields.vm(value);
                    counts[EXPORT] = fields.exp(value);
                    counts[LDS] = fields.lgkm(value);
                }
            }
            case S_WAIT_IDLE -> Arrays.fill(counts, 0);
            case S_WAITCNT_VMCNT, S_WAIT_LOADCNT -> counts[LOAD] = value;
            case S_WAITCNT_VSCNT, S_WAIT_STORECNT -> counts[STORE] = value;
            case S_WAITCNT_LGKMCNT, S_WAIT_DSCNT -> counts[LDS] = value;
            case S_WAITCNT_EXPCNT, S_WAIT_EXPCNT -> counts[EXPORT] = value;
            case S_WAIT_SAMPLECNT -> counts[SAMPLE] = value;
            case S_WAIT_BVHCNT -> counts[BVH] = value;
            case S_WAIT_ASYNCCNT -> counts[ASYNC] = value & 63;
            case S_WAIT_TENSORCNT -> counts[TENSOR] = value & 63;
            case S_WAIT_XCNT -> counts[TRANSLATION] = value & 63;
            case S_WAIT_KMCNT -> counts[SCALAR] = value;
            case S_WAIT_LOADCNT_DSCNT -> {
                counts[LOAD] = value >> 8 & 63;
                counts[LDS] = value & 63;
            }
            case S_WAIT_STORECNT_DSCNT -> {
                counts[STORE] = value >> 8 & 63;
                counts[LDS] = value & 63;
            }
            default -> {}
        }
    }

    /** Moves into a wait those of these counts that it has a field for. */
    public void tighten(Instruction wait, int[] counts) {
        int value = wait.get(Modifier.IMMEDIATE);
        if (!split && wait.opcode() == commonWait) {
            int loads = Math.min(fields.vm(value), counts[LOAD]);
            int exports = Math.min(fields.exp(value), counts[EXPORT]);
            int lds = Math.min(fields.lgkm(value), counts[LDS]);
            if ((counts[LOAD] & counts[EXPORT] & counts[LDS]) != NO_WAIT) {
                wait.set(Modifier.IMMEDIATE, fields.pack(loads, exports, lds));
            }
            counts[LOAD] = NO_WAIT;
            counts[EXPORT] = NO_WAIT;
            counts[LDS] = NO_WAIT;
        }
        for (int counter = 0; split && counter < COUNT; counter++) {
            if (wait.opcode().is(SPLIT_WAITS[counter]) && counts[counter] != NO_WAIT) {
                wait.set(Modifier.IMMEDIATE, Math.min(value, counts[counter]));
                counts[counter] = NO_WAIT;
            }
        }
    }

    /** Appends the fewest instructions that wait for these counts, which it may overwrite. */
    void encode(int[] counts, List<Instruction> into) {
        if (split) {
            encodeSplit(counts, into);
            return;
        }
        if ((counts[LOAD] & counts[EXPORT] & counts[LDS]) != NO_WAIT) {
            int value = fields.pack(counts[LOAD], counts[EXPORT], counts[LDS]);
            into.add(new Instruction(commonWait).set(Modifier.IMMEDIATE, value));
        }
        if (counts[STORE] != NO_WAIT) {
            into.add(withImmediate(Key.S_WAITCNT_VSCNT, counts[STORE]).set(Role.SRC0, Operands.NULL));
        }
    }

    private void encodeSplit(int[] counts, List<Instruction> into) {
        int partner = counts[LOAD] != NO_WAIT ? LOAD : STORE;
        if (counts[LDS] != NO_WAIT && counts[partner] != NO_WAIT) {
            Key key = partner == LOAD ? Key.S_WAIT_LOADCNT_DSCNT : Key.S_WAIT_STORECNT_DSCNT;
            into.add(withImmediate(key, counts[partner] << 8 | counts[LDS]));
            counts[partner] = NO_WAIT;
            counts[LDS] = NO_WAIT;
        }
        for (int counter = 0; counter < COUNT; counter++) {
            if (counts[counter] != NO_WAIT) {
                into.add(withImmediate(SPLIT_WAITS[counter], counts[counter]));
            }
        }
    }

    private Instruction withImmediate(Key key, int value) {
        return new Instruction(Objects.requireNonNull(set.find(key))).set(Modifier.IMMEDIATE, value);
    }
}
