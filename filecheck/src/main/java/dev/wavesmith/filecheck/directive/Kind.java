package dev.wavesmith.filecheck.directive;

/** The kinds of directive. */
public enum Kind {
    PLAIN("", "check"),
    NEXT("-NEXT", "next"),
    SAME("-SAME", "same"),
    EMPTY("-EMPTY", "empty"),
    NOT("-NOT", "not"),
    DAG("-DAG", "dag"),
    LABEL("-LABEL", "label"),
    /** Stands after the last directive, when that is a {@code -NOT} or a {@code -DAG}, and matches the input's end. */
    END_OF_INPUT("", "eof");

    private final String suffix;
    private final String label;

    Kind(String suffix, String label) {
        this.suffix = suffix;
        this.label = label;
    }

    public String suffix() {
        return suffix;
    }

    /** The kind's name in the input dump. */
    String label() {
        return label;
    }

    /** Whether the match must lie a set number of lines after the previous one. */
    public boolean followsPrevious() {
        return this == NEXT || this == SAME || this == EMPTY;
    }
}
