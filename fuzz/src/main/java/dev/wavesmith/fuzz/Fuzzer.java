package dev.wavesmith.fuzz;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The class that Jazzer calls. Its {@code --target_args} names the parser. */
public final class Fuzzer {
    private static @Nullable Parser parser;

    private Fuzzer() {}

    public static void fuzzerInitialize(String[] arguments) {
        parser = Parser.named(arguments[0]);
    }

    public static void fuzzerTestOneInput(byte[] input) {
        Objects.requireNonNull(parser).accepts(input);
    }
}
