package dev.wavesmith.compiler.abi;

import dev.wavesmith.codeobject.Occupancy;
import dev.wavesmith.compiler.target.UnsupportedException;
import dev.wavesmith.ir.Attributes;
import dev.wavesmith.ir.CallingConvention;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.MetadataNode;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Target;

/** What a function's attributes say about how it is launched and how its floats behave. */
public final class FunctionModes {
    public static final int FLUSH_NOTHING = 3;

    /** Bits 4 and 5 of MODE, as {@code s_getreg_b32} and {@code s_setreg_b32} name them. */
    public static final int SINGLE_DENORMAL_FIELD = 1 | 4 << 6 | 1 << 11;

    private static final int LARGEST_WORKGROUP = 1024;
    private static final int LARGEST_WAVE = 64;

    private final IrFunction function;
    private final int singleDenormals;
    private final int otherDenormals;
    private final int largestWorkgroup;
    private final int fewestWaves;
    private final int mostWaves;
    private final int reservedLdsBytes;
    private final int wishedVgprs;
    private final int wishedSgprs;

    private final int smallestWorkgroup;
    private int grantedVectorRegisters;
    private boolean hasDynamicDenormals;

    public FunctionModes(IrFunction function) {
        this.function = function;
        otherDenormals = denormalMode("denormal-fp-math", FLUSH_NOTHING);
        singleDenormals = denormalMode("denormal-fp-math-f32", otherDenormals);
        hasDynamicDenormals = isDynamic("denormal-fp-math") || isDynamic("denormal-fp-math-f32");
        largestWorkgroup =
                listedNumber("amdgpu-flat-work-group-size", 1, isGraphicsStage() ? LARGEST_WAVE : LARGEST_WORKGROUP);
        fewestWaves = listedNumber("amdgpu-waves-per-eu", 0, 1);
        mostWaves = listedNumber("amdgpu-waves-per-eu", 1, 0);
        reservedLdsBytes = Math.max(0, listedNumber("amdgpu-lds-size", 0, 0));
        wishedVgprs = listedNumber("amdgpu-num-vgpr", 0, 0);
        wishedSgprs = listedNumber("amdgpu-num-sgpr", 0, 0);
        smallestWorkgroup = listedNumber("amdgpu-flat-work-group-size", 0, 1);
        if (largestWorkgroup < 1 || largestWorkgroup > LARGEST_WORKGROUP) {
            throw new UnsupportedException("a workgroup of " + largestWorkgroup + " work-items");
        }
        if (growsVectorRegisters()
                && !function.isDeclaration()
                && function.convention() != CallingConvention.AMDGPU_GFX) {
            throw new UnsupportedException("amdgpu-dynamic-vgpr-block-size outside an amdgpu_gfx function");
        }
    }

    private boolean isGraphicsStage() {
        CallingConvention convention = function.convention();
        return convention.isShader() && convention != CallingConvention.AMDGPU_CS;
    }

    /** Whether it runs in a wave that allocates its VGPRs as it goes. */
    public boolean growsVectorRegisters() {
        return function.attributes().integer("amdgpu-dynamic-vgpr-block-size", 0) != 0;
    }

    /** Whether the waves of a workgroup may run on different compute units. */
    public static boolean splitsWorkgroups(IrFunction function) {
        String features = function.attributes().value("target-features");
        return features != null && features.lastIndexOf("+tgsplit") > features.lastIndexOf("-tgsplit");
    }

    /** The attribute is "results,inputs"; the hardware's field has bit 0 to keep inputs and bit 1 to keep results. */
    private int denormalMode(String attribute, int fallback) {
        String value = function.attributes().value(attribute);
        if (value == null) {
            return fallback;
        }
        int comma = value.indexOf(',');
        return (value.startsWith("preserve-sign") ? 0 : 2) | (value.startsWith("preserve-sign", comma + 1) ? 0 : 1);
    }

    private boolean isDynamic(String attribute) {
        String value = function.attributes().value(attribute);
        return value != null && value.contains("dynamic");
    }

    private int listedNumber(String attribute, int index, int fallback) {
        String value = function.attributes().value(attribute);
        if (value == null) {
            return fallback;
        }
        String[] numbers = value.split(",", -1);
        try {
            return index < numbers.length ? Integer.parseInt(numbers[index].strip()) : fallback;
        } catch (NumberFormatException e) {
            throw new UnsupportedException("the value \"" + value + "\" of " + attribute);
        }
    }

    public int singleDenormalMode() {
        return singleDenormals;
    }

    /** For half and double precision. */
    public int otherDenormalMode() {
        return otherDenormals;
    }

    /** Whether some part of the denormal mode is the caller's, and so known only at run time. */
    public boolean hasDynamicDenormals() {
        return hasDynamicDenormals;
    }

