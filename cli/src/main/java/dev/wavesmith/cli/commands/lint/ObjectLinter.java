package dev.wavesmith.cli.commands.lint;

import dev.wavesmith.analysis.DecodedFunction;
import dev.wavesmith.analysis.Finding;
import dev.wavesmith.analysis.Linter;
import dev.wavesmith.analysis.MachineFunction;
import dev.wavesmith.analysis.Rule;
import dev.wavesmith.base.ByteSink;
import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.codeobject.Elf;
import dev.wavesmith.codeobject.ElfFile;
import dev.wavesmith.codeobject.KernelDescriptor;
import dev.wavesmith.codeobject.KernelDescriptor.Field;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Target;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Finds the functions of a code object and lints each. */
public final class ObjectLinter {
    /** The size of the {@code amd_kernel_code_t} in front of a Mesa or version 2 kernel. */
    private static final int KERNEL_HEADER_SIZE = 256;

    private final CodeObject object;
    private final Target target;
    private final Report report;
    private final Map<String, KernelDescriptor> descriptors = new HashMap<>();
    private final Map<Target, Linter> linters = new HashMap<>();

    // The section in hand.
    private int sectionIndex;
    private byte[] bytes = new byte[0];
    private final NavigableMap<Integer, ElfFile.Symbol> functions = new TreeMap<>();
    private final NavigableMap<Integer, ElfFile.Symbol> labels = new TreeMap<>();
    private final BitSet covered = new BitSet();
    private final Deque<Integer> callees = new ArrayDeque<>();

    private ObjectLinter(CodeObject object, Target target, @Nullable SourceMap sourceMap) {
        this.object = object;
        this.target = target;
        report = new Report(object.elf().name(), target.targetId(), sourceMap);
        for (CodeObject.Kernel kernel : object.kernels()) {
            descriptors.put(kernel.name(), kernel.descriptor());
        }
    }

    public static Report lint(CodeObject object, Target target, @Nullable SourceMap sourceMap) {
        ObjectLinter linter = new ObjectLinter(object, target, sourceMap);
        linter.linterFor(target);
        Map<Integer, List<ElfFile.Symbol>> symbols = new HashMap<>();
        for (ElfFile.Symbol symbol : object.elf().symbols()) {
            symbols.computeIfAbsent(symbol.section(), unused -> new ArrayList<>()).add(symbol);
        }
        for (int index = 0; index < object.elf().sections().size(); index++) {
            if (object.elf().section(index).isCode()) {
                linter.lintSection(index, symbols.getOrDefault(index, List.of()));
            }
        }
        return linter.report;
    }

    private Linter linterFor(Target mode) {
        try {
            return linters.computeIfAbsent(mode, Linter::new);
        } catch (IllegalArgumentException e) {
            throw object.elf().error(String.valueOf(e.getMessage()));
        }
    }

    private void lintSection(int index, List<ElfFile.Symbol> symbols) {
        sectionIndex = index;
        bytes = object.elf().contents(object.elf().section(index));
        covered.clear();
        sortSymbols(symbols);
        int firstFault = report.faults().size();
        for (Map.Entry<Integer, ElfFile.Symbol> function : functions.entrySet()) {
            boolean hasHeader = function.getValue().type() == Elf.STT_AMDGPU_HSA_KERNEL;
            int entry = Math.min(function.getKey() + (hasHeader ? KERNEL_HEADER_SIZE : 0), bytes.length);
            covered.set(function.getKey(), entry);
            lintFunction(entry, function.getValue());
        }
        lintTheRest();
        report.faults()
                .subList(firstFault, report.faults().size())
                .sort(Comparator.comparingLong(fault -> fault.at().address()));
    }

    private void sortSymbols(List<ElfFile.Symbol> symbols) {
        functions.clear();
        labels.clear();
        for (ElfFile.Symbol symbol : symbols) {
            long offset = symbol.value() - base();
            if (offset < 0 || offset >= bytes.length || symbol.type() == Elf.STT_SECTION) {
                continue;
            }
            boolean isKernel = descriptors.containsKey(symbol.name()) || symbol.type() == Elf.STT_AMDGPU_HSA_KERNEL;
            if (isKernel) {
                functions.put((int) offset, symbol);
            } else if (symbol.type() == Elf.STT_FUNC) {
                functions.putIfAbsent((int) offset, symbol);
            } else if (symbol.type() == Elf.STT_OBJECT) {
                covered.set((int) offset, endOf(symbol));
            } else {
                labels.putIfAbsent((int) offset, symbol);
            }
        }
    }

    private long base() {
        return object.isLinked() ? object.elf().section(sectionIndex).address() : 0;
    }

    private int endOf(ElfFile.Symbol symbol) {
        long offset = symbol.value() - base();
        return symbol.size() < 0 || symbol.size() > bytes.length - offset ? bytes.length : (int) (offset + symbol.size());
    }

