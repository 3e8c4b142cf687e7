package dev.wavesmith.compiler.graph.translate;

import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.target.UnsupportedException;
import dev.wavesmith.ir.IntConstant;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;

/** A call to an intrinsic, with its arguments and result seen as packed dwords. */
final class IntrinsicCall {
    static final String PREFIX = "llvm.amdgcn.";

    /** The name without the prefix and the overloaded types. */
    final String name;

    final IrInstruction instruction;
    private final Translation in;

    IntrinsicCall(Translation in, String name, IrInstruction instruction) {
        this.in = in;
        this.name = name;
        this.instruction = instruction;
    }

    int count() {
        return instruction.argumentCount();
    }

    IrType type() {
        return instruction.type();
    }

    IrType type(int index) {
        return operand(index).type();
    }

    private IrValue operand(int index) {
        if (index < 0 || index >= count()) {
            throw unsupported("with " + count() + " arguments");
        }
        return instruction.operand(index);
    }

    Node[] leaves(int index) {
        return in.leaves(operand(index));
    }

    Node flag(int index) {
        if (type(index) != IrType.I1) {
            throw wrongType(index);
        }
        return leaves(index)[0];
    }

    /** All the bits of a scalar or vector. */
    Node argument(int index) {
        if (type(index).isAggregate()) {
            throw wrongType(index);
        }
        return in.bits.join(leaves(index), type(index));
    }

    Node argument(int index, int dwords) {
        Node value = argument(index);
        if (value.dwords != dwords) {
            throw wrongType(index);
        }
        return value;
    }

    long immediate(int index) {
        if (operand(index) instanceof IntConstant constant) {
            return constant.unsignedValue();
        }
        throw unsupported("with a variable as argument " + (index + 1));
    }

    /** The low bits of a constant, for a field that LLVM fills with those whatever the rest are. */
    long immediate(int index, int bits) {
        return immediate(index) & (1L << bits) - 1;
    }

    /** The size of the result, in which each member of a structure starts a dword. */
    int resultDwords() {
        int dwords = 0;
        for (Leaves.Member member : Leaves.members(type())) {
            dwords += Integers.dwords(member.type().bits());
        }
        return dwords;
    }

    /** The leaves of the result. */
    Node[] result(Node packed) {
        if (packed.isFlag() ? type() != IrType.I1 : packed.dwords != resultDwords()) {
            throw unsupported("with a result of type " + type());
        }
        if (packed.isFlag()) {
            return new Node[] {packed};
        }
        Node[] dwords = in.integers.parts(packed);
        if (dwords.length > 0 && !type().isAggregate()) {
            return in.bits.unpack(dwords, type());
        }
        List<Node> leaves = new ArrayList<>();
        int next = 0;
        for (Leaves.Member member : Leaves.members(type())) {
            int end = next + Integers.dwords(member.type().bits());
            Collections.addAll(leaves, in.bits.unpack(Arrays.copyOfRange(dwords, next, end), member.type()));
            next = end;
        }
        return leaves.toArray(Node.NO_INPUTS);
    }

    UnsupportedException wrongType(int index) {
        return unsupported("with " + type(index) + " as argument " + (index + 1));
    }

    UnsupportedException unavailable() {
        return unsupported("on " + in.machine.target().name());
    }

    UnsupportedException unsupported(String circumstance) {
        String full = Objects.requireNonNull(instruction.calledFunction()).name();
        return new UnsupportedException("the intrinsic " + full + " " + circumstance);
    }
}
