package dev.wavesmith.emulator.fusion;

import static dev.wavesmith.emulator.fusion.Bytecode.LANE;
import static dev.wavesmith.emulator.fusion.Bytecode.WAVE;
import static org.objectweb.asm.Opcodes.AALOAD;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.ASTORE;
import static org.objectweb.asm.Opcodes.DCMPL;
import static org.objectweb.asm.Opcodes.DLOAD;
import static org.objectweb.asm.Opcodes.DSTORE;
import static org.objectweb.asm.Opcodes.FCMPL;
import static org.objectweb.asm.Opcodes.FLOAD;
import static org.objectweb.asm.Opcodes.FSTORE;
import static org.objectweb.asm.Opcodes.I2L;
import static org.objectweb.asm.Opcodes.IADD;
import static org.objectweb.asm.Opcodes.IALOAD;
import static org.objectweb.asm.Opcodes.IAND;
import static org.objectweb.asm.Opcodes.IASTORE;
import static org.objectweb.asm.Opcodes.ILOAD;
import static org.objectweb.asm.Opcodes.ISTORE;
import static org.objectweb.asm.Opcodes.L2I;
import static org.objectweb.asm.Opcodes.LAND;
import static org.objectweb.asm.Opcodes.LLOAD;
import static org.objectweb.asm.Opcodes.LOR;
import static org.objectweb.asm.Opcodes.LSHL;
import static org.objectweb.asm.Opcodes.LSTORE;
import static org.objectweb.asm.Opcodes.LUSHR;

import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.emulator.vector.HostDouble;
import dev.wavesmith.emulator.vector.HostSingle;
import dev.wavesmith.emulator.vector.LaneFunction;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Label;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Writes the code of one lane's terms. Each is computed when it is first needed, which keeps few alive at once and leaves
 * out those that nothing needs. Methods return the local that holds the value.
 *
 * <p>Hasty code keeps chains of the host's arithmetic as floats and doubles, and does not settle their NaNs. A NaN runs
 * through to the end of a chain, so it is enough to test the ends.
 */
final class TermWriter {
    /** A test ends a basic block, and so keeps HotSpot from loading so far ahead that it runs out of registers. */
    private static final int MOST_UNTESTED = 6;

    private final Bytecode code;
    private final @Nullable Label giveUp;
    private final LoadWriter loads;
    private final Map<Integer, Integer> rowArrays = new HashMap<>();
    private final Map<Term, Integer> ints = new HashMap<>();
    private final Map<Term.Whole, Integer> longs;
    private final Map<Term, Integer> floats = new HashMap<>();

    /** The results of the host's arithmetic, as floats or doubles. */
    private final Map<Term.Whole, Integer> unsettled = new HashMap<>();

    // The sums of the ends of chains so far, or -1.
    private int floatEnds = -1;
    private int doubleEnds = -1;
    private int untested;

    private @Nullable TermWriter leader;
    private int distance;
    private Set<Term.LdsIndex> shared = Set.of();

    /** Fetches the arrays, so this belongs before the loop. Without a label to give up at, the code is careful. */
    TermWriter(Bytecode code, LaneGraph graph, @Nullable Label giveUp, Map<Term.Whole, Integer> scalars, BitSet rows) {
        this.code = code;
        this.giveUp = giveUp;
        this.longs = new HashMap<>(scalars);
        rows.stream().forEach(row -> {
            code.visitVarInsn(ALOAD, WAVE);
            code.field(Wave.class, "vector", int[][].class);
            code.with(row, AALOAD);
            rowArrays.put(row, code.store(ASTORE));
        });
        this.loads = new LoadWriter(code, this, graph, giveUp);
    }

    /** Makes this the writer of a later lane, which takes from the leader what is loaded through the shared indexes. */
    void follow(TermWriter firstLane, int lanesLater, Set<Term.LdsIndex> sharedIndexes) {
        this.leader = firstLane;
        this.distance = lanesLater;
        this.shared = sharedIndexes;
    }

    void storeInRow(int row, int local) {
        pushElement(row);
        code.visitVarInsn(ILOAD, local);
        code.visitInsn(IASTORE);
    }

    private void pushElement(int row) {
        code.visitVarInsn(ALOAD, Objects.requireNonNull(rowArrays.get(row)));
        code.visitVarInsn(ILOAD, LANE);
        if (leader != null) {
            code.with(distance, Opcodes.IADD);
        }
    }

    /** Gives up if the end of any chain so far is a NaN. */
    void testEnds() {
        giveUpIfNaN(floatEnds, true);
        giveUpIfNaN(doubleEnds, false);
        floatEnds = -1;
        doubleEnds = -1;
    }

    private void giveUpIfNaN(int local, boolean single) {
        if (local >= 0) {
            code.visitVarInsn(single ? FLOAD : DLOAD, local);
            code.visitVarInsn(single ? FLOAD : DLOAD, local);
            code.visitInsn(single ? FCMPL : DCMPL);
            code.visitJumpInsn(Opcodes.IFNE, giveUp);
        }
    }

