package dev.wavesmith.compiler.llvm.allocas;

import dev.wavesmith.codeobject.Occupancy;
import dev.wavesmith.compiler.abi.FunctionModes;
import dev.wavesmith.compiler.llvm.analysis.Address;
import dev.wavesmith.ir.AddressSpace;
import dev.wavesmith.ir.Constant;
import dev.wavesmith.ir.GlobalVariable;
import dev.wavesmith.ir.IrBlock;
import dev.wavesmith.ir.IrBuilder;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrModule;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import dev.wavesmith.ir.Linkage;
import dev.wavesmith.ir.Uses;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Target;
import java.util.ArrayList;
import java.util.List;

/**
 * Moves a kernel's arrays from scratch memory to LDS, if there is so much of that that they cost no wave. The
 * work-items' copies are interleaved element by element, so that lanes with the same index meet no bank conflict. Needs
 * memory intrinsics to be expanded.
 */
public final class LdsPromotion {
    /** What would fit on any processor is short enough for registers, and is left to those. */
    private static final int FEWEST_BYTES = 65;

    private static final String PREFIX = "wavesmith.private.";
    private static final int WIDEST_ELEMENT = 16;
    private static final int MOST_PIECES = 8;

    private final IrFunction kernel;
    private final Target target;
    private final int workItems;

    private LdsPromotion(IrFunction kernel, Target target) {
        this.kernel = kernel;
        this.target = target;
        workItems = new FunctionModes(kernel).largestWorkgroup() + target.waveSize() - 1 & -target.waveSize();
    }

    public static void run(IrFunction function, Target target) {
        // Only these processors tell a wave its number in the workgroup.
        if (target.has(Feature.ARCHITECTED_SGPRS)
                && target.waveSize() == 32
                && function.convention().isKernel()
                && function.mayContain(IrOpcode.ALLOCA)) {
            new LdsPromotion(function, target).run();
        }
    }

    private void run() {
        List<IrInstruction> arrays = new ArrayList<>();
        for (IrInstruction instruction : kernel.entry()) {
            if (instruction.opcode() == IrOpcode.ALLOCA
                    && instruction.elementType().size() >= FEWEST_BYTES) {
                arrays.add(instruction);
            }
        }
        long taken = arrays.isEmpty() ? -1 : mostLdsInUse();
        Uses uses = taken < 0 ? null : new Uses(kernel);
        int waves = Occupancy.wavesByWorkgroups(0, workItems, target);
        for (int i = 0; uses != null && i < arrays.size(); i++) {
            AllocaUses array = AllocaUses.find(arrays.get(i), uses);
            int element = array == null ? 0 : element(array);
            long total = array == null ? 0 : taken + array.size * workItems + WIDEST_ELEMENT - 1 & -WIDEST_ELEMENT;
            if (array != null
                    && element > 0
                    && total <= target.ldsBytes()
                    && Occupancy.wavesByWorkgroups(total, workItems, target) == waves) {
                move(array, element);
                taken = total;
                kernel.renumber();
                uses = new Uses(kernel);
            }
        }
    }

    /** Negative if the launch, a callee or an earlier lowering has a say in that. */
    private long mostLdsInUse() {
        boolean isKnown = !kernel.attributes().has("amdgpu-lds-size");
        for (int i = 0; i < kernel.argumentCount(); i++) {
            isKnown &= !pointsToLds(kernel.argument(i).type());
        }
        for (IrBlock block : kernel.blocks()) {
            for (IrInstruction instruction : block) {
                String intrinsic = instruction.opcode() == IrOpcode.CALL ? instruction.intrinsic() : "";
                isKnown &= intrinsic != null
                        && !intrinsic.equals("llvm.amdgcn.groupstaticsize")
                        && !(instruction.opcode() == IrOpcode.INTTOPTR && pointsToLds(instruction.type()));
            }
        }
        long bytes = 0;
        for (GlobalVariable variable : kernel.module().variables()) {
            if (variable.addressSpace() == AddressSpace.LOCAL && !isArrayOfAnother(variable)) {
                isKnown &= variable.valueType().size() > 0 && variable.metadata("absolute_symbol") == null;
                long alignment = Math.max(WIDEST_ELEMENT, variable.alignment());
                bytes += variable.valueType().size() + alignment - 1 & -alignment;
            }
        }
        return isKnown ? bytes : -1;
    }

