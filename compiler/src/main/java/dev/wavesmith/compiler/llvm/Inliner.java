package dev.wavesmith.compiler.llvm;

import static java.util.Objects.requireNonNull;

import dev.wavesmith.compiler.llvm.analysis.CallOrder;
import dev.wavesmith.ir.AddressSpace;
import dev.wavesmith.ir.Attribute;
import dev.wavesmith.ir.CallingConvention;
import dev.wavesmith.ir.ControlFlow;
import dev.wavesmith.ir.IntConstant;
import dev.wavesmith.ir.IrBlock;
import dev.wavesmith.ir.IrBuilder;
import dev.wavesmith.ir.IrFlags;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrModule;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Inlines the calls that are marked {@code alwaysinline}, or whose callees are; recursive calls stay. */
public final class Inliner {
    /** A chain of calls can double the code at each step. Beyond this many values, a function keeps its calls. */
    private static final int LARGEST_CALLER = 1 << 20;

    private static final String HIGH_BITS = "amdgpu-32bit-address-high-bits";
    private static final String UNSAFE_ATOMICS = "amdgpu-unsafe-fp-atomics";

    private Inliner() {}

    public static void run(IrModule module) {
        int definitions = 0;
        for (IrFunction function : module.functions()) {
            definitions += function.isDeclaration() ? 0 : 1;
        }
        if (definitions < 2) {
            return;
        }
        Set<IrFunction> finished = new HashSet<>();
        for (IrFunction function : CallOrder.calleesFirst(module)) {
            UnreachableBlocks.run(function);
            List<IrInstruction> calls = CallOrder.callsToDefinitions(function);
            boolean changed = false;
            // Backwards, so that splitting a block never moves an instruction twice.
            for (int i = calls.size() - 1; i >= 0; i--) {
                IrInstruction call = calls.get(i);
                if (finished.contains(call.calledFunction())
                        && call.hasFunctionAttribute("alwaysinline")
                        && isPossible(call)) {
                    inline(call);
                    changed = true;
                }
            }
            if (changed) {
                UnreachableBlocks.run(function);
                function.renumber();
            }
            finished.add(function);
        }
    }

    /** Whether a direct call of a defined function can be inlined without changing its meaning. */
    public static boolean isPossible(IrInstruction call) {
        IrFunction callee = requireNonNull(call.calledFunction());
        IrFunction caller = call.parent().function();
        if (callee == caller
                || callee.valueType() != call.functionType()
                || callee.valueType().isVariadic()
                || callee.linkage().isInterposable()
                || callee.convention().number() > CallingConvention.AMDGPU_GFX.number()
                || callee.convention().isEntryPoint()
                || call.attributeList().function().has("noinline")
                || !call.bundles().isEmpty()
                || callee.mayContain(IrOpcode.INDIRECTBR)
                || statesOtherHighBits(callee, caller)
                || wouldTakeRisks(callee, caller)
                || caller.valueCount() + callee.valueCount() > LARGEST_CALLER) {
            return false;
        }
        // A dynamic alloca is freed by the return, so inlining it in a loop would exhaust the stack.
        for (int i = 0;
                callee.mayContain(IrOpcode.ALLOCA) && i < callee.blocks().size();
                i++) {
            for (IrInstruction instruction : callee.blocks().get(i)) {
                if (instruction.opcode() == IrOpcode.ALLOCA
                        && (i > 0 || !(instruction.operand(0) instanceof IntConstant))) {
                    return false;
                }
            }
        }
        return true;
    }

    /** They complete each 32-bit pointer that the function uses. */
    private static boolean statesOtherHighBits(IrFunction callee, IrFunction caller) {
        long callers = caller.attributes().integer(HIGH_BITS, 0);
        return callee.attributes().integer(HIGH_BITS, callers) != callers;
    }

