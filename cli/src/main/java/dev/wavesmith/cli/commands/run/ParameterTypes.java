package dev.wavesmith.cli.commands.run;

import dev.wavesmith.codeobject.KernelMetadata;
import dev.wavesmith.ir.IrType;
import org.jspecify.annotations.Nullable;

/** The element types of a kernel's parameters, where its source or its metadata tells them. Signs are not told apart. */
public final class ParameterTypes {
    private ParameterTypes() {}

    public static @Nullable ElementType of(IrType type) {
        IrType element = type.scalar();
        if (element.isInteger() || element.isPointer()) {
            return ElementType.I64;
        }
        return element.isFloatingPoint() ? named(element.toString()) : null;
    }

    /** By OpenCL's name for the type. */
    public static @Nullable ElementType of(KernelMetadata.Argument parameter) {
        if (!parameter.valueKind().equals("by_value")) {
            return ElementType.I64;
        }
        return named(parameter.typeName().replaceFirst("(2|3|4|8|16)$", ""));
    }

    private static @Nullable ElementType named(String name) {
        return switch (name) {
            case "half" -> ElementType.F16;
            case "bfloat" -> ElementType.BF16;
            case "float" -> ElementType.F32;
            case "double" -> ElementType.F64;
            case "char", "uchar", "short", "ushort", "int", "uint", "long", "ulong" -> ElementType.I64;
            default -> null;
        };
    }

    /** All integers stand for each other here: the launch checks their sizes. */
    static boolean accepts(ElementType wanted, ElementType given) {
        // Many front ends have no bfloat type, and pass its bits.
        boolean isBits = wanted == ElementType.BF16 && !given.isFloat();
        return isBits || (wanted.isFloat() ? wanted == given : !given.isFloat());
    }
}
