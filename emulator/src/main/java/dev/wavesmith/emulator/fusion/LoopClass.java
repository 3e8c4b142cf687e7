package dev.wavesmith.emulator.fusion;

import dev.wavesmith.emulator.machine.Operation;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** The class round one generated loop. Objects that the loop calls are in static final fields, so HotSpot inlines them. */
final class LoopClass {
    static final String NAME = Type.getInternalName(LoopClass.class).replace("LoopClass", "FusedLoop");

    private static final String BASE = Type.getInternalName(Object.class);
    private static final String HANDLES = "java/lang/invoke/MethodHandles";
    private static final String LOOKUP = "Ljava/lang/invoke/MethodHandles$Lookup;";

    private final ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
    private final List<MethodVisitor> methods = new ArrayList<>();
    private final List<Object> constants = new ArrayList<>();
    private final List<Class<?>> types = new ArrayList<>();

    LoopClass() {
        writer.visit(
                Opcodes.V17, Opcodes.ACC_FINAL, NAME, null, BASE, new String[] {Type.getInternalName(Operation.class)});
    }

    /** Starts a method that returns nothing. */
    Bytecode method(String name, String parameters) {
        MethodVisitor method = writer.visitMethod(Opcodes.ACC_PUBLIC, name, "(" + parameters + ")V", null, null);
        methods.add(method);
        return new Bytecode(this, method);
    }

    /** The name of the field that holds a constant. */
    <T> String field(Class<T> type, T constant) {
        constants.add(constant);
        types.add(type);
        return "c" + (constants.size() - 1);
    }

    Operation finish() {
        methods.forEach(LoopClass::end);
        writeConstants();
        MethodVisitor constructor = writer.visitMethod(0, "<init>", "()V", null, null);
        constructor.visitVarInsn(Opcodes.ALOAD, 0);

        constructor.visitMethodInsn(Opcodes.INVOKESPECIAL, BASE, "<init>", "()V", false);
        end(constructor);
        try {
            Class<?> loop = MethodHandles.lookup()
                    .defineHiddenClassWithClassData(writer.toByteArray(), constants.toArray(), true)
                    .lookupClass();
            return (Operation) loop.getDeclaredConstructor().newInstance();
        } catch (ReflectiveOperationException impossible) {
            throw new LinkageError("cannot make a fused loop", impossible);
        }
    }

    private void writeConstants() {
        MethodVisitor code = writer.visitMethod(Opcodes.ACC_STATIC, "<clinit>", "()V", null, null);
        Type array = Type.getType(Object[].class);
        code.visitMethodInsn(Opcodes.INVOKESTATIC, HANDLES, "lookup", "()" + LOOKUP, false);
        code.visitLdcInsn("_");
        code.visitLdcInsn(array);
        code.visitMethodInsn(
                Opcodes.INVOKESTATIC,
                HANDLES,
                "classData",
                "(" + LOOKUP + "Ljava/lang/String;Ljava/lang/Class;)Ljava/lang/Object;",
                false);
        code.visitTypeInsn(Opcodes.CHECKCAST, array.getInternalName());
        for (int i = 0; i < types.size(); i++) {
            Type type = Type.getType(types.get(i));
            writer.visitField(Opcodes.ACC_STATIC | Opcodes.ACC_FINAL, "c" + i, type.getDescriptor(), null, null);
            code.visitInsn(Opcodes.DUP);
            code.visitLdcInsn(i);
            code.visitInsn(Opcodes.AALOAD);
            code.visitTypeInsn(Opcodes.CHECKCAST, type.getInternalName());
            code.visitFieldInsn(Opcodes.PUTSTATIC, NAME, "c" + i, type.getDescriptor());
        }
        end(code);
    }

    private static void end(MethodVisitor method) {
        method.visitInsn(Opcodes.RETURN);
        method.visitMaxs(0, 0);
    }
}
