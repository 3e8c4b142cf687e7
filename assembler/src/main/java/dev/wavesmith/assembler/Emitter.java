package dev.wavesmith.assembler;

import dev.wavesmith.assembler.emit.ObjectEmitter;
import dev.wavesmith.assembler.emit.TextEmitter;
import dev.wavesmith.assembler.source.InlineAssembly;
import dev.wavesmith.codeobject.KernelSettings;
import dev.wavesmith.codeobject.Metadata;
import dev.wavesmith.codeobject.Platform;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Target;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Takes a program piece by piece, starting in {@code .text}, and gives either assembly or the object that assembling it
 * would give. One emitter serves one thread and one file.
 */
public interface Emitter {
    /** An emitter of assembly in LLVM's layout. */
    static Emitter text(Target target, Platform platform) {
        TextEmitter emitter = new TextEmitter(target, platform);
        emitter.header();
        return emitter;
    }

    /** An emitter of a relocatable ELF object. Inline assembly may include files only if it has a directory to start from. */
    static Emitter object(Target target, Platform platform, @Nullable Path includeDirectory) {
        ObjectEmitter emitter = new ObjectEmitter(target, platform);
        emitter.setIncludeDirectory(includeDirectory);
        emitter.header();
        return emitter;
    }

    /** The one symbol of this name. Names that start with {@code .L} stay out of the symbol table. */
    Symbol symbol(String name);

    void section(Section section);

    /** Pads to a power of two, in bytes: with {@code s_nop} in code, with zeros elsewhere. */
    void align(int alignment);

    void binding(Symbol symbol, Symbol.Binding binding);

    void visibility(Symbol symbol, Symbol.Visibility visibility);

    void type(Symbol symbol, Symbol.Type type);

    void size(Symbol symbol, long size);

    /** Sets a symbol's size to its distance from here. */
    void endSymbol(Symbol symbol);

    /** Defines a symbol as this place. */
    void label(Symbol symbol);

    /** Defines a symbol as a value, or as another name for a place. */
    void assign(Symbol symbol, Expression value);

    void bytes(byte[] data);

    void zeros(long count);

    /** A little-endian value of 1, 2, 4 or 8 bytes. */
    void value(Expression value, int size);

    void instruction(Instruction instruction);

    /** An instruction whose branch target, or else whose literal, is an expression. */
    void instruction(Instruction instruction, Expression operand);

    /**
     * Source text at this place. An object assembles it, with the same symbols and macros, and throws {@code InputException} if it
     * is faulty; assembly takes it as it is.
     */
    default void inlineAssembly(String text) {
        InlineAssembly.emit(this, text);
    }

    /** Adds the kernel's descriptor to {@code .rodata}. It takes the binding and visibility that the kernel has now. */
    void kernelDescriptor(Symbol kernel, KernelSettings settings);

    /** Adds a metadata note: HSA's, or PAL's on that platform. */
    void metadata(Metadata root);

    /** Pads the current section so that instruction prefetch stays inside it, on the targets that need that. */
    void endOfCode();

    /** Puts the instructions that follow on this line of a source file, in the line table. */
    void sourceLine(String directory, String file, int line, int column);

    /** A comment on a line of its own; an object drops it. */
    void comment(String text);

    /**
     * The assembly as UTF-8, or the object.
     *
     * @throws dev.wavesmith.base.InputException if a branch is out of range or a value cannot be resolved
     */
    byte[] finish();
}
