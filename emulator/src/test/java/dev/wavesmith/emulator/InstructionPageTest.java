package dev.wavesmith.emulator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wavesmith.emulator.dispatch.Semantics;
import dev.wavesmith.emulator.machine.Fault;
import dev.wavesmith.emulator.machine.Settings;
import dev.wavesmith.emulator.numeric.Mode;
import dev.wavesmith.isa.Field;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.Target;
import dev.wavesmith.isa.Trait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** Keeps {@code docs/run-instructions.md} true. With UPDATE_DOCS set in the environment, it rewrites the page. */
class InstructionPageTest {
    private static final Path PAGE = Path.of("..", "docs", "run-instructions.md");
    private static final int LINE_WIDTH = 120;
    private static final List<String> PROCESSORS = List.of(
            "gfx600", "gfx700", "gfx803", "gfx900", "gfx906", "gfx908", "gfx90a", "gfx942", "gfx950", "gfx1010",
            "gfx1030", "gfx1100", "gfx1150", "gfx1200", "gfx1250", "gfx1251");

    private static final String HEAD = """
            # Instructions in the emulator

            Every instruction from gfx600 to gfx1251, by how [`run`](run.md) treats it. An instruction is listed once, under its
            gfx11 name if it has one, and otherwise under its newest; all its encodings are treated alike. A test makes this page
            from the emulator itself:

                UPDATE_DOCS=1 mvn -q -Dquick test -pl emulator -am -Dtest=InstructionPageTest -Dsurefire.failIfNoSpecifiedTests=false
            """;

    private enum Treatment {
        APPROXIMATE("Approximate", """
                The manuals give an error bound, or leave the order and precision of a sum or the use of random bits open. The result
                is a right one, but its last bits may not be the hardware's. The clocks count instructions."""),
        PARTLY_REFUSED("Refused in some forms", """
                These run for the registers, messages and barriers that a compute kernel uses. Any other operand ends the run with a
                message that names it. So does `gds` or `tfe` on any instruction, and DPP, SDWA or a modifier on an indexed move.
                Named barriers and transposing global loads run only on gfx1250 and gfx1251."""),
        REFUSED("Refused", """
                Reaching one ends the run with its name and address, and exit status 2. All `image_` instructions are refused too."""),
        EXACT("Exact", """
                These give the result that the manuals define, except that the sign and payload of a NaN may differ. Waits, hints and
                cache controls have no effect on results; `--check` follows the waits.""");

        final String title;
        final String explanation;

        Treatment(String title, String explanation) {
            this.title = title;
            this.explanation = explanation;
        }

        /** For an instruction that two processors treat differently. */
        Treatment with(Treatment other) {
            if (this != other && (this == REFUSED || other == REFUSED)) {
                return PARTLY_REFUSED;
            }
            return compareTo(other) < 0 ? this : other;
        }
    }

    @Test
    void thePageIsCurrent() throws IOException {
        Map<String, Treatment> treatments = new TreeMap<>();
        for (String processor : PROCESSORS) {
            Target target = Target.of(processor);
            for (int id = 0; id < target.instructions().size(); id++) {
                Opcode opcode = target.instructions().opcode(id);
                Treatment treatment = opcode.key().text().startsWith("image_") ? null : treatment(opcode, target);
                if (treatment != null && opcode.encoding() == opcode.encoding().base()) {
                    treatments.merge(opcode.key().text(), treatment, Treatment::with);
                }
            }
        }
        String page = render(treatments);
        if (System.getenv("UPDATE_DOCS") != null) {
            Files.writeString(PAGE, page);
        }
        assertThat(Files.readString(PAGE)).isEqualTo(page);
    }

    private static Treatment treatment(Opcode opcode, Target target) {
        String key = opcode.key().text();
        if (key.matches("s_(getreg|setreg|sendmsg(_rtn.*)?$|barrier_(signal|wait)).*")) {
            return Treatment.PARTLY_REFUSED;
        }
        try {
            Semantics.bind(sample(opcode), new Settings(target, Mode.DEFAULT, 0));
        } catch (Fault refusal) {
            return Treatment.REFUSED;
        }
        boolean sumsFloats =
                (opcode.is(Trait.DOT) || opcode.is(Trait.MATRIX)) && key.matches("v_[a-z0-9]+_(scale_)?b?f\\d+_.*");
        boolean approximates = key.matches(
                "v_(s_)?(rcp|rsq|sqrt|exp|log|sin|cos|tanh)_.*|s_mem(real)?time|s_get_shader_cycles_u64|v_cvt_.*sr_.*");
        return sumsFloats || approximates ? Treatment.APPROXIMATE : Treatment.EXACT;
    }

    static Instruction sample(Opcode opcode) {
        Instruction instruction = new Instruction(opcode);
        for (Field field : opcode.operands()) {
            for (int operand : new int[] {Operands.vgpr(8), Operands.agpr(8), Operands.sgpr(8), Operands.ZERO}) {
                if (instruction.get(field.role()) == Operands.OFF
                        && !opcode.isTied(field.role())
                        && field.accepts(operand)) {
                    instruction.set(
                            field.role(),
                            operand == Operands.vgpr(8) && field.role() == Role.ADDR ? Operands.vgpr(0) : operand);
                }
            }
        }
        return instruction;
    }

    private static String render(Map<String, Treatment> treatments) {
        StringBuilder page = new StringBuilder(HEAD);
        for (Treatment treatment : Treatment.values()) {
            List<String> keys = treatments.keySet().stream()
                    .filter(key -> treatments.get(key) == treatment)
                    .toList();
            page.append("\n## %s (%d)\n\n%s\n\n   ".formatted(treatment.title, keys.size(), treatment.explanation));
            for (String key : keys) {
                boolean fits = page.length() - page.lastIndexOf("\n") + key.length() <= LINE_WIDTH;
                page.append(fits ? " " : "\n    ").append(key);
            }
            page.append('\n');
        }
        return page.toString();
    }
}
