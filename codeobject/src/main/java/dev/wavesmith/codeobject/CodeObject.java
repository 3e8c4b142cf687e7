package dev.wavesmith.codeobject;

import dev.wavesmith.codeobject.ElfFile.Note;
import dev.wavesmith.codeobject.ElfFile.Relocation;
import dev.wavesmith.codeobject.ElfFile.Section;
import dev.wavesmith.codeobject.ElfFile.Segment;
import dev.wavesmith.codeobject.ElfFile.Symbol;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Target;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An AMDGPU ELF file, relocatable or linked, seen as kernels with their descriptors and metadata. */
public final class CodeObject {
    /** The most memory that {@link #load} sets aside for a code object's segments. */
    public static final int LARGEST_IMAGE = 1 << 30;

    /** What a kernel's name gains to name its descriptor. */
    public static final String DESCRIPTOR_SUFFIX = ".kd";

    /**
     * One kernel.
     *
     * @param descriptorAddress relative to the load address; in a relocatable object, to the section
     */
    public record Kernel(
            String name,
            long descriptorAddress,
            KernelDescriptor descriptor,
            @Nullable KernelMetadata metadata) {
        /** The first instruction, relative to the load address. Only a linked code object knows it. */
        public long entryAddress() {
            return descriptorAddress + descriptor.entryOffset();
        }
    }

    private final ElfFile elf;

    private CodeObject(ElfFile elf) {
        if (elf.machine() != Elf.EM_AMDGPU) {
            throw elf.error("not an AMD GPU code object: its ELF machine is " + elf.machine());
        }
        this.elf = elf;
    }

    /** Reads a code object; {@code name} is for messages. Any method may find a fault and throw InputException. */
    public static CodeObject read(String name, byte[] bytes) {
        return new CodeObject(ElfFile.read(name, bytes));
    }

    public static CodeObject read(String name, ByteBuffer bytes) {
        return new CodeObject(ElfFile.read(name, bytes));
    }

    public ElfFile elf() {
        return elf;
    }

    public boolean isLinked() {
        return elf.type() != Elf.ET_REL;
    }

    /** The HSA code object version, from 2 on; 0 for PAL, Mesa and files with no OS. */
    public int version() {
        return elf.osAbi() == Elf.OSABI_HSA ? elf.abiVersion() + 2 : 0;
    }

    /** The processor and its modes. The wave size is the first kernel's, or the processor's default without one. */
    public Target target() {
        return target(processor());
    }

    /** The same, for a processor that the file does not name or names wrongly. */
    public Target target(String processor) {
        int flags = elf.flags();
        // The oldest files have no processor in their flags, and XNACK in the lowest bit.
        int xnackBit = version() == 2 && (flags & 0xff) < 0x20 ? 1 : 0x100;
        String attributes = version() >= 4
                ? attribute("xnack", flags >> 8 & 3) + attribute("sramecc", flags >> 10 & 3)
                : ((flags & xnackBit) != 0 ? "+xnack," : "-xnack,")
                        + ((flags & 0x200) != 0 ? "+sramecc," : "-sramecc,");
        Target target = Target.of(processor, attributes);
        if (target.has(Feature.WAVE32) && target.has(Feature.WAVE64)) {
            for (Symbol symbol : elf.symbols()) {
                if (isDescriptor(symbol) || isKernelHeader(symbol)) {
                    boolean wave32 = descriptorAt(symbol).has(KernelDescriptor.Field.WAVEFRONT_SIZE32);
                    return wave32 ? target : target.with("+wavefrontsize64");
                }
            }
        }
        return target;
    }

