package dev.wavesmith.compiler.machine.allocate;

import dev.wavesmith.base.IntList;
import dev.wavesmith.compiler.machine.Bank;
import dev.wavesmith.compiler.machine.MachineBlock;
import dev.wavesmith.compiler.machine.MachineInstruction;
import dev.wavesmith.compiler.machine.Pressure;
import dev.wavesmith.compiler.machine.Procedure;
import dev.wavesmith.compiler.machine.Registers;
import dev.wavesmith.compiler.target.UnsupportedException;
import dev.wavesmith.isa.Operands;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the values that live in AGPRs: those that must, and where VGPRs run out, those that need the fewest copies
 * there for the room that they make. It decides for whole webs, which are the registers that tuples and copies connect,
 * so an accumulator stays where it is for its whole loop.
 */
public final class Accumulators {
    /** Where that costs no copy in a loop, this many VGPRs are freed for the scheduler. */
    private static final int ROOM_FOR_LOADS = 32;

    private static final int ROOM_FOR_COPIES = 8;
    private static final int WEIGHT_BITS_PER_LOOP = 4;

    private static final class Web {
        final IntList members = new IntList();
        boolean isForced;
        boolean isBarred;
        boolean meetsMatrix;
        boolean copiesInLoop;
        /** The dwords that would be copied in AGPRs; and those that are copied now, to and from inline assembly. */
        long copies;

        long copiesSaved;
        /** The instructions that its dwords are live for, weighted as the copies are. */
        long extent;

        double price() {
            return (copies + 1.0) / (extent + 1.0);
        }
    }

    private final Procedure procedure;
    private final Registers registers;
    private final int[] parent;
    private final @Nullable Web[] webByRoot;
    private final BitSet moved = new BitSet();
    private final List<Web> webs = new ArrayList<>();

    private Accumulators(Procedure procedure) {
        this.procedure = procedure;
        registers = procedure.registers;
        parent = new int[registers.count()];
        webByRoot = new Web[registers.count()];
        Arrays.setAll(parent, register -> register);
    }

    /** Says whether it changed the code. */
    public static boolean place(Procedure procedure, Pressure pressure, int vgprs, int agprs) {
        boolean isShort = agprs > 0 && pressure.peak(Bank.VECTOR) > vgprs - ROOM_FOR_COPIES / 2;
        if (!procedure.needsAccumulators && !isShort) {
            return false;
        }
        Accumulators pass = new Accumulators(procedure);
        pass.findWebs();
        pass.choose(new LiveRanges(procedure, Bank.VECTOR, pressure.liveness()), vgprs, agprs);
        if (pass.moved.isEmpty()) {
            return false;
        }
        procedure.hasAccumulators = true;
        AccumulatorCopies.insert(procedure, pass.moved);
        return true;
    }

    private int root(int register) {
        int root = register;
        while (parent[root] != root) {
            parent[root] = parent[parent[root]];
            root = parent[root];
        }
        return root;
    }

    private boolean mayMove(int register) {
        return registers.isIn(Bank.VECTOR, register)
                && !registers.isFixed(register)
                && !registers.isWholeWave(register);
    }

    private void join(int a, int b) {
        if (mayMove(a) && mayMove(b)) {
            parent[root(a)] = root(b);
        }
    }

    private Web webOf(int register) {
        Web web = webByRoot[root(register)];
        if (web == null) {
            web = new Web();
            webByRoot[root(register)] = web;
            webs.add(web);
        }
        return web;
    }

    private void findWebs() {
        for (MachineBlock block : procedure.blocks) {
            for (MachineInstruction instruction : block.code) {
                for (int i = 0; instruction.isCopy() && i < instruction.defs.length; i++) {
                    join(instruction.defs[i], instruction.uses[i]);
                }
                for (int operand : instruction.operands) {
                    int[] all = instruction.registersOf(operand);
                    int first = MachineInstruction.first(operand);
                    for (int i = 1; i < MachineInstruction.count(operand); i++) {
                        join(all[first], all[first + i]);
                    }
                }
            }
        }
        for (int register = 0; register < parent.length; register++) {
            if (registers.isIn(Bank.VECTOR, register)) {
                webOf(register).members.add(register);
                webOf(register).isBarred |= !mayMove(register);
            }
        }
        for (MachineBlock block : procedure.blocks) {
            for (MachineInstruction instruction : block.code) {
                if (!instruction.isCopy()) {
                    price(instruction, block);
                }
                for (int i = 0; instruction.isCopy() && i < instruction.defs.length; i++) {
                    noteCopy(instruction.defs[i], instruction.uses[i], block);
                    noteCopy(instruction.uses[i], instruction.defs[i], block);
                }
            }
        }
    }

