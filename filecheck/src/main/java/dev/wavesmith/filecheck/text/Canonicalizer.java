package dev.wavesmith.filecheck.text;

/** Copies text while it drops the CR of each CRLF and squeezes runs of blanks. It sees every byte of every input. */
final class Canonicalizer {
    /** Short calls get the loop compiled early, and as a whole method rather than on the stack. */
    private static final int CHUNK = 512;

    private final byte[] from;
    private final byte[] to;

    /** What each byte becomes, with bit 8 set for a blank that may be squeezed. */
    private final short[] translation = new short[256];

    private int size;
    private int afterBlank;

    Canonicalizer(byte[] from, byte[] to, boolean keepBlanks) {
        this.from = from;
        this.to = to;
        for (int c = 0; c < translation.length; c++) {
            translation[c] = (short) (!keepBlanks && Ascii.isBlank(c) ? 0x100 | ' ' : c);
        }
    }

    /** Returns the length of the result. */
    int run() {
        for (int start = 0; start < from.length; start += Math.min(CHUNK, from.length - start)) {
            copy(start, start + Math.min(CHUNK, from.length - start));
        }
        return size;
    }

    private void copy(int start, int end) {
        int written = size;
        int previous = afterBlank;
        for (int at = start; at < end; at++) {
            int entry = translation[from[at] & 0xff];
            if (entry == '\r' && at + 1 < from.length && from[at + 1] == '\n') {
                continue;
            }
            // Blanks come at no predictable place, so they are dropped by arithmetic rather than by a branch.
            int blank = entry >> 8;
            to[written] = (byte) entry;
            written += 1 - (blank & previous);
            previous = blank;
        }
        size = written;
        afterBlank = previous;
    }
}
