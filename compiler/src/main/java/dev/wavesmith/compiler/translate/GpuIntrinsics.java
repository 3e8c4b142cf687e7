package dev.wavesmith.compiler.translate;

import dev.wavesmith.compiler.abi.HiddenInput;
import dev.wavesmith.compiler.ssa.Builder;
import dev.wavesmith.compiler.ssa.Node;
import dev.wavesmith.compiler.ssa.Op;
import dev.wavesmith.compiler.ssa.Relation;
import dev.wavesmith.compiler.ssa.Template;
import dev.wavesmith.compiler.target.UnsupportedException;
import dev.wavesmith.ir.AddressSpace;
import dev.wavesmith.ir.ComparePredicate;
import dev.wavesmith.ir.IntConstant;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.isa.Encoding;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Role;
import org.jspecify.annotations.Nullable;

/** The {@code llvm.amdgcn} intrinsics. */
final class GpuIntrinsics {
    private static final String PREFIX = "llvm.amdgcn.";
    private static final int HSA_TRAP = 2;

    private final Translation in;
    private final Builder build;

    GpuIntrinsics(Translation in) {
        this.in = in;
        build = in.build;
    }

    Node[] translate(String name, IrInstruction call) {
        HiddenInput input = HiddenInput.readBy(name);
        if (input != null) {
            return new Node[] {in.calls.hiddenInput(input)};
        }
        String operation = name.substring(PREFIX.length());
        if (call.type().isVoid()) {
            effect(operation, call);
            return Node.NO_INPUTS;
        }
        Node result = value(operation, call);
        if (result == null
                || !result.isFlag()
                        && result.dwords != Integers.dwords(call.type().bits())) {
            throw Intrinsics.unsupported(call);
        }
        return result.isFlag() ? new Node[] {result} : in.bits.split(result, call.type());
    }

    Node[] trap() {
        effect(in.machine.instruction("s_trap").set(Modifier.IMMEDIATE, HSA_TRAP));
        return Node.NO_INPUTS;
    }

    private void effect(String operation, IrInstruction call) {
        switch (operation) {
            case "s.barrier" -> {
                if (in.machine.has("s_barrier_signal")) {
                    effect(in.machine.instruction("s_barrier_signal").setConstant(Role.SRC0, -1));
                    effect(in.machine.instruction("s_barrier_wait").set(Modifier.IMMEDIATE, -1));
                } else {
                    effect(in.machine.instruction("s_barrier"));
                }
            }
            case "s.sleep", "s.setprio", "s.nop", "s.waitcnt" ->
                effect(set(in.machine.instruction(operation.replace('.', '_')), Modifier.IMMEDIATE, call, 0));
            // A wave runs in step anyway; only the compiler has to keep the order.
            case "wave.barrier", "sched.barrier" -> build.pinned(Op.SIDE_EFFECT, 0, 0, null);
            default -> throw Intrinsics.unsupported(call);
        }
    }

    private void effect(Instruction instruction) {
        build.pinned(Op.SIDE_EFFECT, 0, 0, Template.of(instruction));
    }

    private @Nullable Node value(String operation, IrInstruction call) {
        return switch (operation) {
            case "kernarg.segment.ptr" -> in.calls.argumentSegment();
            case "wavefrontsize" -> build.constant(in.machine.target().waveSize());
            case "is.shared" -> isIn(AddressSpace.LOCAL, call);
            case "is.private" -> isIn(AddressSpace.PRIVATE, call);
            case "ballot" -> ballot(in.leaf(call.operand(0)), call.type());
            case "icmp", "fcmp" -> compare(call);
            case "readfirstlane", "readlane" -> readLane(call);
            case "update.dpp" -> dpp(call, argument(call, 0), 1);
            case "mov.dpp" -> dpp(call, in.undefined(Integers.dwords(call.type().bits())), 0);
            case "mbcnt.lo", "mbcnt.hi" -> laneCount(operation, call);
            case "ds.swizzle" ->
                crossLane(
                        call,
                        Template.of(
                                set(in.machine.instruction("ds_swizzle_b32"), Modifier.OFFSET, call, 1), Role.ADDR));
            case "ds.bpermute", "ds.permute" ->
                crossLane(
                        call,
                        Template.of(
                                in.machine.instruction(operation.replace('.', '_') + "_b32"), Role.ADDR, Role.DATA0));
            default ->
                operation.startsWith("mfma.") || operation.startsWith("wmma.")
                        ? matrix(operation, call)
                        : arithmetic(operation, call);
        };
    }

