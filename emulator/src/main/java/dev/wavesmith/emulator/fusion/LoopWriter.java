package dev.wavesmith.emulator.fusion;

import static dev.wavesmith.emulator.fusion.Bytecode.END;
import static dev.wavesmith.emulator.fusion.Bytecode.LANE;
import static dev.wavesmith.emulator.fusion.Bytecode.LANES;
import static dev.wavesmith.emulator.fusion.Bytecode.WAVE;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.GOTO;
import static org.objectweb.asm.Opcodes.I2L;
import static org.objectweb.asm.Opcodes.IFEQ;
import static org.objectweb.asm.Opcodes.IF_ICMPGE;
import static org.objectweb.asm.Opcodes.ILOAD;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;
import static org.objectweb.asm.Opcodes.LCONST_0;
import static org.objectweb.asm.Opcodes.LLOAD;
import static org.objectweb.asm.Opcodes.LOR;
import static org.objectweb.asm.Opcodes.LSHL;
import static org.objectweb.asm.Opcodes.LSTORE;
import static org.objectweb.asm.Opcodes.RETURN;

import dev.wavesmith.emulator.machine.Operation;
import dev.wavesmith.emulator.machine.ScalarOperand;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.emulator.vector.Pass;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.objectweb.asm.Label;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Writes a {@link LaneGraph} as a loop over the lanes. With loads or floating-point arithmetic there are two loops: a hasty one (see
 * {@link TermWriter} and {@link LoadWriter}), and a careful one that takes over at the lane where that gives up. An
 * {@link AbreastWriter} may put a third before them.
 */
final class LoopWriter {
    private static final String WAVE_TYPE = Type.getDescriptor(Wave.class);
    private static final String PARAMETERS = WAVE_TYPE + "JII";
    private static final String SINGLY = "runSingly";
    private static final String CAREFUL = "runCarefully";

    private final LaneGraph graph;
    private final BitSet usedRows;

    // These are the first locals of the first loop, and the last parameters of the later ones.
    private final Map<Term.Whole, Integer> scalars = new HashMap<>();
    private final int[] masks;

    private LoopWriter(LaneGraph graph, BitSet live) {
        this.graph = graph;
        this.usedRows = (BitSet) live.clone();
        this.masks = new int[graph.masks.size()];
        graph.initial.keySet().forEach(usedRows::set);
    }

    static Operation compile(Segment segment, Rows rows, BitSet live) {
        LaneGraph graph = new LaneGraph(segment, rows, live);
        LoopWriter writer = new LoopWriter(graph, live);
        LoopClass loop = new LoopClass();
        Bytecode run = loop.method("execute", WAVE_TYPE);
        writer.writePrelude(run);
        AbreastWriter abreast = new AbreastWriter(graph);
        if (abreast.suits(live)) {
            Label rest = new Label();
            abreast.write(run, writer.scalars, writer.usedRows, rest);
            run.visitLabel(rest);
            writer.handOverIfLanesAreLeft(run);
            run = writer.laterLoop(loop, SINGLY);
        }
        writer.writeLoop(run, graph.canHurry());
        if (graph.canHurry()) {
            writer.writeLoop(writer.laterLoop(loop, CAREFUL), false);
        }
        return loop.finish();
    }

    private Bytecode laterLoop(LoopClass loop, String name) {
        Bytecode code = loop.method(name, laterParameters());
        code.newLocal(2 * carried());
        return code;
    }

    private int carried() {
        return scalars.size() + masks.length;
    }

    private String laterParameters() {
        return PARAMETERS + "J".repeat(carried());
    }

    private void writePrelude(Bytecode code) {
        code.visitVarInsn(ALOAD, WAVE);
        code.call(Wave.class, "exec", "()J");
        code.visitVarInsn(LSTORE, LANES);
        code.visitVarInsn(LLOAD, LANES);
        code.callStatic(Long.class, "numberOfTrailingZeros", "(J)I");
        code.visitVarInsn(Opcodes.ISTORE, LANE);
        code.visitLdcInsn(Long.SIZE);
        code.visitVarInsn(LLOAD, LANES);
        code.callStatic(Long.class, "numberOfLeadingZeros", "(J)I");
        code.visitInsn(Opcodes.ISUB);
        code.visitVarInsn(Opcodes.ISTORE, END);
        for (LaneGraph.Prelude item : graph.prelude) {
            Operation operation = item.operation();
            if (operation != null) {
                code.push(Operation.class, operation);
                code.visitVarInsn(ALOAD, WAVE);
                code.call(Operation.class, "execute", "(" + WAVE_TYPE + ")V");
            } else {
                code.push(ScalarOperand.class, item.source());
                code.visitVarInsn(ALOAD, WAVE);
                code.call(ScalarOperand.class, "read", "(" + WAVE_TYPE + ")J");
                scalars.put(item.value(), code.store(LSTORE));
            }
        }
        for (int i = 0; i < masks.length; i++) {
            code.visitInsn(LCONST_0);
            masks[i] = code.store(LSTORE);
        }
    }

