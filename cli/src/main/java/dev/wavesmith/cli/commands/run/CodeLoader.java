package dev.wavesmith.cli.commands.run;

import dev.wavesmith.assembler.Assembler;
import dev.wavesmith.assembler.Assembly;
import dev.wavesmith.base.Diagnostic;
import dev.wavesmith.base.Source;
import dev.wavesmith.cli.frame.Arguments;
import dev.wavesmith.cli.frame.CommandException;
import dev.wavesmith.cli.frame.Context;
import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.codeobject.ElfFile;
import dev.wavesmith.codeobject.Linker;
import dev.wavesmith.compiler.IrCompiler;
import dev.wavesmith.compiler.OutputKind;
import dev.wavesmith.compiler.TargetRequest;
import dev.wavesmith.emulator.Finding;
import java.util.List;

/** Turns the input of {@code run}, whatever it is, into a linked code object. */
public final class CodeLoader {
    private static final String TRIPLE = "amdgcn-amd-amdhsa";

    private final Source source;
    private final String processor;
    private final String attributes;
    private final Context context;
    private final CodeObject object;
    private List<Assembly.Position> positions = List.of();

    public CodeLoader(Arguments arguments, Context context) {
        this.context = context;
        this.source = context.read(arguments.input());
        this.processor = arguments.value("mcpu", "");
        this.attributes = String.join(",", arguments.values("mattr"));
        CodeObject built = CodeObject.read(source.name(), build());
        this.object = built.isLinked() ? built : CodeObject.read(source.name(), Linker.link(List.of(built)));
    }

    public CodeObject object() {
        return object;
    }

    /** The bytes of an ELF file. Each kind of source has its case here. */
    private byte[] build() {
        String name = source.name();
        if (name.endsWith(".ll") || name.endsWith(".bc")) {
            return IrCompiler.compile(source, new TargetRequest("", processor, attributes), OutputKind.CODE_OBJECT);
        }
        return name.endsWith(".s") ? assemble() : source.bytes();
    }

    private byte[] assemble() {
        Assembler assembler;
        try {
            assembler = Assembler.forSource(source, TRIPLE, processor, attributes);
        } catch (IllegalArgumentException noTarget) {
            throw new CommandException(String.valueOf(noTarget.getMessage()));
        }
        Assembly assembly = assembler.keepPositions().toCodeObject(source);
        byte[] bytes = assembly.bytes();
        context.report(assembly.diagnostics());
        positions = assembly.positions();
        return bytes;
    }

    /** Where a message about an instruction starts: its line in the line tables or in the assembly, or else the file. */
    String origin(Finding.Site site) {
        if (!site.sourceLine().isEmpty()) {
            return site.sourceLine();
        }
        for (Assembly.Position position : positions) {
            ElfFile.Section section = object.elf().section(position.section());
            if (section != null && section.address() + position.offset() == site.address()) {
                Diagnostic place = source.diagnostic(Diagnostic.Severity.ERROR, position.sourceOffset(), "");
                return place.file() + ":" + place.line() + ":" + place.column();
            }
        }
        return name();
    }

    String name() {
        return source.name();
    }
}
