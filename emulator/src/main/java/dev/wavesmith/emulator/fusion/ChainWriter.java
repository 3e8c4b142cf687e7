package dev.wavesmith.emulator.fusion;

import dev.wavesmith.emulator.machine.Operation;
import dev.wavesmith.emulator.machine.Step;
import dev.wavesmith.emulator.machine.Wave;
import java.util.List;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Writes a run of steps as direct calls. From one shared call site the processor could not predict them, as the loops
 * between them wipe out its history.
 */
final class ChainWriter {
    private ChainWriter() {}

    /** The operation starts with {@link Wave#stepAddress} at the first step, and moves it on. */
    static Operation compile(List<Step> steps) {
        String waveType = Type.getDescriptor(Wave.class);
        LoopClass chain = new LoopClass();
        Bytecode code = chain.method("execute", waveType);
        code.visitVarInsn(Opcodes.ALOAD, Bytecode.WAVE);
        code.field(Wave.class, "stepAddress", long.class);
        int start = code.store(Opcodes.LSTORE);
        for (Step step : steps) {
            code.visitVarInsn(Opcodes.ALOAD, Bytecode.WAVE);
            code.visitVarInsn(Opcodes.LLOAD, start);
            code.with(step.address() - steps.get(0).address(), Opcodes.LADD);
            code.visitFieldInsn(Opcodes.PUTFIELD, Type.getInternalName(Wave.class), "stepAddress", "J");
            code.push(Operation.class, step.operation());
            code.visitVarInsn(Opcodes.ALOAD, Bytecode.WAVE);
            code.call(Operation.class, "execute", "(" + waveType + ")V");
        }
        return chain.finish();
    }
}
