package dev.wavesmith.lint;

import dev.wavesmith.analysis.CodeSection;
import dev.wavesmith.analysis.DecodedFunction;
import dev.wavesmith.analysis.MachineFunction;
import dev.wavesmith.base.Interruption;
import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.codeobject.Elf;
import dev.wavesmith.codeobject.ElfFile;
import dev.wavesmith.codeobject.KernelDescriptor;
import dev.wavesmith.codeobject.KernelDescriptor.Field;
import dev.wavesmith.codeobject.RelocationType;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Target;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Finds the functions of a code object: by their symbols, by calls, and then in whatever code is left. */
public final class RoutineFinder {
    /** The size of the {@code amd_kernel_code_t} in front of a Mesa or version 2 kernel. */
    private static final int KERNEL_HEADER_SIZE = 256;

    private static final int LEAST_BUDGET = 500_000;
    private static final int ENTRY_ALIGNMENT = 256;
    private static final int LARGEST_WORK_ITEM_ID = 1023;

    private final CodeObject object;
    private final Target target;
    private final @Nullable SourceMap sourceMap;
    private final Consumer<Routine> consumer;
    private final boolean listsCallees;
    private final Map<String, KernelDescriptor> descriptors = new HashMap<>();
    private final List<Place> unreached = new ArrayList<>();

    // The section in hand.
    private int sectionIndex;
    private byte[] bytes = new byte[0];
    private CodeSection code = new CodeSection(bytes, Map.of());
    private final NavigableMap<Integer, ElfFile.Symbol> functions = new TreeMap<>();
    private final NavigableMap<Integer, ElfFile.Symbol> labels = new TreeMap<>();

    /** How many more instructions may be walked before code is no longer checked again for each entry that leads to it. */
    private long budget;

    private final NavigableSet<Integer> kernels = new TreeSet<>();
    private final BitSet covered = new BitSet();
    private final Deque<Integer> callees = new ArrayDeque<>();

    private RoutineFinder(CodeInput input, Consumer<Routine> consumer, boolean listsCallees) {
        this.listsCallees = listsCallees;
        object = input.object();
        target = input.target();
        sourceMap = input.sourceMap();
        this.consumer = consumer;
        for (CodeObject.Kernel kernel : object.kernels()) {
            descriptors.put(kernel.name(), kernel.descriptor());
        }
    }

    /** Hands over each function, and returns where each stretch of bytes starts that none of them reaches. */
    public static List<Place> forEach(CodeInput input, Consumer<Routine> consumer) {
        return search(new RoutineFinder(input, consumer, true), input);
    }

    /** The same, but without the code that is only a part of another's {@link DecodedFunction#whole}. */
    static List<Place> forEachEntry(CodeInput input, Consumer<Routine> consumer) {
        return search(new RoutineFinder(input, consumer, false), input);
    }

    private static List<Place> search(RoutineFinder finder, CodeInput input) {
        ElfFile elf = input.object().elf();
        Map<Integer, List<ElfFile.Symbol>> symbols = new HashMap<>();
        for (ElfFile.Symbol symbol : elf.symbols()) {
            symbols.computeIfAbsent(symbol.section(), unused -> new ArrayList<>())
                    .add(symbol);
        }
        for (int index = 0; index < elf.sections().size(); index++) {
            List<ElfFile.Symbol> own = symbols.getOrDefault(index, List.of());
            if (finder.holdsCode(elf.section(index), own)) {
                finder.searchSection(index, own);
            }
        }
        return finder.unreached;
    }

    /** Code may have been put in a section that is not marked as executable. */
    private boolean holdsCode(ElfFile.Section section, List<ElfFile.Symbol> symbols) {
        return section.isCode()
                || (sourceMap != null && sourceMap.hasInstructions(section.name()))
                || (section.type() == Elf.SHT_PROGBITS
                        && symbols.stream().anyMatch(symbol -> symbol.type() == Elf.STT_FUNC));
    }

