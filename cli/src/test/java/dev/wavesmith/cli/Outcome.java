package dev.wavesmith.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wavesmith.cli.frame.Context;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** What a command line gave for some standard input. Its output has a character for each byte. */
record Outcome(int status, String out, String err) {
    /** As docs/limits.md says, this is enough for any input. */
    private static final int STACK_BYTES = 4 << 20;

    static Outcome of(byte[] input, String... words) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        Context context = new Context(new ByteArrayInputStream(input), out, err, Map.of());
        int status = CompletableFuture.supplyAsync(
                        () -> Main.run(List.of(words), context),
                        work -> new Thread(null, work, "command", STACK_BYTES).start())
                .join();
        return new Outcome(status, out.toString(ISO_8859_1), err.toString(UTF_8));
    }
}
