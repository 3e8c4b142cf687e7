package dev.wavesmith.compiler.abi;

import dev.wavesmith.ir.GlobalVariable;
import dev.wavesmith.ir.IrFunction;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.Set;

/** What one defined function refers to. */
public final class FunctionUse {
    public final IrFunction function;

    /** What it, or anything that it calls, reads. */
    public final EnumSet<HiddenInput> inputs = EnumSet.noneOf(HiddenInput.class);

    /** The defined functions that it may call: for an indirect call, all whose address is taken. */
    public final Set<FunctionUse> callees = new LinkedHashSet<>();

    /** The LDS variables that its own instructions name. */
    public final Set<GlobalVariable> ldsVariables = new LinkedHashSet<>();

    /** Whether it makes a call whose callee this module does not settle. */
    public boolean callsUnknownCode;

    /** Whether it, or anything that it calls, may reach scratch memory through a flat pointer. */
    public boolean usesFlatScratch;

    FunctionUse(IrFunction function) {
        this.function = function;
    }
}
