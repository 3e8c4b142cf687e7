package dev.wavesmith.fuzz;

import static dev.wavesmith.fuzz.Parser.attempt;

import dev.wavesmith.assembler.ObjectDump;
import dev.wavesmith.assembler.ObjectDump.Detail;
import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.codeobject.FatBinary;
import dev.wavesmith.codeobject.KernelResources;
import dev.wavesmith.codeobject.Linker;
import java.io.OutputStream;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** ELF files and what holds them. They are read lazily, so each use is tried, even after another was refused. */
final class ObjectTargets {
    private ObjectTargets() {}

    static void elf(byte[] input) {
        CodeObject object = CodeObject.read("input.o", input);
        ObjectDump dump = new ObjectDump(object, Set.of(), OutputStream.nullOutputStream());
        dump.demangle();
        attempt(dump::sectionHeaders);
        attempt(dump::symbols);
        attempt(dump::contents);
        attempt(dump::notes);
        attempt(() -> dump.relocations(false));
        attempt(() -> dump.relocations(true));
        attempt(() -> object.kernels().forEach(kernel -> KernelResources.of(kernel, object.target())));
        attempt(() -> object.load(1L << 32));
        attempt(() -> Linker.link(List.of(object)));
        attempt(() -> ObjectDump.toSource(object, object.target()));
        attempt(() -> dump.disassemble(object.target(), EnumSet.allOf(Detail.class), Set.of()));
        dump.disassemble(object.target(), Set.of(), Set.of());
    }

    static void bundle(byte[] input) {
        FatBinary binary = FatBinary.of("input", input);
        attempt(() -> binary.select("gfx1100", -1).kernels());
        for (FatBinary.Entry entry : binary) {
            attempt(() -> entry.isFor("gfx90a:xnack+"));
            if (entry.isCodeObject() && entry.bundle() == 0) {
                byte[] larger = new byte[entry.bytes().limit() + 5000];
                entry.bytes().get(0, larger, 0, entry.bytes().limit());
                attempt(() -> binary.with("larger", larger, 0));
            }
        }
    }
}
