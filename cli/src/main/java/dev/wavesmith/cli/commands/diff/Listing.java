package dev.wavesmith.cli.commands.diff;

import dev.wavesmith.analysis.MachineFunction;
import dev.wavesmith.base.Loops;
import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.codeobject.KernelResources;
import dev.wavesmith.codeobject.LineTable;
import dev.wavesmith.emulator.Statistics;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.lint.CodeInput;
import dev.wavesmith.lint.Routine;
import dev.wavesmith.lint.RoutineFinder;
import dev.wavesmith.lint.SymbolicText;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * One function of one build.
 *
 * @param resources null unless it is a kernel
 */
public record Listing(
        String name, String target, @Nullable KernelResources resources, List<Row> rows, List<Loop> loops) {
    /** An instruction; {@code line} is its file and line, or empty. */
    record Row(long address, int size, String text, Statistics.Category category, String line) {}

    /** Its rows include those of the loops inside it. */
    record Loop(int depth, Row header, List<Row> rows) {
        /** The branch that closes a loop has the line of its statement. */
        String line() {
            return rows.get(rows.size() - 1).line;
        }
    }

    /** The functions of a linked code object, by name. */
    public static Map<String, Listing> of(CodeObject object, LongFunction<LineTable.@Nullable Line> otherLines) {
        SymbolicText text = new SymbolicText(object);
        LineTable table = new LineTable(object.elf());
        LongFunction<String> lines = address -> {
            LineTable.Line line = table.at(0, address);
            line = line != null ? line : otherLines.apply(address);
            return line == null ? "" : line.file().substring(line.file().lastIndexOf('/') + 1) + ":" + line.number();
        };
        Map<String, KernelResources> kernels = new HashMap<>();
        object.kernels().forEach(kernel -> kernels.put(kernel.name(), KernelResources.of(kernel, object.target())));
        Map<String, Listing> functions = new LinkedHashMap<>();
        RoutineFinder.forEach(
                CodeInput.of(object, ""),
                routine ->
                        functions.putIfAbsent(routine.name(), of(routine, kernels.get(routine.name()), text, lines)));
        return functions;
    }

    private static Listing of(
            Routine routine, @Nullable KernelResources resources, SymbolicText text, LongFunction<String> lines) {
        MachineFunction function = routine.code().function();
        List<List<Row>> blocks = new ArrayList<>();
        for (int block = 0; block < function.blockCount(); block++) {
            List<String> texts = text.lines(routine, block);
            List<Row> rows = new ArrayList<>();
            for (Instruction instruction : function.block(block)) {
                long address = routine.base() + instruction.tag();
                rows.add(new Row(
                        address,
                        instruction.size(),
                        texts.get(rows.size()),
                        Statistics.Category.of(instruction.opcode()),
                        lines.apply(address)));
            }
            blocks.add(rows);
        }
        int[][] successors = new int[blocks.size()][];
        Arrays.setAll(successors, function::successors);
        List<Loop> loops = new ArrayList<>();
        for (Loops.Loop loop : Loops.of(successors)) {
            List<Row> rows = loop.nodes().stream()
                    .mapToObj(blocks::get)
                    .flatMap(List::stream)
                    .toList();
            loops.add(new Loop(loop.depth(), blocks.get(loop.header()).get(0), rows));
        }
        return new Listing(
                routine.name(),
                routine.target().targetId(),
                resources,
                blocks.stream().flatMap(List::stream).toList(),
                loops);
    }

    public boolean isKernel() {
        return resources != null;
    }
}
