package dev.wavesmith.compiler.graph.translate;

import dev.wavesmith.compiler.abi.HiddenInput;
import dev.wavesmith.compiler.abi.KernelInputs;
import dev.wavesmith.compiler.graph.Builder;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.compiler.graph.Relation;
import dev.wavesmith.ir.AddressSpace;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.MetadataValue;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.VgprBanks;
import java.util.List;
import java.util.Objects;

/** The intrinsics for the floating-point environment, special registers, the return address and the grid's sizes. */
final class EnvironmentIntrinsics {
    private static final String GRID = "llvm.r600.read.";
    private static final List<String> GRID_FIELDS = List.of("ngroups.", "global.size.", "local.size.");
    private static final int MODE = 1;
    private static final int TRAP_STATUS = 3;
    private static final int USER_EXCEPTION_FLAGS = 18;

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
            case "llvm.get.fpmode",
                    "llvm.get.fpenv",
                    "llvm.get.rounding",
                    "llvm.read_register",
                    "llvm.read_volatile_register",
                    "llvm.write_register",
                    "llvm.set.fpmode",
                    "llvm.set.fpenv",
                    "llvm.set.rounding",
                    "llvm.returnaddress",
                    "llvm.frameaddress" -> true;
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
                                FLOAT_MODES & ~bankBits()
                                        | (in.machine.isAtLeast(Generation.GFX9) ? HALF_OVERFLOW : 0));
                    case "llvm.get.fpenv" ->
                        build.pack(build.binary(Op.AND, lowBits(MODE, 23), ~bankBits()), lowBits(exceptionFlags(), 5));
                    case "llvm.get.rounding" -> rounding();
                    case "llvm.set.fpmode" -> setModes(call.argument(0, 1));
                    case "llvm.set.fpenv" -> {
                        setField(MODE, 0, bankBits() == 0 ? 23 : 12, build.low(call.argument(0, 2)));
                        yield setField(exceptionFlags(), 0, 5, build.high(call.argument(0, 2)));
                    }
                    case "llvm.set.rounding" -> setRounding(call.argument(0, 1));
                    case "llvm.read_register", "llvm.read_volatile_register" ->
                        new Emission(build, move(call, call.resultDwords(), Role.SRC0)).effect(call.resultDwords());
                    case "llvm.write_register" ->
                        new Emission(build, move(call, call.argument(1).dwords, Role.DST))
                                .read(Role.SRC0, call.argument(1))
                                .effect(0);
                    case "llvm.returnaddress" ->
                        call.immediate(0) == 0 && !in.signature.isKernel()
                                ? in.inputs.returnAddress()
                                : build.constant64(0);
                    case "llvm.frameaddress" -> frameAddress(call);
                    default -> gridSize(call);
                });
    }

    /** gfx12 has no trap status, although llc 22 names it. */
    private int exceptionFlags() {
        return in.machine.isAtLeast(Generation.GFX12) ? USER_EXCEPTION_FLAGS : TRAP_STATUS;
    }

    /** The bits of MODE that choose VGPRs, where others enable exceptions. */
    private int bankBits() {
        return in.machine.has(Feature.VGPR_BANKS) ? VgprBanks.MODE_BITS : 0;
    }

    private Node lowBits(int hardwareRegister, int width) {
        return new Emission(in, Key.S_GETREG_B32)
                .set(Modifier.IMMEDIATE, hardwareRegister | width - 1 << 11)
                .effect(1);
    }

    private Node rounding() {
        Node shifted =
                build.binary(Op.LSHR, build.constant64(ROUNDING_NUMBERS), build.binary(Op.SHL, lowBits(MODE, 4), 2));
        Node entry = build.field(build.low(shifted), 0, 4, false);
        return build.select(build.compare(Relation.ULT, entry, 4), entry, build.binary(Op.ADD, entry, 4));
    }

    private Node setField(int hardwareRegister, int offset, int width, Node value) {
        return new Emission(in, Key.S_SETREG_B32)
                .set(Modifier.IMMEDIATE, hardwareRegister | offset << 6 | width - 1 << 11)
                .read(Role.SRC0, value)
                .effect(0);
    }

    private Node setModes(Node modes) {
        if (in.machine.isAtLeast(Generation.GFX9)) {
            setField(MODE, 23, 1, build.binary(Op.LSHR, modes, 23));
        }
        if (bankBits() == 0) {
            setField(MODE, 12, 7, build.binary(Op.LSHR, modes, 12));
        }
        return setField(MODE, 0, 10, modes);
    }

    /** The inverse of {@link #rounding}. */
    private Node setRounding(Node number) {
        long fields = 0;
        for (long field = 0; field < 16; field++) {
            fields |= field << 4 * (ROUNDING_NUMBERS >>> 4 * field & 15);
        }
        Node entry = build.binary(Op.UMIN, number, build.binary(Op.ADD, number, -4));
        return setField(
                MODE, 0, 4, build.low(build.binary(Op.LSHR, build.constant64(fields), build.binary(Op.SHL, entry, 2))));
    }

    /** No frame leads to its caller's, so only the function's own is known. */
    private Node frameAddress(IntrinsicCall call) {
        if (call.immediate(0) != 0 || call.type().addressSpace() != AddressSpace.PRIVATE) {
            return build.graph().constant(call.resultDwords(), 0);
        }
        return in.pointers.frameBase();
    }

    /** A move with the register that the call names in this role. */
    private Instruction move(IntrinsicCall call, int dwords, Role role) {
        String name = Objects.requireNonNullElse(MetadataValue.nameIn(call.instruction), "");
        int register = switch (name) {
            case "m0" -> Operands.M0;
            case "exec", "exec_lo" -> Operands.EXEC;
            case "exec_hi" -> Operands.EXEC_HI;
            case "flat_scratch", "flat_scratch_lo" -> Operands.FLAT_SCRATCH;
            case "flat_scratch_hi" -> Operands.FLAT_SCRATCH_HI;
            default -> Operands.OFF;
        };
        boolean isPair = name.equals("exec") || name.equals("flat_scratch");
        if (register == Operands.OFF
                || !in.machine.target().instructions().hasOperand(register)
                || dwords != (isPair ? 2 : 1)) {
            throw call.unsupported(
                    "for the register '" + name + "' on " + in.machine.target().name());
        }
        return in.machine
                .instruction(dwords == 2 ? Key.S_MOV_B64 : Key.S_MOV_B32)
                .set(role, register);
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
