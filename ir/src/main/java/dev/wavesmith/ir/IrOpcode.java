package dev.wavesmith.ir;

import java.util.Locale;

/** The operations of the IR. Where it is not plain, each gives the order of its operands. */
public enum IrOpcode {
    /** No operand, or the result. */
    RET,
    /** No operand and one block; or the condition, with the blocks for true and false. */
    BR,
    /** Operand 0 is tested and block 0 is the default; each later operand is a case for the block of its index. */
    SWITCH,
    INDIRECTBR,
    /** A call whose block 0 is the fall-through. */
    CALLBR,
    UNREACHABLE,
    FNEG,
    ADD,
    SUB,
    MUL,
    UDIV,
    SDIV,
    UREM,
    SREM,
    SHL,
    LSHR,
    ASHR,
    AND,
    OR,
    XOR,
    FADD,
    FSUB,
    FMUL,
    FDIV,
    FREM,
    TRUNC,
    ZEXT,
    SEXT,
    FPTRUNC,
    FPEXT,
    FPTOUI,
    FPTOSI,
    UITOFP,
    SITOFP,
    PTRTOINT,
    PTRTOADDR,
    INTTOPTR,
    BITCAST,
    ADDRSPACECAST,
    ICMP,
    FCMP,
    /** Condition, value if true, value if false. */
    SELECT,
    /** One operand for each incoming edge, with the block of the same index. */
    PHI,
    FREEZE,
    /** Vector, index. */
    EXTRACTELEMENT,
    /** Vector, element, index. */
    INSERTELEMENT,
    /** Two vectors; the mask is in {@code indices}, with -1 for poison. */
    SHUFFLEVECTOR,
    /** Aggregate; the path is in {@code indices}. */
    EXTRACTVALUE,
    /** Aggregate, member; the path is in {@code indices}. */
    INSERTVALUE,
    /** The number of elements, always present; their type is {@code elementType}. */
    ALLOCA,
    /** Pointer. */
    LOAD,
    /** Value, pointer. */
    STORE,
    /** Pointer, then indices into {@code elementType}. */
    GETELEMENTPTR,
    FENCE,
    /** Pointer, expected value, new value. The result is the old value and whether it was replaced. */
    CMPXCHG,
    /** Pointer, value. */
    ATOMICRMW,
    /** Arguments, then the operands of any bundles, then the callee. */
    CALL,
    VA_ARG;

    private final String keyword = name().toLowerCase(Locale.ROOT);

    public String keyword() {
        return keyword;
    }

    public boolean isTerminator() {
        return ordinal() <= UNREACHABLE.ordinal();
    }

    public boolean isBinary() {
        return ordinal() >= ADD.ordinal() && ordinal() <= FREM.ordinal();
    }

    public boolean isIntegerBinary() {
        return ordinal() >= ADD.ordinal() && ordinal() <= XOR.ordinal();
    }

    public boolean isCast() {
        return ordinal() >= TRUNC.ordinal() && ordinal() <= ADDRSPACECAST.ordinal();
    }

    /** Whether this is a load, a store or an atomic update: an instruction with a pointer and an alignment. */
    public boolean accessesMemory() {
        return this == LOAD || this == STORE || this == CMPXCHG || this == ATOMICRMW;
    }

    public boolean isCommutative() {
        return this == ADD || this == MUL || this == AND || this == OR || this == XOR || this == FADD || this == FMUL;
    }
}
