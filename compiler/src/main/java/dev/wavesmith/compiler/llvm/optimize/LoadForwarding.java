package dev.wavesmith.compiler.llvm.optimize;

import dev.wavesmith.compiler.llvm.analysis.Effects;
import dev.wavesmith.ir.ControlFlow;
import dev.wavesmith.ir.IrBlock;
import dev.wavesmith.ir.IrBuilder;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Replaces a load with what a dominating load or store of the same address saw, and drops overwritten stores. */
final class LoadForwarding {
    /** How many writes a query looks past, and how many blocks a merge looks back over, before giving up. */
    private static final int MOST_WRITES = 64;

    private static final int MOST_BLOCKS = 64;

    /** The writes that may have run, latest first. A null instruction may have written anything. */
    private record History(
            @Nullable IrInstruction writer, @Nullable History earlier) {}

    /** A load or store, with the history just after it, and the access to the same address before it. */
    private record Known(
            IrInstruction access,
            IrBlock block,
            History history,
            @Nullable Known earlier) {}

    private final ControlFlow flow;
    private final Map<IrValue, Known> byAddress = new HashMap<>();
    private final Map<IrBlock, List<IrInstruction>> writersByBlock = new HashMap<>();
    private final History[] atEnd;
    private final int[] visited;
    private boolean changed;

    private LoadForwarding(IrFunction function) {
        flow = new ControlFlow(function);
        atEnd = new History[function.blockCount()];
        visited = new int[function.blockCount()];
    }

    /** Returns whether anything changed. Equal addresses must be one value, as the {@link Combiner} leaves them. */
    static boolean run(IrFunction function) {
        if (!function.mayContain(IrOpcode.LOAD)) {
            return false;
        }
        LoadForwarding pass = new LoadForwarding(function);
        for (IrBlock block : pass.flow.dominatorPreorder()) {
            pass.visit(block, block == function.entry() ? new History(null, null) : pass.atStart(block));
        }
        return pass.changed;
    }

    /** The history at the dominator's end, and then the writes of every block on the way from there. */
    private History atStart(IrBlock block) {
        IrBlock dominator = flow.immediateDominator(block);
        History before = atEnd[dominator.id()];
        History history = before;
        List<IrBlock> between = new ArrayList<>();
        int writes = 0;
        int edges = 0;
        for (int next = -1; next < between.size(); next++) {
            for (IrBlock source : flow.predecessors(next < 0 ? block : between.get(next))) {
                if (++edges > Edges.CROWD) {
                    return new History(null, before);
                }
                if (source == dominator || visited[source.id()] == block.id() + 1) {
                    continue;
                }
                visited[source.id()] = block.id() + 1;
                between.add(source);
                for (IrInstruction writer : writersIn(source)) {
                    history = new History(writer, history);
                    writes++;
                }
                if (between.size() > MOST_BLOCKS || writes > MOST_WRITES) {
                    return new History(null, before);
                }
            }
        }
        return history;
    }

    /** Enough of a block's writes to know whether there are too many. */
    private List<IrInstruction> writersIn(IrBlock block) {
        List<IrInstruction> writers = writersByBlock.get(block);
        if (writers == null) {
            writers = new ArrayList<>();
            for (IrInstruction instruction = block.first();
                    instruction != null && writers.size() <= MOST_WRITES;
                    instruction = instruction.next()) {
                if (Effects.mayWrite(instruction)) {
                    writers.add(instruction);
                }
            }
            writersByBlock.put(block, writers);
        }
        return writers;
    }

    private void visit(IrBlock block, History start) {
        History history = start;
        for (IrInstruction instruction = block.first(); instruction != null; instruction = instruction.next()) {
            boolean plain = (instruction.opcode() == IrOpcode.LOAD || instruction.opcode() == IrOpcode.STORE)
                    && instruction.isSimple();
            Known known = plain ? latest(instruction) : null;
            if (known != null && instruction.opcode() == IrOpcode.LOAD && forward(instruction, known, history)) {
                continue;
            }
            if (known != null && instruction.opcode() == IrOpcode.STORE) {
                dropOverwritten(instruction, known);
            }
            if (Effects.mayWrite(instruction)) {
                history = new History(instruction, history);
            }
            if (plain) {
                byAddress.put(instruction.pointer(), new Known(instruction, block, history, known));
            }
        }
        atEnd[block.id()] = history;
    }

    private @Nullable Known latest(IrInstruction access) {
        Known known = byAddress.get(access.pointer());
        while (known != null && !(known.access.isPlaced() && flow.dominates(known.block, access.parent()))) {
            known = known.earlier;
        }
        if (known != null) {
            byAddress.put(access.pointer(), known);
        }
        return known;
    }

    private boolean forward(IrInstruction load, Known known, History now) {
        IrValue value = known.access.opcode() == IrOpcode.STORE ? known.access.operand(0) : known.access;
        IrType type = value.type();
        if (type != load.type()
                && (type.bits() != load.type().bits()
                        || type.bits() == 0
                        || type.scalar().isPointer()
                        || load.type().scalar().isPointer())) {
            return false;
        }
        int steps = 0;
        for (History link = now; link != known.history && !Aliases.isInvariant(load); link = link.earlier) {
            if (link == null || link.writer == null || ++steps > MOST_WRITES || Aliases.mayChange(link.writer, load)) {
                return false;
            }
        }
        if (value == known.access) {
            Promises.keepShared(known.access, load);
        }
        load.replaceAndRemove(new IrBuilder(load).cast(IrOpcode.BITCAST, value, load.type()));
        changed = true;
        return true;
    }

    private void dropOverwritten(IrInstruction store, Known known) {
        IrInstruction earlier = known.access;
        if (earlier.opcode() != IrOpcode.STORE
                || known.block != store.parent()
                || earlier.accessType().storeSize() > store.accessType().storeSize()) {
            return;
        }
        int steps = 0;
        for (IrInstruction between = earlier.next(); between != store; between = between.next()) {
            if (between == null || ++steps > MOST_WRITES || Aliases.mayObserve(between, earlier)) {
                return;
            }
        }
        earlier.remove();
        changed = true;
    }
}
