package dev.wavesmith.compiler.translate;

import dev.wavesmith.base.IntList;
import dev.wavesmith.compiler.abi.ArgumentRegisters;
import dev.wavesmith.compiler.abi.CallConvention;
import dev.wavesmith.compiler.abi.FunctionUse;
import dev.wavesmith.compiler.abi.HiddenInput;
import dev.wavesmith.compiler.abi.KernelArguments;
import dev.wavesmith.compiler.abi.KernelInputs;
import dev.wavesmith.compiler.abi.ShaderInputs;
import dev.wavesmith.compiler.ssa.Builder;
import dev.wavesmith.compiler.ssa.CallSite;
import dev.wavesmith.compiler.ssa.Node;
import dev.wavesmith.compiler.ssa.Op;
import dev.wavesmith.compiler.target.UnsupportedException;
import dev.wavesmith.compiler.translate.Leaves.Member;
import dev.wavesmith.ir.AddressSpace;
import dev.wavesmith.ir.Attributes;
import dev.wavesmith.ir.CallingConvention;
import dev.wavesmith.ir.GlobalValue;
import dev.wavesmith.ir.InlineAssembly;
import dev.wavesmith.ir.IrArgument;
import dev.wavesmith.ir.IrFlags;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Operands;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** How values enter and leave a function: its arguments and hidden inputs, its calls, and its result. */
final class Calls {
    private static final int WORKITEM_ID_BITS = 10;
    private static final int WORKGROUP_ID_X = Operands.ttmp(9);
    private static final int WORKGROUP_IDS_YZ = Operands.ttmp(7);
    private static final int QUEUE_SHARED_APERTURE = 0x40;
    private static final int QUEUE_PRIVATE_APERTURE = 0x44;
    private static final int LDS_ADDRESS_LIMIT = 1 << 18;

    private final Translation in;
    private final Builder build;
    private final Map<HiddenInput, Node> hidden = new EnumMap<>(HiddenInput.class);

    /** In a kernel, the argument segment's address; in a function, the return address. */
    private Node link;

    private Node workitemIds;
    private Node resultAddress;

    Calls(Translation in) {
        this.in = in;
        build = in.build;
        link = build.constant64(0);
        workitemIds = build.constant(0);
        resultAddress = build.undefined();
    }

    Node input(int register, int dwords) {
        Node input = build.pinned(Op.INPUT, dwords, register, null);
        input.divergent = Operands.isVector(register);
        input.vector = input.divergent;
        return input;
    }

    private Node pointerInput(int register, int alignment) {
        Node pointer = input(register, 2);
        pointer.knownZeros |= alignment - 1;
        return pointer;
    }

    /** Defines the arguments, at the start of the entry block. */
    void enter() {
        KernelInputs kernel = in.signature.kernelInputs();
        ShaderInputs shader = kernel == null ? null : kernel.shader();
        if (kernel == null) {
            requireCallable(
                    in.signature.function().convention(),
                    in.signature.function().valueType());
            link = input(CallConvention.RETURN_ADDRESS, 2);
        } else if (kernel.has(HiddenInput.IMPLICIT_ARGUMENTS)) {
            link = pointerInput(kernel.register(HiddenInput.IMPLICIT_ARGUMENTS), 16);
        }
        boolean isGraphics = shader != null || in.signature.function().convention() == CallingConvention.AMDGPU_GFX;
        for (HiddenInput input : in.signature.use().inputs) {
            if (isGraphics && !isInTrapRegister(input)) {
                continue;
            }
            int register = kernel == null ? input.callRegister() : kernel.register(input);
            if (input.isWorkitemId()) {
                receiveWorkitemId(input, register, kernel == null || kernel.packsWorkitemIds());
            } else if (isInTrapRegister(input)) {
                boolean isX = input == HiddenInput.WORKGROUP_ID_X;
                Node holder = input(isX ? WORKGROUP_ID_X : WORKGROUP_IDS_YZ, 1);
                hidden.put(
                        input,
                        isX ? holder : build.field(holder, input == HiddenInput.WORKGROUP_ID_Y ? 0 : 16, 16, false));
            } else if (kernel != null && input == HiddenInput.IMPLICIT_ARGUMENTS) {
                hidden.put(input, build.binary(Op.ADD, link, kernel.arguments().implicitOffset()));
            } else {
                hidden.put(
                        input,
                        input.dwords() == 2 && input != HiddenInput.DISPATCH_ID
                                ? pointerInput(register, 4)
                                : input(register, input.dwords()));
            }
        }
        if (kernel == null) {
            receiveArguments();
        } else if (shader != null) {
            receiveShaderArguments(kernel, shader);
        } else {
            loadArguments(kernel);
        }
    }

