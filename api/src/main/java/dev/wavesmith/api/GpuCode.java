package dev.wavesmith.api;

import dev.wavesmith.base.Interruption;
import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.codeobject.FatBinary;
import dev.wavesmith.codeobject.KernelResources;
import dev.wavesmith.codeobject.Linker;
import dev.wavesmith.codeobject.OffloadBundle;
import dev.wavesmith.isa.Target;
import dev.wavesmith.lint.CodeInput;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An AMD GPU ELF file: a linked code object, or a relocatable object. Its parts are read when they are needed, so any
 * method that takes it may find it malformed and throw {@link WavesmithException}.
 */
public final class GpuCode {
    /** The oldest header that gives the bundle's length, which runtimes need. */
    private static final int COMPRESSED_BUNDLE_VERSION = 2;

    private final String name;
    private final byte[] bytes;
    private final GpuTarget target;
    /** What it was compiled from, which knows the types of its kernels' parameters. */
    private final @Nullable Input ir;

    GpuCode(String name, byte[] bytes, GpuTarget target) {
        this(name, bytes, target, null);
    }

    GpuCode(String name, byte[] bytes, GpuTarget target, @Nullable Input ir) {
        this.ir = ir;
        this.name = name;
        this.bytes = bytes;
        this.target = target;
    }

    private static GpuCode of(String name, byte[] bytes) {
        return new GpuCode(
                name, bytes, new GpuTarget(CodeObject.read(name, bytes).target()));
    }

    /** Reads one bare code object or relocatable object. */
    public static GpuCode read(Input file) {
        return Calls.here(() -> of(file.name(), file.bytes()));
    }

    /**
     * Lists the code objects in a HIP executable or library, in offload bundles, compressed or not, or in a bare code
     * object. Host code and bitcode are left out. The stream reads one bundle at a time, so a large library needs little
     * memory; it need not be closed.
     *
     * @throws WavesmithException here or from the stream, if the file is malformed or cannot be read
     */
    public static Stream<GpuCode> inFatBinary(Path file) {
        Interruption.check();
        return codeIn(() -> FatBinary.open(file));
    }

    /** Lists the code objects in a fat binary that is in memory, as {@link #inFatBinary(Path)} does. */
    public static Stream<GpuCode> inFatBinary(Input file) {
        Interruption.check();
        return codeIn(() -> FatBinary.of(file.name(), file.bytes()));
    }

    private static Stream<GpuCode> codeIn(Supplier<FatBinary> binary) {
        Iterator<FatBinary.Entry> entries = Calls.here(() -> binary.get().iterator());
        return Stream.iterate(next(entries), Optional::isPresent, previous -> next(entries))
                .map(Optional::orElseThrow);
    }

    private static Optional<GpuCode> next(Iterator<FatBinary.Entry> entries) {
        return Calls.here(() -> {
            while (entries.hasNext()) {
                Interruption.check();
                FatBinary.Entry entry = entries.next();
                if (entry.isCodeObject()) {
                    byte[] contents = new byte[entry.bytes().limit()];
                    entry.bytes().get(0, contents);
                    return Optional.of(of(entry.name(), contents));
                }
            }
            return Optional.empty();
        });
    }

    /**
     * Links relocatable objects into a code object, which takes the name of the first.
     *
     * @throws IllegalArgumentException if there are none
     * @throws WavesmithException if they do not fit together
     */
    public static GpuCode link(List<GpuCode> objects) {
        List<GpuCode> all = List.copyOf(objects);
        if (all.isEmpty()) {
            throw new IllegalArgumentException("there is nothing to link");
        }
        GpuCode first = all.get(0);
        return Calls.onDeepStack(first.name, () -> {
            byte[] linked = Linker.link(all.stream().map(GpuCode::object).toList());
            Target target = CodeObject.read(first.name, linked).target();
            return new GpuCode(first.name, linked, new GpuTarget(target).withWaveSize(first.target.waveSize()));
        });
    }

    /**
     * Packs linked code objects for different targets into an offload bundle, from which {@code hipModuleLoadData} picks.
     *
     * @throws IllegalArgumentException if there are none, one is not linked or older than version 4, or two have the same target id
     */
    public static byte[] bundle(List<GpuCode> objects) {
        Interruption.check();
        if (objects.isEmpty()) {
            throw new IllegalArgumentException("there is nothing to bundle");
        }
        List<OffloadBundle.Image> images = new ArrayList<>(List.of(OffloadBundle.Image.HOST));
        Set<String> targets = new HashSet<>();
        for (GpuCode code : objects) {
            if (!code.isLinked() || Calls.here(() -> code.object().version()) < 4) {
                throw new IllegalArgumentException(code + " is not a linked code object of version 4 or later");
            }
            String id = Calls.here(() -> code.object().target().targetId());
            if (!targets.add(id)) {
                throw new IllegalArgumentException("two code objects are for " + id);
            }
            images.add(OffloadBundle.Image.forHip(id, code.bytes));
        }
        return OffloadBundle.write(images, OffloadBundle.HIP_ALIGNMENT);
    }

    /** Makes a {@link #bundle} that is compressed with zlib. */
    public static byte[] compressedBundle(List<GpuCode> objects) {
        return OffloadBundle.compress(bundle(objects), COMPRESSED_BUNDLE_VERSION);
    }

    /** Returns the name in diagnostics. In a fat binary it is the file's, followed by the bundle and the entry's id. */
    public String name() {
        return name;
    }

    /** Returns the ELF file. */
    public byte[] bytes() {
        return bytes.clone();
    }

    /** Returns what it was built for. Where only the file can tell, the wave size is that of its first kernel. */
    public GpuTarget target() {
        return target;
    }

    /** Returns whether a runtime can load it as it is; false for a relocatable object. */
    public boolean isLinked() {
        return Calls.here(() -> object().isLinked());
    }

    /** Reads the description of each kernel. */
    public List<KernelInfo> kernels() {
        return Calls.here(() -> {
            Target processor = target.target();
            return object().kernels().stream()
                    .map(kernel -> new KernelInfo(kernel.name(), KernelResources.of(kernel, processor)))
                    .toList();
        });
    }

    @Nullable
    Input ir() {
        return ir;
    }

    /** A reader for one thread. */
    CodeObject object() {
        return CodeObject.read(name, bytes);
    }

    CodeInput forAnalysis() {
        return new CodeInput(object(), target.target(), null);
    }

    /** Returns the name and the target. */
    @Override
    public String toString() {
        return name + " for " + target;
    }
}
