package dev.wavesmith.compiler.code.finish;

import dev.wavesmith.compiler.machine.Bank;
import dev.wavesmith.compiler.machine.MachineInstruction;
import dev.wavesmith.compiler.machine.Procedure;
import dev.wavesmith.compiler.machine.Registers;
import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.compiler.target.UnsupportedException;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.ValueType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Expands parallel copies between registers, spill slots and constants. A place is an operand code, or a slot above those. */
final class Copies implements MoveOrder.Mover {
    private static final int LANE_SLOTS = Operands.LIMIT;
    private static final int SCRATCH_SLOTS = 1 << 24;
    private static final int CONSTANT = Operands.LITERAL;

    private final Machine machine;
    private final Registers registers;
    private final Frame frame;
    private List<Instruction> code = new ArrayList<>();
    private int[] targets = new int[16];
    private int[] sources = new int[16];
    private int[] constants = new int[16];

    /** The last one-dword move, which the next may extend to a pair. */
    private @Nullable Instruction lastMove;

    private int lastConstant;

    /** VGPRs for the next copy: one for values that pass between two other places, and one to break a cycle with. */
    int[] temporaries;

    /** The dwords that are on their way between neighbouring registers and neighbouring slots in scratch. */
    private int runLength;

    private int runRegister;
    private int runDword;
    private boolean runStores;

    Copies(Machine machine, Registers registers, Frame frame) {
        this.machine = machine;
        this.registers = registers;
        this.frame = frame;
        temporaries = new int[] {frame.vectorTemporaries() + 1, frame.vectorTemporaries()};
    }

    /** Whether some copy to or from the allocated AGPRs has to pass through a VGPR. */
    static boolean needTemporaries(Procedure procedure, Machine machine) {
        for (int i = 0; i < procedure.blocks.size() && procedure.hasAccumulators; i++) {
            for (MachineInstruction copy : procedure.blocks.get(i).code) {
                for (int entry = 0; copy.isCopy() && entry < copy.defs.length; entry++) {
                    if (needsTemporary(copy, entry, procedure.registers, machine)) {
                        return true;
                    }
                }
            }
        }
        return false;
    }

    private static boolean needsTemporary(MachineInstruction copy, int entry, Registers registers, Machine machine) {
        int def = copy.defs[entry];
        int use = copy.uses[entry];
        if (!registers.isIn(Bank.ACCUMULATOR, def) || use == MachineInstruction.UNDEFINED) {
            return false;
        }
        if (registers.isSpilled(def) || use == MachineInstruction.CONSTANT) {
            return registers.isSpilled(def) || !machine.isInline(copy.constants[entry], ValueType.I32);
        }
        if (!registers.isIn(Bank.ACCUMULATOR, use)) {
            return registers.isIn(Bank.SCALAR, use);
        }
        // Several moves at once may form a cycle.
        return registers.location(use) != registers.location(def)
                && (copy.defs.length > 1 || !machine.has(Key.V_ACCVGPR_MOV_B32));
    }

    /** Vector registers first, since they may be copied from SGPRs that are then overwritten. */
    void expand(MachineInstruction copy, List<Instruction> out) {
        code = out;
        if (copy.defs.length > targets.length) {
            targets = new int[copy.defs.length];
            sources = new int[copy.defs.length];
            constants = new int[copy.defs.length];
        }
        expand(copy, false);
        endRun();
        expand(copy, true);
    }

    private void expand(MachineInstruction copy, boolean scalars) {
        int count = 0;
        for (int i = 0; i < copy.defs.length; i++) {
            int use = copy.uses[i];
            if (registers.isIn(Bank.SCALAR, copy.defs[i]) != scalars || use == MachineInstruction.UNDEFINED) {
                continue;
            }
            targets[count] = place(copy.defs[i]);
            sources[count] = use == MachineInstruction.CONSTANT ? CONSTANT : place(use);
            constants[count] = copy.constants[i];
            count += targets[count] != sources[count] && !repeatsTarget(count) ? 1 : 0;
        }
        if (count > 0) {
            MoveOrder.run(targets, sources, count, this);
        }
    }

