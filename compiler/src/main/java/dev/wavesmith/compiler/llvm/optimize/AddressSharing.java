package dev.wavesmith.compiler.llvm.optimize;

import dev.wavesmith.ir.ControlFlow;
import dev.wavesmith.ir.IntConstant;
import dev.wavesmith.ir.IrBlock;
import dev.wavesmith.ir.IrBuilder;
import dev.wavesmith.ir.IrFlags;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrValue;
import java.util.HashMap;
import java.util.Map;

/**
 * Gives an access the address of a dominating one plus a constant, where they differ by no more than that. The constant
 * becomes the instruction's offset, and neighbouring accesses can merge. The first address has been used, so the sums in
 * it did not overflow: that is what moving a constant out of each index alone could not assume.
 */
public final class AddressSharing {
    private record Anchor(IrInstruction access, LinearForm form) {}

    private AddressSharing() {}

    /** Returns whether anything changed. Every block must be reachable. */
    public static boolean run(IrFunction function) {
        ControlFlow flow = new ControlFlow(function);
        Map<LinearForm, Anchor> anchors = new HashMap<>();
        boolean changed = false;
        for (IrBlock block : flow.dominatorPreorder()) {
            for (IrInstruction access = block.first(); access != null; access = access.next()) {
                LinearForm form = access.opcode().accessesMemory() ? LinearForm.ofPointer(access.pointer()) : null;
                if (form == null || form.isConstant()) {
                    continue;
                }
                // The walk never returns to a subtree, so an anchor that does not dominate is of no more use.
                Anchor anchor = anchors.get(form);
                if (anchor == null || !flow.dominates(anchor.access.parent(), block)) {
                    anchors.put(form, new Anchor(access, form));
                } else {
                    changed |= share(access, anchor.access.pointer(), form.distanceFrom(anchor.form));
                }
            }
        }
        return changed;
    }

    private static boolean share(IrInstruction access, IrValue anchor, long distance) {
        if (distance != (int) distance || withoutOffset(access.pointer()) == withoutOffset(anchor)) {
            return false;
        }
        int flags = IrFlags.INBOUNDS | IrFlags.NUSW | (distance > 0 ? IrFlags.NUW : 0);
        access.setOperand(access.pointerIndex(), new IrBuilder(access).offset(anchor, distance, flags));
        return true;
    }

    private static IrValue withoutOffset(IrValue pointer) {
        IrInstruction step = Rules.as(pointer, IrOpcode.GETELEMENTPTR);
        return step != null && step.operandCount() == 2 && step.operand(1) instanceof IntConstant
                ? step.operand(0)
                : pointer;
    }
}
