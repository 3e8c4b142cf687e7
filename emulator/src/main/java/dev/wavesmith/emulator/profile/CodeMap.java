package dev.wavesmith.emulator.profile;

import dev.wavesmith.codeobject.ElfFile;
import dev.wavesmith.codeobject.LineTable;
import org.jspecify.annotations.Nullable;

/** What is known of the addresses of loaded code. */
public interface CodeMap {
    /** What the device's addresses have more than those of the code object. */
    long base();

    /** The last function that starts at or before an address. */
    ElfFile.@Nullable Symbol functionAt(long address);

    LineTable.@Nullable Line lineAt(long address);
}
