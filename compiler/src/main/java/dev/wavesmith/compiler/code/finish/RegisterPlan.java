package dev.wavesmith.compiler.code.finish;

import dev.wavesmith.base.IntList;
import dev.wavesmith.codeobject.KernelSettings;
import dev.wavesmith.compiler.abi.CallConvention;
import dev.wavesmith.compiler.abi.FunctionModes;
import dev.wavesmith.compiler.abi.KernelInputs;
import dev.wavesmith.compiler.abi.Signature;
import dev.wavesmith.compiler.graph.Access;
import dev.wavesmith.compiler.machine.Bank;
import dev.wavesmith.compiler.machine.MachineBlock;
import dev.wavesmith.compiler.machine.MachineInstruction;
import dev.wavesmith.compiler.machine.Procedure;
import dev.wavesmith.compiler.machine.Registers;
import dev.wavesmith.compiler.machine.allocate.RegisterFile;
import dev.wavesmith.compiler.machine.allocate.WholeWaveRegisters;
import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.compiler.target.UnsupportedException;
import dev.wavesmith.ir.CallingConvention;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Target;
import java.util.BitSet;
import java.util.Objects;

/**
 * Divides a function's registers between the allocator and the code that spills. Spilled SGPRs go to the lanes of
 * VGPRs that are set aside for it, so SGPRs are allocated first. Spilled VGPRs go to AGPRs while there are any to
 * spare, and then to scratch.
 */
public final class RegisterPlan {
    /** A pair that is never allocated, and that no convention preserves or passes anything in. */
    static final int SCALAR_TEMPORARIES = Operands.sgpr(46);

    /** Likewise, once a VGPR has been spilled. A large result can take it, and then the next such pair serves. */
    private static final int FIRST_VECTOR_TEMPORARIES = 38;

    private static final int SGPRS_WITH_INIT_BUG = 96;
    private static final int SPECIAL_SGPRS = 6;
    private static final int MOST_VGPRS = 256;
    private static final int UNPRESERVED_AGPRS = 32;

    private final Machine machine;
    private final Signature signature;
    private final Procedure procedure;
    private final int budget;
    private final BitSet savedSgprs = new BitSet();
    private int[] laneRegisters = {};
    private int scalarSlots;
    private int vectorTemporaries = Operands.vgpr(FIRST_VECTOR_TEMPORARIES);

    public RegisterPlan(Machine machine, Signature signature, Procedure procedure) {
        this.machine = machine;
        this.signature = signature;
        this.procedure = procedure;
        budget = signature.modes().vectorRegisterBudget(machine.target());
    }

    /** The oldest processors take VCC, FLAT_SCRATCH and XNACK_MASK from the same allowance. */
    public static int numberedSgprs(Target target) {
        boolean sharesAllowance = target.generation().isBefore(Generation.GFX8) || target.has(Feature.SGPR_INIT_BUG);
        int allowance = target.has(Feature.SGPR_INIT_BUG) ? SGPRS_WITH_INIT_BUG : target.addressableSgprs();
        return allowance - (sharesAllowance ? SPECIAL_SGPRS : 0);
    }

    /** Only a kernel without calls can keep to a wish: the convention spreads over all SGPRs. */
    private int scalarBudget() {
        Target target = machine.target();
        if (!signature.isKernel() || signature.isShader() || procedure.makesCalls) {
            return numberedSgprs(target);
        }
        int wished =
                signature.modes().scalarRegisterBudget(target) - KernelSettings.extraSgprs(target, true, true, true);
        return Math.min(numberedSgprs(target), Math.max(wished, SCALAR_TEMPORARIES + 2));
    }

    public int vectorBudget() {
        return Math.min(budget, MOST_VGPRS);
    }

    /** Whether an entry point is sure not to need s[0:3] for the scratch descriptor, not even to spill. */
    private boolean needsNoDescriptor(int localBytes) {
        if (!signature.isKernel() || localBytes > 0 || procedure.makesCalls || procedure.movesStackTop) {
            return false;
        }
        int vectorValues = 0;
        for (MachineBlock block : procedure.blocks) {
            for (MachineInstruction instruction : block.code) {
                boolean mayUseScratch = instruction.access != null && instruction.access.space == Access.Space.SCRATCH;
                if (mayUseScratch
                        || instruction.kind == MachineInstruction.Kind.ASSEMBLY
                        || instruction.clobbers != null) {
                    return false;
                }
                for (int def : instruction.defs) {
                    vectorValues += procedure.registers.isIn(Bank.VECTOR, def) ? 1 : 0;
                }
            }
        }
        return 2 * vectorValues < vectorBudget();
    }

