package dev.wavesmith.cli.commands.refs;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The name that is looked for. A register matches whatever overlaps it; a name with no sigil matches under any. */
final class Query {
    /** Registers are counted in 16-bit halves. */
    private record Registers(String file, int first, int last) {}

    private static final Pattern NUMBERED =
            Pattern.compile("(v|s|a|acc|ttmp)(?:(\\d{1,4})|\\[\\s*(\\d{1,4})\\s*(?::\\s*(\\d{1,4})\\s*)?])(\\.[lh])?");
    private static final Pattern NAMED = Pattern.compile("(vcc|exec|flat_scratch|xnack_mask|tba|tma|m0)(_lo|_hi)?");
    private static final Pattern ENCODING_SUFFIX = Pattern.compile("(?:_e32|_e64|_dpp|_sdwa){1,2}$");
    private static final String SIGILS = "@%!#";

    private final String name;
    private final @Nullable Registers registers;

    Query(String name) {
        this.name = name;
        registers = parse(name);
    }

    private static @Nullable Registers parse(String text) {
        Matcher numbered = NUMBERED.matcher(text);
        if (numbered.matches()) {
            int first = Integer.parseInt(numbered.group(2) != null ? numbered.group(2) : numbered.group(3));
            int last = numbered.group(4) != null ? Integer.parseInt(numbered.group(4)) : first;
            String file = numbered.group(1).equals("acc") ? "a" : numbered.group(1);
            return new Registers(
                    file, 2 * first + (text.endsWith(".h") ? 1 : 0), 2 * last + (text.endsWith(".l") ? 0 : 1));
        }
        Matcher named = NAMED.matcher(text);
        return named.matches()
                ? new Registers(named.group(1), text.endsWith("_hi") ? 1 : 0, text.endsWith("_lo") ? 0 : 1)
                : null;
    }

    static String withoutEncoding(String mnemonic) {
        return ENCODING_SUFFIX.matcher(mnemonic).replaceFirst("");
    }

    /** A quick test that lets most lines be skipped. */
    boolean mayBeIn(String line) {
        return registers != null || line.contains(SIGILS.indexOf(name.charAt(0)) >= 0 ? name.substring(1) : name);
    }

    boolean namesRegisters() {
        return registers != null;
    }

    boolean isSymbol(String word) {
        return name.equals(word);
    }

    /** For a name in IR, which has a sigil. A bare name that spells a register means only the register. */
    boolean isValue(char sigil, String word) {
        return name.equals(sigil + word) || (registers == null && name.equals(word));
    }

    boolean isMnemonic(String word) {
        return name.equals(word) || (word.startsWith(name) && name.equals(withoutEncoding(word)));
    }

    boolean isRegister(String token) {
        Registers other = registers == null ? null : parse(token);
        return registers != null
                && other != null
                && other.file().equals(registers.file())
                && other.first() <= registers.last()
                && registers.first() <= other.last();
    }
}
