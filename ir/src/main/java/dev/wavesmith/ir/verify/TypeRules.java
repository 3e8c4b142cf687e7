package dev.wavesmith.ir.verify;

import dev.wavesmith.ir.AtomicOperation;
import dev.wavesmith.ir.AtomicOrdering;
import dev.wavesmith.ir.Constant;
import dev.wavesmith.ir.FloatConstant;
import dev.wavesmith.ir.IntConstant;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import dev.wavesmith.ir.support.ResultTypes;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Checks the types of one instruction's operands and result. Each check returns the broken rule, or null. */
final class TypeRules {
    private TypeRules() {}

    static @Nullable String check(IrInstruction instruction) {
        IrOpcode opcode = instruction.opcode();
        IrType type = instruction.type();
        return switch (opcode) {
            case RET, UNREACHABLE, FREEZE -> null;
            case VA_ARG -> unless(operand(instruction, 0).isPointer(), "va_arg needs a pointer");
            case BR ->
                unless(
                        instruction.operandCount() == 0 || operand(instruction, 0) == IrType.I1,
                        "a branch's condition must be i1");
            case SWITCH -> switchCases(instruction);
            case INDIRECTBR -> unless(operand(instruction, 0).isPointer(), "indirectbr needs a pointer");
            case FNEG, FADD, FSUB, FMUL, FDIV, FREM ->
                arithmetic(instruction, type.scalar().isFloatingPoint(), "floating-point");
            case ICMP, FCMP -> compare(instruction);
            case SELECT -> select(instruction);
            case PHI -> unless(allHave(instruction, 0, type), "a phi's values must have its type");
            case EXTRACTELEMENT ->
                unless(
                        operand(instruction, 0).isVector()
                                && operand(instruction, 0).element() == type
                                && operand(instruction, 1).isInteger(),
                        "extractelement needs a vector and an integer index");
            case INSERTELEMENT ->
                unless(
                        type.isVector()
                                && operand(instruction, 0) == type
                                && operand(instruction, 1) == type.element()
                                && operand(instruction, 2).isInteger(),
                        "insertelement needs a vector, an element of it and an integer index");
            case SHUFFLEVECTOR -> shuffle(instruction);
            case EXTRACTVALUE, INSERTVALUE ->
                unless(
                        ResultTypes.ofMember(operand(instruction, 0), instruction.indices())
                                == (opcode == IrOpcode.EXTRACTVALUE ? type : operand(instruction, 1)),
                        "the member at these indices has another type");
            case ALLOCA ->
                unless(
                        operand(instruction, 0).isInteger()
                                && instruction.elementType().isSized(),
                        "alloca needs a sized type and an integer count");
            case LOAD, STORE, CMPXCHG, ATOMICRMW -> access(instruction);
            case GETELEMENTPTR -> getElementPtr(instruction);
            case FENCE ->
                unless(
                        instruction.ordering().acquires()
                                || instruction.ordering().releases(),
                        "a fence must acquire or release");
            case CALL, CALLBR -> call(instruction);
            default ->
                opcode.isCast()
                        ? cast(instruction)
                        : arithmetic(instruction, type.scalar().isInteger(), "integer");
        };
    }

    private static @Nullable String unless(boolean holds, String rule) {
        return holds ? null : rule;
    }

    private static IrType operand(IrInstruction instruction, int index) {
        return instruction.operand(index).type();
    }

    private static boolean allHave(IrInstruction instruction, int from, IrType type) {
        for (int i = from; i < instruction.operandCount(); i++) {
            if (operand(instruction, i) != type) {
                return false;
            }
        }
        return true;
    }

    private static @Nullable String arithmetic(IrInstruction instruction, boolean suitable, String kind) {
        return suitable && allHave(instruction, 0, instruction.type())
                ? null
                : instruction.opcode().keyword() + " needs " + kind + " operands of one type";
    }

    private static @Nullable String compare(IrInstruction instruction) {
        IrType type = operand(instruction, 0);
        if (instruction.opcode() == IrOpcode.FCMP) {
            return unless(
                    type.scalar().isFloatingPoint()
                            && type == operand(instruction, 1)
                            && instruction.predicate().isFloatingPoint(),
                    "fcmp needs floating-point operands of one type");
        }
        return unless(
                (type.scalar().isInteger() || type.scalar().isPointer())
                        && type == operand(instruction, 1)
                        && !instruction.predicate().isFloatingPoint(),
                "icmp needs integer or pointer operands of one type");
    }

