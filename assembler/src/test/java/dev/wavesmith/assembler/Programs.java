package dev.wavesmith.assembler;

import dev.wavesmith.base.Source;
import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.codeobject.Elf;
import dev.wavesmith.codeobject.ElfFile;
import dev.wavesmith.codeobject.Platform;
import dev.wavesmith.isa.Target;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Builds and compares objects for the tests. */
final class Programs {
    static final Platform HSA = Platform.of("amdgcn-amd-amdhsa", 6);

    private Programs() {}

    static String sample() {
        try (InputStream in = Programs.class.getResourceAsStream("program.s")) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }

    static Assembly assemble(String processor, String source) {
        return new Assembler(Target.of(processor), HSA).toObject(Source.of("in.s", source));
    }

    static CodeObject object(String processor, String source) {
        return CodeObject.read("in.o", assemble(processor, source).bytes());
    }

    /** The bytes of {@code .text} on gfx900, in hexadecimal. */
    static String text(String source) {
        ElfFile elf = object("gfx900", source).elf();
        return HexFormat.of().formatHex(elf.contents(elf.section(".text")));
    }

    /** What a linker or loader sees of a file, whatever the order of its sections and symbols. */
    static Set<String> meaning(byte[] bytes) {
        ElfFile elf = ElfFile.read("object", bytes);
        Set<String> facts = new TreeSet<>(Set.of("flags " + elf.flags() + " " + elf.abiVersion()));
        List<ElfFile.Symbol> symbols = elf.symbols();
        for (ElfFile.Symbol symbol : symbols) {
            if (symbol.binding() != Elf.STB_LOCAL) {
                String home =
                        symbol.isInSection() ? elf.section(symbol.section()).name() : "" + symbol.section();
                facts.add(List.of(
                                symbol.name(),
                                symbol.binding(),
                                symbol.type(),
                                symbol.visibility(),
                                home,
                                symbol.value(),
                                symbol.size())
                        .toString());
            }
        }
        for (ElfFile.Section section : elf.sections()) {
            if (section.isRelocationTable()) {
                List<ElfFile.Symbol> targets = elf.symbols(elf.section(section.link()));
                for (ElfFile.Relocation relocation : elf.relocations(section)) {
                    String target = targets.get(relocation.symbolIndex()).name();
                    facts.add(
                            List.of(section.name(), relocation.offset(), relocation.type(), target, relocation.addend())
                                    .toString());
                }
            } else if (section.isAllocated()
                    && (section.type() == Elf.SHT_PROGBITS || section.type() == Elf.SHT_NOTE)) {
                String contents = HexFormat.of().formatHex(elf.contents(section));
                facts.add(List.of(section.name(), section.flags(), section.alignment(), section.address(), contents)
                        .toString());
            }
        }
        for (ElfFile.Segment segment : elf.segments()) {
            facts.add(segment.toString());
        }
        return facts;
    }
}
