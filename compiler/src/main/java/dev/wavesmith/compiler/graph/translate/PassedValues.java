package dev.wavesmith.compiler.graph.translate;

import dev.wavesmith.compiler.abi.CallConvention;
import dev.wavesmith.compiler.abi.FunctionModes;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.compiler.graph.translate.Leaves.Member;
import dev.wavesmith.compiler.target.UnsupportedException;
import dev.wavesmith.ir.AddressSpace;
import dev.wavesmith.ir.Attributes;
import dev.wavesmith.ir.CallingConvention;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Target;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns arguments and results into the dwords that they travel as, and back. */
final class PassedValues {
    private static final int DESCRIPTOR_DWORDS = 4;

    private final Translation in;

    PassedValues(Translation in) {
        this.in = in;
    }

    void requireCallable(CallingConvention convention) {
        if (convention != CallingConvention.C
                && convention != CallingConvention.FAST
                && convention != CallingConvention.COLD
                && convention != CallingConvention.SPIR_FUNC
                && convention != CallingConvention.AMDGPU_GFX) {
            throw new UnsupportedException(
                    "the calling convention " + convention.keyword() + (convention.isKernel() ? " in a call" : ""));
        }
    }

    boolean returnsInMemory(IrFunction function) {
        return isTooLarge(function.returnType(), function.convention(), function);
    }

    boolean returnsInMemory(IrInstruction call) {
        return isTooLarge(call.type(), call.convention(), call.calledFunction());
    }

    /** A graphics function may fill its whole budget of VGPRs with its result, up to a limit. */
    private boolean isTooLarge(IrType result, CallingConvention convention, @Nullable IrFunction callee) {
        int dwords = dwordCount(result);
        if (dwords <= CallConvention.RESULT_REGISTERS || convention != CallingConvention.AMDGPU_GFX) {
            return dwords > CallConvention.RESULT_REGISTERS;
        }
        Target target = in.machine.target();
        int budget = callee == null
                ? FunctionModes.defaultVectorRegisterBudget(target)
                : new FunctionModes(callee).statedVectorBudget(target);
        return dwords > Math.min(budget, CallConvention.GRAPHICS_RESULT_REGISTERS);
    }

    /** A vector of 16-bit elements travels in pairs; every other scalar has registers of its own. */
    boolean isPacked(IrType type) {
        return type.isVector() && type.scalarBits() == 16 && in.machine.has(Feature.INSTS_16_BIT);
    }

    /** Without 16-bit instructions, a 16-bit float travels as a float. */
    private IrType passedType(IrType scalar) {
        boolean isWidened =
                scalar.isFloatingPoint() && scalar.scalarBits() == 16 && !in.machine.has(Feature.INSTS_16_BIT);
        return isWidened ? IrType.FLOAT : scalar;
    }

    int dwordCount(IrType type) {
        int count = 0;
        for (Member member : Leaves.members(type)) {
            IrType part = member.type();
            count += isPacked(part)
                    ? Integers.dwords(part.bits())
                    : Leaves.count(part) * Integers.dwords(part.scalarBits());
        }
        return count;
    }

    void addDwords(List<Node> dwords, Node[] leaves, IrType type, Attributes attributes) {
        boolean signed = attributes.has("signext");
        for (Member member : Leaves.members(type)) {
            if (isPacked(member.type())) {
                dwords.addAll(Arrays.asList(in.bits.pack(leaves, member.firstLeaf(), member.type())));
                continue;
            }
            if (isFatPointer(member.type())) {
                addFatPointers(
                        dwords,
                        Arrays.copyOfRange(
                                leaves,
                                member.firstLeaf(),
                                member.firstLeaf() + member.type().count()));
                continue;
            }
            for (int i = 0; i < Leaves.count(member.type()); i++) {
                IrType scalar = member.type().scalar();
                Node leaf = in.conversions.convert(leaves[member.firstLeaf() + i], scalar, passedType(scalar));
                boolean isExtended = signed || leaf.isFlag() || attributes.has("zeroext");
                dwords.addAll(Arrays.asList(in.integers.parts(
                        isExtended ? in.integers.clean(leaf, member.type().scalarBits(), signed) : leaf)));
            }
        }
    }

    private static boolean isFatPointer(IrType type) {
        return type.scalar().isPointer() && type.addressSpace() == AddressSpace.BUFFER_FAT_POINTER;
    }

    /** An offset is a pointer's lowest dword, but all the descriptors travel first. */
    private void addFatPointers(List<Node> dwords, Node[] pointers) {
        for (Node pointer : pointers) {
            dwords.addAll(Arrays.asList(in.integers.parts(pointer)).subList(1, 1 + DESCRIPTOR_DWORDS));
        }
        for (Node pointer : pointers) {
            dwords.add(in.build.low(pointer));
        }
    }

    Node[] fromDwords(Node[] dwords, IrType type) {
        List<Node> leaves = new ArrayList<>();
        int next = 0;
        for (Member member : Leaves.members(type)) {
            if (isFatPointer(member.type())) {
                int count = member.type().count();
                for (int i = 0; i < count; i++) {
                    Node descriptor = in.build.pack(Arrays.copyOfRange(
                            dwords, next + DESCRIPTOR_DWORDS * i, next + DESCRIPTOR_DWORDS * (i + 1)));
                    leaves.add(Texels.joined(in, dwords[next + DESCRIPTOR_DWORDS * count + i], descriptor));
                }
                next += (DESCRIPTOR_DWORDS + 1) * count;
                continue;
            }
            IrType unit =
                    isPacked(member.type()) ? member.type() : member.type().scalar();
            for (int i = 0; i < (unit == member.type() ? 1 : member.type().count()); i++) {
                int end = next + Integers.dwords(unit.bits());
                for (Node leaf : in.bits.unpack(Arrays.copyOfRange(dwords, next, end), unit)) {
                    boolean isUpperHalf = unit.scalar() == IrType.BFLOAT && passedType(IrType.BFLOAT) == IrType.FLOAT;
                    leaves.add(
                            isUpperHalf
                                    ? in.build.binary(Op.LSHR, leaf, 16)
                                    : in.conversions.convert(leaf, passedType(unit.scalar()), unit.scalar()));
                }
                next = end;
            }
        }
        return leaves.toArray(Node.NO_INPUTS);
    }
}
