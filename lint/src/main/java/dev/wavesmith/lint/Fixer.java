package dev.wavesmith.lint;

import dev.wavesmith.base.ByteSink;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Writes mends into assembly source, except where moving an instruction would change an address that was counted. */
public final class Fixer {
    private static final Pattern COUNTED_BRANCH =
            Pattern.compile("(?m)^(?:[^;/\\n]*[\\s:])?s_c?branch\\w*\\s+-?(?:0x\\p{XDigit}+|\\d+)\\s*(?:$|;|//)");
    private static final Pattern ADDRESS_STEP = Pattern.compile("s_getpc_b64|@(?:gotpc)?rel32");
    /** How much text after an instruction may hold the rest of an address computation. */
    private static final int LOOKAHEAD_BYTES = 600;

    private Fixer() {}

    /** The source of a report on assembly, with every mend in it that is safe to write. */
    public static byte[] mend(Report report) {
        SourceMap map = report.sourceMap();
        if (map == null) {
            throw new IllegalArgumentException("only assembly can be mended");
        }
        byte[] bytes = map.source().bytes();
        String text = new String(bytes, StandardCharsets.ISO_8859_1);
        if (COUNTED_BRANCH.matcher(text).find()) {
            return bytes;
        }
        List<Report.Fault> faults = new ArrayList<>(report.faults());
        faults.sort(Comparator.comparingInt(fault -> map.position(fault.at())));
        ByteSink mended = new ByteSink(bytes.length + 64);
        int copied = 0;
        for (Report.Fault fault : faults) {
            int position = map.position(fault.at());
            if (map.isWrittenOut(fault.at()) && !isInAddressComputation(text, position)) {
                mended.put(bytes, copied, position - copied);
                copied = position;
                for (String instruction : fault.mend()) {
                    mended.text(instruction).text(lineBreak(text, position));
                }
            }
        }
        return mended.put(bytes, copied, bytes.length - copied).toArray();
    }

    /** The addend of {@code symbol@rel32@lo+4} counts the bytes since {@code s_getpc_b64}. */
    private static boolean isInAddressComputation(String text, int position) {
        Matcher next = ADDRESS_STEP.matcher(text).region(position, Math.min(text.length(), position + LOOKAHEAD_BYTES));
        return next.find() && next.group().startsWith("@");
    }

    /** A line's end, and the indentation that puts the next instruction in this column. */
    private static String lineBreak(String text, int position) {
        int end = text.indexOf('\n', position);
        StringBuilder lineBreak = new StringBuilder(end > 0 && text.charAt(end - 1) == '\r' ? "\r\n" : "\n");
        for (int at = text.lastIndexOf('\n', position) + 1; at < position; at++) {
            lineBreak.append(text.charAt(at) == '\t' ? '\t' : ' ');
        }
        return lineBreak.toString();
    }
}
