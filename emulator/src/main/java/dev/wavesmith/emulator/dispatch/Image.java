package dev.wavesmith.emulator.dispatch;

import dev.wavesmith.base.InputException;
import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.codeobject.Elf;
import dev.wavesmith.codeobject.ElfFile;
import dev.wavesmith.codeobject.LineTable;
import dev.wavesmith.emulator.machine.Memory;
import dev.wavesmith.emulator.machine.Region;
import dev.wavesmith.emulator.profile.CodeMap;
import org.jspecify.annotations.Nullable;

/** A code object in the device's memory. */
public final class Image implements CodeMap {
    public final Region region;

    final CodeObject object;
    /** The executable part, as addresses. */
    final long codeStart;

    final long codeEnd;

    private @Nullable LineTable lines;

    public Image(CodeObject object, Memory memory) {
        this.object = object;
        long writableFrom = Long.MAX_VALUE;
        long start = Long.MAX_VALUE;
        long end = 0;
        for (ElfFile.Segment segment : object.elf().segments()) {
            if (segment.type() == Elf.PT_LOAD && (segment.flags() & Elf.PF_W) != 0) {
                writableFrom = Math.min(writableFrom, segment.address());
            }
            if (segment.type() == Elf.PT_LOAD && (segment.flags() & Elf.PF_X) != 0) {
                start = Math.min(start, segment.address());
                end = Math.max(end, segment.address() + segment.memorySize());
            }
        }
        this.region =
                memory.addImage("the code object", writableFrom, object::load).region(0);
        this.codeStart = region.base + (Math.min(start, end) & -4);
        this.codeEnd = region.base + (end & -4);
    }

    @Override
    public long base() {
        return region.base;
    }

    /** The function that holds an address, and the offset in it. */
    String symbolAt(long address) {
        ElfFile.Symbol function = functionAt(address);
        return function == null
                ? ""
                : function.name() + "+0x" + Long.toHexString(address - region.base - function.value());
    }

    @Override
    public ElfFile.@Nullable Symbol functionAt(long address) {
        long offset = address - region.base;
        ElfFile.Symbol best = null;
        for (ElfFile.Symbol symbol : object.elf().symbols()) {
            boolean isCode = symbol.type() == Elf.STT_FUNC || symbol.type() == Elf.STT_AMDGPU_HSA_KERNEL;
            if (isCode
                    && symbol.isInSection()
                    && symbol.value() <= offset
                    && (best == null || symbol.value() > best.value())) {
                best = symbol;
            }
        }
        return best;
    }

    /** {@code file:line:column}, or the empty string. */
    String sourceLineAt(long address) {
        LineTable.Line line = lineAt(address);
        return line == null ? "" : line.file() + ":" + line.number() + ":" + line.column();
    }

    @Override
    public synchronized LineTable.@Nullable Line lineAt(long address) {
        if (lines == null) {
            try {
                lines = new LineTable(object.elf());
            } catch (InputException unreadable) {
                // The fault that is being described matters more than damaged debug information.
                return null;
            }
        }
        return lines.inProgramAt(address - region.base);
    }
}
