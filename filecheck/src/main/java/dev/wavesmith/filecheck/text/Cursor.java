package dev.wavesmith.filecheck.text;

/** A reading position in a stretch of text. Positions count from the start of the whole text. */
public final class Cursor {
    private final String text;
    private final int end;
    private int position;

    public Cursor(String text, int start, int end) {
        this.text = text;
        this.position = start;
        this.end = end;
    }

    public int position() {
        return position;
    }

    public int end() {
        return end;
    }

    public void moveTo(int target) {
        position = target;
    }

    public boolean atEnd() {
        return position >= end;
    }

    /** The next character, or -1 at the end. */
    public int peek() {
        return peek(0);
    }

    public int peek(int ahead) {
        return ahead < end - position ? text.charAt(position + ahead) : -1;
    }

    public char next() {
        return text.charAt(position++);
    }

    public boolean startsWith(String expected) {
        return expected.length() <= end - position && text.startsWith(expected, position);
    }

    /** Moves past the expected character if it is next. */
    public boolean take(char expected) {
        boolean found = peek() == expected;
        position += found ? 1 : 0;
        return found;
    }

    public boolean take(String expected) {
        boolean found = startsWith(expected);
        position += found ? expected.length() : 0;
        return found;
    }

    public void skipBlanks() {
        while (Ascii.isBlank(peek())) {
            position++;
        }
    }

    /** The position of the next such character, or -1. */
    public int find(char wanted) {
        for (int at = position; at < end; at++) {
            if (text.charAt(at) == wanted) {
                return at;
            }
        }
        return -1;
    }

    /** The text from an earlier position to this one. */
    public String since(int start) {
        return text.substring(start, position);
    }

    public String rest() {
        return text.substring(position, end);
    }

    /** Splits off the text before {@code stop}, and moves there. */
    public Cursor takeUntil(int stop) {
        Cursor head = new Cursor(text, position, stop);
        position = stop;
        return head;
    }

    /** What is left, less its trailing blanks. */
    public Cursor withoutTrailingBlanks() {
        int stop = end;
        while (stop > position && Ascii.isBlank(text.charAt(stop - 1))) {
            stop--;
        }
        return new Cursor(text, position, stop);
    }
}
