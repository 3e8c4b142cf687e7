package dev.wavesmith.assembler;

import dev.wavesmith.assembler.emit.ObjectEmitter;
import dev.wavesmith.assembler.emit.Origin;
import dev.wavesmith.assembler.emit.TextEmitter;
import dev.wavesmith.assembler.source.DeclaredTarget;
import dev.wavesmith.assembler.source.Listing;
import dev.wavesmith.assembler.source.PreprocessorLines;
import dev.wavesmith.assembler.source.SearchPath;
import dev.wavesmith.assembler.source.SourceAssembler;
import dev.wavesmith.base.Diagnostic;
import dev.wavesmith.base.InputException;
import dev.wavesmith.base.Source;
import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.codeobject.Linker;
import dev.wavesmith.codeobject.Platform;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Target;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Assembles sources for one target. Faults in a source are not thrown but collected in the {@link Assembly}. */
public final class Assembler {
    private static final String DEFAULT_TRIPLE = "amdgcn-amd-amdhsa";

    private final Target target;
    private Platform platform;
    private final List<Path> includeDirectories = new ArrayList<>();
    private final Map<String, Long> definitions = new LinkedHashMap<>();
    private Path workingDirectory = Path.of("");
    private boolean keepsPositions;
    private boolean describesSource;
    private boolean isPlain;
    private boolean readsFiles = true;

    public Assembler(Target target, Platform platform) {
        this.target = target;
        this.platform = platform;
    }

    /**
     * An assembler for {@code -triple}, {@code -mcpu} and {@code -mattr}. An empty triple or processor is taken from the
     * source's {@code .amdgcn_target}; with the processor comes the wave size of its first kernel.
     *
     * @throws IllegalArgumentException with a message for the user, if they name no target
     */
    public static Assembler forSource(Source source, String triple, String processor, String attributes) {
        DeclaredTarget declared = triple.isEmpty() || processor.isEmpty() ? DeclaredTarget.find(source) : null;
        Target target =
                Target.of(processor.isEmpty() && declared != null ? declared.targetId() : processor, attributes);
        if (processor.isEmpty()
                && !attributes.contains("wavefrontsize")
                && target.has(Feature.WAVE32)
                && DeclaredTarget.declaresWave64(source)) {
            target = target.with("+wavefrontsize64");
        }
        String chosen = !triple.isEmpty() ? triple : declared != null ? declared.triple() : DEFAULT_TRIPLE;
        return new Assembler(target, Platform.of(chosen, Platform.DEFAULT_CODE_OBJECT_VERSION));
    }

    public Target target() {
        return target;
    }

    /** Sets the version to write unless the source names one. */
    public Assembler codeObjectVersion(int version) {
        platform = platform.withCodeObjectVersion(version);
        return this;
    }

    /** Adds a directory to search for {@code .include} and {@code .incbin}. */
    public Assembler includeDirectory(Path directory) {
        includeDirectories.add(directory);
        return this;
    }

    /** Sets where the relative names of included files, and of their directories, start. */
    public Assembler workingDirectory(Path directory) {
        workingDirectory = directory;
        return this;
    }

    /** Makes {@code .include} and {@code .incbin} errors, for a source that is not trusted to read files. */
    public Assembler withoutFiles() {
        readsFiles = false;
        return this;
    }

    /** Takes every line that starts with {@code #} as a comment, even in a {@code .S} file. */
    public Assembler plain() {
        isPlain = true;
        return this;
    }

    /** Defines a symbol ahead of the source. */
    public Assembler define(String name, long value) {
        definitions.put(name, value);
        return this;
    }

    /** Remembers where each instruction came from, for {@link Assembly#positions}. */
    public Assembler keepPositions() {
        keepsPositions = true;
        return this;
    }

    /** Gives objects the source's lines as debug information, unless it has {@code .file} numbers of its own. */
    public Assembler debugInformation() {
        describesSource = true;
        return this;
    }

    /** A relocatable object. */
    public Assembly toObject(Source source) {
        return assemble(source, null, false);
    }

    /** A linked, loadable code object. */
    public Assembly toCodeObject(Source source) {
        return assemble(source, null, true);
    }

    /** Assembly again, with macros expanded and instructions in their canonical form. */
    public Assembly toText(Source source, boolean showEncoding) {
        TextEmitter text = new TextEmitter(target, platform);
        return assemble(source, new Listing(text, showEncoding), false);
    }

    /** The instructions that a text of bytes such as {@code 0x00,0x00,0x81,0xbf} encodes; other bytes draw a warning. */
    public Assembly disassemble(Source bytes, boolean showEncoding) {
        return new ByteListDisassembler(bytes, target, platform, showEncoding).run();
    }

    /**
     * Hands over each instruction's text as macros, conditions and repetitions make it, with numbers for its registers,
     * and the lines of the source that led to it. Nothing is assembled, and faults are passed over.
     */
    public void expand(Source source, BiConsumer<String, Supplier<List<Integer>>> instructions) {
        SourceAssembler reader = reader(source, null);
        reader.expandInstructions((text, place) -> instructions.accept(text, () -> place.linesIn(source.name())));
        reader.read();
    }

    private SourceAssembler reader(Source source, @Nullable Listing listing) {
        ObjectEmitter emitter = new ObjectEmitter(target, platform);
        emitter.setOrigin(new WholeFile(source.name()));
        SourceAssembler reader = new SourceAssembler(source, emitter, listing);
        if (readsFiles) {
            reader.allowFiles(new SearchPath(workingDirectory, includeDirectories));
        }
        for (Map.Entry<String, Long> definition : definitions.entrySet()) {
            reader.define(definition.getKey(), definition.getValue());
        }
        return reader;
    }

    private Assembly assemble(Source source, @Nullable Listing listing, boolean link) {
        Optional<Diagnostic> directive = isPlain ? Optional.empty() : PreprocessorLines.find(source);
        if (directive.isPresent()) {
            return new Assembly(new byte[0], List.of(directive.get()), true, "", List.of());
        }
        SourceAssembler reader = reader(source, listing);
        List<SourceAssembler.Located> instructions = keepsPositions ? reader.locateInstructions() : List.of();
        if (describesSource) {
            reader.describeSource();
        }
        reader.read();
        byte[] object = reader.finish(listing == null);
        List<Diagnostic> diagnostics = new ArrayList<>(reader.diagnostics());
        if (link && object != null) {
            try {
                object = Linker.link(List.of(CodeObject.read(source.name(), object)));
            } catch (InputException unlinkable) {
                diagnostics.addAll(unlinkable.diagnostics());
                object = null;
            }
        }
        byte[] output = listing != null ? listing.toBytes() : object != null ? object : new byte[0];
        return new Assembly(
                output,
                diagnostics,
                reader.failed() || listing == null && object == null,
                reader.printed(),
                instructions);
    }

    private record WholeFile(String name) implements Origin {
        @Override
        public List<Diagnostic> error(String message) {
            return List.of(Diagnostic.error(name, message));
        }
    }
}
