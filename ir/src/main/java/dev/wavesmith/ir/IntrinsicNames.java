package dev.wavesmith.ir;

/** The type suffixes of overloaded intrinsics. */
public final class IntrinsicNames {
    private static final String TARGET_PREFIX = "llvm.amdgcn.";

    /** Families whose own names hold scalar types, as in {@code cvt.pk.u8.f32}. Their suffixes start with a vector. */
    private static final String[] TYPED_FAMILIES = {
        "cvt.",
        "mfma.",
        "smfmac.",
        "wmma.",
        "swmmac.",
        "fdot2",
        "dot4.",
        "interp.",
        "ashr.",
        "sat.",
        "add.m",
        "pk.add.",
        "image.atomic.pk."
    };

    private IntrinsicNames() {}

    /** The name without its suffixes, which may also be spelled loosely, as in {@code llvm.exp2.float}. */
    public static String baseName(String name) {
        String stem = withoutSuffixes(name);
        // In a family whose names hold scalar types, only the table tells those from a suffix.
        for (String shorter = stem; Intrinsic.row(shorter) == null; ) {
            int dot = shorter.lastIndexOf('.');
            if (dot <= "llvm.".length() || !isType(shorter, dot + 1, shorter.length(), false)) {
                return stem;
            }
            shorter = shorter.substring(0, dot);
            if (Intrinsic.row(shorter) != null) {
                return shorter;
            }
        }
        return stem;
    }

    private static String withoutSuffixes(String name) {
        if (Intrinsic.row(name) != null) {
            return name;
        }
        int dot = name.indexOf('.', "llvm.".length());
        boolean vectorsOnly = false;
        if (name.startsWith(TARGET_PREFIX)) {
            int start = TARGET_PREFIX.length();
            dot = name.indexOf('.', start);
            if (name.startsWith("mul.", start) || name.startsWith("mulhi.", start)) {
                dot = name.indexOf('.', dot + 1);
            }
            for (String family : TYPED_FAMILIES) {
                vectorsOnly |= name.startsWith(family, start);
            }
        }
        while (dot >= 0) {
            int end = name.indexOf('.', dot + 1);
            if (isType(name, dot + 1, end < 0 ? name.length() : end, vectorsOnly)) {
                return name.substring(0, dot);
            }
            dot = end;
        }
        return name;
    }

    private static boolean isType(String name, int start, int end, boolean vectorsOnly) {
        if (start == end) {
            return false;
        }
        char first = name.charAt(start);
        int digitsEnd = start + 1;
        while (digitsEnd < end && Character.isDigit(name.charAt(digitsEnd))) {
            digitsEnd++;
        }
        if (Character.isDigit(first)) {
            // Digits alone are what renaming appends; image dimensions such as 2d are part of the name.
            return digitsEnd == end;
        }
        if (digitsEnd > start + 1) {
            if (first == 'v' || first == 'a') {
                return digitsEnd < end;
            }
            return !vectorsOnly && (first == 'p' || digitsEnd == end && (first == 'i' || first == 'f'));
        }
        if (vectorsOnly) {
            return false;
        }
        if (first == '<' || name.startsWith("sl_", start) || name.startsWith("s_", start)) {
            return true;
        }
        return switch (name.substring(start, end)) {
            case "bf16", "half", "bfloat", "float", "double", "isVoid" -> true;
            default -> false;
        };
    }

    /** The suffix for a type, without its dot. */
    public static String suffix(IrType type) {
        return switch (type.kind()) {
            case BFLOAT -> "bf16";
            case HALF, FLOAT, DOUBLE, FP128, X86_FP80 -> "f" + type.bits();
            case POINTER -> "p" + type.addressSpace();
            case VECTOR -> "v" + type.count() + suffix(type.element());
            case ARRAY -> "a" + type.longCount() + suffix(type.element());
            case STRUCT -> structSuffix(type);
            default -> type.toString();
        };
    }

    private static String structSuffix(IrType type) {
        if (type.structName() != null) {
            return "s_" + type.structName() + "s";
        }
        StringBuilder text = new StringBuilder("sl_");
        for (int i = 0; i < type.count(); i++) {
            text.append(suffix(type.member(i)));
        }
        return text.append('s').toString();
    }
}