    /** Whether the callee has a float atomic to which only the caller's attribute would allow an unsafe instruction. */
    private static boolean wouldTakeRisks(IrFunction callee, IrFunction caller) {
        if (!"true".equals(caller.attributes().value(UNSAFE_ATOMICS))
                || "true".equals(callee.attributes().value(UNSAFE_ATOMICS))) {
            return false;
        }
        for (IrBlock block : callee.blocks()) {
            for (IrInstruction instruction : block) {
                if (instruction.opcode() == IrOpcode.ATOMICRMW
                        && instruction.type().scalar().isFloatingPoint()) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Replaces a call with its callee's blocks, which must all be reachable. May leave unreachable blocks. */
    public static void inline(IrInstruction call) {
        IrFunction callee = requireNonNull(call.calledFunction());
        IrBlock head = call.parent();
        IrFunction caller = head.function();
        Cloner cloner = new Cloner(callee, caller);
        for (int i = 0; i < callee.argumentCount(); i++) {
            cloner.map(callee.argument(i), argument(call, i));
        }
        IrInstruction last = callee.entry().terminator();
        if (last.opcode() == IrOpcode.RET) {
            for (IrInstruction original = callee.entry().first();
                    original != null && original != last;
                    original = original.next()) {
                adopt(head.insert(cloner.copy(original), call), call);
            }
            call.replaceAndRemove(last.operandCount() == 0 ? call : cloner.value(last.operand(0)));
            return;
        }
        int firstCopy = caller.blocks().size();
        cloner.copyBlocks(Arrays.asList(ControlFlow.reversePostorder(callee)));
        List<IrBlock> copies = new ArrayList<>(
                caller.blocks().subList(firstCopy, caller.blocks().size()));
        IrBlock rest = caller.addBlock();
        head.moveTail(call, rest);
        IrBuilder builder = new IrBuilder(call);
        IrInstruction result = call.type().isVoid() ? null : builder.phi(call.type());
        builder.atEnd(head).jump(copies.get(0));
        for (IrBlock copy : copies) {
            for (IrInstruction instruction : copy) {
                adopt(instruction, call);
            }
            IrInstruction exit = copy.terminator();
            if (exit.opcode() == IrOpcode.RET) {
                if (result != null) {
                    result.addIncoming(exit.operand(0), copy);
                }
                builder.before(exit).jump(rest);
                exit.remove();
            }
        }
        call.replaceAndRemove(result == null ? call : result);
    }

    /** The argument, or for {@code byval} a copy of what it points to. */
    private static IrValue argument(IrInstruction call, int index) {
        IrValue value = call.operand(index);
        Attribute byValue = call.argumentAttribute(index, "byval");
        IrType type = byValue == null ? null : byValue.type();
        if (type == null || !type.isSized() || !value.type().isPointer()) {
            return value;
        }
        long alignment = Math.max(
                type.alignment(),
                requireNonNull(call.calledFunction())
                        .argument(index)
                        .attributes()
                        .integer("align", 1));
        IrBuilder builder =
                new IrBuilder(requireNonNull(call.parent().function().entry().first()));
        IrValue copy =
                builder.alloca(type, alignment, value.type() == IrType.PTR ? AddressSpace.FLAT : AddressSpace.PRIVATE);
        builder.before(call).copyBytes(copy, value, type.size());
        return builder.cast(IrOpcode.ADDRSPACECAST, copy, value.type());
    }

    /** Adjusts a copied instruction to its new function. */
    private static void adopt(IrInstruction copy, IrInstruction call) {
        // A tail call promises not to touch the caller's allocas, and alias scopes hold within one activation.
        copy.setFlags(copy.flags() & ~(IrFlags.TAIL | IrFlags.MUSTTAIL));
        if (copy.attachments() != null) {
            copy.setMetadata("alias.scope", null);
            copy.setMetadata("noalias", null);
        }
        if (copy.offset() < 0) {
            copy.setOffset(call.offset());
        }
        if (copy.opcode() == IrOpcode.ALLOCA) {
            IrBlock entry = copy.parent().function().entry();
            copy.remove();
            entry.insert(copy, entry.first());
        }
    }
}