    /** The intrinsics that are one vector instruction, with the same operands in the same order. */
    private @Nullable Node arithmetic(String operation, IrInstruction call) {
        IrType type = call.argumentCount() == 0 ? IrType.VOID : call.operand(0).type();
        String precision =
                type == IrType.HALF ? "_f16" : type == IrType.FLOAT ? "_f32" : type == IrType.DOUBLE ? "_f64" : "";
        String key = switch (operation) {
            case "rcp", "rsq", "sqrt", "sin", "cos", "log", "fract", "frexp.mant", "div.fixup", "trig.preop" ->
                "v_" + operation.replace('.', '_') + precision;
            case "exp2" -> "v_exp" + precision;
            case "fmed3" -> "v_med3" + precision;
            case "class" -> "v_cmp_class" + precision;
            case "frexp.exp" -> "v_frexp_exp_i32" + precision;
            case "fmul.legacy" -> "v_mul_dx9_zero_f32";
            case "cvt.pkrtz" -> "v_cvt_pk_rtz_f16_f32";
            case "perm", "alignbyte" -> "v_" + operation + "_b32";
            case "ubfe" -> type == IrType.I32 ? "v_bfe_u32" : "";
            case "sbfe" -> type == IrType.I32 ? "v_bfe_i32" : "";
            case "mul.u24" -> "v_mul_u32_u24";
            case "mul.i24" -> "v_mul_i32_i24";
            case "mulhi.u24" -> "v_mul_hi_u32_u24";
            case "mulhi.i24" -> "v_mul_hi_i32_i24";
            case "lerp" -> "v_lerp_u8";
            case "sad.u8", "sad.u16", "sad.hi.u8", "msad.u8" -> "v_" + operation.replace('.', '_');
            default -> "";
        };
        Opcode opcode = in.machine.find(key);
        return opcode == null ? null : in.floats.vector(opcode, arguments(call, call.argumentCount()));
    }

    private Node argument(IrInstruction call, int index) {
        return in.bits.join(in.leaves(call.operand(index)), call.operand(index).type());
    }

    private Node[] arguments(IrInstruction call, int count) {
        Node[] arguments = new Node[count];
        for (int i = 0; i < count; i++) {
            arguments[i] = argument(call, i);
        }
        return arguments;
    }

    private static long immediate(IrInstruction call, int index) {
        if (call.operand(index) instanceof IntConstant constant) {
            return constant.unsignedValue();
        }
        throw new UnsupportedException("a variable as argument " + (index + 1) + " of " + call.intrinsic());
    }

    private static Instruction set(Instruction instruction, Modifier modifier, IrInstruction call, int index) {
        int value = (int) immediate(call, index);
        if (value != 0 && !instruction.opcode().accepts(modifier, value)) {
            throw new UnsupportedException(value + " as argument " + (index + 1) + " of " + call.intrinsic());
        }
        return instruction.set(modifier, value);
    }

    private Node isIn(int space, IrInstruction call) {
        return build.compare(Relation.EQ, build.high(in.leaf(call.operand(0))), in.pointers.aperture(space));
    }

    private Node ballot(Node flag, IrType type) {
        Node mask = build.pinned(Op.BALLOT, in.machine.maskDwords(), 0, null, flag);
        return in.integers.extend(mask, 32 * mask.dwords, Leaves.dwords(type), false);
    }

