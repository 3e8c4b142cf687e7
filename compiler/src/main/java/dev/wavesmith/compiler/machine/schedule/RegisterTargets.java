package dev.wavesmith.compiler.machine.schedule;

import dev.wavesmith.isa.Target;

/**
 * What registers cost a function in waves.
 *
 * @param vgprs the most VGPRs that it may have
 * @param agprs likewise
 * @param sharedAgprs the AGPRs that it has, if they come out of the VGPRs' file
 * @param sgprs how many SGPRs cost it nothing
 * @param mostWaves how many waves a SIMD holds if registers are no limit
 */
public record RegisterTargets(Target target, int vgprs, int agprs, int sharedAgprs, int sgprs, int mostWaves) {
    /** How many waves fit with this many VGPRs each. */
    public int wavesWith(int count) {
        int granule = target.vgprAllocationGranule();
        int allocated = (Math.max(count, 1) + sharedAgprs + granule - 1) / granule * granule;
        return Math.max(1, Math.min(mostWaves, target.totalVgprs() / allocated));
    }

    /** The most VGPRs with which this many waves fit. */
    public int vgprsFor(int waves) {
        int share = target.totalVgprs() / waves;
        return Math.min(vgprs, share - share % target.vgprAllocationGranule() - (sharedAgprs + 3 & -4));
    }

    /** About how many of this many registers are lost between tuples. */
    public static int gaps(int count) {
        return count <= 32 ? 1 : count <= 96 ? 2 : 6;
    }

    /** How many values may then be live at once. Where there is little to spare, it hopes for few gaps. */
    public int liveVgprsFor(int waves, int fewest) {
        int all = vgprsFor(waves);
        return all - Math.min(gaps(all), Math.max(1, (all - fewest) / 4));
    }

    public RegisterTargets withVgprs(int count) {
        return new RegisterTargets(target, count, agprs, sharedAgprs, sgprs, mostWaves);
    }

    int forMostWaves() {
        return vgprsFor(mostWaves);
    }
}
