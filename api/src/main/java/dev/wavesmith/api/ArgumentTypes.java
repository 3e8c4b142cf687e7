package dev.wavesmith.api;

import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.codeobject.KernelMetadata;
import dev.wavesmith.ir.IrArgument;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrReader;
import dev.wavesmith.ir.IrType;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Refuses an argument of the wrong type, where a kernel's metadata or the IR that it came from tells the right one. Types
 * go by OpenCL's names. Java has no unsigned or 16-bit float types, so those take the integers of their size.
 */
final class ArgumentTypes {
    private static final Pattern TYPE_NAME = Pattern.compile("u?([a-z]+)(\\d*)(\\*?)");
    private static final Map<String, String> JAVA_NAMES = Map.of(
            "char", "byte", "short", "short", "half", "short", "bfloat", "short", "int", "int", "long", "long", "float",
            "float", "double", "double");

    private final @Nullable Input ir;
    /** By kernel, read at the first need. Guarded by the emulator's lock. */
    private @Nullable Map<String, List<String>> declared;

    ArgumentTypes(@Nullable Input ir) {
        this.ir = ir;
    }

    /** Says what is wrong with the first argument that does not suit; null if all do. The launch checks their number and sizes. */
    @Nullable
    String mismatch(CodeObject.Kernel kernel, Object[] arguments) {
        KernelMetadata metadata = kernel.metadata();
        List<KernelMetadata.Argument> parameters = metadata == null
                ? List.of()
                : metadata.arguments().stream()
                        .filter(argument -> !argument.isHidden())
                        .toList();
        for (int i = 0; parameters.size() == arguments.length && i < arguments.length; i++) {
            KernelMetadata.Argument parameter = parameters.get(i);
            String type = parameter.typeName().isEmpty() && arguments[i] instanceof Number
                    ? declared(kernel.name(), i)
                    : parameter.typeName();
            String wanted = wantedInstead(type, arguments[i]);
            if (wanted != null) {
                return "argument " + i + (parameter.name().isEmpty() ? "" : " (" + parameter.name() + ")") + " of "
                        + kernel.name() + " has the type " + type + ", so pass " + wanted + ", not "
                        + javaName(arguments[i]);
            }
        }
        return null;
    }

    private static @Nullable String wantedInstead(String type, Object argument) {
        if (type.endsWith("*") && argument instanceof Double) {
            return "a buffer";
        }
        Matcher parts = TYPE_NAME.matcher(type);
        String element = parts.matches() ? JAVA_NAMES.get(parts.group(1)) : null;
        if (element == null) {
            return null;
        }
        if (parts.group(3).isEmpty()) {
            boolean isScalar = parts.group(2).isEmpty();
            return isScalar && argument instanceof Number && !javaName(argument).equals(element) ? element : null;
        }
        // Bytes stand for anything, on either side.
        HostMemory memory = HostMemory.orNull(argument);
        String given = memory == null ? "byte" : memory.elementName();
        return element.equals("byte") || given.equals("byte") || given.equals(element) ? null : element + "[]";
    }

    private static String javaName(Object argument) {
        HostMemory memory = HostMemory.orNull(argument);
        if (memory != null) {
            return memory.elementName() + "[]";
        }
        return argument instanceof Integer
                ? "int"
                : argument.getClass().getSimpleName().toLowerCase(Locale.ROOT);
    }

    private String declared(String kernel, int index) {
        if (ir == null) {
            return "";
        }
        if (declared == null) {
            Input source = ir;
            declared = Calls.onDeepStack(source.name(), () -> read(source));
        }
        List<String> types = declared.getOrDefault(kernel, List.of());
        return index < types.size() ? types.get(index) : "";
    }

    private static Map<String, List<String>> read(Input ir) {
        Map<String, List<String>> kernels = new HashMap<>();
        for (IrFunction function : IrReader.read(ir.source()).functions()) {
            if (function.convention().isKernel()) {
                kernels.put(
                        function.name(),
                        IntStream.range(0, function.argumentCount())
                                .mapToObj(i -> name(function.argument(i)))
                                .toList());
            }
        }
        return kernels;
    }

    private static String name(IrArgument argument) {
        IrType type = argument.type();
        if (type.isPointer()) {
            return argument.attributes().has("byref") ? "" : "void*";
        }
        return type == IrType.I32 ? "int" : type == IrType.I64 ? "long" : type.isFloatingPoint() ? type.toString() : "";
    }
}
