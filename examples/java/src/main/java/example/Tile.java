package example;

import dev.wavesmith.api.GpuTarget;
import java.util.ArrayList;
import java.util.List;

/** The part of C that a workgroup computes, how much of K it takes in a round, and how its waves share the part. */
public record Tile(int rows, int columns, int depth, int wavesDown, int wavesAcross) {
    /** The halves that a work-item copies at once. */
    static final int RUN = 8;

    /** The shapes in which the work-items copy whole runs, and a wave has at most 64 by 64 sums. */
    public static List<Tile> candidates(GpuTarget target) {
        List<Tile> all = new ArrayList<>();
        for (int rows = 32; rows <= 128; rows *= 2) {
            for (int columns = 32; columns <= 128; columns *= 2) {
                for (int depth = 32; depth <= 64; depth *= 2) {
                    for (int waves = 0; waves < 4; waves++) {
                        all.add(new Tile(rows, columns, depth, 1 + waves / 2, 1 + waves % 2));
                    }
                }
            }
        }
        all.removeIf(tile -> Math.min(tile.rows, tile.columns) * tile.depth < RUN * tile.workItems(target)
                || Math.max(tile.waveRows(), tile.waveColumns()) > 64);
        return all;
    }

    int workItems(GpuTarget target) {
        return wavesDown * wavesAcross * target.waveSize();
    }

    int waveRows() {
        return rows / wavesDown;
    }

    int waveColumns() {
        return columns / wavesAcross;
    }

    @Override
    public String toString() {
        return rows + "x" + columns + "x" + depth + " by " + wavesDown + "x" + wavesAcross;
    }
}
