package dev.wavesmith.compiler.llvm.optimize;

import java.util.Random;

/** Writes the text of a function, by seeded choices. */
abstract class RandomWriter {
    final Random random;
    final StringBuilder text = new StringBuilder();
    int names;

    RandomWriter(long seed) {
        random = new Random(seed * 0x9E3779B97F4A7C15L);
    }

    final void line(String line) {
        text.append(line).append('\n');
    }

    /** Returns the name of the instruction's result. */
    final String emit(String instruction) {
        String name = "%v" + names++;
        line(name + " = " + instruction);
        return name;
    }

    final String any(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
