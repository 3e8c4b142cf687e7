package dev.wavesmith.cli.commands.run;

import dev.wavesmith.assembler.Assembler;
import dev.wavesmith.assembler.Assembly;
import dev.wavesmith.base.Diagnostic;
import dev.wavesmith.base.InputException;
import dev.wavesmith.base.Source;
import dev.wavesmith.cli.commands.objects.CodeObjectChoice;
import dev.wavesmith.cli.frame.Arguments;
import dev.wavesmith.cli.frame.CommandException;
import dev.wavesmith.cli.frame.Context;
import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.codeobject.ElfFile;
import dev.wavesmith.codeobject.KernelDescriptor;
import dev.wavesmith.codeobject.LineTable;
import dev.wavesmith.codeobject.Linker;
import dev.wavesmith.compiler.CompileOptions;
import dev.wavesmith.compiler.IrCompiler;
import dev.wavesmith.compiler.OutputKind;
import dev.wavesmith.compiler.TargetRequest;
import dev.wavesmith.emulator.Finding;
import dev.wavesmith.emulator.Guard;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrReader;
import dev.wavesmith.ir.IrType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns the input of {@code run}, whatever it is, into a linked code object. */
public final class CodeLoader {
    private static final String TRIPLE = "amdgcn-amd-amdhsa";

    private final String name;
    private final String processor;
    private final String attributes;
    private final Context context;
    private final CodeObject object;
    private Guards guards = new Guards();
    private boolean lacksGuards;
    private @Nullable Source irSource;
    private @Nullable Source assemblySource;
    private List<Assembly.Position> positions = List.of();
    private final Map<Long, Integer> sourceOffsets = new HashMap<>();

    public CodeLoader(Arguments arguments, Context context) {
        this(arguments.input(), arguments, context);
    }

    public CodeLoader(String name, Arguments arguments, Context context) {
        this.context = context;
        this.name = name;
        this.processor = arguments.value("mcpu", "");
        this.attributes = String.join(",", arguments.values("mattr"));
        CodeObject built = build(arguments);
        this.object = built.isLinked() ? built : CodeObject.read(name, Linker.link(List.of(built)));
        for (Assembly.Position position : positions) {
            ElfFile.Section section = object.elf().section(position.section());
            if (section != null) {
                sourceOffsets.putIfAbsent(section.address() + position.offset(), position.sourceOffset());
            }
        }
    }

    public CodeObject object() {
        return object;
    }

    /** Refuses a -mcpu or -mattr that code which was built elsewhere contradicts. */
    public void checkTarget(CodeObject.Kernel kernel) {
        if (irSource == null && assemblySource == null) {
            TargetAgreement.require(name, object.target(), kernel.descriptor(), processor, attributes, context);
        }
    }

    /** The types that the IR gives a kernel's parameters; none for other input. */
    public List<IrType> parameterTypes(CodeObject.Kernel kernel) {
        List<IrType> types = new ArrayList<>();
        if (irSource != null && IrReader.read(irSource).find(kernel.name()) instanceof IrFunction function) {
            for (int i = 0; i < function.argumentCount(); i++) {
                types.add(function.argument(i).type());
            }
        }
        return types;
    }

    /** Each kind of source has its case here. */
    private CodeObject build(Arguments arguments) {
        if (name.endsWith(".ll") || name.endsWith(".bc")) {
            TargetRequest target = new TargetRequest("", processor, attributes);
            List<Source> libraries = context.readAll(arguments.values("link"));
            CompileOptions options = CompileOptions.of(target, OutputKind.CODE_OBJECT)
                    .withLibraries(libraries)
                    .withWarnings(context::report)
                    .withIncludeDirectory(context.path(""))
                    .withOptimization(arguments.flag("optimize"));
            irSource = context.read(name);
            CodeObject guarded = arguments.flag("check") ? compileGuarded(irSource, options, arguments) : null;
            return guarded != null ? guarded : CodeObject.read(name, IrCompiler.compile(irSource, options));
        }
        if (arguments.has("link") || arguments.flag("optimize")) {
            throw new CommandException("--link and --optimize are for IR, which " + name + " is not");
        }
        return name.endsWith(".s") || name.endsWith(".S")
                ? CodeObject.read(name, assemble(context.read(name)))
                : choose(arguments);
    }

