package dev.wavesmith.compiler.abi;

import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.ir.IrFunction;
import org.jspecify.annotations.Nullable;

/**
 * How one function fits into its module and is entered.
 *
 * @param kernelInputs null unless it is a kernel
 */
public record Signature(
        FunctionUse use,
        Machine machine,
        CallGraph callGraph,
        FunctionModes modes,
        LdsLayout lds,
        @Nullable KernelInputs kernelInputs) {
    public IrFunction function() {
        return use.function;
    }

    public boolean isShader() {
        return kernelInputs != null && kernelInputs.shader() != null;
    }

    /** Whether the hardware starts it, as it does a shader too. */
    public boolean isKernel() {
        return kernelInputs != null;
    }
}
