package dev.wavesmith.compiler.graph.translate;

import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.target.UnsupportedException;
import dev.wavesmith.ir.IrType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** How a type breaks into leaves. */
final class Leaves {
    /** The most scalars in one value, and the widest integer. Values beyond these belong in memory. */
    static final int MOST = 1 << 16;

    private static final int WIDEST_INTEGER = 1 << 12;

    /** A scalar or vector within a value, and its offset in memory. */
    record Member(IrType type, int firstLeaf, long offset) {}

    private Leaves() {}

    static int count(IrType type) {
        long count = 0;
        if (type.isStruct()) {
            for (int i = 0; i < type.count(); i++) {
                count += count(type.member(i));
            }
        } else if (type.isArray() || type.isVector()) {
            count = Math.min(type.longCount(), MOST + 1) * count(type.element());
        } else if (type.isInteger() || type.isFloatingPoint() || type.isPointer()) {
            count = type.scalarBits() <= WIDEST_INTEGER ? 1 : MOST + 1;
        } else if (!type.isVoid()) {
            throw new UnsupportedException("a value of type " + type);
        }
        if (count > MOST) {
            throw new UnsupportedException("a value as large as " + type);
        }
        return (int) count;
    }

    /** The {@link Node#dwords} of a scalar's leaf. */
    static int dwords(IrType scalar) {
        return scalar == IrType.I1 ? Node.FLAG : Integers.dwords(scalar.scalarBits());
    }

    static List<Member> members(IrType type) {
        if (!type.isAggregate()) {
            return count(type) == 0 ? List.of() : List.of(new Member(type, 0, 0));
        }
        List<Member> members = new ArrayList<>(count(type));
        addMembers(type, 0, 0, members);
        return members;
    }

    private static int addMembers(IrType type, int firstLeaf, long offset, List<Member> members) {
        if (!type.isAggregate()) {
            members.add(new Member(type, firstLeaf, offset));
            return firstLeaf + count(type);
        }
        int nextLeaf = firstLeaf;
        for (int i = 0; i < type.count() && (i == 0 || nextLeaf > firstLeaf || type.isStruct()); i++) {
            nextLeaf = addMembers(type.member(i), nextLeaf, offset + type.offsetOf(i), members);
        }
        return nextLeaf;
    }

    /** The scalar type of each leaf. */
    static IrType[] scalars(IrType type) {
        IrType[] scalars = new IrType[count(type)];
        if (!type.isAggregate()) {
            Arrays.fill(scalars, type.scalar());
            return scalars;
        }
        for (Member member : members(type)) {
            for (int i = count(member.type) - 1; i >= 0; i--) {
                scalars[member.firstLeaf + i] = member.type.scalar();
            }
        }
        return scalars;
    }

    /** The first leaf of the part that an {@code extractvalue} path leads to. */
    static int first(IrType aggregate, int[] path) {
        int first = 0;
        IrType type = aggregate;
        for (int index : path) {
            if (type.isStruct()) {
                for (int i = 0; i < index; i++) {
                    first += count(type.member(i));
                }
            } else {
                first += index * count(type.element());
            }
            type = type.member(index);
        }
        return first;
    }
}
