package dev.wavesmith.compiler.code.finish;

import dev.wavesmith.compiler.machine.Bank;
import dev.wavesmith.compiler.machine.MachineInstruction;
import dev.wavesmith.compiler.machine.Registers;
import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Expands parallel copies between registers, spill slots and constants. A place is an operand code, or a slot above those. */
final class Copies implements MoveOrder.Mover {
    private static final int LANE_SLOTS = 1 << 10;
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

    Copies(Machine machine, Registers registers, Frame frame) {
        this.machine = machine;
        this.registers = registers;
        this.frame = frame;
    }

    /** VGPRs first, since they may be copied from SGPRs that are then overwritten. */
    void expand(MachineInstruction copy, List<Instruction> out) {
        code = out;
        if (copy.defs.length > targets.length) {
            targets = new int[copy.defs.length];
            sources = new int[copy.defs.length];
            constants = new int[copy.defs.length];
        }
        expand(copy, Bank.VECTOR);
        expand(copy, Bank.SCALAR);
    }

    private void expand(MachineInstruction copy, Bank bank) {
        int count = 0;
        for (int i = 0; i < copy.defs.length; i++) {
            int use = copy.uses[i];
            if (registers.bank(copy.defs[i]) != bank || use == MachineInstruction.UNDEFINED) {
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
        if (registers.bank(register) == Bank.SCALAR) {
            return registers.isSpilled(register) ? LANE_SLOTS + location : Operands.sgpr(location);
        }
        if (!registers.isSpilled(register)) {
            return Operands.vgpr(location);
        }
        return frame.agprOf(location) != Operands.OFF ? frame.agprOf(location) : SCRATCH_SLOTS + location;
    }

    private static boolean isLane(int place) {
        return place >= LANE_SLOTS && place < SCRATCH_SLOTS;
    }

    private static boolean isScalar(int place) {
        return place < Operands.VGPR0 || isLane(place);
    }

    @Override
    public void move(int index, int target, int source) {
        transfer(target, source, constants[index]);
    }

    @Override
    public boolean swap(int first, int second) {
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
        int temporary = isScalar(place) ? RegisterPlan.SCALAR_TEMPORARIES : frame.vectorTemporaries();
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
            frame.storeSlot(target - SCRATCH_SLOTS, inVgpr(source, constant), code);
        } else {
            code.add(machine.instruction(Key.V_ACCVGPR_WRITE_B32)
                    .set(Role.SRC0, inVgpr(source, constant))
                    .set(Role.DST, target));
        }
    }

    private void toVgpr(int target, int source, int constant) {
        if (source >= SCRATCH_SLOTS) {
            frame.loadSlot(target, source - SCRATCH_SLOTS, code);
        } else if (!isLane(source) && Operands.isAgpr(source)) {
            code.add(machine.instruction(Key.V_ACCVGPR_READ_B32)
                    .set(Role.DST, target)
                    .set(Role.SRC0, source));
        } else {
            plainMove(Key.V_MOV_B32, Key.V_MOV_B64, target, isLane(source) ? inSgpr(source, 0) : source, constant);
        }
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
        toVgpr(frame.vectorTemporaries() + 1, source, constant);
        return frame.vectorTemporaries() + 1;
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
        } else {
            code.add(move);
            lastMove = move;
        }
    }

    private static boolean completesPair(Instruction low, Instruction high) {
        int source = low.get(Role.SRC0);
        if (low.get(Role.DST) % 2 != 0 || high.get(Role.DST) != low.get(Role.DST) + 1) {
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
