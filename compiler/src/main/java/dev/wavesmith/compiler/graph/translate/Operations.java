package dev.wavesmith.compiler.graph.translate;

import dev.wavesmith.compiler.graph.Builder;
import dev.wavesmith.compiler.graph.IndexedElements;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.compiler.graph.Relation;
import dev.wavesmith.compiler.target.UnsupportedException;
import dev.wavesmith.ir.ComparePredicate;
import dev.wavesmith.ir.IrFlags;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import java.util.Arrays;

/** Translates one instruction that is neither a phi nor a terminator, element by element. */
final class Operations {
    final FloatOperations floatOperations;

    private final Translation in;
    private final Builder build;
    private final Integers integers;
    private final Intrinsics intrinsics;
    private final Packed packed;

    Operations(Translation in) {
        this.in = in;
        build = in.build;
        integers = in.integers;
        floatOperations = new FloatOperations(in);
        intrinsics = new Intrinsics(in);
        packed = new Packed(in);
    }

    Node[] translate(IrInstruction instruction) {
        Node[] byDwords = packed.translate(instruction);
        if (byDwords != null) {
            return byDwords;
        }
        IrOpcode opcode = instruction.opcode();
        if (opcode.isIntegerBinary() || opcode == IrOpcode.ICMP || opcode == IrOpcode.FCMP) {
            return pairwise(instruction);
        }
        if (opcode.isCast()) {
            return cast(instruction);
        }
        return switch (opcode) {
            case FADD, FSUB, FMUL, FDIV, FREM -> floatOperations.binary(instruction);
            case FNEG -> floatOperations.negate(instruction.type().scalar(), in.leaves(instruction.operand(0)));
            case SELECT -> select(instruction);
            case FREEZE -> freeze(in.leaves(instruction.operand(0)), instruction.type());
            case EXTRACTELEMENT -> extractElement(instruction);
            case INSERTELEMENT -> insertElement(instruction);
            case SHUFFLEVECTOR -> shuffle(instruction);
            case EXTRACTVALUE, INSERTVALUE -> member(instruction);
            case GETELEMENTPTR -> in.pointers.elementAddress(instruction);
            case ALLOCA -> new Node[] {in.pointers.allocate(instruction)};
            case LOAD -> in.memory.load(instruction);
            case STORE -> in.memory.store(instruction);
            case ATOMICRMW, CMPXCHG -> in.memory.atomic(instruction);
            case FENCE -> in.memory.fence(instruction);
            case CALL ->
                instruction.intrinsic() != null ? intrinsics.translate(instruction) : in.calls.call(instruction);
            default -> throw new UnsupportedException(opcode.keyword());
        };
    }

    private Node[] pairwise(IrInstruction instruction) {
        IrType type = instruction.operand(0).type().scalar();
        Node[] a = in.leaves(instruction.operand(0));
        Node[] b = in.leaves(instruction.operand(1));
        Node[] result = new Node[a.length];
        for (int i = 0; i < result.length; i++) {
            result[i] = instruction.opcode().isIntegerBinary()
                    ? integerBinary(instruction, type.scalarBits(), a[i], b[i])
                    : compare(instruction.predicate(), type, a[i], b[i]);
        }
        return result;
    }

    /** Keeps what the instruction's flags promise, and with it what an address can absorb. */
    private Node integerBinary(IrInstruction instruction, int bits, Node a, Node b) {
        IrOpcode opcode = instruction.opcode();
        if (opcode == IrOpcode.OR && instruction.has(IrFlags.DISJOINT) && a.dwords == 1) {
            int noWrap = bits == 32 ? Node.NO_SIGNED_WRAP | Node.NO_UNSIGNED_WRAP : 0;
            return build.promised(b.isConstant() ? Op.ADD : Op.OR, a, b, noWrap);
        }
        Op op = switch (opcode) {
            case ADD -> Op.ADD;
            case SUB -> Op.SUB;
            case MUL -> Op.MUL;
            case SHL -> Op.SHL;
            default -> null;
        };
        if (op == Op.MUL && bits == 64) {
            return build.multiplyWhole(a, b);
        }
        if (op == null || bits != 32) {
            return integerBinary(opcode, bits, a, b);
        }
        int noWrap = (instruction.has(IrFlags.NSW) ? Node.NO_SIGNED_WRAP : 0)
                | (instruction.has(IrFlags.NUW) ? Node.NO_UNSIGNED_WRAP : 0);
        return build.promised(op, a, b, noWrap);
    }

