package dev.wavesmith.differential;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.wavesmith.base.Source;
import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.codeobject.Linker;
import dev.wavesmith.compiler.CompileOptions;
import dev.wavesmith.compiler.IrCompiler;
import dev.wavesmith.compiler.OutputKind;
import dev.wavesmith.compiler.TargetRequest;
import dev.wavesmith.emulator.Buffer;
import dev.wavesmith.emulator.Device;
import dev.wavesmith.emulator.Dimensions;
import dev.wavesmith.emulator.KernelArgument;
import dev.wavesmith.emulator.Launch;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Our code together with llc's, and with Debian's device libraries. */
class ForeignCodeTest {
    private static final String TRIPLE = "target triple = \"amdgcn-amd-amdhsa\"\n";

    /** Takes the first double of its buffer through a function, and keeps it across the call. */
    private static final String KERNEL = """
            declare hidden double @work(double)
            define amdgpu_kernel void @test(ptr addrspace(1) %data) {
              %in = load double, ptr addrspace(1) %data
              %worked = call double @work(double %in)
              %out = fsub double %worked, %in
              store double %out, ptr addrspace(1) %data
              ret void
            }
            """;

    private static void need(Path file, String variable) {
        assumeTrue(Files.exists(file) || System.getenv(variable) != null, file + " is not installed");
    }

    private static CodeObject ours(String text, String processor, Path... libraries) throws IOException {
        List<Source> sources = new ArrayList<>();
        for (Path library : libraries) {
            sources.add(new Source(library.toString(), Files.readAllBytes(library)));
        }
        CompileOptions options = CompileOptions.of(new TargetRequest("", processor, ""), OutputKind.OBJECT)
                .withLibraries(sources);
        return CodeObject.read("ours.o", IrCompiler.compile(Source.of("ours.ll", TRIPLE + text), options));
    }

    private static CodeObject theirs(String text, String processor, Path folder) throws Llc.Failure {
        return CodeObject.read("theirs.o", new Llc(folder).compile(TRIPLE + text, new Processor(processor, ""), "-O2"));
    }

    private static double run(double input, CodeObject... objects) {
        Device device = new Device(CodeObject.read("linked", Linker.link(List.of(objects))));
        Buffer data = device.allocate(
                "data",
                ByteBuffer.allocate(8)
                        .order(ByteOrder.LITTLE_ENDIAN)
                        .putDouble(input)
                        .array());
        Launch launch = new Launch("test", Dimensions.of(1), Dimensions.of(1))
                .arguments(List.of(new KernelArgument.Pointer(data)))
                .check(true);
        assertEquals(List.of(), device.run(launch).findings());
        return ByteBuffer.wrap(data.read()).order(ByteOrder.LITTLE_ENDIAN).getDouble();
    }

    @Test
    void eachCompilersKernelCallsTheOthersFunction(@TempDir Path folder) throws IOException, Llc.Failure {
        need(Llc.executable(), "WAVESMITH_REQUIRE_LLVM");
        String square = """
                define hidden double @work(double %x) {
                  %square = fmul double %x, %x
                  ret double %square
                }
                """;
        for (String processor : List.of("gfx803", "gfx942", "gfx1100")) {
            assertEquals(42, run(7, ours(KERNEL, processor), theirs(square, processor, folder)), processor);
            assertEquals(42, run(7, theirs(KERNEL, processor, folder), ours(square, processor)), processor);
        }
    }

    @Test
    void aCalleeFromLlcMayFillItsBudgetEitherWay(@TempDir Path folder) throws IOException, Llc.Failure {
        need(Llc.executable(), "WAVESMITH_REQUIRE_LLVM");
        String function = """
                define hidden double @work(double %x) ATTRIBUTES {
                  %held = call double asm sideeffect "", "={REGISTER[LAST]},0"(double %x)
                  %tripled = fmul double %held, 3.0
                  ret double %tripled
                }
                """;
        String inAgprs = function.replace("ATTRIBUTES", "").replace("REGISTER[LAST]", "a[62:63]");
        String inVgprs =
                function.replace("ATTRIBUTES", "\"amdgpu-agpr-alloc\"=\"0\"").replace("REGISTER[LAST]", "v[126:127]");
        for (String processor : List.of("gfx90a", "gfx942")) {
            for (String callee : List.of(inAgprs, inVgprs)) {
                assertEquals(14, run(7, ours(KERNEL, processor), theirs(callee, processor, folder)), processor);
            }
        }
    }

    private static Path library(String variable, String usualFolder, String name) {
        Path file = Path.of(System.getenv().getOrDefault(variable, usualFolder), name);
        need(file, "WAVESMITH_REQUIRE_DEVICE_LIBRARIES");
        return file;
    }

    private static String callingLibrary(String declaration, String body) {
        return KERNEL.replace(
                "declare hidden double @work(double)",
                declaration + "\ndefine internal double @work(double %x) {\n" + body + "\nret double %y\n}");
    }

    @Test
    void ocmlGivesTheRightValues() throws IOException {
        Path ocml = library("DEVICE_LIB_PATH", "/usr/lib/x86_64-linux-gnu/amdgcn/bitcode", "ocml.bc");
        String sine =
                callingLibrary("declare double @__ocml_sin_f64(double)", "%y = call double @__ocml_sin_f64(double %x)");
        String gamma = callingLibrary("declare float @__ocml_tgamma_f32(float)", """
                %narrow = fptrunc double %x to float
                %gamma = call float @__ocml_tgamma_f32(float %narrow)
                %y = fpext float %gamma to double
                """);
        for (String processor : List.of("gfx900", "gfx942", "gfx1100")) {
            assertEquals(Math.sin(2) - 2, run(2, ours(sine, processor, ocml)), 1e-15, processor);
            assertEquals(Math.sqrt(Math.PI) - 0.5, run(0.5, ours(gamma, processor, ocml)), 1e-6, processor);
            assertEquals(720 - 7, run(7, ours(gamma, processor, ocml)), 1e-3, processor);
        }
    }

    @Test
    void libclcGivesTheRightValues() throws IOException {
        Path libclc = library("LIBCLC_PATH", "/usr/lib/clc", "amdgcn-amd-amdhsa.bc");
        String cubeRoot = callingLibrary("declare double @_Z4cbrtd(double)", "%y = call double @_Z4cbrtd(double %x)");
        assertEquals(3 - 27, run(27, ours(cubeRoot, "gfx1100", libclc)), 1e-14);
    }
}
