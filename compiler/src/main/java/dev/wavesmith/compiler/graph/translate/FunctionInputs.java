package dev.wavesmith.compiler.graph.translate;

import dev.wavesmith.base.IntList;
import dev.wavesmith.compiler.abi.ArgumentRegisters;
import dev.wavesmith.compiler.abi.CallConvention;
import dev.wavesmith.compiler.abi.HiddenInput;
import dev.wavesmith.compiler.abi.KernelArguments;
import dev.wavesmith.compiler.abi.KernelInputs;
import dev.wavesmith.compiler.abi.ShaderInputs;
import dev.wavesmith.compiler.graph.Builder;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.compiler.target.UnsupportedException;
import dev.wavesmith.ir.AddressSpace;
import dev.wavesmith.ir.CallingConvention;
import dev.wavesmith.ir.IrArgument;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.MetadataNode;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Operands;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a function receives: its arguments and its hidden inputs. */
final class FunctionInputs {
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
    private @Nullable ClusterPlace cluster;

    FunctionInputs(Translation in) {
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
            in.passed.requireCallable(in.signature.function().convention());
            link = input(CallConvention.RETURN_ADDRESS, 2);
        } else if (kernel.has(HiddenInput.IMPLICIT_ARGUMENTS)) {
            link = pointerInput(kernel.register(HiddenInput.IMPLICIT_ARGUMENTS), 16);
        }
        boolean isGraphics = shader != null || in.signature.function().convention() == CallingConvention.AMDGPU_GFX;
        cluster = in.machine.has(Feature.CLUSTERS) ? new ClusterPlace(in) : null;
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
                Node id = isX ? holder : build.field(holder, input == HiddenInput.WORKGROUP_ID_Y ? 0 : 16, 16, false);
                hidden.put(input, cluster == null ? id : cluster.workgroupId(input, id));
            } else if (kernel != null && input == HiddenInput.LDS_KERNEL_ID) {
                MetadataNode id = in.signature.function().metadata("llvm.amdgcn.lds.kernel.id");
                hidden.put(input, id == null ? build.undefined() : build.constant((int) id.integer(0, 0)));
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

    Node returnAddress() {
        return link;
    }

    /** Where the caller wants a result that is too large for registers. */
    Node resultAddress() {
        return resultAddress;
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

    /** Null unless the intrinsic asks for a place among clusters, and the processor has those. */
    @Nullable
    Node placeInCluster(String intrinsic) {
        return cluster == null ? null : cluster.read(intrinsic);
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
    Node[] trap(boolean namesQueue) {
        if (!in.machine.isHsa() || in.machine.restrictions().lacksTrapHandler()) {
            // Only HSA has a handler.
            new Emission(in, Key.S_ENDPGM).effect(0);
            return Node.NO_INPUTS;
        }
        boolean passesQueue = namesQueue && !in.machine.has(Feature.APERTURE_REGISTERS);
        build.pinned(
                Op.TRAP,
                0,
                0,
                null,
                passesQueue ? new Node[] {implicitArgument(KernelArguments.QUEUE, IrType.PTR)} : Node.NO_INPUTS);
        return Node.NO_INPUTS;
    }

    private boolean isInTrapRegister(HiddenInput input) {
        return input.isWorkgroupId() && in.machine.has(Feature.ARCHITECTED_SGPRS);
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
            // The null pointer is -1.
            if (argument.type().isPointer()
                    && argument.type().addressSpace() == AddressSpace.LOCAL
                    && pointsToObject(argument)) {
                Ranges.atMost(
                        leaves[0],
                        Math.max(LDS_ADDRESS_LIMIT, in.machine.target().ldsBytes()) - 1);
            }
            in.define(argument, leaves);
        }
    }

    private static boolean pointsToObject(IrArgument argument) {
        return argument.attributes().integer("dereferenceable", 0) > 0;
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
        if (in.passed.returnsInMemory(function)) {
            resultAddress = input(places.next(false), 1);
        }
        for (int i = 0; i < function.argumentCount(); i++) {
            IrArgument argument = function.argument(i);
            if (argument.attributes().has("byval")) {
                in.define(argument, new Node[] {StackCopies.receive(in, argument)});
                continue;
            }
            Node[] dwords = new Node[in.passed.dwordCount(argument.type())];
            for (int j = 0; j < dwords.length; j++) {
                int place = places.next(argument.attributes().has("inreg"));
                dwords[j] = place != Operands.OFF
                        ? input(place, 1)
                        : in.memory.loadFromStack(in.pointers.allocate(4, 4), IrType.I32)[0];
            }
            in.define(argument, in.passed.fromDwords(dwords, argument.type()));
        }
    }

    private void receiveShaderArguments(KernelInputs inputs, ShaderInputs shader) {
        IrFunction function = in.signature.function();
        link = in.machine.isMesa() ? pointerInput(inputs.relocated(Operands.SGPR0), 4) : link;
        for (int i = 0; i < function.argumentCount(); i++) {
            IrArgument argument = function.argument(i);
            Node[] dwords = new Node[in.passed.dwordCount(argument.type())];
            for (int j = 0; j < dwords.length; j++) {
                int first = shader.register(i);
                dwords[j] = first == Operands.OFF ? build.undefined() : input(inputs.relocated(first + j), 1);
            }
            in.define(argument, in.passed.fromDwords(dwords, argument.type()));
        }
    }

    void passHiddenInputs(IrInstruction call, List<Node> inputs, IntList registers) {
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
}
