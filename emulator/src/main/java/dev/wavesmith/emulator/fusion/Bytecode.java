package dev.wavesmith.emulator.fusion;

import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** One method of a {@link LoopClass}, with short ways to write what loops need. */
final class Bytecode extends MethodVisitor {
    // The first locals of every loop.
    static final int WAVE = 1;
    static final int LANES = 2;
    static final int LANE = 4;
    static final int END = 5;

    private final LoopClass owner;
    private int locals = END + 1;

    Bytecode(LoopClass owner, MethodVisitor method) {
        super(Opcodes.ASM9, method);
        this.owner = owner;
    }

    <T> void push(Class<T> type, T constant) {
        visitFieldInsn(Opcodes.GETSTATIC, LoopClass.NAME, owner.field(type, constant), Type.getDescriptor(type));
    }

    int newLocal(int size) {
        locals += size;
        return locals - size;
    }

    /** Pops a value into a new local. */
    int store(int opcode) {
        int local = newLocal(opcode == Opcodes.LSTORE || opcode == Opcodes.DSTORE ? 2 : 1);
        visitVarInsn(opcode, local);
        return local;
    }

    /** Applies an operator to the top of the stack and a constant. */
    void with(Object constant, int opcode) {
        visitLdcInsn(constant);
        visitInsn(opcode);
    }

    /** Pushes the lane's bit of a mask, as an int. */
    void pushOwnBit(int mask) {
        visitVarInsn(Opcodes.LLOAD, mask);
        visitVarInsn(Opcodes.ILOAD, LANE);
        visitInsn(Opcodes.LUSHR);
        visitInsn(Opcodes.L2I);
        with(1, Opcodes.IAND);
    }

    void pushWhetherLanesHaveGaps() {
        // Adding the lowest bit clears a run of lanes that has no gaps.
        visitVarInsn(Opcodes.LLOAD, LANES);
        callStatic(Long.class, "lowestOneBit", "(J)J");
        visitVarInsn(Opcodes.LLOAD, LANES);
        visitInsn(Opcodes.LADD);
        visitVarInsn(Opcodes.LLOAD, LANES);
        visitInsn(Opcodes.LAND);
        with(0L, Opcodes.LCMP);
    }

    void field(Class<?> holder, String name, Class<?> type) {
        visitFieldInsn(Opcodes.GETFIELD, Type.getInternalName(holder), name, Type.getDescriptor(type));
    }

    void call(Class<?> holder, String name, String descriptor) {
        int opcode = holder.isInterface() ? Opcodes.INVOKEINTERFACE : Opcodes.INVOKEVIRTUAL;
        visitMethodInsn(opcode, Type.getInternalName(holder), name, descriptor, holder.isInterface());
    }

    void callStatic(Class<?> holder, String name, String descriptor) {
        visitMethodInsn(Opcodes.INVOKESTATIC, Type.getInternalName(holder), name, descriptor, false);
    }
}