    /** The processor's name, from the ELF header or, in version 2, from a note. */
    public String processor() {
        int machine = elf.flags() & 0xff;
        for (Note note : version() == 2 ? elf.notes() : List.<Note>of()) {
            if (note.type() == Elf.NT_AMD_HSA_ISA_VERSION && note.description().length >= 16 && machine < 0x20) {
                ByteBuffer fields = ByteBuffer.wrap(note.description()).order(ByteOrder.LITTLE_ENDIAN);
                String name = "gfx" + fields.getInt(4) + fields.getInt(8) + Integer.toHexString(fields.getInt(12));
                // Version 2 gave processors with XNACK on, and a few others, numbers of their own.
                name = switch (name) {
                    case "gfx800" -> "gfx802";
                    case "gfx804" -> "gfx803";
                    case "gfx901", "gfx903", "gfx905", "gfx907" -> "gfx90" + (fields.getInt(12) - 1);
                    default -> name;
                };
                if (Target.processors().contains(name)) {
                    return name;
                }
            }
        }
        String name = Target.processorOfElfMachine(machine);
        if (name == null) {
            throw elf.error("unknown processor: EF_AMDGPU_MACH is 0x" + Integer.toHexString(machine));
        }
        return name;
    }

    /** Whether a symbol names a kernel descriptor. */
    public static boolean isDescriptor(Symbol symbol) {
        return symbol.type() == Elf.STT_OBJECT
                && symbol.isInSection()
                && symbol.name().endsWith(DESCRIPTOR_SUFFIX);
    }

    /** Whether a symbol names a kernel that starts with an {@code amd_kernel_code_t}, as in version 2. */
    public static boolean isKernelHeader(Symbol symbol) {
        return symbol.type() == Elf.STT_AMDGPU_HSA_KERNEL && symbol.isInSection();
    }

    private static String attribute(String feature, int setting) {
        return setting == Target.Setting.ON.ordinal()
                ? "+" + feature + ","
                : setting == Target.Setting.OFF.ordinal() ? "-" + feature + "," : "";
    }

    /** The trees of all metadata notes. A code object linked from several objects has one from each. */
    public List<Metadata> metadata() {
        List<Metadata> trees = new ArrayList<>();
        for (Note note : elf.notes()) {
            if (note.type() == Elf.NT_AMDGPU_METADATA && note.owner().equals("AMDGPU")) {
                try {
                    trees.add(Metadata.fromMessagePack(note.description()));
                } catch (IllegalArgumentException malformed) {
                    throw elf.error("cannot read the metadata: " + malformed.getMessage());
                }
            }
        }
        return trees;
    }

    /** Every kernel, in the order of the symbol table. Those of version 2 are restated as later versions have them. */
    public List<Kernel> kernels() {
        Map<String, KernelMetadata> described = new HashMap<>();
        for (Metadata tree : metadata()) {
            for (Metadata item :
                    tree instanceof Metadata.Mapping root ? root.list("amdhsa.kernels") : List.<Metadata>of()) {
                if (item instanceof Metadata.Mapping kernel) {
                    described.put(kernel.text(".symbol"), new KernelMetadata(kernel));
                }
            }
        }
        for (Note note : elf.notes()) {
            if (note.type() == Elf.NT_AMD_HSA_METADATA && note.owner().equals("AMD")) {
                try {
                    described.putAll(Version2Kernels.metadataOf(note.description()));
                } catch (MetadataException malformed) {
                    throw elf.error("cannot read the metadata: " + malformed.getMessage());
                }
            }
        }
        List<Kernel> kernels = new ArrayList<>();
        for (Symbol symbol : elf.symbols()) {
            String name = symbol.name();
            if (isDescriptor(symbol)) {
                String kernelName = name.substring(0, name.length() - DESCRIPTOR_SUFFIX.length());
                kernels.add(new Kernel(kernelName, symbol.value(), descriptorAt(symbol), described.get(name)));
            } else if (isKernelHeader(symbol)) {
                kernels.add(new Kernel(name, symbol.value(), descriptorAt(symbol), described.get(name)));
            }
        }
        return kernels;
    }

