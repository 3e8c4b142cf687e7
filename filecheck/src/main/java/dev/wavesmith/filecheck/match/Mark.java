package dev.wavesmith.filecheck.match;

import dev.wavesmith.filecheck.directive.Directive;
import dev.wavesmith.filecheck.text.Terminal;

/**
 * A stretch of input that the dump annotates.
 *
 * @param note text in place of the outcome's own; empty for none
 */
public record Mark(Directive directive, Outcome outcome, int start, int end, String note) {
    /** What came of a search. */
    public enum Outcome {
        MATCHED('^', Terminal.GREEN, ""),
        MATCHED_BUT_EXCLUDED('!', Terminal.RED, "error: no match expected"),
        MATCHED_ON_WRONG_LINE('!', Terminal.RED, "error: match on wrong line"),
        MATCHED_BUT_DISCARDED('!', Terminal.CYAN, "discard: overlaps earlier match"),
        ABSENT_AS_REQUIRED('X', Terminal.GREEN, ""),
        MISSING('X', Terminal.RED, "error: no match found"),
        UNSEARCHABLE('X', Terminal.RED, "error: match failed for invalid pattern"),
        NEARLY_MATCHED('?', Terminal.MAGENTA, "possible intended match");

        final char lead;
        final String style;
        final String note;

        Outcome(char lead, String style, String note) {
            this.lead = lead;
            this.style = style;
            this.note = note;
        }

        boolean isError() {
            return this != MATCHED && this != MATCHED_BUT_DISCARDED && this != ABSENT_AS_REQUIRED;
        }
    }
}
