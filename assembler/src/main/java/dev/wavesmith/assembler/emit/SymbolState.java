package dev.wavesmith.assembler.emit;

import dev.wavesmith.assembler.Expression;
import dev.wavesmith.assembler.Symbol;
import dev.wavesmith.codeobject.Elf;
import org.jspecify.annotations.Nullable;

/** All that is known of a symbol so far. It is a label, a variable, a common block, or undefined. */
public final class SymbolState implements Symbol {
    private final String name;

    /** Where it is, if it is a label. */
    public @Nullable Position position;
    /** What it stands for, if it is a variable. */
    public @Nullable Expression value;

    public @Nullable Binding binding;
    public Visibility visibility = Visibility.DEFAULT;
    /** An {@code Elf.STT_} value. */
    public int type;

    public @Nullable Expression size;
    /** {@code SHN_COMMON} or {@code SHN_AMDGPU_LDS} if it is left for the linker to place, with this alignment. */
    public int commonSection;

    public long commonAlignment;
    /** Whether an expression holds on to it, so that a new value needs a new symbol. */
    public boolean referenced;
    /** Whether it stays out of the symbol table unless a relocation needs it. */
    public boolean temporary;
    /** Whether {@code .weakref} gave it another name. If it is then never named itself, nor defined, it is weak. */
    public boolean hasWeakReference;

    /** Where it was defined, or given its size. */
    public @Nullable Origin origin;

    boolean evaluating;

    /** Its value, if the evaluator is still in the round that computed it. */
    @Nullable
    Value rememberedValue;

    long round;

    boolean neededByRelocation;
    int handle;

    public SymbolState(String name) {
        this.name = name;
        temporary = name.startsWith(".L");
    }

    @Override
    public String name() {
        return name;
    }

    public boolean isDefined() {
        return position != null || value != null || commonSection != Elf.SHN_UNDEF;
    }

    boolean isExternal() {
        return binding == Binding.GLOBAL || binding == Binding.WEAK;
    }
}
