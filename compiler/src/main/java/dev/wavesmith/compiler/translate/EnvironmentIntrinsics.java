package dev.wavesmith.compiler.translate;

import dev.wavesmith.compiler.abi.HiddenInput;
import dev.wavesmith.compiler.abi.KernelInputs;
import dev.wavesmith.compiler.ssa.Builder;
import dev.wavesmith.compiler.ssa.Node;
import dev.wavesmith.compiler.ssa.Op;
import dev.wavesmith.compiler.ssa.Relation;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.MetadataNode;
import dev.wavesmith.ir.MetadataValue;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import java.util.List;

/** The intrinsics that read the floating-point environment, a special register, or the grid's sizes. */
final class EnvironmentIntrinsics {
    private static final String GRID = "llvm.r600.read.";
    private static final List<String> GRID_FIELDS = List.of("ngroups.", "global.size.", "local.size.");
    private static final int MODE = 1;
    private static final int TRAP_STATUS = 3;

    /** The bits of MODE that count as floating-point modes; gfx9 adds one for the overflow of halves. */
    private static final int FLOAT_MODES = 0x7f3ff;

    private static final int HALF_OVERFLOW = 1 << 23;

    /** Four bits for each pair of rounding modes: C's number for it, or if they differ, LLVM's number less four. */
    private static final long ROUNDING_NUMBERS = 0x0c96f385eb24da71L;

    private final Translation in;
    private final Builder build;

    EnvironmentIntrinsics(Translation in) {
        this.in = in;
        build = in.build;
    }

    static boolean covers(String name) {
        return switch (name) {
            case "llvm.get.fpmode", "llvm.get.fpenv", "llvm.get.rounding", "llvm.read_register" -> true;
            default -> name.startsWith(GRID);
        };
    }

    Node[] translate(String name, IrInstruction instruction) {
        IntrinsicCall call = new IntrinsicCall(in, name, instruction);
        return call.result(
                switch (name) {
                    case "llvm.get.fpmode" ->
                        build.binary(
                                Op.AND,
                                lowBits(MODE, 24),
                                FLOAT_MODES | (in.machine.isAtLeast(Generation.GFX9) ? HALF_OVERFLOW : 0));
                    case "llvm.get.fpenv" -> build.pack(lowBits(MODE, 23), lowBits(TRAP_STATUS, 5));
                    case "llvm.get.rounding" -> rounding();
                    case "llvm.read_register" -> register(call);
                    default -> gridSize(call);
                });
    }

    private Node lowBits(int hardwareRegister, int width) {
        return new Emission(in, "s_getreg_b32")
                .set(Modifier.IMMEDIATE, hardwareRegister | width - 1 << 11)
                .effect(1);
    }

    private Node rounding() {
        Node shifted =
                build.binary(Op.LSHR, build.constant64(ROUNDING_NUMBERS), build.binary(Op.SHL, lowBits(MODE, 4), 2));
        Node entry = build.field(build.low(shifted), 0, 4, false);
        return build.select(build.compare(Relation.ULT, entry, 4), entry, build.binary(Op.ADD, entry, 4));
    }

    private Node register(IntrinsicCall call) {
        String name = call.count() == 1
                        && call.instruction.operand(0) instanceof MetadataValue value
                        && value.metadata() instanceof MetadataNode node
                        && node.size() == 1
                ? String.valueOf(node.string(0))
                : "";
        int register = switch (name) {
            case "m0" -> Operands.M0;
            case "exec", "exec_lo" -> Operands.EXEC;
            case "exec_hi" -> Operands.EXEC_HI;
            default -> throw call.unsupported("for the register '" + name + "'");
        };
        int dwords = name.equals("exec") ? 2 : 1;
        return new Emission(
                        build, in.machine.instruction("s_mov_b" + 32 * dwords).set(Role.SRC0, register))
                .effect(dwords);
    }

    /** With no operating system named, these come before a kernel's arguments. */
    private Node gridSize(IntrinsicCall call) {
        int axis = call.name.charAt(call.name.length() - 1) - 'x';
        int field = GRID_FIELDS.indexOf(
                call.name.substring(GRID.length(), Math.max(GRID.length(), call.name.length() - 1)));
        if (field < 0 || axis < 0 || axis > 2) {
            throw Intrinsics.unsupported(call.instruction);
        }
        KernelInputs inputs = in.signature.kernelInputs();
        if (inputs == null
                || !inputs.has(HiddenInput.IMPLICIT_ARGUMENTS)
                || !inputs.arguments().startsWithGrid()) {
            throw call.unsupported("outside a kernel with arguments for plain amdgcn");
        }
        return in.memory.loadConstant(in.inputs.argumentSegment(), 12L * field + 4L * axis, IrType.I32)[0];
    }
}
