package dev.wavesmith.emulator.vector;

import dev.wavesmith.emulator.machine.Operation;
import dev.wavesmith.emulator.machine.ScalarOperand;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.ValueType;
import java.util.ArrayList;
import java.util.List;

/**
 * Builds a vector instruction out of passes over the lanes. A plain instruction is one pass; each scalar source and
 * each modifier adds one, through a temporary row.
 */
final class Pipeline {
    private static final class Sequence implements LaneOperation {
        private final Pass[] all;

        Sequence(Pass[] all) {
            this.all = all;
        }

        @Override
        public List<Pass> passes() {
            return List.of(all);
        }

        @Override
        public void execute(Wave wave) {
            long lanes = wave.exec();
            for (Pass pass : all) {
                // Tests for the commonest classes are cheaper than a call through the interface.
                if (pass instanceof LaneLoop loop) {
                    loop.run(wave, lanes);
                } else if (pass instanceof Pass.Broadcast broadcast) {
                    broadcast.run(wave, lanes);
                } else {
                    pass.run(wave, lanes);
                }
            }
        }
    }

    /** Hides passes that are not all data. */
    private record Opaque(Sequence sequence) implements Operation {
        @Override
        public void execute(Wave wave) {
            sequence.execute(wave);
        }
    }

    private final List<Pass> passes = new ArrayList<>();
    private int temporaries;
    private boolean isData = true;

    Value temporary(boolean wide) {
        Value value = Value.rows(temporaries, wide);
        temporaries += wide ? 2 : 1;
        if (temporaries > Wave.TEMPORARIES) {
            throw new IllegalStateException("out of temporary rows");
        }
        return value;
    }

    /** Adds a pass that can only be run. */
    void add(Pass pass) {
        isData = false;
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
            return laneBits(operand);
        }
        if (operand.isConstant()) {
            return Value.constant(operand.constantValue(), wide);
        }
        Value copy = temporary(wide);
        passes.add(new Pass.Broadcast(copy, operand));
        return copy;
    }

    /** Each lane's bit of a mask. */
    Value laneBits(ScalarOperand mask) {
        Value flags = temporary(false);
        passes.add(new Pass.Spread(flags, mask));
        return flags;
    }

    Value map(LaneFunction function, Value a) {
        return compute(function, temporary(a.isWide()), a, Value.ZERO, Value.ZERO);
    }

    /** Writes the active lanes of the result, which may be one of the sources, and returns it. */
    Value compute(LaneFunction function, Value result, Value a, Value b, Value c) {
        passes.add(new LaneLoop(function, result, a, b, c));
        return result;
    }

    void move(Value result, Value source) {
        compute(LaneFunction.FIRST, result, source, Value.ZERO, Value.ZERO);
    }

    /** Writes a lane mask, with zero for inactive lanes, and to EXEC too if asked. */
    void computeMask(LaneFunction function, ScalarOperand result, boolean toExec, Value a, Value b, Value c) {
        passes.add(new Pass.Collect(new LaneLoop(function, Value.ZERO, a, b, c), result, toExec));
    }

    Pass[] passes() {
        return passes.toArray(new Pass[0]);
    }

    Operation build() {
        if (passes.size() == 1 && passes.get(0) instanceof LaneLoop only) {
            return only;
        }
        Sequence sequence = new Sequence(passes());
        return isData ? sequence : new Opaque(sequence);
    }
}