    /** The inputs that were to make room for the descriptor stay where they arrive. */
    private void leaveInputsInPlace() {
        KernelInputs inputs = Objects.requireNonNull(signature.kernelInputs());
        Registers registers = procedure.registers;
        for (MachineInstruction instruction : procedure.blocks.get(0).code) {
            for (int i = 0; instruction.kind == MachineInstruction.Kind.ENTRY && i < instruction.defs.length; i++) {
                int input = instruction.defs[i];
                int arrival = registers.location(input) - inputs.relocated(0);
                if (registers.isIn(Bank.SCALAR, input) && arrival >= 0 && arrival < 4) {
                    registers.setLocation(input, arrival);
                }
            }
        }
    }

    public RegisterFile scalarFile(int localBytes) {
        boolean hasDescriptor = !machine.has(Feature.ARCHITECTED_FLAT_SCRATCH);
        if (hasDescriptor && needsNoDescriptor(localBytes)) {
            hasDescriptor = false;
            leaveInputsInPlace();
        }
        BitSet usable = new BitSet();
        usable.set(hasDescriptor ? CallConvention.SCRATCH_DESCRIPTOR + 4 : 0, scalarBudget());
        usable.set(Operands.VCC, Operands.VCC + 2);
        usable.clear(SCALAR_TEMPORARIES, SCALAR_TEMPORARIES + 2);
        if (!signature.isKernel() || procedure.makesCalls || procedure.movesStackTop) {
            usable.clear(CallConvention.STACK_POINTER);
            usable.clear(CallConvention.FRAME_POINTER);
        }
        return new RegisterFile(Bank.SCALAR, Operands.SGPR0, usable, new BitSet(), 4, Operands.VCC);
    }

    /** Call once the SGPRs are allocated. */
    public RegisterFile vectorFile() {
        scalarSlots = slots(Bank.SCALAR);
        Registers registers = procedure.registers;
        for (int register = 0; register < registers.count() && !signature.isKernel(); register++) {
            int location = registers.location(register);
            boolean isSgpr = registers.isIn(Bank.SCALAR, register) && !registers.isSpilled(register) && location >= 0;
            // The return address is put back in any case, to return through it.
            if (isSgpr && mustPreserve(location) && (location & -2) != CallConvention.RETURN_ADDRESS) {
                savedSgprs.set(location);
            }
        }
        savedSgprs.set(CallConvention.FRAME_POINTER, procedure.movesStackTop && !signature.isKernel());
        BitSet named = procedure.namedRegisters;
        for (int operand = named.nextSetBit(0);
                operand >= 0 && !signature.isKernel();
                operand = named.nextSetBit(operand + 1)) {

            if (Operands.isSgpr(operand) && mustPreserve(operand) && (operand & -2) != CallConvention.RETURN_ADDRESS) {
                savedSgprs.set(operand);
            }
        }
        BitSet usable = new BitSet();
        usable.set(0, Math.min(budget, MOST_VGPRS) - (Usage.hasShiftErratum(machine) ? 1 : 0));
        chooseVectorTemporaries(usable);
        setAside(usable);
        BitSet temporaries = new BitSet();
        temporaries.set(Operands.number(vectorTemporaries), Operands.number(vectorTemporaries) + 2);
        return new RegisterFile(
                Bank.VECTOR, Operands.VGPR0, usable, temporaries, machine.has(Feature.ALIGNED_VGPRS) ? 2 : 1, -1);
    }

    private void chooseVectorTemporaries(BitSet usable) {
        BitSet free = (BitSet) usable.clone();
        Registers registers = procedure.registers;
        for (int register = 0; register < registers.count(); register++) {
            if (registers.isFixed(register) && registers.isIn(Bank.VECTOR, register)) {
                free.clear(registers.location(register));
            }
        }
        for (int number = FIRST_VECTOR_TEMPORARIES; number < free.length(); number += 2) {
            if (free.get(number) && free.get(number + 1) && !CallConvention.isPreserved(Operands.vgpr(number))) {
                vectorTemporaries = Operands.vgpr(number);
                return;
            }
        }
    }

    int vectorTemporaries() {
        return vectorTemporaries;
    }

