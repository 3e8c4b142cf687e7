package dev.wavesmith.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The rules that hold for every entry point. */
class PromisesTest {
    private static final GpuCompiler COMPILER = GpuCompiler.of(Samples.GFX1100).withOptimization(true);
    private static final GpuAssembler ASSEMBLER = GpuAssembler.of(Samples.GFX1100);
    private static final String ENDLESS = """
            define amdgpu_kernel void @endless(ptr addrspace(1) %out) {
              br label %again
            again:
              store volatile i32 1, ptr addrspace(1) %out
              br label %again
            }""";

    /** Each gives something that compares by its contents. */
    private static Map<String, Callable<Object>> entryPoints() {
        GpuCode code = COMPILER.compile(Samples.SAXPY);
        GpuCode object = COMPILER.compileToObject(Samples.SAXPY);
        Input bundle = Input.of("bundle", Samples.bundle("gfx900", "gfx1201"));
        Input broken = Input.of("broken.s", Samples.SQUARES.text().replace("s_waitcnt lgkmcnt(0)", ""));
        GpuEmulator shared = GpuEmulator.load(code);
        Map<String, Callable<Object>> all = new LinkedHashMap<>();
        all.put("compile", () -> ByteBuffer.wrap(COMPILER.compile(Samples.SAXPY).bytes()));
        all.put("compileToAssembly", () -> COMPILER.compileToAssembly(Samples.SAXPY));
        all.put(
                "assemble",
                () -> ByteBuffer.wrap(ASSEMBLER.assemble(Samples.SQUARES).bytes()));
        all.put("link", () -> ByteBuffer.wrap(GpuCode.link(List.of(object)).bytes()));
        all.put("decode", () -> GpuDisassembler.decode(code).toString());
        all.put(
                "decode bytes",
                () -> GpuDisassembler.decode(Samples.GFX1100, new byte[64]).toString());
        all.put("toSource", () -> GpuDisassembler.toSource(code));
        all.put(
                "inFatBinary",
                () -> GpuCode.inFatBinary(bundle).map(GpuCode::kernels).toList().toString());
        all.put("lint", () -> GpuLinter.check(code).isClean());
        all.put("lint source", () -> GpuLinter.check(ASSEMBLER, broken).toString());
        all.put("mend", () -> GpuLinter.mend(ASSEMBLER, broken).text());
        all.put("load", () -> saxpy(GpuEmulator.load(code)));
        all.put("check", () -> saxpy(shared));
        return all;
    }

    private static String saxpy(GpuEmulator gpu) {
        float[] y = {1, 1, 1};
        return gpu.check(KernelLaunch.of("saxpy", 3, 2), 3, 2f, new float[] {1, 2, 3}, y) + Arrays.toString(y);
    }

    @Test
    void threadsGetTheSameResultsAndNothingPrints() throws Exception {
        Map<String, Callable<Object>> entryPoints = entryPoints();
        ExecutorService pool = Executors.newFixedThreadPool(6);
        try {
            String printed = Samples.printedBy(() -> {
                for (Map.Entry<String, Callable<Object>> entry : entryPoints.entrySet()) {
                    List<Future<Object>> results = pool.invokeAll(Collections.nCopies(18, entry.getValue()));
                    Object alone = entry.getValue().call();
                    for (Future<Object> result : results) {
                        assertThat(result.get()).as(entry.getKey()).isEqualTo(alone);
                    }
                }
                ASSEMBLER.assemble(Input.of("talks.s", ".print \"a\"\n.warning \"b\"\n"));
                return catchThrowableOfType(WavesmithException.class, () -> Samples.compile("nonsense"));
            });
            assertThat(printed).isEmpty();
        } finally {
            pool.shutdownNow();
        }
    }

    @Test
    void anInterruptedThreadIsTurnedAwayAndStaysInterrupted() {
        entryPoints().forEach((name, entryPoint) -> {
            Thread.currentThread().interrupt();
            try {
                assertThatThrownBy(entryPoint::call, name).isInstanceOf(CancellationException.class);
            } finally {
                assertThat(Thread.interrupted()).as(name).isTrue();
            }
        });
    }