    Node argumentSegment() {
        return in.signature.isKernel() && !in.signature.isShader() ? link : build.constant64(0);
    }

    Node hiddenInput(HiddenInput input) {
        Node value = hidden.get(input);
        if (value == null) {
            String name = input.name().toLowerCase(Locale.ROOT).replace('_', ' ');
            throw new UnsupportedException("reading the " + name + " in a graphics function");
        }
        return value;
    }

    /** Mesa's pointer for a shader, which comes before the arguments. */
    Node implicitBuffer() {
        if (!in.signature.isShader()) {
            throw new UnsupportedException("reading the implicit buffer outside a shader");
        }
        return link;
    }

    /** Reads the queue's address or an aperture from the implicit arguments, or in code object version 4 from the queue. */
    Node implicitArgument(int offset, IrType type) {
        if (in.machine.hasShortImplicitArguments()) {
            Node queue = hiddenInput(HiddenInput.QUEUE_POINTER);
            int field = offset == KernelArguments.SHARED_APERTURE ? QUEUE_SHARED_APERTURE : QUEUE_PRIVATE_APERTURE;
            return offset == KernelArguments.QUEUE ? queue : in.memory.loadConstant(queue, field, type)[0];
        }
        return in.memory.loadConstant(hiddenInput(HiddenInput.IMPLICIT_ARGUMENTS), offset, type)[0];
    }

    /** Where no register gives the apertures, the trap handler cannot find the queue by itself either. */
    Node[] trap() {
        if (!in.machine.isHsa()) {
            // Only HSA has a handler.
            new Emission(in, "s_endpgm").effect(0);
            return Node.NO_INPUTS;
        }
        boolean passesQueue = !in.machine.has(Feature.APERTURE_REGISTERS);
        build.pinned(
                Op.TRAP,
                0,
                0,
                null,
                passesQueue ? new Node[] {implicitArgument(KernelArguments.QUEUE, IrType.PTR)} : Node.NO_INPUTS);
        return Node.NO_INPUTS;
    }

    private boolean isInTrapRegister(HiddenInput input) {
        return input.dwords() == 1 && !input.isWorkitemId() && in.machine.has(Feature.ARCHITECTED_SGPRS);
    }

    /** Also keeps all three in the packed form that calls pass on. */
    private void receiveWorkitemId(HiddenInput input, int register, boolean arrivesPacked) {
        int dimension = input.ordinal() - HiddenInput.WORKITEM_ID_X.ordinal();
        int largest = in.modes.largestWorkitemId(dimension);
        Node id;
        if (arrivesPacked) {
            workitemIds = workitemIds.op == Op.INPUT ? workitemIds : input(register, 1);
            KernelInputs kernel = in.signature.kernelInputs();
            if (kernel != null && kernel.lastWorkitemDimension() == 0) {
                // With one dimension set up, the register holds nothing else.
                Ranges.atMost(workitemIds, largest);
            }
            id = build.field(workitemIds, WORKITEM_ID_BITS * dimension, WORKITEM_ID_BITS, false);
        } else {
            id = Ranges.atMost(input(register, 1), largest);
            workitemIds = build.or(workitemIds, build.binary(Op.SHL, id, (long) WORKITEM_ID_BITS * dimension));
        }
        hidden.put(input, largest == 0 ? build.constant(0) : Ranges.atMost(id, largest));
    }

    private void loadArguments(KernelInputs inputs) {
        KernelArguments layout = inputs.arguments();
        Node[] preloaded = new Node[inputs.preloadedDwords()];
        for (int i = 0; i < preloaded.length; i++) {
            preloaded[i] = input(inputs.preloadedRegister(i), 1);
        }
        IrFunction kernel = in.signature.function();
        for (int i = 0; i < kernel.argumentCount(); i++) {
            IrArgument argument = kernel.argument(i);
            Node[] leaves = KernelArguments.isByReference(argument)
                    ? new Node[] {build.binary(Op.ADD, link, layout.offset(i))}
                    : argumentAt(layout.offset(i), argument.type(), preloaded);
            if (argument.type().isPointer() && argument.type().addressSpace() == AddressSpace.LOCAL) {
                Ranges.atMost(leaves[0], LDS_ADDRESS_LIMIT - 1);
            }
            in.define(argument, leaves);
        }
    }

