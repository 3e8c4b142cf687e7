package dev.wavesmith.assembler.source;

import dev.wavesmith.base.Diagnostic;
import dev.wavesmith.base.Diagnostic.Severity;
import dev.wavesmith.base.Source;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A {@code .S} file is written for the C preprocessor. Reading its directives as comments would give other code. */
public final class PreprocessorLines {
    private static final Pattern DIRECTIVE =
            Pattern.compile("(?m)^[ \\t]*+(#[ \\t]*+(?:define|undef|include|if|ifdef|ifndef|error))\\b");

    private PreprocessorLines() {}

    /** An error at the first, if the source is such a file and has any. */
    public static Optional<Diagnostic> find(Source source) {
        if (!source.name().endsWith(".S")) {
            return Optional.empty();
        }
        Matcher directive = DIRECTIVE.matcher(new String(source.bytes(), StandardCharsets.ISO_8859_1));
        String message = "there is no C preprocessor here; run 'clang -E " + source.name() + "' first";
        return directive.find()
                ? Optional.of(source.diagnostic(Severity.ERROR, directive.start(1), message))
                : Optional.empty();
    }
}
