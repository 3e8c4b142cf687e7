package dev.wavesmith.cli.commands.report;

import dev.wavesmith.analysis.MachineFunction;
import dev.wavesmith.codeobject.Elf;
import dev.wavesmith.codeobject.ElfFile;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.lint.CodeInput;
import dev.wavesmith.lint.Routine;
import dev.wavesmith.lint.SourceMap;
import dev.wavesmith.lint.SymbolicText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The names that an author gave to places in the code: in the assembly, or as symbols. */
final class Labels {
    private final @Nullable SourceMap sourceMap;

    /** By section and address. */
    private final Map<List<Long>, String> symbols = new HashMap<>();

    Labels(CodeInput input) {
        sourceMap = input.sourceMap();
        for (ElfFile.Symbol symbol : input.object().elf().symbols()) {
            if (symbol.type() == Elf.STT_NOTYPE && !symbol.name().isEmpty()) {
                symbols.putIfAbsent(
                        List.of((long) symbol.section(), symbol.value()), SymbolicText.quoted(symbol.name()));
            }
        }
    }

    /** Maps what {@link SymbolicText#label} calls a place to what the page does. Every block has a label. */
    Map<String, String> of(Routine routine) {
        Map<String, String> names = new HashMap<>();
        Set<String> taken = new HashSet<>();
        MachineFunction function = routine.code().function();
        for (int block = 0; block < function.blockCount(); block++) {
            String first =
                    SymbolicText.label(routine, function.block(block).get(0).tag());
            names.put(first, first);
            taken.add(first);
        }
        for (int block = 0; block < function.blockCount(); block++) {
            for (Instruction instruction : function.block(block)) {
                String plain = SymbolicText.label(routine, instruction.tag());
                for (String name : candidates(routine, routine.base() + instruction.tag())) {
                    if (name.equals(plain) || taken.add(name)) {
                        names.put(plain, name);
                        break;
                    }
                }
            }
        }
        return names;
    }

    private List<String> candidates(Routine routine, long address) {
        List<String> names = new ArrayList<>();
        if (!routine.name().isEmpty()
                && !routine.name().contains("+0x")
                && address
                        == routine.base()
                                + routine.code().function().block(0).get(0).tag()) {
            names.add(SymbolicText.quoted(routine.name()));
        }
        if (sourceMap != null) {
            names.addAll(sourceMap.labelsAt(routine.section(), address));
            // Compilers make these for debug information.
            names.removeIf(name -> name.startsWith(".Ltmp") || name.startsWith(".Lfunc_"));
        }
        String symbol = symbols.get(List.of((long) routine.sectionIndex(), address));
        if (symbol != null) {
            names.add(symbol);
        }
        return names;
    }
}
