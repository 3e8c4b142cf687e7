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

    /** A function of three 32-bit values. It is an operation too, which saves a call for most instructions. */
    private record NarrowPass(LaneLoops loops, LaneFunction function, Value result, Value a, Value b, Value c)
            implements Pass, Operation {
        @Override
        public void execute(Wave wave) {
            run(wave, wave.exec());
        }

        @Override
        public void run(Wave wave, long lanes) {
            int[][] rows = wave.vector;
            if (lanes == wave.allLanes) {
                loops.all(function, result.low(rows), a.low(rows), b.low(rows), c.low(rows));
            } else {
                loops.some(function, lanes, result.low(rows), a.low(rows), b.low(rows), c.low(rows));
            }
        }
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

    Value spreadMask(ScalarOperand mask) {
        Value flags = temporary(false);
        add((wave, lanes) -> {
            long bits = mask.read(wave);
            int[] row = flags.low(wave.vector);
            for (int i = 0; i < row.length; i++) {
                row[i] = (int) (bits >>> i) & 1;
            }
        });
        return flags;
    }

    Value map(LaneFunction function, Value a) {
        return compute(function, temporary(a.isWide()), a, Value.ZERO, Value.ZERO);
    }

    /** Writes the active lanes of the result, which may be one of the sources, and returns it. */
    Value compute(LaneFunction function, Value result, Value a, Value b, Value c) {
        LaneLoops loops = LaneLoops.of(function);
        if (result.isWide() || a.isWide() || b.isWide() || c.isWide()) {
            add((wave, lanes) -> loops.wide(function, lanes, wave.vector, result, a, b, c));
        } else {
            add(new NarrowPass(loops, function, result, a, b, c));
        }
        return result;
    }

    void move(Value result, Value source) {
        compute((a, b, c) -> a, result, source, Value.ZERO, Value.ZERO);
    }

    /** Writes a lane mask, with zero for inactive lanes, and to EXEC too if asked. */
    void computeMask(LaneFunction function, ScalarOperand result, boolean toExec, Value a, Value b, Value c) {
        LaneLoops loops = LaneLoops.of(function);
        boolean wide = a.isWide() || b.isWide() || c.isWide();
        add((wave, lanes) -> {
            int[][] rows = wave.vector;
            long mask = wide
                    ? loops.wideMask(function, lanes, rows, a, b, c)
                    : loops.mask(function, wave.lanes, a.low(rows), b.low(rows), c.low(rows)) & lanes;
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
        if (passes.size() == 1 && passes.get(0) instanceof NarrowPass only) {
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
