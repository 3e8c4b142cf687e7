package dev.wavesmith.compiler.abi;

import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.compiler.target.UnsupportedException;
import dev.wavesmith.ir.IrArgument;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrType;

/** The layout of a kernel's argument segment: the explicit arguments, then the runtime's implicit ones if it reads any. */
public final class KernelArguments {
    /** Offsets among the implicit arguments. The apertures are there only where no register holds them. */
    public static final int PRIVATE_APERTURE = 192;

    public static final int SHARED_APERTURE = 196;
    public static final int QUEUE = 200;

    private static final long LARGEST_SEGMENT = 1L << 30;
    private static final int IMPLICIT_BYTES = 256;
    private static final int SHORT_IMPLICIT_BYTES = 56;
    private static final int MESA_IMPLICIT_BYTES = 16;

    /** With no operating system named, the sizes of the grid come first. */
    private static final int GRID_BYTES = 36;

    private final int start;
    private final int implicitAlignment;
    private final long[] offsets;
    private final long explicitSize;
    private final int implicitSize;
    private final int alignment;

    public KernelArguments(FunctionUse use, Machine machine) {
        IrFunction kernel = use.function;
        offsets = new long[kernel.convention().isKernel() ? kernel.argumentCount() : 0];
        start = machine.isHsa() || machine.isMesa() || machine.isPal() ? 0 : GRID_BYTES;
        implicitAlignment = machine.isHsa() ? 8 : 4;
        long end = 0;
        int widest = 4;
        for (int i = 0; i < offsets.length; i++) {
            IrArgument argument = kernel.argument(i);
            if (argument.attributes().has("amdgpu-hidden-argument")) {
                throw new UnsupportedException("a kernel whose hidden arguments LLVM has already made explicit");
            }
            IrType type = storedType(argument);
            int needed = isByReference(argument)
                    ? (int) Math.min(LARGEST_SEGMENT, argument.attributes().integer("align", type.alignment()))
                    : type.alignment();
            offsets[i] = end + needed - 1 & -needed;
            if (type.size() > LARGEST_SEGMENT - offsets[i]) {
                throw new UnsupportedException(
                        "a kernel with more than " + (LARGEST_SEGMENT >> 30) + " GiB of arguments");
            }
            end = offsets[i] + type.size();
            widest = Math.max(widest, needed);
        }
        explicitSize = end;
        implicitSize = use.inputs.contains(HiddenInput.IMPLICIT_ARGUMENTS)
                ? (int) kernel.attributes()
                        .integer(
                                "amdgpu-implicitarg-num-bytes",
                                machine.isMesa()
                                        ? MESA_IMPLICIT_BYTES
                                        : machine.hasShortImplicitArguments() ? SHORT_IMPLICIT_BYTES : IMPLICIT_BYTES)
                : 0;
        alignment = implicitSize > 0 ? Math.max(widest, implicitAlignment) : widest;
    }

    /** Whether the argument is a pointer to its value in the segment. */
    public static boolean isByReference(IrArgument argument) {
        return argument.attributes().has("byref");
    }

    public static IrType storedType(IrArgument argument) {
        IrType referenced = argument.attributes().type("byref");
        return referenced != null ? referenced : argument.type();
    }

    public boolean startsWithGrid() {
        return start > 0;
    }

    public long offset(int index) {
        return start + offsets[index];
    }

    /** The dwords that the leading {@code inreg} arguments take, as far as whole ones fit in {@code limit}. */
    int leadingInRegisterDwords(IrFunction kernel, int limit) {
        int dwords = 0;
        for (int i = 0; i < offsets.length && kernel.argument(i).attributes().has("inreg"); i++) {
            long end = (offsets[i] + storedType(kernel.argument(i)).storeSize() + 3) / 4;
            if (end > limit) {
                break;
            }
            dwords = (int) end;
        }
        return dwords;
    }

    public long implicitOffset() {
        return start + (explicitSize + implicitAlignment - 1 & -implicitAlignment);
    }

    public int implicitSize() {
        return implicitSize;
    }

    /** A whole number of dwords, since scalar loads read no less. */
    public long size() {
        if (explicitSize == 0 && implicitSize == 0) {
            return 0;
        }
        return (implicitSize > 0 ? implicitOffset() + implicitSize : start + explicitSize) + 3 & -4;
    }

    public int alignment() {
        return alignment;
    }
}
