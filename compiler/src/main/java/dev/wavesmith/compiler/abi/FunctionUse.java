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

    /** Likewise for named barriers. */
    final Set<GlobalVariable> namedBarriers = new LinkedHashSet<>();

    /** Whether it makes a call whose callee this module does not settle. */
    public boolean callsUnknownCode;

    /** Whether such a call may lead to another object, and does not promise that no AGPRs are used there. */
    public boolean mayCallForeignAgprs;

    public boolean isAddressTaken;

    /** Whether it has code in whole-wave or strict whole-quad mode. */
    public boolean writesInactiveLanes;

    /** Whether its own instructions reach memory through a pointer that may lead to any address space. */
    public boolean accessesFlatMemory;

    /** Whether it reaches an LDS variable through an address in another variable's initializer. */
    boolean tabledLds;

    /** Whether it asks how much LDS its kernel's fixed variables take. */
    public boolean readsStaticLdsSize;

    /** Whether it, or anything that it calls, may reach scratch memory through a flat pointer. */
    public boolean usesFlatScratch;

    FunctionUse(IrFunction function) {
        this.function = function;
    }
}