    private void searchSection(int index, List<ElfFile.Symbol> symbols) {
        sectionIndex = index;
        bytes = object.elf().contents(object.elf().section(index));
        code = new CodeSection(bytes, relocations());
        budget = LEAST_BUDGET + 2L * bytes.length;
        covered.clear();
        sortSymbols(symbols);
        for (Map.Entry<Integer, ElfFile.Symbol> function : functions.entrySet()) {
            boolean hasHeader = function.getValue().type() == Elf.STT_AMDGPU_HSA_KERNEL;
            int entry = Math.min(function.getKey() + (hasHeader ? KERNEL_HEADER_SIZE : 0), bytes.length);
            covered.set(function.getKey(), entry);
            String name = function.getValue().name();
            followWithCallees(entry, name, descriptors.get(name));
        }
        searchTheRest();
    }

    /** The distances that the linker has yet to write into the section. */
    private Map<Integer, CodeSection.Relocated> relocations() {
        Map<Integer, CodeSection.Relocated> relocated = new HashMap<>();
        ElfFile elf = object.elf();
        for (ElfFile.Section table : object.isLinked() ? List.<ElfFile.Section>of() : elf.sections()) {
            if (!table.isRelocationTable() || table.info() != sectionIndex || table.link() == 0) {
                continue;
            }
            List<ElfFile.Symbol> symbols = elf.symbols(elf.section(table.link()));
            for (ElfFile.Relocation relocation : elf.relocations(table)) {
                if (relocation.symbolIndex() >= 0 && relocation.symbolIndex() < symbols.size()) {
                    ElfFile.Symbol symbol = symbols.get(relocation.symbolIndex());
                    RelocationType type = RelocationType.of(relocation.type());
                    boolean isDirect = type == RelocationType.REL32_LO
                            || type == RelocationType.REL32
                            || type == RelocationType.REL64
                            || type == RelocationType.REL16;
                    boolean isHere = isDirect && symbol.section() == sectionIndex;
                    long distance = (isHere ? symbol.value() : 0) + relocation.addend() - relocation.offset();
                    relocated.put(
                            (int) relocation.offset(),
                            new CodeSection.Relocated(
                                    (int) distance, isHere ? "" : symbol.section() + ":" + symbol.name()));
                }
            }
        }
        return relocated;
    }

