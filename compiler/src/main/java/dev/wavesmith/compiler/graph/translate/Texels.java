package dev.wavesmith.compiler.graph.translate;

import dev.wavesmith.compiler.graph.Builder;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.isa.Feature;
import java.util.Arrays;

/** How the data of formatted buffer and image accesses lie in registers. Halves are in pairs, except on early gfx8. */
final class Texels {
    private final Translation in;
    private final Builder build;

    Texels(Translation in) {
        this.in = in;
        build = in.build;
    }

    static boolean isHalf(IrType type) {
        return type.scalarBits() == 16;
    }

    static int components(IrType type) {
        return isHalf(type) ? Leaves.count(type) : Integers.dwords(type.bits());
    }

    /** The dwords of one value, then those of another. */
    static Node joined(Translation in, Node first, Node second) {
        Node[] parts = Arrays.copyOf(in.integers.parts(first), first.dwords + second.dwords);
        System.arraycopy(in.integers.parts(second), 0, parts, first.dwords, second.dwords);
        return in.build.pack(parts);
    }

    private boolean isUnpacked(IrType type) {
        return isHalf(type) && in.machine.has(Feature.UNPACKED_D16);
    }

    int dwords(IrType type, int components) {
        return isHalf(type) && !isUnpacked(type) ? (components + 1) / 2 : components;
    }

    /** The first components of an argument; those that it lacks are undefined. */
    Node toRegisters(IntrinsicCall call, int index, int components) {
        IrType type = call.type(index);
        Node[] given = isUnpacked(type) ? call.leaves(index) : in.integers.parts(call.argument(index));
        return build.pack(resized(given, given.length, dwords(type, components)));
    }

    /** A value of the type, followed by the status if there is one. Components that were not loaded are undefined. */
    Node fromRegisters(Node loaded, IrType type, boolean hasStatus) {
        Node[] parts = in.integers.parts(loaded);
        int data = hasStatus ? parts.length - 1 : parts.length;
        Node value = isUnpacked(type)
                ? in.bits.join(resized(parts, data, components(type)), type)
                : build.pack(resized(parts, data, Integers.dwords(type.bits())));
        return hasStatus ? joined(in, value, parts[data]) : value;
    }

    private Node[] resized(Node[] parts, int valid, int count) {
        Node[] result = new Node[count];
        for (int i = 0; i < count; i++) {
            result[i] = i < valid ? parts[i] : build.undefined();
        }
        return result;
    }
}
