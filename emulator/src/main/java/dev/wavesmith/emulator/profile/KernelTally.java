package dev.wavesmith.emulator.profile;

import dev.wavesmith.base.IntList;
import dev.wavesmith.base.Loops;
import dev.wavesmith.codeobject.ElfFile;
import dev.wavesmith.codeobject.LineTable;
import dev.wavesmith.emulator.Counters;
import dev.wavesmith.emulator.Profile;
import dev.wavesmith.emulator.SourceLines;
import dev.wavesmith.emulator.Statistics;
import dev.wavesmith.emulator.machine.Step;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Target;
import dev.wavesmith.isa.Trait;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The counts of one kernel's launches, by address. */
public final class KernelTally {
    private static final Statistics.Category[] CATEGORIES = Statistics.Category.values();

    private final CodeMap code;
    private final String kernel;
    private final Target target;
    private final Map<Long, Tally> byAddress = new TreeMap<>();
    private long launches;

    KernelTally(CodeMap code, String kernel, Target target) {
        this.code = code;
        this.kernel = kernel;
        this.target = target;
    }

    synchronized void add(List<Recorder> recorders) {
        launches++;
        for (Recorder recorder : recorders) {
            for (Tally tally : recorder.settle()) {
                byAddress
                        .computeIfAbsent(tally.step.address(), unused -> new Tally(tally.step))
                        .add(tally);
            }
        }
    }

    public synchronized Profile profile(SourceLines otherLines) {
        List<Profile.Entry> entries = byAddress.values().stream()
                .map(tally -> describe(tally, otherLines))
                .toList();
        return new Profile(
                kernel,
                target.name(),
                target.waveSize(),
                CacheLines.lineBytes(target),
                launches,
                sum(entries),
                entries,
                lines(entries),
                loops(entries));
    }

    private Profile.Entry describe(Tally tally, SourceLines otherLines) {
        long address = tally.step.address() - code.base();
        ElfFile.Symbol function = code.functionAt(tally.step.address());
        LineTable.Line line = code.lineAt(tally.step.address());
        long waitsFor = tally.causes.entrySet().stream()
                .max(Map.Entry.<Long, Long>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
                .map(cause -> cause.getKey() - code.base())
                .orElse(-1L);
        return new Profile.Entry(
                address,
                function == null ? "" : function.name(),
                function == null ? address : address - function.value(),
                tally.step.text().strip(),
                CATEGORIES[tally.step.category()],
                line != null ? line : otherLines.at(address),
                waitsFor,
                new Counters(tally.values));
    }

    private static Counters sum(List<Profile.Entry> entries) {
        return entries.stream().map(Profile.Entry::counters).reduce(Counters.ZERO, Counters::plus);
    }

    private static List<Profile.Line> lines(List<Profile.Entry> entries) {
        Map<LineTable.Line, List<Profile.Entry>> byLine =
                new TreeMap<>(Comparator.comparing(LineTable.Line::path).thenComparingLong(LineTable.Line::number));
        for (Profile.Entry entry : entries) {
            LineTable.Line at = entry.source();
            if (at != null) {
                LineTable.Line whole = new LineTable.Line(at.workingDirectory(), at.file(), at.number(), 0);
                byLine.computeIfAbsent(whole, unused -> new ArrayList<>()).add(entry);
            }
        }
        return byLine.entrySet().stream()
                .map(line -> new Profile.Line(line.getKey(), List.copyOf(line.getValue()), sum(line.getValue())))
                .toList();
    }

    private List<Profile.Loop> loops(List<Profile.Entry> entries) {
        long[] addresses =
                byAddress.keySet().stream().mapToLong(Long::longValue).toArray();
        int[][] successors = byAddress.values().stream()
                .map(tally -> successors(tally.step, addresses))
                .toArray(int[][]::new);
        List<Profile.Loop> loops = new ArrayList<>();
        for (Loops.Loop loop : Loops.of(successors)) {
            List<Profile.Entry> body =
                    loop.nodes().stream().mapToObj(entries::get).toList();
            loops.add(new Profile.Loop(entries.get(loop.header()), loop.depth(), body, sum(body)));
        }
        return List.copyOf(loops);
    }

    /** Among the instructions that ran. A call leads to what follows it. */
    private static int[] successors(Step step, long[] addresses) {
        Instruction instruction = step.instruction();
        if (instruction == null) {
            return new int[0];
        }
        Key key = instruction.opcode().key();
        long next = step.address() + step.size();
        IntList found = new IntList(2);
        if (key != Key.S_BRANCH && key != Key.S_SETPC_B64 && key != Key.S_ENDPGM) {
            found.add(Arrays.binarySearch(addresses, next));
        }
        if (instruction.opcode().is(Trait.BRANCH) && key != Key.S_CALL_B64) {
            found.add(Arrays.binarySearch(addresses, next + 4L * (short) instruction.get(Modifier.IMMEDIATE)));
        }
        return Arrays.stream(found.toArray()).filter(index -> index >= 0).toArray();
    }
}