    private static @Nullable String select(IrInstruction instruction) {
        IrType condition = operand(instruction, 0);
        if (condition != IrType.I1 && (condition.scalar() != IrType.I1 || !sameShape(condition, instruction.type()))) {
            return "select's condition must be i1, or a vector of i1 as long as its values";
        }
        return unless(allHave(instruction, 1, instruction.type()), "select's values must have one type");
    }

    private static boolean sameShape(IrType left, IrType right) {
        return left.isVector() == right.isVector() && (!left.isVector() || left.count() == right.count());
    }

    private static @Nullable String switchCases(IrInstruction instruction) {
        IrType type = operand(instruction, 0);
        Set<IrValue> seen = new HashSet<>();
        for (int i = 1; i < instruction.operandCount(); i++) {
            if (!(instruction.operand(i) instanceof IntConstant value) || value.type() != type) {
                return "a switch's cases must be constants of its condition's type";
            }
            if (!seen.add(value)) {
                return "duplicate case value " + value.bigValue() + " in switch";
            }
        }
        return unless(type.isInteger(), "a switch's condition must be an integer");
    }

    private static @Nullable String shuffle(IrInstruction instruction) {
        IrType type = operand(instruction, 0);
        for (int lane : instruction.indices()) {
            if (lane >= 2 * type.count()) {
                return "shufflevector's mask selects element " + lane + " of " + 2 * type.count();
            }
        }
        return unless(
                type.isVector() && type == operand(instruction, 1), "shufflevector needs two vectors of one type");
    }

    private static @Nullable String cast(IrInstruction instruction) {
        IrType source = operand(instruction, 0);
        IrType result = instruction.type();
        IrType from = source.scalar();
        IrType to = result.scalar();
        int growth = to.scalarBits() - from.scalarBits();
        boolean valid = switch (instruction.opcode()) {
            case TRUNC -> from.isInteger() && to.isInteger() && growth < 0;
            case ZEXT, SEXT -> from.isInteger() && to.isInteger() && growth > 0;
            case FPTRUNC -> from.isFloatingPoint() && to.isFloatingPoint() && growth < 0;
            case FPEXT -> from.isFloatingPoint() && to.isFloatingPoint() && growth > 0;
            case FPTOUI, FPTOSI -> from.isFloatingPoint() && to.isInteger();
            case UITOFP, SITOFP -> from.isInteger() && to.isFloatingPoint();
            case PTRTOINT, PTRTOADDR -> from.isPointer() && to.isInteger();
            case INTTOPTR -> from.isInteger() && to.isPointer();
            case ADDRSPACECAST -> from.isPointer() && to.isPointer() && from != to;
            default ->
                source.bits() == result.bits()
                        && source.bits() > 0
                        && (from == to || !from.isPointer() && !to.isPointer());
        };
        if (valid && (instruction.opcode() == IrOpcode.BITCAST || sameShape(source, result))) {
            return null;
        }
        return instruction.opcode().keyword() + " cannot convert '" + source + "' to '" + result + "'";
    }

    private static @Nullable String getElementPtr(IrInstruction instruction) {
        IrType indexed = instruction.elementType();
        if (!indexed.isSized() && instruction.operandCount() > 1) {
            return "getelementptr cannot index '" + indexed + "', which has no size";
        }
        if (!instruction.type().scalar().isPointer()
                || operand(instruction, 0).scalar() != instruction.type().scalar()) {
            return "getelementptr must give a pointer like its base";
        }
        for (int i = 1; i < instruction.operandCount(); i++) {
            IrType index = operand(instruction, i);
            if (!index.scalar().isInteger() || index.isVector() && !sameShape(index, instruction.type())) {
                return "getelementptr's indices must be integers, or vectors of integers of one length";
            }
            if (i == 1) {
                continue;
            }
            if (indexed.isStruct()) {
                if (!(instruction.operand(i) instanceof Constant constant
                                && constant.splatValue() instanceof IntConstant field)
                        || field.type() != IrType.I32
                        || field.unsignedValue() >= indexed.count()) {
                    return "an index into '" + indexed + "' must be an i32 constant below " + indexed.count();
                }
                indexed = indexed.member((int) field.value());
            } else if (indexed.isArray() || indexed.isVector()) {
                indexed = indexed.element();
            } else {
                return "getelementptr cannot index into '" + indexed + "'";
            }
        }
        return null;
    }

