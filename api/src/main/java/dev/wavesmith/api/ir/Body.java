package dev.wavesmith.api.ir;

import dev.wavesmith.ir.Attribute;
import dev.wavesmith.ir.AttributeList;
import dev.wavesmith.ir.Attributes;
import dev.wavesmith.ir.CallingConvention;
import dev.wavesmith.ir.Constant;
import dev.wavesmith.ir.FloatConstant;
import dev.wavesmith.ir.InlineAssembly;
import dev.wavesmith.ir.IrBlock;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import dev.wavesmith.ir.Metadata;
import dev.wavesmith.ir.MetadataNode;
import dev.wavesmith.ir.TypeTable;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One function while it is built: its signature, which is complete once it has an instruction, and its current block. */
final class Body {
    final TypeTable types;
    /** The flags that float operations get from now on. */
    int fastMath;

    private final Symbols symbols;
    private final SourceLines.InFunction lines;
    private final String name;
    private final boolean isKernel;
    private final @Nullable Type<?> result;
    private final Map<String, Type<?>> parameters = new LinkedHashMap<>();
    private Attributes attributes = Symbols.CONVERGENT;
    private @Nullable IrFunction function;
    private @Nullable IrBlock current;
    private @Nullable Paths paths;
    private @Nullable MetadataNode sharedLine;
    private int @Nullable [] requiredSize;

    Body(Symbols symbols, String name, boolean isKernel, @Nullable Type<?> result) {
        this.symbols = symbols;
        this.name = name;
        this.isKernel = isKernel;
        this.result = result;
        types = symbols.module.types();
        lines = symbols.lines.new InFunction(Symbols.spelled(name));
        if (symbols.target != null) {
            addAttribute(Attribute.string("target-features", "+wavefrontsize" + symbols.target.waveSize()));
        }
    }

    <V extends Value<V>> V addParameter(String parameter, Type<V> type) {
        if (function != null) {
            throw new IllegalStateException("the parameters of " + name + " must come before its first instruction");
        }
        int index = parameters.size();
        if (parameters.putIfAbsent(Symbols.spelled(parameter), type) != null) {
            throw new IllegalArgumentException(name + " already has a parameter " + parameter);
        }
        return type.wrap(this, () -> function().argument(index));
    }

    void addAttribute(Attribute attribute) {
        attributes = attributes.without(attribute.name()).with(attribute);
    }

    void requireSize(int... size) {
        if (!isKernel || requiredSize != null) {
            throw new IllegalStateException(name + (isKernel ? " already requires a workgroup size" : " is no kernel"));
        }
        requiredSize = size;
    }

    int @Nullable [] requiredSize() {
        return requiredSize;
    }

    IrFunction function() {
        if (function == null) {
            IrType returned = result == null ? IrType.VOID : result.in(types);
            IrType[] taken =
                    parameters.values().stream().map(type -> type.in(types)).toArray(IrType[]::new);
            function = symbols.define(name, types.function(returned, false, taken), isKernel);
            int index = 0;
            for (String parameter : parameters.keySet()) {
                function.argument(index++).setName(parameter);
            }
            function.addBlock();
        }
        return function;
    }