    /** Phis that share a source may share a register. */
    private boolean repeatsTarget(int last) {
        for (int i = 0; i < last; i++) {
            if (targets[i] == targets[last]) {
                return true;
            }
        }
        return false;
    }

    private int place(int register) {
        int location = registers.location(register);
        Bank bank = registers.bank(register);
        if (!registers.isSpilled(register)) {
            return bank.firstCode + location;
        }
        if (bank == Bank.SCALAR) {
            return LANE_SLOTS + location;
        }
        int agpr = frame.agprOf(bank, location);
        return agpr != Operands.OFF ? agpr : SCRATCH_SLOTS + frame.dwordOf(bank, location);
    }

    private static boolean isLane(int place) {
        return place >= LANE_SLOTS && place < SCRATCH_SLOTS;
    }

    private static boolean isScalar(int place) {
        return place < Operands.VGPR0 || isLane(place);
    }

    @Override
    public void move(int index, int target, int source) {
        boolean stores = target >= SCRATCH_SLOTS;
        int register = stores ? source : target;
        int dword = (stores ? target : source) - SCRATCH_SLOTS;
        if (dword < 0 || !reachesScratch(register)) {
            endRun();
            transfer(target, source, constants[index]);
            return;
        }
        boolean continues = stores == runStores
                && register == runRegister + runLength
                && dword == runDword + runLength
                && runLength < frame.widestTransfer()
                && Operands.isAgpr(register) == Operands.isAgpr(runRegister)
                && (runRegister % 2 == 0 || !machine.has(Feature.ALIGNED_VGPRS));
        if (runLength == 0 || !continues) {
            endRun();
            runStores = stores;
            runRegister = register;
            runDword = dword;
        }
        runLength++;
    }

    private boolean reachesScratch(int place) {
        return place < LANE_SLOTS
                && (Operands.isVgpr(place) || Operands.isAgpr(place) && machine.has(Feature.GFX90A_INSTS));
    }

    private void endRun() {
        if (runLength > 0) {
            frame.transferSlots(runStores, runRegister, runDword, runLength, code);
            runLength = 0;
        }
    }

    @Override
    public boolean swap(int first, int second) {
        endRun();
        boolean swaps = Operands.isVgpr(first) && Operands.isVgpr(second);
        if (swaps && machine.has(Key.V_SWAP_B32)) {
            code.add(machine.instruction(Key.V_SWAP_B32).set(Role.DST, first).set(Role.SRC0, second));
        } else if (swaps) {
            for (int target : new int[] {first, second, first}) {
                code.add(machine.instruction(Key.V_XOR_B32)
                        .set(Role.DST, target)
                        .set(Role.SRC0, first)
                        .set(Role.SRC1, second));
            }
        }
        return swaps;
    }

    @Override
    public int setAside(int place) {
        endRun();
        int temporary = isScalar(place) ? RegisterPlan.SCALAR_TEMPORARIES : temporary(1);
        transfer(temporary, place, 0);
        return temporary;
    }

    private void transfer(int target, int source, int constant) {
        if (Operands.isVgpr(target)) {
            toVgpr(target, source, constant);
        } else if (isLane(target)) {
            code.add(frame.writeLane(target - LANE_SLOTS, inSgpr(source, constant)));
        } else if (isScalar(target) && isLane(source)) {
            code.add(frame.readLane(target, source - LANE_SLOTS));
        } else if (isScalar(target)) {
            plainMove(Key.S_MOV_B32, Key.S_MOV_B64, target, source, constant);
        } else if (target >= SCRATCH_SLOTS) {
            frame.transferSlots(true, inVgpr(source, constant), target - SCRATCH_SLOTS, 1, code);
        } else {
            code.add(toAgpr(source, constant).set(Role.DST, target));
        }
    }