    private static boolean isArrayOfAnother(GlobalVariable variable) {
        return variable.name().startsWith(PREFIX);
    }

    private static boolean pointsToLds(IrType type) {
        return type.scalar().isPointer() && type.scalar().addressSpace() == AddressSpace.LOCAL;
    }

    /** The most bytes of which every access is a few aligned whole ones; 0 if there is no such number. */
    private static int element(AllocaUses array) {
        long sizes = WIDEST_ELEMENT | array.size | array.alloca.alignment();
        long widest = 0;
        for (AllocaUses.Access access : array.accesses) {
            IrType type = access.isCall() ? null : access.instruction().accessType();
            if (type == null || type.isAggregate() || type.scalar().isPointer() || type.bits() != 8 * access.size()) {
                return 0;
            }
            sizes |= access.size() | access.instruction().alignment();
            widest = Math.max(widest, access.size());
        }
        long element = Long.lowestOneBit(sizes);
        return widest > 0 && widest <= MOST_PIECES * element ? (int) element : 0;
    }

    private void move(AllocaUses array, int element) {
        IrModule module = kernel.module();
        GlobalVariable copies = new GlobalVariable(
                PREFIX + module.variables().size(),
                module.types().pointer(AddressSpace.LOCAL),
                module.types().array(IrType.I8, array.size * workItems));
        copies.setInitializer(Constant.poison(copies.valueType()));
        copies.setLinkage(Linkage.INTERNAL);
        copies.setAlignment(WIDEST_ELEMENT);
        module.add(copies);
        IrBuilder build = new IrBuilder(array.alloca);
        IrValue firstOfWave =
                build.binary(IrOpcode.MUL, build.intrinsic("llvm.amdgcn.wave.id", IrType.I32), target.waveSize());
        IrValue item =
                build.intrinsic("llvm.amdgcn.mbcnt.lo", IrType.I32, Constant.integer(IrType.I32, -1), firstOfWave);
        IrValue own = build.offset(copies, build.binary(IrOpcode.MUL, item, element), 0);
        for (AllocaUses.Access access : array.accesses) {
            build.before(access.instruction());
            IrValue place = own;
            for (Address.Term term = access.address().terms(); term != null; term = term.next()) {
                IrValue index = build.resize(term.index(), IrType.I32, true);
                place = build.offset(place, build.binary(IrOpcode.MUL, index, term.stride() * workItems), 0);
            }
            rewrite(access, build.offset(place, access.address().offset() * workItems, 0), element, build);
        }
        array.retire(List.of());
    }

    private void rewrite(AllocaUses.Access access, IrValue place, int element, IrBuilder build) {
        IrInstruction old = access.instruction();
        if (access.size() == element) {
            old.setOperand(access.pointerIndex(), place);
            old.setAlignment(element);
            return;
        }
        IrType pieces = build.types().vector(build.types().integer(8 * element), (int) access.size() / element);
        boolean loads = old.opcode() == IrOpcode.LOAD;
        IrValue value = loads ? Constant.poison(pieces) : build.reinterpret(old.operand(0), pieces);
        for (int i = 0; i < pieces.count(); i++) {
            IrValue piece = build.offset(place, (long) i * element * workItems, 0);
            if (loads) {
                value = build.insertElement(value, build.load(pieces.element(), piece, element), i);
            } else {
                build.store(build.extractElement(value, i), piece, element);
            }
        }
        if (loads) {
            old.replaceAndRemove(build.reinterpret(value, old.type()));
        } else {
            old.remove();
        }
    }
}
