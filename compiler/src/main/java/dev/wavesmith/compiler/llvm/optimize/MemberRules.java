package dev.wavesmith.compiler.llvm.optimize;

import static java.util.Objects.requireNonNull;

import dev.wavesmith.compiler.llvm.analysis.Address;
import dev.wavesmith.ir.AddressSpace;
import dev.wavesmith.ir.IntConstant;
import dev.wavesmith.ir.IrFlags;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import dev.wavesmith.ir.TypeTable;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The rules for the parts of vectors and aggregates, and for addresses. */
final class MemberRules extends Rules {
    private static final int LONGEST_CHAIN = 64;

    MemberRules(Combiner combiner, TypeTable types) {
        super(combiner, types);
    }

    @Nullable
    IrValue extractElement(IrInstruction extract) {
        IrValue vector = extract.operand(0);
        if (!ConstantFolder.isLane(extract.operand(1), vector.type())) {
            IrInstruction insert = as(vector, IrOpcode.INSERTELEMENT);
            return insert != null && insert.operand(2) == extract.operand(1) ? insert.operand(1) : null;
        }
        int lane = (int) ((IntConstant) extract.operand(1)).unsignedValue();
        for (int steps = 0; steps < LONGEST_CHAIN && vector instanceof IrInstruction source; steps++) {
            if (source.opcode() == IrOpcode.INSERTELEMENT
                    && source.operand(2) instanceof IntConstant written
                    && written.fitsLong()) {
                if (written.unsignedValue() == lane) {
                    return source.operand(1);
                }
                vector = source.operand(0);
            } else if (source.opcode() == IrOpcode.SHUFFLEVECTOR && source.indices()[lane] >= 0) {
                int width = source.operand(0).type().count();
                vector = source.operand(source.indices()[lane] / width);
                lane = source.indices()[lane] % width;
            } else {
                break;
            }
        }
        return vector == extract.operand(0)
                ? null
                : combiner.make(new IrInstruction(
                        IrOpcode.EXTRACTELEMENT, extract.type(), vector, IntConstant.of(IrType.I32, lane)));
    }

    @Nullable
    IrValue shuffle(IrInstruction shuffle) {
        int[] mask = shuffle.indices();
        boolean identity = shuffle.type() == shuffle.operand(0).type();
        for (int i = 0; identity && i < mask.length; i++) {
            identity = mask[i] == i || mask[i] < 0;
        }
        return identity ? shuffle.operand(0) : null;
    }

    @Nullable
    IrValue extractValue(IrInstruction extract) {
        int[] path = extract.indices();
        IrValue aggregate = extract.operand(0);
        for (int steps = 0;
                steps < LONGEST_CHAIN
                        && aggregate instanceof IrInstruction insert
                        && insert.opcode() == IrOpcode.INSERTVALUE;
                steps++) {
            int common = Arrays.mismatch(path, insert.indices());
            if (common < 0) {
                return insert.operand(1);
            }
            if (common == insert.indices().length) {
                return member(extract.type(), insert.operand(1), Arrays.copyOfRange(path, common, path.length));
            }
            if (common == path.length) {
                break;
            }
            aggregate = insert.operand(0);
        }
        return aggregate == extract.operand(0) ? null : member(extract.type(), aggregate, path);
    }

    private IrValue member(IrType type, IrValue aggregate, int[] path) {
        return combiner.make(new IrInstruction(IrOpcode.EXTRACTVALUE, type, aggregate).setIndices(path));
    }

    /** Gives a constant address one spelling, and moves the constant of a last index outwards, to share the rest. */
    @Nullable
    IrValue getElementPtr(IrInstruction address) {
        IrValue base = address.operand(0);
        if (!address.type().isPointer()) {
            return null;
        }
        Address step = new Address(base, 0, null).advance(address);
        if (step.isConstant()) {
            if (step.offset() == 0) {
                return base;
            }
            IrInstruction inner = as(base, IrOpcode.GETELEMENTPTR);
            if (inner != null && isByteOffset(inner)) {
                long first = ((IntConstant) inner.operand(1)).value();
                return offset(
                        inner.operand(0),
                        first + step.offset(),
                        (first | step.offset()) >= 0 ? address.flags() & inner.flags() : 0);
            }
            return isByteOffset(address) ? null : offset(base, step.offset(), address.flags());
        }
        Address.Term last = requireNonNull(step.terms());
        // An index into something empty has no term.
        return last.index() == address.operand(address.operandCount() - 1) && !indexesNothing(address)
                ? splitIndex(address, last)
                : null;
    }

    private static boolean indexesNothing(IrInstruction address) {
        IrType indexed = address.elementType();
        for (int i = 2; i < address.operandCount(); i++) {
            indexed = indexed.member(
                    address.operand(i) instanceof IntConstant field && indexed.isStruct() ? (int) field.value() : 0);
        }
        return indexed.size() == 0;
    }

    private boolean isByteOffset(IrInstruction address) {
        return address.operandCount() == 2
                && address.elementType() == IrType.I8
                && address.operand(1) instanceof IntConstant offset
                && offset.type() == types.index(address.type());
    }

    private IrValue offset(IrValue base, long bytes, int flags) {
        IrValue index = IntConstant.of(types.index(base.type()), bytes);
        return combiner.make(new IrInstruction(IrOpcode.GETELEMENTPTR, base.type(), base, index)
                .setElementType(IrType.I8)
                .setFlags(flags));
    }

    private @Nullable IrValue splitIndex(IrInstruction address, Address.Term term) {
        int last = address.operandCount() - 1;
        IrValue index = address.operand(last);
        int indexBits = AddressSpace.indexBits(address.type().addressSpace());
        if (index.type().scalarBits() > indexBits) {
            IrInstruction narrowed = address.copy();
            narrowed.setOperand(last, cast(IrOpcode.TRUNC, index, types.index(address.type())));
            return combiner.make(narrowed);
        }
        IrInstruction extended = extension(index);
        IrInstruction sum = as(extended == null ? index : extended.operand(0), IrOpcode.ADD);
        if (sum == null
                || !(sum.operand(1) instanceof IntConstant constant)
                || constant.value() <= 0
                || !constant.fitsLong()
                || index.type().scalarBits() != indexBits) {
            return null;
        }
        if (extended != null && !sum.has(extended.opcode() == IrOpcode.ZEXT ? IrFlags.NUW : IrFlags.NSW)) {
            return null;
        }
        // The part without the constant may point outside the object, unless it is known to be the smaller step.
        int flags = Bounds.isNonNegative(sum.operand(0)) && sum.has(IrFlags.NUW) ? address.flags() : 0;
        if (flags == 0 && indexBits == 32) {
            return null;
        }
        IrInstruction variable = address.copy().setFlags(flags);
        variable.setOperand(
                last, extended == null ? sum.operand(0) : cast(extended.opcode(), sum.operand(0), index.type()));
        return offset(combiner.make(variable), constant.value() * term.stride(), flags);
    }
}
