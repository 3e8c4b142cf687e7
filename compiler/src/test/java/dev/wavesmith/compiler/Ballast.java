package dev.wavesmith.compiler;

import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** IR that takes nearly all of the first 256 VGPRs, so that on gfx12.5 the code between its two parts gets the others. */
public final class Ballast {
    public static final String OPENING = lines(i -> "%ballast" + i + " = call <8 x i32> asm sideeffect \"\", \"=v\"()");

    public static final String CLOSING =
            lines(i -> "call void asm sideeffect \"\", \"v\"(<8 x i32> %ballast" + i + ")");

    private Ballast() {}

    private static String lines(IntFunction<String> line) {
        return IntStream.range(0, 31).mapToObj(line).collect(Collectors.joining("\n", "", "\n"));
    }
}
