package dev.wavesmith.filecheck.regex;

/** A regular expression that is malformed, or whose search gave up. */
public final class RegexException extends RuntimeException {
    RegexException(String reason) {
        super(reason, null, false, false);
    }
}
