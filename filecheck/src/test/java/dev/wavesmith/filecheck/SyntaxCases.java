package dev.wavesmith.filecheck;

import java.util.List;
import java.util.Random;

/** Makes tiny cases over a tiny alphabet, which reach the corners of the syntax, of matching and of the report. */
final class SyntaxCases {
    private final Random random;

    SyntaxCases(Random random) {
        this.random = random;
    }

    Case next() {
        StringBuilder checks = new StringBuilder();
        for (int lines = 1 + random.nextInt(4); lines > 0; lines--) {
            String directive = rarely(15) ? mutate(directive()) : directive();
            // FileCheck cannot refer back beyond a line's ninth group.
            checks.append(directive.split("\\(", -1).length > 6 ? "CHECK: a" : directive)
                    .append(pick("\n", "\n", "\n", " \r\n"));
        }
        StringBuilder input = new StringBuilder();
        for (int length = 1 + random.nextInt(60); length > 0; length--) {
            input.append(rarely(40) ? pick("\r\n", "\t", "\u00e9", "\0", "-", "0x", "A") : pick(LETTERS));
        }
        return new Case(checks.toString(), input.toString(), options());
    }

    private static final String[] LETTERS = {"a", "a", "a", "b", "b", "ab", "c", "1", "2", "0", " ", "\n", "\n"};

    private CheckOptions options() {
        return CheckOptions.builder()
                .checkPrefixes(rarely(8) ? List.of("CHECK", "B") : List.of())
                .allowUnusedPrefixes(!rarely(8))
                .definitions(rarely(5) ? List.of() : List.of("X=a", "$Y=b", "#N=1", pick("#%x,$M=N+1", "X=b", "#N=2")))
                .implicitCheckNots(rarely(10) ? List.of(pick("cc", "{{b+1}}", "[[X]]2")) : List.of())
                .strictWhitespace(rarely(6))
                .matchFullLines(rarely(10))
                .ignoreCase(rarely(8))
                .scopedVariables(rarely(4))
                .allowDagOverlap(rarely(8))
                .verbosity(random.nextInt(3))
                .dump(pick(CheckOptions.Dump.values()))
                .dumpFilter(pick(CheckOptions.DumpFilter.values()))
                .dumpContext(random.nextInt(3))
                .color(rarely(6))
                .build();
    }

    private String directive() {
        String suffix = pick("", "", "", "", "", "-DAG", "-DAG", "-DAG", "-NOT", "-NOT", "-COUNT-2", "-LABEL", "+");
        if (suffix.equals("+")) {
            return directive() + pick("\nCHECK-EMPTY:", "\nCHECK-NEXT: " + piece(), "\nCHECK-SAME: " + piece());
        }
        StringBuilder line = new StringBuilder(pick("", "; ", "\t"));
        line.append(rarely(15) ? pick("B", "COM: CHECK", "XCHECK") : "CHECK").append(suffix);
        line.append(rarely(30) ? "{LITERAL}" : "").append(pick(": ", ": ", ":"));
        for (int pieces = 1 + random.nextInt(3); pieces > 0; pieces--) {
            line.append(suffix.equals("-LABEL") ? pick("a", "{{[bc]}}") : piece());
        }
        return line.toString();
    }

    private String piece() {
        return switch (random.nextInt(10)) {
            case 0, 1 -> "{{" + regex(2) + pick("", "", "()") + "}}";
            case 2, 3, 4 -> "[[" + pick("X", "$Y", "Z") + ":" + regex(2) + "]]";
            case 5 -> "[[" + pick("X", "X", "$Y", "Z", "@LINE", "@LINE+1") + "]]";
            case 6 -> "[[#" + pick("", "", "", "%x,", "%d,", "%.2u,", "%#x, ") + pick("", "N:", "K:", "$M:") + "]]";
            case 7 -> "[[#" + pick("", "", "%d,", "K:", "==") + expression(2) + "]]";
            default -> pick("a", "b", "ab", "1", " ", "A");
        };
    }

    private String expression(int depth) {
        return switch (random.nextInt(depth == 0 ? 2 : 6)) {
            case 2 -> expression(depth - 1) + pick("+", " - ") + expression(depth - 1);
            case 3 -> pick("mul", "div", "max", "min") + "(" + expression(depth - 1) + ", " + expression(0) + ")";
            case 4 -> "(" + expression(depth - 1) + ")";
            default -> pick("N", "N", "$M", "K", "1", "0", "0x2", "-1", "@LINE");
        };
    }

    private String regex(int depth) {
        StringBuilder regex = new StringBuilder();
        for (int items = 1 + random.nextInt(2); items > 0; items--) {
            if (rarely(10)) {
                regex.append(pick("^", "$", "[[:<:]]a", "b[[:>:]] "));
                continue;
            }
            regex.append(
                    depth > 0 && rarely(4)
                            ? "(" + regex(depth - 1) + ")"
                            : pick("a", "a", "b", ".", ".", "[ab]", "[^a]", "[0-9]", "[[:space:]]"));
            regex.append(pick("", "", "", "*", "*", "+", "?", "{1,2}a?"));
        }
        return depth > 0 && rarely(5) ? regex + "|" + regex(depth - 1) : regex.toString();
    }

    private String mutate(String text) {
        int at = random.nextInt(text.length());
        String inserted = pick("", "", "[", "]", "(", ")", "{", "}", ",", ":", "-", "_", "*", "%", "#", " ", "@", "$");
        return text.substring(0, at) + inserted + text.substring(at + random.nextInt(2));
    }

    private boolean rarely(int odds) {
        return random.nextInt(odds) == 0;
    }

    @SafeVarargs
    private <T> T pick(T... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