    /** Null if the gaps after the variables do not fit in LDS. */
    private @Nullable CodeObject compileGuarded(Source source, CompileOptions options, Arguments arguments) {
        Guards gaps = new Guards();
        CodeObject built = null;
        try {
            built = CodeObject.read(name, IrCompiler.compile(source, options.withObserver(gaps)));
        } catch (InputException refusal) {
            // If the gaps are not the cause, the build without them fails too.
            if (!gaps.takeLds()) {
                throw refusal;
            }
        }
        if (built == null || (gaps.takeLds() && !hasRoom(built, ArgumentParser.dynamicLdsBytes(arguments)))) {
            lacksGuards = true;
            return null;
        }
        guards = gaps;
        return built;
    }

    private static boolean hasRoom(CodeObject built, long dynamicBytes) {
        return built.kernels().stream()
                .allMatch(kernel ->
                        kernel.descriptor().get(KernelDescriptor.Field.GROUP_SEGMENT_FIXED_SIZE) + dynamicBytes
                                <= built.target().ldsBytes());
    }

    /** The gaps after the variables that a kernel sees. Warns if there was no room for them. */
    public List<Guard> guards(CodeObject.Kernel kernel) {
        if (lacksGuards) {
            context.err()
                    .println(
                            name
                                    + ": warning: LDS has no room for gaps between the variables, so an overflow from one into the next may go unseen");
        }
        return guards.of(object, kernel);
    }

    /** A library has a bundle for each source file, so the kernel's name narrows the choice too. */
    private CodeObject choose(Arguments arguments) {
        CodeObjectChoice choice = new CodeObjectChoice(arguments, context);
        List<CodeObject> candidates = new ArrayList<>();
        choice.each(name, candidates::add);
        if (!processor.isEmpty()
                && candidates.stream().anyMatch(candidate -> TargetAgreement.suits(candidate.target(), processor))) {
            candidates.removeIf(candidate -> !TargetAgreement.suits(candidate.target(), processor));
        }
        if (candidates.size() > 1) {
            String wanted = arguments.value("kernel", "");
            candidates.removeIf(candidate -> candidate.kernels().stream()
                    .noneMatch(kernel -> kernel.name().contains(wanted)));
        }
        if (candidates.isEmpty()) {
            throw new CommandException("no code object of " + name + " has such a kernel");
        }
        return candidates.size() == 1 ? candidates.get(0) : choice.one(name);
    }

    private byte[] assemble(Source source) {
        Assembler assembler;
        try {
            assembler = Assembler.forSource(source, TRIPLE, processor, attributes);
        } catch (IllegalArgumentException noTarget) {
            throw new CommandException(String.valueOf(noTarget.getMessage()));
        }
        Assembly assembly =
                assembler.workingDirectory(context.path("")).keepPositions().toCodeObject(source);
        byte[] bytes = assembly.bytes();
        context.report(assembly.diagnostics());
        assemblySource = source;
        positions = assembly.positions();
        return bytes;
    }

    /** Where a message about an instruction starts: its line in the line tables or in the assembly, or else the file. */
    String origin(Finding.Site site) {
        if (!site.sourceLine().isEmpty()) {
            return site.sourceLine();
        }
        LineTable.Line line = assemblyLine(site.address());
        return line == null ? name() : line.file() + ":" + line.number() + ":" + line.column();
    }

    /** The statement that gave an instruction, if the input is assembly. */
    public LineTable.@Nullable Line assemblyLine(long address) {
        Integer offset = sourceOffsets.get(address);
        if (assemblySource == null || offset == null) {
            return null;
        }
        Diagnostic place = assemblySource.diagnostic(Diagnostic.Severity.NOTE, offset, "");
        return new LineTable.Line("", place.file(), place.line(), place.column());
    }

    public String name() {
        return name;
    }
}