    /** Code that no function reaches may be called, or jumped to, through a register. */
    private void lintTheRest() {
        SourceMap sourceMap = report.sourceMap();
        boolean inGap = false;
        for (int offset = covered.nextClearBit(0); offset < bytes.length; offset = covered.nextClearBit(offset + 4)) {
            inGap &= offset > 0 && !covered.get(offset - 1);
            boolean isCode = sourceMap != null ? sourceMap.hasInstruction(sectionIndex, offset) : offset == 0 || labels.containsKey(offset);
            if (isCode) {
                lintFunction(offset, null);
            } else if (sourceMap == null && !inGap && !isPadding(offset)) {
                report.gaps().add(new Report.Gap("no branch leads to these bytes, so they are not checked", place(offset, null), false));
                inGap = true;
            }
        }
    }

    private boolean isPadding(int offset) {
        Instruction instruction = target.instructions().decode(bytes, offset, bytes.length);
        if (instruction == null) {
            return false;
        }
        String key = instruction.opcode().key();
        boolean zero = (bytes[offset] | bytes[offset + 1] | bytes[offset + 2] | bytes[offset + 3]) == 0;
        return zero || key.equals("s_nop") || key.equals("s_code_end") || key.equals("s_endpgm");
    }

    private void lintFunction(int entry, ElfFile.@Nullable Symbol symbol) {
        KernelDescriptor descriptor = symbol == null ? null : descriptors.get(symbol.name());
        lintFrom(entry, descriptor, modeOf(descriptor));
        while (!callees.isEmpty()) {
            int callee = callees.remove();
            if (callee >= 0 && callee < bytes.length && !covered.get(callee) && !functions.containsKey(callee)) {
                lintFrom(callee, null, modeOf(descriptor));
            }
        }
    }

    private Target modeOf(@Nullable KernelDescriptor descriptor) {
        if (descriptor == null || !target.has(Feature.WAVE32) || !target.has(Feature.WAVE64)) {
            return target;
        }
        int waveSize = descriptor.has(Field.WAVEFRONT_SIZE32) ? 32 : 64;
        return waveSize == target.waveSize() ? target : target.with("-wavefrontsize" + target.waveSize() + ",+wavefrontsize" + waveSize);
    }

    private void lintFrom(int entry, @Nullable KernelDescriptor descriptor, Target mode) {
        DecodedFunction decoded = new DecodedFunction(mode, bytes, entry, Math.max(entry, endOfFunction(entry)), descriptor != null);
        MachineFunction function = decoded.function();
        for (int block = 0; block < function.blockCount(); block++) {
            for (Instruction instruction : function.block(block)) {
                covered.set(instruction.tag(), instruction.tag() + instruction.size());
            }
        }
        Linter linter = linterFor(mode);
        for (Finding finding : descriptor == null ? linter.check(function) : linter.check(function, allocation(descriptor, mode))) {
            Instruction cause = finding.cause();
            List<String> mend = finding.mend().stream().map(ObjectLinter::text).toList();
            report.faults().add(new Report.Fault(finding.rule(), finding.message(), place(finding.at()), cause == null ? null : place(cause), mend));
        }
        Instruction last = decoded.lastBeforeEnd();
        if (descriptor != null && last != null) {
            String message = Rule.MISSING_END.summary() + ": s_endpgm must follow";
            report.faults().add(new Report.Fault(Rule.MISSING_END, message, place(last), null, List.of()));
        }
        for (DecodedFunction.Gap gap : decoded.gaps()) {
            Instruction at = mode.instructions().decode(bytes, gap.offset(), bytes.length);
            report.gaps().add(new Report.Gap(gap.reason(), place(gap.offset(), at), gap.hidesCode()));
        }
        for (int callee : decoded.callees()) {
            callees.add(callee);
        }
    }

    private int endOfFunction(int entry) {
        Map.Entry<Integer, ElfFile.Symbol> owner = functions.floorEntry(entry);
        if (owner != null && owner.getValue().size() != 0 && entry <= endOf(owner.getValue()) - 1) {
            return endOf(owner.getValue());
        }
        Integer next = functions.higherKey(entry);
        return next == null ? bytes.length : next;
    }

    private static Linter.Allocation allocation(KernelDescriptor descriptor, Target mode) {
        int vectors = (descriptor.get(Field.GRANULATED_VGPR_COUNT) + 1) * mode.vgprEncodingGranule();
        int sgprs = mode.generation().atLeast(Generation.GFX10)
                ? mode.addressableSgprs()
                : (descriptor.get(Field.GRANULATED_SGPR_COUNT) + 1) * 8;
        if (!mode.has(Feature.GFX90A_INSTS)) {
            return new Linter.Allocation(sgprs, vectors, vectors);
        }
        int vgprs = Math.min((descriptor.get(Field.ACCUM_OFFSET) + 1) * 4, vectors);
        return new Linter.Allocation(sgprs, vgprs, vectors - vgprs);
    }

    private Place place(Instruction instruction) {
        return place(instruction.tag(), instruction);
    }

    private Place place(int offset, @Nullable Instruction instruction) {
        Map.Entry<Integer, ElfFile.Symbol> owner = (functions.floorKey(offset) == null ? labels : functions).floorEntry(offset);
        return new Place(
                owner == null ? "" : owner.getValue().name(),
                sectionIndex,
                object.elf().section(sectionIndex).name(),
                base() + offset,
                instruction == null ? "" : text(instruction));
    }

    private static String text(Instruction instruction) {
        ByteSink text = new ByteSink();
        instruction.print(text);
        return text.toString().strip();
    }
}
