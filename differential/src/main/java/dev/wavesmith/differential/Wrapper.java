package dev.wavesmith.differential;

import dev.wavesmith.ir.AddressSpace;
import dev.wavesmith.ir.Attributes;
import dev.wavesmith.ir.CallingConvention;
import dev.wavesmith.ir.IrArgument;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrType;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;

/**
 * A kernel that calls a plain function. Each work-item has a record in one buffer, which holds its arguments, what its
 * private pointers point to, the result, and values that must outlive the call.
 */
final class Wrapper {
    static final int PRIVATE_BYTES = 128;
    static final int LDS_BYTES_PER_ITEM = 32;
    private static final String SURVIVOR = "<12 x i32>";

    /** How the kernel reaches the function. */
    enum Call {
        /** Through a pointer, so that the two may come from different compilers. */
        INDIRECT,
        DIRECT,
        /** Inlined, with all arguments uniform. For one work-item. */
        INLINED
    }

    private final IrFunction function;
    private final int[] offsets;
    private final int resultOffset;
    private final int recordBytes;

    Wrapper(IrFunction function) {
        this.function = function;
        offsets = new int[function.argumentCount()];
        long offset = 128;
        for (int i = 0; i < offsets.length; i++) {
            offsets[i] = (int) offset;
            offset += (Math.max(function.argument(i).type().size(), privateBytes(i)) + 15) & -16;
        }
        resultOffset = (int) offset;
        recordBytes = (int) (offset
                        + (function.returnType().isVoid()
                                ? 0
                                : function.returnType().size())
                        + 15)
                & -16;
    }

    static boolean canWrap(IrFunction function) {
        long bytes = function.returnType().isSized() ? function.returnType().size() : 0;
        for (int i = 0; i < function.argumentCount(); i++) {
            IrType type = function.argument(i).type();
            if (!type.isSized() || isBufferPointer(type)) {
                return false;
            }
            bytes += type.size();
        }
        return bytes <= 1024
                && !isBufferPointer(function.returnType())
                && !function.valueType().isVariadic()
                && function.convention().number() <= CallingConvention.AMDGPU_GFX.number();
    }

    private static boolean isBufferPointer(IrType type) {
        return type.scalar().isPointer() && type.scalar().addressSpace() >= AddressSpace.BUFFER_FAT_POINTER;
    }

    int offsetOf(int argument) {
        return offsets[argument];
    }

    int recordBytes() {
        return recordBytes;
    }

    private int privateBytes(int argument) {
        return Program.isPointerTo(function.argument(argument).type(), AddressSpace.PRIVATE) ? PRIVATE_BYTES : 0;
    }

    /** Functions with the same signature share their indirect wrapper, which saves llc's time. */
    String name(Call call, String prefix) {
        if (call != Call.INDIRECT) {
            return function.name() + "." + call.name().toLowerCase(Locale.ROOT);
        }
        return prefix + "wrapper." + Llc.digest(callText("")).substring(0, 12);
    }

    String text(Call call, String prefix) {
        StringBuilder before = new StringBuilder();
        StringBuilder after = new StringBuilder();
        StringBuilder allocas = new StringBuilder();
        boolean usesLds = false;
        for (int i = 0; i < offsets.length; i++) {
            IrType type = function.argument(i).type();
            boolean isUniform = function.argument(i).attributes().has("inreg") && privateBytes(i) == 0;
            before.append("  %%p%d = getelementptr i8, ptr addrspace(1) %s, i32 %d\n"
                    .formatted(i, isUniform ? "%records" : "%record", offsets[i]));
            if (privateBytes(i) > 0) {
                allocas.append("  %%a%d = alloca [%d x i8], align 16, addrspace(5)\n".formatted(i, PRIVATE_BYTES));
                before.append(
                        "  call void @llvm.memcpy.p5.p1.i32(ptr addrspace(5) align 16 %%a%d, ptr addrspace(1) align 16 %%p%d, i32 %d, i1 false)\n"
                                .formatted(i, i, PRIVATE_BYTES));
                if (!function.argument(i).attributes().has("byval")) {
                    after.append(
                            "  call void @llvm.memcpy.p1.p5.i32(ptr addrspace(1) align 16 %%p%d, ptr addrspace(5) align 16 %%a%d, i32 %d, i1 false)\n"
                                    .formatted(i, i, PRIVATE_BYTES));
                }
            } else if (Program.isPointerTo(type, AddressSpace.LOCAL)) {
                usesLds = true;
                before.append("  %%o%d = load i32, ptr addrspace(1) %%p%d\n".formatted(i, i));
                before.append("  %%a%d = getelementptr i8, ptr addrspace(3) %%lds, i32 %%o%d\n".formatted(i, i));
            } else {
                before.append("  %%a%d = load %s, ptr addrspace(1) %%p%d, align 16\n".formatted(i, type, i));
            }
        }
        if (usesLds) {
            String copy = "  call void @" + prefix + "differential.copy(ptr addrspace(3) %lds, i32 0, i1 ";
            before.append(copy).append("true)\n");
            after.append(copy).append("false)\n");
        }
        if (!function.returnType().isVoid()) {
            after.append("  %%out = getelementptr i8, ptr addrspace(1) %%record, i32 %d\n".formatted(resultOffset));
            after.append("  store %s %%result, ptr addrspace(1) %%out, align 16\n".formatted(function.returnType()));
        }
        String callText = callText(call == Call.INDIRECT ? "%callee" : "@" + function.name())
                + (call == Call.INLINED ? " alwaysinline" : "");
        return """
                define amdgpu_kernel void @%s(ptr %%callee, ptr addrspace(1) %%records, ptr addrspace(3) align 16 %%lds) "amdgpu-flat-work-group-size"="1,64" {
                %s  %%item = call i32 @llvm.amdgcn.workitem.id.x()
                  %%offset = mul i32 %s, %d
                  %%record = getelementptr i8, ptr addrspace(1) %%records, i32 %%offset
                  %%survivor = load %s, ptr addrspace(1) %%record, align 16
                %s  %s
                %s  %%kept = getelementptr i8, ptr addrspace(1) %%record, i32 64
                  store %s %%survivor, ptr addrspace(1) %%kept, align 16
                  ret void
                }
                """.formatted(
                        name(call, prefix),
                        allocas,
                        call == Call.INLINED ? "0" : "%item",
                        recordBytes,
                        SURVIVOR,
                        before,
                        callText,
                        after,
                        SURVIVOR);
    }

    private String callText(String callee) {
        StringJoiner arguments = new StringJoiner(", ");
        for (int i = 0; i < offsets.length; i++) {
            IrArgument argument = function.argument(i);
            arguments.add(argument.type() + passing(argument.attributes()) + " %a" + i);
        }
        return (function.returnType().isVoid() ? "" : "%result = ") + "call "
                + function.convention().keyword()
                + passing(function.attributeList().result()) + " " + function.returnType() + " " + callee + "("
                + arguments + ")";
    }

    /** The attributes that change how a value is passed. */
    private static String passing(Attributes attributes) {
        StringBuilder text = new StringBuilder();
        for (String name : List.of("inreg", "zeroext", "signext", "byval", "byref", "sret")) {
            if (attributes.has(name)) {
                IrType type = attributes.type(name);
                text.append(' ').append(name).append(type == null ? "" : "(" + type + ")");
            }
        }
        if (attributes.has("byval") && attributes.has("align")) {
            text.append(" align ").append(attributes.value("align"));
        }
        return text.toString();
    }
}
