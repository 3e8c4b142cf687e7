package dev.wavesmith.emulator.vector;

import dev.wavesmith.emulator.machine.Operation;
import dev.wavesmith.emulator.machine.ScalarOperand;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.ValueType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Builds a vector instruction out of passes over the lanes. A plain instruction is one pass; each scalar source and
 * each modifier adds one, through a temporary row.
 */
final class Pipeline {
    /** One loop over the active lanes. */
    interface Pass {
        void run(Wave wave, long lanes);
    }

    private final List<Pass> passes = new ArrayList<>();
    private int temporaries;

    Value temporary(boolean wide) {
        Value value = Value.rows(temporaries, wide);
        temporaries += wide ? 2 : 1;
        if (temporaries > Wave.TEMPORARIES) {
            throw new IllegalStateException("out of temporary rows");
        }
        return value;
    }

    void add(Pass pass) {
        passes.add(pass);
    }

    /** A source as it is, without modifiers. A lane mask becomes 0 or 1 in each lane. */
    Value read(Instruction instruction, Role role, ValueType type) {
        int code = instruction.get(role);
        boolean wide = instruction.dwords(role) > 1;
        if (Operands.isVector(code)) {
            return Value.rows(code, wide);
        }
        ScalarOperand operand = ScalarOperand.of(instruction, role, type);
        if (type == ValueType.LANE_MASK) {
            return spreadMask(operand);
        }
        if (operand.isConstant()) {
            return Value.constant(operand.constantValue(), wide);
        }
        Value copy = temporary(wide);
        add((wave, lanes) -> {
            long bits = operand.read(wave);
            Arrays.fill(copy.low(wave.vector), (int) bits);
            if (wide) {
                Arrays.fill(copy.high(wave.vector), (int) (bits >>> 32));
            }
        });
        return copy;
    }

    private Value spreadMask(ScalarOperand mask) {
        Value flags = temporary(false);
        add((wave, lanes) -> {
            long bits = mask.read(wave);
            int[] row = flags.low(wave.vector);
            Arrays.fill(row, 0);
            for (long rest = bits & lanes; rest != 0; rest &= rest - 1) {
                row[Long.numberOfTrailingZeros(rest)] = 1;
            }
        });
        return flags;
    }

    Value map(LaneFunction function, Value a) {
        return compute(function, temporary(a.isWide()), a, Value.ZERO, Value.ZERO);
    }

    /** Writes the active lanes of the result, which may be one of the sources, and returns it. */
    Value compute(LaneFunction function, Value result, Value a, Value b, Value c) {
        add(LaneLoop.of(function, result, a, b, c));
        return result;
    }

    void move(Value result, Value source) {
        compute((a, b, c) -> a, result, source, Value.ZERO, Value.ZERO);
    }

    /** Writes a lane mask, with zero for inactive lanes, and to EXEC too if asked. */
    void computeMask(LaneFunction function, ScalarOperand result, boolean toExec, Value a, Value b, Value c) {
        LaneLoop loop = LaneLoop.of(function, Value.ZERO, a, b, c);
        add((wave, lanes) -> {
            long mask = loop.mask(wave, lanes);
            result.write(wave, mask);
            if (toExec) {
                wave.setMask(Operands.EXEC, mask);
            }
        });
    }

    Pass[] passes() {
        return passes.toArray(new Pass[0]);
    }

    Operation build() {
        if (passes.size() == 1 && passes.get(0) instanceof LaneLoop only) {
            return only;
        }
        Pass[] all = passes();
        return wave -> {
            long lanes = wave.exec();
            for (Pass pass : all) {
                pass.run(wave, lanes);
            }
        };
    }
}
