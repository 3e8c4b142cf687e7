package dev.wavesmith.assembler.instruction;

import dev.wavesmith.isa.Operands;

/** Registers: {@code v1}, {@code v1.h}, {@code s[2:3]}, {@code [s2, s3]} and the named ones. */
final class RegisterParser {
    /** The size of a register that is as wide as its use, as {@code null} is. */
    static final int ANY_SIZE = -1;

    static final int WHOLE = 0;
    static final int LOW = 1;
    static final int HIGH = 2;

    private static final int LARGEST_TUPLE = 32;

    /** The last register that was parsed. */
    int operand;

    int dwords;
    int half;

    private final Cursor in;

    RegisterParser(Cursor in) {
        this.in = in;
    }

    /** Parses a register if one starts here. */
    boolean accept() {
        half = WHOLE;
        int first = in.peek();
        if (first == '[') {
            return list();
        }
        int start = in.at;
        if (first == 'v' && numbered(start + 1, Operands.VGPR0, 256)) {
            return true;
        }
        if (first == 's' && numbered(start + 1, Operands.SGPR0, Operands.VCC)) {
            return true;
        }
        if (first == 'a' && numbered(in.startsWith(start, "acc") ? start + 3 : start + 1, Operands.AGPR0, 256)) {
            return true;
        }
        if (first == 't' && in.startsWith(start, "ttmp") && numbered(start + 4, Operands.TTMP0, 16)) {
            return true;
        }
        return first >= 'a' && named(first);
    }

    boolean startsHere() {
        int start = in.at;
        boolean found = accept();
        in.at = start;
        return found;
    }

    private boolean numbered(int afterPrefix, int file, int count) {
        int start = in.at;
        int next = afterPrefix;
        int number = 0;
        while (Cursor.isDigit(in.charAt(next))) {
            number = Math.min(10 * number + in.charAt(next++) - '0', 1_000_000);
        }
        dwords = 1;
        if (next > afterPrefix) {
            int suffix = in.charAt(next) == '.' && file == Operands.VGPR0 ? in.charAt(next + 1) : 0;
            next += suffix == 'l' || suffix == 'h' ? 2 : 0;
            if (Cursor.isInWord(in.charAt(next))) {
                return false;
            }
            half = suffix == 'l' ? LOW : suffix == 'h' ? HIGH : WHOLE;
            in.moveTo(next);
        } else {
            in.moveTo(next);
            if (!in.accept('[')) {
                in.at = start;
                return false;
            }
            number = range(file);
        }
        // A tuple of VGPRs may run on into the next bank where there is one, which the instruction's check knows.
        if (number + (file == Operands.VGPR0 ? 1 : dwords) > count) {
            String prefix = in.slice(start, afterPrefix);
            throw new SyntaxException(start, "the last register of this kind is " + prefix + (count - 1));
        }
        operand = file + number;
        return true;
    }

    private int range(int file) {
        int start = in.at;
        int first = in.inRange("a register's number", 0, 1_000_000);
        int last = in.accept(':') ? in.inRange("a register's number", 0, 1_000_000) : first;
        in.expect(']');
        dwords = last - first + 1;
        if (dwords < 1 || dwords > LARGEST_TUPLE) {
            throw new SyntaxException(
                    start, dwords < 1 ? "the range ends before it starts" : "a tuple has at most 32 registers");
        }
        if (dwords == 1 && file == Operands.VGPR0) {
            half = in.acceptWord(".l") ? LOW : in.acceptWord(".h") ? HIGH : WHOLE;
        }
        return first;
    }

    private boolean list() {
        int start = in.at;
        in.expect('[');
        if (in.peek() == '[' || !accept()) {
            throw in.expected("a register");
        }
        int first = operand;
        int count = 0;
        while (true) {
            if (dwords > 1 || half != WHOLE) {
                throw new SyntaxException(start, "a list holds single 32-bit registers");
            }
            if (operand != first + count || (count > 0 && !continues(first))) {
                throw new SyntaxException(start, "the registers of a list must be of one kind and consecutive");
            }
            count++;
            if (!in.accept(',')) {
                break;
            }
            if (in.peek() == '[' || !accept()) {
                throw in.expected("a register");
            }
        }
        in.expect(']');
        operand = first;
        dwords = count == 1 ? dwords : count;
        return true;
    }

    private boolean continues(int first) {
        return dwords == 1
                && Operands.isSgpr(first) == Operands.isSgpr(operand)
                && Operands.isTtmp(first) == Operands.isTtmp(operand)
                && Operands.isVgpr(first) == Operands.isVgpr(operand);
    }

    private boolean named(int first) {
        return switch (first) {
            case 'v' -> pair("vcc", Operands.VCC) || state("vccz", Operands.VCCZ);
            case 'e' -> pair("exec", Operands.EXEC) || state("execz", Operands.EXECZ);
            case 'm' -> single("m0", Operands.M0, 1);
            case 'n' -> single("null", Operands.NULL, ANY_SIZE);
            case 'f' -> pair("flat_scratch", Operands.FLAT_SCRATCH);
            case 'x' -> pair("xnack_mask", Operands.XNACK_MASK);
            case 't' -> pair("tba", Operands.TBA) || pair("tma", Operands.TMA);
            case 'l', 'p', 's' ->
                state("scc", Operands.SCC)
                        || state("vccz", Operands.VCCZ)
                        || state("execz", Operands.EXECZ)
                        || state("shared_base", Operands.SHARED_BASE)
                        || state("shared_limit", Operands.SHARED_LIMIT)
                        || state("private_base", Operands.PRIVATE_BASE)
                        || state("private_limit", Operands.PRIVATE_LIMIT)
                        || state("pops_exiting_wave_id", Operands.POPS_EXITING_WAVE_ID)
                        || state("lds_direct", Operands.LDS_DIRECT)
                        || single("src_flat_scratch_base_lo", Operands.FLAT_SCRATCH_BASE, ANY_SIZE)
                        || single("src_flat_scratch_base_hi", Operands.FLAT_SCRATCH_BASE_HI, ANY_SIZE);
            default -> false;
        };
    }

    private boolean single(String name, int code, int size) {
        operand = code;
        dwords = size;
        return in.acceptWord(name);
    }

    /** A value that can be named with or without {@code src_}. */
    private boolean state(String name, int code) {
        int start = in.at;
        in.at += in.startsWith(start, "src_") ? 4 : 0;
        if (single(name, code, ANY_SIZE)) {
            return true;
        }
        in.at = start;
        return false;
    }

    private boolean pair(String name, int code) {
        int start = in.at;
        if (!in.startsWith(start, name)) {
            return false;
        }
        if (single(name, code, 2)) {
            return true;
        }
        in.at += name.length();
        if (single("_lo", code, 1) || single("_hi", code + 1, 1)) {
            return true;
        }
        in.at = start;
        return false;
    }
}
