package dev.wavesmith.codeobject.link;

import dev.wavesmith.codeobject.ElfFile;

/** Counts the zeros that a link writes, since one field of a header can ask for many. */
final class Padding {
    private static final int LARGEST = 1 << 28;

    private long left = LARGEST;

    void take(long count, ElfFile blamed, String section) {
        if (count > left) {
            throw blamed.error("with section " + section + ", padding comes to more than " + (LARGEST >> 20) + " MiB");
        }
        left -= count;
    }
}
