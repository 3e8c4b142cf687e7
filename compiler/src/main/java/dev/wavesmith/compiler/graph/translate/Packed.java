package dev.wavesmith.compiler.graph.translate;

import dev.wavesmith.compiler.graph.Builder;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.ir.IrFlags;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Role;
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
        String name = opcode == IrOpcode.CALL ? String.valueOf(instruction.intrinsic()) : opcode.keyword();
        Opcode packed = type.scalarBits() == 16 && type.scalar() != IrType.BFLOAT ? in.machine.find(key(name)) : null;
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
            boolean isInPlace =
                    leaf.op == Op.LSHR && leaf.a() == lowest && leaf.b().is((long) width * (i % perDword));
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
            default -> in.floats.vector("v_bfi_b32", build.constant(~Node.HALF_SIGNS), sources[0], sources[1]);
        };
    }

    private Node negate(Node halves) {
        return build.binary(Op.XOR, halves, Node.HALF_SIGNS);
    }

    private static String key(String name) {
        return switch (name) {
            case "add", "llvm.uadd.sat" -> "v_pk_add_u16";
            case "sub", "llvm.usub.sat" -> "v_pk_sub_u16";
            case "llvm.sadd.sat" -> "v_pk_add_i16";
            case "llvm.ssub.sat" -> "v_pk_sub_i16";
            case "mul" -> "v_pk_mul_lo_u16";
            case "shl" -> "v_pk_lshlrev_b16";
            case "lshr" -> "v_pk_lshrrev_b16";
            case "ashr" -> "v_pk_ashrrev_i16";
            case "llvm.smin" -> "v_pk_min_i16";
            case "llvm.smax" -> "v_pk_max_i16";
            case "llvm.umin" -> "v_pk_min_u16";
            case "llvm.umax" -> "v_pk_max_u16";
            case "fadd", "fsub" -> "v_pk_add_f16";
            case "fmul" -> "v_pk_mul_f16";
            case "llvm.fma", "llvm.fmuladd" -> "v_pk_fma_f16";
            case "llvm.minimum" -> "v_pk_minimum_f16";
            case "llvm.maximum" -> "v_pk_maximum_f16";
            case "llvm.minnum", "llvm.minimumnum" -> "v_pk_min_f16";
            case "llvm.maxnum", "llvm.maximumnum", "llvm.canonicalize" -> "v_pk_max_f16";
            default -> "";
        };
    }

    private Node arithmetic(String name, Opcode opcode, IrInstruction instruction, Node[] sources) {
        return switch (name) {
            case "shl", "lshr", "ashr" -> in.floats.vector(opcode, sources[1], sources[0]);
            case "fsub" -> in.floats.vector(opcode, sources[0], negate(sources[1]));
            case "llvm.canonicalize" -> quiet(sources[0]);
            case "llvm.minnum", "llvm.minimumnum", "llvm.maxnum", "llvm.maximumnum" ->
                instruction.has(IrFlags.NNAN)
                        ? in.floats.vector(opcode, sources)
                        : in.floats.vector(opcode, quiet(sources[0]), quiet(sources[1]));
            default -> build.pure(Op.VECTOR, 1, name.endsWith(".sat") ? 1 : 0, opcode, sources);
        };
    }

    private Node quiet(Node halves) {
        if (halves.op == Op.VECTOR
                && halves.detail(Opcode.class).operand(Role.DST).type() == ValueType.PACKED_F16
                && halves.detail(Opcode.class).key().text().startsWith("v_pk_")) {
            return halves;
        }
        return in.floats.vector("v_pk_max_f16", halves, halves);
    }
}
