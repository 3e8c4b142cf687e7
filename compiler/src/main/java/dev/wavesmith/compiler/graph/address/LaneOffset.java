package dev.wavesmith.compiler.graph.address;

import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.compiler.target.MemoryLimits;
import org.jspecify.annotations.Nullable;

/**
 * The part of an address that an access adds to a scalar base for each lane.
 *
 * @param value its low dword is the offset
 * @param isScaled whether that counts in units of the access's size
 */
record LaneOffset(Node value, boolean isScaled) {
    /** Null unless an access of this size can take the two-dword value as its offset. */
    static @Nullable LaneOffset of(Node part, int bytes, MemoryLimits limits) {
        if (!limits.hasSignedLaneOffsets()) {
            return part.fitsUnsigned(32) ? new LaneOffset(part, false) : null;
        }
        Node index = index(part, bytes);
        if (index != null) {
            return new LaneOffset(index, true);
        }
        return isSignedDword(part) ? new LaneOffset(part, false) : null;
    }

    /** The signed dword of which the value, of one dword or two, is exactly this multiple; or null. */
    static @Nullable Node index(Node value, int bytes) {
        if (bytes == 0) {
            return null;
        }
        if (value.op == Op.PACK) {
            return isSignedDword(value) ? index(value.a(), bytes) : null;
        }
        boolean isShift = value.isWithConstant(Op.SHL);
        boolean isProduct = value.isWithConstant(Op.MUL)
                || value.isWithConstant(Op.MUL_WIDE_SIGNED)
                || value.isWithConstant(Op.MUL_WIDE_UNSIGNED) && value.a().fitsUnsigned(31);
        if (!isShift && !isProduct || (isShift ? 1L << value.b().immediate : value.b().immediate) != bytes) {
            return null;
        }
        Node index = value.a();
        boolean isExact = value.dwords == 1
                ? index.fitsSigned(Integer.numberOfLeadingZeros(bytes - 1))
                : index.dwords == 1 || isSignedDword(index);
        return isExact ? index : null;
    }

    /** A frozen value is the same for all its users, so none may rely on the promise that a dword in it has no sign. */
    static void forgetPromises(Node frozen, int depth) {
        if (frozen.dwords == 2 && frozen.op == Op.PACK) {
            frozen.noWrap = 0;
        } else if (frozen.dwords == 2 && frozen.op.isPure() && depth > 0) {
            for (Node input : frozen.inputs) {
                forgetPromises(input, depth - 1);
            }
        }
    }

    private static boolean isSignedDword(Node wide) {
        return wide.fitsUnsigned(31)
                || wide.op == Op.PACK && wide.noWrap != 0
                || Expansion.extensionOf(wide) == Factor.Extension.SIGNED;
    }
}
