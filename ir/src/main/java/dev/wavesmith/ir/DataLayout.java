package dev.wavesmith.ir;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Holds a module's {@code target datalayout} against AMDGPU's. Front ends differ on the alignment of {@code i128}, so that is the
 * module's choice. Any other difference in a type that it uses is refused, as its offsets would not be the ones that it computed.
 */
final class DataLayout {
    private static final String WIDE_INTEGERS = "-i128:128";

    private DataLayout() {}

    static void adopt(String layout, TypeTable types) {
        if (("-" + layout).contains(WIDE_INTEGERS)) {
            types.alignWideIntegers(16);
        }
    }

    static void check(IrModule module) {
        if (module.dataLayout().isEmpty()) {
            return;
        }
        List<IrType> used = new ArrayList<>(module.types().derived());
        Collections.addAll(
                used,
                IrType.I1,
                IrType.I8,
                IrType.I16,
                IrType.I32,
                IrType.I64,
                IrType.HALF,
                IrType.FLOAT,
                IrType.DOUBLE,
                IrType.PTR);
        for (String entry : module.dataLayout().split("-", -1)) {
            try {
                if (!entry.isEmpty()
                        && contradicts(entry.charAt(0), entry.substring(1).split(":", -1), used)) {
                    throw module.source()
                            .error(-1, "'" + entry + "' in the data layout is not supported: AMDGPU's layout differs");
                }
            } catch (NumberFormatException malformed) {
                throw module.source().error(-1, "'" + entry + "' in the data layout is malformed");
            }
        }
    }

    private static boolean contradicts(char letter, String[] fields, List<IrType> used) {
        if ("pifva".indexOf(letter) < 0 || fields.length < 2) {
            return letter == 'E';
        }
        // Letters after the p mark a pointer as unstable or the like.
        String digits = letter == 'p' && !fields[0].isEmpty() && Character.isLetter(fields[0].charAt(0))
                ? fields[0].replaceFirst("[a-z]+", "")
                : fields[0];
        long subject = digits.isEmpty() ? 0 : Long.parseLong(digits);
        long second = Long.parseLong(fields[1]);
        for (IrType type : used) {
            boolean differs = switch (letter) {
                case 'a' -> second > Byte.SIZE;
                case 'p' ->
                    type.isPointer() && type.addressSpace() == subject && differsForPointer(type, second, fields);
                default ->
                    (letter == 'i' ? type.isInteger() : letter == 'f' ? type.isFloatingPoint() : type.isVector())
                            && type.bits() == subject
                            && Byte.SIZE * (long) type.alignment() != second;
            };
            if (differs) {
                return true;
            }
        }
        return false;
    }

    /** Older versions of LLVM gave buffer pointers other widths of index, which they did not use. */
    private static boolean differsForPointer(IrType type, long bits, String[] fields) {
        return type.bits() != bits
                || fields.length > 2 && Byte.SIZE * (long) type.alignment() != Long.parseLong(fields[2])
                || fields.length > 4 && bits <= Long.SIZE && bits != Long.parseLong(fields[4]);
    }
}
