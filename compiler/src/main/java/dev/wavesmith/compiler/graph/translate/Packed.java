package dev.wavesmith.compiler.graph.translate;

import dev.wavesmith.compiler.graph.Builder;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.ir.IrFlags;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.Trait;
import dev.wavesmith.isa.ValueType;
import org.jspecify.annotations.Nullable;

/**
 * Operations on vectors of 8- and 16-bit elements, a dword at a time. They apply when the operands are still packed as
 * they came from memory, a phi or another such operation; arithmetic pays for putting one of them together.
 */
final class Packed {
    private final Translation in;
    private final Builder build;

    Packed(Translation in) {
        this.in = in;
        build = in.build;
    }

    static boolean isPackable(IrType type) {
        return type.isVector() && type.count() > 1 && (type.scalarBits() == 16 || type.scalarBits() == 8);
    }

    /** The instruction's leaves, or null if it has to go element by element. */
    Node @Nullable [] translate(IrInstruction instruction) {
        IrType type = instruction.type();
        if (!isPackable(type)) {
            return null;
        }
        IrOpcode opcode = instruction.opcode();
        if (!opcode.isBinary() && opcode != IrOpcode.FNEG && opcode != IrOpcode.SELECT && opcode != IrOpcode.CALL) {
            return null;
        }
        String name = opcode == IrOpcode.CALL ? String.valueOf(instruction.intrinsic()) : opcode.keyword();
        Opcode packed = type.scalarBits() == 16
                ? in.machine.find(type.scalar() == IrType.BFLOAT ? bfloatKey(name) : key(name))
                : null;
        if (packed == null && !isBitwise(name)) {
            return null;
        }
        int first = opcode == IrOpcode.SELECT ? 1 : 0;
        int end = opcode == IrOpcode.CALL ? instruction.argumentCount() : instruction.operandCount();
        if (first == 1 && instruction.operand(0).type().isVector()) {
            return null;
        }
        Node[][] operands = new Node[end - first][];
        int toAssemble = 0;
        for (int i = first; i < end; i++) {
            Node[] leaves = in.leaves(instruction.operand(i));
            if (instruction.operand(i).type() != type) {
                return null;
            }
            if (!isPacked(leaves, type.scalarBits()) && (packed == null || !picksHalves(leaves) && ++toAssemble > 1)) {
                return null;
            }
            operands[i - first] = in.bits.pack(leaves, type);
        }
        Node[] result = new Node[operands[0].length];
        for (int dword = 0; dword < result.length; dword++) {
            Node[] sources = new Node[operands.length];
            for (int i = 0; i < sources.length; i++) {
                sources[i] = operands[i][dword];
            }
            result[dword] = packed == null
                    ? bitwise(name, instruction, sources)
                    : arithmetic(name, packed, instruction, sources);
        }
        return in.bits.unpack(result, type);
    }

    private static boolean isPacked(Node[] leaves, int width) {
        int perDword = 32 / width;
        for (int i = 0; i < leaves.length; i++) {
            Node lowest = leaves[i - i % perDword];
            Node leaf = leaves[i];
            boolean isInPlace = Bits.isShifted(leaf, lowest, width * (i % perDword));
            if (i % perDword != 0 && !isInPlace && !(leaf.isConstant() && lowest.isConstant())) {
                return false;
            }
        }
        return true;
    }

    /** Whether each pair comes from one dword, in any order, which an instruction can read as it is. */
    private static boolean picksHalves(Node[] leaves) {
        for (int i = 1; i < leaves.length; i += 2) {
            if (dwordOf(leaves[i - 1]) != dwordOf(leaves[i]) && leaves[i].op != Op.UNDEFINED) {
                return false;
            }
        }
        return true;
    }

    private static Node dwordOf(Node half) {
        return half.op == Op.LSHR && half.b().is(16) ? half.a() : half;
    }

    private static boolean isBitwise(String name) {
        return switch (name) {
            case "and", "or", "xor", "select", "fneg", "llvm.fabs", "llvm.copysign" -> true;
            default -> false;
        };
    }