    Node integerBinary(IrOpcode opcode, int bits, Node a, Node b) {
        if (bits == 1) {
            return switch (opcode) {
                case ADD, SUB, XOR -> build.xor(a, b);
                case MUL, AND -> build.and(a, b);
                case OR -> build.or(a, b);
                case UREM, SREM -> build.flag(false);
                // The only shift that is defined is by 0, and the only division by 1.
                default -> a;
            };
        }
        return switch (opcode) {
            case ADD -> integers.add(a, b);
            case SUB -> integers.subtract(a, b);
            case MUL -> integers.multiply(a, b);
            case AND -> integers.bitwise(Op.AND, a, b);
            case OR -> integers.bitwise(Op.OR, a, b);
            case XOR -> integers.bitwise(Op.XOR, a, b);
            case SHL -> integers.shift(Op.SHL, a, shiftAmount(b, bits));
            case LSHR -> integers.shift(Op.LSHR, integers.clean(a, bits, false), shiftAmount(b, bits));
            case ASHR -> integers.shift(Op.ASHR, integers.clean(a, bits, true), shiftAmount(b, bits));
            default -> {
                boolean signed = opcode == IrOpcode.SDIV || opcode == IrOpcode.SREM;
                boolean wantsRemainder = opcode == IrOpcode.UREM || opcode == IrOpcode.SREM;
                yield in.division.divide(
                        integers.clean(a, bits, signed), integers.clean(b, bits, signed), signed, wantsRemainder);
            }
        };
    }

    private Node shiftAmount(Node amount, int bits) {
        return build.low(bits < 5 ? integers.clean(amount, bits, false) : amount);
    }

    Node compare(ComparePredicate predicate, IrType type, Node a, Node b) {
        if (predicate.isFloatingPoint()) {
            return floatOperations.compare(predicate.ordinal(), type, a, b);
        }
        if (a.isFlag() && predicate.isEquality()) {
            return build.xor(a, predicate == ComparePredicate.EQ ? build.not(b) : b);
        }
        Relation relation = switch (predicate) {
            case EQ -> Relation.EQ;
            case NE -> Relation.NE;
            case ULT -> Relation.ULT;
            case ULE -> Relation.ULE;
            case UGT -> Relation.UGT;
            case UGE -> Relation.UGE;
            case SLT -> Relation.SLT;
            case SLE -> Relation.SLE;
            case SGT -> Relation.SGT;
            default -> Relation.SGE;
        };
        int bits = type.scalarBits();
        boolean signed = relation.isSigned();
        return integers.compare(relation, integers.clean(a, bits, signed), integers.clean(b, bits, signed));
    }

    private Node[] cast(IrInstruction instruction) {
        Node[] source = in.leaves(instruction.operand(0));
        if (instruction.opcode() == IrOpcode.BITCAST) {
            return in.bits.cast(source, instruction.operand(0).type(), instruction.type());
        }
        IrType from = instruction.operand(0).type().scalar();
        IrType to = instruction.type().scalar();
        boolean hasNoSign = instruction.opcode() == IrOpcode.ZEXT
                && instruction.has(IrFlags.NNEG)
                && from == IrType.I32
                && to == IrType.I64;
        Node[] result = new Node[Leaves.count(instruction.type())];
        for (int i = 0; i < result.length; i++) {
            result[i] = hasNoSign ? build.widenNonNegative(source[i]) : cast(instruction.opcode(), source[i], from, to);
        }
        return result;
    }

