package dev.wavesmith.compiler.graph.translate;

import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.compiler.target.UnsupportedException;
import dev.wavesmith.ir.AddressSpace;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Modifier;
import java.util.Objects;

/** The intrinsics that belong to no one target. */
final class Intrinsics {
    private static final String REDUCTION = "llvm.vector.reduce.";

    private final Translation in;
    private final IntegerIntrinsics integerIntrinsics;
    private final GpuIntrinsics gpuIntrinsics;

    Intrinsics(Translation in) {
        this.in = in;
        integerIntrinsics = new IntegerIntrinsics(in);
        gpuIntrinsics = new GpuIntrinsics(in);
    }

    static UnsupportedException unsupported(IrInstruction call) {
        return new UnsupportedException(
                "the intrinsic " + Objects.requireNonNull(call.calledFunction()).name());
    }

    Node[] translate(IrInstruction call) {
        String name = Objects.requireNonNull(call.intrinsic());
        if (name.startsWith("llvm.amdgcn.")) {
            return gpuIntrinsics.translate(name, call);
        }
        if (EnvironmentIntrinsics.covers(name)) {
            return new EnvironmentIntrinsics(in).translate(name, call);
        }
        return switch (name) {
            // These only inform the optimiser.
            case "llvm.lifetime.start",
                    "llvm.lifetime.end",
                    "llvm.assume",
                    "llvm.experimental.noalias.scope.decl",
                    "llvm.invariant.end",
                    "llvm.sideeffect",
                    "llvm.donothing",
                    "llvm.var.annotation",
                    "llvm.codeview.annotation",
                    "llvm.fake.use",
                    "llvm.pseudoprobe" -> Node.NO_INPUTS;
            // Lanes meet again as early as they can, and no convergent operation is ever copied, which keeps to any
            // token.
            case "llvm.experimental.convergence.entry",
                    "llvm.experimental.convergence.anchor",
                    "llvm.experimental.convergence.loop" -> Node.NO_INPUTS;
            case "llvm.invariant.start" -> new Node[] {in.undefined(Leaves.dwords(call.type()))};
            case "llvm.expect",
                    "llvm.expect.with.probability",
                    "llvm.launder.invariant.group",
                    "llvm.strip.invariant.group",
                    "llvm.annotation",
                    "llvm.ptr.annotation" -> in.leaves(call.operand(0));
            case "llvm.stacksave" -> new Node[] {in.pointers.stackTop()};
            case "llvm.stackrestore" -> {
                in.pointers.setStackTop(in.leaf(call.operand(0)));
                yield Node.NO_INPUTS;
            }
            case "llvm.trap", "llvm.ubsantrap" -> in.inputs.trap(true);
            case "llvm.prefetch" -> prefetch(call);
            case "llvm.debugtrap", "llvm.readcyclecounter", "llvm.readsteadycounter" ->
                gpuIntrinsics.translateGeneric(name, call);
            case "llvm.fma", "llvm.fmuladd" -> fma(name, call);
            case "llvm.uadd.with.overflow" -> withOverflow(call, Op.ADD, false);
            case "llvm.sadd.with.overflow" -> withOverflow(call, Op.ADD, true);
            case "llvm.usub.with.overflow" -> withOverflow(call, Op.SUB, false);
            case "llvm.ssub.with.overflow" -> withOverflow(call, Op.SUB, true);
            case "llvm.umul.with.overflow" -> withOverflow(call, Op.MUL, false);
            case "llvm.smul.with.overflow" -> withOverflow(call, Op.MUL, true);
            default ->
                name.startsWith(REDUCTION) ? reduce(name.substring(REDUCTION.length()), call) : elementwise(name, call);
        };
    }

    /** The more locality, the nearer the cache, but never the workgroup's own. Elsewhere the hint is dropped. */
    private Node[] prefetch(IrInstruction instruction) {
        IntrinsicCall call = new IntrinsicCall(in, "llvm.prefetch", instruction);
        if (!in.machine.has(Key.GLOBAL_PREFETCH_B8) || !call.type(0).isPointer() || call.immediate(3) == 0) {
            return Node.NO_INPUTS;
        }
        int space = call.type(0).addressSpace();
        if (space == AddressSpace.FLAT || space == AddressSpace.GLOBAL || space == AddressSpace.CONSTANT) {
            new Emission(in, space == AddressSpace.FLAT ? Key.FLAT_PREFETCH_B8 : Key.GLOBAL_PREFETCH_B8)
                    .set(Modifier.SCOPE, Math.max(1, 3 - call.immediate(2)))
                    .access(space, call.argument(0, 2), 1, 0);
        }
        return Node.NO_INPUTS;
    }

