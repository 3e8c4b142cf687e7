package dev.wavesmith.compiler.abi;

import dev.wavesmith.ir.IrArgument;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrType;

/** The layout of a kernel's argument segment: the explicit arguments, then the runtime's implicit ones if it reads any. */
public final class KernelArguments {
    /** Offsets among the implicit arguments. The apertures are there only where no register holds them. */
    public static final int PRIVATE_APERTURE = 192;

    public static final int SHARED_APERTURE = 196;
    public static final int QUEUE = 200;

    private static final int IMPLICIT_BYTES = 256;
    private static final int IMPLICIT_ALIGNMENT = 8;

    private final long[] offsets;
    private final long explicitSize;
    private final int implicitSize;
    private final int alignment;

    public KernelArguments(FunctionUse use) {
        IrFunction kernel = use.function;
        offsets = new long[kernel.argumentCount()];
        long end = 0;
        int widest = 4;
        for (int i = 0; i < offsets.length; i++) {
            IrArgument argument = kernel.argument(i);
            IrType type = storedType(argument);
            int needed = isByReference(argument)
                    ? (int) argument.attributes().integer("align", type.alignment())
                    : type.alignment();
            offsets[i] = end + needed - 1 & -needed;
            end = offsets[i] + type.size();
            widest = Math.max(widest, needed);
        }
        explicitSize = end;
        implicitSize = use.inputs.contains(HiddenInput.IMPLICIT_ARGUMENTS)
                ? (int) kernel.attributes().integer("amdgpu-implicitarg-num-bytes", IMPLICIT_BYTES)
                : 0;
        alignment = implicitSize > 0 ? Math.max(widest, IMPLICIT_ALIGNMENT) : widest;
    }

    /** Whether the argument is a pointer to its value in the segment. */
    public static boolean isByReference(IrArgument argument) {
        return argument.attributes().has("byref");
    }

    public static IrType storedType(IrArgument argument) {
        IrType referenced = argument.attributes().type("byref");
        return referenced != null ? referenced : argument.type();
    }

    public long offset(int index) {
        return offsets[index];
    }

    public long implicitOffset() {
        return explicitSize + IMPLICIT_ALIGNMENT - 1 & -IMPLICIT_ALIGNMENT;
    }

    public int implicitSize() {
        return implicitSize;
    }

    /** A whole number of dwords, since scalar loads read no less. */
    public long size() {
        return (implicitSize > 0 ? implicitOffset() + implicitSize : explicitSize) + 3 & -4;
    }

    public int alignment() {
        return alignment;
    }
}
