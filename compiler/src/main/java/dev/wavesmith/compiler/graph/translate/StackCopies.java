package dev.wavesmith.compiler.graph.translate;

import dev.wavesmith.compiler.abi.CallConvention;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.target.UnsupportedException;
import dev.wavesmith.ir.AddressSpace;
import dev.wavesmith.ir.Attributes;
import dev.wavesmith.ir.IrArgument;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import java.util.List;
import java.util.Objects;

/** Arguments marked {@code byval}. One takes no register: a copy of what it points to lies among the stack arguments. */
final class StackCopies {
    /** The caller holds the whole copy in values before it stores any. */
    private static final int LARGEST = 1 << 14;

    private StackCopies() {}

    /** The address of the copy, in the callee. */
    static Node receive(Translation in, IrArgument argument) {
        return in.pointers.allocate(
                size(argument, argument.attributes()) + 3 & -4, Math.max(4, alignment(argument.attributes())));
    }

    /** Adds the copy, and the padding before it, to a call's stack arguments. */
    static void pass(Translation in, IrValue pointer, Attributes attributes, List<Node> onStack) {
        long size = size(pointer, attributes);
        int alignment = alignment(attributes);
        while (4 * onStack.size() % alignment != 0) {
            onStack.add(in.build.constant(0));
        }
        for (long at = 0; at < size; at += 4) {
            IrType piece = in.signature.function().module().types().integer(8 * (int) Math.min(4, size - at));
            onStack.add(in.memory.loadFromStack(in.leaf(pointer), at, piece, Math.min(4, alignment))[0]);
        }
    }

    private static long size(IrValue pointer, Attributes attributes) {
        IrType type = Objects.requireNonNull(attributes.type("byval"));
        if (!pointer.type().isPointer() || pointer.type().addressSpace() != AddressSpace.PRIVATE) {
            throw new UnsupportedException("byval outside the private address space");
        }
        if (!type.isSized() || type.size() > LARGEST || alignment(attributes) > CallConvention.STACK_ALIGNMENT) {
            throw new UnsupportedException("byval of more than " + LARGEST + " bytes, or aligned beyond the stack,");
        }
        return type.size();
    }

    private static int alignment(Attributes attributes) {
        long natural = Objects.requireNonNull(attributes.type("byval")).alignment();
        return (int) Math.min(1 << 30, attributes.integer("align", natural));
    }
}