    private @Nullable Node compare(IrInstruction call) {
        ComparePredicate predicate = ComparePredicate.ofNumber(immediate(call, 2));
        IrType type = call.operand(0).type();
        if (predicate == null || predicate.isFloatingPoint() != type.isFloatingPoint()) {
            return null;
        }
        return ballot(
                in.operations.compare(predicate, type, in.leaf(call.operand(0)), in.leaf(call.operand(1))),
                call.type());
    }

    private Node readLane(IrInstruction call) {
        Node[] parts = in.integers.parts(argument(call, 0));
        for (int i = 0; i < parts.length; i++) {
            Node[] inputs =
                    call.argumentCount() == 1 ? new Node[] {parts[i]} : new Node[] {parts[i], argument(call, 1)};
            parts[i] = build.pinned(Op.READ_LANE, 1, 0, null, inputs);
        }
        return build.pack(parts);
    }

    private @Nullable Node dpp(IrInstruction call, Node old, int sourceIndex) {
        Opcode opcode = in.machine.opcode("v_mov_b32").in(Encoding.VOP1_DPP);
        if (opcode == null) {
            return null;
        }
        Instruction move = new Instruction(opcode);
        set(move, Modifier.DPP_CTRL, call, sourceIndex + 1);
        set(move, Modifier.ROW_MASK, call, sourceIndex + 2);
        set(move, Modifier.BANK_MASK, call, sourceIndex + 3);
        set(move, Modifier.BOUND_CTRL, call, sourceIndex + 4);
        boolean writesEveryLane = move.get(Modifier.ROW_MASK) == 15
                && move.get(Modifier.BANK_MASK) == 15
                && move.get(Modifier.BOUND_CTRL) == 1;
        Template template = new Template(move, new Role[] {Role.SRC0, Role.DST}, 1);
        Node[] parts = in.integers.parts(argument(call, sourceIndex));
        for (int i = 0; i < parts.length; i++) {
            parts[i] = build.pinned(
                    Op.CROSS_LANE, 1, 0, template, parts[i], writesEveryLane ? build.undefined() : build.part(old, i));
        }
        return build.pack(parts);
    }

    private Node laneCount(String operation, IrInstruction call) {
        Instruction count = in.machine.instruction("v_" + operation.replace('.', '_') + "_u32_b32");
        Node result = crossLane(call, Template.of(count, Role.SRC0, Role.SRC1));
        return result.b().fitsUnsigned(16) ? Ranges.atMost(result, ~result.b().knownZeros + 32) : result;
    }

    private Node crossLane(IrInstruction call, Template template) {
        int dwords = template.prototype().opcode().operand(Role.DST).dwords();
        return build.pinned(Op.CROSS_LANE, dwords, 0, template, arguments(call, template.roles().length));
    }

    /** MFMA with its three broadcast controls, and the WMMAs that have no modifiers. */
    private @Nullable Node matrix(String operation, IrInstruction call) {
        Opcode opcode = in.machine.find("v_" + operation.replace('.', '_'));
        boolean isMfma = operation.startsWith("mfma.");
        if (opcode == null || call.argumentCount() != (isMfma ? 6 : 3)) {
            return null;
        }
        Instruction product = new Instruction(opcode);
        for (int i = 0; i < 3; i++) {
            if (opcode.operand(Role.source(i)).dwords()
                    != Integers.dwords(call.operand(i).type().bits())) {
                return null;
            }
        }
        if (isMfma) {
            set(product, Modifier.CBSZ, call, 3);
            set(product, Modifier.ABID, call, 4);
            set(product, Modifier.BLGP, call, 5);
        }
        return crossLane(call, new Template(product, new Role[] {Role.SRC0, Role.SRC1, Role.SRC2}, 2));
    }
}
