package dev.wavesmith.isa.tables;

/** A run of an instruction's bits, {@code [high:low]}, that holds the bits of a value from {@code shift} up. */
record Piece(int position, int width, int shift, boolean inverted) {
    static boolean isOne(String word) {
        return word.startsWith("[") || word.startsWith("~[");
    }

    static Piece parse(String word) {
        int close = word.indexOf(']');
        String[] ends = word.substring(word.indexOf('[') + 1, close).split(":", -1);
        int low = Integer.parseInt(ends[ends.length - 1]);
        int shift = close + 1 < word.length() ? Integer.parseInt(word.substring(close + 2)) : 0;
        return new Piece(low, Integer.parseInt(ends[0]) - low + 1, shift, word.startsWith("~"));
    }

    /** The bits of the value that this holds. */
    int valueMask() {
        return (int) ((1L << width) - 1) << shift;
    }

    /** Sets this piece's share of a value in an instruction's words; a negative value sets every bit. */
    void write(int[] words, int value) {
        for (int bit = 0; bit < width; bit++) {
            if (value < 0 || (value >> (shift + bit) & 1) != 0) {
                words[(position + bit) / 32] |= 1 << (position + bit) % 32;
            }
        }
    }
}
