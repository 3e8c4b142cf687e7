package dev.wavesmith.compiler.llvm.optimize;

import static java.util.Objects.requireNonNull;

import dev.wavesmith.compiler.llvm.analysis.Address;
import dev.wavesmith.compiler.llvm.analysis.MemoryCall;
import dev.wavesmith.ir.AddressSpace;
import dev.wavesmith.ir.GlobalVariable;
import dev.wavesmith.ir.IrArgument;
import dev.wavesmith.ir.IrBlock;
import dev.wavesmith.ir.IrBuilder;
import dev.wavesmith.ir.IrFlags;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrValue;
import dev.wavesmith.ir.Uses;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads an alloca from where it was copied from, if that is constant memory and nothing else writes it. Front ends copy a
 * struct that a kernel takes by value, and the initialiser of a local table; with an index that is only known at run time,
 * the copy would live in scratch.
 */
final class ConstantCopies {
    private final IrInstruction alloca;
    private final IrInstruction copy;

    /** The alloca, and each pointer into it after the one that it derives from. */
    private final List<IrInstruction> pointers = new ArrayList<>();

    private final List<IrInstruction> loads = new ArrayList<>();
    private final List<IrInstruction> markers = new ArrayList<>();

    private ConstantCopies(IrInstruction alloca, IrInstruction copy) {
        this.alloca = alloca;
        this.copy = copy;
    }

    /** Returns whether anything changed. */
    static boolean run(IrFunction function) {
        if (!function.mayContain(IrOpcode.ALLOCA)) {
            return false;
        }
        Map<IrInstruction, MemoryCall> copies = new LinkedHashMap<>();
        for (IrBlock block : function.blocks()) {
            for (IrInstruction instruction = block.first(); instruction != null; instruction = instruction.next()) {
                MemoryCall call = MemoryCall.of(instruction);
                IrInstruction alloca = call == null ? null : filledFromConstants(call);
                if (call != null && alloca != null) {
                    copies.put(alloca, call);
                }
            }
        }
        if (copies.isEmpty()) {
            return false;
        }
        Uses uses = new Uses(function);
        boolean changed = false;
        for (Map.Entry<IrInstruction, MemoryCall> entry : copies.entrySet()) {
            ConstantCopies pass =
                    new ConstantCopies(entry.getKey(), entry.getValue().call());
            if (pass.isOnlyRead(uses)) {
                pass.readSource(entry.getValue());
                changed = true;
            }
        }
        return changed;
    }

    /** The alloca that a call overwrites whole, from a variable or an argument in constant memory. */
    private static @Nullable IrInstruction filledFromConstants(MemoryCall call) {
        if (call.fills() || call.isVolatile()) {
            return null;
        }
        Address from = Address.of(call.source());
        Address to = Address.of(call.destination());
        IrInstruction alloca = Rules.as(to.base(), IrOpcode.ALLOCA);
        // Only what can be read wherever the alloca is: a load of it may have been moved ahead of the copy.
        boolean isAlwaysThere = from.base() instanceof GlobalVariable
                || from.base() instanceof IrArgument argument
                        && argument.attributes().has("byref");
        return alloca != null
                        && isAlwaysThere
                        && from.isConstant()
                        && from.base().type().addressSpace() == AddressSpace.CONSTANT
                        && to.isConstant()
                        && to.offset() == 0
                        && Rules.isNumber(alloca.operand(0), 1)
                        && call.constantLength() == alloca.elementType().size()
                ? alloca
                : null;
    }

    private boolean isOnlyRead(Uses uses) {
        pointers.add(alloca);
        for (int next = 0; next < pointers.size(); next++) {
            IrInstruction pointer = pointers.get(next);
            for (int i = 0; i < uses.count(pointer); i++) {
                IrInstruction user = uses.user(pointer, i);
                if (Address.derivesPointer(user)) {
                    pointers.add(user);
                } else if (user.opcode() == IrOpcode.LOAD && user.isSimple()) {
                    loads.add(user);
                } else if (Aliases.isLifetimeMarker(user)) {
                    markers.add(user);
                } else if (user != copy) {
                    return false;
                }
            }
        }
        return true;
    }

    private void readSource(MemoryCall call) {
        Address from = Address.of(call.source());
        Map<IrValue, IrValue> moved = new HashMap<>();
        moved.put(alloca, new IrBuilder(alloca).offset(from.base(), from.offset(), IrFlags.INBOUNDS | IrFlags.NUSW));
        for (IrInstruction pointer : pointers.subList(1, pointers.size())) {
            IrValue base = requireNonNull(moved.get(pointer.operand(0)));
            if (pointer.opcode() == IrOpcode.GETELEMENTPTR) {
                IrInstruction step = new IrBuilder(pointer).insert(pointer.copy());
                step.setOperand(0, base);
                step.setType(base.type());
                base = step;
            }
            moved.put(pointer, base);
        }
        for (IrInstruction load : loads) {
            load.setOperand(0, requireNonNull(moved.get(load.pointer())));
            load.setAlignment(Math.min(load.alignment(), call.alignment(1, 0)));
        }
        for (IrInstruction marker : markers) {
            marker.remove();
        }
        copy.remove();
    }
}