    private Instruction toAgpr(int source, int constant) {
        if (source < LANE_SLOTS && Operands.isAgpr(source) && machine.has(Key.V_ACCVGPR_MOV_B32)) {
            return machine.instruction(Key.V_ACCVGPR_MOV_B32).set(Role.SRC0, source);
        }
        Instruction write = machine.instruction(Key.V_ACCVGPR_WRITE_B32);
        return source == CONSTANT && machine.isInline(constant, ValueType.I32)
                ? write.setConstant(Role.SRC0, constant)
                : write.set(Role.SRC0, inVgpr(source, constant));
    }

    private void toVgpr(int target, int source, int constant) {
        if (source >= SCRATCH_SLOTS) {
            frame.transferSlots(false, target, source - SCRATCH_SLOTS, 1, code);
        } else if (!isLane(source) && Operands.isAgpr(source)) {
            code.add(machine.instruction(Key.V_ACCVGPR_READ_B32)
                    .set(Role.DST, target)
                    .set(Role.SRC0, source));
        } else {
            plainMove(Key.V_MOV_B32, Key.V_MOV_B64, target, isLane(source) ? inSgpr(source, 0) : source, constant);
        }
    }

    private int temporary(int index) {
        if (index >= temporaries.length) {
            throw new UnsupportedException("a function whose budget and constraints leave no VGPR for its spill code");
        }
        return temporaries[index];
    }

    private int inSgpr(int source, int constant) {
        if (source != CONSTANT && !isLane(source)) {
            return source;
        }
        transfer(RegisterPlan.SCALAR_TEMPORARIES + 1, source, constant);
        return RegisterPlan.SCALAR_TEMPORARIES + 1;
    }

    private int inVgpr(int source, int constant) {
        if (Operands.isVgpr(source)) {
            return source;
        }
        toVgpr(temporary(0), source, constant);
        return temporary(0);
    }

    private void plainMove(Key key, Key pairKey, int target, int source, int constant) {
        Instruction move = machine.instruction(key).set(Role.DST, target);
        move = source == CONSTANT ? move.setConstant(Role.SRC0, constant) : move.set(Role.SRC0, source);
        Instruction previous = lastMove;
        boolean follows = previous != null && !code.isEmpty() && code.get(code.size() - 1) == previous;
        Opcode pair = previous != null && follows && completesPair(previous, move) ? machine.find(pairKey) : null;
        if (previous != null && pair != null) {
            previous.setOpcode(pair);
            lastMove = null;
        } else if (previous != null
                && follows
                && source == CONSTANT
                && joinsConstant(previous, move, pairKey, constant)) {
            lastMove = null;
        } else {
            lastConstant = constant;
            code.add(move);
            lastMove = move;
        }
    }

    /** Makes the low half's move one of both constants, if that takes no more bytes, and says whether it did. */
    private boolean joinsConstant(Instruction low, Instruction high, Key pairKey, int highConstant) {
        boolean isConstant = low.hasLiteral() || Operands.isInlineConstant(low.get(Role.SRC0));
        if (!machine.has(Feature.LITERAL64) || !isConstant || !areNeighbours(low, high) || !machine.has(pairKey)) {
            return false;
        }
        long both = (long) highConstant << 32 | lastConstant & 0xffffffffL;
        if (!low.hasLiteral() && !high.hasLiteral() && !machine.isInline(both, ValueType.I64)) {
            return false;
        }
        Opcode pair = machine.opcode(pairKey);
        low.setOpcode(Objects.requireNonNullElse(Machine.shortForm(pair), pair)).setConstant(Role.SRC0, both);
        return true;
    }

    private static boolean areNeighbours(Instruction low, Instruction high) {
        return low.get(Role.DST) % 2 == 0 && high.get(Role.DST) == low.get(Role.DST) + 1;
    }

    private static boolean completesPair(Instruction low, Instruction high) {
        int source = low.get(Role.SRC0);
        if (!areNeighbours(low, high)) {
            return false;
        }
        if (source >= Operands.ZERO && source <= Operands.integer(-16)) {
            return high.get(Role.SRC0) == (source <= Operands.integer(64) ? Operands.ZERO : Operands.integer(-1));
        }
        return (Operands.isVgpr(source) || Operands.isScalarRegister(source))
                && source % 2 == 0
                && high.get(Role.SRC0) == source + 1;
    }
}