    int asInt(Term term) {
        Integer known = ints.get(term);
        if (known != null) {
            return known;
        }
        if (leader != null && term instanceof Term.LdsValue value && shared.contains(value.index)) {
            return leader.asInt(term);
        }
        if (term instanceof Term.Initial initial) {
            pushElement(initial.row);
            code.visitInsn(IALOAD);
        } else if (term instanceof Term.Constant constant) {
            code.visitLdcInsn(constant.bits);
        } else if (term instanceof Term.Half half) {
            code.visitVarInsn(LLOAD, asLong(half.whole));
            if (half.high) {
                code.with(Integer.SIZE, LUSHR);
            }
            code.visitInsn(L2I);
        } else if (term instanceof Term.Bit bit && bit.whole.function == null) {
            code.pushOwnBit(asLong(bit.whole));
        } else if (term instanceof Term.Bit bit) {
            code.visitVarInsn(LLOAD, asLong(bit.whole));
            code.visitInsn(L2I);
            code.with(1, IAND);
        } else if (term instanceof Term.LdsIndex index) {
            loads.push(index);
        } else if (term instanceof Term.LdsValue value) {
            loads.push(value);
        } else if (term instanceof Term.GlobalOffset offset) {
            loads.push(offset);
        } else if (term instanceof Term.GlobalValue value) {
            loads.push(value);
        } else {
            code.visitVarInsn(ILOAD, LANE);
        }
        return keep(ints, term, ISTORE);
    }

    private <T> int keep(Map<T, Integer> locals, T value, int store) {
        int local = code.store(store);
        locals.put(value, local);
        return local;
    }

    int asLong(Term.Whole whole) {
        Integer known = longs.get(whole);
        if (known != null) {
            return known;
        }
        LaneFunction function = Objects.requireNonNull(whole.function);
        if (giveUp != null && function instanceof HostSingle) {
            int value = unsettled(whole);
            floatEnds = sum(floatEnds, value, Type.FLOAT_TYPE);
            code.visitVarInsn(FLOAD, value);
            code.callStatic(Float.class, "floatToRawIntBits", "(F)I");
            zeroExtend();
        } else if (giveUp != null && function instanceof HostDouble) {
            int value = unsettled(whole);
            doubleEnds = sum(doubleEnds, value, Type.DOUBLE_TYPE);
            code.visitVarInsn(DLOAD, value);
            code.callStatic(Double.class, "doubleToRawLongBits", "(D)J");
        } else {
            // The last source is the accumulator. Its chain comes first, so that nothing else is alive during it.
            for (int i = 2; i >= 0; i--) {
                prepare(whole.low(i), whole.high(i));
            }
            code.push(LaneFunction.class, function);
            for (int i = 0; i < 3; i++) {
                push(whole.low(i), whole.high(i));
            }
            code.call(LaneFunction.class, "apply", "(JJJ)J");
        }
        return keep(longs, whole, LSTORE);
    }

    private int sum(int total, int value, Type type) {
        if (total < 0) {
            return value;
        }
        code.visitVarInsn(type.getOpcode(ILOAD), total);
        code.visitVarInsn(type.getOpcode(ILOAD), value);
        code.visitInsn(type.getOpcode(IADD));
        return code.store(type.getOpcode(ISTORE));
    }

    /** A result of the host's arithmetic, as a float or a double. */
    int unsettled(Term.Whole whole) {
        Integer known = unsettled.get(whole);
        if (known != null) {
            return known;
        }
        boolean single = whole.function instanceof HostSingle;
        int[] sources = new int[3];
        for (int i = 2; i >= 0; i--) {
            sources[i] = single ? asFloat(whole.low(i)) : asDouble(whole.low(i), whole.high(i));
        }
        if (whole.function instanceof HostSingle function) {
            code.push(HostSingle.class, function);
        } else if (whole.function instanceof HostDouble function) {
            code.push(HostDouble.class, function);
        }
        for (int source : sources) {
            code.visitVarInsn(single ? FLOAD : DLOAD, source);
        }
        code.call(single ? HostSingle.class : HostDouble.class, "compute", single ? "(FFF)F" : "(DDD)D");
        int result = keep(unsettled, whole, single ? FSTORE : DSTORE);
        if (++untested % MOST_UNTESTED == 0) {
            giveUpIfNaN(result, single);
        }
        return result;
    }

    private int asFloat(Term term) {
        if (term instanceof Term.Half half && !half.high && half.whole.function instanceof HostSingle) {
            return unsettled(half.whole);
        }
        Integer known = floats.get(term);
        if (known != null) {
            return known;
        }
        code.visitVarInsn(ILOAD, asInt(term));
        code.callStatic(Float.class, "intBitsToFloat", "(I)F");
        return keep(floats, term, FSTORE);
    }

    private int asDouble(Term low, Term high) {
        Term.Whole whole = Term.wholeOf(low, high);
        if (whole != null && whole.function instanceof HostDouble) {
            return unsettled(whole);
        }
        prepare(low, high);
        push(low, high);
        code.callStatic(Double.class, "longBitsToDouble", "(J)D");
        return code.store(DSTORE);
    }

    /** Computes what {@link #push} needs, while the stack is empty. */
    private void prepare(Term low, Term high) {
        Term.Whole whole = Term.wholeOf(low, high);
        if (whole != null) {
            asLong(whole);
            return;
        }
        for (Term half : List.of(low, high)) {
            if (!(half instanceof Term.Constant)) {
                asInt(half);
            }
        }
    }

    private void push(Term low, Term high) {
        Term.Whole whole = Term.wholeOf(low, high);
        if (whole != null) {
            code.visitVarInsn(LLOAD, asLong(whole));
            return;
        }
        if (low instanceof Term.Constant constant) {
            code.visitLdcInsn(Integer.toUnsignedLong(constant.bits));
        } else {
            code.visitVarInsn(ILOAD, asInt(low));
            zeroExtend();
        }
        if (!(high instanceof Term.Constant constant)) {
            code.visitVarInsn(ILOAD, asInt(high));
            code.visitInsn(I2L);
            code.with(Integer.SIZE, LSHL);
            code.visitInsn(LOR);
        } else if (constant.bits != 0) {
            code.with(Wave.join(0, constant.bits), LOR);
        }
    }

    private void zeroExtend() {
        code.visitInsn(I2L);
        code.with(0xffffffffL, LAND);
    }
}
