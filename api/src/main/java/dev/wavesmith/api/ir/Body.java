package dev.wavesmith.api.ir;

import dev.wavesmith.ir.Attribute;
import dev.wavesmith.ir.AttributeList;
import dev.wavesmith.ir.Attributes;
import dev.wavesmith.ir.IrBlock;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import dev.wavesmith.ir.TypeTable;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One function while it is built: its signature, which is complete once it has an instruction, and its current block. */
final class Body {
    final TypeTable types;
    private final Symbols symbols;
    private final String name;
    private final boolean isKernel;
    private final @Nullable Type<?> result;
    private final Map<String, IrType> parameters = new LinkedHashMap<>();
    private Attributes attributes = Symbols.CONVERGENT;
    private @Nullable IrFunction function;
    private @Nullable IrBlock current;

    Body(Symbols symbols, String name, boolean isKernel, @Nullable Type<?> result) {
        this.symbols = symbols;
        this.name = name;
        this.isKernel = isKernel;
        this.result = result;
        types = symbols.module.types();
    }

    <V extends Value<V>> V addParameter(String parameter, Type<V> type) {
        if (function != null) {
            throw new IllegalStateException("the parameters of " + name + " must come before its first instruction");
        }
        int index = parameters.size();
        if (parameters.putIfAbsent(Symbols.spelled(parameter), type.in(types)) != null) {
            throw new IllegalArgumentException(name + " already has a parameter " + parameter);
        }
        return type.wrap(this, () -> function().argument(index));
    }

    void addAttribute(Attribute attribute) {
        attributes = attributes.without(attribute.name()).with(attribute);
    }

    IrFunction function() {
        if (function == null) {
            IrType returned = result == null ? IrType.VOID : result.in(types);
            function = symbols.define(
                    name, types.function(returned, false, parameters.values().toArray(new IrType[0])), isKernel);
            int index = 0;
            for (String parameter : parameters.keySet()) {
                function.argument(index++).setName(parameter);
            }
            function.addBlock();
        }
        return function;
    }

    IrBlock current() {
        return current != null ? current : function().entry();
    }

    void moveTo(IrBlock block) {
        current = block;
    }

    boolean isOpen() {
        return !isEnded(current());
    }

    private static boolean isEnded(IrBlock block) {
        IrInstruction last = block.last();
        return last != null && last.opcode().isTerminator();
    }

    IrInstruction append(IrOpcode opcode, IrType type, IrValue... operands) {
        symbols.requireUnbuilt();
        if (!isOpen()) {
            throw new IllegalStateException("the current block of " + name + " has ended; move to another");
        }
        return current().append(new IrInstruction(opcode, type, operands));
    }

    <V extends Value<V>> V emit(IrOpcode opcode, Type<V> type, IrValue... operands) {
        return wrap(type, append(opcode, type.in(types), operands));
    }

    <V extends Value<V>> V wrap(Type<V> type, IrValue value) {
        return type.wrap(this, () -> value);
    }

    IrValue cast(IrOpcode opcode, IrValue value, IrType type) {
        return value.type() == type ? value : append(opcode, type, value);
    }

    IrInstruction call(String callee, IrType returned, IrValue... arguments) {
        // A recursive call must find this function defined.
        function();
        IrType[] passed = Arrays.stream(arguments).map(IrValue::type).toArray(IrType[]::new);
        IrFunction called = symbols.callee(callee, types.function(returned, false, passed));
        IrValue[] operands = Arrays.copyOf(arguments, arguments.length + 1, IrValue[].class);
        operands[arguments.length] = called;
        return append(IrOpcode.CALL, returned, operands)
                .setCall(called.valueType(), called.convention(), AttributeList.NONE);
    }

    /** Phis stand first in their block, and private memory first in the function. */
    IrInstruction prepend(IrBlock block, IrInstruction instruction) {
        symbols.requireUnbuilt();
        return block.insert(instruction, block.first());
    }

    void leave(@Nullable Value<?> value) {
        if (value != null && result != null) {
            append(IrOpcode.RET, IrType.VOID, operand(value, result));
        } else if (value == null && result == null) {
            append(IrOpcode.RET, IrType.VOID);
        } else {
            throw new IllegalArgumentException(name + " returns " + (result == null ? "nothing" : result));
        }
    }

    IrValue operand(Value<?> value, Type<?> expected) {
        value.require(value.type().equals(expected), expected.toString());
        return operand(value);
    }

    IrValue scalar(Value<?> value) {
        value.require(value.type().lanes() == 1, "a scalar");
        return operand(value);
    }

    IrValue operand(Value<?> value) {
        if (value.body != this) {
            throw new IllegalArgumentException("the value belongs to " + value.body.name + ", not to " + name);
        }
        return value.ir();
    }

    /** Returns from the current block if there is no result to give, and ends the blocks that nothing leads to. */
    void finish() {
        IrFunction finished = function();
        finished.setAttributeList(finished.attributeList().withFunction(attributes));
        if (result == null && isOpen()) {
            leave(null);
        }
        boolean[] entered = new boolean[finished.blockCount()];
        entered[finished.entry().id()] = true;
        for (IrBlock block : finished.blocks()) {
            for (int i = 0; isEnded(block) && i < block.successorCount(); i++) {
                entered[block.successor(i).id()] = true;
            }
        }
        for (IrBlock block : finished.blocks()) {
            if (!isEnded(block)) {
                if (entered[block.id()]) {
                    throw new IllegalStateException("a block of " + name + " ends in no jump, branch or return");
                }
                block.append(new IrInstruction(IrOpcode.UNREACHABLE, IrType.VOID));
            }
        }
        finished.renumber();
    }
}
