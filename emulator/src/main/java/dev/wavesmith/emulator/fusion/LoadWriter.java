package dev.wavesmith.emulator.fusion;

import dev.wavesmith.emulator.machine.Region;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.emulator.machine.Workgroup;
import dev.wavesmith.emulator.memory.GlobalLoad;
import dev.wavesmith.emulator.memory.LdsDwords;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Label;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Writes one lane's loads; each method leaves an int on the stack. Hasty code guesses before the loop which region a load
 * reads, and gives up at an address that is unusual. Careful code asks the instruction.
 */
final class LoadWriter {
    private static final String WAVE_TYPE = Type.getDescriptor(Wave.class);

    /** The locals of a region, its base, and the last offset at which the load fits. */
    private record Guess(int region, int base, int last) {}

    private final Bytecode code;
    private final TermWriter terms;
    private final @Nullable Label giveUp;
    private final Map<Term.GlobalOffset, Guess> guesses = new HashMap<>();
    private final int lds;
    private final int ldsSize;

    /** This belongs before the loop. Without a label to give up at, the code is careful. */
    LoadWriter(Bytecode code, TermWriter terms, LaneGraph graph, @Nullable Label giveUp) {
        this.code = code;
        this.terms = terms;
        this.giveUp = giveUp;
        code.visitVarInsn(Opcodes.ALOAD, Bytecode.WAVE);
        code.field(Wave.class, "group", Workgroup.class);
        code.field(Workgroup.class, "lds", Region.class);
        code.visitInsn(Opcodes.DUP);
        code.field(Region.class, "words", int[].class);
        this.lds = code.store(Opcodes.ASTORE);
        code.field(Region.class, "size", int.class);
        this.ldsSize = code.store(Opcodes.ISTORE);
        if (giveUp != null) {
            graph.globalOffsets.forEach(this::guess);
        }
    }

    private void guess(Term.GlobalOffset offset) {
        pushWithWave(GlobalLoad.class, offset.load);
        code.call(GlobalLoad.class, "guess", "(" + WAVE_TYPE + ")" + Type.getDescriptor(Region.class));
        code.visitInsn(Opcodes.DUP);
        code.visitInsn(Opcodes.DUP);
        int region = code.store(Opcodes.ASTORE);
        code.field(Region.class, "base", long.class);
        int base = code.store(Opcodes.LSTORE);
        code.field(Region.class, "size", int.class);
        code.with(offset.load.size(), Opcodes.ISUB);
        code.visitInsn(Opcodes.I2L);
        guesses.put(offset, new Guess(region, base, code.store(Opcodes.LSTORE)));
    }

    private <T> void pushWithWave(Class<T> type, T load) {
        code.push(type, load);
        code.visitVarInsn(Opcodes.ALOAD, Bytecode.WAVE);
    }

    /** Only hasty code has indexes. */
    void push(Term.LdsIndex index) {
        int address = terms.asInt(index.address);
        code.visitVarInsn(Opcodes.ILOAD, address);
        code.visitVarInsn(Opcodes.ILOAD, ldsSize);
        code.with(index.reach, Opcodes.ISUB);
        code.callStatic(LdsDwords.class, "fits", "(II)Z");
        code.visitJumpInsn(Opcodes.IFEQ, giveUp);
        code.visitVarInsn(Opcodes.ILOAD, address);
        code.with(2, Opcodes.ISHR);
    }

    void push(Term.LdsValue value) {
        if (giveUp == null) {
            int address = terms.asInt(value.index.address);
            pushWithWave(LdsDwords.class, value.load);
            code.visitVarInsn(Opcodes.ILOAD, address);
            code.visitLdcInsn(value.dword);
            code.call(LdsDwords.class, "read", "(" + WAVE_TYPE + "II)I");
            return;
        }
        int index = terms.asInt(value.index);
        code.visitVarInsn(Opcodes.ALOAD, lds);
        code.visitVarInsn(Opcodes.ILOAD, index);
        code.with(value.load.distance(value.dword), Opcodes.IADD);
        code.visitInsn(Opcodes.IALOAD);
    }

    /** Careful code only checks the address, and has no use for an offset. */
    void push(Term.GlobalOffset offset) {
        int address = terms.asLong(offset.address);
        Guess guess = guesses.get(offset);
        if (guess == null) {
            pushWithWave(GlobalLoad.class, offset.load);
            code.visitVarInsn(Opcodes.LLOAD, address);
            code.visitVarInsn(Opcodes.ILOAD, Bytecode.LANE);
            code.visitLdcInsn(offset.distance);
            code.call(GlobalLoad.class, "check", "(" + WAVE_TYPE + "JII)V");
            code.visitInsn(Opcodes.ICONST_0);
            return;
        }
        code.visitVarInsn(Opcodes.LLOAD, address);
        code.visitVarInsn(Opcodes.LLOAD, guess.base);
        code.visitInsn(Opcodes.LSUB);
        int within = code.store(Opcodes.LSTORE);
        code.visitVarInsn(Opcodes.LLOAD, within);
        code.with(0L, Opcodes.LCMP);
        code.visitJumpInsn(Opcodes.IFLT, giveUp);
        code.visitVarInsn(Opcodes.LLOAD, within);
        code.visitVarInsn(Opcodes.LLOAD, guess.last);
        code.visitInsn(Opcodes.LCMP);
        code.visitJumpInsn(Opcodes.IFGT, giveUp);
        code.visitVarInsn(Opcodes.LLOAD, within);
        code.visitInsn(Opcodes.L2I);
    }

    void push(Term.GlobalValue value) {
        GlobalLoad load = value.offset.load;
        int offset = terms.asInt(value.offset);
        Guess guess = guesses.get(value.offset);
        if (guess == null) {
            pushWithWave(GlobalLoad.class, load);
            code.visitVarInsn(Opcodes.LLOAD, terms.asLong(value.offset.address));
            code.visitLdcInsn(value.dword);
            code.call(GlobalLoad.class, "read", "(" + WAVE_TYPE + "JI)I");
        } else {
            code.visitVarInsn(Opcodes.ALOAD, guess.region);
            code.visitVarInsn(Opcodes.ILOAD, offset);
            code.with(4 * value.dword, Opcodes.IADD);
            code.visitLdcInsn(load.size());
            code.call(Region.class, "getGlobal", "(II)I");
        }
        if (load.isSigned() && load.size() < 4) {
            code.visitInsn(load.size() == 1 ? Opcodes.I2B : Opcodes.I2S);
        }
    }
}
