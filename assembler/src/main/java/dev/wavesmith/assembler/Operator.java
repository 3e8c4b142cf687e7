package dev.wavesmith.assembler;

/** A binary operator on 64-bit integers. A comparison gives -1 for true, as in the GNU assembler. */
public enum Operator {
    LOGICAL_OR("||", 1),
    LOGICAL_AND("&&", 2),
    EQUAL("==", 3),
    NOT_EQUAL("!=", 3),
    LESS("<", 3),
    LESS_OR_EQUAL("<=", 3),
    GREATER(">", 3),
    GREATER_OR_EQUAL(">=", 3),
    ADD("+", 4),
    SUBTRACT("-", 4),
    OR("|", 5),
    OR_NOT("!", 5),
    XOR("^", 5),
    AND("&", 5),
    MULTIPLY("*", 6),
    DIVIDE("/", 6),
    REMAINDER("%", 6),
    SHIFT_LEFT("<<", 6),
    /** Shifts in zeros. */
    SHIFT_RIGHT(">>", 6);

    private final String spelling;
    private final int precedence;

    Operator(String spelling, int precedence) {
        this.spelling = spelling;
        this.precedence = precedence;
    }

    public String spelling() {
        return spelling;
    }

    /** Higher binds tighter. Unlike in C, the bitwise operators bind tighter than addition. */
    public int precedence() {
        return precedence;
    }
}
