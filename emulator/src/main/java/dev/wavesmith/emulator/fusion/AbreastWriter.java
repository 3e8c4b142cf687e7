package dev.wavesmith.emulator.fusion;

import static dev.wavesmith.emulator.fusion.Bytecode.END;
import static dev.wavesmith.emulator.fusion.Bytecode.LANE;
import static org.objectweb.asm.Opcodes.GOTO;
import static org.objectweb.asm.Opcodes.IADD;
import static org.objectweb.asm.Opcodes.IFNE;
import static org.objectweb.asm.Opcodes.IF_ICMPGE;
import static org.objectweb.asm.Opcodes.IF_ICMPNE;
import static org.objectweb.asm.Opcodes.ILOAD;

import dev.wavesmith.emulator.vector.HostSingle;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.Label;

/**
 * Writes f32 arithmetic on values from LDS for four lanes abreast. One lane's chain of sums would leave the host waiting
 * for each result, and what neighbours load from the same address is loaded once.
 */
final class AbreastWriter {
    private static final int WIDTH = 4;

    // These keep the method under the size that HotSpot refuses to compile.
    private static final int MOST_RESULTS = 56;
    private static final int MOST_ROWS = 12;

    private static final int FEWEST_SHARED_DWORDS = 4;

    private final LaneGraph graph;
    private final Set<Term.LdsIndex> shared = new LinkedHashSet<>();

    AbreastWriter(LaneGraph graph) {
        this.graph = graph;
        Map<Term.LdsIndex, BitSet> distances = new LinkedHashMap<>();
        for (Term result : graph.results) {
            if (result instanceof Term.LdsValue value && value.index.address instanceof Term.Initial) {
                distances.computeIfAbsent(value.index, unused -> new BitSet()).set(value.load.distance(value.dword));
            }
        }
        // A guess, which the loop tests: a lane that walks along a row usually shares it, or banks would conflict.
        distances.forEach((index, read) -> {
            int first = read.nextSetBit(0);
            if (read.nextClearBit(first) - first >= FEWEST_SHARED_DWORDS) {
                shared.add(index);
            }
        });
    }

    boolean suits(BitSet live) {
        return !shared.isEmpty()
                && graph.results.size() <= MOST_RESULTS
                && graph.initial.size() + live.cardinality() <= MOST_ROWS
                && graph.results.stream().anyMatch(AbreastWriter::isArithmetic)
                && graph.results.stream().allMatch(result -> result instanceof Term.LdsValue || isArithmetic(result));
    }

    private static boolean isArithmetic(Term term) {
        return term instanceof Term.Half half
                && half.whole.function instanceof HostSingle
                && half.whole.sources.stream().noneMatch(Term.LaneNumber.class::isInstance);
    }

    /** The loop ends by jumping to {@code rest}, with the lane at the first that it has not done. */
    void write(Bytecode code, Map<Term.Whole, Integer> scalars, BitSet rows, Label rest) {
        List<TermWriter> lanes = new ArrayList<>();
        for (int i = 0; i < WIDTH; i++) {
            lanes.add(new TermWriter(code, graph, rest, scalars, rows));
        }
        code.pushWhetherLanesHaveGaps();
        code.visitJumpInsn(IFNE, rest);
        Label top = new Label();
        code.visitLabel(top);
        code.visitVarInsn(ILOAD, LANE);
        code.visitVarInsn(ILOAD, END);
        code.with(1 - WIDTH, IADD);
        code.visitJumpInsn(IF_ICMPGE, rest);
        for (int i = 1; i < WIDTH; i++) {
            lanes.get(i).follow(lanes.get(0), i, shared);
            for (Term.LdsIndex index : shared) {
                int own = lanes.get(i).asInt(index.address);
                code.visitVarInsn(ILOAD, lanes.get(0).asInt(index.address));
                code.visitVarInsn(ILOAD, own);
                code.visitJumpInsn(IF_ICMPNE, rest);
            }
        }
        writeTerms(lanes);
        code.visitIincInsn(LANE, WIDTH);
        code.visitJumpInsn(GOTO, top);
    }

    /** Nothing is stored until no lane can give up. */
    private void writeTerms(List<TermWriter> lanes) {
        for (Term result : graph.results) {
            for (TermWriter lane : lanes) {
                if (!result.homes.isEmpty()) {
                    lane.asInt(result);
                } else if (result instanceof Term.Half half) {
                    lane.unsettled(half.whole);
                }
            }
        }
        lanes.forEach(TermWriter::testEnds);
        for (Term result : graph.results) {
            for (int row : result.homes) {
                lanes.forEach(lane -> lane.storeInRow(row, lane.asInt(result)));
            }
        }
    }
}
