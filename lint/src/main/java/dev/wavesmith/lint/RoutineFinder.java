package dev.wavesmith.lint;

import dev.wavesmith.analysis.DecodedFunction;
import dev.wavesmith.analysis.MachineFunction;
import dev.wavesmith.base.Interruption;
import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.codeobject.Elf;
import dev.wavesmith.codeobject.ElfFile;
import dev.wavesmith.codeobject.KernelDescriptor;
import dev.wavesmith.codeobject.KernelDescriptor.Field;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Target;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Finds the functions of a code object: by their symbols, by calls, and then in whatever code is left. */
public final class RoutineFinder {
    /** The size of the {@code amd_kernel_code_t} in front of a Mesa or version 2 kernel. */
    private static final int KERNEL_HEADER_SIZE = 256;

    private final CodeObject object;
    private final Target target;
    private final @Nullable SourceMap sourceMap;
    private final Consumer<Routine> consumer;
    private final Map<String, KernelDescriptor> descriptors = new HashMap<>();
    private final List<Place> unreached = new ArrayList<>();

    // The section in hand.
    private int sectionIndex;
    private byte[] bytes = new byte[0];
    private final NavigableMap<Integer, ElfFile.Symbol> functions = new TreeMap<>();
    private final NavigableMap<Integer, ElfFile.Symbol> labels = new TreeMap<>();
    private final BitSet covered = new BitSet();
    private final Deque<Integer> callees = new ArrayDeque<>();

    private RoutineFinder(CodeInput input, Consumer<Routine> consumer) {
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
        RoutineFinder finder = new RoutineFinder(input, consumer);
        ElfFile elf = input.object().elf();
        Map<Integer, List<ElfFile.Symbol>> symbols = new HashMap<>();
        for (ElfFile.Symbol symbol : elf.symbols()) {
            symbols.computeIfAbsent(symbol.section(), unused -> new ArrayList<>())
                    .add(symbol);
        }
        for (int index = 0; index < elf.sections().size(); index++) {
            if (elf.section(index).isCode()) {
                finder.searchSection(index, symbols.getOrDefault(index, List.of()));
            }
        }
        return finder.unreached;
    }

    private void searchSection(int index, List<ElfFile.Symbol> symbols) {
        sectionIndex = index;
        bytes = object.elf().contents(object.elf().section(index));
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
        String key = instruction.opcode().key().text();
        boolean zero = (bytes[offset] | bytes[offset + 1] | bytes[offset + 2] | bytes[offset + 3]) == 0;
        return zero || key.equals("s_nop") || key.equals("s_code_end") || key.equals("s_endpgm");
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
        DecodedFunction decoded = new DecodedFunction(mode, bytes, entry, endOfFunction(entry), descriptor != null);
        MachineFunction function = decoded.function();
        covered.set(entry, entry + 4);
        for (int block = 0; block < function.blockCount(); block++) {
            for (Instruction instruction : function.block(block)) {
                covered.set(instruction.tag(), instruction.tag() + instruction.size());
            }
        }
        for (int callee : decoded.callees()) {
            callees.add(callee);
        }
        consumer.accept(new Routine(name, sectionIndex, section(), base(), mode, descriptor, decoded));
    }

    private int endOfFunction(int entry) {
        Map.Entry<Integer, ElfFile.Symbol> owner = functions.floorEntry(entry);
        if (owner != null && owner.getValue().size() != 0 && entry < endOf(owner.getValue())) {
            return endOf(owner.getValue());
        }
        Integer next = functions.higherKey(entry);
        return next == null ? bytes.length : next;
    }
}
