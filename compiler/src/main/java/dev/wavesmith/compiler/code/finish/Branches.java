package dev.wavesmith.compiler.code.finish;

import dev.wavesmith.analysis.MachineFunction;
import dev.wavesmith.base.IntList;
import dev.wavesmith.compiler.abi.CallConvention;
import dev.wavesmith.compiler.abi.KernelInputs;
import dev.wavesmith.compiler.abi.Signature;
import dev.wavesmith.compiler.code.finish.Listing.Part;
import dev.wavesmith.compiler.code.finish.Listing.Reference;
import dev.wavesmith.compiler.machine.MachineBlock.Condition;
import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.Trait;
import dev.wavesmith.isa.Unit;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tidies the wave's graph now that copies have vanished, and writes its branch instructions. */
public final class Branches {
    /** Running this many instructions with no lane active costs less than a branch around them. */
    private static final int LONGEST_UNSKIPPED = 6;

    /** A branch reaches 128 KiB each way. An instruction is at most this long with the waits and hints it may yet get. */
    private static final int REACH_IN_INSTRUCTIONS = (1 << 17) / 32;

    /** In such instructions: the 17 {@code v_nop} that may follow a WMMA. */
    private static final int ROOM_FOR_MATRIX_NOPS = 3;

    private static final int LARGEST_WORK_ITEM_ID = 1023;

    private final Machine machine;
    private final Listing listing;
    private final ArrayList<Part> parts;

    private Branches(Machine machine, Listing listing) {
        this.machine = machine;
        this.listing = listing;
        parts = listing.parts;
    }

    /** Returns the function as the analyses see it. */
    public static MachineFunction run(Listing listing, Machine machine, Signature signature) {
        Branches branches = new Branches(machine, listing);
        branches.bypassEmptyParts();
        branches.dropShortSkips();
        branches.bypassEmptyParts();
        branches.addLongJumps();
        return branches.write(
                !signature.isKernel()
                                || CallConvention.isChained(signature.function().convention())
                        ? MachineFunction.Kind.CALLABLE
                        : signature.isShader() ? MachineFunction.Kind.SHADER : MachineFunction.Kind.KERNEL,
                largestFirstVgpr(signature));
    }

    private static int largestFirstVgpr(Signature signature) {
        KernelInputs inputs = signature.kernelInputs();
        boolean holdsOneId = inputs != null
                && !signature.isShader()
                && (!inputs.packsWorkitemIds() || inputs.lastWorkitemDimension() == 0);
        return holdsOneId ? LARGEST_WORK_ITEM_ID : -1;
    }

    private void number() {
        for (int i = 0; i < parts.size(); i++) {
            parts.get(i).index = i;
        }
    }

    private void bypassEmptyParts() {
        number();
        // Backwards, so that a chain of forward jumps is resolved a step at a time.
        for (int i = parts.size() - 1; i >= 0; i--) {
            Part part = parts.get(i);
            part.next = pastEmpty(part.next);
            part.taken = pastEmpty(part.taken);
            part.taken = part.taken == part.next ? null : part.taken;
        }
        boolean[] reached = new boolean[parts.size()];
        ArrayList<Part> work = new ArrayList<>(List.of(parts.get(0)));
        while (!work.isEmpty()) {
            Part part = work.remove(work.size() - 1);
            if (part != null && !reached[part.index]) {
                reached[part.index] = true;
                work.add(part.next);
                work.add(part.taken);
            }
        }
        int kept = 0;
        for (int i = 0; i < parts.size(); i++) {
            if (reached[parts.get(i).index]) {
                parts.set(kept++, parts.get(i));
            }
        }
        parts.subList(kept, parts.size()).clear();
        number();
    }

    /** Takes two steps at most, forwards and then back round a loop, which may be empty itself. */
    private static @Nullable Part pastEmpty(@Nullable Part start) {
        Part part = start;
        for (int steps = 0; steps < 2 && part != null && part.code.isEmpty() && part.taken == null; steps++) {
            part = part.next;
        }
        return part;
    }

    private void dropShortSkips() {
        for (int i = 0; i + 1 < parts.size(); i++) {
            Part gate = parts.get(i);
            Part body = parts.get(i + 1);
            boolean skipsOnePart = gate.condition == Condition.NO_LANES && gate.next == body && body.taken == null;
            if (skipsOnePart && gate.taken != null && gate.taken == body.next && isHarmlessWithoutLanes(body.code)) {
                gate.taken = null;
            } else if (skipsOnePart && gate.taken != null && gate.taken.index == i + 2 && isShortLatch(body)) {
                // One branch then serves both to go round and to leave.
                body.condition = Condition.NO_LANES;
                body.taken = gate.taken;
                gate.taken = null;
            }
        }
    }

