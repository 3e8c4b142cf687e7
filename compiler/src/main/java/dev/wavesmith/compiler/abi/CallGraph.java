package dev.wavesmith.compiler.abi;

import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.ir.AddressSpace;
import dev.wavesmith.ir.AggregateConstant;
import dev.wavesmith.ir.Attributes;
import dev.wavesmith.ir.CallingConvention;
import dev.wavesmith.ir.Constant;
import dev.wavesmith.ir.ConstantExpression;
import dev.wavesmith.ir.GlobalAlias;
import dev.wavesmith.ir.GlobalVariable;
import dev.wavesmith.ir.InlineAssembly;
import dev.wavesmith.ir.IrBlock;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrModule;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrValue;
import dev.wavesmith.ir.Linkage;
import dev.wavesmith.ir.MetadataValue;
import dev.wavesmith.isa.Feature;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Who calls whom, and which hidden inputs and LDS variables each function needs. */
public final class CallGraph {
    private final Map<IrFunction, FunctionUse> uses = new LinkedHashMap<>();
    private final Set<FunctionUse> addressTaken = new LinkedHashSet<>();
    private final List<FunctionUse> calleesFirst = new ArrayList<>();

    /** Whether the apertures and the queue that traps need are found among the implicit arguments. */
    private final boolean lacksApertureRegisters;

    private final HiddenInput apertureSource;
    private final boolean hasTrapHandler;

    private final boolean hasSharedVectorFile;
    private final boolean hasClusters;
    private boolean namesForeignFunction;

    /** The variables that each variable's initializer names. Empty unless one of them is in LDS. */
    private final Map<GlobalVariable, Set<GlobalVariable>> namedByInitializer = new HashMap<>();

    private final Set<FunctionUse> callIndirectlyWithAgprs = new HashSet<>();

    public CallGraph(IrModule module, Machine machine) {
        apertureSource =
                machine.hasShortImplicitArguments() ? HiddenInput.QUEUE_POINTER : HiddenInput.IMPLICIT_ARGUMENTS;
        hasTrapHandler = machine.isHsa();
        hasClusters = machine.has(Feature.CLUSTERS);
        hasSharedVectorFile = machine.has(Feature.GFX90A_INSTS);
        lacksApertureRegisters = !machine.has(Feature.APERTURE_REGISTERS);
        for (IrFunction function : module.functions()) {
            if (!function.isDeclaration() && function.linkage() != Linkage.AVAILABLE_EXTERNALLY) {
                uses.put(function, new FunctionUse(function));
            }
        }
        scanInitializers(module);
        for (FunctionUse use : uses.values()) {
            scan(use);
        }
        Set<FunctionUse> visited = new HashSet<>();
        for (FunctionUse use : uses.values()) {
            if (use.callsUnknownCode) {
                use.callees.addAll(addressTaken);
            }
        }
        for (FunctionUse use : callIndirectlyWithAgprs) {
            // As in LLVM, a pointer leads to one of the module's own functions if nothing suggests otherwise.
            use.mayCallForeignAgprs |= namesForeignFunction || addressTaken.isEmpty();
        }
        for (FunctionUse use : uses.values()) {
            appendPostorder(use, visited, calleesFirst);
        }
        propagateInputs();
    }

    /** The defined functions; except within a recursion, each comes after those that it calls. */
    public List<FunctionUse> calleesFirst() {
        return calleesFirst;
    }

    /** The function and all that it may call. */
    public List<FunctionUse> reachableFrom(FunctionUse root) {
        List<FunctionUse> reached = new ArrayList<>();
        appendPostorder(root, new HashSet<>(), reached);
        return reached;
    }

    /** The definition that a call is sure to run, if the module has it. */
    public @Nullable FunctionUse settledCallee(IrInstruction call) {
        IrFunction callee = call.calledFunction();
        return callee == null || callee.linkage().isInterposable() ? null : uses.get(callee);
    }

