package dev.wavesmith.emulator.dispatch;

import dev.wavesmith.emulator.Finding;
import dev.wavesmith.emulator.machine.Fault;
import dev.wavesmith.emulator.machine.Step;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The steps and blocks that are decoded for one value of the MODE register. Threads read them without a lock. */
final class Code {
    final int mode;

    private final Program program;
    private final long start;
    // One slot for each dword. What they hold has only final fields, so it is safe to see it without the lock.
    private final @Nullable Step[] steps;
    private final @Nullable Block[] blocks;

    Code(Program program, Image image, int mode) {
        this.program = program;
        this.mode = mode;
        this.start = image.codeStart;
        this.steps = new Step[(int) ((image.codeEnd - start) / 4)];
        this.blocks = new Block[steps.length];
    }

    boolean contains(long address) {
        // The rotation puts a misaligned address out of range too.
        long slot = Long.rotateRight(address - start, 2);
        return slot >= 0 && slot < steps.length;
    }

    private int slot(long address) {
        if (!contains(address)) {
            String detail = "the wave went on to address 0x" + Long.toHexString(address) + ", where there is no code";
            throw new Fault(Finding.Kind.MEMORY_VIOLATION, Fault.WHOLE_WAVE, detail);
        }
        return (int) ((address - start) >> 2);
    }

    Step step(long address) {
        Step step = steps[slot(address)];
        return step != null ? step : decode(address);
    }

    private synchronized Step decode(long address) {
        Step step = steps[slot(address)];
        if (step == null) {
            step = program.decode(address, mode);
            steps[slot(address)] = step;
        }
        return step;
    }

    Block block(long address) {
        Block block = blocks[slot(address)];
        return block != null ? block : gather(address);
    }

    private Block gather(long address) {
        List<Step> run = new ArrayList<>();
        long next = address;
        do {
            run.add(step(next));
            next += run.get(run.size() - 1).size();
        } while (!Block.endsWith(run.get(run.size() - 1)) && run.size() < Block.LONGEST && contains(next));
        Block block = new Block(run);
        blocks[slot(address)] = block;
        return block;
    }
}