    /** Only moves between VGPRs: the SGPRs that a latch writes may hold something else after the loop. */
    private static boolean isShortLatch(Part part) {
        boolean isShort = part.next != null && part.next.index <= part.index && part.code.size() <= LONGEST_UNSKIPPED;
        for (int i = 0; isShort && i < part.code.size(); i++) {
            isShort = part.code.get(i).tag() != Listing.VERBATIM
                            && part.code.get(i).opcode().is(Key.V_MOV_B32)
                    || part.code.get(i).opcode().is(Key.V_ACCVGPR_MOV_B32);
        }
        return isShort;
    }

    private static boolean isHarmlessWithoutLanes(List<Instruction> code) {
        if (code.size() > LONGEST_UNSKIPPED) {
            return false;
        }
        for (Instruction instruction : code) {
            Opcode opcode = instruction.opcode();
            boolean isLaneWork =
                    opcode.unit() == Unit.VALU && !opcode.is(Trait.MATRIX) && opcode.readsImplicitly(Operands.EXEC);
            boolean isScalarArithmetic =
                    opcode.unit() == Unit.SALU && opcode.has(Role.DST) && !opcode.is(Key.S_SWAPPC_B64);
            boolean isLdsStore =
                    opcode.unit() == Unit.LDS && opcode.is(Trait.STORE) && instruction.get(Modifier.GDS) == 0;
            int result = instruction.get(Role.DST);
            boolean outlastsArm = result == CallConvention.STACK_POINTER
                    || result >> 1 == Operands.EXEC >> 1
                    || result >> 1 == Operands.FLAT_SCRATCH >> 1;
            if (!isLaneWork && !isScalarArithmetic && !isLdsStore
                    || outlastsArm
                    || instruction.tag() == Listing.VERBATIM) {
                return false;
            }
        }
        return true;
    }

    /** A target that may be out of reach is reached through a part, right after the branch, that jumps by address. */
    private void addLongJumps() {
        int[] starts = new int[parts.size() + 1];
        for (Part part : parts) {
            starts[part.index + 1] = starts[part.index] + length(part) + 4;
        }
        if (starts[parts.size()] < REACH_IN_INSTRUCTIONS) {
            return;
        }
        List<Part> old = List.copyOf(parts);
        parts.clear();
        for (Part part : old) {
            parts.add(part);
            int from = starts[part.index + 1];
            part.taken = withinReach(part.taken, from, starts);
            part.next = withinReach(part.next, from, starts);
        }
        number();
    }

    private int length(Part part) {
        int length = part.code.size();
        for (int i = 0; machine.has(Feature.CO_EXECUTION) && i < part.code.size(); i++) {
            length += part.code.get(i).opcode().is(Trait.MATRIX) ? ROOM_FOR_MATRIX_NOPS : 0;
        }
        return length;
    }

    private @Nullable Part withinReach(@Nullable Part target, int from, int[] starts) {
        if (target == null || Math.abs(starts[target.index] - from) < REACH_IN_INSTRUCTIONS) {
            return target;
        }
        Part jump = new Part();
        int pair = RegisterPlan.SCALAR_TEMPORARIES;
        jump.code.add(machine.instruction(Key.S_GETPC_B64).set(Role.DST, pair));
        Lowering.addDistance(machine, listing, pair, target, null, jump.code);
        jump.code.add(machine.instruction(Key.S_SETPC_B64).set(Role.SRC0, pair));
        jump.next = target;
        jump.jumpsByAddress = true;
        target.isTarget = true;
        parts.add(jump);
        return jump;
    }

    private MachineFunction write(MachineFunction.Kind kind, int largestFirstVgpr) {
        MachineFunction function = new MachineFunction(kind);
        function.setKnowledge(listing.accesses);
        function.setLargestFirstVgpr(largestFirstVgpr);
        for (Part part : parts) {
            Part taken = part.taken;
            Part next = part.next;
            IntList successors = new IntList(2);
            if (taken != null && next != null) {
                boolean turnsAround = taken.index == part.index + 1 || next.index <= part.index;
                Condition condition = turnsAround ? part.condition.opposite() : part.condition;
                branch(part, key(condition), turnsAround ? next : taken);
                successors.add(turnsAround ? next.index : taken.index);
                next = turnsAround ? taken : next;
            }
            if (next != null) {
                successors.add(next.index);
                if (next.index != part.index + 1 && !part.jumpsByAddress) {
                    branch(part, Key.S_BRANCH, next);
                }
            }
            function.addBlock(part.code, successors.toArray());
        }
        return function;
    }

    private static Key key(Condition condition) {
        return switch (condition) {
            case SCC_SET -> Key.S_CBRANCH_SCC1;
            case SCC_CLEAR -> Key.S_CBRANCH_SCC0;
            case NO_LANES -> Key.S_CBRANCH_EXECZ;
            case SOME_LANES -> Key.S_CBRANCH_EXECNZ;
        };
    }

    private void branch(Part from, Key key, Part target) {
        target.isTarget = true;
        from.code.add(listing.refer(machine.instruction(key), new Reference(target, null, false)));
    }
}
