package dev.wavesmith.emulator;

/** The VGPRs of a wave of 32 from v16 on, as {@link TileKernel#execute} takes them. */
final class Registers {
    private int[][] rows = new int[64][32];

    void put(int register, int lane, int index, int width, long value) {
        for (int bit = 0; bit < width; bit++) {
            int place = index * width + bit;
            int[] row = rows[register - 16 + place / 32];
            row[lane] = (row[lane] & ~(1 << place)) | (int) (value >> bit & 1) << place;
        }
    }

    long get(int register, int lane, int index, int width) {
        long value = 0;
        for (int bit = 0; bit < width; bit++) {
            int place = index * width + bit;
            value |= (rows[register - 16 + place / 32][lane] >> place & 1L) << bit;
        }
        return value;
    }

    void execute(String instruction) {
        rows = TileKernel.execute(instruction, rows);
    }
}
