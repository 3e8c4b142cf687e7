package dev.wavesmith.differential;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.wavesmith.base.Source;
import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.codeobject.Linker;
import dev.wavesmith.emulator.Buffer;
import dev.wavesmith.emulator.Device;
import dev.wavesmith.emulator.Dimensions;
import dev.wavesmith.emulator.KernelArgument;
import dev.wavesmith.emulator.Launch;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The reduced cases behind the known differences that are put down to llc. Each has the value that the IR defines. */
class LlcFaultsTest {
    /** The body turns {@code %a} and {@code %b}, which also lie at {@code %p}, into {@code %r}. */
    record Fault(String name, String processor, String type, long a, long b, String result, long right, String body) {
        @Override
        public String toString() {
            return name;
        }
    }

    static List<Fault> faults() {
        return List.of(
                // 65504 * 2.5 is too large for a half.
                new Fault("unrounded-half", "gfx600", "half", 0x7bff, 0x4100, "float", 0x7f800000, """
                        %product = fmul half %a, %b
                        %r = fpext half %product to float
                        """),
                // 65504 is nearer to 65536 than to 65280.
                new Fault("truncated-bfloat", "gfx700", "float", 0x477fe000, 0, "bfloat", 0x4780, """
                        %r = fptrunc float %a to bfloat
                        """),
                // 256 + 1.5 is nearer to 258 than to 256.
                new Fault("truncated-bfloat-atomic", "gfx600", "bfloat", 0x4380, 0x3fc0, "bfloat", 0x4381, """
                        %old = atomicrmw fadd ptr addrspace(1) %p, bfloat %b monotonic
                        %r = load volatile bfloat, ptr addrspace(1) %p
                        """),
                // 1.0625 squared lies halfway between two bfloats, and 2^-40 more is lost in a float.
                new Fault("twice-rounded-bfloat-fma", "gfx1100", "bfloat", 0x3f88, 0x2b80, "bfloat", 0x3f91, """
                        %r = call bfloat @llvm.fma.bf16(bfloat %a, bfloat %a, bfloat %b)
                        """),
                new Fault("negative-powi", "gfx942", "i32", 0xbf800000L, 2, "float", 0x3f800000, """
                        %base = bitcast i32 %a to float
                        %r = call float @llvm.powi.f32.i32(float %base, i32 %b)
                        """),
                new Fault("wide-mul-u24", "gfx1200", "i32", 0x1000002, 3, "i64", 7, """
                        %product = call i64 @llvm.amdgcn.mul.u24.i64(i32 %a, i32 %b)
                        %r = add i64 %product, 1
                        """),
                new Fault("lost-negative-zero", "gfx942", "float", 0xbfe00000L, 0, "half", 0x8000, """
                        %product = fmul float %a, %b
                        %r = fptrunc float %product to half
                        """),
                new Fault("subtraction-as-negation", "gfx90a", "half", 0, 0x8000, "half", 0, """
                        %negated = fsub half 0.0, %a
                        %product = fmul half %b, 2.0
                        %r = fadd half %product, %negated
                        """),
                new Fault("ctlz-of-zero", "gfx600", "i64", 0, 0, "i64", 64, """
                        %bytes = load i64, ptr addrspace(1) %first, align 1
                        %r = call i64 @llvm.ctlz.i64(i64 %bytes, i1 false)
                        """),
                new Fault("lost-negative-bfloat-zero", "gfx1250", "bfloat", 0x8000, 0x4000, "bfloat", 0x8000, """
                        %r = fmul bfloat %a, %b
                        """),
                // The cosine of 100 is 0.86232, and 100 / (2 pi) is too coarse as a half.
                new Fault("coarse-half-angle", "gfx1250", "half", 0x5640, 0, "half", 0x3ae6, """
                        %r = call half @llvm.cos.f16(half %a)
                        """),
                // One lane takes 123 from zero.
                new Fault("constant-wave-difference", "gfx1250", "i32", 0, 0, "i32", 0xffffff85L, """
                        %r = call i32 @llvm.amdgcn.wave.reduce.sub.i32(i32 123, i32 1)
                        """),
                // One s_bitcmp0_b32 serves for both "the index is 0" and "it is 1", so 7 replaces both elements.
                new Fault("shared-bit-test", "gfx1250", "i64", 5, 6, "i64", 1, """
                        %pair = load <2 x i64>, ptr addrspace(1) %first, align 8
                        %uniform = extractelement <2 x i64> %pair, i32 1
                        %index = and i64 %uniform, 1
                        %changed = insertelement <2 x i64> %pair, i64 7, i64 %index
                        %low = extractelement <2 x i64> %changed, i32 0
                        %high = extractelement <2 x i64> %changed, i32 1
                        %r = sub i64 %low, %high
                        """),
                // The clobber sends %a beyond v255. The store's s_set_vgpr_msb rises past the barrier, and past the sum
                // too.
                new Fault("early-bank-switch", "gfx1250", "i32", 5, 0, "i32", 1005, """
                        call void asm sideeffect "", "~{v[0:31]},~{v[32:63]},~{v[64:95]},~{v[96:127]},~{v[128:159]},~{v[160:191]},~{v[192:223]},~{v[224:255]}"()
                        store i32 %a, ptr addrspace(1) %second
                        call void @llvm.amdgcn.s.barrier()
                        %r = add i32 %a, 1000
                        """),
                new Fault("misplaced-inreg", "gfx90a", "i32", 1234, 0, "i32", 1234, """
                        %r = call i32 @identity(i32 inreg 1234)
                        """));
    }

