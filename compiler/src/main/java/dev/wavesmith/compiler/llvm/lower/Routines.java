package dev.wavesmith.compiler.llvm.lower;

import dev.wavesmith.base.Source;
import dev.wavesmith.ir.AddressSpace;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrLinker;
import dev.wavesmith.ir.IrModule;
import dev.wavesmith.ir.IrType;
import java.math.BigInteger;
import java.util.List;

/**
 * The operations that take more than a few instructions, as functions in IR. A module gets those that it needs linked
 * in, and they are always inlined. In the templates, a word in braces is filled in for the type.
 */
final class Routines {
    /** The remainder of the significands, shifted up by the difference of the exponents a few bits at a time. Exact. */
    private static final String REMAINDER = """
            ({F} %x, {F} %y) alwaysinline {
              %ax = call {F} @llvm.fabs({F} %x)
              %ay = call {F} @llvm.fabs({F} %y)
              %bx = bitcast {F} %ax to {I}
              %by = bitcast {F} %ay to {I}
              %finite = fcmp olt {F} %ax, 0x7FF0000000000000
              %divisible = fcmp ogt {F} %ay, 0.0
              %valid = and i1 %finite, %divisible
              %large = icmp uge {I} %bx, %by
              %reduces = and i1 %valid, %large
              %plain = select i1 %valid, {F} %x, {F} 0x7FF8000000000000
              br i1 %reduces, label %unpack, label %done
            unpack:
              %fieldx = lshr {I} %bx, {FRACTION}
              %fieldy = lshr {I} %by, {FRACTION}
              %ex = call {I} @llvm.usub.sat({I} %fieldx, {I} 1)
              %ey = call {I} @llvm.usub.sat({I} %fieldy, {I} 1)
              %topx = shl {I} %ex, {FRACTION}
              %topy = shl {I} %ey, {FRACTION}
              %mx = sub {I} %bx, %topx
              %my = sub {I} %by, %topy
              %distance = sub {I} %ex, %ey
              br label %step
            step:
              %rest = phi {I} [%mx, %unpack], [%reduced, %step]
              %left = phi {I} [%distance, %unpack], [%still, %step]
              %count = call {I} @llvm.umin({I} %left, {I} {SPARE})
              %raised = shl {I} %rest, %count
              %reduced = urem {I} %raised, %my
              %still = sub {I} %left, %count
              %more = icmp ne {I} %still, 0
              br i1 %more, label %step, label %pack
            pack:
              %whole = uitofp {I} %reduced to {F}
              %field = trunc {I} %ey to i16
              %exponent = zext i16 %field to i32
              %scale = sub i32 %exponent, {LOWEST}
              %magnitude = call {F} @llvm.ldexp({F} %whole, i32 %scale)
              %signed = call {F} @llvm.copysign({F} %magnitude, {F} %x)
              br label %done
            done:
              %result = phi {F} [%plain, %0], [%signed, %pack]
              ret {F} %result
            }
            """;

    /** Long division, a bit at a time, from the dividend's highest set bit. The quotient's bits follow the dividend's out. */
    private static final String DIVISION = """
            ({I} %x, {I} %y) alwaysinline {
              %zeros = call {I} @llvm.ctlz({I} %x, i1 false)
              %counted = trunc {I} %zeros to i32
              %skipped = call i32 @llvm.umin(i32 %counted, i32 {LAST})
              %distance = zext i32 %skipped to {I}
              %start = shl {I} %x, %distance
              br label %step
            step:
              %bits = phi {I} [%start, %0], [%quotient, %step]
              %rest = phi {I} [0, %0], [%remainder, %step]
              %index = phi i32 [%skipped, %0], [%next, %step]
              %doubled = shl {I} %rest, 1
              %carried = lshr {I} %bits, {LAST}
              %raised = or {I} %doubled, %carried
              %fits = icmp uge {I} %raised, %y
              %taken = select i1 %fits, {I} %y, {I} 0
              %remainder = sub {I} %raised, %taken
              %bit = zext i1 %fits to {I}
              %moved = shl {I} %bits, 1
              %quotient = or {I} %moved, %bit
              %next = add i32 %index, 1
              %more = icmp ult i32 %index, {LAST}
              br i1 %more, label %step, label %done
            done:
              ret {I} %{RESULT}
            }
            """;

