package dev.wavesmith.emulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.codeobject.Linker;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Kernels as clang builds them, for what hand-written ones do not show: the ABI, and line tables. */
class CompiledKernelsTest {
    private static final Path LLVM = Path.of(System.getenv().getOrDefault("LLVM_BIN", "/usr/lib/llvm-22/bin"));

    /** A call, a dynamic stack, a generic pointer to each address space, globals with a constructor, and the dispatch packet. */
    private static final String SOURCE = """
            global int bias = 1, start;
            __attribute__((constructor)) void construct() { start = 1000; }
            __attribute__((noinline)) int sum(generic int *p, int n) { return n > 1 ? p[1] ^ 2 * p[0] : p[0]; }
            kernel void test(int scale, global int *out, local int *shared) {
              int item = __builtin_amdgcn_workitem_id_x(), *own = __builtin_alloca(OWN_BYTES);
              own[0] = item, own[1] = scale, shared[item] = __builtin_amdgcn_grid_size_x();
              int at = __builtin_amdgcn_workgroup_id_x() * 64 + item;
              out[at] = sum(own, 2) + sum(shared + item, 1) + sum(&bias, 1) + start;
            }
            """;

    /** With the one function that buffered printf needs from the device library. */
    private static final String PRINTING = """
            #ifdef __HIP__
            #define DEVICE extern "C" __attribute__((device))
            #define kernel extern "C" __attribute__((__global__))
            #define global __attribute__((address_space(1)))
            #define constant __attribute__((address_space(4)))
            DEVICE int printf(const char *, ...);
            #else
            #define DEVICE
            int printf(constant const char *, ...);
            #endif
            DEVICE __attribute__((used)) global char *__printf_alloc(unsigned size) {
              global unsigned *buffer = (global unsigned *)((constant long *)__builtin_amdgcn_implicitarg_ptr())[9];
              return (global char *)buffer + 8 + __sync_fetch_and_add(buffer, size);
            }
            kernel void test(int n) { printf("%d: %s %5.2f\\n", n + __builtin_amdgcn_workitem_id_x(), "is", n * 0.5f); }
            """;

    private static final int WORK_ITEMS = 100;

    private static final String OPENCL = "--target=amdgcn-amd-amdhsa -cl-std=CL2.0 ";

    private final Path folder;

    CompiledKernelsTest(@TempDir Path folder) {
        this.folder = folder;
    }

    private Device build(String source, String options) throws IOException, InterruptedException {
        boolean present = Files.isExecutable(LLVM.resolve("clang"));
        assumeTrue(present || System.getenv("WAVESMITH_REQUIRE_LLVM") != null, "needs LLVM 22");
        Files.writeString(folder.resolve("k.cl"), source);
        List<String> command = new ArrayList<>(List.of(LLVM.resolve("clang").toString()));
        String common = " -nogpulib -O1 -c k.cl -o k.o ";
        // clang 22 crashes on this dynamic stack for older processors.
        common += options.contains("gfx1201") ? "-DOWN_BYTES=4*scale" : "-DOWN_BYTES=8";
        command.addAll(List.of((options + common).split(" ", -1)));
        Process clang = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        String messages = new String(clang.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(clang.waitFor()).as(messages).isZero();
        CodeObject object = CodeObject.read("k.o", Files.readAllBytes(folder.resolve("k.o")));
        return new Device(object.isLinked() ? object : CodeObject.read("k", Linker.link(List.of(object))));
    }

    private static Outcome run(Device device, Buffer out) {
        return device.run(new Launch("test", Dimensions.of(WORK_ITEMS), Dimensions.of(64))
                .arguments(List.of(smallInteger(5), new KernelArgument.Pointer(out), new KernelArgument.Local(256)))
                .check(true));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-mcpu=gfx700 -mcode-object-version=4",
                "-mcpu=gfx803 -mcode-object-version=5",
                "-mcpu=gfx900 -Xclang -target-feature -Xclang +enable-flat-scratch",
                "-mcpu=gfx942 -mllvm -amdgpu-kernarg-preload-count=3",
                "-mcpu=gfx10-3-generic",
                "-mcpu=gfx1100 -mwavefrontsize64",
                "-mcpu=gfx1201"
            })
    void callsGenericPointersAndGlobals(String options) throws IOException, InterruptedException {
        Device device = build(SOURCE, OPENCL + options);
        Objects.requireNonNull(device.global("bias")).write(new byte[] {7});
        Buffer out = device.allocate("out", new byte[4 * WORK_ITEMS]);
        assertThat(run(device, out).findings()).isEmpty();
        ByteBuffer results = ByteBuffer.wrap(out.read()).order(ByteOrder.LITTLE_ENDIAN);
        for (int i = 0; i < WORK_ITEMS; i++) {
            assertThat(results.getInt()).isEqualTo((5 ^ 2 * (i % 64)) + WORK_ITEMS + 7 + 1000);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                OPENCL + "-mcpu=gfx942",
                "-x hip --offload-device-only --no-gpu-bundle-output --offload-arch=gfx1100 -nogpuinc -mprintf-kind=buffered"
            })
    void bufferedPrintf(String options) throws IOException, InterruptedException {
        Launch launch = new Launch("test", Dimensions.of(2), Dimensions.of(2)).arguments(List.of(smallInteger(5)));
        assertThat(build(PRINTING, options).run(launch).printed()).isEqualTo("5: is  2.50\n6: is  2.50\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"-gdwarf-4", "-gdwarf-5"})
    void aFindingHasItsSourceLine(String dwarf) throws IOException, InterruptedException {
        Device device = build(SOURCE, OPENCL + "-mcpu=gfx1100 " + dwarf);
        Outcome outcome = run(device, device.allocate("out", new byte[8]));
        assertThat(outcome.findings().get(0).site().sourceLine()).isEqualTo("k.cl:8:11");
    }

    private static KernelArgument smallInteger(int value) {
        return new KernelArgument.ByValue(new byte[] {(byte) value, 0, 0, 0});
    }
}
