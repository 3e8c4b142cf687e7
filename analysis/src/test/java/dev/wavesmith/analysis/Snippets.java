package dev.wavesmith.analysis;

import dev.wavesmith.assembler.Assembler;
import dev.wavesmith.base.ByteSink;
import dev.wavesmith.base.Source;
import dev.wavesmith.codeobject.ElfFile;
import dev.wavesmith.codeobject.Platform;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Target;
import dev.wavesmith.isa.Trait;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Turns assembly text into functions and back. */
final class Snippets {
    private Snippets() {}

    /** A processor's name, and after a comma any attributes. */
    static Target target(String spelling) {
        String[] parts = spelling.split(",", 2);
        return Target.of(parts[0], parts.length > 1 ? parts[1] : "");
    }

    static DecodedFunction decode(Target target, String text) {
        Assembler assembler = new Assembler(target, Platform.of("amdgcn", Platform.DEFAULT_CODE_OBJECT_VERSION));
        ElfFile object = ElfFile.read(
                "snippet", assembler.toObject(Source.of("snippet", text)).bytes());
        byte[] code = object.contents(Objects.requireNonNull(object.section(".text")));
        return new DecodedFunction(
                target,
                new CodeSection(code, Map.of()),
                new DecodedFunction.Extent(0, code.length, code.length),
                false);
    }

    /** The code followed by {@code s_endpgm}. */
    static MachineFunction function(Target target, String text) {
        return decode(target, text + "\ns_endpgm\n").function();
    }

    /** One line for each instruction, without branch offsets. */
    static List<String> listing(MachineFunction function) {
        List<String> lines = new ArrayList<>();
        for (int block = 0; block < function.blockCount(); block++) {
            for (Instruction instruction : function.block(block)) {
                lines.add(text(instruction));
            }
        }
        return lines;
    }

    static String text(Instruction instruction) {
        ByteSink text = new ByteSink();
        instruction.print(text, instruction.opcode().is(Trait.BRANCH) ? "label" : null);
        return text.toString().strip();
    }
}
