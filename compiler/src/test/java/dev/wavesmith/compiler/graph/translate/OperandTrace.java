package dev.wavesmith.compiler.graph.translate;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Restates some instructions of an {@link ExampleCall}'s listing with the values that their registers hold, so that two compilers' can be compared. */
final class OperandTrace {
    private static final Pattern REGISTERS = Pattern.compile("([vs])(?:(\\d+)(?:\\.l)?|\\[(\\d+):(\\d+)])|m0");
    private static final Pattern NUMBER = Pattern.compile("-?\\d+|0x\\p{XDigit}+");
    private static final Pattern MOVE = Pattern.compile("[vs]_(dual_)?movk?_[bi]\\d+|v_readfirstlane_b32");
    private static final Pattern WITHOUT_RESULT = Pattern.compile(
            ".*(store|prefetch|_to_lds|async).*|s_(barrier|wakeup|wait|set(prio|reg|halt)|sleep|sendmsg(halt)?$|cmp).*");

    private final Map<String, String> held = new HashMap<>();
    private final List<String> trace = new ArrayList<>();
    private final Predicate<String> isShown;
    private final boolean updatesResult;

    private OperandTrace(Predicate<String> isShown, boolean updatesResult) {
        this.isShown = isShown;
        this.updatesResult = updatesResult;
    }

    static List<String> of(String listing, Predicate<String> isShown, boolean updatesResult) {
        OperandTrace tracer = new OperandTrace(isShown, updatesResult);
        // What comes before the first write of MODE only sets the wave up.
        for (String line : listing.substring(listing.indexOf("s_setreg"))
                .lines()
                .map(String::strip)
                .toList()) {
            Map<String, String> written = new HashMap<>();
            for (String half : line.split(" :: ", -1)) {
                tracer.step(List.of(half.split(",? +", -1)), written);
            }
            tracer.held.putAll(written);
        }
        return tracer.trace;
    }

    private void step(List<String> words, Map<String, String> written) {
        String mnemonic = words.get(0).replaceAll("_e(32|64)$", "");
        List<String> operands = words.subList(1, words.size());
        if (mnemonic.equals(";") && operands.size() == 3 && operands.get(0).equals("def")) {
            define(operands.get(2), operands.get(1), written);
        } else if (mnemonic.equals(";")
                && operands.size() == 2
                && operands.get(0).equals("use")) {
            if (!trace.isEmpty()) {
                trace.add("use " + shown(operands.get(1)));
            }
        } else if (MOVE.matcher(mnemonic).matches()) {
            List<String> targets = registers(operands.get(0));
            List<String> values = values(operands.get(1));
            for (int i = 0; i < targets.size(); i++) {
                written.put(targets.get(i), i < values.size() ? values.get(i) : "0");
            }
        } else if (mnemonic.matches("[a-z]\\w+_\\w+")) {
            execute(mnemonic, operands, written);
        }
    }

    private void execute(String mnemonic, List<String> operands, Map<String, String> written) {
        boolean hasResult = !operands.isEmpty()
                && !registers(operands.get(0)).isEmpty()
                && !WITHOUT_RESULT.matcher(mnemonic).matches();
        if (isShown.test(mnemonic)) {
            boolean showsFirst = !hasResult || updatesResult || mnemonic.startsWith("buffer_atomic");
            List<String> shown =
                    operands.stream().skip(showsFirst ? 0 : 1).map(this::shown).toList();
            boolean readsM0 = mnemonic.matches("cluster_.*|s_sendmsg(halt)?|s_ttracedata");
            trace.add(mnemonic + " " + String.join(" ", shown) + (readsM0 ? " m0=" + shown("m0") : ""));
        }
        if (hasResult) {
            define(operands.get(0), isShown.test(mnemonic) ? "result" : "computed", written);
        }
    }

    private static void define(String operand, String name, Map<String, String> written) {
        List<String> registers = registers(operand);
        for (int i = 0; i < registers.size(); i++) {
            written.put(registers.get(i), name + "." + i);
        }
    }

    private String shown(String operand) {
        return String.join("+", values(operand).stream().distinct().toList());
    }

    private List<String> values(String operand) {
        if (NUMBER.matcher(operand).matches()) {
            long value = operand.startsWith("0x")
                    ? Long.parseUnsignedLong(operand.substring(2), 16)
                    : Long.parseLong(operand) & 0xffffffffL;
            // Sixteen bits tell the examples' constants apart, and an immediate field has no more.
            String low = Long.toHexString(value & 0xffff);
            return value >>> 32 == 0 ? List.of(low) : List.of(low, Long.toHexString(value >>> 32));
        }
        List<String> registers = registers(operand);
        return registers.isEmpty()
                ? List.of(operand)
                : registers.stream()
                        .map(register -> held.getOrDefault(register, "unset"))
                        .toList();
    }

    private static List<String> registers(String operand) {
        Matcher parts = REGISTERS.matcher(operand);
        if (!parts.matches() || parts.group(1) == null) {
            return operand.equals("m0") ? List.of(operand) : List.of();
        }
        int first = Integer.parseInt(parts.group(parts.group(2) != null ? 2 : 3));
        int last = parts.group(2) != null ? first : Integer.parseInt(parts.group(4));
        return IntStream.rangeClosed(first, last)
                .mapToObj(number -> parts.group(1) + number)
                .toList();
    }
}