    private void price(MachineInstruction instruction, MachineBlock block) {
        for (int operand : instruction.operands) {
            int register = instruction.registersOf(operand)[MachineInstruction.first(operand)];
            if (!registers.isIn(Bank.VECTOR, register)) {
                continue;
            }
            Web web = webOf(register);
            if (AccumulatorCopies.takesAgprs(instruction, operand)) {
                web.meetsMatrix |= instruction.isMatrix();
                web.isForced |= !instruction.field(operand).accepts(Operands.VGPR0);
            } else {
                web.copies += weight(block) * MachineInstruction.count(operand);
                web.copiesInLoop |= block.loopDepth > 0;
            }
        }
    }

    private void noteCopy(int vgpr, int agpr, MachineBlock block) {
        if (registers.isIn(Bank.VECTOR, vgpr) && registers.isIn(Bank.ACCUMULATOR, agpr) && !registers.isFixed(agpr)) {
            webOf(vgpr).copiesSaved += weight(block);
        }
    }

    private static long weight(MachineBlock block) {
        return 1L << WEIGHT_BITS_PER_LOOP * Math.min(block.loopDepth, 5);
    }

    private void choose(LiveRanges ranges, int vgprs, int agprs) {
        int length = ranges.positionCount / LiveRanges.POSITIONS;
        long[] weightBefore = new long[length + 1];
        int at = 0;
        for (MachineBlock block : procedure.blocks) {
            for (int i = 0; i < block.code.size(); i++, at++) {
                weightBefore[at + 1] = weightBefore[at] + weight(block);
            }
        }
        int[] inVgprs = new int[length + 1];
        List<Web> candidates = new ArrayList<>();
        for (Web web : webs) {
            int[] stretches = stretches(web, ranges);
            for (int i = 0; i < stretches.length; i += 2) {
                web.extent += weightBefore[stretches[i + 1]] - weightBefore[stretches[i]];
                inVgprs[stretches[i]]++;
                inVgprs[stretches[i + 1]]--;
            }
            if (web.isForced && web.isBarred) {
                throw new UnsupportedException("a matrix instruction in whole-wave mode on this processor");
            }
            if (!web.isBarred && (web.meetsMatrix || web.copies <= web.copiesSaved)) {
                candidates.add(web);
            }
        }
        for (int i = 0; i < length; i++) {
            inVgprs[i + 1] += inVgprs[i];
        }
        candidates.sort(Comparator.comparingDouble(web -> web.isForced ? 0 : web.price()));
        int[] inAgprs = new int[length + 1];
        for (Web web : candidates) {
            int[] stretches = stretches(web, ranges);
            int tolerated = vgprs - (web.copiesInLoop ? ROOM_FOR_COPIES : ROOM_FOR_LOADS);
            if (!web.isForced && web.copiesSaved <= web.copies && add(inVgprs, stretches, 0) <= tolerated) {
                continue;
            }
            if (add(inAgprs, stretches, 1) > agprs && !web.isForced) {
                add(inAgprs, stretches, -1);
                continue;
            }
            add(inVgprs, stretches, -1);
            for (int i = 0; i < web.members.size(); i++) {
                registers.moveTo(Bank.ACCUMULATOR, web.members.get(i));
                moved.set(web.members.get(i));
            }
        }
    }

    /** Pairs of instruction numbers: after which each dword is live, from the first to before the second. */
    private int[] stretches(Web web, LiveRanges ranges) {
        IntList stretches = new IntList();
        for (int i = 0; i < web.members.size(); i++) {
            int member = web.members.get(i);
            int[] segments = registers.isSpilled(member) ? Segments.EMPTY : ranges.segments(member);
            for (int at = 0; at < segments.length; at += Segments.STRIDE) {
                stretches.add(segments[at] / LiveRanges.POSITIONS);
                stretches.add(segments[at + 1] / LiveRanges.POSITIONS);
            }
        }
        return stretches.toArray();
    }

    /** Returns the highest count that it leaves in the stretches. */
    private static int add(int[] counts, int[] stretches, int amount) {
        int highest = 0;
        for (int i = 0; i < stretches.length; i += 2) {
            for (int at = stretches[i]; at < stretches[i + 1]; at++) {
                counts[at] += amount;
                highest = Math.max(highest, counts[at]);
            }
        }
        return highest;
    }
}
