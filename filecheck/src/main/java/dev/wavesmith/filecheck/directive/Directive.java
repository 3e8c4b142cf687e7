package dev.wavesmith.filecheck.directive;

import dev.wavesmith.base.Diagnostic.Severity;
import dev.wavesmith.filecheck.pattern.Pattern;
import dev.wavesmith.filecheck.text.Buffer;
import dev.wavesmith.filecheck.text.Message;

/**
 * One line of a check file, or one {@code --implicit-check-not}.
 *
 * @param count how many times in a row the pattern must match
 * @param place the line number; or, negated, the number of the option
 */
public record Directive(
        Kind kind, String prefix, int count, boolean literal, Pattern pattern, Buffer buffer, int place) {
    /** The directive's name in messages, such as {@code CHECK-NEXT}. */
    public String name() {
        if (kind == Kind.END_OF_INPUT) {
            return "implicit EOF";
        }
        return prefix + (count > 1 ? "-COUNT" : kind.suffix()) + (literal ? "{LITERAL}" : "");
    }

    /** Its name in the input dump, such as {@code next:12}. */
    public String label() {
        return (count > 1 ? "count" : kind.label()) + ":" + (place < 0 ? "imp" + -place : Integer.toString(place));
    }

    public Message message(Severity severity, String text) {
        return Message.at(severity, buffer, pattern.offset(), text);
    }
}
