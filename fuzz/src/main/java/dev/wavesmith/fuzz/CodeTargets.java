package dev.wavesmith.fuzz;

import dev.wavesmith.assembler.Assembler;
import dev.wavesmith.base.ByteSink;
import dev.wavesmith.base.Source;
import dev.wavesmith.codeobject.Platform;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Target;
import java.util.Arrays;
import java.util.List;

/** Assembly and machine code. An input's first byte picks the processor. */
final class CodeTargets {
    static final List<Target> TARGETS = List.of(
            Target.of("gfx600"),
            Target.of("gfx704"),
            Target.of("gfx803"),
            Target.of("gfx900"),
            Target.of("gfx90a"),
            Target.of("gfx942"),
            Target.of("gfx950"),
            Target.of("gfx1010"),
            Target.of("gfx1030", "+wavefrontsize64"),
            Target.of("gfx1100"),
            Target.of("gfx1150", "+real-true16"),
            Target.of("gfx1200"),
            Target.of("gfx1250"));

    private static final List<String> TRIPLES = List.of("amdgcn-amd-amdhsa", "amdgcn-amd-amdpal", "amdgcn");

    private CodeTargets() {}

    static Assembler assembler(int choice) {
        String triple = TRIPLES.get(choice / TARGETS.size() % TRIPLES.size());
        return new Assembler(
                        TARGETS.get(choice % TARGETS.size()), Platform.of(triple, Platform.DEFAULT_CODE_OBJECT_VERSION))
                .withoutFiles();
    }

    static void assembly(byte[] input) {
        if (input.length > 0) {
            Source source = Source.ofText("input.s", Arrays.copyOfRange(input, 1, input.length));
            Assembler assembler = assembler(input[0] & 0xff);
            assembler.toText(source, true);
            (input[0] < 0 ? assembler.debugInformation() : assembler)
                    .toCodeObject(source)
                    .bytes();
        }
    }

    static void machineCode(byte[] input) {
        if (input.length == 0) {
            return;
        }
        Target target = TARGETS.get((input[0] & 0xff) % TARGETS.size());
        ByteSink text = new ByteSink();
        ByteSink byteList = new ByteSink();
        for (int at = 1; at < input.length; at++) {
            byteList.text("0x").hex(input[at] & 0xff, 2).put8(',');
        }
        for (int at = 1; at < input.length; at += 4) {
            Instruction instruction = target.instructions().decode(input, at, input.length);
            if (instruction != null) {
                instruction.printDisassembly(text, null);
                text.put8('\n');
                instruction.check();
                instruction.encode(new ByteSink());
            }
        }
        Assembler assembler = assembler(input[0] & 0xff);
        assembler.disassemble(new Source("input.txt", byteList.toArray()), true);
        assembler.toObject(new Source("printed.s", text.toArray()));
    }
}