    /** The inputs that a call must pass on. */
    public EnumSet<HiddenInput> inputsOf(IrInstruction call) {
        if (call.convention() == CallingConvention.AMDGPU_GFX) {
            return EnumSet.noneOf(HiddenInput.class);
        }
        FunctionUse callee = settledCallee(call);
        if (callee != null) {
            return callee.inputs;
        }
        EnumSet<HiddenInput> inputs = EnumSet.allOf(HiddenInput.class);
        inputs.removeIf(input -> call.hasFunctionAttribute(input.denyingAttribute())
                && (!hasClusters
                        || call.hasFunctionAttribute(input.denyingAttribute().replace("workgroup", "cluster"))));
        return inputs;
    }

    private void scanInitializers(IrModule module) {
        boolean namesLds = false;
        for (GlobalVariable variable : module.variables()) {
            Set<GlobalVariable> named = new LinkedHashSet<>();
            noteReferences(variable.initializer(), null, named);
            if (!named.isEmpty() && !variable.name().endsWith(".used")) {
                namedByInitializer.put(variable, named);
                for (GlobalVariable other : named) {
                    namesLds |= other.addressSpace() == AddressSpace.LOCAL;
                }
            }
        }
        if (!namesLds) {
            namedByInitializer.clear();
        }
    }

    /** A table can hold an LDS address, so naming the table counts as naming that variable, unless its place is fixed anyway. */
    private void noteLdsVariables(FunctionUse use, Set<GlobalVariable> named) {
        List<GlobalVariable> reached = new ArrayList<>(named);
        for (int i = 0; i < reached.size(); i++) {
            GlobalVariable variable = reached.get(i);
            if (variable.addressSpace() == AddressSpace.LOCAL) {
                (NamedBarriers.isOne(variable) ? use.namedBarriers : use.ldsVariables).add(variable);
            }
            for (GlobalVariable other : namedByInitializer.getOrDefault(variable, Set.of())) {
                boolean awaitsPlace = LdsLayout.fixedAddress(other) < 0;
                use.tabledLds |= awaitsPlace && other.addressSpace() == AddressSpace.LOCAL;
                if (awaitsPlace && named.add(other)) {
                    reached.add(other);
                }
            }
        }
    }

    private void scan(FunctionUse use) {
        Set<GlobalVariable> named = new LinkedHashSet<>();
        for (IrBlock block : use.function.blocks()) {
            for (IrInstruction instruction = block.first(); instruction != null; instruction = instruction.next()) {
                int operands = instruction.operandCount();
                noteCast(instruction, use);
                use.accessesFlatMemory |= instruction.opcode().accessesMemory()
                        && instruction.pointer().type().addressSpace() == AddressSpace.FLAT;
                if (instruction.opcode() == IrOpcode.CALL) {
                    scanCall(instruction, use);
                    operands -= instruction.calledFunction() != null ? 1 : 0;
                }
                for (int i = 0; i < operands; i++) {
                    if (instruction.operand(i) instanceof Constant constant) {
                        noteReferences(constant, use, named);
                    }
                }
            }
        }
        noteLdsVariables(use, named);
    }

    private void noteCast(IrInstruction cast, FunctionUse user) {
        if (cast.opcode() == IrOpcode.ADDRSPACECAST
                || cast.opcode() == IrOpcode.CALL && "llvm.amdgcn.addrspacecast.nonnull".equals(cast.intrinsic())) {
            int from = cast.operand(0).type().scalar().addressSpace();
            user.usesFlatScratch |= from == AddressSpace.PRIVATE;
            if (lacksApertureRegisters && (from == AddressSpace.PRIVATE || from == AddressSpace.LOCAL)) {
                user.inputs.add(apertureSource);
            }
        }
    }