    Paths paths() {
        if (paths == null) {
            paths = new Paths(function().entry());
        }
        return paths;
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

    static boolean isEnded(IrBlock block) {
        IrInstruction last = block.last();
        return last != null && last.opcode().isTerminator();
    }

    IrInstruction append(IrOpcode opcode, IrType type, IrValue... operands) {
        symbols.requireUnbuilt();
        if (!isOpen()) {
            throw new IllegalStateException("the current block of " + name + " has ended; move to another");
        }
        for (IrValue operand : operands) {
            paths().requireComputed(operand, current());
        }
        IrInstruction instruction = new IrInstruction(opcode, type, operands);
        switch (opcode) {
            case FADD, FSUB, FMUL, FDIV, FREM, FNEG, FCMP -> instruction.setFlags(fastMath);
            default -> {}
        }
        return current().append(placed(instruction));
    }

    private IrInstruction placed(IrInstruction instruction) {
        instruction.setMetadata("dbg", sharedLine != null ? sharedLine : lines.here());
        return instruction;
    }

    /** For a call that builds many instructions and runs none of the user's code: walking the stack is the dear part. */
    <T> T fromOneLine(Supplier<T> building) {
        MetadataNode outer = sharedLine;
        sharedLine = outer != null ? outer : lines.here();
        try {
            return building.get();
        } finally {
            sharedLine = outer;
        }
    }

    void onOneLine(Runnable building) {
        fromOneLine(() -> {
            building.run();
            return this;
        });
    }

    IrInstruction branch(IrValue[] condition, IrBlock... targets) {
        if (Arrays.asList(targets).contains(function().entry())) {
            throw new IllegalArgumentException("nothing can jump to the first block of " + name);
        }
        IrInstruction branch = append(IrOpcode.BR, IrType.VOID, condition).setBlocks(targets);
        for (IrBlock target : targets) {
            paths().addEdge(current(), target);
        }
        return branch;
    }

    <V extends Value<V>> V floating(Type<V> type, double value) {
        IrType whole = type.in(types);
        return wrap(type, Constant.splat(whole, FloatConstant.of(whole.scalar(), value)));
    }

    /** A Java constant that must fit its type. Where the sign does not matter, it may fit the type of the other sign. */
    <V extends Value<V>> V constant(Type<V> type, long value, boolean signMatters) {
        if (type.kind() == Type.Kind.FLOAT) {
            return floating(type, (double) value);
        }
        int spare = Long.SIZE - type.scalarBits();
        boolean fitsSigned = value << spare >> spare == value;
        boolean fitsUnsigned = value << spare >>> spare == value;
        if (signMatters ? !type.choose(fitsSigned, fitsUnsigned, false) : !fitsSigned && !fitsUnsigned) {
            throw new IllegalArgumentException(value + " does not fit in " + type.vector(1));
        }
        return wrap(type, Constant.integer(type.in(types), value));
    }

    /** Takes an integer's bits as a type of its size. */
    <V extends Value<V>> V fromBits(Type<V> type, IrValue bits) {
        return wrap(
                type,
                cast(type.kind() == Type.Kind.POINTER ? IrOpcode.INTTOPTR : IrOpcode.BITCAST, bits, type.in(types)));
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
        IrFunction called = symbols.callee(callee, signature(returned, arguments));
        return invoke(called, called.valueType(), arguments)
                .setCall(called.valueType(), called.convention(), AttributeList.NONE);
    }

    IrInstruction assemble(InlineAssembly code, IrType returned, IrValue... inputs) {
        IrType type = signature(returned, inputs);
        return invoke(code, type, inputs)
                .setCall(type, CallingConvention.C, AttributeList.NONE.withFunction(Symbols.CONVERGENT));
    }

    IrType signature(IrType returned, IrValue[] arguments) {
        return types.function(
                returned, false, Arrays.stream(arguments).map(IrValue::type).toArray(IrType[]::new));
    }

    private IrInstruction invoke(IrValue callee, IrType type, IrValue[] arguments) {
        IrValue[] operands = Arrays.copyOf(arguments, arguments.length + 1, IrValue[].class);
        operands[arguments.length] = callee;
        IrInstruction call = append(IrOpcode.CALL, type.returnType(), operands);
        return type.returnType().scalar().isFloatingPoint() ? call.setFlags(fastMath) : call;
    }

    /** Phis stand first in their block, and private memory first in the function. */
    IrInstruction prepend(IrBlock block, IrInstruction instruction) {
        symbols.requireUnbuilt();
        return block.insert(placed(instruction), block.first());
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
                    throw new IllegalStateException("a block of " + name + " ends" + SourceLines.at(block.last())
                            + " in no jump, branch or return");
                }
                block.append(new IrInstruction(IrOpcode.UNREACHABLE, IrType.VOID));
            }
        }
        finished.renumber();
        finished.setMetadata("dbg", lines.subprogram());
        if (isKernel) {
            finished.setMetadata(
                    "kernel_arg_type",
                    new MetadataNode(parameters.values().stream()
                            .map(type -> new Metadata.Text(Symbols.spelled(type.openClName())))
                            .toArray(Metadata[]::new)));
        }
        if (requiredSize != null) {
            finished.setMetadata(
                    "reqd_work_group_size",
                    new MetadataNode(Arrays.stream(requiredSize)
                            .mapToObj(Symbols::number)
                            .toArray(Metadata[]::new)));
        }
    }
}