    @Test
    void longWorkStopsWhenInterrupted() throws InterruptedException {
        GpuEmulator gpu = GpuEmulator.load(Samples.compile(ENDLESS));
        KernelLaunch forever = KernelLaunch.of("endless", 256, 64).withStepLimit(Long.MAX_VALUE);
        interrupt(() -> gpu.run(forever, new int[1]));
        assertThat(gpu.check(forever.withStepLimit(100), new int[1]).findings())
                .extracting(RunFinding::kind)
                .contains("step-limit");

        interrupt(() -> ASSEMBLER.assemble(Input.of("long.s", ".rept 3000\n.rept 3000\ns_nop 0\n.endr\n.endr\n")));
        Input large = Input.of("long.ll", chain(100_000));
        interrupt(() -> COMPILER.compile(large));
    }

    /** Interrupts work once it has begun, and waits for every thread that it started to end. */
    private static void interrupt(Runnable work) throws InterruptedException {
        ThreadGroup group = new ThreadGroup("interrupted");
        FutureTask<Void> task = new FutureTask<>(work, null);
        Thread caller = new Thread(group, task);
        caller.start();
        while (caller.isAlive() && group.activeCount() == 1 && !isIn(caller, "Runner")) {
            Thread.sleep(1);
        }
        caller.interrupt();
        assertThatThrownBy(task::get).hasCauseInstanceOf(CancellationException.class);
        Thread[] started = new Thread[Runtime.getRuntime().availableProcessors() + 8];
        for (Thread thread : Arrays.copyOf(started, group.enumerate(started))) {
            thread.join(TimeUnit.MINUTES.toMillis(1));
            assertThat(thread.isAlive()).as(thread.getName()).isFalse();
        }
    }

    private static boolean isIn(Thread thread, String className) {
        return Arrays.stream(thread.getStackTrace())
                .anyMatch(frame -> frame.getClassName().endsWith(className));
    }

    /** A function whose blocks each dominate the next. */
    private static String chain(int blocks) {
        StringBuilder ir = new StringBuilder("define void @chain(ptr addrspace(1) %p, i1 inreg %c) {\nbr label %b0\n");
        for (int i = 0; i < blocks; i++) {
            ir.append("b" + i + ":\nstore volatile i32 " + i + ", ptr addrspace(1) %p\n");
            ir.append("br i1 %c, label %b" + (i + 1) + ", label %b" + blocks + "\n");
        }
        return ir.append("b" + blocks + ":\nret void\n}\n").toString();
    }

    @Test
    void aCallerNeedsLittleStack() throws Exception {
        Input deep = Input.of(
                "deep.ll", "@g = addrspace(1) global i64 " + "add (i64 ".repeat(190) + "1" + ", i64 1)".repeat(190));
        FutureTask<GpuCode> task =
                new FutureTask<>(() -> GpuCompiler.of(Samples.GFX1100).compile(deep));
        new Thread(null, task, "small", 160 << 10).start();
        assertThat(task.get().isLinked()).isTrue();
    }

    @Test
    void noSignatureNamesAnInternalType() throws Exception {
        Path classes = Path.of(
                Input.class.getProtectionDomain().getCodeSource().getLocation().toURI());
        List<String> signatures = new ArrayList<>();
        try (Stream<Path> files = Files.walk(classes.resolve("dev/wavesmith/api"))) {
            for (Path file :
                    files.filter(path -> path.toString().endsWith(".class")).toList()) {
                String name = classes.relativize(file)
                        .toString()
                        .replaceAll("\\.class$", "")
                        .replaceAll("[/\\\\]", ".");
                Class<?> type = Class.forName(name);
                if (Modifier.isPublic(type.getModifiers())) {
                    signatures.add(type.getGenericSuperclass() + Arrays.toString(type.getGenericInterfaces()));
                    Arrays.stream(type.getMethods()).forEach(method -> signatures.add(method.toGenericString()));
                    Arrays.stream(type.getConstructors()).forEach(maker -> signatures.add(maker.toGenericString()));
                    Arrays.stream(type.getFields()).forEach(field -> signatures.add(field.toGenericString()));
                }
            }
        }
        assertThat(signatures)
                .anyMatch(signature -> signature.contains("GpuCompiler.compile("))
                .noneMatch(Pattern.compile("dev\\.wavesmith\\.(?!api\\.)").asPredicate());
    }
}
