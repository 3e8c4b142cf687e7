package dev.wavesmith.compiler.code.finish;

import dev.wavesmith.compiler.abi.CallConvention;
import dev.wavesmith.compiler.graph.Access.Space;
import dev.wavesmith.compiler.machine.Bank;
import dev.wavesmith.compiler.machine.Procedure;
import dev.wavesmith.compiler.machine.Registers;
import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.compiler.target.MemoryLimits.Route;
import dev.wavesmith.compiler.target.Transfer;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import java.util.BitSet;
import java.util.List;

/**
 * A function's scratch memory: its stack arguments and allocas, its spill slots, then the registers that it preserves.
 * A kernel's frame starts at zero and a function's at the stack pointer, which moves past the frame only for the
 * length of a call. Only a function that allocates at run time has a frame pointer.
 */
final class Frame {
    private static final int OFFSET_REACH = 1 << 12;

    private final Machine machine;
    private final RegisterPlan plan;
    private final Route route;
    private final int stackScale;
    private final boolean isKernel;
    private final Procedure procedure;
    private final int firstSlotOffset;
    private final int firstSaveOffset;
    private final int vectorSlotsInScratch;
    private final BitSet savedVgprs = new BitSet();
    private final int size;

    Frame(Machine machine, Procedure procedure, RegisterPlan plan, boolean isKernel, int localBytes) {
        this.machine = machine;
        this.plan = plan;
        this.isKernel = isKernel;
        this.procedure = procedure;
        route = machine.memory().route(Space.SCRATCH);
        stackScale = machine.memory().stackScale();
        vectorSlotsInScratch = Math.max(0, plan.slots(Bank.VECTOR) - plan.spareAgprs());
        firstSlotOffset = localBytes + 3 & -4;
        firstSaveOffset = firstSlotOffset + 4 * (vectorSlotsInScratch + plan.slots(Bank.ACCUMULATOR));
        Registers registers = procedure.registers;
        for (int register = 0; register < registers.count() && !isKernel; register++) {
            int location = registers.location(register);
            Bank bank = registers.bank(register);
            boolean isSavable = bank == Bank.VECTOR || bank == Bank.ACCUMULATOR && machine.has(Feature.GFX90A_INSTS);
            if (isSavable
                    && !registers.isSpilled(register)
                    && location >= 0
                    && CallConvention.isPreserved(bank.firstCode + location)) {
                savedVgprs.set(bank.firstCode + location);
            }
        }
        for (int vgpr = Operands.VGPR0; vgpr < procedure.namedRegisters.length() && !isKernel; vgpr++) {
            boolean isSavable = Operands.isVgpr(vgpr) || machine.has(Feature.GFX90A_INSTS);
            if (procedure.namedRegisters.get(vgpr) && isSavable && CallConvention.isPreserved(vgpr)) {
                savedVgprs.set(vgpr);
            }
        }
        savedVgprs.clear(Operands.VGPR0, Operands.VGPR0 + procedure.resultVgprs);
        int end = firstSaveOffset + (isKernel ? 0 : 4 * (savedVgprs.cardinality() + plan.laneRegisters().length));
        size = procedure.makesCalls || procedure.movesStackTop
                ? end + CallConvention.STACK_ALIGNMENT - 1 & -CallConvention.STACK_ALIGNMENT
                : end;
    }

    int size() {
        return size;
    }

    /** The AGPR that a spill slot is, or OFF if it is in scratch. */
    int agprOf(Bank bank, int slot) {
        return bank == Bank.VECTOR && slot < plan.spareAgprs()
                ? Operands.agpr(plan.firstSpareAgpr() + slot)
                : Operands.OFF;
    }

    /** Which dword of the spill area a slot is. */
    int dwordOf(Bank bank, int slot) {
        return bank == Bank.VECTOR ? slot - plan.spareAgprs() : vectorSlotsInScratch + slot;
    }

    /** A buffer keeps each dword of a lane apart from the next. */
    int widestTransfer() {
        return route == Route.BUFFER ? 1 : 4;
    }

    void transferSlots(boolean stores, int register, int dword, int count, List<Instruction> code) {
        access(transfer(stores, register, count), frameRegister(), firstSlotOffset + 4 * dword, code);
    }

    int vectorTemporaries() {
        return plan.vectorTemporaries();
    }

    private int frameRegister() {
        return isKernel ? Operands.OFF : procedure.frameRegister();
    }

    /** The callee's frame will start with its arguments, at the top of the stack. */
    void storeArgument(Instruction store, int offset, List<Instruction> code) {
        if (procedure.movesStackTop) {
            access(store, CallConvention.STACK_POINTER, offset, code);
        } else {
            access(store, frameRegister(), size + offset, code);
        }
    }