    /** Takes the VGPRs that are written whatever {@code exec} is: those whose lanes hold SGPRs, then whole-wave ones. */
    private void setAside(BitSet usable) {
        int waveSize = machine.target().waveSize();
        int holders = (scalarSlots + savedSgprs.cardinality() + waveSize - 1) / waveSize;
        if (holders == 0 && !procedure.hasWholeWaveRegisters) {
            return;
        }
        BitSet candidates = candidatesToSetAside(usable);
        if (candidates.cardinality() < holders) {
            throw new UnsupportedException("a function that leaves no VGPR to keep its spilled SGPRs in");
        }
        IntList taken = new IntList();
        for (int i = 0; i < holders; i++) {
            taken.add(Operands.vgpr(candidates.nextSetBit(0)));
            candidates.clear(candidates.nextSetBit(0));
        }
        if (procedure.hasWholeWaveRegisters) {
            WholeWaveRegisters.assign(procedure, candidates).stream()
                    .forEach(number -> taken.add(Operands.vgpr(number)));
        }
        laneRegisters = taken.toArray();
        for (int vgpr : laneRegisters) {
            usable.clear(Operands.number(vgpr));
        }
    }

    /** Where there are callers or callees, only a register that the convention preserves is safe. */
    private BitSet candidatesToSetAside(BitSet usable) {
        BitSet candidates = (BitSet) usable.clone();
        boolean isAlone = signature.isKernel() && !procedure.makesCalls;
        // A wish for many waves can leave no preserved register in the budget, but any workgroup has room for the first
        // few.
        candidates.set(
                0,
                FunctionModes.defaultVectorRegisterBudget(machine.target())
                        / (machine.has(Feature.GFX90A_INSTS) ? 2 : 1));
        for (int number = 0; number < MOST_VGPRS; number++) {
            int operand = Operands.vgpr(number);
            if (procedure.namedRegisters.get(operand)
                    || (operand & -2) == vectorTemporaries
                    || !isAlone && !CallConvention.isPreserved(operand)) {
                candidates.clear(number);
            }
        }
        Registers registers = procedure.registers;
        for (int register = 0; register < registers.count(); register++) {
            if (registers.isFixed(register) && registers.isIn(Bank.VECTOR, register)) {
                candidates.clear(registers.location(register));
            }
        }
        return candidates;
    }

    /** The stack and frame pointers are never allocated, and may not be overwritten. */
    private boolean mustPreserve(int sgpr) {
        boolean isGraphics = signature.function().convention() == CallingConvention.AMDGPU_GFX;
        return CallConvention.isPreserved(sgpr) || isGraphics && CallConvention.isPreservedByGraphics(sgpr);
    }

    /** Refuses a function whose spill code would overwrite a register that a convention or a constraint fixes. */
    void requireFreeTemporaries() {
        Registers registers = procedure.registers;
        boolean spillsVgprs = slots(Bank.VECTOR) > 0;
        for (int register = 0; register < registers.count() && (spillsVgprs || scalarSlots > 0); register++) {
            int pair = registers.location(register) & -2;
            if (registers.isFixed(register)
                    && (registers.bank(register) == Bank.SCALAR
                            ? pair == SCALAR_TEMPORARIES
                            : spillsVgprs && Operands.vgpr(pair) == vectorTemporaries)) {
                throw new UnsupportedException("a function that spills and has values bound to s46, s47, v38 or v39");
            }
        }
    }

    /** How many spill slots the bank's allocation uses. */
    int slots(Bank bank) {
        Registers registers = procedure.registers;
        int count = 0;
        for (int register = 0; register < registers.count(); register++) {
            if (registers.isSpilled(register) && registers.bank(register) == bank) {
                count = Math.max(count, registers.location(register) + 1);
            }
        }
        return count;
    }

    Signature signature() {
        return signature;
    }

    int scalarSlots() {
        return scalarSlots;
    }

    /** The SGPRs that the function uses but must preserve. They are kept in the lanes after the spill slots. */
    BitSet savedSgprs() {
        return savedSgprs;
    }

    /** All lanes of these are preserved. The first of them hold SGPRs. */
    int[] laneRegisters() {
        return laneRegisters;
    }

    /** How many vector spill slots are AGPRs. A callee could overwrite them. */
    int spareAgprs() {
        if (procedure.namedRegisters.nextSetBit(Operands.AGPR0) >= 0) {
            return 0;
        }
        int spare = machine.has(Feature.GFX90A_INSTS) && !procedure.makesCalls ? Math.max(0, budget - MOST_VGPRS) : 0;
        return signature.isKernel() ? spare : Math.min(spare, UNPRESERVED_AGPRS);
    }
}
