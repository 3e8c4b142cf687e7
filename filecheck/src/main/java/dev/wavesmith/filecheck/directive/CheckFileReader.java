package dev.wavesmith.filecheck.directive;

import dev.wavesmith.base.Diagnostic.Severity;
import dev.wavesmith.filecheck.CheckOptions;
import dev.wavesmith.filecheck.pattern.Declarations;
import dev.wavesmith.filecheck.pattern.GlobalDefinitions;
import dev.wavesmith.filecheck.pattern.Pattern;
import dev.wavesmith.filecheck.pattern.PatternParser;
import dev.wavesmith.filecheck.pattern.Variables;
import dev.wavesmith.filecheck.text.Ascii;
import dev.wavesmith.filecheck.text.Buffer;
import dev.wavesmith.filecheck.text.Cursor;
import dev.wavesmith.filecheck.text.Message;
import dev.wavesmith.filecheck.text.SyntaxException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Reads a check file into steps. */
public final class CheckFileReader {
    private static final String IMPLICIT_OPTION = "-implicit-check-not='";

    /** A directive that advances through the input, with the {@code -NOT} and {@code -DAG} directives before it. */
    public record Step(List<Directive> preceding, Directive directive) {}

    private final Buffer buffer;
    private final String text;
    private final CheckOptions options;
    private final List<Message> messages;
    private final Prefixes prefixes;
    private final Declarations declarations = new Declarations();
    private final PatternParser patterns;
    private final Set<String> usedPrefixes = new HashSet<>();
    private final List<Directive> implicitNots = new ArrayList<>();
    private final List<Directive> preceding = new ArrayList<>();
    private final List<Step> steps = new ArrayList<>();
    private int line = 1;

    /** The end of the last thing that might have been a directive. */
    private int lastEnd;

    /** Errors and warnings are added to {@code messages}. */
    public CheckFileReader(Buffer buffer, CheckOptions options, List<Message> messages) {
        this.buffer = buffer;
        this.text = buffer.slice(0, buffer.length());
        this.options = options;
        this.messages = messages;
        prefixes = new Prefixes(options.checkPrefixes(), options.commentPrefixes());
        patterns = new PatternParser(declarations, options.ignoreCase(), options.strictWhitespace());
    }

    /** Sets the variables that the options define, and returns the steps; or null after an error. */
    public @Nullable List<Step> read(Variables variables) {
        String badPrefix = prefixes.fault();
        List<Message> faults = badPrefix != null
                ? List.of(Message.error(badPrefix))
                : new GlobalDefinitions(declarations, variables).define(options.definitions());
        if (messages.addAll(faults)) {
            return null;
        }
        readImplicitNots();
        try {
            scan();
        } catch (SyntaxException fault) {
            messages.add(fault.in(buffer));
            return null;
        }
        if (!prefixesAreUsed()) {
            return null;
        }
        if (!preceding.isEmpty() || !implicitNots.isEmpty()) {
            Pattern nothing = Pattern.literal(lastEnd, "", false);
            addStep(new Directive(Kind.END_OF_INPUT, "", 1, false, nothing, buffer, buffer.lineOf(lastEnd)));
        }
        return steps;
    }

    /** As in FileCheck, a malformed pattern here is reported but does not stop the check. */
    private void readImplicitNots() {
        for (int i = 0; i < options.implicitCheckNots().size(); i++) {
            String option =
                    IMPLICIT_OPTION + Buffer.toBytes(options.implicitCheckNots().get(i)) + "'";
            Buffer own = Buffer.of("command line", option);
            Suffix suffix = new Suffix(Kind.NOT, 1, false);
            try {
                Cursor in = new Cursor(option, IMPLICIT_OPTION.length(), option.length() - 1);
                Pattern pattern = pattern(in, "IMPLICIT-CHECK", suffix, Declarations.NO_LINE);
                implicitNots.add(new Directive(Kind.NOT, "IMPLICIT-CHECK", 1, false, pattern, own, -1 - i));
            } catch (SyntaxException fault) {
                messages.add(fault.in(own));
            }
        }
    }

    private void scan() {
        boolean[] stops = prefixes.initials();
        stops['\n'] = true;
        int position = nextStop(stops, 0);
        while (position < text.length()) {
            line += text.charAt(position) == '\n' ? 1 : 0;
            String prefix = text.charAt(position) == '\n' ? null : prefixes.longestAt(text, position);
            if (prefix != null) {
                lastEnd = readAt(position, prefix);
            }
            position = nextStop(stops, prefix == null ? position + 1 : lastEnd);
        }
    }

