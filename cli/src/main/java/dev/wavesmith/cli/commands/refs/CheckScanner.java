package dev.wavesmith.cli.commands.refs;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds what a test's {@code RUN} lines and FileCheck directives do with a name. Results are bits of {@link Use}. */
final class CheckScanner {
    private static final Pattern PREFIX_OPTION = Pattern.compile("-check-prefix(?:es)?[= ]['\"]?([\\w,-]++)");
    private static final Pattern VARIABLE_OPTION = Pattern.compile("\\s-D\\s*+(?:#(?:%[^,]*+,)?)?(\\$?\\w++)=");
    private static final Pattern DIRECTIVE = Pattern.compile(
            "(?<![\\w-])([A-Za-z][\\w-]*?)(-(?:NEXT|SAME|NOT|DAG|LABEL|EMPTY|COUNT-\\d++))?(\\{LITERAL})?:");
    private static final Pattern VARIABLE = Pattern.compile("(?<![\\w@])\\$?[A-Za-z_]\\w*+(?!\\()");
    /** An IR value, as against a relocation specifier or {@code @function}. */
    private static final Pattern LOOKS_LIKE_IR = Pattern.compile("(?<![\\w\"])(?:%|@(?!function|object))[\\w.\"?]");

    private final Query query;
    private final CodeScanner code;
    private final Set<String> prefixes = new HashSet<>(List.of("CHECK"));
    private final boolean declaresPrefixes;

    CheckScanner(Query query, CodeScanner code, String file) {
        this.query = query;
        this.code = code;
        for (Matcher option = PREFIX_OPTION.matcher(file); option.find(); ) {
            prefixes.addAll(List.of(option.group(1).split(",", -1)));
        }
        declaresPrefixes = file.contains("RUN:");
    }

    boolean startsWithDirective(String line) {
        Matcher directive = DIRECTIVE.matcher(line.stripLeading());
        return directive.lookingAt()
                && (directive.group(1).equals("RUN")
                        || prefixes.contains(directive.group(1))
                        || directive.group(2) != null);
    }

    int scan(String line) {
        for (Matcher directive = DIRECTIVE.matcher(line); directive.find(); ) {
            String prefix = directive.group(1);
            String rest = line.substring(directive.end());
            if (prefix.equals("COM")) {
                return 0;
            }
            if (prefix.equals("RUN")) {
                return scanCommand(rest);
            }
            // Without RUN lines the prefixes are given elsewhere, so any word in capitals may be one.
            if (prefixes.contains(prefix)
                    || (!declaresPrefixes && prefix.chars().noneMatch(Character::isLowerCase))) {
                return (query.isSymbol(prefix) ? Use.USES : 0)
                        | (directive.group(3) != null ? scanCode(rest) : scanPattern(rest));
            }
        }
        return 0;
    }

    private int scanCommand(String command) {
        int uses = 0;
        for (Matcher option = PREFIX_OPTION.matcher(command); option.find(); ) {
            for (String prefix : option.group(1).split(",", -1)) {
                uses |= query.isSymbol(prefix) ? Use.DEFINES : 0;
            }
        }
        for (Matcher option = VARIABLE_OPTION.matcher(command); option.find(); ) {
            uses |= isVariable(option.group(1)) ? Use.DEFINES : 0;
        }
        return uses;
    }

    /** Looks into each {@code [[...]]}, and then at the code around those and the regular expressions. */
    private int scanPattern(String pattern) {
        StringBuilder plain = new StringBuilder();
        int uses = 0;
        for (int at = 0; at < pattern.length(); ) {
            int end = pattern.startsWith("{{", at) ? pattern.indexOf("}}", at) : -1;
            if (pattern.startsWith("[[", at) && !pattern.startsWith("[[[", at)) {
                end = endOfSubstitution(pattern, at + 2);
                uses |= end < 0 ? 0 : scanSubstitution(pattern.substring(at + 2, end));
            }
            boolean anchor = end >= 0 && (pattern.startsWith("{{^}}", at) || pattern.startsWith("{{$}}", at));
            plain.append(end < 0 ? pattern.charAt(at) : anchor ? ' ' : '?');
            at = end < 0 ? at + 1 : end + 2;
        }
        return uses | scanCode(plain.toString());
    }

    private int scanCode(String text) {
        boolean isIr = LOOKS_LIKE_IR.matcher(text).find();
        String bare = new Comments(isIr).strip(text);
        return isIr ? code.scanIr(bare) : code.scanAssembly(bare);
    }

    private static int endOfSubstitution(String pattern, int from) {
        int depth = 0;
        for (int at = from; at < pattern.length(); at++) {
            if (depth == 0 && pattern.startsWith("]]", at)) {
                return at;
            }
            char c = pattern.charAt(at);
            depth += c == '[' ? 1 : c == ']' ? -1 : 0;
            at += c == '\\' ? 1 : 0;
        }
        return -1;
    }

    private int scanSubstitution(String body) {
        int colon = body.indexOf(':');
        if (!body.startsWith("#")) {
            return !isVariable(colon < 0 ? body : body.substring(0, colon)) ? 0 : colon < 0 ? Use.USES : Use.DEFINES;
        }
        int uses = 0;
        int start = body.substring(1).stripLeading().startsWith("%") ? body.indexOf(',') + 1 : 1;
        for (Matcher word = VARIABLE.matcher(body).region(start, body.length()); word.find(); ) {
            uses |= !isVariable(word.group()) ? 0 : word.start() < colon ? Use.DEFINES : Use.USES;
        }
        return uses;
    }

    private boolean isVariable(String name) {
        return query.isSymbol(name) || (name.startsWith("$") && query.isSymbol(name.substring(1)));
    }
}