    private Node bitwise(String name, IrInstruction instruction, Node[] sources) {
        return switch (name) {
            case "and" -> build.and(sources[0], sources[1]);
            case "or" -> build.or(sources[0], sources[1]);
            case "xor" -> build.xor(sources[0], sources[1]);
            case "select" -> build.select(in.leaf(instruction.operand(0)), sources[0], sources[1]);
            case "fneg" -> negate(sources[0]);
            case "llvm.fabs" -> build.binary(Op.AND, sources[0], ~Node.HALF_SIGNS);
            default -> in.floats.vector(Key.V_BFI_B32, build.constant(~Node.HALF_SIGNS), sources[0], sources[1]);
        };
    }

    private Node negate(Node halves) {
        return build.binary(Op.XOR, halves, Node.HALF_SIGNS);
    }

    private static @Nullable Key key(String name) {
        return switch (name) {
            case "add", "llvm.uadd.sat" -> Key.V_PK_ADD_U16;
            case "sub", "llvm.usub.sat" -> Key.V_PK_SUB_U16;
            case "llvm.sadd.sat" -> Key.V_PK_ADD_I16;
            case "llvm.ssub.sat" -> Key.V_PK_SUB_I16;
            case "mul" -> Key.V_PK_MUL_LO_U16;
            case "shl" -> Key.V_PK_LSHLREV_B16;
            case "lshr" -> Key.V_PK_LSHRREV_B16;
            case "ashr" -> Key.V_PK_ASHRREV_I16;
            case "llvm.smin" -> Key.V_PK_MIN_I16;
            case "llvm.smax" -> Key.V_PK_MAX_I16;
            case "llvm.umin" -> Key.V_PK_MIN_U16;
            case "llvm.umax" -> Key.V_PK_MAX_U16;
            case "fadd", "fsub" -> Key.V_PK_ADD_F16;
            case "fmul" -> Key.V_PK_MUL_F16;
            case "llvm.fma", "llvm.fmuladd" -> Key.V_PK_FMA_F16;
            case "llvm.minimum" -> Key.V_PK_MINIMUM_F16;
            case "llvm.maximum" -> Key.V_PK_MAXIMUM_F16;
            case "llvm.minnum", "llvm.minimumnum" -> Key.V_PK_MIN_F16;
            case "llvm.maxnum", "llvm.maximumnum", "llvm.canonicalize" -> Key.V_PK_MAX_F16;
            default -> null;
        };
    }

    private static @Nullable Key bfloatKey(String name) {
        return switch (name) {
            case "fadd", "fsub" -> Key.V_PK_ADD_BF16;
            case "fmul" -> Key.V_PK_MUL_BF16;
            case "llvm.fma", "llvm.fmuladd" -> Key.V_PK_FMA_BF16;
            case "llvm.minnum", "llvm.minimumnum" -> Key.V_PK_MIN_NUM_BF16;
            case "llvm.maxnum", "llvm.maximumnum" -> Key.V_PK_MAX_NUM_BF16;
            default -> null;
        };
    }

    private Node arithmetic(String name, Opcode opcode, IrInstruction instruction, Node[] sources) {
        return switch (name) {
            case "shl", "lshr", "ashr" -> in.floats.vector(opcode, sources[1], sources[0]);
            case "fsub" -> in.floats.vector(opcode, sources[0], negate(sources[1]));
            case "llvm.canonicalize" -> quiet(sources[0]);
            case "llvm.minnum", "llvm.minimumnum", "llvm.maxnum", "llvm.maximumnum" ->
                // From gfx12 on the instructions pass over a signalling NaN too.
                instruction.has(IrFlags.NNAN) || in.machine.isAtLeast(Generation.GFX12)
                        ? in.floats.vector(opcode, sources)
                        : in.floats.vector(opcode, quiet(sources[0]), quiet(sources[1]));
            default -> build.pure(Op.VECTOR, 1, name.endsWith(".sat") ? 1 : 0, opcode, sources);
        };
    }

    private Node quiet(Node halves) {
        if (halves.op == Op.VECTOR
                && halves.detail(Opcode.class).operand(Role.DST).type() == ValueType.PACKED_F16
                && halves.detail(Opcode.class).is(Trait.PACKED)) {
            return halves;
        }
        return in.floats.vector(Key.V_PK_MAX_F16, halves, halves);
    }
}