    private void scanCall(IrInstruction call, FunctionUse caller) {
        String intrinsic = call.intrinsic();
        if (intrinsic != null) {
            caller.usesFlatScratch |= intrinsic.endsWith("_register") && namesFlatScratch(call);
            caller.writesInactiveLanes |= intrinsic.endsWith(".wwm") || intrinsic.equals("llvm.amdgcn.strict.wqm");
            caller.readsStaticLdsSize |= intrinsic.equals("llvm.amdgcn.groupstaticsize");
            HiddenInput input = HiddenInput.readBy(intrinsic);
            input = input == null && hasClusters ? HiddenInput.holdingClusterId(intrinsic) : input;
            if (input != null) {
                caller.inputs.add(input);
            } else if (lacksApertureRegisters
                    && (hasTrapHandler && (intrinsic.equals("llvm.trap") || intrinsic.equals("llvm.ubsantrap"))
                            || intrinsic.startsWith("llvm.amdgcn.is."))) {
                caller.inputs.add(apertureSource);
            }
            return;
        }
        if (call.callee() instanceof InlineAssembly) {
            return;
        }
        FunctionUse defined = uses.get(call.calledFunction());
        if (defined != null) {
            caller.callees.add(defined);
        }
        if (settledCallee(call) == null) {
            caller.callsUnknownCode = true;
            caller.usesFlatScratch = true;
            caller.inputs.addAll(inputsOf(call));
            noteForeignAgprs(call, caller);
        }
    }

    private static boolean namesFlatScratch(IrInstruction call) {
        String name = MetadataValue.nameIn(call);
        return name != null && name.startsWith("flat_scratch");
    }

    private void noteForeignAgprs(IrInstruction call, FunctionUse caller) {
        IrFunction callee = call.calledFunction();
        if (!hasSharedVectorFile) {
            caller.mayCallForeignAgprs = true;
            return;
        }
        if (deniesAgprs(call.attributeList().function())
                || deniesAgprs(caller.function.attributes())
                || callee != null && deniesAgprs(callee.attributes())) {
            return;
        }
        if (callee != null) {
            caller.mayCallForeignAgprs = true;
        } else {
            callIndirectlyWithAgprs.add(caller);
        }
    }

    /** Whether the attributes promise that neither the function nor its callees use AGPRs. */
    public static boolean deniesAgprs(Attributes attributes) {
        String range = attributes.value("amdgpu-agpr-alloc");
        return attributes.has("amdgpu-no-agpr") || range != null && (range.equals("0") || range.startsWith("0,"));
    }

    private void noteReferences(@Nullable IrValue value, @Nullable FunctionUse user, Set<GlobalVariable> named) {
        if (value instanceof IrFunction function) {
            FunctionUse defined = uses.get(function);
            if (defined != null
                    && !function.convention().isEntryPoint()
                    && !CallConvention.isChained(function.convention())) {
                addressTaken.add(defined);
                defined.isAddressTaken = true;
            }
            namesForeignFunction |= defined == null && function.intrinsic() == null;
        } else if (value instanceof GlobalVariable variable) {
            named.add(variable);
        } else if (value instanceof GlobalAlias alias) {
            noteReferences(alias.aliasee(), user, named);
        } else if (value instanceof ConstantExpression expression) {
            if (user != null) {
                noteCast(expression.operation(), user);
            }
            for (int i = 0; i < expression.operation().operandCount(); i++) {
                noteReferences(expression.operation().operand(i), user, named);
            }
        } else if (value instanceof AggregateConstant aggregate) {
            for (int i = 0; i < aggregate.type().count(); i++) {
                noteReferences(aggregate.element(i), user, named);
            }
        }
    }

    private static void appendPostorder(FunctionUse root, Set<FunctionUse> visited, List<FunctionUse> order) {
        ArrayDeque<FunctionUse> path = new ArrayDeque<>();
        ArrayDeque<Iterator<FunctionUse>> remaining = new ArrayDeque<>();
        FunctionUse next = root;
        do {
            if (next != null && visited.add(next)) {
                path.push(next);
                remaining.push(next.callees.iterator());
            }
            next = !path.isEmpty() && remaining.element().hasNext()
                    ? remaining.element().next()
                    : null;
            if (next == null && !path.isEmpty()) {
                order.add(path.pop());
                remaining.pop();
            }
        } while (!path.isEmpty());
    }

    private void propagateInputs() {
        for (boolean changed = true; changed; ) {
            changed = false;
            for (FunctionUse caller : calleesFirst) {
                for (FunctionUse callee : caller.callees) {
                    changed |= caller.inputs.addAll(callee.inputs) || callee.usesFlatScratch && !caller.usesFlatScratch;
                    caller.usesFlatScratch |= callee.usesFlatScratch;
                }
            }
        }
    }
}
