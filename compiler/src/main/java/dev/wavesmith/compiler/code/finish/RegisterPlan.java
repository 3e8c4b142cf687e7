package dev.wavesmith.compiler.code.finish;

import dev.wavesmith.base.IntList;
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
import dev.wavesmith.isa.Operands;
import java.util.Arrays;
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

    /** The first pair of VGPRs of which that is true too. */
    private static final int USUAL_VECTOR_TEMPORARIES = Operands.vgpr(38);

    /** How many VGPRs spill code takes. */
    public static final int TEMPORARIES = 2;

    private final Machine machine;
    private final Signature signature;
    private final Procedure procedure;
    private final RegisterLimits limits;
    private final BitSet savedSgprs = new BitSet();
    private int[] laneRegisters = {};
    private int scalarSlots;
    private int vectorTemporaries = USUAL_VECTOR_TEMPORARIES;
    private boolean hasVectorTemporaries = true;
    private boolean hasLeftInputs;
    private int spareAgprs;
    private int firstSpareAgpr;

    public RegisterPlan(Machine machine, Signature signature, Procedure procedure) {
        this.machine = machine;
        this.signature = signature;
        this.procedure = procedure;
        limits = new RegisterLimits(machine, signature, procedure);
    }

    public RegisterLimits limits() {
        return limits;
    }

    private boolean isAlone() {
        return signature.isKernel() && !procedure.makesCalls;
    }

    /** Whether allocation leaves no trace here or in the registers that a {@code Checkpoint} would not undo. */
    public boolean canAllocateAgain() {
        return !procedure.makesCalls
                && !procedure.hasWholeWaveRegisters
                && procedure.farValues.isEmpty()
                && procedure.namedRegisters.isEmpty()
                && signature.isKernel();
    }

    public RegisterFile accumulatorFile() {
        BitSet usable = new BitSet();
        usable.set(0, limits.agprBudget());

        return new RegisterFile(Bank.ACCUMULATOR, usable, new BitSet(), machine.has(Feature.ALIGNED_VGPRS) ? 2 : 1, -1);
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
                    vectorValues += procedure.registers.isIn(Bank.SCALAR, def) ? 0 : 1;
                }
            }
        }
        return 2 * vectorValues < limits.vectorBudget();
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
            if (!hasLeftInputs) {
                leaveInputsInPlace();
                hasLeftInputs = true;
            }
        }
        BitSet usable = new BitSet();
        usable.set(hasDescriptor ? CallConvention.SCRATCH_DESCRIPTOR + 4 : 0, limits.scalarBudget());
        usable.set(Operands.VCC, Operands.VCC + 2);
        usable.clear(SCALAR_TEMPORARIES, SCALAR_TEMPORARIES + 2);
        if (!signature.isKernel() || procedure.makesCalls || procedure.movesStackTop) {
            usable.clear(CallConvention.STACK_POINTER);
            usable.clear(CallConvention.FRAME_POINTER);
        }
        return new RegisterFile(Bank.SCALAR, usable, new BitSet(), 4, Operands.VCC);
    }

    /** Call once the other banks are allocated. */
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
        usable.set(0, limits.vectorBudget() - (Usage.hasShiftErratum(machine) ? 1 : 0));
        findSpareAgprs();
        boolean servesAgprs = Copies.needTemporaries(procedure, machine);
        chooseTemporaries(usable.length(), servesAgprs);
        setAside(usable);
        BitSet temporaries = new BitSet();
        temporaries.set(Operands.number(vectorTemporaries), Operands.number(vectorTemporaries) + 2);
        if (servesAgprs) {
            usable.andNot(temporaries);
        }
        return new RegisterFile(Bank.VECTOR, usable, temporaries, machine.has(Feature.ALIGNED_VGPRS) ? 2 : 1, -1);
    }

    private void findSpareAgprs() {
        Registers registers = procedure.registers;
        firstSpareAgpr = Math.max(0, procedure.namedRegisters.length() - Operands.AGPR0);
        for (int register = 0; register < registers.count() && procedure.hasAccumulators; register++) {
            if (registers.file(register) == Bank.ACCUMULATOR.ordinal()) {
                firstSpareAgpr = Math.max(firstSpareAgpr, registers.location(register) + 1);
            }
        }
        spareAgprs = Math.max(0, limits.freeAgprs() - firstSpareAgpr);
    }

    /** A kernel that spills fills its file, so it takes the last pair, which splits no room for a tuple. */
    private void chooseTemporaries(int vgprs, boolean servesAgprs) {
        BitSet bound = boundVgprs();
        int usual = Operands.number(USUAL_VECTOR_TEMPORARIES);
        int last = Math.max(0, vgprs - 2 & -2);
        int preferred = isAlone() && !servesAgprs ? last : Math.min(usual, last);
        for (int number = preferred;
                number < (vgprs > usual ? Math.max(vgprs, preferred + 2) : usual + 2);
                number += 2) {
            boolean isPreserved = !signature.isKernel() && CallConvention.isPreserved(Operands.vgpr(number));
            if (!bound.get(number) && !bound.get(number + 1) && !isPreserved) {
                vectorTemporaries = Operands.vgpr(number);
                return;
            }
        }
    }

    /** The numbers of the VGPRs that a convention or a constraint fixes. */
    private BitSet boundVgprs() {
        BitSet bound = procedure.namedRegisters.get(Operands.VGPR0, Operands.AGPR0);
        Registers registers = procedure.registers;
        for (int register = 0; register < registers.count(); register++) {
            if (registers.isFixed(register) && registers.isIn(Bank.VECTOR, register)) {
                bound.set(registers.location(register));
            }
        }
        return bound;
    }

    /** A pair of VGPRs that is free for copies, once they need it. */
    int vectorTemporaries() {
        return vectorTemporaries;
    }

    /** Takes the VGPRs that are written whatever {@code exec} is: those whose lanes hold SGPRs, then whole-wave ones. */
    private void setAside(BitSet usable) {
        int waveSize = machine.target().waveSize();
        int holders = (scalarSlots + savedSgprs.cardinality() + waveSize - 1) / waveSize;
        laneRegisters = new int[0];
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

        // A wish for many waves can leave no preserved register in the budget, but any workgroup has room for the first
        // few.
        candidates.set(
                0,
                FunctionModes.defaultVectorRegisterBudget(machine.target())
                        / (machine.has(Feature.GFX90A_INSTS) ? 2 : 1));
        for (int number = 0; number < candidates.length(); number++) {
            int operand = Operands.vgpr(number);
            if ((operand & -2) == vectorTemporaries || !isAlone() && !CallConvention.isPreserved(operand)) {
                candidates.clear(number);
            }
        }
        candidates.andNot(boundVgprs());
        return candidates;
    }

    /** The stack and frame pointers are never allocated, and may not be overwritten. */
    private boolean mustPreserve(int sgpr) {
        boolean isGraphics = signature.function().convention() == CallingConvention.AMDGPU_GFX;
        return CallConvention.isPreserved(sgpr) || isGraphics && CallConvention.isPreservedByGraphics(sgpr);
    }

    /** Refuses a function whose spill code would overwrite an SGPR that a convention or a constraint fixes. */
    void requireFreeTemporaries() {
        boolean spills = scalarSlots > 0 || slots(Bank.VECTOR) > 0 || slots(Bank.ACCUMULATOR) > 0;
        if (spills && fixesPair(Bank.SCALAR, SCALAR_TEMPORARIES)) {
            throw new UnsupportedException("a function that spills and has values bound to s46 or s47");
        }
    }

    /** The same file with no VGPR set aside for copies, which must then borrow idle ones. */
    public RegisterFile withoutVectorTemporaries(RegisterFile file) {
        hasVectorTemporaries = false;
        BitSet usable = (BitSet) file.usable().clone();
        file.copyTemporaries().stream()
                .filter(number -> number < limits.vectorBudget())
                .forEach(usable::set);
        return new RegisterFile(file.bank(), usable, new BitSet(), file.widestAlignment(), file.vcc());
    }

    /** Whether constraints or the budget have left no pair of VGPRs to the copies alone. */
    boolean sharesVectorTemporaries() {
        return !hasVectorTemporaries
                || !procedure.namedRegisters.isEmpty() && fixesPair(Bank.VECTOR, vectorTemporaries);
    }

    private boolean fixesPair(Bank bank, int pair) {
        Registers registers = procedure.registers;
        for (int register = 0; register < registers.count(); register++) {
            if (registers.isIn(bank, register)
                    && registers.isFixed(register)
                    && bank.firstCode + (registers.location(register) & -2) == pair) {
                return true;
            }
        }
        return false;
    }

    /** The VGPRs that a copy may borrow where they hold nothing. */
    BitSet borrowableVgprs() {
        BitSet vgprs = new BitSet();
        for (int number = 0; number < limits.vectorBudget(); number++) {
            vgprs.set(
                    Operands.vgpr(number), signature.isKernel() || !CallConvention.isPreserved(Operands.vgpr(number)));
        }
        Arrays.stream(laneRegisters).forEach(vgprs::clear);
        return vgprs;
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

    /** How many of the VGPRs' spill slots are AGPRs. */
    int spareAgprs() {
        return spareAgprs;
    }

    int firstSpareAgpr() {
        return firstSpareAgpr;
    }
}
