package dev.wavesmith.base.demangle;

import org.jspecify.annotations.Nullable;

/**
 * A name, type or expression in C++. What a type declares goes between its two halves, as in {@code int (*} and
 * {@code )[4]}.
 *
 * @param referent what a reference refers to
 * @param looseness of an expression's outermost operator; 0 needs no parentheses anywhere
 */
record Text(String left, String right, Form form, @Nullable Text referent, int looseness) {
    enum Form {
        PLAIN,
        ARRAY,
        FUNCTION,
        REFERENCE,
        RVALUE_REFERENCE
    }

    static Text of(String text) {
        return expression(text, 0);
    }

    static Text expression(String text, int looseness) {
        return new Text(text, "", Form.PLAIN, null, looseness);
    }

    /** In parentheses if it is looser than this. */
    String asOperand(int loosest) {
        return looseness > loosest ? "(" + this + ")" : toString();
    }

    Text qualified(String qualifiers) {
        return new Text(left + qualifiers, right, form, referent, 0);
    }

    /** A pointer to it, given {@code *} or a class and {@code ::*}. */
    Text pointer(String mark) {
        boolean isBound = form == Form.ARRAY || form == Form.FUNCTION;
        String opening = form == Form.FUNCTION ? "(" : isBound ? " (" : mark.length() > 2 ? " " : "";
        return new Text(left + opening + mark, (isBound ? ")" : "") + right, Form.PLAIN, null, 0);
    }

    /** A reference to a reference is one reference. */
    Text reference(boolean isRvalue) {
        if (referent != null) {
            return referent.reference(isRvalue && form == Form.RVALUE_REFERENCE);
        }
        Text marked = pointer(isRvalue ? "&&" : "&");
        return new Text(marked.left, marked.right, isRvalue ? Form.RVALUE_REFERENCE : Form.REFERENCE, this, 0);
    }

    Text array(String length) {
        return new Text(
                left, " [" + length + "]" + (form == Form.ARRAY ? right.substring(1) : right), Form.ARRAY, null, 0);
    }

    @Override
    public String toString() {
        return left + right;
    }
}