    private void writeLoop(Bytecode code, boolean hasty) {
        Label giveUp = new Label();
        TermWriter terms = new TermWriter(code, graph, hasty ? giveUp : null, scalars, usedRows);
        Label top = new Label();
        Label active = new Label();
        Label next = new Label();

        Label done = new Label();
        code.pushWhetherLanesHaveGaps();
        int hasGaps = code.store(Opcodes.ISTORE);
        code.visitLabel(top);
        code.visitVarInsn(ILOAD, LANE);
        code.visitVarInsn(ILOAD, END);
        code.visitJumpInsn(IF_ICMPGE, done);
        code.visitVarInsn(ILOAD, hasGaps);
        code.visitJumpInsn(IFEQ, active);
        code.pushOwnBit(LANES);
        code.visitJumpInsn(IFEQ, next);
        code.visitLabel(active);
        writeLane(code, terms, hasty);
        code.visitLabel(next);
        code.visitIincInsn(LANE, 1);
        code.visitJumpInsn(GOTO, top);
        if (hasty) {
            code.visitLabel(giveUp);
            handOver(code, CAREFUL);
        }
        code.visitLabel(done);
        if (!hasty && !graph.globalOffsets.isEmpty()) {
            code.visitVarInsn(ALOAD, WAVE);
            code.call(Wave.class, "throwDeferred", "()V");
        }
        for (int i = 0; i < masks.length; i++) {
            code.push(Pass.Collect.class, graph.masks.get(i).pass());
            code.visitVarInsn(ALOAD, WAVE);
            code.visitVarInsn(LLOAD, masks[i]);
            code.call(Pass.Collect.class, "deliver", "(" + WAVE_TYPE + "J)V");
        }
    }

    /** Until it can no longer give up, a hasty lane changes nothing that the careful one would start from. */
    private void writeLane(Bytecode code, TermWriter terms, boolean hasty) {
        Map<Integer, Integer> delayed = new LinkedHashMap<>();
        for (Term result : graph.results) {
            for (int row : result.homes) {
                int value = terms.asInt(result);
                Term before = graph.initial.get(row);
                if (before != null && hasty) {
                    delayed.put(row, value);
                    continue;
                }
                if (before != null) {
                    // A term that is still to come may need it.
                    terms.asInt(before);
                }
                terms.storeInRow(row, value);
            }
            if (result instanceof Term.GlobalOffset
                    || graph.masks.stream().anyMatch(mask -> mask.bit().equals(result))) {
                terms.asInt(result);
            }
        }
        terms.testEnds();
        delayed.forEach(terms::storeInRow);
        for (int i = 0; i < masks.length; i++) {
            code.visitVarInsn(ILOAD, terms.asInt(graph.masks.get(i).bit()));
            code.visitInsn(I2L);
            code.visitVarInsn(ILOAD, LANE);
            code.visitInsn(LSHL);
            code.visitVarInsn(LLOAD, masks[i]);
            code.visitInsn(LOR);
            code.visitVarInsn(LSTORE, masks[i]);
        }
    }

    private void handOverIfLanesAreLeft(Bytecode code) {
        Label done = new Label();
        code.visitVarInsn(ILOAD, LANE);
        code.visitVarInsn(ILOAD, END);
        code.visitJumpInsn(IF_ICMPGE, done);
        handOver(code, SINGLY);
        code.visitLabel(done);
    }

    private void handOver(Bytecode code, String loop) {
        code.visitVarInsn(ALOAD, 0);
        code.visitVarInsn(ALOAD, WAVE);
        code.visitVarInsn(LLOAD, LANES);
        code.visitVarInsn(ILOAD, LANE);
        code.visitVarInsn(ILOAD, END);
        for (int i = 0; i < carried(); i++) {
            code.visitVarInsn(LLOAD, END + 1 + 2 * i);
        }
        code.visitMethodInsn(INVOKEVIRTUAL, LoopClass.NAME, loop, "(" + laterParameters() + ")V", false);
        code.visitInsn(RETURN);
    }
}
