package dev.wavesmith.compiler.abi;

import dev.wavesmith.compiler.target.UnsupportedException;
import dev.wavesmith.ir.CallingConvention;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.MetadataNode;
import dev.wavesmith.isa.Target;

/** What a function's attributes say about how it is launched and how its floats behave. */
public final class FunctionModes {
    private static final int LARGEST_WORKGROUP = 1024;
    private static final int FLUSH_NOTHING = 3;

    private final IrFunction function;
    private final int singleDenormals;
    private final int otherDenormals;
    private final int largestWorkgroup;
    private final int fewestWaves;

    public FunctionModes(IrFunction function) {
        this.function = function;
        otherDenormals = denormalMode("denormal-fp-math", FLUSH_NOTHING);
        singleDenormals = denormalMode("denormal-fp-math-f32", otherDenormals);
        largestWorkgroup = listedNumber("amdgpu-flat-work-group-size", 1, LARGEST_WORKGROUP);
        fewestWaves = listedNumber("amdgpu-waves-per-eu", 0, 1);
        if (largestWorkgroup < 1 || largestWorkgroup > LARGEST_WORKGROUP) {
            throw new UnsupportedException("a workgroup of " + largestWorkgroup + " work-items");
        }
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

    public boolean keepsSingleDenormals() {
        return singleDenormals != 0;
    }

    public boolean ieeeMode() {
        String stated = function.attributes().value("amdgpu-ieee");
        CallingConvention convention = function.convention();
        return stated != null ? !stated.equals("false") : convention.isKernel() || !convention.isEntryPoint();
    }

    public boolean dx10Clamp() {
        return !"false".equals(function.attributes().value("amdgpu-dx10-clamp"));
    }

    public int largestWorkgroup() {
        return largestWorkgroup;
    }

    public int largestWorkitemId(int dimension) {
        MetadataNode required = function.metadata("reqd_work_group_size");
        return (int) (required == null ? largestWorkgroup : required.integer(dimension, largestWorkgroup)) - 1;
    }

    /** The most vector registers that a wave may have if its whole workgroup is to fit, or as many waves as asked for. */
    public int vectorRegisterBudget(Target target) {
        return vectorRegisterBudget(target, largestWorkgroup, fewestWaves);
    }

    /** The most with which the workgroup can start at all. The number of waves is only a wish, which callees and spills may defeat. */
    public int vectorRegisterLimit(Target target) {
        return vectorRegisterBudget(target, largestWorkgroup, 1);
    }

    /** The budget of a function without attributes, which is what code from elsewhere is taken to have. */
    public static int defaultVectorRegisterBudget(Target target) {
        return vectorRegisterBudget(target, LARGEST_WORKGROUP, 1);
    }

    private static int vectorRegisterBudget(Target target, int largestWorkgroup, int fewestWaves) {
        int simds = target.generation().major() >= 10 && target.cuMode() ? 2 : 4;
        int wavesPerSimd = (largestWorkgroup - 1) / (simds * target.waveSize()) + 1;
        int wished = Math.min(fewestWaves, target.maxWavesPerSimd());
        int share = target.totalVgprs() / Math.max(wavesPerSimd, wished);
        return Math.min(share - share % target.vgprAllocationGranule(), target.addressableVgprs());
    }
}
