package dev.wavesmith.codeobject;

import dev.wavesmith.base.Diagnostic;
import dev.wavesmith.base.InputException;
import dev.wavesmith.base.Interruption;
import dev.wavesmith.codeobject.bundle.BundleEditor;
import dev.wavesmith.codeobject.bundle.BundleReader;
import dev.wavesmith.codeobject.bundle.Span;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/**
 * The device code in a file: a HIP executable or library, offload bundles, LLVM offload binaries, a static archive, or
 * one bare code object. Iterating reads one bundle at a time, so a large library needs little memory.
 */
public final class FatBinary implements Iterable<FatBinary.Entry> {
    /** The most that one compressed bundle may expand to. */
    public static final int LARGEST_BUNDLE = 1 << 30;

    /**
     * One image.
     *
     * @param name the file's name, followed by the bundle and id unless it is a bare code object
     * @param bundle which of the file's bundles it is in, from 0
     * @param id what the file calls it, such as {@code hipv4-amdgcn-amd-amdhsa--gfx90a:xnack+}; untrusted
     */
    public record Entry(String name, int bundle, String id, ByteBuffer bytes) {
        /** Whether it is an AMD GPU ELF file, and not host code, bitcode or another vendor's. */
        public boolean isCodeObject() {
            return ElfFile.isElf(bytes)
                    && bytes.limit() >= 20
                    && bytes.get(18) == (byte) Elf.EM_AMDGPU
                    && bytes.get(19) == 0;
        }

        public CodeObject codeObject() {
            return CodeObject.read(name, bytes);
        }

        /** Whether it is a code object for a processor, such as {@code gfx90a}, with any features that follow the name. */
        public boolean isFor(String targetId) {
            if (!isCodeObject()) {
                return false;
            }
            List<String> own = List.of(codeObject().target().targetId().split(":", -1));
            return own.containsAll(List.of(targetId.split(":", -1)));
        }
    }

    private final Span contents;

    private FatBinary(Span contents) {
        this.contents = contents;
    }

    /** Opens a file, mapping it if it is large. Faults in it raise {@link InputException}, here or when iterating. */
    public static FatBinary open(Path file) {
        return open(file.toString(), file);
    }

    /** The same, with another name for messages. */
    public static FatBinary open(String name, Path file) {
        try {
            if (!Files.isRegularFile(file) || Files.size(file) < 1 << 24) {
                return of(name, Files.readAllBytes(file));
            }
            try (FileChannel channel = FileChannel.open(file)) {
                return new FatBinary(Span.map(name, channel));
            }
        } catch (IOException unreadable) {
            Interruption.check();
            String reason = unreadable instanceof NoSuchFileException
                    ? "no such file"
                    : "cannot be read: " + unreadable.getMessage();
            throw new InputException(Diagnostic.error(name, reason));
        }
    }

    public static FatBinary of(String name, byte[] bytes) {
        return new FatBinary(Span.of(name, bytes));
    }

    @Override
    public Iterator<Entry> iterator() {
        return new BundleReader(contents);
    }

    /**
     * A copy of the file with an edited code object in place of the one that has its target and its kernels. A negative
     * bundle stands for any.
     *
     * @throws InputException if there is not just one such, or if the copy cannot be made to work
     */
    public byte[] with(String name, byte[] edited, int bundle) {
        int number = Replacement.find(this, contents.name(), CodeObject.read(name, edited), bundle);
        return BundleEditor.replace(contents, number, edited);
    }

    /**
     * The one code object for a target id and in a bundle; an empty id or a negative bundle stands for any.
     *
     * @throws InputException that lists the choices, if there is none or more than one
     */
    public CodeObject select(String targetId, int bundle) {
        Entry chosen = null;
        int matches = 0;
        List<String> targets = new ArrayList<>();
        for (Entry entry : this) {
            if (entry.isCodeObject()) {
                String own = entry.codeObject().target().targetId();
                if (!targets.contains(own)) {
                    targets.add(own);
                }
                if ((targetId.isEmpty() || entry.isFor(targetId)) && (bundle < 0 || entry.bundle == bundle)) {
                    chosen = entry;
                    matches++;
                }
            }
        }
        if (chosen != null && matches == 1) {
            return chosen.codeObject();
        }
        String choices = targets.isEmpty() ? "" : "; it has " + String.join(", ", targets);
        throw new InputException(Diagnostic.error(
                contents.name(),
                matches == 0
                        ? "no AMD GPU code object matches" + choices
                        : matches + " code objects match; pick one with --target and --bundle" + choices));
    }
}
