package dev.wavesmith.assembler.instruction;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every opcode of every processor survives encoding and decoding, and printing and parsing. */
class RoundTripTest {
    static Stream<Target> targets() {
        return Stream.concat(
                Target.processors().stream().map(Target::of),
                Stream.of(
                        Target.of("gfx1030", "+wavefrontsize64"),
                        Target.of("gfx1100", "+wavefrontsize64,-real-true16"),
                        Target.of("gfx1200", "+wavefrontsize64,+real-true16"),
                        Target.of("gfx1250", "+real-true16")));
    }

    @ParameterizedTest
    @MethodSource("targets")
    void everyOpcodeRoundTrips(Target target) {
        InstructionParser parser = Samples.parser(target);
        List<String> faults = new ArrayList<>();
        List<Instruction> samples = new Samples(target, target.name().hashCode()).ofEveryOpcode();
        for (Instruction sample : samples) {
            byte[] code = Samples.bytes(sample);
            Instruction decoded = target.instructions().decode(code, 0, code.length);
            if (decoded == null || decoded.size() != code.length || sample.size() != code.length) {
                faults.add(sample + " decodes as " + decoded);
                continue;
            }
            for (Instruction printed : List.of(sample, decoded)) {
                try {
                    Instruction parsed = Samples.parse(parser, Samples.text(printed));
                    if (!Samples.hex(parsed).equals(Samples.hex(sample))) {
                        faults.add(printed + " is " + Samples.hex(sample) + " but parses to " + Samples.hex(parsed));
                    }
                } catch (SyntaxException e) {
                    faults.add(printed + ": " + e.getMessage());
                }
            }
        }
        assertThat(samples).hasSizeGreaterThan(1000);
        assertThat(faults).isEmpty();
    }
}
