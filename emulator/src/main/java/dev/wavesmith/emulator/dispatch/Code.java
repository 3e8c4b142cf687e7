package dev.wavesmith.emulator.dispatch;

import dev.wavesmith.emulator.Finding;
import dev.wavesmith.emulator.fusion.Fuser;
import dev.wavesmith.emulator.machine.Fault;
import dev.wavesmith.emulator.machine.Step;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The steps and blocks that are decoded for one value of MODE, banks included. Threads read them without a lock. */
final class Code {
    private static final int PAGE_SHIFT = 10;
    private static final int PAGE_SLOTS = 1 << PAGE_SHIFT;

    /** Fusing a block costs about as much as interpreting it this many times. */
    private static final int COLD_EXECUTIONS = 8192;

    final int mode;
    final int banks;

    /** The property is for tests, which fuse everything or nothing. */
    final int coldExecutions = Integer.getInteger("wavesmith.emulator.fuseAfter", COLD_EXECUTIONS);

    private final Program program;
    private final long start;
    private final long slots;

    /** One slot for each dword, in pages, as a kernel reaches little of a large library. */
    private final @Nullable Page[] pages;

    /** It and what it holds have only final fields, so it is safe to see them without the lock. */
    private static final class Page {
        final @Nullable Step[] steps = new Step[PAGE_SLOTS];
        final @Nullable Block[] blocks = new Block[PAGE_SLOTS];
    }

    Code(Program program, Image image, int mode, int banks) {
        this.program = program;
        this.mode = mode;
        this.banks = banks;
        this.start = image.codeStart;
        this.slots = (image.codeEnd - start) / 4;
        this.pages = new Page[(int) (slots >> PAGE_SHIFT) + 1];
    }

    boolean contains(long address) {
        // The rotation puts a misaligned address out of range too.
        long slot = Long.rotateRight(address - start, 2);
        return slot >= 0 && slot < slots;
    }

    private Page page(long address) {
        if (!contains(address)) {
            String detail = "the wave went on to address 0x" + Long.toHexString(address) + ", where there is no code";
            throw new Fault(Finding.Kind.MEMORY_VIOLATION, Fault.WHOLE_WAVE, detail);
        }
        int index = (int) ((address - start) >> (PAGE_SHIFT + 2));
        Page page = pages[index];
        return page != null ? page : addPage(index);
    }

    private synchronized Page addPage(int index) {
        Page page = pages[index];
        if (page == null) {
            page = new Page();
            pages[index] = page;
        }
        return page;
    }

    private int slot(long address) {
        return (int) (address - start) >> 2 & (PAGE_SLOTS - 1);
    }

    Step step(long address) {
        Step step = page(address).steps[slot(address)];
        return step != null ? step : decode(address);
    }

    private synchronized Step decode(long address) {
        Step step = page(address).steps[slot(address)];
        if (step == null) {
            step = program.decode(address, mode, banks);
            page(address).steps[slot(address)] = step;
        }
        return step;
    }

    Block block(long address) {
        Block block = page(address).blocks[slot(address)];
        return block != null ? block : gather(address);
    }

    private Block gather(long address) {
        List<Step> run = new ArrayList<>();
        long next = address;
        Code following = this;
        Step last;
        do {
            last = following.step(next);
            run.add(last);
            next += last.size();
            following = withBanks(last.banksAfter());
        } while (!last.endsStretch() && run.size() < Block.LONGEST && contains(next));
        Block block = new Block(program.nextBlockId(), this, run, following);
        page(address).blocks[slot(address)] = block;
        return block;
    }

    Code withBanks(int setting) {
        return setting == banks ? this : program.code(mode, setting);
    }

    Fuser fuser(boolean watched) {
        return new Fuser(program.settings(mode), program.budget.ownVgprs, watched ? null : this::peek);
    }

    private @Nullable Step peek(long address, int setting) {
        if (!contains(address)) {
            return null;
        }
        Step step = withBanks(setting).page(address).steps[slot(address)];
        return step != null ? step : program.peek(address, mode, setting);
    }
}
