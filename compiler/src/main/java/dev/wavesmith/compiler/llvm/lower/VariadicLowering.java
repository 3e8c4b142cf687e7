package dev.wavesmith.compiler.llvm.lower;

import static java.util.Objects.requireNonNull;

import dev.wavesmith.compiler.llvm.Cloner;
import dev.wavesmith.compiler.llvm.UnreachableBlocks;
import dev.wavesmith.ir.AddressSpace;
import dev.wavesmith.ir.AttributeList;
import dev.wavesmith.ir.Attributes;
import dev.wavesmith.ir.ControlFlow;
import dev.wavesmith.ir.InlineAssembly;
import dev.wavesmith.ir.IrBlock;
import dev.wavesmith.ir.IrBuilder;
import dev.wavesmith.ir.IrFlags;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrModule;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import dev.wavesmith.ir.TypeTable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/**
 * Lowers variadic functions and calls as LLVM's convention does: the extra arguments lie in a buffer of the caller's, each
 * at a multiple of four bytes, and a last flat pointer leads to it.
 */
public final class VariadicLowering {
    private static final int SLOT = 4;

    private final IrModule module;
    private final TypeTable types;

    private VariadicLowering(IrModule module) {
        this.module = module;
        types = module.types();
    }

    public static void run(IrModule module) {
        VariadicLowering pass = new VariadicLowering(module);
        for (IrFunction function : new ArrayList<>(module.functions())) {
            IrFunction lowered =
                    function.intrinsic() == null && function.valueType().isVariadic()
                            ? pass.redefine(function)
                            : function;
            List<IrInstruction> calls = lowered.callsLastFirst();
            for (int i = calls.size() - 1; i >= 0; i--) {
                pass.lower(calls.get(i), lowered != function);
            }
            for (IrBlock block : lowered.mayContain(IrOpcode.VA_ARG) ? lowered.blocks() : List.<IrBlock>of()) {
                for (IrInstruction instruction = block.first(); instruction != null; instruction = instruction.next()) {
                    if (instruction.opcode() == IrOpcode.VA_ARG) {
                        pass.lower(instruction, lowered != function);
                    }
                }
            }
        }
    }

    private IrType lowered(IrType signature) {
        IrType[] parameters = new IrType[signature.parameterCount() + 1];
        for (int i = 0; i < parameters.length; i++) {
            parameters[i] = i < signature.parameterCount() ? signature.parameter(i) : IrType.PTR;
        }
        return types.function(signature.returnType(), false, parameters);
    }

    private static AttributeList lowered(AttributeList list, IrType signature) {
        Attributes[] parameters = new Attributes[signature.parameterCount()];
        for (int i = 0; i < parameters.length; i++) {
            parameters[i] = list.parameter(i);
        }
        // The function now reads the buffer, whatever it promised.
        return new AttributeList(
                list.function().without("memory").without("readnone").without("writeonly"), list.result(), parameters);
    }

    private IrFunction redefine(IrFunction old) {
        IrFunction function = new IrFunction(module, old.name(), lowered(old.valueType()), old.addressSpace());
        function.copyPropertiesOf(old);
        function.setConvention(old.convention());
        function.setAttributeList(lowered(old.attributeList(), old.valueType()));
        module.removeAll(Set.of(old));
        old.replaceWith(module.add(function));
        if (old.isDeclaration()) {
            return function;
        }
        UnreachableBlocks.run(old);
        Cloner cloner = new Cloner(old, function);
        for (int i = 0; i < old.argumentCount(); i++) {
            cloner.map(old.argument(i), function.argument(i));
        }
        cloner.copyBlocks(Arrays.asList(ControlFlow.reversePostorder(old)));
        return function;
    }

    private void lower(IrInstruction instruction, boolean inVariadicFunction) {
        String intrinsic = instruction.intrinsic();
        if (instruction.opcode() == IrOpcode.VA_ARG) {
            nextArgument(instruction);
        } else if (intrinsic != null) {
            if (intrinsic.startsWith("llvm.va_")) {
                listOperation(instruction, intrinsic, inVariadicFunction);
            }
        } else if (instruction.functionType().isVariadic() && !(instruction.callee() instanceof InlineAssembly)) {
            lowerCall(instruction);
        }
    }

    private static long slotsOf(IrType type) {
        return type.size() + SLOT - 1 & -SLOT;
    }

    private static void nextArgument(IrInstruction read) {
        IrBuilder builder = new IrBuilder(read);
        IrValue next = builder.load(IrType.PTR, read.operand(0), SLOT);
        builder.store(builder.offset(next, slotsOf(read.type()), 0), read.operand(0), SLOT);
        read.replaceAndRemove(builder.load(read.type(), next, SLOT));
    }

    /** A list of arguments is one flat pointer. */
    private static void listOperation(IrInstruction call, String intrinsic, boolean inVariadicFunction) {
        IrBuilder builder = new IrBuilder(call);
        IrFunction function = call.parent().function();
        switch (intrinsic) {
            case "llvm.va_start" -> {
                if (!inVariadicFunction) {
                    throw function.module()
                            .source()
                            .error(call.offset(), "llvm.va_start in a function that is not variadic");
                }
                builder.store(function.argument(function.argumentCount() - 1), call.operand(0), SLOT);
            }
            case "llvm.va_copy" ->
                builder.store(builder.load(IrType.PTR, call.operand(1), SLOT), call.operand(0), SLOT);
            case "llvm.va_end" -> {}
            default -> {
                return;
            }
        }
        call.remove();
    }

    private void lowerCall(IrInstruction call) {
        IrType signature = call.functionType();
        IrValue[] operands = new IrValue[signature.parameterCount() + 2];
        for (int i = 0; i < signature.parameterCount(); i++) {
            operands[i] = call.operand(i);
        }
        operands[operands.length - 2] = buffer(call, new IrBuilder(call));
        operands[operands.length - 1] = call.callee();
        call.setOperands(operands);
        call.setBundles(List.of());
        call.setFlags(call.flags() & ~IrFlags.TAIL)
                .setCall(lowered(signature), call.convention(), lowered(call.attributeList(), signature));
    }

    private IrValue buffer(IrInstruction call, IrBuilder builder) {
        int first = call.functionType().parameterCount();
        long size = 0;
        for (int i = first; i < call.argumentCount(); i++) {
            size += slotsOf(passedType(call, i));
        }
        IrBuilder atEntry =
                new IrBuilder(requireNonNull(call.parent().function().entry().first()));
        IrValue buffer = atEntry.alloca(types.array(IrType.I8, Math.max(SLOT, size)), SLOT, AddressSpace.PRIVATE);
        long offset = 0;
        for (int i = first; i < call.argumentCount(); i++) {
            IrValue place = builder.offset(buffer, offset, IrFlags.INBOUNDS | IrFlags.NUSW);
            if (call.attributeList().parameter(i).has("byval")) {
                // The type's padding may hold another member of a union.
                builder.copyBytes(place, call.operand(i), passedType(call, i).size());
            } else {
                builder.store(call.operand(i), place, SLOT);
            }
            offset += slotsOf(passedType(call, i));
        }
        return builder.cast(IrOpcode.ADDRSPACECAST, buffer, IrType.PTR);
    }

    private static IrType passedType(IrInstruction call, int index) {
        IrType pointee = call.attributeList().parameter(index).type("byval");
        return pointee != null ? pointee : call.operand(index).type();
    }
}