    private Node cast(IrOpcode opcode, Node value, IrType from, IrType to) {
        return switch (opcode) {
            case FPEXT, FPTRUNC -> in.conversions.convert(value, from, to);
            case SITOFP, UITOFP -> in.conversions.fromInteger(value, from.scalarBits(), opcode == IrOpcode.SITOFP, to);
            case FPTOSI, FPTOUI ->
                integers.truncate(
                        in.conversions.toInteger(value, from, to.scalarBits(), opcode == IrOpcode.FPTOSI, false),
                        to.scalarBits());
            case ADDRSPACECAST -> in.pointers.cast(value, from.addressSpace(), to.addressSpace());
            default ->
                to.scalarBits() <= from.scalarBits()
                        ? integers.truncate(value, to.scalarBits())
                        : integers.extend(value, from.scalarBits(), Leaves.dwords(to), opcode == IrOpcode.SEXT);
        };
    }

    private Node[] select(IrInstruction instruction) {
        Node[] conditions = in.leaves(instruction.operand(0));
        Node[] ifSet = in.leaves(instruction.operand(1));
        Node[] ifClear = in.leaves(instruction.operand(2));
        Node[] result = new Node[ifSet.length];
        for (int i = 0; i < result.length; i++) {
            result[i] = build.select(conditions[conditions.length == 1 ? 0 : i], ifSet[i], ifClear[i]);
        }
        return result;
    }

    private Node[] freeze(Node[] leaves, IrType type) {
        boolean mayBeIndex = type.isAggregate() || !type.scalar().isFloatingPoint() && type.scalarBits() >= 32;
        Node[] result = new Node[leaves.length];
        for (int i = 0; i < result.length; i++) {
            Node[] parts = leaves[i].isFlag() ? new Node[] {leaves[i]} : integers.parts(leaves[i]);
            for (int part = 0; part < parts.length; part++) {
                parts[part] = freeze(parts[part], mayBeIndex);
            }
            result[i] = build.pack(parts);
        }
        return result;
    }

    /** What has been computed is in a register, and stays as it is, unless an address is computed from it anew. */
    private Node freeze(Node part, boolean mayBeIndex) {
        if (part.op == Op.UNDEFINED) {
            return build.graph().constant(part.dwords, 0);
        }
        return mayBeIndex && !part.isFlag() && !part.isConstant() ? build.unary(Op.FREEZE, part) : part;
    }

    private Node index(IrInstruction instruction, int operand) {
        return integers.extend(
                in.leaf(instruction.operand(operand)),
                instruction.operand(operand).type().scalarBits(),
                1,
                false);
    }

    private Node[] extractElement(IrInstruction instruction) {
        Node[] elements = in.leaves(instruction.operand(0));
        Node index = index(instruction, 1);
        if (index.isConstant()) {
            return new Node[] {
                elements[index.immediate >= 0 && index.immediate < elements.length ? (int) index.immediate : 0]
            };
        }
        return new Node[] {IndexedElements.extract(build, elements, index)};
    }

    private Node[] insertElement(IrInstruction instruction) {
        Node[] elements = in.leaves(instruction.operand(0)).clone();
        Node element = in.leaf(instruction.operand(1));
        Node index = index(instruction, 2);
        if (!index.isConstant()) {
            return IndexedElements.insert(build, elements, element, index);
        }
        if (index.immediate >= 0 && index.immediate < elements.length) {
            elements[(int) index.immediate] = element;
        }
        return elements;
    }

    private Node[] shuffle(IrInstruction instruction) {
        Node[] first = in.leaves(instruction.operand(0));
        Node[] second = in.leaves(instruction.operand(1));
        int[] mask = instruction.indices();
        Node[] result = new Node[mask.length];
        for (int i = 0; i < mask.length; i++) {
            if (mask[i] < 0) {
                result[i] = in.undefined(first[0].dwords);
            } else {
                result[i] = mask[i] < first.length ? first[mask[i]] : second[mask[i] - first.length];
            }
        }
        return result;
    }

    private Node[] member(IrInstruction instruction) {
        Node[] whole = in.leaves(instruction.operand(0));
        int first = Leaves.first(instruction.operand(0).type(), instruction.indices());
        if (instruction.opcode() == IrOpcode.EXTRACTVALUE) {
            return Arrays.copyOfRange(whole, first, first + Leaves.count(instruction.type()));
        }
        Node[] inserted = in.leaves(instruction.operand(1));
        Node[] result = whole.clone();
        System.arraycopy(inserted, 0, result, first, inserted.length);
        return result;
    }
}
