package dev.wavesmith.compiler.machine.allocate;

import dev.wavesmith.base.IntList;
import dev.wavesmith.compiler.machine.Bank;
import dev.wavesmith.compiler.machine.Liveness;
import dev.wavesmith.compiler.machine.MachineBlock;
import dev.wavesmith.compiler.machine.MachineInstruction;
import dev.wavesmith.compiler.machine.Procedure;
import dev.wavesmith.compiler.machine.Registers;
import java.util.ArrayList;
import java.util.Arrays;

/**
 * For each register of one bank, the stretches of code where it is live, as {@link Segments}; and the most registers
 * that are live at once.
 *
 * <p>Each instruction has four positions: a copy that the coalescer may put before it reads at 0 and writes at 1, and
 * the instruction itself reads at 2 and writes at 3.
 */
final class LiveRanges {
    static final int POSITIONS = 4;
    static final int READ = 2;
    static final int WRITE = 3;

    final int positionCount;
    final ArrayList<MachineInstruction> calls = new ArrayList<>();
    final IntList callPositions = new IntList();
    boolean hasSlots;
    int mostLive;
    int mostLiveAcrossCalls;

    private final Registers registers;
    private final Bank bank;

    /** A linked list of segments for each register; a link is four ints: start, end, value, next link. */
    private final int[] firstLink;

    private final IntList links;

    /** While a block is scanned backwards: where each live register's current segment ends, else 0. */
    private final int[] liveUntil;

    private final IntList opened = new IntList(64);
    private final int[] loopStarts;
    private int liveCount;

    LiveRanges(Procedure procedure, Bank bank, Liveness liveness) {
        this.registers = procedure.registers;
        this.bank = bank;
        firstLink = new int[registers.count()];
        Arrays.fill(firstLink, -1);
        liveUntil = new int[registers.count()];
        links = new IntList(bank == Bank.VECTOR ? 5 * registers.count() : 1024);
        int[] starts = new int[procedure.blocks.size() + 1];
        for (MachineBlock block : procedure.blocks) {
            starts[block.index + 1] = starts[block.index] + POSITIONS * block.code.size();
        }
        IntList headers = new IntList();
        for (MachineBlock block : procedure.blocks) {
            if (block.index > 0 && block.loopDepth > procedure.blocks.get(block.index - 1).loopDepth) {
                headers.add(starts[block.index]);
            }
        }
        loopStarts = headers.toArray();
        int end = starts[procedure.blocks.size()];
        positionCount = end;
        for (int i = procedure.blocks.size() - 1; i >= 0; i--) {
            MachineBlock block = procedure.blocks.get(i);
            if (!block.code.isEmpty()) {
                end = scan(block, end, liveness.liveOut(block, bank));
            }
        }
        for (Procedure.FarValue far : procedure.farValues) {
            if (registers.bank(far.register()) == bank && isLiveAnywhere(far.register())) {
                firstLink[far.register()] = -1;
                liveUntil[far.register()] = starts[far.lastBlock() + 1];
                close(far.register(), starts[far.firstBlock()], far.register());
            }
        }
    }

    /** Whether the group's first column is live on entry to some loop. */
    boolean entersLoop(Group group) {
        int[] segments = group.column(0);
        for (int i = 0; i < segments.length; i += Segments.STRIDE) {
            int found = Arrays.binarySearch(loopStarts, segments[i]);
            if (found >= 0 || -found - 1 < loopStarts.length && loopStarts[-found - 1] < segments[i + 1]) {
                return true;
            }
        }
        return false;
    }

    boolean isLiveAnywhere(int register) {
        return firstLink[register] >= 0;
    }

    int[] segments(int register) {
        int count = 0;
        for (int link = firstLink[register]; link >= 0; link = links.get(link + 3)) {
            count++;
        }
        int[] segments = new int[Segments.STRIDE * count];
        int at = 0;
        for (int link = firstLink[register]; link >= 0; link = links.get(link + 3)) {
            segments[at++] = links.get(link);
            segments[at++] = links.get(link + 1);
            segments[at++] = links.get(link + 2);
        }
        return segments;
    }

    /** Returns the block's first position. */
    private int scan(MachineBlock block, int end, IntList liveOut) {
        for (int i = 0; i < liveOut.size(); i++) {
            open(liveOut.get(i), end);
        }
        int mostElsewhere = mostLive;
        mostLive = 0;
        int position = end;
        for (int i = block.code.size() - 1; i >= 0; i--) {
            position -= POSITIONS;
            scan(block.code.get(i), position);
        }
        for (int i = 0; i < opened.size(); i++) {
            if (liveUntil[opened.get(i)] != 0) {
                close(opened.get(i), position, opened.get(i));
            }
        }
        opened.clear();
        mostLive = Math.max(mostLive, mostElsewhere);
        return position;
    }

    private void scan(MachineInstruction instruction, int position) {
        int[] defs = instruction.defs;
        for (int def : defs) {
            if (registers.isIn(bank, def)) {
                open(def, position + POSITIONS);
            }
        }
        mostLive = Math.max(mostLive, liveCount);
        for (int i = 0; instruction.kind == MachineInstruction.Kind.PHI_COPY && i < defs.length; i++) {
            int use = instruction.uses[i];
            // So far only the block's end has been counted, where such a pair can be one register.
            mostLive -= use >= 0
                            && liveUntil[use] != 0
                            && registers.file(use) == bank.ordinal()
                            && registers.file(defs[i]) == bank.ordinal()
                    ? 1
                    : 0;
        }
        int withDefs = liveCount;
        for (int i = 0; i < defs.length; i++) {
            if (registers.isIn(bank, defs[i])) {
                // A phi may share its source's register even while both are live: they are equal until the block ends.
                boolean mirrors = instruction.kind == MachineInstruction.Kind.PHI_COPY && instruction.uses[i] >= 0;
                close(
                        defs[i],
                        position + (instruction.writesEarly ? READ : WRITE),
                        mirrors ? instruction.uses[i] : defs[i]);
            }
        }
        int early = instruction.writesEarly ? withDefs - liveCount : 0;
        if (instruction.clobbers != null) {
            calls.add(instruction);
            callPositions.add(position + WRITE);
            if (instruction.assembly != null) {
                // Unlike a callee, assembly may overwrite them before it has read its inputs.
                calls.add(instruction);
                callPositions.add(position + READ);
            }
            mostLiveAcrossCalls = Math.max(mostLiveAcrossCalls, liveCount);
        }
        for (int use : instruction.uses) {
            if (registers.isIn(bank, use)) {
                open(use, position + WRITE);
            }
        }
        mostLive = Math.max(mostLive, liveCount + early);
    }

    private void open(int register, int end) {
        if (liveUntil[register] == 0) {
            liveUntil[register] = end;
            opened.add(register);
            hasSlots |= registers.isSpilled(register);
            liveCount += registers.isSpilled(register) ? 0 : 1;
        }
    }

    private void close(int register, int start, int value) {
        int end = liveUntil[register];
        liveUntil[register] = 0;
        liveCount -= registers.isSpilled(register) ? 0 : 1;
        int following = firstLink[register];
        if (following >= 0 && links.get(following) <= end && links.get(following + 2) == value) {
            links.set(following, start);
            return;
        }
        firstLink[register] = links.size();
        links.add(start);
        links.add(end);
        links.add(value);
        links.add(following);
    }
}
