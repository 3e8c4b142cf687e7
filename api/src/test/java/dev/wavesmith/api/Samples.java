package dev.wavesmith.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wavesmith.base.ByteSink;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Callable;

/** Inputs that several tests share. */
final class Samples {
    static final GpuTarget GFX1100 = GpuTarget.of("gfx1100");
    static final Input SAXPY = example("saxpy.ll");
    static final Input SQUARES = example("squares.s");

    private Samples() {}

    private static Input example(String name) {
        try {
            return Input.read(Path.of("..", "examples", name));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static GpuCode compile(String ir) {
        return GpuCompiler.of(GFX1100).compile(Input.of("test.ll", ir));
    }

    /** An offload bundle with an empty host entry, and saxpy for each processor. */
    static byte[] bundle(String... processors) {
        Map<String, byte[]> entries = new LinkedHashMap<>(Map.of("host-x86_64-unknown-linux-gnu-", new byte[0]));
        for (String processor : processors) {
            entries.put(
                    "hipv4-amdgcn-amd-amdhsa--" + processor,
                    GpuCompiler.of(GpuTarget.of(processor)).compile(SAXPY).bytes());
        }
        int headerSize = 4096;
        ByteSink header = new ByteSink().text("__CLANG_OFFLOAD_BUNDLE__").put64(entries.size());
        ByteSink contents = new ByteSink();
        entries.forEach((id, bytes) -> {
            header.put64((long) headerSize + contents.size())
                    .put64(bytes.length)
                    .put64(id.length())
                    .text(id);
            contents.put(bytes);
        });
        return header.align(headerSize).put(contents.toArray()).toArray();
    }

    /** What some work prints, on either stream. */
    static String printedBy(Callable<?> work) throws Exception {
        PrintStream out = System.out;
        PrintStream err = System.err;
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        try (PrintStream capture = new PrintStream(printed, true, UTF_8)) {
            System.setOut(capture);
            System.setErr(capture);
            work.call();
        } finally {
            System.setOut(out);
            System.setErr(err);
        }
        return printed.toString(UTF_8);
    }
}