    /** The kernel with this symbol name or this name in the metadata, if any. */
    public @Nullable Kernel kernel(String name) {
        Kernel byMetadata = null;
        for (Kernel kernel : kernels()) {
            if (kernel.name.equals(name)) {
                return kernel;
            }
            if (kernel.metadata != null && kernel.metadata.name().equals(name)) {
                byMetadata = kernel;
            }
        }
        return byMetadata;
    }

    /**
     * The memory image of a linked code object, as a loader would place it at {@code base}: element {@code i} is the
     * byte at address {@code base + i}, with the dynamic relocations applied.
     */
    public byte[] load(long base) {
        if (!isLinked()) {
            throw elf.error("a relocatable object cannot be loaded; link it first");
        }
        long end = 0;
        for (Segment segment : elf.segments()) {
            if (segment.type() == Elf.PT_LOAD) {
                if (segment.address() < 0 || segment.memorySize() > LARGEST_IMAGE - segment.address()) {
                    throw elf.error("the segments span more than " + LARGEST_IMAGE + " bytes");
                }
                end = Math.max(end, segment.address() + segment.memorySize());
            }
        }
        byte[] image = new byte[(int) end];
        for (Segment segment : elf.segments()) {
            if (segment.type() == Elf.PT_LOAD && segment.fileSize() > 0) {
                elf.view(segment.offset(), segment.fileSize())
                        .get(image, (int) segment.address(), (int) segment.fileSize());
            }
        }
        for (Section table : elf.sections()) {
            if (table.isRelocationTable() && table.isAllocated()) {
                relocate(image, base, table);
            }
        }
        return image;
    }

    private void relocate(byte[] image, long base, Section table) {
        List<Symbol> symbols = table.link() == 0 ? List.of() : elf.symbols(elf.section(table.link()));
        for (Relocation relocation : elf.relocations(table)) {
            RelocationType type = RelocationType.of(relocation.type());
            if (type == null || type.usesGlobalOffsetTable()) {
                throw elf.error("unsupported dynamic relocation of type " + relocation.type());
            }
            if (relocation.offset() < 0 || relocation.offset() > image.length - type.size()) {
                throw elf.error("a dynamic relocation lies outside the loaded segments");
            }
            long symbol = 0;
            if (type == RelocationType.RELATIVE64) {
                symbol = base;
            } else if (relocation.symbolIndex() != 0) {
                if (relocation.symbolIndex() >= symbols.size()) {
                    throw elf.error("a dynamic relocation refers to a symbol that does not exist");
                }
                symbol = addressOf(symbols.get(relocation.symbolIndex()), base);
            }
            long value = type.compute(symbol + relocation.addend(), base + relocation.offset());
            type.store(image, (int) relocation.offset(), value);
        }
    }

    private long addressOf(Symbol symbol, long base) {
        if (symbol.isInSection()) {
            return base + symbol.value();
        }
        if (symbol.section() == Elf.SHN_ABS) {
            return symbol.value();
        }
        if (symbol.binding() == Elf.STB_WEAK) {
            return 0;
        }
        throw elf.error("undefined symbol '" + symbol.name() + "'");
    }

    /** The descriptor that a symbol names, or the one that its version 2 header amounts to. */
    public KernelDescriptor descriptorAt(Symbol symbol) {
        Section section = elf.section(symbol.section());
        ByteBuffer bytes = elf.view(section);
        long offset = symbol.value() - (isLinked() ? section.address() : 0);
        int size = isKernelHeader(symbol) ? KernelCodeField.HEADER_SIZE : KernelDescriptor.SIZE;
        if (offset < 0 || offset > bytes.limit() - size) {
            throw elf.error("the kernel descriptor " + symbol.name() + " lies outside its section");
        }
        if (isKernelHeader(symbol)) {
            byte[] header = new byte[size];
            bytes.get((int) offset, header);
            String processor = Target.processorOfElfMachine(elf.flags() & 0xff);
            return Version2Kernels.descriptorOf(
                    header, processor != null && Target.of(processor).has(Feature.GFX90A_INSTS));
        }
        return KernelDescriptor.decode(bytes, (int) offset);
    }
}