    private void sortSymbols(List<ElfFile.Symbol> symbols) {
        kernels.clear();
        functions.clear();
        labels.clear();
        for (ElfFile.Symbol symbol : symbols) {
            long offset = symbol.value() - base();
            if (offset < 0 || offset >= bytes.length || symbol.type() == Elf.STT_SECTION) {
                continue;
            }
            boolean isKernel = descriptors.containsKey(symbol.name()) || symbol.type() == Elf.STT_AMDGPU_HSA_KERNEL;
            if (isKernel) {
                kernels.add((int) offset);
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
        return symbol.size() < 0 || symbol.size() > bytes.length - offset
                ? bytes.length
                : (int) (offset + symbol.size());
    }

    private String section() {
        return object.elf().section(sectionIndex).name();
    }

    /** Code that no function reaches may be called, or jumped to, through a register. */
    private void searchTheRest() {
        boolean inGap = false;
        for (int offset = covered.nextClearBit(0); offset < bytes.length; offset = covered.nextClearBit(offset + 4)) {
            inGap &= offset > 0 && !covered.get(offset - 1);
            boolean isCode = sourceMap != null
                    ? sourceMap.hasInstruction(section(), offset)
                    : offset == 0 || labels.containsKey(offset);
            if (isCode) {
                followWithCallees(offset, nameAt(offset), null);
            } else if (sourceMap == null && !inGap && !isPadding(offset)) {
                unreached.add(new Place(nameAt(offset), section(), base() + offset, ""));
                inGap = true;
            }
        }
    }

    private String nameAt(int offset) {
        Map.Entry<Integer, ElfFile.Symbol> owner = functions.floorEntry(offset);
        if (owner == null || labels.containsKey(offset)) {
            owner = labels.floorEntry(offset);
        }
        if (owner == null) {
            return "";
        }
        return owner.getValue().name()
                + (owner.getKey() == offset ? "" : "+0x" + Integer.toHexString(offset - owner.getKey()));
    }

    private boolean isPadding(int offset) {
        Instruction instruction = target.instructions().decode(bytes, offset, bytes.length);
        if (instruction == null) {
            return false;
        }
        Key key = instruction.opcode().key();
        boolean zero = (bytes[offset] | bytes[offset + 1] | bytes[offset + 2] | bytes[offset + 3]) == 0;
        return zero || key == Key.S_NOP || key == Key.S_CODE_END || key == Key.S_ENDPGM;
    }

    private void followWithCallees(int entry, String name, @Nullable KernelDescriptor descriptor) {
        Target mode = modeOf(descriptor);
        follow(entry, name, descriptor, mode);
        while (!callees.isEmpty()) {
            int callee = callees.remove();
            if (callee >= 0 && callee < bytes.length && !covered.get(callee) && !functions.containsKey(callee)) {
                follow(callee, nameAt(callee), null, mode);
            }
        }
    }

    private Target modeOf(@Nullable KernelDescriptor descriptor) {
        if (descriptor == null || !target.has(Feature.WAVE32) || !target.has(Feature.WAVE64)) {
            return target;
        }
        int waveSize = descriptor.has(Field.WAVEFRONT_SIZE32) ? 32 : 64;
        return waveSize == target.waveSize()
                ? target
                : target.with("-wavefrontsize" + target.waveSize() + ",+wavefrontsize" + waveSize);
    }

    private void follow(int entry, String name, @Nullable KernelDescriptor descriptor, Target mode) {
        Interruption.check();
        DecodedFunction.Extent extent = extentFrom(entry);
        DecodedFunction decoded = new DecodedFunction(mode, code, extent, descriptor != null);
        MachineFunction function = decoded.whole();
        if (descriptor != null && !descriptor.has(Field.ENABLE_VGPR_WORKITEM_ID)) {
            function.setLargestFirstVgpr(LARGEST_WORK_ITEM_ID);
        }
        Instruction last = decoded.lastBeforeEnd();
        // A shader runs off its end into code that the driver appends, and not into the next shader.
        boolean mayBeShader = extent.limit() % ENTRY_ALIGNMENT == 0
                || object.elf().osAbi() == Elf.OSABI_PAL
                || object.elf().osAbi() == Elf.OSABI_MESA3D;
        if (descriptor == null
                && !mayBeShader
                && last != null
                && functions.containsKey(extent.limit())
                && !decoded.keepsConvention()
                && last.tag() + last.size() == extent.limit()) {
            decoded.gaps()
                    .add(new DecodedFunction.Gap(
                            last.tag(), "the code runs on into the next function, and is not followed", false));
        }
        covered.set(entry, entry + 4);
        cover(listsCallees ? decoded.function() : function);
        for (int block = 0; block < function.blockCount(); block++) {
            budget -= function.block(block).size();
            int first = function.block(block).get(0).tag();
            if (!covered.get(first)) {
                callees.add(first);
            }
        }
        if (budget < 0) {
            code.close(covered::get);
        }
        callees.addAll(decoded.callees());
        consumer.accept(new Routine(name, sectionIndex, section(), base(), mode, descriptor, decoded));
    }

    private void cover(MachineFunction function) {
        for (int block = 0; block < function.blockCount(); block++) {
            for (Instruction instruction : function.block(block)) {
                covered.set(instruction.tag(), instruction.tag() + instruction.size());
            }
        }
    }

    /** A function without a size may run on into the next one, unless that is a kernel. */
    private DecodedFunction.Extent extentFrom(int entry) {
        Map.Entry<Integer, ElfFile.Symbol> owner = functions.floorEntry(entry);
        if (owner != null && owner.getValue().size() != 0 && entry < endOf(owner.getValue())) {
            return new DecodedFunction.Extent(entry, endOf(owner.getValue()), endOf(owner.getValue()));
        }
        return new DecodedFunction.Extent(
                entry,
                Objects.requireNonNullElse(functions.higherKey(entry), bytes.length),
                Objects.requireNonNullElse(kernels.higher(entry), bytes.length));
    }
}
