package dev.wavesmith.compiler.abi;

import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.compiler.target.UnsupportedException;
import dev.wavesmith.ir.CallingConvention;
import dev.wavesmith.ir.IrArgument;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.Uses;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Operands;
import org.jspecify.annotations.Nullable;

/**
 * The registers of a shader's arguments: SGPRs for those marked {@code inreg} and VGPRs for the rest, in order. A pixel
 * shader's first sixteen VGPR arguments stand for the hardware's inputs, which take no room unless they are asked for.
 */
public final class ShaderInputs {
    /** Gives the lanes of a pixel shader that are no helpers. A shader that calls it runs in whole-quad mode. */
    public static final String ENTER_WHOLE_QUADS = "llvm.amdgcn.enter.whole.quads";

    /** Leaves only the lanes active in which its argument is set. */
    public static final String KEEP_LANES = "llvm.amdgcn.keep.lanes";

    /** The SGPRs above these may be needed to spill. */
    public static final int MOST_SGPRS = 44;

    public static final int MOST_VGPRS = 136;
    private static final int PIXEL_INPUTS = 16;
    private static final int PERSPECTIVE_WEIGHTS = 0xf;
    private static final int ALL_WEIGHTS = 0x7f;
    private static final int POSITION_W = 1 << 11;

    private final Machine machine;
    private final IrFunction function;
    private final int[] firstRegisters;
    private int sgprs;
    private int vgprs;
    private int allocatedInputs;
    private int enabledInputs;
    private boolean runsInWholeQuads;
    private @Nullable IrInstruction initialExec;
    private @Nullable IrInstruction wholeWaveStart;

    ShaderInputs(IrFunction function, Machine machine) {
        this.machine = machine;
        this.function = function;
        firstRegisters = new int[function.argumentCount()];
        sgprs = machine.isMesa() ? 2 : 0;
        if (isChained()) {
            requireChains(machine);
            vgprs = CallConvention.FIRST_CHAINED_VGPR;
        }
        if (function.convention() == CallingConvention.AMDGPU_PS) {
            choosePixelInputs();
        }
        for (int i = 0; i < firstRegisters.length; i++) {
            IrArgument argument = function.argument(i);
            if (argument.attributes().has("inreg")) {
                firstRegisters[i] = Operands.sgpr(sgprs);
                sgprs += dwords(argument.type());
            } else if (firstRegisters[i] != Operands.OFF) {
                firstRegisters[i] = Operands.vgpr(vgprs);
                vgprs += dwords(argument.type());
            }
        }
        if (sgprs > MOST_SGPRS || vgprs > MOST_VGPRS) {
            throw new UnsupportedException("a shader with arguments in " + sgprs + " SGPRs and " + vgprs + " VGPRs");
        }
        for (IrInstruction instruction : function.entry()) {
            String intrinsic = instruction.opcode() == IrOpcode.CALL ? instruction.intrinsic() : null;
            wholeWaveStart = "llvm.amdgcn.init.whole.wave".equals(intrinsic) ? instruction : wholeWaveStart;
            runsInWholeQuads |= ENTER_WHOLE_QUADS.equals(intrinsic);
            initialExec =
                    intrinsic != null && intrinsic.startsWith("llvm.amdgcn.init.exec") ? instruction : initialExec;
        }
    }

    /** Older processors would have to hand a scratch descriptor along the chain. */
    public static void requireChains(Machine machine) {
        if (!machine.isAtLeast(Generation.GFX11) || machine.isMesa()) {
            throw new UnsupportedException("a chain of shaders before gfx11, or under Mesa,");
        }
    }

    public boolean isChained() {
        return CallConvention.isChained(function.convention());
    }

    /** The call that turns on every lane from the start, if there is one. */
    public @Nullable IrInstruction wholeWaveStart() {
        return wholeWaveStart;
    }

    private int dwords(IrType type) {
        if (type.isStruct()) {
            int sum = 0;
            for (int i = 0; i < type.count(); i++) {
                sum += dwords(type.member(i));
            }
            return sum;
        }
        boolean isPacked = type.isVector() && type.scalarBits() == 16 && machine.has(Feature.INSTS_16_BIT);
        if (type.isArray() || type.isVector() && !isPacked) {
            return (int) Math.min(type.longCount() * dwords(type.element()), 1 << 16);
        }
        return (int) (type.bits() + 31) / 32;
    }

    /** The hardware hangs unless some pair of weights is enabled, and a perspective one if W is. */
    private static boolean lacksWeights(int inputs) {
        return (inputs & ((inputs & POSITION_W) != 0 ? PERSPECTIVE_WEIGHTS : ALL_WEIGHTS)) == 0;
    }

    private void choosePixelInputs() {
        allocatedInputs = (int) function.attributes().integer("InitialPSInputAddr", 0);
        Uses uses = new Uses(function);
        for (int i = 0, input = 0; i < firstRegisters.length && input < PIXEL_INPUTS; i++) {
            IrArgument argument = function.argument(i);
            if (argument.attributes().has("inreg")) {
                continue;
            }
            if (argument.type().isAggregate()) {
                throw new UnsupportedException("an aggregate as an input of a pixel shader");
            }
            int bit = 1 << input++;
            enabledInputs |= uses.count(argument) > 0 ? bit : 0;
            allocatedInputs |= enabledInputs;
            firstRegisters[i] = (allocatedInputs & bit) == 0 ? Operands.OFF : 0;
        }
        if (lacksWeights(allocatedInputs)) {
            vgprs = 2;
            allocatedInputs |= 1;
            enabledInputs |= 1;
        }
        if (machine.isPal() && lacksWeights(enabledInputs)) {
            enabledInputs |= Integer.lowestOneBit(allocatedInputs);
        }
    }

    /** The operand code of an argument's first register, or OFF if it has none. */
    public int register(int argument) {
        return firstRegisters[argument];
    }

    int sgprs() {
        return sgprs;
    }

    public int vgprs() {
        return vgprs;
    }

    /** For SPI_PS_INPUT_ADDR. */
    public int allocatedInputs() {
        return allocatedInputs;
    }

    /** For SPI_PS_INPUT_ENA. */
    public int enabledInputs() {
        return enabledInputs;
    }

    public boolean runsInWholeQuads() {
        return runsInWholeQuads;
    }

    /** The call that says which lanes are active from the start, if there is one. */
    public @Nullable IrInstruction initialExec() {
        return initialExec;
    }

    /** From gfx9 on, these stages also run the one before them, and start with eight SGPRs of the system's. */
    public boolean isMerged() {
        CallingConvention stage = function.convention();
        return machine.isAtLeast(Generation.GFX9)
                && (stage == CallingConvention.AMDGPU_GS || stage == CallingConvention.AMDGPU_HS);
    }
}