    private Node[] argumentAt(long offset, IrType type, Node[] preloaded) {
        if (type.isAggregate() || offset + type.storeSize() > 4L * preloaded.length) {
            return in.memory.loadConstant(link, offset, type);
        }
        // Only an argument smaller than a dword can start inside one.
        Node[] dwords = Arrays.copyOfRange(preloaded, (int) offset / 4, preloaded.length);
        dwords[0] = build.binary(Op.LSHR, dwords[0], 8 * (offset % 4));
        return in.bits.unpack(dwords, type);
    }

    private void receiveArguments() {
        IrFunction function = in.signature.function();
        ArgumentRegisters places = function.convention() == CallingConvention.AMDGPU_GFX
                ? ArgumentRegisters.ofGraphics()
                : new ArgumentRegisters(in.machine.target(), function.attributes()::has);
        if (isReturnedInMemory(function.returnType())) {
            resultAddress = input(places.next(false), 1);
        }
        for (int i = 0; i < function.argumentCount(); i++) {
            IrArgument argument = function.argument(i);
            if (argument.attributes().has("byval")) {
                in.define(argument, new Node[] {StackCopies.receive(in, argument)});
                continue;
            }
            Node[] dwords = new Node[dwordCount(argument.type())];
            for (int j = 0; j < dwords.length; j++) {
                int place = places.next(argument.attributes().has("inreg"));
                dwords[j] = place != Operands.OFF
                        ? input(place, 1)
                        : in.memory.loadFromStack(in.pointers.allocate(4, 4), IrType.I32)[0];
            }
            in.define(argument, fromDwords(dwords, argument.type()));
        }
    }

    private void receiveShaderArguments(KernelInputs inputs, ShaderInputs shader) {
        IrFunction function = in.signature.function();
        link = in.machine.isMesa() ? pointerInput(inputs.relocated(Operands.SGPR0), 4) : link;
        for (int i = 0; i < function.argumentCount(); i++) {
            IrArgument argument = function.argument(i);
            Node[] dwords = new Node[dwordCount(argument.type())];
            for (int j = 0; j < dwords.length; j++) {
                int first = shader.register(i);
                dwords[j] = first == Operands.OFF ? build.undefined() : input(inputs.relocated(first + j), 1);
            }
            in.define(argument, fromDwords(dwords, argument.type()));
        }
    }

