package dev.wavesmith.compiler.llvm.analysis;

import dev.wavesmith.ir.Constant;
import dev.wavesmith.ir.IntConstant;
import dev.wavesmith.ir.IrBuilder;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrModule;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import org.jspecify.annotations.Nullable;

/**
 * A call of memcpy, memmove or memset.
 *
 * @param overlaps whether the source may overlap the destination
 */
public record MemoryCall(IrInstruction call, boolean fills, boolean overlaps) {
    /** Null for every other instruction. */
    public static @Nullable MemoryCall of(IrInstruction instruction) {
        String name = instruction.intrinsic();
        return name == null
                ? null
                : switch (name) {
                    case "llvm.memcpy", "llvm.memcpy.inline" -> new MemoryCall(instruction, false, false);
                    case "llvm.memmove" -> new MemoryCall(instruction, false, true);
                    case "llvm.memset", "llvm.memset.inline" -> new MemoryCall(instruction, true, false);
                    default -> null;
                };
    }

    public static boolean mayBeIn(IrModule module) {
        return module.mayCall("llvm.memcpy")
                || module.mayCall("llvm.memcpy.inline")
                || module.mayCall("llvm.memmove")
                || module.mayCall("llvm.memset")
                || module.mayCall("llvm.memset.inline");
    }

    public IrValue destination() {
        return call.operand(0);
    }

    /** The pointer to copy from, or the byte to fill with. */
    public IrValue source() {
        return call.operand(1);
    }

    public IrValue length() {
        return call.operand(2);
    }

    /** The length, or -1 if it is not a constant below 2^63. */
    public long constantLength() {
        return length() instanceof IntConstant length && length.fitsLong() ? Math.max(-1, length.unsignedValue()) : -1;
    }

    public boolean isVolatile() {
        return !(call.operand(3) instanceof IntConstant flag && flag.isZero());
    }

    /** The alignment of the destination (0) or source (1), advanced by {@code offset} bytes. */
    public long alignment(int argument, long offset) {
        long stated = call.attributeList().parameter(argument).integer("align", 1);
        return Long.lowestOneBit(Math.max(stated, Address.knownAlignment(call.operand(argument))) | offset);
    }

    /** A value of a type of whole bytes, each of them the byte to fill with. */
    public IrValue pattern(IrType type, IrBuilder builder) {
        if (source() instanceof Constant constant && constant.isZero()) {
            return Constant.zero(type);
        }
        int bytes = (int) type.storeSize();
        int unit = Math.min(4, Integer.lowestOneBit(bytes));
        IrType word = builder.types().integer(8 * unit);
        IrValue filled;
        if (source() instanceof IntConstant constant) {
            filled = IntConstant.of(word, constant.unsignedValue() * 0x01010101);
        } else {
            filled = unit == 1
                    ? source()
                    : builder.binary(IrOpcode.MUL, builder.resize(source(), word, false), 0x01010101);
        }
        if (unit < bytes) {
            IrType vector = builder.types().vector(word, bytes / unit);
            IrValue none = Constant.poison(vector);
            filled = filled instanceof Constant constant
                    ? Constant.splat(vector, constant)
                    : builder.shuffle(builder.insertElement(none, filled, 0), none, new int[vector.count()]);
        }
        return builder.reinterpret(filled, type);
    }
}
