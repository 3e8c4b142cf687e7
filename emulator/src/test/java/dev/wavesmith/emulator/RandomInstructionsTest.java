package dev.wavesmith.emulator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wavesmith.base.ByteSink;
import dev.wavesmith.emulator.dispatch.Semantics;
import dev.wavesmith.emulator.machine.Fault;
import dev.wavesmith.emulator.machine.Memory;
import dev.wavesmith.emulator.machine.Observer;
import dev.wavesmith.emulator.machine.Settings;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.emulator.machine.Workgroup;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Target;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever legal instruction meets whatever register contents, it runs or faults, and nothing else is thrown. */
class RandomInstructionsTest {
    private static final int ATTEMPTS = Integer.getInteger("attempts", 4000);

    @ParameterizedTest
    @ValueSource(
            strings = {"gfx600", "gfx803", "gfx908", "gfx950", "gfx1030", "gfx1100", "gfx1200", "gfx1250", "gfx1251"})
    void runsOrFaults(String processor) {
        Target target = Target.of(processor);
        Random random = new Random(1);
        Workgroup group = new Workgroup(new Memory(), () -> {}, null, target.waveSize(), 1, 4096, 64, new Observer[0]);
        Wave wave = group.waves[0];
        for (int register = Operands.VGPR0; register < Operands.LIMIT; register++) {
            wave.vector[register] =
                    random.ints(wave.lanes).map(bits -> bits >> (bits & 31)).toArray();
        }
        Map<String, String> crashes = new TreeMap<>();
        int executed = 0;
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            Instruction instruction = randomInstruction(target, random);
            if (instruction == null || instruction.check() != null) {
                continue;
            }
            Arrays.setAll(wave.scalar, register -> random.nextInt() >> random.nextInt(32));
            try {
                Semantics.bind(instruction, new Settings(target, random.nextInt(1 << 10), attempt % 2))
                        .execute(wave);
                executed++;
            } catch (Fault fault) {
                assertThat(fault.detail).isNotEmpty();
            } catch (RuntimeException crash) {
                ByteSink text = new ByteSink();
                instruction.print(text);
                crashes.put(
                        instruction.opcode().key().text(),
                        text + ": " + crash + " at "
                                + Arrays.stream(crash.getStackTrace()).findFirst());
            }
        }
        assertThat(crashes).isEmpty();
        assertThat(executed).isGreaterThan(ATTEMPTS / 10);
    }

    /** A random opcode, with a few bits of its encoding flipped. */
    static @Nullable Instruction randomInstruction(Target target, Random random) {
        Opcode opcode = target.instructions()
                .opcode(random.nextInt(target.instructions().size()));
        Instruction plain = InstructionPageTest.sample(opcode);
        if (opcode.encoding().isDual() || plain.check() != null) {
            return null;
        }
        ByteSink bytes = new ByteSink();
        plain.encode(bytes);
        byte[] code = Arrays.copyOf(bytes.array(), 20);
        for (int flips = random.nextInt(6); flips > 0; flips--) {
            int bit = random.nextInt(8 * plain.size());
            code[bit / 8] = (byte) (code[bit / 8] ^ 1 << bit % 8);
        }
        return target.instructions().decode(code, 0, code.length);
    }
}