    /** Completes a scratch instruction with its place in the frame. It may change SCC, which no vector code keeps. */
    private void access(Instruction access, int from, int offset, List<Instruction> code) {
        int base = from;
        if (offset >= OFFSET_REACH) {
            int far = RegisterPlan.SCALAR_TEMPORARIES + 1;
            Instruction sum = machine.instruction(Key.S_ADD_I32)
                    .set(Role.DST, far)
                    .set(Role.SRC0, from == Operands.OFF ? Operands.ZERO : from);
            code.add(sum.setConstant(Role.SRC1, (long) stackScale * (offset & -OFFSET_REACH)));
            base = far;
        }
        if (route == Route.BUFFER) {
            access.set(Role.RESOURCE, CallConvention.SCRATCH_DESCRIPTOR)
                    .set(Role.SOFFSET, base == Operands.OFF ? Operands.ZERO : base);
        } else {
            access.set(Role.SADDR, base);
        }
        code.add(access.set(Modifier.OFFSET, offset & OFFSET_REACH - 1));
    }

    Instruction readLane(int sgpr, int slot) {
        int waveSize = machine.target().waveSize();
        Instruction read = machine.instruction(Key.V_READLANE_B32).set(Role.DST, sgpr);
        return read.set(Role.SRC0, plan.laneRegisters()[slot / waveSize])
                .set(Role.SRC1, Operands.integer(slot % waveSize));
    }

    Instruction writeLane(int slot, int sgpr) {
        int waveSize = machine.target().waveSize();
        Instruction write =
                machine.instruction(Key.V_WRITELANE_B32).set(Role.DST, plan.laneRegisters()[slot / waveSize]);
        return write.set(Role.SRC0, sgpr).set(Role.SRC1, Operands.integer(slot % waveSize));
    }

    void enter(List<Instruction> code) {
        if (!isKernel) {
            transferVgprs(true, code);
            transferSgprs(true, code);
            if (procedure.movesStackTop) {
                code.add(move(CallConvention.FRAME_POINTER, CallConvention.STACK_POINTER));
                moveStackPointer(size, code);
            }
        } else if (procedure.makesCalls || procedure.movesStackTop) {
            code.add(machine.instruction(Key.S_MOV_B32)
                    .set(Role.DST, CallConvention.STACK_POINTER)
                    .setConstant(Role.SRC0, (long) stackScale * size));
        }
    }

    void leave(List<Instruction> code) {
        if (!isKernel) {
            if (procedure.movesStackTop) {
                code.add(move(CallConvention.STACK_POINTER, CallConvention.FRAME_POINTER));
            }
            transferSgprs(false, code);
            transferVgprs(false, code);
        }
    }

    private Instruction move(int target, int source) {
        return machine.instruction(Key.S_MOV_B32).set(Role.DST, target).set(Role.SRC0, source);
    }

    void call(Instruction call, List<Instruction> code) {
        int distance = procedure.movesStackTop ? 0 : size;
        moveStackPointer(distance, code);
        code.add(call);
        moveStackPointer(-distance, code);
    }

    private void moveStackPointer(int distance, List<Instruction> code) {
        if (!isKernel && distance != 0) {
            int pointer = CallConvention.STACK_POINTER;
            code.add(machine.instruction(Key.S_ADD_I32)
                    .set(Role.DST, pointer)
                    .set(Role.SRC0, pointer)
                    .setConstant(Role.SRC1, (long) stackScale * distance));
        }
    }

    private void transferSgprs(boolean saves, List<Instruction> code) {
        int slot = plan.scalarSlots();
        BitSet saved = plan.savedSgprs();
        for (int sgpr = saved.nextSetBit(0); sgpr >= 0; sgpr = saved.nextSetBit(sgpr + 1), slot++) {
            code.add(saves ? writeLane(slot, sgpr) : readLane(sgpr, slot));
        }
    }

    /** The registers whose lanes hold SGPRs are written whatever {@code exec} is, so all their lanes are preserved. */
    private void transferVgprs(boolean saves, List<Instruction> code) {
        int offset = firstSaveOffset;
        for (int vgpr = savedVgprs.nextSetBit(0); vgpr >= 0; vgpr = savedVgprs.nextSetBit(vgpr + 1), offset += 4) {
            access(transfer(saves, vgpr, 1), CallConvention.STACK_POINTER, offset, code);
        }
        for (int vgpr : plan.laneRegisters()) {
            // The temporaries hold exec here, so a far slot is reached by moving the stack pointer.
            Instruction transfer = transfer(saves, vgpr, 1);
            int far = offset & -OFFSET_REACH;
            moveStackPointer(far, code);
            code.add(new Instruction(machine.maskOpcode(Key.S_OR_SAVEEXEC_B32))
                    .set(Role.DST, RegisterPlan.SCALAR_TEMPORARIES)
                    .set(Role.SRC0, Operands.integer(-1)));
            access(transfer, CallConvention.STACK_POINTER, offset - far, code);
            code.add(new Instruction(machine.maskOpcode(Key.S_MOV_B32))
                    .set(Role.DST, Operands.EXEC)
                    .set(Role.SRC0, RegisterPlan.SCALAR_TEMPORARIES));
            moveStackPointer(-far, code);
            offset += 4;
        }
    }

    private Instruction transfer(boolean saves, int vgpr, int dwords) {
        return saves
                ? machine.instruction(Transfer.store(4 * dwords).key(route)).set(Role.DATA0, vgpr)
                : machine.instruction(Transfer.load(4 * dwords, false).key(route))
                        .set(Role.DST, vgpr);
    }
}
