package dev.wavesmith.compiler.results;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wavesmith.assembler.Assembler;
import dev.wavesmith.base.Source;
import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.compiler.CompileOptions;
import dev.wavesmith.compiler.IrCompiler;
import dev.wavesmith.compiler.Llvm;
import dev.wavesmith.compiler.OutputKind;
import dev.wavesmith.compiler.TargetRequest;
import dev.wavesmith.emulator.Buffer;
import dev.wavesmith.emulator.Device;
import dev.wavesmith.emulator.Dimensions;
import dev.wavesmith.emulator.Finding;
import dev.wavesmith.emulator.KernelArgument;
import dev.wavesmith.emulator.Launch;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Products on gfx1250 that copies feed, against Java's arithmetic. Each goes wrong without its wait, or with a weaker. */
class TiledProductsTest {
    private static final String TRIPLE = "amdgcn-amd-amdhsa";
    private static final int ROWS = 32;

    // The bits of -2 to 2.
    private static final int[] F16 = {0xc000, 0xbc00, 0, 0x3c00, 0x4000};
    private static final int[] FP8 = {0xc0, 0xb8, 0, 0x38, 0x40};
    private static final int[] FP4 = {0xc, 0xa, 0, 0x2, 0x4};

    private final Random random = new Random(1);

    /** A factor, by its row of A or column of B and then by k. */
    private record Factor(double[][] values, byte[] bytes) {}

    @ParameterizedTest
    @CsvSource({"wavesmith, 1", "optimised, 1", "llc, 1", "wavesmith, 40", "optimised, 40", "llc, 40"})
    void asynchronousLoads(String compiler, int tiles) throws IOException, InterruptedException {
        String module = read("async")
                .replace("COLUMNS", "" + 16 * tiles)
                .replace("TILES", "" + tiles)
                .replace("LOADS", "" + (2 + tiles))
                .lines()
                .flatMap(line -> IntStream.range(0, line.contains("@@") ? tiles : 1)
                        .mapToObj(tile -> line.replace("@@", "" + tile)))
                .collect(Collectors.joining("\n", "", "\n"));
        String assembly = build(compiler, module);
        assertThat(assembly.contains("s_set_vgpr_msb")).isEqualTo(8 * tiles > 256);
        verify(
                assembly,
                "s_wait_asynccnt",
                1,
                factor(ROWS, 128, F16, 16, true),
                factor(16 * tiles, 128, F16, 16, true));
    }

    @ParameterizedTest
    @ValueSource(strings = {"wavesmith", "optimised", "llc"})
    void tensorCopiesAndTransposingLoads(String compiler) throws IOException, InterruptedException {
        verify(
                build(compiler, read("tensor")),
                "s_wait_tensorcnt",
                1,
                factor(ROWS, 100, F16, 16, true),
                factor(16, 100, F16, 16, false));
    }

    @ParameterizedTest
    @ValueSource(strings = {"wavesmith", "optimised", "llc"})
    void scalesInAClusterWithANamedBarrier(String compiler) throws IOException, InterruptedException {
        verify(
                build(compiler, read("scaled")),
                "s_wait_asynccnt",
                2,
                scaled(factor(ROWS, 128, FP8, 8, true)),
                scaled(factor(16, 128, FP4, 4, true)));
    }

    private Factor factor(int lines, int depth, int[] codes, int width, boolean alongK) {
        Factor factor = new Factor(new double[lines][depth], new byte[lines * depth * width / 8]);
        for (int line = 0; line < lines; line++) {
            for (int k = 0; k < depth; k++) {
                int choice = random.nextInt(codes.length);
                int first = width * (alongK ? line * depth + k : k * lines + line);
                factor.values[line][k] = choice - 2;
                for (int bit = 0; bit < width; bit += 4) {
                    factor.bytes[(first + bit) / 8] |= (byte) ((codes[choice] >> bit & 15) << (first + bit) % 8);
                }
            }
        }
        return factor;
    }

    /** Appends a power of two for each 32 elements. */
    private Factor scaled(Factor factor) {
        ByteBuffer bytes = ByteBuffer.allocate(factor.bytes.length + 4 * factor.values.length)
                .put(factor.bytes);
        for (double[] line : factor.values) {
            for (int start = 0; start < line.length; start += 32) {
                int exponent = random.nextInt(7) - 3;
                bytes.put((byte) (127 + exponent));
                for (int k = start; k < start + 32; k++) {
                    line[k] = Math.scalb(line[k], exponent);
                }
            }
        }
        return new Factor(factor.values, bytes.array());
    }

    private static void verify(String assembly, String wait, int workgroups, Factor a, Factor b) {
        int columns = b.values.length;
        float[] expected = new float[ROWS * columns];
        for (int i = 0; i < expected.length; i++) {
            for (int k = 0; k < a.values[0].length; k++) {
                expected[i] += (float) (a.values[i / columns][k] * b.values[i % columns][k]);
            }
        }
        float[] result = new float[expected.length];
        assertThat(run(assembly, workgroups, a, b, result)).isEmpty();
        assertThat(result).containsExactly(expected);

        String count = assembly.lines()
                .filter(line -> line.contains(wait))
                .findFirst()
                .orElseThrow()
                .strip();
        for (String weaker : List.of("", count + " + 1")) {
            assertThat(run(assembly.replace(count, weaker), workgroups, a, b, result))
                    .isNotEmpty()
                    .allMatch(finding -> finding.kind() == Finding.Kind.MISSING_WAIT
                            && finding.detail().contains(wait));
        }
    }

    private static List<Finding> run(String assembly, int workgroups, Factor a, Factor b, float[] result) {
        Source source = Source.of("test.s", assembly);
        Device device = new Device(CodeObject.read(
                "test.hsaco",
                Assembler.forSource(source, TRIPLE, "gfx1250", "")
                        .toCodeObject(source)
                        .bytes()));
        Buffer product = device.allocate("c", 4L * result.length);
        Launch launch = new Launch("test", Dimensions.of(64L * workgroups), Dimensions.of(64))
                .arguments(List.of(
                        new KernelArgument.Pointer(device.allocate("a", a.bytes)),
                        new KernelArgument.Pointer(device.allocate("b", b.bytes)),
                        new KernelArgument.Pointer(product)))
                .check(true);
        List<Finding> findings = device.run(launch).findings();
        ByteBuffer.wrap(product.read())
                .order(ByteOrder.LITTLE_ENDIAN)
                .asFloatBuffer()
                .get(result);
        return findings;
    }

    private static String read(String kernel) throws IOException {
        try (InputStream text = TiledProductsTest.class.getResourceAsStream("/tiles/" + kernel + ".ll")) {
            return new String(Objects.requireNonNull(text).readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    private static String build(String compiler, String module) throws IOException, InterruptedException {
        if (compiler.equals("llc")) {
            return Llvm.run(module, "llc", "-mtriple=" + TRIPLE, "-mcpu=gfx1250");
        }
        CompileOptions options = CompileOptions.of(new TargetRequest(TRIPLE, "gfx1250", ""), OutputKind.ASSEMBLY)
                .withOptimization(compiler.equals("optimised"));
        return new String(IrCompiler.compile(Source.of("test.ll", module), options), StandardCharsets.UTF_8);
    }
}
