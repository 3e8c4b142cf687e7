package dev.wavesmith.isa;

/**
 * Operand codes: an operand is one int, the same on every generation. A tuple is the code of its first register, and
 * consecutive registers have consecutive codes.
 */
public final class Operands {
    public static final int SGPR0 = 0;
    public static final int VCC = 106;
    public static final int VCC_HI = 107;
    public static final int TTMP0 = 108;
    public static final int M0 = 124;
    public static final int NULL = 125;
    public static final int EXEC = 126;
    public static final int EXEC_HI = 127;
    /** The inline constant 0; see {@link #integer}. */
    public static final int ZERO = 128;

    public static final int FLAT_SCRATCH = 210;
    public static final int FLAT_SCRATCH_HI = 211;
    public static final int XNACK_MASK = 212;
    public static final int XNACK_MASK_HI = 213;
    public static final int TBA = 214;
    public static final int TBA_HI = 215;
    public static final int TMA = 216;
    public static final int TMA_HI = 217;
    /** No operand. */
    public static final int OFF = 218;
    /** The instruction's 64-bit literal (gfx12.5). */
    public static final int LITERAL64 = 219;

    public static final int FLAT_SCRATCH_BASE = 230;
    public static final int FLAT_SCRATCH_BASE_HI = 231;
    public static final int SHARED_BASE = 235;
    public static final int SHARED_LIMIT = 236;
    public static final int PRIVATE_BASE = 237;
    public static final int PRIVATE_LIMIT = 238;
    public static final int POPS_EXITING_WAVE_ID = 239;
    /** The first of the floating-point constants 0.5, -0.5, 1, -1, 2, -2, 4, -4 and 1/(2 pi). */
    public static final int FLOAT_HALF = 240;

    public static final int INV_2PI = 248;
    public static final int VCCZ = 251;
    public static final int EXECZ = 252;
    public static final int SCC = 253;
    public static final int LDS_DIRECT = 254;
    /** The instruction's 32-bit literal. */
    public static final int LITERAL = 255;

    /** There are codes for 1,024 VGPRs, of which most processors have the first 256: see {@link VgprBanks}. */
    public static final int VGPR0 = 256;

    public static final int AGPR0 = VGPR0 + 1024;
    /** One more than the greatest code of any processor. Size what is copied or cleared often by {@link #limit}. */
    public static final int LIMIT = AGPR0 + 256;

    private static final int[] F16 = {0x3800, 0xb800, 0x3c00, 0xbc00, 0x4000, 0xc000, 0x4400, 0xc400, 0x3118};
    private static final int[] BF16 = {0x3f00, 0xbf00, 0x3f80, 0xbf80, 0x4000, 0xc000, 0x4080, 0xc080, 0x3e22};
    private static final int[] F32 = {
        0x3f000000, 0xbf000000, 0x3f800000, 0xbf800000, 0x40000000, 0xc0000000, 0x40800000, 0xc0800000, 0x3e22f983
    };
    private static final int[] F64_HIGH = {
        0x3fe00000, 0xbfe00000, 0x3ff00000, 0xbff00000, 0x40000000, 0xc0000000, 0x40100000, 0xc0100000
    };
    private static final long F64_INV_2PI = 0x3fc45f306dc9c882L;

    private Operands() {}

    /** One more than the code of a processor's last VGPR. */
    public static int vgprLimit(Target target) {
        return target.has(Feature.VGPR_BANKS) ? AGPR0 : VGPR0 + VgprBanks.SIZE;
    }

    /** One more than a processor's greatest code. */
    public static int limit(Target target) {
        return target.has(Feature.MAI) ? LIMIT : vgprLimit(target);
    }

    public static int sgpr(int number) {
        return SGPR0 + number;
    }

    public static int ttmp(int number) {
        return TTMP0 + number;
    }

    public static int vgpr(int number) {
        return VGPR0 + number;
    }

    public static int agpr(int number) {
        return AGPR0 + number;
    }

    /** The inline constant for an integer from -16 to 64. */
    public static int integer(int value) {
        if (value < -16 || value > 64) {
            throw new IllegalArgumentException(value + " is no inline constant");
        }
        return value >= 0 ? ZERO + value : ZERO + 64 - value;
    }

    /** Whether this is one of {@code s0, s1, ...}. */
    public static boolean isSgpr(int operand) {
        return operand < VCC;
    }

    public static boolean isTtmp(int operand) {
        return operand >= TTMP0 && operand < M0;
    }

    public static boolean isVgpr(int operand) {
        return operand >= VGPR0 && operand < AGPR0;
    }

    public static boolean isAgpr(int operand) {
        return operand >= AGPR0;
    }

    /** Whether this is a VGPR or an AGPR. */
    public static boolean isVector(int operand) {
        return operand >= VGPR0;
    }

    /** Whether this is a scalar register that holds what is written to it: an SGPR, VCC, TTMP, M0, EXEC and the like. */
    public static boolean isScalarRegister(int operand) {
        return (operand < ZERO && operand != NULL) || (operand >= FLAT_SCRATCH && operand <= TMA_HI);
    }

    public static boolean isInlineConstant(int operand) {
        return (operand >= ZERO && operand <= ZERO + 80) || (operand >= FLOAT_HALF && operand <= INV_2PI);
    }

    public static boolean isLiteral(int operand) {
        return operand == LITERAL || operand == LITERAL64;
    }

    /** The number of an SGPR, TTMP, VGPR or AGPR within its file. */
    public static int number(int operand) {
        return isVgpr(operand) ? operand - VGPR0 : isTtmp(operand) ? operand - TTMP0 : operand & 255;
    }

    /**
     * The bits that an inline constant supplies to an operand of this type. Integers are sign-extended; a packed 16-bit
     * float is in the low half; 16-bit integer operands see the floats as f32.
     */
    public static long constantBits(int operand, ValueType type) {
        if (operand < FLOAT_HALF) {
            return operand <= ZERO + 64 ? operand - ZERO : ZERO + 64 - operand;
        }
        int index = operand - FLOAT_HALF;
        return switch (type) {
            case F16, PACKED_F16 -> F16[index];
            case BF16, PACKED_BF16 -> BF16[index];
            case I64, F64 -> operand == INV_2PI ? F64_INV_2PI : (long) F64_HIGH[index] << 32;
            default -> F32[index] & 0xffffffffL;
        };
    }

    /** The inline constant that supplies these bits, of which only the operand's own width counts, or {@link #LITERAL}. */
    static int inlineConstant(long bits, ValueType type, boolean hasInv2Pi) {
        long value = type.elementBits() == 64 ? bits : type.isHalf() ? (short) bits : (int) bits;
        if (value >= -16 && value <= 64) {
            return integer((int) value);
        }
        long unsigned = type.elementBits() == 64 ? bits : type.isHalf() ? bits & 0xffff : bits & 0xffffffffL;
        for (int operand = FLOAT_HALF; operand < (hasInv2Pi ? INV_2PI + 1 : INV_2PI); operand++) {
            if (constantBits(operand, type) == unsigned) {
                return operand;
            }
        }
        return LITERAL;
    }
}
