package dev.wavesmith.assembler.source;

import dev.wavesmith.assembler.emit.AssemblyException;
import java.nio.charset.StandardCharsets;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Works out the numbers of the registers that an instruction names by expressions, with no need to know its opcode. */
final class RegisterNumbers {
    private static final Pattern RANGE = Pattern.compile("(?<![\\w.$])(v|s|a|acc|ttmp)\\s*+\\[([^\\[\\]]++)]");

    private RegisterNumbers() {}

    /** The statement with numbers in each range whose value is known. */
    static String resolve(String statement, ExpressionParser expressions) {
        return RANGE.matcher(statement).replaceAll(range -> {
            StringJoiner numbers = new StringJoiner(":", range.group(1) + "[", "]");
            for (String bound : range.group(2).split(":", -1)) {
                numbers.add(number(bound, expressions));
            }
            return Matcher.quoteReplacement(numbers.toString());
        });
    }

    private static String number(String expression, ExpressionParser expressions) {
        byte[] text = expression.strip().getBytes(StandardCharsets.UTF_8);
        try {
            boolean isWhole = expressions.parse(text, 0, text.length, false) == text.length;
            return isWhole && expressions.isAbsolute() ? Long.toString(expressions.value()) : expression;
        } catch (AssemblyException malformed) {
            return expression;
        }
    }
}