    /** Converts the top word, with a sticky bit for the rest so that it rounds as the whole would, and scales it. */
    private static final String TO_FLOAT = """
            ({I} %x) alwaysinline {
              %zeros = call {I} @llvm.ctlz({I} %x, i1 false)
              %counted = trunc {I} %zeros to i32
              %dropped = call i32 @llvm.usub.sat(i32 {EXCESS}, i32 %counted)
              %distance = zext i32 %dropped to {I}
              %high = lshr {I} %x, %distance
              %kept = shl {I} %high, %distance
              %inexact = icmp ne {I} %kept, %x
              %sticky = zext i1 %inexact to {WORD}
              %word = trunc {I} %high to {WORD}
              %marked = or {WORD} %word, %sticky
              %rounded = uitofp {WORD} %marked to {F}
              %wide = {WIDEN} {F} %rounded to {WIDE}
              %scaled = call {WIDE} @llvm.ldexp({WIDE} %wide, i32 %dropped)
              %result = {NARROW} {WIDE} %scaled to {F}
              ret {F} %result
            }
            """;

    /** Shifts the significand into place. It saturates, which also serves where an overflow is poison. */
    private static final String TO_INTEGER = """
            (double %x) alwaysinline {
              %bits = bitcast double %x to i64
              %top = lshr i64 %bits, 52
              %field = trunc i64 %top to i32
              %exponent = and i32 %field, 2047
              %fraction = and i64 %bits, 4503599627370495
              %significand = or i64 %fraction, 4503599627370496
              %below = call i32 @llvm.usub.sat(i32 1075, i32 %exponent)
              %down = call i32 @llvm.umin(i32 %below, i32 63)
              %above = call i32 @llvm.usub.sat(i32 %exponent, i32 1075)
              %right = zext i32 %down to i64
              %left = zext i32 %above to {I}
              %whole = lshr i64 %significand, %right
              %wide = zext i64 %whole to {I}
              %magnitude = shl {I} %wide, %left
              %negative = icmp slt i64 %bits, 0
              %negated = sub {I} 0, %magnitude
              %fitting = select i1 %negative, {I} {NEGATIVE}, {I} %magnitude
              %limit = select i1 %negative, {I} {LEAST}, {I} {GREATEST}
              %overflows = icmp uge i32 %exponent, {OVERFLOW}
              %number = select i1 %overflows, {I} %limit, {I} %fitting
              %nan = fcmp uno double %x, 0.0
              %result = select i1 %nan, {I} 0, {I} %number
              ret {I} %result
            }
            """;

    private static final String INTEGER_POWER = """
            ({F} %x, i32 %n) alwaysinline {
              %count = call i32 @llvm.abs(i32 %n, i1 false)
              br label %step
            step:
              %bits = phi i32 [%count, %0], [%rest, %step]
              %base = phi {F} [%x, %0], [%squared, %step]
              %product = phi {F} [1.0, %0], [%power, %step]
              %odd = trunc i32 %bits to i1
              %grown = fmul {F} %product, %base
              %power = select i1 %odd, {F} %grown, {F} %product
              %squared = fmul {F} %base, %base
              %rest = lshr i32 %bits, 1
              %more = icmp ne i32 %rest, 0
              br i1 %more, label %step, label %done
            done:
              %negative = icmp slt i32 %n, 0
              %inverse = fdiv {F} 1.0, %power
              %result = select i1 %negative, {F} %inverse, {F} %power
              ret {F} %result
            }
            """;

    /** As accurate as llc's, which is 2 to the y log2 x, but with the signs and special cases that C gives. */
    private static final String POWER = """
            (float %x, float %y) alwaysinline {
              %ax = call float @llvm.fabs(float %x)
              %logarithm = call float @llvm.log2(float %ax)
              %product = fmul float %y, %logarithm
              %power = call float @llvm.exp2(float %product)
              %unit = fcmp oeq float %ax, 1.0
              %number = fcmp ord float %y, 0.0
              %stays = and i1 %unit, %number
              %magnitude = select i1 %stays, float 1.0, float %power
              %whole = call float @llvm.trunc(float %y)
              %integer = fcmp oeq float %whole, %y
              %half = fmul float %y, 0.5
              %halved = call float @llvm.trunc(float %half)
              %uneven = fcmp one float %halved, %half
              %odd = and i1 %integer, %uneven
              %sign = select i1 %odd, float %x, float 1.0
              %signed = call float @llvm.copysign(float %magnitude, float %sign)
              %negative = call i1 @llvm.is.fpclass(float %x, i32 24)
              %complex = select i1 %integer, i1 false, i1 %negative
              %real = select i1 %complex, float 0x7FF8000000000000, float %signed
              %one = fcmp oeq float %x, 1.0
              %zero = fcmp oeq float %y, 0.0
              %trivial = or i1 %one, %zero
              %result = select i1 %trivial, float 1.0, float %real
              ret float %result
            }
            """;

