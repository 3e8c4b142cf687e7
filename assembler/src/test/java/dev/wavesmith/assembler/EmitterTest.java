package dev.wavesmith.assembler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wavesmith.assembler.emit.ObjectEmitter;
import dev.wavesmith.base.Source;
import dev.wavesmith.codeobject.KernelSetting;
import dev.wavesmith.codeobject.KernelSettings;
import dev.wavesmith.codeobject.RelocationType;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.Target;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EmitterTest {
    @ParameterizedTest
    @ValueSource(strings = {"gfx700", "gfx942", "gfx1010", "gfx1100"})
    void theTextAssemblesToTheObject(String processor) {
        Target target = Target.of(processor);
        Source text = new Source("text.s", emit(Emitter.text(target, Programs.HSA), target));
        byte[] assembled = Assembler.forSource(text, "", "", "").toObject(text).bytes();
        assertThat(Programs.meaning(assembled))
                .isEqualTo(Programs.meaning(emit(Emitter.object(target, Programs.HSA, null), target)));
    }

    private static byte[] emit(Emitter out, Target target) {
        Symbol kernel = out.symbol("needs \"quotes\"");
        Symbol table = out.symbol("table");
        Symbol end = out.symbol(".Lend");
        out.binding(kernel, Symbol.Binding.GLOBAL);
        out.type(kernel, Symbol.Type.FUNCTION);
        out.align(256);
        out.label(kernel);
        Instruction move = new Instruction(target.instructions().find("s_mov_b32"))
                .set(Role.DST, Operands.sgpr(0))
                .set(Role.SRC0, Operands.LITERAL);
        out.instruction(move, Expression.relocated(table, RelocationType.REL32_LO, -4));
        out.instruction(new Instruction(target.instructions().find("s_branch")), end);
        out.inlineAssembly("s_nop 1\ns_branch .Lend");
        out.label(end);
        out.endSymbol(kernel);
        out.kernelDescriptor(
                kernel,
                new KernelSettings(target)
                        .set(KernelSetting.NEXT_FREE_VGPR, 4)
                        .set(KernelSetting.NEXT_FREE_SGPR, 1)
                        .setWhereSupported(KernelSetting.ACCUM_OFFSET, 4));
        out.endOfCode();
        out.section(Section.RELRO_DATA);
        out.label(table);
        out.value(Expression.plus(kernel, 8), 8);
        out.bytes(new byte[] {1, -1});
        out.zeros(3);
        return out.finish();
    }

    @Test
    void fragmentsOfInlineAssemblyShareTheirMacros() {
        Emitter out = new ObjectEmitter(Target.of("gfx900"), Programs.HSA);
        out.inlineAssembly(".macro pause\ns_nop \\@\n.endm");
        out.inlineAssembly("pause");
        out.inlineAssembly("pause");
        assertThat(Programs.meaning(out.finish()))
                .isEqualTo(Programs.meaning(
                        Programs.assemble("gfx900", "s_nop 0\ns_nop 1").bytes()));
    }
}
