package dev.wavesmith.compiler.llvm.analysis;

import static java.util.Objects.requireNonNull;

import dev.wavesmith.ir.IrBlock;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrModule;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;

/** The defined functions of a module, each after the functions that it calls, as far as recursion allows. */
public final class CallOrder {
    private record Visit(IrFunction function, Iterator<IrInstruction> calls) {}

    private CallOrder() {}

    public static List<IrFunction> calleesFirst(IrModule module) {
        List<IrFunction> order = new ArrayList<>();
        Set<IrFunction> seen = new HashSet<>();
        ArrayDeque<Visit> path = new ArrayDeque<>();
        for (IrFunction root : module.functions()) {
            if (!root.isDeclaration() && seen.add(root)) {
                path.push(new Visit(root, callsToDefinitions(root).iterator()));
            }
            while (!path.isEmpty()) {
                Iterator<IrInstruction> calls = path.element().calls;
                if (!calls.hasNext()) {
                    order.add(path.pop().function);
                    continue;
                }
                IrFunction callee = requireNonNull(calls.next().calledFunction());
                if (seen.add(callee)) {
                    path.push(new Visit(callee, callsToDefinitions(callee).iterator()));
                }
            }
        }
        return order;
    }

    /** The direct calls of functions that have a body, in the order of the text. */
    public static List<IrInstruction> callsToDefinitions(IrFunction function) {
        List<IrInstruction> calls = new ArrayList<>();
        for (IrBlock block : function.blocks()) {
            for (IrInstruction instruction = block.first(); instruction != null; instruction = instruction.next()) {
                IrFunction callee = instruction.calledFunction();
                if (callee != null && !callee.isDeclaration()) {
                    calls.add(instruction);
                }
            }
        }
        return calls;
    }
}