    @ParameterizedTest
    @MethodSource("faults")
    void weGiveTheRightValueAndLlcAnother(Fault fault, @TempDir Path folder) throws Llc.Failure {
        String text =
                """
                target triple = "amdgcn-amd-amdhsa"
                define hidden i32 @identity(i32 inreg %x) noinline {
                  ret i32 %x
                }
                define amdgpu_kernel void @k(ptr addrspace(1) %first) "amdgpu-flat-work-group-size"="1,64" {
                  %item = call i32 @llvm.amdgcn.workitem.id.x()
                  %p = getelementptr [3 x i64], ptr addrspace(1) %first, i32 %item
                  %second = getelementptr i64, ptr addrspace(1) %p, i32 1
                  %third = getelementptr i64, ptr addrspace(1) %p, i32 2
                  %a = load TYPE, ptr addrspace(1) %p
                  %b = load TYPE, ptr addrspace(1) %second
                  BODY
                  store RESULT %r, ptr addrspace(1) %third
                  ret void
                }
                """.replace("TYPE", fault.type).replace("RESULT", fault.result).replace("BODY", fault.body);
        Processor processor = Processor.parse(fault.processor);
        assertThat(result(fault, processor.compile(Source.of("fault.ll", text), false)))
                .isEqualTo(fault.right);
        assumeTrue(
                Files.isExecutable(Llc.executable()) || System.getenv("WAVESMITH_REQUIRE_LLVM") != null,
                "llc is not installed");
        assertThat(result(fault, new Llc(folder).compile(text, processor, "-O2")))
                .isNotEqualTo(fault.right);
    }

    private static long result(Fault fault, byte[] object) {
        byte[] memory = new byte[24];
        Values.put(memory, 0, 8, fault.a);
        Values.put(memory, 8, 8, fault.b);
        Device device = new Device(CodeObject.read("linked", Linker.link(List.of(CodeObject.read("fault.o", object)))));
        Buffer buffer = device.allocate("memory", memory);
        Launch launch = new Launch("k", Dimensions.of(1), Dimensions.of(1));
        assertThat(device.run(launch.arguments(List.of(new KernelArgument.Pointer(buffer))))
                        .completed())
                .isTrue();
        return Values.get(buffer.read(), 16, 8);
    }
}