    private int nextStop(boolean[] stops, int from) {
        byte[] bytes = buffer.bytes();
        int position = from;
        while (position < buffer.length() && !stops[bytes[position] & 0xff]) {
            position++;
        }
        return position;
    }

    /** Reads the directive, comment or mere word that has a prefix at this position, and returns its end. */
    private int readAt(int start, String prefix) {
        int prefixEnd = start + prefix.length();
        Cursor in = new Cursor(text, prefixEnd, text.length());
        if (start > 0 && Prefixes.isWordPart(text.charAt(start - 1))) {
            return wordEnd(prefixEnd);
        }
        if (prefixes.comments().contains(prefix)) {
            return in.take(':') ? buffer.lineEnd(prefixEnd) : wordEnd(prefixEnd);
        }
        Suffix suffix = Suffix.read(in, prefix);
        if (suffix == null) {
            warnOfNearMiss(start, prefixEnd);
            return wordEnd(prefixEnd);
        }
        usedPrefixes.add(prefix);
        if (!keepsOuterBlanks()) {
            in.skipBlanks();
        }
        Pattern pattern = pattern(in.takeUntil(buffer.lineEnd(in.position())), prefix, suffix, line);
        add(new Directive(suffix.kind(), prefix, suffix.count(), suffix.literal(), pattern, buffer, line), start);
        return in.position();
    }

    private int wordEnd(int from) {
        int end = from;
        while (end < text.length() && Prefixes.isWordPart(text.charAt(end))) {
            end++;
        }
        return end;
    }

    private void warnOfNearMiss(int start, int prefixEnd) {
        int end = wordEnd(prefixEnd);
        int before = start;
        while (before > 0 && !Ascii.isLetter(text.charAt(before - 1)) && text.charAt(before - 1) != '\n') {
            before--;
        }
        boolean opensLine = before == 0 || text.charAt(before - 1) == '\n';
        String reason =
                NearMiss.explain(text.substring(prefixEnd, end), new Cursor(text, end, text.length()), opensLine);
        if (reason != null) {
            String warning = "'" + text.substring(start, end) + "' is ignored here: " + reason;
            messages.add(new Message(Severity.WARNING, buffer, start, end, warning));
        }
    }

    private boolean keepsOuterBlanks() {
        return options.strictWhitespace() && options.matchFullLines();
    }

    private Pattern pattern(Cursor whole, String prefix, Suffix suffix, int patternLine) {
        Cursor in = keepsOuterBlanks() ? whole : whole.withoutTrailingBlanks();
        if (in.atEnd() != (suffix.kind() == Kind.EMPTY)) {
            String found = in.atEnd() ? "empty check string" : "non-empty check string for empty check";
            throw new SyntaxException(in.position(), "found " + found + " with prefix '" + prefix + ":'");
        }
        if (suffix.kind() == Kind.EMPTY) {
            return Pattern.emptyLine(in.position());
        }
        return suffix.literal()
                ? Pattern.literal(in.position(), in.rest(), options.ignoreCase())
                : patterns.parse(in, patternLine, options.matchFullLines() && suffix.kind() != Kind.NOT);
    }

    private void add(Directive directive, int start) {
        Kind kind = directive.kind();
        String prefix = directive.prefix();
        if (kind == Kind.LABEL && directive.pattern().hasVariables()) {
            throw new SyntaxException(start, "found '" + prefix + "-LABEL:' with variable definition or use");
        }
        if (kind.followsPrevious() && steps.isEmpty()) {
            throw new SyntaxException(
                    start, "found '" + prefix + kind.suffix() + "' without previous '" + prefix + ": line");
        }
        if (kind == Kind.NOT || kind == Kind.DAG) {
            preceding.add(directive);
        } else {
            addStep(directive);
        }
    }

    private void addStep(Directive directive) {
        if (preceding.isEmpty()) {
            steps.add(new Step(implicitNots, directive));
            return;
        }
        preceding.addAll(0, implicitNots);
        steps.add(new Step(List.copyOf(preceding), directive));
        preceding.clear();
    }

    private boolean prefixesAreUsed() {
        boolean implicitOnly = options.checkPrefixes().isEmpty()
                && !options.implicitCheckNots().isEmpty();
        boolean enough = options.allowUnusedPrefixes()
                ? !usedPrefixes.isEmpty()
                : usedPrefixes.size() == prefixes.checks().size();
        if (implicitOnly || enough) {
            return true;
        }
        Set<String> unused = new TreeSet<>(prefixes.checks());
        unused.removeAll(usedPrefixes);
        messages.add(Message.error("no check strings found with prefix" + (unused.size() > 1 ? "es '" : " '")
                + String.join(":', '", unused) + ":'"));
        return false;
    }
}
