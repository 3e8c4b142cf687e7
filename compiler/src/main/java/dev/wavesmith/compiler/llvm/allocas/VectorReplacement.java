package dev.wavesmith.compiler.llvm.allocas;

import static java.util.Objects.requireNonNull;

import dev.wavesmith.base.IntList;
import dev.wavesmith.compiler.llvm.analysis.Address;
import dev.wavesmith.ir.Constant;
import dev.wavesmith.ir.IntConstant;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps a small array with run-time indices in one vector, whose elements are as wide as its narrowest access. */
final class VectorReplacement extends AllocaRewriter {
    private final int mostElements;
    private final boolean mayWrap;
    private IrType element = IrType.I8;
    private @Nullable IrInstruction slot;

    VectorReplacement(AllocaUses uses, int mostElements) {
        super(uses);
        this.mostElements = mostElements;
        mayWrap = !uses.pointers.stream().allMatch(Address::staysInBounds);
    }

    @Override
    List<IrInstruction> makeSlots() {
        if (uses.size > 8L * mostElements) {
            return List.of();
        }
        IntList offsets = new IntList();
        List<IrType> leaves = new ArrayList<>();
        long spread = 8 | uses.size;
        for (AllocaUses.Access access : uses.accesses) {
            spread |= access.address().granule() | access.size();
            if (!access.isCall()) {
                leaves(access.instruction().accessType(), 0, offsets, leaves);
            }
        }
        for (int i = 0; i < leaves.size(); i++) {
            spread |= offsets.get(i) | leaves.get(i).storeSize();
        }
        long unit = Long.lowestOneBit(spread);
        if (uses.size == 0 || uses.size / unit > mostElements) {
            return List.of();
        }
        element = types.integer((int) unit * 8);
        for (IrType leaf : leaves) {
            element = leaf.scalarBits() == element.scalarBits() && element.isInteger() ? leaf.scalar() : element;
        }
        slot = newSlot(types.vector(element, (int) (uses.size / unit)));
        return List.of(slot);
    }

    @Override
    IrType pieceAt(Address address, long delta) {
        return element;
    }

    /** The index of the element at {@code delta} bytes past the address. */
    private IrValue index(Address address, long delta) {
        long unit = element.storeSize();
        long constant = (address.offset() + delta) / unit;
        IrValue sum = null;
        for (Address.Term term = address.terms(); term != null; term = term.next()) {
            IrValue part = builder.resize(term.index().resolved(), IrType.I32, true);
            part = term.stride() == unit ? part : builder.binary(IrOpcode.MUL, part, term.stride() / unit);
            sum = sum == null ? part : builder.binary(IrOpcode.ADD, sum, part);
        }
        if (sum == null) {
            return IntConstant.of(IrType.I32, constant);
        }
        sum = constant == 0 ? sum : builder.binary(IrOpcode.ADD, sum, constant);
        // A count of bytes wraps sooner than one of elements, so it can come back into the array while this is far
        // outside.
        return mayWrap && unit > 1 ? builder.binary(IrOpcode.AND, sum, 0xffffffffL / unit) : sum;
    }

    private IrValue contents() {
        return builder.load(requireNonNull(slot).elementType(), slot, 1);
    }

    @Override
    IrValue read(Address address, long delta, IrType type) {
        int count = (int) (type.storeSize() / element.storeSize());
        IrValue vector = contents();
        if (count == 1) {
            return convert(builder.extractElement(vector, index(address, delta)), type);
        }
        IrValue whole = Constant.undef(types.vector(element, count));
        for (int i = 0; i < count; i++) {
            whole = builder.insertElement(
                    whole, builder.extractElement(vector, index(address, delta + i * element.storeSize())), i);
        }
        return convert(whole, type);
    }

    @Override
    void write(Address address, long delta, IrValue value) {
        int count = (int) (value.type().storeSize() / element.storeSize());
        IrValue whole = convert(value, count == 1 ? element : types.vector(element, count));
        IrValue vector = contents();
        for (int i = 0; i < count; i++) {
            IrValue part = count == 1 ? whole : builder.extractElement(whole, i);
            vector = builder.insertElement(vector, part, index(address, delta + i * element.storeSize()));
        }
        builder.store(vector, requireNonNull(slot), 1);
    }
}
