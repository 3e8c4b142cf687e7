package dev.wavesmith.compiler.graph.translate;

import dev.wavesmith.compiler.abi.HiddenInput;
import dev.wavesmith.compiler.graph.Builder;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.compiler.target.FloatOp;
import dev.wavesmith.ir.AddressSpace;
import dev.wavesmith.ir.Constant;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.isa.Key;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Hands each {@code llvm.amdgcn} intrinsic to its family, or else to the table. */
final class GpuIntrinsics {
    private static final long LARGEST_DOUBLE = 0x7fefffffffffffffL;

    private final Translation in;
    private final Builder build;

    GpuIntrinsics(Translation in) {
        this.in = in;
        build = in.build;
    }

    Node[] translate(String name, IrInstruction instruction) {
        HiddenInput input = HiddenInput.readBy(name);
        if (input != null) {
            return new Node[] {in.inputs.hiddenInput(input)};
        }
        IntrinsicCall call = new IntrinsicCall(in, name.substring(IntrinsicCall.PREFIX.length()), instruction);
        return switch (call.name) {
            case "div.scale" -> divisionScale(call);
            case "dead" -> in.leaves(Constant.poison(call.type()));
            case "unreachable" -> Node.NO_INPUTS;
            default -> {
                Node result = packed(call);
                in.memory.describeLdsUse(instruction, result);
                yield call.result(result);
            }
        };
    }

    /** The generic intrinsics that only a GPU's own instructions can do. */
    Node[] translateGeneric(String name, IrInstruction instruction) {
        IntrinsicCall call = new IntrinsicCall(in, name, instruction);
        return call.result(Objects.requireNonNull(new ControlIntrinsics(in).translate(call)));
    }

    private Node packed(IntrinsicCall call) {
        Node result = arithmetic(call);
        result = result != null ? result : new ControlIntrinsics(in).translate(call);
        result = result != null ? result : new LaneIntrinsics(in).translate(call);
        result = result != null ? result : new BufferIntrinsics(in).translate(call);
        result = result != null ? result : new DataShareIntrinsics(in).translate(call);
        result = result != null ? result : new BarrierIntrinsics(in).translate(call);
        result = result != null ? result : new ShaderIntrinsics(in).translate(call);
        return result != null ? result : new TabledIntrinsics(in).translate(call);
    }

    private @Nullable Node arithmetic(IntrinsicCall call) {
        return switch (call.name) {
            case "kernarg.segment.ptr" -> in.inputs.argumentSegment();
            case "wavefrontsize" -> build.constant(in.machine.target().waveSize());
            case "is.shared" -> in.segments.contains(AddressSpace.LOCAL, call.argument(0, 2));
            case "is.private" -> in.segments.contains(AddressSpace.PRIVATE, call.argument(0, 2));
            case "addrspacecast.nonnull" -> castNonNull(call);
            case "div.fmas" ->
                in.floats.typed(
                        FloatOp.DIVISION_FMA,
                        call.type().scalarBits(),
                        like(call, 0),
                        like(call, 1),
                        like(call, 2),
                        call.flag(3));
            case "rsq.clamp" -> clampedReciprocalRoot(call);
            case "ubfe", "sbfe", "sffbh" -> {
                if (call.type() != IrType.I32) {
                    throw call.wrongType(0);
                }
                yield null;
            }
            case "frexp.exp" -> call.type(0) == IrType.HALF ? halfExponent(call) : null;
            case "mul.u24" -> wideProduct(call, Key.V_MUL_U32_U24, Key.V_MUL_HI_U32_U24);
            case "mul.i24" -> wideProduct(call, Key.V_MUL_I32_I24, Key.V_MUL_HI_I32_I24);
            default ->
                call.name.startsWith("cooperative.atomic.")
                        ? in.memory.cooperativeAtomic(call)
                        : in.inputs.placeInCluster(call.name);
        };
    }

    private static Node like(IntrinsicCall call, int index) {
        return call.argument(index, call.resultDwords());
    }

    private Node castNonNull(IntrinsicCall call) {
        if (!call.type(0).isPointer() || !call.type().isPointer()) {
            throw call.wrongType(0);
        }
        Node pointer = call.argument(0);
        return pointer.dwords == 2
                ? in.segments.offset(pointer, call.type().addressSpace())
                : in.segments.flat(pointer, call.type(0).addressSpace());
    }

    /** The third argument chooses which of the numerator and the denominator is scaled. */
    private Node[] divisionScale(IntrinsicCall call) {
        Node scaled = in.floats.typed(
                FloatOp.DIVISION_SCALE,
                call.type(0).scalarBits(),
                call.argument(call.immediate(2) != 0 ? 0 : 1),
                call.argument(1),
                call.argument(0));
        return new Node[] {scaled, build.pure(Op.SECOND_RESULT, Node.FLAG, 0, null, scaled)};
    }

    private Node clampedReciprocalRoot(IntrinsicCall call) {
        int bits = call.type().scalarBits();
        if (bits == 16 || in.machine.find(Key.V_RSQ_CLAMP_F32) != null) {
            return in.floats.typed(FloatOp.CLAMPED_RECIPROCAL_ROOT, bits, like(call, 0));
        }
        Node largest = bits == 64 ? build.constant64(LARGEST_DOUBLE) : in.floats.single(Float.MAX_VALUE);
        Node bounded = in.floats.typed(
                FloatOp.MIN, bits, in.floats.typed(FloatOp.RECIPROCAL_ROOT, bits, like(call, 0)), largest);
        return in.floats.typed(FloatOp.MAX, bits, bounded, in.floats.negate(bits, largest));
    }

    private Node halfExponent(IntrinsicCall call) {
        return build.field(in.floats.vector(Key.V_FREXP_EXP_I16_F16, call.argument(0)), 0, 16, true);
    }

    private @Nullable Node wideProduct(IntrinsicCall call, Key low, Key high) {
        if (call.type() != IrType.I64) {
            return null;
        }
        Node a = call.argument(0, 1);
        Node b = call.argument(1, 1);
        return build.pack(in.floats.vector(low, a, b), in.floats.vector(high, a, b));
    }
}