    private final IrModule module;
    private final StringBuilder library = new StringBuilder();

    Routines(IrModule module) {
        this.module = module;
    }

    /** Defines the routines that have been asked for. */
    void link() {
        if (library.length() > 0) {
            IrLinker.link(module, List.of(Source.of("<routines>", library.toString())));
        }
    }

    /** {@code frem} of floats or doubles. */
    IrFunction remainder(IrType type) {
        boolean single = type == IrType.FLOAT;
        return routine(
                "frem",
                signature(type, type, type),
                REMAINDER,
                "F",
                type,
                "I",
                single ? IrType.I32 : IrType.I64,
                "FRACTION",
                single ? 23 : 52,
                "SPARE",
                single ? 8 : 11,
                "LOWEST",
                single ? 149 : 1074);
    }

    /** {@code udiv} or {@code urem} of integers wider than 32 bits. */
    IrFunction division(IrType type, boolean wantsRemainder) {
        String result = wantsRemainder ? "remainder" : "quotient";
        return routine(
                result,
                signature(type, type, type),
                DIVISION,
                "I",
                type,
                "LAST",
                type.scalarBits() - 1,
                "RESULT",
                result);
    }

    /** {@code uitofp} of an integer wider than 32 bits, or than 64 if the result is a double. */
    IrFunction toFloat(IrType from, IrType to) {
        IrType word = to == IrType.DOUBLE ? IrType.I64 : IrType.I32;
        boolean widens = to.scalarBits() == 16;
        return routine(
                "uitofp",
                signature(to, from),
                TO_FLOAT,
                "I",
                from,
                "F",
                to,
                "WORD",
                word,
                "EXCESS",
                from.scalarBits() - word.scalarBits(),
                "WIDE",
                widens ? IrType.FLOAT : to,
                "WIDEN",
                widens ? "fpext" : "bitcast",
                "NARROW",
                widens ? "fptrunc" : "bitcast");
    }

    /** From a double to an integer wider than 64 bits. */
    IrFunction toInteger(IrType to, boolean signed) {
        int bits = to.scalarBits() - (signed ? 1 : 0);
        BigInteger limit = BigInteger.ONE.shiftLeft(bits);
        return routine(
                signed ? "fptosi" : "fptoui",
                signature(to, IrType.DOUBLE),
                TO_INTEGER,
                "I",
                to,
                "NEGATIVE",
                signed ? "%negated" : "0",
                "LEAST",
                signed ? limit.negate() : BigInteger.ZERO,
                "GREATEST",
                limit.subtract(BigInteger.ONE),
                "OVERFLOW",
                Math.min(2047, 1023 + bits));
    }

    IrFunction integerPower(IrType type) {
        return routine("powi", signature(type, type, IrType.I32), INTEGER_POWER, "F", type);
    }

    IrFunction power() {
        return routine("pow", signature(IrType.FLOAT, IrType.FLOAT, IrType.FLOAT), POWER);
    }

    private IrType signature(IrType result, IrType... parameters) {
        return module.types().function(result, false, parameters);
    }

    /** {@code fields} holds the name of each field and then its value. */
    private IrFunction routine(String operation, IrType signature, String template, Object... fields) {
        String name = "wavesmith." + operation + "." + signature.returnType() + "." + signature.parameter(0);
        if (module.find(name) instanceof IrFunction declared && declared.valueType() == signature) {
            return declared;
        }
        String body = template;
        for (int i = 0; i < fields.length; i += 2) {
            body = body.replace("{" + fields[i] + "}", fields[i + 1].toString());
        }
        IrFunction function = module.add(new IrFunction(module, name, signature, AddressSpace.FLAT));
        library.append("define ")
                .append(signature.returnType())
                .append(" @")
                .append(function.name())
                .append(body);
        return function;
    }
}