    /** Floats go to VGPRs, except for those that LLVM passes as integers: doubles, and pairs of bfloats. */
    private void leaveShader(Node[] result, IrType type) {
        List<Node> dwords = new ArrayList<>();
        addDwords(dwords, result, type, in.signature.function().attributeList().result());
        IntList places = new IntList();
        int sgprs = 0;
        int vgprs = 0;
        for (Member member : Leaves.members(type)) {
            IrType scalar = member.type().scalar();
            boolean isVector = scalar.isFloatingPoint()
                    && scalar != IrType.DOUBLE
                    && !(scalar == IrType.BFLOAT && isPacked(member.type()));
            for (int i = dwordCount(member.type()); i > 0; i--) {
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
        List<Node> inputs = new ArrayList<>(List.of(link));
        if (isReturnedInMemory(function.returnType())) {
            in.memory.storeToStack(resultAddress, result, function.returnType());
        } else {
            addDwords(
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
                && !isReturnedInMemory(call.type())
                && result.has("signext") == call.attributeList().result().has("signext")
                && result.has("zeroext") == call.attributeList().result().has("zeroext");
    }

    Node[] call(IrInstruction call) {
        if (call.callee() instanceof InlineAssembly assembly) {
            return Constraints.translate(in, call, assembly);
        }
        requireCallable(call.convention(), call.functionType());

        List<Node> inputs = new ArrayList<>();
        inputs.add(
                call.callee() instanceof GlobalValue global
                        ? in.pointers.symbolAddress(global, true)
                        : in.leaf(call.callee()));
        IntList registers = new IntList();
        passHiddenInputs(call, inputs, registers);
        boolean isGraphics = call.convention() == CallingConvention.AMDGPU_GFX;
        ArgumentRegisters places = isGraphics
                ? ArgumentRegisters.ofGraphics()
                : new ArgumentRegisters(in.machine.target(), call::hasFunctionAttribute);
        boolean returnsInMemory = isReturnedInMemory(call.type());
        Node resultSlot = returnsInMemory
                ? in.pointers.allocate(call.type().size(), CallConvention.STACK_ALIGNMENT)
                : build.undefined();
        if (returnsInMemory) {
            inputs.add(resultSlot);
            registers.add(places.next(false));
        }
        passArguments(call, places, inputs, registers);
        boolean jumps = !isGraphics && isTailCall(call) && inputs.size() == registers.size() + 1;
        if (jumps) {
            for (int half = 0; half < 2; half++) {
                inputs.add(build.part(link, half));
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
                Op.CALL, returnsInMemory ? 0 : dwordCount(call.type()), 0, site, inputs.toArray(Node.NO_INPUTS));
        return returnsInMemory
                ? in.memory.loadFromStack(resultSlot, call.type())
                : fromDwords(in.integers.parts(result), call.type());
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
            addDwords(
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

    private void passHiddenInputs(IrInstruction call, List<Node> inputs, IntList registers) {
        for (HiddenInput input : in.signature.callGraph().inputsOf(call)) {
            if (input.isWorkitemId()) {
                inputs.add(workitemIds);
                registers.add(input.callRegister());
                return;
            }
            for (int i = 0; i < input.dwords() && !isInTrapRegister(input); i++) {
                inputs.add(hidden.containsKey(input) ? build.part(hiddenInput(input), i) : build.undefined());
                registers.add(input.callRegister() + i);
            }
        }
    }

    private void requireCallable(CallingConvention convention, IrType functionType) {
        if (convention != CallingConvention.C
                && convention != CallingConvention.FAST
                && convention != CallingConvention.COLD
                && convention != CallingConvention.AMDGPU_GFX) {
            throw new UnsupportedException(
                    "the calling convention " + convention.keyword() + (convention.isKernel() ? " in a call" : ""));
        }
        if (convention == CallingConvention.AMDGPU_GFX && isReturnedInMemory(functionType.returnType())) {
            throw new UnsupportedException("an amdgpu_gfx function with a result of type " + functionType.returnType());
        }
        if (functionType.isVariadic()) {
            throw new UnsupportedException("a variadic function");
        }
    }

    private boolean isReturnedInMemory(IrType type) {
        return dwordCount(type) > CallConvention.RESULT_REGISTERS;
    }

    /** A vector of 16-bit elements travels in pairs; every other scalar has registers of its own. */
    private boolean isPacked(IrType type) {
        return type.isVector() && type.scalarBits() == 16 && in.machine.has(Feature.INSTS_16_BIT);
    }

    /** Without 16-bit instructions, a 16-bit float travels as a float. */
    private IrType passedType(IrType scalar) {
        boolean isWidened =
                scalar.isFloatingPoint() && scalar.scalarBits() == 16 && !in.machine.has(Feature.INSTS_16_BIT);
        return isWidened ? IrType.FLOAT : scalar;
    }

    private int dwordCount(IrType type) {
        int count = 0;
        for (Member member : Leaves.members(type)) {
            IrType part = member.type();
            count += isPacked(part)
                    ? Integers.dwords(part.bits())
                    : Leaves.count(part) * Integers.dwords(part.scalarBits());
        }
        return count;
    }

    private void addDwords(List<Node> dwords, Node[] leaves, IrType type, Attributes attributes) {
        boolean signed = attributes.has("signext");
        for (Member member : Leaves.members(type)) {
            if (isPacked(member.type())) {
                dwords.addAll(Arrays.asList(in.bits.pack(leaves, member.firstLeaf(), member.type())));
                continue;
            }
            for (int i = 0; i < Leaves.count(member.type()); i++) {
                IrType scalar = member.type().scalar();
                Node leaf = in.conversions.convert(leaves[member.firstLeaf() + i], scalar, passedType(scalar));
                boolean isExtended = signed || leaf.isFlag() || attributes.has("zeroext");
                dwords.addAll(Arrays.asList(in.integers.parts(
                        isExtended ? in.integers.clean(leaf, member.type().scalarBits(), signed) : leaf)));
            }
        }
    }

    private Node[] fromDwords(Node[] dwords, IrType type) {
        List<Node> leaves = new ArrayList<>();
        int next = 0;
        for (Member member : Leaves.members(type)) {
            IrType unit =
                    isPacked(member.type()) ? member.type() : member.type().scalar();
            for (int i = 0; i < (unit == member.type() ? 1 : member.type().count()); i++) {
                int end = next + Integers.dwords(unit.bits());
                for (Node leaf : in.bits.unpack(Arrays.copyOfRange(dwords, next, end), unit)) {
                    leaves.add(in.conversions.convert(leaf, passedType(unit.scalar()), unit.scalar()));
                }
                next = end;
            }
        }
        return leaves.toArray(Node.NO_INPUTS);
    }
}
