package dev.wavesmith.emulator;

import dev.wavesmith.codeobject.LineTable;
import org.jspecify.annotations.Nullable;

/** Source lines for code that has no line table, such as assembly that the caller built. */
public interface SourceLines {
    SourceLines NONE = address -> null;

    /** The address is as a disassembly shows it. */
    LineTable.@Nullable Line at(long address);
}
