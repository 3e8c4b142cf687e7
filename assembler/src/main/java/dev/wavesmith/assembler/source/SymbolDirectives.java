package dev.wavesmith.assembler.source;

import dev.wavesmith.assembler.Section;
import dev.wavesmith.assembler.Symbol;
import dev.wavesmith.assembler.emit.AssemblyException;
import dev.wavesmith.assembler.emit.ObjectEmitter;
import dev.wavesmith.assembler.emit.SectionBuffer;
import dev.wavesmith.assembler.emit.SymbolState;
import dev.wavesmith.codeobject.Elf;
import java.util.ArrayList;
import java.util.List;

/** The directives that declare symbols and give them attributes. */
final class SymbolDirectives {
    private static final int LARGEST_ALIGNMENT_EXPONENT = 24;

    private final Session session;
    private final Cursor in;
    private final ObjectEmitter emitter;

    SymbolDirectives(Session session) {
        this.session = session;
        in = session.in;
        emitter = session.emitter;
    }

    boolean handle(String directive) {
        switch (directive) {
            case ".globl", ".global" -> bind(Symbol.Binding.GLOBAL);
            case ".weak" -> bind(Symbol.Binding.WEAK);
            case ".local" -> bind(Symbol.Binding.LOCAL);
            case ".hidden" -> show(Symbol.Visibility.HIDDEN);
            case ".protected" -> show(Symbol.Visibility.PROTECTED);
            case ".internal" -> show(Symbol.Visibility.INTERNAL);
            case ".weakref" -> weakReference();
            case ".type" -> type();
            case ".size" -> {
                SymbolState symbol = symbolAndComma();
                symbol.size = session.expressions.next();
                symbol.origin = session.input.frozen();
            }
            case ".comm", ".common", ".lcomm" -> common(directive.equals(".lcomm"));
            case ".amdgpu_lds" -> ldsVariable();
            case ".amdgpu_hsa_kernel" -> {
                emitter.symbol(in.name()).type = Elf.STT_AMDGPU_HSA_KERNEL;
                session.symbols.registerCounts.restart();
            }
            case ".addrsig" -> emitter.addressSignificant();
            case ".addrsig_sym" -> emitter.addressSignificant().add(emitter.symbol(in.name()));
            // These say nothing that ELF records: an undefined symbol is external anyway, and nothing is stripped.
            case ".extern", ".no_dead_strip" -> in.rest();
            default -> {
                return false;
            }
        }
        return true;
    }

    private void bind(Symbol.Binding binding) {
        for (SymbolState symbol : symbolList()) {
            symbol.binding = binding;
        }
    }

    private void show(Symbol.Visibility visibility) {
        for (SymbolState symbol : symbolList()) {
            symbol.visibility = visibility;
        }
    }

    private List<SymbolState> symbolList() {
        List<SymbolState> symbols = new ArrayList<>();
        do {
            symbols.add(emitter.symbol(in.name()));
        } while (in.accept(','));
        return symbols;
    }

    private SymbolState symbolAndComma() {
        SymbolState symbol = emitter.symbol(in.name());
        in.expect(',');
        return symbol;
    }

    private void weakReference() {
        SymbolState alias = symbolAndComma();
        SymbolState original = emitter.symbol(in.name());
        emitter.assign(alias, original);
        alias.origin = session.input.frozen();
        alias.temporary = true;
        original.hasWeakReference = true;
    }

    private void type() {
        SymbolState symbol = emitter.symbol(in.name());
        in.accept(',');
        int start = in.start();
        in.at += "@%#".indexOf(in.peek()) >= 0 ? 1 : 0;
        symbol.type = switch (in.name()) {
            case "function", "STT_FUNC" -> Elf.STT_FUNC;
            case "object", "STT_OBJECT", "common", "STT_COMMON" -> Elf.STT_OBJECT;
            case "notype", "STT_NOTYPE" -> symbol.type;
            case "tls_object", "STT_TLS" -> Elf.STT_TLS;
            default -> throw new AssemblyException(start, "expected @function, @object or @notype");
        };
    }

    private void common(boolean local) {
        SymbolState symbol = symbolAndComma();
        long size = session.expressions.nextNumber(0, Long.MAX_VALUE, "the size");
        long alignment = in.accept(',')
                ? 1L << session.expressions.nextNumber(0, LARGEST_ALIGNMENT_EXPONENT, "the alignment's exponent")
                : 1;
        if (!local && symbol.binding != Symbol.Binding.LOCAL) {
            emitter.common(symbol, Elf.SHN_COMMON, size, alignment);
            symbol.binding = symbol.binding != null ? symbol.binding : Symbol.Binding.GLOBAL;
            return;
        }
        SectionBuffer before = emitter.current();
        emitter.section(Section.BSS);
        try {
            emitter.align((int) alignment);
            emitter.label(symbol);
            emitter.zeros(size);
        } finally {
            emitter.switchTo(before);
        }
        symbol.type = Elf.STT_OBJECT;
        emitter.size(symbol, size);
    }

    private void ldsVariable() {
        SymbolState symbol = symbolAndComma();
        long size = session.expressions.nextNumber(0, emitter.target().ldsBytes(), "the size");
        int start = in.start();
        long alignment = in.accept(',') ? session.expressions.nextNumber(1, 1 << 30, "the alignment") : 4;
        if (Long.bitCount(alignment) != 1) {
            throw new AssemblyException(start, "the alignment must be a power of two");
        }
        emitter.common(symbol, Elf.SHN_AMDGPU_LDS, size, alignment);
    }
}
