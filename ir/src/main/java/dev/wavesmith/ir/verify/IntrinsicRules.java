package dev.wavesmith.ir.verify;

import static java.util.Objects.requireNonNull;

import dev.wavesmith.ir.FloatConstant;
import dev.wavesmith.ir.IntConstant;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import org.jspecify.annotations.Nullable;

/** The signatures of the target-independent intrinsics that code generation relies on. */
public final class IntrinsicRules {
    private IntrinsicRules() {}

    /** Whether this is one of them and has a result. All such are functions of their arguments alone. */
    public static boolean givesValue(String intrinsic) {
        String pattern = pattern(intrinsic);
        return pattern != null && pattern.charAt(0) != 'v';
    }

    /**
     * A letter for the result and for each parameter, or null for other intrinsics. {@code F} and {@code I} are one
     * floating-point or integer type, scalar or vector; {@code f} and {@code i} are any such type; {@code p} is a pointer,
     * {@code b} an i8, {@code c} a constant i1 and {@code v} void.
     */
    private static @Nullable String pattern(String intrinsic) {
        return switch (intrinsic) {
            case "llvm.fabs",
                    "llvm.sqrt",
                    "llvm.sin",
                    "llvm.cos",
                    "llvm.exp",
                    "llvm.exp2",
                    "llvm.exp10",
                    "llvm.log",
                    "llvm.log2",
                    "llvm.log10",
                    "llvm.floor",
                    "llvm.ceil",
                    "llvm.trunc",
                    "llvm.rint",
                    "llvm.nearbyint",
                    "llvm.round",
                    "llvm.roundeven",
                    "llvm.canonicalize" -> "FF";
            case "llvm.minnum",
                    "llvm.maxnum",
                    "llvm.minimum",
                    "llvm.maximum",
                    "llvm.minimumnum",
                    "llvm.maximumnum",
                    "llvm.copysign",
                    "llvm.pow" -> "FFF";
            case "llvm.fma", "llvm.fmuladd" -> "FFFF";
            case "llvm.ldexp", "llvm.powi" -> "FFi";
            case "llvm.lround", "llvm.llround", "llvm.lrint", "llvm.llrint", "llvm.fptosi.sat", "llvm.fptoui.sat" ->
                "if";
            case "llvm.is.fpclass" -> "ifi";
            case "llvm.ctpop", "llvm.bswap", "llvm.bitreverse" -> "II";
            case "llvm.ctlz", "llvm.cttz", "llvm.abs" -> "IIc";
            case "llvm.smin",
                    "llvm.smax",
                    "llvm.umin",
                    "llvm.umax",
                    "llvm.sadd.sat",
                    "llvm.ssub.sat",
                    "llvm.uadd.sat",
                    "llvm.usub.sat",
                    "llvm.sshl.sat",
                    "llvm.ushl.sat",
                    "llvm.expect" -> "III";
            case "llvm.scmp", "llvm.ucmp" -> "iII";
            case "llvm.fshl", "llvm.fshr" -> "IIII";
            case "llvm.sadd.with.overflow",
                    "llvm.ssub.with.overflow",
                    "llvm.smul.with.overflow",
                    "llvm.uadd.with.overflow",
                    "llvm.usub.with.overflow",
                    "llvm.umul.with.overflow" -> "?II";
            case "llvm.memcpy", "llvm.memcpy.inline", "llvm.memmove" -> "vppic";
            case "llvm.memset", "llvm.memset.inline" -> "vpbic";
            case "llvm.lifetime.start", "llvm.lifetime.end" -> "vp";
            case "llvm.frexp" -> "?f";
            case "llvm.ptrmask" -> "??i";
            case "llvm.va_start", "llvm.va_end" -> "vp";
            case "llvm.va_copy" -> "vpp";
            case "llvm.assume" -> "vi";
            case "llvm.trap", "llvm.debugtrap" -> "v";
            default -> null;
        };
    }

    static @Nullable String checkDeclaration(IrFunction function) {
        String pattern = pattern(requireNonNull(function.intrinsic()));
        IrType signature = function.valueType();
        if (pattern == null) {
            return null;
        }
        boolean matches = signature.parameterCount() == pattern.length() - 1 && !signature.isVariadic();
        IrType common = null;
        for (int i = 0; matches && i < pattern.length(); i++) {
            IrType type = i == 0 ? signature.returnType() : signature.parameter(i - 1);
            char letter = pattern.charAt(i);
            if (Character.isUpperCase(letter)) {
                matches = common == null || common == type;
                common = type;
            }
            matches &= switch (letter) {
                case 'F', 'f' -> type.scalar().isFloatingPoint();
                case 'I', 'i' -> type.scalar().isInteger();
                case 'p' -> type.isPointer();
                case 'b' -> type == IrType.I8;
                case 'c' -> type == IrType.I1;
                case 'v' -> type.isVoid();
                default -> true;
            };
        }
        return matches ? null : "'" + signature + "' is not a signature of intrinsic '" + function.intrinsic() + "'";
    }

    static @Nullable String checkCall(IrInstruction call, IrFunction callee) {
        for (int i = 0; i < callee.argumentCount(); i++) {
            IrValue argument = call.operand(i);
            if (argument instanceof IntConstant || argument instanceof FloatConstant) {
                continue;
            }
            String pattern = argument.type() == IrType.I1 ? pattern(requireNonNull(callee.intrinsic())) : null;
            boolean isFlag = pattern != null && i + 1 < pattern.length() && pattern.charAt(i + 1) == 'c';
            if (isFlag || callee.attributeList().parameter(i).has("immarg")) {
                return "argument " + (i + 1) + " of '" + callee.name() + "' must be a constant";
            }
        }
        return null;
    }
}
