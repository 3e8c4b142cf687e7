package dev.wavesmith.assembler;

import dev.wavesmith.assembler.dump.CodeListing;
import dev.wavesmith.assembler.dump.Page;
import dev.wavesmith.assembler.dump.Tables;
import dev.wavesmith.assembler.dump.View;
import dev.wavesmith.assembler.restore.SourceRestorer;
import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.isa.Target;
import java.io.OutputStream;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * Prints the parts of a code object as {@code llvm-objdump} does, or turns it back into source. A fault in the file
 * raises {@code InputException}, and one in the stream {@code UncheckedIOException}.
 */
public final class ObjectDump {
    /** What a disassembly shows beyond the instructions of the code sections, or leaves out. */
    public enum Detail {
        ALL_SECTIONS,
        RELOCATIONS,
        LINE_NUMBERS,
        /** The text of the source lines; see {@link #readSourcesWith}. */
        SOURCE,
        BRANCH_LABELS,
        NO_ADDRESSES,
        NO_ENCODINGS,
        /** Runs of zeros, which are otherwise shown as {@code ...}. */
        ZEROS
    }

    private final CodeObject object;
    private final View view;
    private final Page page;
    private final Tables tables;

    /** Prints to a stream, and only the sections with these names unless there are none. */
    public ObjectDump(CodeObject object, Set<String> sections, OutputStream out) {
        this.object = object;
        view = new View(sections);
        page = new Page(out);
        tables = new Tables(object, view, page);
    }

    /** Source that assembles to the same object or, with linking, to the same code object, and that can be edited. */
    public static byte[] toSource(CodeObject object, Target target) {
        return new SourceRestorer(object, target).restore();
    }

    /** Shows C++ symbols as declarations from here on. */
    public void demangle() {
        view.demangles = true;
    }

    /** Leaves out the code, symbols and relocations that lie outside these unsigned addresses. */
    public void limitTo(long startAddress, long stopAddress) {
        view.startAddress = startAddress;
        view.stopAddress = stopAddress;
    }

    /** The reader gives the lines of a file that the debug information names, or none. It is asked once for each. */
    public void readSourcesWith(Function<String, List<String>> reader) {
        view.sources = reader;
    }

    public void title() {
        page.out.text("\n" + object.elf().name() + ":\tfile format elf64-amdgpu\n");
        page.flush();
    }

    public void sectionHeaders() {
        tables.sectionHeaders();
        page.flush();
    }

    public void symbols() {
        tables.symbols();
        page.flush();
    }

    /** The relocations for the linker, or those for the loader. */
    public void relocations(boolean dynamic) {
        tables.relocations(dynamic);
        page.flush();
    }

    public void contents() {
        tables.contents();
        page.flush();
    }

    public void notes() {
        tables.notes();
        page.flush();
    }

    /** Disassembles the code at the symbols with these names, or all of it if there are none. Returns those it found. */
    public Set<String> disassemble(Target target, Set<Detail> details, Set<String> symbols) {
        Set<String> found = new CodeListing(object, target, details, view, page).print(symbols);
        page.flush();
        return found;
    }
}
