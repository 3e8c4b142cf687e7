package dev.wavesmith.compiler.graph.translate;

import dev.wavesmith.base.IntList;
import dev.wavesmith.compiler.abi.ArgumentRegisters;
import dev.wavesmith.compiler.abi.CallConvention;
import dev.wavesmith.compiler.abi.FunctionUse;
import dev.wavesmith.compiler.abi.ShaderInputs;
import dev.wavesmith.compiler.graph.Builder;
import dev.wavesmith.compiler.graph.CallSite;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.compiler.graph.translate.Leaves.Member;
import dev.wavesmith.compiler.target.UnsupportedException;
import dev.wavesmith.ir.Attributes;
import dev.wavesmith.ir.CallingConvention;
import dev.wavesmith.ir.GlobalValue;
import dev.wavesmith.ir.InlineAssembly;
import dev.wavesmith.ir.IrFlags;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.isa.Operands;
import java.util.ArrayList;
import java.util.List;

/** Calls and returns. */
final class Calls {
    private final Translation in;
    private final Builder build;

    Calls(Translation in) {
        this.in = in;
        build = in.build;
    }

    /** Floats go to VGPRs, except for those that LLVM passes as integers: doubles, and pairs of bfloats. */
    private void leaveShader(Node[] result, IrType type) {
        List<Node> dwords = new ArrayList<>();
        in.passed.addDwords(
                dwords, result, type, in.signature.function().attributeList().result());
        IntList places = new IntList();
        int sgprs = 0;
        int vgprs = 0;
        for (Member member : Leaves.members(type)) {
            IrType scalar = member.type().scalar();
            boolean isVector = scalar.isFloatingPoint()
                    && scalar != IrType.DOUBLE
                    && !(scalar == IrType.BFLOAT && in.passed.isPacked(member.type()));
            for (int i = in.passed.dwordCount(member.type()); i > 0; i--) {
                places.add(isVector ? Operands.vgpr(vgprs++) : Operands.sgpr(sgprs++));
            }
            if (sgprs > ShaderInputs.MOST_SGPRS || vgprs > ShaderInputs.MOST_VGPRS) {
                throw new UnsupportedException("a shader with a result as large as " + type);
            }
        }
        build.pinned(Op.RETURN, 0, 0, places.toArray(), dwords.toArray(Node.NO_INPUTS));
    }

    /** Ends the function with these leaves as its result. */
    void leave(Node[] result) {
        if (!build.block().nodes.isEmpty() && build.block().last().op == Op.TAIL_CALL) {
            return;
        }
        if (in.signature.isShader() && result.length > 0) {
            leaveShader(result, in.signature.function().returnType());
            return;
        }
        if (in.signature.isKernel()) {
            build.pinned(Op.RETURN, 0, 0, null);
            return;
        }
        IrFunction function = in.signature.function();
        List<Node> inputs = new ArrayList<>(List.of(in.inputs.returnAddress()));
        if (in.passed.returnsInMemory(function)) {
            in.memory.storeToStack(in.inputs.resultAddress(), result, function.returnType());
        } else {
            in.passed.addDwords(
                    inputs,
                    result,
                    function.returnType(),
                    function.attributeList().result());
        }
        build.pinned(Op.RETURN, 0, 0, null, inputs.toArray(Node.NO_INPUTS));
    }

    /**
     * Whether a call may replace this function's frame: it must be all that is left to do, for every lane at once. One
     * that turns out to need the stack for arguments is made as usual.
     */
    private boolean isTailCall(IrInstruction call) {
        IrFunction caller = in.signature.function();
        IrInstruction next = call.next();
        boolean endsFunction = next != null
                && next.opcode() == IrOpcode.RET
                && (next.operandCount() == 0 ? call.type().isVoid() : next.operand(0) == call)
                && build.block().successors.isEmpty();
        Attributes result = caller.attributeList().result();
        return endsFunction
                && (call.has(IrFlags.TAIL) || call.has(IrFlags.MUSTTAIL))
                && call.callee() instanceof GlobalValue
                && !in.signature.isKernel()
                && call.convention() == caller.convention()
                && in.passed.dwordCount(call.type()) <= CallConvention.RESULT_REGISTERS
                && result.has("signext") == call.attributeList().result().has("signext")
                && result.has("zeroext") == call.attributeList().result().has("zeroext");
    }

