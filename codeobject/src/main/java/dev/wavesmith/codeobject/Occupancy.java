package dev.wavesmith.codeobject;

import dev.wavesmith.codeobject.KernelDescriptor.Field;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Target;

/** How many waves of a kernel fit on one SIMD at once, of how many at most, and what keeps out the rest. */
public record Occupancy(int waves, int mostWaves, Limit limit) {
    /** A resource that waves compete for. */
    public enum Limit {
        NONE(""),
        VGPRS("VGPRs"),
        SGPRS("SGPRs"),
        LDS("LDS"),
        NAMED_BARRIERS("named barriers"),
        WORKGROUP_SIZE("workgroup size");

        private final String label;

        Limit(String label) {
            this.label = label;
        }

        /** The name in reports; empty for none. */
        public String label() {
            return label;
        }
    }

    private static final int SIMDS = 4;
    private static final int NAMED_BARRIER_POOL = 64;
    private static final int MOST_WAVES_BEFORE_GFX10 = 10;

    /** The most SGPRs with which 10, 9, 8 and so on waves fit. */
    private static final int[] SGPR_STEPS_GFX6 = {48, 56, 64, 72, 80};

    private static final int[] SGPR_STEPS_GFX8 = {80, 88, 100};

    /** With workgroups of so many work-items, no LDS beyond the fixed part, and a target of the kernel's wave size. */
    public static Occupancy of(KernelDescriptor descriptor, long sgprs, long workItems, Target target) {
        int most = target.maxWavesPerSimd();
        int granule = target.vgprAllocationGranule();
        long vgprs = ceiling(descriptor.allocatedVgprs(target), granule) * granule;
        return new Occupancy(most, most, Limit.NONE)
                .limitedTo(target.totalVgprs() / vgprs, Limit.VGPRS)
                .limitedTo(wavesBySgprs(target, sgprs), Limit.SGPRS)
                .limitedByWorkgroups(
                        Integer.toUnsignedLong(descriptor.get(Field.GROUP_SEGMENT_FIXED_SIZE)),
                        descriptor.has(Field.WORKGROUP_PROCESSOR_MODE),
                        workItems,
                        target)
                .limitedTo(wavesByBarriers(descriptor.namedBarriers(target), workItems, target), Limit.NAMED_BARRIERS);
    }

    private static long wavesByBarriers(int barriers, long workItems, Target target) {
        long wavesPerGroup = ceiling(Math.min(workItems, 1024), target.waveSize());
        return barriers == 0 ? Long.MAX_VALUE : ceiling(NAMED_BARRIER_POOL / barriers * wavesPerGroup, SIMDS);
    }

    /** How many waves fit if registers are no limit. */
    public static int wavesByWorkgroups(long lds, long workItems, Target target) {
        int most = target.maxWavesPerSimd();
        return new Occupancy(most, most, Limit.NONE)
                .limitedByWorkgroups(lds, !target.cuMode(), workItems, target)
                .waves;
    }

    private Occupancy limitedByWorkgroups(long lds, boolean wantsPairs, long workItems, Target target) {
        long wavesPerGroup = ceiling(Math.min(workItems, 1024), target.waveSize());
        // A workgroup processor is two compute units of two SIMDs each, with their LDS in common.
        boolean paired = target.has(Feature.WGP_MODE) && wantsPairs;
        int simds = target.has(Feature.WGP_MODE) && !paired ? SIMDS / 2 : SIMDS;
        long ldsPerUnit = target.generation() == Generation.GFX6 || paired ? 2L * target.ldsBytes() : target.ldsBytes();
        long groups = mostWaves * (long) simds / wavesPerGroup;
        return limitedTo(ceiling(groups * wavesPerGroup, simds), Limit.WORKGROUP_SIZE)
                .limitedTo(lds == 0 ? mostWaves : ceiling(ldsPerUnit / lds * wavesPerGroup, simds), Limit.LDS);
    }

    private Occupancy limitedTo(long fitting, Limit resource) {
        return fitting < waves ? new Occupancy((int) fitting, mostWaves, resource) : this;
    }

    /** The most SGPRs, the special ones included, with which this many waves fit; the largest int if any number do. */
    public static int mostSgprs(Target target, int waves) {
        int[] steps = sgprSteps(target);
        int step = MOST_WAVES_BEFORE_GFX10 - Math.min(waves, target.maxWavesPerSimd());
        return target.generation().isBefore(Generation.GFX10) && step < steps.length ? steps[step] : Integer.MAX_VALUE;
    }

    private static int wavesBySgprs(Target target, long sgprs) {
        if (target.generation().atLeast(Generation.GFX10)) {
            return target.maxWavesPerSimd();
        }
        int waves = MOST_WAVES_BEFORE_GFX10;
        for (int step : sgprSteps(target)) {
            waves -= sgprs > step ? 1 : 0;
        }
        return waves;
    }

    private static int[] sgprSteps(Target target) {
        return target.generation().atLeast(Generation.GFX8) ? SGPR_STEPS_GFX8 : SGPR_STEPS_GFX6;
    }

    private static long ceiling(long dividend, long divisor) {
        return (dividend + divisor - 1) / divisor;
    }
}
