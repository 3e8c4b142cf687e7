package dev.wavesmith.compiler.llvm.allocas;

import dev.wavesmith.compiler.llvm.analysis.Address;
import dev.wavesmith.compiler.llvm.analysis.MemoryCall;
import dev.wavesmith.ir.Constant;
import dev.wavesmith.ir.IntConstant;
import dev.wavesmith.ir.IrBuilder;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import dev.wavesmith.ir.Uses;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** All that is done with an alloca whose address does not escape. */
public final class AllocaUses {
    /** A load, a store, or a memory intrinsic with one of its pointers, touching {@code size} bytes. */
    record Access(IrInstruction instruction, Address address, long size, int pointerIndex) {
        boolean isCall() {
            return instruction.opcode() == IrOpcode.CALL;
        }
    }

    /** A larger aggregate is not worth a value for each of its scalars. */
    private static final int LARGEST_AGGREGATE_ACCESS = 1024;

    final IrInstruction alloca;
    final long size;
    final List<Access> accesses = new ArrayList<>();
    /** The casts and address computations on the way to the accesses. */
    final List<IrInstruction> pointers = new ArrayList<>();

    final List<IrInstruction> lifetimeMarkers = new ArrayList<>();
    boolean hasRunTimeIndex;

    private AllocaUses(IrInstruction alloca, long size) {
        this.alloca = alloca;
        this.size = size;
    }

    /** Null if the address escapes, or if a user has changed since {@code uses} was taken. */
    static @Nullable AllocaUses find(IrInstruction alloca, Uses uses) {
        if (!(alloca.operand(0) instanceof IntConstant count)
                || count.value() < 0
                || (count.value() | alloca.elementType().size()) > Integer.MAX_VALUE) {
            return null;
        }
        AllocaUses found =
                new AllocaUses(alloca, count.value() * alloca.elementType().size());
        List<Address> addresses = new ArrayList<>();
        for (int next = -1; next < found.pointers.size(); next++) {
            IrInstruction pointer = next < 0 ? alloca : found.pointers.get(next);
            Address address = next < 0 ? new Address(alloca, 0, null) : addresses.get(next);
            for (int i = 0; i < uses.count(pointer); i++) {
                IrInstruction user = uses.user(pointer, i);
                if (!user.isPlaced()) {
                    return null;
                }
                if (Address.derivesPointer(user)) {
                    found.pointers.add(user);
                    addresses.add(address.advance(user));
                } else if (!found.add(user, pointer, address)) {
                    return null;
                }
            }
        }
        return found;
    }

    private boolean add(IrInstruction user, IrValue pointer, Address address) {
        long bytes;
        int pointerIndex;
        MemoryCall call = MemoryCall.of(user);
        if (call != null) {
            bytes = call.constantLength();
            pointerIndex = call.destination() == pointer ? 0 : 1;
            if (bytes < 0 || call.isVolatile() || !call.fills() && mayLeadHere(user.operand(1 - pointerIndex))) {
                return false;
            }
        } else if (user.opcode() == IrOpcode.LOAD || user.opcode() == IrOpcode.STORE && user.operand(0) != pointer) {
            IrType type = user.accessType();
            bytes = type.storeSize();
            pointerIndex = user.pointerIndex();
            if (!user.isSimple()
                    || type.kind() == IrType.Kind.TARGET
                    || type.isAggregate() && (bytes == 0 || bytes > LARGEST_AGGREGATE_ACCESS)) {
                return false;
            }
        } else {
            return isLifetimeMarker(user) && lifetimeMarkers.add(user);
        }
        hasRunTimeIndex |= !address.isConstant();
        accesses.add(new Access(user, address, bytes, pointerIndex));
        return bytes <= size && (!address.isConstant() || address.offset() >= 0 && address.offset() <= size - bytes);
    }

    private boolean mayLeadHere(IrValue pointer) {
        IrValue base = Address.of(pointer).base();
        return base == alloca || base instanceof IrInstruction step && Address.derivesPointer(step);
    }

    public static boolean isLifetimeMarker(IrInstruction instruction) {
        String name = instruction.intrinsic();
        return name != null && name.startsWith("llvm.lifetime.");
    }

    /** Removes the alloca and what remains of its users, once the accesses are gone. Its contents now live in {@code slots}. */
    void retire(List<IrInstruction> slots) {
        for (IrInstruction marker : lifetimeMarkers) {
            if ("llvm.lifetime.start".equals(marker.intrinsic())) {
                // Nothing survives from an earlier lifetime, which spares a loop the phis that would carry it.
                IrBuilder builder = new IrBuilder(marker);
                for (IrInstruction slot : slots) {
                    builder.store(Constant.undef(slot.elementType()), slot, 1);
                }
            }
            marker.remove();
        }
        for (IrInstruction pointer : pointers) {
            pointer.remove();
        }
        alloca.remove();
    }
}