    private static @Nullable String access(IrInstruction instruction) {
        IrOpcode opcode = instruction.opcode();
        IrType type = instruction.accessType();
        if (!instruction.pointer().type().isPointer() || !type.isSized()) {
            return opcode.keyword() + " needs a pointer and a sized type";
        }
        AtomicOrdering ordering = instruction.ordering();
        if (ordering == AtomicOrdering.NOT_ATOMIC) {
            return unless(opcode == IrOpcode.LOAD || opcode == IrOpcode.STORE, "an atomic operation needs an ordering");
        }
        if (type.bits() < 8 || Long.bitCount(type.bits()) != 1) {
            return "an atomic access must be a power of two bytes wide, unlike '" + type + "'";
        }
        return switch (opcode) {
            case LOAD -> unless(ordering == AtomicOrdering.SEQ_CST || !ordering.releases(), "a load cannot release");
            case STORE -> unless(ordering == AtomicOrdering.SEQ_CST || !ordering.acquires(), "a store cannot acquire");
            case CMPXCHG -> compareExchange(instruction, type);
            default -> readModifyWrite(instruction, type);
        };
    }

    private static @Nullable String compareExchange(IrInstruction instruction, IrType type) {
        AtomicOrdering failure = instruction.failureOrdering();
        if (instruction.ordering() == AtomicOrdering.UNORDERED
                || failure != AtomicOrdering.MONOTONIC
                        && failure != AtomicOrdering.ACQUIRE
                        && failure != AtomicOrdering.SEQ_CST) {
            return "cmpxchg must be at least monotonic, and cannot release on failure";
        }
        return unless(
                (type.isInteger() || type.isPointer()) && type == operand(instruction, 2),
                "cmpxchg needs two integers or pointers of one type");
    }

    private static @Nullable String readModifyWrite(IrInstruction instruction, IrType type) {
        AtomicOperation operation = instruction.atomicOperation();
        boolean suitable = operation.isFloatingPoint()
                ? type.scalar().isFloatingPoint()
                : type.isInteger() || operation == AtomicOperation.XCHG && !type.isVector();
        if (!suitable || operand(instruction, 1) != type) {
            return "atomicrmw " + operation.keyword() + " cannot work on '" + type + "'";
        }
        return unless(instruction.ordering() != AtomicOrdering.UNORDERED, "atomicrmw must be at least monotonic");
    }

    private static @Nullable String call(IrInstruction call) {
        IrType signature = call.functionType();
        int count = call.argumentCount();
        if (count < signature.parameterCount() || count > signature.parameterCount() && !signature.isVariadic()) {
            return "this call has " + count + " arguments, but its type is '" + signature + "'";
        }
        for (int i = 0; i < signature.parameterCount(); i++) {
            if (operand(call, i) != signature.parameter(i)) {
                return "argument " + (i + 1) + " has type '" + operand(call, i) + "', but the call's type is '"
                        + signature + "'";
            }
        }
        if (!call.callee().type().isPointer()) {
            return "a callee must be a pointer";
        }
        if (call.convention().isEntryPoint()) {
            return "calling convention " + call.convention().keyword() + " does not permit calls";
        }
        IrFunction callee = call.calledFunction();
        if (callee == null || callee.intrinsic() == null) {
            return null;
        }
        if (callee.valueType() != signature) {
            return "intrinsic '" + callee.name() + "' is declared as '" + callee.valueType() + "', but called as '"
                    + signature + "'";
        }
        for (int i = 0; i < callee.argumentCount(); i++) {
            IrValue argument = call.operand(i);
            if (!(argument instanceof IntConstant || argument instanceof FloatConstant)
                    && (callee.intrinsicDefinition().signature().isImmediate(i)
                            || callee.attributeList().parameter(i).has("immarg"))) {
                return "argument " + (i + 1) + " of '" + callee.name() + "' must be a constant";
            }
        }
        return null;
    }
}
