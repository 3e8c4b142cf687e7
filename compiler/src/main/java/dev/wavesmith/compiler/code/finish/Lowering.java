package dev.wavesmith.compiler.code.finish;

import dev.wavesmith.compiler.abi.KernelInputs;
import dev.wavesmith.compiler.code.finish.Listing.Part;
import dev.wavesmith.compiler.code.finish.Listing.Reference;
import dev.wavesmith.compiler.graph.Symbol;
import dev.wavesmith.compiler.machine.Bank;
import dev.wavesmith.compiler.machine.MachineBlock;
import dev.wavesmith.compiler.machine.MachineInstruction;
import dev.wavesmith.compiler.machine.Procedure;
import dev.wavesmith.compiler.machine.Registers;
import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Leaves SSA: writes the assigned registers into the instructions, and expands copies, calls and the frame. */
public final class Lowering {
    private final Machine machine;
    private final Registers registers;
    private final Frame frame;
    private final Copies copies;
    private final Waterfall waterfall;
    private final Listing listing;
    private final Usage usage;

    /** The empty part that ends a shader to which the driver appends more code. */
    private @Nullable Part epilogue;

    private Lowering(Machine machine, Procedure procedure, Frame frame, Listing listing, Usage usage) {
        this.machine = machine;
        this.registers = procedure.registers;
        this.frame = frame;
        this.listing = listing;
        this.usage = usage;
        waterfall = new Waterfall(machine, registers);
        copies = new Copies(machine, registers, frame);
    }

    /** Fills the listing, and notes the frame, the spills and what callees change in {@code usage}. */
    public static void run(
            Machine machine, Procedure procedure, RegisterPlan plan, int localBytes, Listing listing, Usage usage) {
        Frame frame = new Frame(machine, procedure, plan, plan.signature().isKernel(), localBytes);
        plan.requireFreeTemporaries();
        usage.frameBytes = frame.size();
        usage.movesStackTop = procedure.movesStackTop;
        usage.needsStackPointer = !plan.signature().isKernel() || procedure.makesCalls || procedure.movesStackTop;
        usage.borrowsDescriptor = !plan.signature().isKernel() && !machine.has(Feature.ARCHITECTED_FLAT_SCRATCH);
        usage.scalarSpills = plan.scalarSlots();
        usage.vectorSpills = plan.slots(Bank.VECTOR) + plan.slots(Bank.ACCUMULATOR);
        for (int i = 0; i < procedure.blocks.size(); i++) {
            listing.parts.add(new Part());
        }
        KernelInputs inputs = plan.signature().kernelInputs();
        if (inputs != null) {
            new EntrySetup(machine, inputs, listing.parts.get(0).code).emit(procedure);
        }
        if (inputs != null
                && inputs.hasScratchDescriptor()
                && (frame.size() > 0 || procedure.makesCalls || procedure.movesStackTop)) {
            ScratchSetup.emit(machine, plan.signature(), listing, listing.parts.get(0).code);
            usage.setsUpScratch = true;
        }
        frame.enter(listing.parts.get(0).code);
        Lowering lowering = new Lowering(machine, procedure, frame, listing, usage);
        IdleVgprs idle = plan.sharesVectorTemporaries() ? new IdleVgprs(procedure, plan.borrowableVgprs()) : null;
        for (MachineBlock block : procedure.blocks) {
            int[][] borrowed = idle == null ? null : idle.in(block);
            Part part = listing.parts.get(block.index);
            part.code.ensureCapacity(block.code.size() + 8);
            part.condition = block.condition;
            part.taken = block.taken == null ? null : listing.parts.get(block.taken.index);
            part.next = block.next == null ? null : listing.parts.get(block.next.index);
            for (int i = 0; i < block.code.size(); i++) {
                if (borrowed != null) {
                    lowering.copies.temporaries = borrowed[i];
                }
                lowering.lower(block.code.get(i), part);
            }
        }
        if (lowering.epilogue != null) {
            listing.parts.add(lowering.epilogue);
        }
        lowering.waterfall.closeLoops(listing);
        usage.noteWritten(procedure.namedRegisters);
        if (machine.has(Feature.LDS_NEEDS_M0)) {
            LdsBound.lift(listing, machine, plan.signature().use().accessesFlatMemory);
        }
    }

    private void lower(MachineInstruction instruction, Part part) {
        List<Instruction> code = part.code;
        BitSet clobbers = instruction.clobbers;
        if (clobbers != null) {
            usage.clobbers.or(clobbers);
        }
        switch (instruction.kind) {
            case ENTRY -> {}
            case HINT -> listing.accesses.hasSchedulingHints = true;
            case COPY, PHI_COPY -> copies.expand(instruction, code);
            case PLAIN -> {
                code.add(withRegisters(instruction));
                listing.accesses.add(instruction);
            }
            case WATERFALL -> waterfall.expand(instruction, code);
            case ASSEMBLY ->
                new AssemblyExpansion(machine, listing, usage).expand(new AssemblyText(registers, instruction), part);
            case STACK_ARGUMENT -> frame.storeArgument(withRegisters(instruction), instruction.constants[0], code);
            case SYMBOL_ADDRESS -> symbolAddress(withRegisters(instruction), instruction.symbol, code);
            case CALL -> frame.call(withRegisters(instruction), code);
            case RUN_ON -> {
                epilogue = new Part();
                part.next = epilogue;
            }
            case RETURN -> {
                frame.leave(code);
                code.add(instruction.hardware());
            }
        }
    }

    /** The loaders of graphics drivers write addresses into the code, and have no table of them. */
    private void symbolAddress(Instruction getPc, @Nullable Symbol symbol, List<Instruction> code) {
        int pair = getPc.get(Role.DST);
        if (!machine.isPal() && !machine.isMesa()) {
            code.add(getPc);
            addDistance(machine, listing, pair, null, symbol, code);
            return;
        }
        for (int half = 0; half < 2; half++) {
            Instruction move = machine.instruction(Key.S_MOV_B32)
                    .set(Role.DST, pair + half)
                    .set(Role.SRC0, Operands.LITERAL)
                    .setLiteral(Integer.MAX_VALUE);
            code.add(listing.refer(move, new Reference(null, symbol, half == 1)));
        }
    }

    /** Adds to a pair that holds the program counter the distance to a part or a symbol. */
    static void addDistance(
            Machine machine,
            Listing listing,
            int pair,
            @Nullable Part part,
            @Nullable Symbol symbol,
            List<Instruction> code) {
        if (machine.has(Feature.SHORT_PROGRAM_COUNTER)) {
            // The program counter comes with 48 bits, zero-extended.
            code.add(machine.instruction(Key.S_SEXT_I32_I16)
                    .set(Role.DST, pair + 1)
                    .set(Role.SRC0, pair + 1));
        }
        for (int half = 0; half < 2; half++) {
            Instruction add = machine.instruction(half == 0 ? Key.S_ADD_U32 : Key.S_ADDC_U32);
            add.set(Role.DST, pair + half)
                    .set(Role.SRC0, pair + half)
                    .set(Role.SRC1, Operands.LITERAL)
                    .setLiteral(Integer.MAX_VALUE);
            code.add(listing.refer(add, new Reference(part, symbol, half == 1)));
        }
    }

    private Instruction withRegisters(MachineInstruction instruction) {
        Instruction hardware = instruction.hardware();
        for (int operand : instruction.operands) {
            int register = instruction.registersOf(operand)[MachineInstruction.first(operand)];
            int first = registers.bank(register).firstCode;
            hardware.set(MachineInstruction.role(operand), first + registers.location(register));
        }
        return hardware;
    }
}
