package dev.wavesmith.compiler.graph.translate;

import dev.wavesmith.compiler.graph.Builder;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.ir.IrType;
import java.util.Arrays;

/** Goes between the leaves of a scalar or vector and its bits, packed into dwords as they are in memory. */
final class Bits {
    private final Builder build;
    private final Integers integers;

    Bits(Builder build, Integers integers) {
        this.build = build;
        this.integers = integers;
    }

    /** The bits past the last whole byte of the value hold anything; those before are zero. */
    Node[] pack(Node[] leaves, int first, IrType type) {
        int width = type.scalarBits();
        int count = type.isVector() ? type.count() : 1;
        if (width == 32) {
            return Arrays.copyOfRange(leaves, first, first + count);
        }
        Node[] dwords = new Node[Integers.dwords(type.bits())];
        Arrays.fill(dwords, type.bits() % 8 == 0 ? build.undefined() : build.constant(0));
        for (int i = 0; i < count; i++) {
            if (leaves[first + i].op == Op.UNDEFINED) {
                continue;
            }
            if ((width == 16 || width == 8)
                    && i * width % 32 == 0
                    && isWholeDword(leaves, first + i, count - i, width)) {
                dwords[i * width / 32] = leaves[first + i];
                i += 32 / width - 1;
                continue;
            }
            boolean isTop = i == count - 1 && type.bits() % 8 == 0 && width > 1
                    || width == 16 && i % 2 == 0 && leaves[first + i + 1].op == Op.UNDEFINED;
            Node clean = isTop ? leaves[first + i] : integers.clean(leaves[first + i], width, false);
            for (int part = 0; part < clean.dwords; part++) {
                int at = i * width + 32 * part;
                Node piece = build.part(clean, part);
                if (width % 32 == 0) {
                    dwords[at / 32] = piece;
                    continue;
                }
                dwords[at / 32] = build.or(dwords[at / 32], build.binary(Op.SHL, piece, at % 32));
                if (at % 32 + Math.min(32, width - 32 * part) > 32) {
                    dwords[at / 32 + 1] = build.binary(Op.LSHR, piece, 32 - at % 32);
                }
            }
        }
        return dwords;
    }

    /** Whether the next elements are still those of one dword, which the first of them then is. */
    private static boolean isWholeDword(Node[] leaves, int first, int available, int width) {
        for (int i = 1; i * width < 32; i++) {
            if (i == available || !isShifted(leaves[first + i], leaves[first], i * width)) {
                return false;
            }
        }
        return true;
    }

    static boolean isShifted(Node leaf, Node dword, int bits) {
        return leaf.op == Op.LSHR && leaf.a() == dword && leaf.b().is(bits);
    }

    Node[] pack(Node[] leaves, IrType type) {
        return pack(leaves, 0, type);
    }

    Node[] unpack(Node[] dwords, IrType type) {
        int width = type.scalarBits();
        Node[] leaves = new Node[type.isVector() ? type.count() : 1];
        for (int i = 0; i < leaves.length; i++) {
            if (width == 32 || width == 16 || width == 8) {
                leaves[i] = build.binary(Op.LSHR, dwords[i * width / 32], i * width % 32);
                continue;
            }
            Node[] parts = new Node[Integers.dwords(width)];
            for (int part = 0; part < parts.length; part++) {
                int at = i * width + 32 * part;
                boolean straddles = at % 32 + Math.min(32, width - 32 * part) > 32;
                parts[part] = straddles
                        ? build.funnelRight(dwords[at / 32 + 1], dwords[at / 32], build.constant(at % 32))
                        : build.binary(Op.LSHR, dwords[at / 32], at % 32);
            }
            leaves[i] = width == 1 ? integers.truncate(parts[0], 1) : build.pack(parts);
        }
        return leaves;
    }

    Node[] cast(Node[] leaves, IrType from, IrType to) {
        return from.scalarBits() == to.scalarBits() ? leaves : unpack(pack(leaves, from), to);
    }

    /** The whole value as one node. */
    Node join(Node[] leaves, IrType type) {
        return build.pack(pack(leaves, type));
    }

    Node[] split(Node joined, IrType type) {
        return unpack(integers.parts(joined), type);
    }
}
