package dev.wavesmith.assembler.restore;

import dev.wavesmith.assembler.emit.Syntax;
import dev.wavesmith.assembler.emit.TextEmitter;
import dev.wavesmith.assembler.restore.Part.Reference;
import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.codeobject.Elf;
import dev.wavesmith.codeobject.ElfFile.Symbol;
import dev.wavesmith.codeobject.KernelDescriptor;
import dev.wavesmith.codeobject.KernelSettings;
import dev.wavesmith.codeobject.RelocationType;
import dev.wavesmith.isa.Target;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Prints the attributes of symbols, and the descriptors that {@code .amdhsa_kernel} can restate. */
final class Declarations {
    /** A descriptor that a directive gives back exactly, symbols included. */
    record Restated(Symbol kernel, KernelSettings settings) {}

    private final Program program;
    private final TextEmitter text;
    private final Set<String> declared = new HashSet<>();
    private final Map<String, Restated> descriptors = new HashMap<>();

    Declarations(Program program, Target target, TextEmitter text) {
        this.program = program;
        this.text = text;
        for (Symbol symbol : program.symbols.values()) {
            if (CodeObject.isDescriptor(symbol) && program.object.version() >= 3) {
                restate(symbol, target);
            }
        }
    }

    private void restate(Symbol descriptor, Target target) {
        String name = descriptor.name();
        Symbol kernel = program.symbols.get(name.substring(0, name.length() - CodeObject.DESCRIPTOR_SUFFIX.length()));
        KernelSettings settings = KernelSettings.decode(program.object.descriptorAt(descriptor), target);
        Part part = program.parts.get(descriptor.section());
        if (kernel == null || settings == null || part == null || descriptor.size() != KernelDescriptor.SIZE) {
            return;
        }
        // The directive gives the descriptor the kernel's attributes, and then protects a kernel of default visibility.
        int visibility = descriptor.visibility() == Elf.STV_DEFAULT ? Elf.STV_PROTECTED : descriptor.visibility();
        long start = program.offsetOf(descriptor);
        long end = start + KernelDescriptor.SIZE;
        Reference entry = part.references.get(start + KernelDescriptor.ENTRY_OFFSET_POSITION);
        if (kernel.binding() == descriptor.binding()
                && kernel.visibility() == visibility
                && entry != null
                && pointsAt(entry, kernel)
                && part.references.subMap(start, end).size() == 1
                && part.symbols.subMap(start + 1, end).isEmpty()) {
            part.references.remove(start + KernelDescriptor.ENTRY_OFFSET_POSITION);
            descriptors.put(name, new Restated(kernel, settings));
        }
    }

    private boolean pointsAt(Reference entry, Symbol kernel) {
        long offset = entry.addend() - KernelDescriptor.ENTRY_OFFSET_POSITION;
        Part home = entry.part();
        return entry.type() == RelocationType.REL64
                && (home == null
                        ? kernel.name().equals(entry.symbol()) && offset == 0
                        : home.header.index() == kernel.section() && offset == program.offsetOf(kernel));
    }

    @Nullable
    Restated restated(Symbol descriptor) {
        return descriptors.get(descriptor.name());
    }

    /** Whether the hardware may start a wave at a symbol. Outside HSA nothing tells a shader from a function. */
    boolean isEntryPoint(Symbol symbol) {
        return symbol.type() == Elf.STT_FUNC && program.object.version() == 0
                || CodeObject.isKernelHeader(symbol)
                || program.symbols.containsKey(symbol.name() + CodeObject.DESCRIPTOR_SUFFIX);
    }

    /** Prints a symbol's binding, visibility and type, once. */
    void declare(Symbol symbol) {
        if (!declared.add(symbol.name())) {
            return;
        }
        String name = Syntax.name(symbol.name());
        if (symbol.binding() != Elf.STB_LOCAL) {
            text.line((symbol.binding() == Elf.STB_WEAK ? ".weak\t" : ".globl\t") + name);
        }
        Symbol descriptor = program.symbols.get(symbol.name() + CodeObject.DESCRIPTOR_SUFFIX);
        int visibility =
                descriptor != null && restated(descriptor) != null ? descriptor.visibility() : symbol.visibility();
        if (visibility != Elf.STV_DEFAULT) {
            text.line(List.of("", ".internal\t", ".hidden\t", ".protected\t").get(visibility) + name);
        }
        switch (symbol.type()) {
            case Elf.STT_FUNC -> text.line(".type\t" + name + ",@function");
            case Elf.STT_OBJECT -> text.line(".type\t" + name + ",@object");
            case Elf.STT_TLS -> text.line(".type\t" + name + ",@tls_object");
            case Elf.STT_AMDGPU_HSA_KERNEL -> text.line(".amdgpu_hsa_kernel " + name);
            default -> {}
        }
    }

    /** Prints the symbols that lie in no section. */
    void declareUnplaced() {
        for (Symbol symbol : program.symbols.values()) {
            String name = Syntax.name(symbol.name());
            if (symbol.type() == Elf.STT_FILE) {
                text.line(".file\t" + Syntax.string(symbol.name()));
            } else if (!symbol.isInSection()) {
                declare(symbol);
                switch (symbol.section()) {
                    case Elf.SHN_ABS -> text.line(".set " + name + ", " + symbol.value());
                    case Elf.SHN_COMMON ->
                        text.line(".comm\t" + name + "," + symbol.size() + ","
                                + Long.numberOfTrailingZeros(symbol.value()));
                    case Elf.SHN_AMDGPU_LDS ->
                        text.line(".amdgpu_lds " + name + ", " + symbol.size() + ", " + symbol.value());
                    default -> {}
                }
                if (symbol.size() != 0 && (symbol.section() == Elf.SHN_ABS || symbol.section() == Elf.SHN_UNDEF)) {
                    text.line(".size\t" + name + ", " + symbol.size());
                }
            }
        }
    }
}