    /** Makes the mode dynamic unless the function states one, and says whether that changed it. */
    boolean inheritDenormals() {
        Attributes attributes = function.attributes();
        boolean changes =
                !hasDynamicDenormals && !attributes.has("denormal-fp-math") && !attributes.has("denormal-fp-math-f32");
        hasDynamicDenormals |= changes;
        return changes;
    }

    public boolean mayFlushSingleDenormals() {
        return singleDenormals != FLUSH_NOTHING || hasDynamicDenormals;
    }

    public boolean keepsSingleDenormals() {
        return singleDenormals != 0;
    }

    public boolean ieeeMode() {
        String stated = function.attributes().value("amdgpu-ieee");
        CallingConvention convention = function.convention();
        return stated != null ? !stated.equals("false") : convention.isKernel() || !convention.isEntryPoint();
    }

    int reservedLdsBytes() {
        return reservedLdsBytes;
    }

    public boolean dx10Clamp() {
        return !"false".equals(function.attributes().value("amdgpu-dx10-clamp"));
    }

    /** How many waves on a SIMD are worth saving registers for. */
    public int mostWaves(Target target) {
        return mostWaves > 0 ? Math.min(mostWaves, target.maxWavesPerSimd()) : target.maxWavesPerSimd();
    }

    public int largestWorkgroup() {
        return largestWorkgroup;
    }

    /** The size that the function must be able to run with, whatever registers it turns out to need. */
    public int smallestWorkgroup() {
        MetadataNode required = function.metadata("reqd_work_group_size");
        long items = required == null
                ? smallestWorkgroup
                : required.integer(0, 1) * required.integer(1, 1) * required.integer(2, 1);
        return (int) Math.max(1, Math.min(items, largestWorkgroup));
    }

    public int largestWorkitemId(int dimension) {
        MetadataNode required = function.metadata("reqd_work_group_size");
        return (int) (required == null ? largestWorkgroup : required.integer(dimension, largestWorkgroup)) - 1;
    }

    /** The vector registers that the allocator may use: what {@link RegisterBudgets} granted, or else {@link #statedVectorBudget}. */
    public int vectorRegisterBudget(Target target) {
        return grantedVectorRegisters > 0 ? grantedVectorRegisters : statedVectorBudget(target);
    }

    void grantVectorRegisters(int count) {
        grantedVectorRegisters = count;
    }

    /** The most vector registers that a wave may have if its whole workgroup is to fit, or as few as its attributes wish for. */
    public int statedVectorBudget(Target target) {
        int budget = vectorRegisterBudget(target, largestWorkgroup, fewestWaves);
        // The attribute counts VGPRs, and where AGPRs share their file it stands for as many of those.
        int wished = Math.min(wishedVgprs, budget) * (target.has(Feature.GFX90A_INSTS) ? 2 : 1);
        return wished <= 0 ? budget : Math.min(budget, wished);
    }

    /** The most VGPRs, and the most AGPRs, for a function that has to have both. */
    public int budgetOfEachKind() {
        return wishedVgprs > 0 ? wishedVgprs : Integer.MAX_VALUE;
    }

    /** The most SGPRs, the special ones included, that its attributes wish for. */
    public int scalarRegisterBudget(Target target) {
        return Math.min(wishedSgprs > 0 ? wishedSgprs : Integer.MAX_VALUE, Occupancy.mostSgprs(target, fewestWaves));
    }

    boolean statesVectorBudget() {
        Attributes attributes = function.attributes();
        return attributes.has("amdgpu-waves-per-eu") || attributes.has("amdgpu-num-vgpr");
    }

    /** The largest workgroup, up to the stated one, that can start with this many vector registers in each wave; 0 if none. */
    public int largestWorkgroupWith(int vectorRegisters, Target target) {
        int items = largestWorkgroup;
        while (items > 0 && vectorRegisterBudget(target, items, 1) < vectorRegisters) {
            items = (items - 1) / target.waveSize() * target.waveSize();
        }
        return items;
    }

    /** The budget of a function without attributes, which is what code from elsewhere is taken to have. */
    public static int defaultVectorRegisterBudget(Target target) {
        return vectorRegisterBudget(target, LARGEST_WORKGROUP, 1);
    }

    private static int vectorRegisterBudget(Target target, int largestWorkgroup, int fewestWaves) {
        int simds = target.has(Feature.WGP_MODE) && target.cuMode() ? 2 : 4;
        int wavesPerSimd = (largestWorkgroup - 1) / (simds * target.waveSize()) + 1;
        int wished = Math.min(fewestWaves, target.maxWavesPerSimd());
        int share = target.totalVgprs() / Math.max(wavesPerSimd, wished);
        return Math.min(share - share % target.vgprAllocationGranule(), target.addressableVgprs());
    }
}