    private Node[] fma(String name, IrInstruction call) {
        IrType type = call.type().scalar();
        Node[] a = in.leaves(call.operand(0));
        Node[] b = in.leaves(call.operand(1));
        Node[] c = in.leaves(call.operand(2));
        FloatOperations floats = in.operations.floatOperations;
        return name.equals("llvm.fma") ? floats.fma(type, a, b, c) : floats.multiplyAdd(type, a, b, c);
    }

    private Node[] withOverflow(IrInstruction call, Op op, boolean signed) {
        int bits = call.operand(0).type().scalarBits();
        Node[] a = in.leaves(call.operand(0));
        Node[] b = in.leaves(call.operand(1));
        Node[] result = new Node[2 * a.length];
        for (int i = 0; i < a.length; i++) {
            Node[] outcome = integerIntrinsics.withOverflow(op, signed, bits, a[i], b[i]);
            result[i] = in.integers.truncate(outcome[0], bits);
            result[a.length + i] = outcome[1];
        }
        return result;
    }

    private Node[] elementwise(String name, IrInstruction call) {
        Node[][] operands = new Node[call.argumentCount()][];
        boolean isElementwise =
                operands.length > 0 && !call.type().isVoid() && !call.type().isAggregate();
        for (int i = 0; i < operands.length && isElementwise; i++) {
            IrType type = call.operand(i).type();
            isElementwise = type.isSized()
                    && !type.isAggregate()
                    && (!type.isVector() || type.count() == Leaves.count(call.type()));
            operands[i] = isElementwise ? in.leaves(call.operand(i)) : Node.NO_INPUTS;
        }
        if (!isElementwise) {
            throw unsupported(call);
        }
        Node[] result = new Node[Leaves.count(call.type())];
        for (int element = 0; element < result.length; element++) {
            Node[] arguments = new Node[operands.length];
            for (int i = 0; i < arguments.length; i++) {
                arguments[i] = operands[i][operands[i].length == 1 ? 0 : element];
            }
            result[element] = element(name, call, call.operand(0).type().scalar(), arguments);
        }
        return result;
    }

    private Node element(String name, IrInstruction call, IrType type, Node... arguments) {
        int resultBits = call.type().scalarBits();
        Node result = switch (name) {
            case "llvm.fptosi.sat", "llvm.fptoui.sat" ->
                in.conversions.toInteger(arguments[0], type, resultBits, name.equals("llvm.fptosi.sat"), true);
            case "llvm.is.fpclass" ->
                in.operations.floatOperations.isInClass(type, arguments[0], (int) arguments[1].immediate);
            case "llvm.scmp", "llvm.ucmp" -> {
                Node order = integerIntrinsics.threeWayCompare(
                        name.equals("llvm.scmp"), type.scalarBits(), arguments[0], arguments[1]);
                yield in.integers.extend(order, 32, Integers.dwords(resultBits), true);
            }
            case "llvm.ptrmask" ->
                in.pointers.masked(
                        arguments[0], arguments[1], call.operand(1).type().scalarBits());
            default ->
                type.isFloatingPoint()
                        ? in.operations.floatOperations.intrinsic(name, call, type, arguments)
                        : integerIntrinsics.apply(name, type.scalarBits(), arguments);
        };
        if (result == null) {
            throw unsupported(call);
        }
        return in.integers.truncate(result, resultBits);
    }

    /** In order from the first element, or from the start value if there is one. */
    private Node[] reduce(String kind, IrInstruction call) {
        Node[] elements = in.leaves(call.operand(call.argumentCount() - 1));
        boolean hasStart = call.argumentCount() == 2;
        Node result = hasStart ? in.leaf(call.operand(0)) : elements[0];
        for (int i = hasStart ? 0 : 1; i < elements.length; i++) {
            result = combine(kind, call, result, elements[i]);
        }
        return new Node[] {result};
    }

    private Node combine(String kind, IrInstruction call, Node a, Node b) {
        IrType type = call.type();
        return switch (kind) {
            case "add" -> in.operations.integerBinary(IrOpcode.ADD, type.scalarBits(), a, b);
            case "mul" -> in.operations.integerBinary(IrOpcode.MUL, type.scalarBits(), a, b);
            case "and" -> in.operations.integerBinary(IrOpcode.AND, type.scalarBits(), a, b);
            case "or" -> in.operations.integerBinary(IrOpcode.OR, type.scalarBits(), a, b);
            case "xor" -> in.operations.integerBinary(IrOpcode.XOR, type.scalarBits(), a, b);
            case "fadd" -> in.operations.floatOperations.binary(IrOpcode.FADD, call, type, a, b);
            case "fmul" -> in.operations.floatOperations.binary(IrOpcode.FMUL, call, type, a, b);
            case "smin", "smax", "umin", "umax" -> element("llvm." + kind, call, type, a, b);
            case "fmin", "fmax" -> element("llvm." + kind.substring(1) + "num", call, type, a, b);
            case "fminimum", "fmaximum" -> element("llvm." + kind.substring(1), call, type, a, b);
            default -> throw unsupported(call);
        };
    }
}
