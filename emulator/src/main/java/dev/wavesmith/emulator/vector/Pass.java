package dev.wavesmith.emulator.vector;

import dev.wavesmith.emulator.machine.ScalarOperand;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.isa.Operands;
import java.util.Arrays;
import java.util.List;

/**
 * One loop over the active lanes. The kinds here are data: the interpreter runs them, and they can be read and compiled.
 * Any other pass can only be run.
 */
public interface Pass {
    void run(Wave wave, long lanes);

    /** Gives every lane a scalar's value. */
    record Broadcast(Value result, ScalarOperand source) implements Pass {
        @Override
        public void run(Wave wave, long lanes) {
            long bits = source.read(wave);
            Arrays.fill(result.low(wave.vector), (int) bits);
            if (result.isWide()) {
                Arrays.fill(result.high(wave.vector), (int) (bits >>> 32));
            }
        }
    }

    /** Gives each lane its bit of a mask. */
    record Spread(Value result, ScalarOperand mask) implements Pass {
        @Override
        public void run(Wave wave, long lanes) {
            long bits = mask.read(wave);
            int[] row = result.low(wave.vector);
            if ((bits & lanes) == 0) {
                Arrays.fill(row, 0);
                return;
            }
            for (int lane = 0; lane < row.length; lane++) {
                row[lane] = (int) (bits >>> lane) & 1;
            }
        }
    }

    /** Applies a function in each lane. The result may be one of the sources. */
    interface Compute extends Pass {
        LaneFunction function();

        Value result();

        /** Always three. */
        List<Value> sources();
    }

    /**
     * Writes a mask of bit 0 of each lane's result, with zero for inactive lanes.
     *
     * @param test its result is not written
     * @param toExec whether EXEC gets the mask too
     */
    record Collect(LaneLoop test, ScalarOperand result, boolean toExec) implements Pass {
        @Override
        public void run(Wave wave, long lanes) {
            deliver(wave, test.mask(wave, lanes));
        }

        public void deliver(Wave wave, long mask) {
            result.write(wave, mask);
            if (toExec) {
                wave.setMask(Operands.EXEC, mask);
            }
        }
    }
}
