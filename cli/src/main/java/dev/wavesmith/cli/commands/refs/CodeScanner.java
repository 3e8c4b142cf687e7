package dev.wavesmith.cli.commands.refs;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds what one line of assembly or IR, without its comment, does with a name. Results are bits of {@link Use}. */
final class CodeScanner {
    private static final String WORD = "[\\p{L}\\w.$]++";
    private static final String STRING = "\"[^\"]*+\"";
    private static final Pattern LABEL = Pattern.compile("\\s*+(" + WORD + "|" + STRING + ")\\s*+:(?!:)");
    /** A register range, a relocation specifier or macro parameter (neither is a name), a word or a quoted name. */
    private static final Pattern ASSEMBLY_TOKEN =
            Pattern.compile("\\b(?:v|s|a|acc|ttmp)\\[[\\d\\s:]++](?:\\.[lh])?|[@\\\\]\\w++|" + WORD + "|" + STRING);

    private static final Pattern IR_TOKEN = Pattern.compile("([@%!#]?)([-\\w.$]++|" + STRING + ")");
    private static final Pattern CONSTRAINT = Pattern.compile("([=~]?)&?\\{([^}]++)}");
    private static final Set<String> DEFINING =
            Set.of(".set", ".equ", ".equiv", ".macro", ".comm", ".lcomm", ".amdgpu_lds");
    private static final Set<String> QUOTING_TEXT =
            Set.of(".ascii", ".asciz", ".string", ".ident", ".file", ".print", ".error", ".warning");

    private final Query query;
    private final OperandRoles roles = new OperandRoles();

    CodeScanner(Query query) {
        this.query = query;
    }

    int scanAssembly(String line) {
        int uses = 0;
        int at = 0;
        for (Matcher label = LABEL.matcher(line);
                label.region(at, line.length()).lookingAt();
                at = label.end()) {
            uses |= query.isSymbol(unquoted(label.group(1))) ? Use.DEFINES : 0;
        }
        for (String half : line.substring(at).split("::", -1)) {
            uses |= scanStatement(half);
        }
        return uses;
    }

    private int scanStatement(String statement) {
        Matcher token = ASSEMBLY_TOKEN.matcher(statement);
        if (!token.find()) {
            return 0;
        }
        String head = unquoted(token.group());
        String rest = statement.substring(token.end());
        if (rest.stripLeading().startsWith("=")) {
            return (query.isSymbol(head) ? Use.DEFINES : 0) | scanOperand(rest, Use.USES, Use.USES);
        }
        int uses = query.isMnemonic(head) || query.isRegister(head) ? Use.USES : 0;
        List<String> operands = QUOTING_TEXT.contains(head) ? List.of() : splitOperands(rest);
        for (int i = 0; i < operands.size(); i++) {
            // The tables are only loaded once a register has matched.
            int found = scanOperand(operands.get(i), Use.DEFINES, Use.USES);
            if ((found & Use.DEFINES) != 0) {
                uses |= roles.of(head.toLowerCase(Locale.ROOT), operands, i);
            }
            if ((found & Use.USES) != 0) {
                uses |= i == 0 && DEFINING.contains(head) ? Use.DEFINES : Use.USES;
            }
        }
        return uses;
    }

    private int scanOperand(String text, int ifRegister, int ifSymbol) {
        int uses = 0;
        for (Matcher token = ASSEMBLY_TOKEN.matcher(text); token.find(); ) {
            uses |= query.isRegister(token.group())
                    ? ifRegister
                    : query.isSymbol(unquoted(token.group())) ? ifSymbol : 0;
        }
        return uses;
    }

    private static List<String> splitOperands(String text) {
        List<String> operands = new ArrayList<>();
        int depth = 0;
        int start = 0;
        boolean inString = false;
        for (int at = 0; at < text.length(); at++) {
            char c = text.charAt(at);
            inString ^= c == '"';
            depth += c == '[' || c == '(' ? 1 : c == ']' || c == ')' ? -1 : 0;
            if (c == ',' && depth <= 0 && !inString) {
                operands.add(text.substring(start, at));
                start = at + 1;
            }
        }
        operands.add(text.substring(start));
        return operands;
    }

    int scanIr(String line) {
        String start = line.stripLeading();
        boolean isHeader = start.startsWith("define ") || start.startsWith("declare ");
        int uses = 0;
        int assemblyStrings = 0;
        boolean first = true;
        boolean sawFunction = false;
        for (Matcher token = IR_TOKEN.matcher(line); token.find(); first = false) {
            String word = unquoted(token.group(2));
            char next = nextCharacter(line, token.end());
            if (!token.group(1).isEmpty()) {
                char sigil = token.group(1).charAt(0);
                boolean parameter = sigil == '%'
                        && sawFunction
                        && (next == ',' || next == ')')
                        && depthAt(line, token.start()) == 1;
                boolean defines = next == '=' || (isHeader && (parameter || (sigil == '@' && !sawFunction)));
                sawFunction |= sigil == '@';
                uses |= !query.isValue(sigil, word) ? 0 : defines ? Use.DEFINES : Use.USES;
            } else if (first && next == ':') {
                uses |= query.isValue('%', word) ? Use.DEFINES : 0;
            } else if (token.group(2).startsWith("\"")) {
                uses |= assemblyStrings == 2
                        ? scanInlineAssembly(word)
                        : assemblyStrings == 1 ? scanConstraints(word) : 0;
                assemblyStrings--;
            } else {
                assemblyStrings = word.equals("asm") ? 2 : assemblyStrings;
                uses |= query.isSymbol(word) ? Use.USES : 0;
            }
        }
        return uses;
    }

    private int scanInlineAssembly(String text) {
        int uses = 0;
        Comments comments = new Comments(false);
        for (String line : text.replace("\\09", " ").split("\\\\0[Aa]", -1)) {
            uses |= scanAssembly(comments.strip(line));
        }
        return uses;
    }

    private int scanConstraints(String text) {
        int uses = 0;
        for (Matcher constraint = CONSTRAINT.matcher(text); constraint.find(); ) {
            uses |= !query.isRegister(constraint.group(2))
                    ? 0
                    : constraint.group(1).isEmpty() ? Use.USES : Use.DEFINES;
        }
        return uses;
    }

    private static char nextCharacter(String line, int from) {
        int at = from;
        while (at < line.length() && line.charAt(at) == ' ') {
            at++;
        }
        return at < line.length() ? line.charAt(at) : '\n';
    }

    /** How many parentheses are open, which tells a parameter from the type in {@code byval(%type)}. */
    private static int depthAt(String line, int end) {
        int depth = 0;
        for (int at = 0; at < end; at++) {
            depth += line.charAt(at) == '(' ? 1 : line.charAt(at) == ')' ? -1 : 0;
        }
        return depth;
    }

    private static String unquoted(String word) {
        return word.startsWith("\"") ? word.substring(1, word.length() - 1) : word;
    }
}
