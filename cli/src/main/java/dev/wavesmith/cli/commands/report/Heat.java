package dev.wavesmith.cli.commands.report;

import dev.wavesmith.cli.commands.profile.ProfileJson.Sample;
import dev.wavesmith.cli.frame.CommandException;
import dev.wavesmith.codeobject.ElfFile;
import dev.wavesmith.emulator.Counters;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.lint.CodeInput;
import dev.wavesmith.lint.Routine;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Puts the counts of a profile at their instructions, by function and offset, which linking does not change. */
final class Heat {
    private final List<Sample> samples;
    private final Set<Sample> placed = new HashSet<>();
    private final Set<Sample> misfits = new LinkedHashSet<>();

    /** For the code object in hand, by section and address. */
    private final Map<List<Long>, List<Sample>> byPlace = new HashMap<>();

    Heat(List<Sample> samples) {
        this.samples = samples;
    }

    void turnTo(CodeInput input) {
        Map<String, ElfFile.Symbol> symbols = new HashMap<>();
        input.object().elf().symbols().forEach(symbol -> symbols.putIfAbsent(symbol.name(), symbol));
        byPlace.clear();
        for (Sample sample : samples) {
            ElfFile.Symbol function = symbols.get(sample.function());
            if (function != null
                    && sample.target().equals(input.object().target().name())) {
                byPlace.computeIfAbsent(
                                List.of((long) function.section(), function.value() + sample.offset()),
                                unused -> new ArrayList<>())
                        .add(sample);
            }
        }
    }

    /** Null if the instruction never ran. */
    @Nullable
    Counters at(Routine routine, Instruction instruction) {
        Counters sum = null;
        List<Long> place = List.of((long) routine.sectionIndex(), routine.base() + instruction.tag());
        for (Sample sample : byPlace.getOrDefault(place, List.of())) {
            // The linker may have filled a literal in.
            boolean fits = instruction.hasLiteral()
                    ? sample.text().startsWith(instruction.opcode().mnemonic())
                    : sample.text().equals(Routine.text(instruction, null));
            (fits ? placed : misfits).add(sample);
            sum = !fits ? sum : sum == null ? sample.counters() : sum.plus(sample.counters());
        }
        return sum;
    }

    /** Heat on the wrong instructions would mislead. */
    void requireFit() {
        misfits.removeAll(placed);
        if (!misfits.isEmpty()) {
            Sample first = misfits.iterator().next();
            throw new CommandException("the profile is of another build: it has '" + first.text() + "' at "
                    + first.function() + "+0x" + Long.toHexString(first.offset()));
        }
        if (!samples.isEmpty() && placed.isEmpty()) {
            throw new CommandException("the profile is of other code, such as "
                    + samples.get(0).function() + " for " + samples.get(0).target());
        }
    }
}
