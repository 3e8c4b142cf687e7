package dev.wavesmith.emulator;

import dev.wavesmith.codeobject.LineTable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where the launches of one kernel spent their instructions, cycles and memory traffic.
 *
 * @param target the processor's name
 * @param instructions those that ran, by address
 * @param lines by file and number; an instruction without a source line is in none
 * @param loops by the address of their headers
 */
public record Profile(
        String kernel,
        String target,
        int waveSize,
        int cacheLineBytes,
        long launches,
        Counters total,
        List<Entry> instructions,
        List<Line> lines,
        List<Loop> loops) {
    /**
     * One instruction.
     *
     * @param address as a disassembly of the linked code object shows it
     * @param function the symbol from which {@code offset} counts; empty if there is none
     * @param waitsFor the address of the instruction for which it stalled longest, or -1
     */
    public record Entry(
            long address,
            String function,
            long offset,
            String text,
            Statistics.Category category,
            LineTable.@Nullable Line source,
            long waitsFor,
            Counters counters) {}

    /** The instructions of one source line, whose column is 0. */
    public record Line(LineTable.Line source, List<Entry> instructions, Counters counters) {}

    /**
     * A loop of the machine code, with the loops inside it but without the functions that it calls.
     *
     * @param depth 1 for an outermost loop
     */
    public record Loop(Entry header, int depth, List<Entry> body, Counters counters) {}
}
