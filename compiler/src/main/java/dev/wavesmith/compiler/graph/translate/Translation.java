package dev.wavesmith.compiler.graph.translate;

import dev.wavesmith.compiler.abi.FunctionModes;
import dev.wavesmith.compiler.abi.Signature;
import dev.wavesmith.compiler.graph.Builder;
import dev.wavesmith.compiler.graph.Graph;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.compiler.target.UnsupportedException;
import dev.wavesmith.ir.Constant;
import dev.wavesmith.ir.ConstantExpression;
import dev.wavesmith.ir.FloatConstant;
import dev.wavesmith.ir.GlobalValue;
import dev.wavesmith.ir.IntConstant;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import dev.wavesmith.ir.LocalValue;
import dev.wavesmith.ir.UndefConstant;
import dev.wavesmith.ir.ZeroConstant;
import java.util.Arrays;
import java.util.Objects;

/** What the parts of one function's translation share: the leaves of each IR value, and each other. */
final class Translation {
    final Machine machine;
    final Signature signature;
    final FunctionModes modes;
    final Builder build;
    final Integers integers;
    final Floats floats;
    final Division division;
    final Conversions conversions;
    final Bits bits;
    final Pointers pointers;
    final Segments segments;
    final Memory memory;
    final PassedValues passed;
    final FunctionInputs inputs;
    final Calls calls;
    final Operations operations;

    private final Node[][] values;

    Translation(Graph graph, Machine machine, Signature signature) {
        this.machine = machine;
        this.signature = signature;
        modes = signature.modes();
        values = new Node[signature.function().valueCount()][];
        build = new Builder(graph);
        integers = new Integers(build);
        floats = new Floats(build, machine);
        division = new Division(build, integers, floats);
        conversions = new Conversions(build, machine, integers, floats);
        bits = new Bits(build, integers);
        pointers = new Pointers(this);
        segments = new Segments(this);
        memory = new Memory(this);
        passed = new PassedValues(this);
        inputs = new FunctionInputs(this);
        calls = new Calls(this);
        operations = new Operations(this);
    }

    void define(LocalValue value, Node[] leaves) {
        values[value.id()] = leaves;
    }

    /** The array is shared, and must not be changed. */
    Node[] leaves(IrValue value) {
        if (value instanceof LocalValue local) {
            return values[local.id()];
        }
        if (value instanceof ConstantExpression expression) {
            return operations.translate(expression.operation());
        }
        IrType type = value.type();
        if (!(value instanceof Constant constant)) {
            throw new UnsupportedException("an operand of type " + type);
        }
        if (!type.isAggregate() && !type.isVector()) {
            return new Node[] {scalarConstant(constant)};
        }
        Node[] leaves = new Node[Leaves.count(type)];
        if (type.isVector() && constant instanceof UndefConstant) {
            Arrays.fill(leaves, undefined(Leaves.dwords(type.element())));
            return leaves;
        }
        for (int i = 0, filled = 0; filled < leaves.length; i++) {
            Node[] element = leaves(Objects.requireNonNull(constant.element(i)));
            System.arraycopy(element, 0, leaves, filled, element.length);
            filled += element.length;
        }
        return leaves;
    }

    /** The only leaf of a scalar. */
    Node leaf(IrValue value) {
        return leaves(value)[0];
    }

    Node undefined(int dwords) {
        if (dwords <= 1) {
            return build.graph().undefined(dwords);
        }
        Node[] parts = new Node[dwords];
        Arrays.fill(parts, build.undefined());
        return build.pack(parts);
    }

    private Node scalarConstant(Constant constant) {
        int dwords = Leaves.count(constant.type()) * Leaves.dwords(constant.type());
        if (constant instanceof IntConstant integer) {
            return dwords <= 2
                    ? build.graph().constant(dwords, integer.value())
                    : integers.constant(dwords, integer.bigValue());
        }
        if (constant instanceof FloatConstant real && dwords <= 2) {
            return build.graph().constant(dwords, real.bits());
        }
        if (constant instanceof ZeroConstant) {
            return integers.constant(dwords, 0);
        }
        if (constant instanceof UndefConstant) {
            return undefined(dwords);
        }
        if (constant instanceof GlobalValue global) {
            return pointers.addressOf(global);
        }
        throw new UnsupportedException(
                constant.type().isPointer() ? "blockaddress" : "a constant of type " + constant.type());
    }
}