    Node[] call(IrInstruction call) {
        if (call.callee() instanceof InlineAssembly assembly) {
            return Constraints.translate(in, call, assembly);
        }
        in.passed.requireCallable(call.convention());

        List<Node> inputs = new ArrayList<>();
        inputs.add(
                call.callee() instanceof GlobalValue global
                        ? in.pointers.symbolAddress(global, true)
                        : in.leaf(call.callee()));
        IntList registers = new IntList();
        in.inputs.passHiddenInputs(call, inputs, registers);
        boolean isGraphics = call.convention() == CallingConvention.AMDGPU_GFX;
        ArgumentRegisters places = isGraphics
                ? ArgumentRegisters.ofGraphics()
                : new ArgumentRegisters(in.machine.target(), call::hasFunctionAttribute);
        boolean returnsInMemory = in.passed.returnsInMemory(call);
        Node resultSlot = returnsInMemory
                ? in.pointers.allocate(call.type().size(), CallConvention.STACK_ALIGNMENT)
                : build.undefined();
        if (returnsInMemory) {
            inputs.add(resultSlot);
            registers.add(places.next(false));
        }
        passArguments(call, places, inputs, registers);
        boolean jumps = isTailCall(call) && inputs.size() == registers.size() + 1;
        for (int i = 0; isGraphics && i < registers.size(); i++) {
            // The caller would put back the SGPRs that it must preserve, over the arguments.
            jumps &= Operands.isVgpr(registers.get(i));
        }
        if (jumps) {
            for (int half = 0; half < 2; half++) {
                inputs.add(build.part(in.inputs.returnAddress(), half));
                registers.add(CallConvention.RETURN_ADDRESS + half);
            }
        } else if (call.has(IrFlags.MUSTTAIL)) {
            throw new UnsupportedException(
                    "musttail with stack arguments, an indirect callee or another way out of the function");
        }
        FunctionUse callee = in.signature.callGraph().settledCallee(call);
        boolean changesConvention = !in.signature.isKernel()
                && isGraphics != (in.signature.function().convention() == CallingConvention.AMDGPU_GFX);
        CallSite site = new CallSite(
                callee == null ? null : callee.function.name(), registers.toArray(), isGraphics, changesConvention);
        if (jumps) {
            build.pinned(Op.TAIL_CALL, 0, 0, site, inputs.toArray(Node.NO_INPUTS));
            return Node.NO_INPUTS;
        }
        Node result = build.pinned(
                Op.CALL,
                returnsInMemory ? 0 : in.passed.dwordCount(call.type()),
                0,
                site,
                inputs.toArray(Node.NO_INPUTS));
        return returnsInMemory
                ? in.memory.loadFromStack(resultSlot, call.type())
                : in.passed.fromDwords(in.integers.parts(result), call.type());
    }

    private void passArguments(IrInstruction call, ArgumentRegisters places, List<Node> inputs, IntList registers) {
        IrFunction known = call.calledFunction();
        List<Node> onStack = new ArrayList<>();
        for (int i = 0; i < call.argumentCount(); i++) {
            Attributes stated = call.attributeList().parameter(i);
            Attributes attributes =
                    known == null ? stated : known.attributeList().parameter(i);
            if (stated.has("byval") || attributes.has("byval")) {
                StackCopies.pass(in, call.operand(i), attributes.has("byval") ? attributes : stated, onStack);
                continue;
            }
            List<Node> dwords = new ArrayList<>();
            in.passed.addDwords(
                    dwords,
                    in.leaves(call.operand(i)),
                    call.operand(i).type(),
                    attributes.size() == 0 ? stated : attributes);
            for (Node dword : dwords) {
                int place = places.next(attributes.has("inreg") || stated.has("inreg"));
                if (place == Operands.OFF) {
                    onStack.add(dword);
                } else {
                    inputs.add(
                            Operands.isSgpr(place) && !dword.isFloating()
                                    ? build.pinned(Op.READ_LANE, 1, 0, null, dword)
                                    : dword);
                    registers.add(place);
                }
            }
        }
        inputs.addAll(onStack);
    }
}
