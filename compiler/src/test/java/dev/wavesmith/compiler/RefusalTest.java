package dev.wavesmith.compiler;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wavesmith.base.InputException;
import dev.wavesmith.base.Source;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What could only be compiled by guessing, or by cutting something to fit. */
class RefusalTest {
    private static void isRefused(String processor, String attributes, String module, String message) {
        assertThatThrownBy(() -> IrCompiler.compile(
                        Source.of("test.ll", module), new TargetRequest("", processor, attributes), OutputKind.OBJECT))
                .isInstanceOf(InputException.class)
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            gfx1201 | ''               | <8 x float> | wmma.f32.16x16x16.f16 | <16 x half> %a, <16 x half> %b, <8 x float> %c | as argument 1
            gfx1100 | ''               | <8 x float> | wmma.f32.16x16x16.f16 | <8 x half> %a, <8 x half> %b, <8 x float> %c   | as argument 1
            gfx1201 | +wavefrontsize64 | <4 x float> | wmma.f32.16x16x16.f16 | <8 x half> %a, <8 x half> %b, <4 x float> %c   | as argument 1
            gfx1201 | +wavefrontsize64 | <8 x float> | wmma.f32.16x16x16.f16 | <4 x half> %a, <4 x half> %b, <8 x float> %c   | with these types
            gfx942  | ''               | i32         | ballot                | i1 %a                                          | in a wave of 64
            gfx1201 | ''               | <8 x float> | wmma.f32.16x16x16.f16 | <8 x bfloat> %a, <8 x bfloat> %b, <8 x float> %c | not a signature
            gfx942  | ''               | i32         | perm                  | i32 %a, i32 %b, i16 %c                         | not a signature
            gfx942  | ''               | i16         | ubfe                  | i16 %a, i32 %b, i32 %c                         | as argument 1
            gfx942  | ''               | float       | cvt.f32.fp8           | i32 %a, i32 %b                                 | must be a constant
            gfx950  | ''               | <2 x i32>   | ds.read.tr8.b64       | ptr addrspace(5) %a                            | not a signature
            """)
    void operandsOfAnotherShape(
            String processor, String attributes, String type, String name, String operands, String message) {
        String module = "define T @f(A) {\n  %r = call T @llvm.amdgcn.N(A)\n  ret T %r\n}\n";
        isRefused(
                processor,
                attributes,
                module.replace("T", type).replace("N", name).replace("A", operands),
                message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            target datalayout = "E"                                                            | E' in the data layout
            target datalayout = "e-i64:32"                                                     | i64:32' in the data layout
            target datalayout = "e-p3:64:64" @g = addrspace(3) global i8 poison                | p3:64:64' in the data layout
            define amdgpu_kernel void @k(ptr addrspace(4) byref([4294967300 x i8]) %a) { ret void } | GiB of arguments
            define void @f() { call void asm "s_mov_b32 s0, 0", "~{s0}"() ret void }          | the scratch descriptor
            declare void @g() "dontcall-error"="no" define void @f() { call void @g() ret void } | dontcall-error: no
            """)
    void modules(String module, String message) {
        isRefused("gfx900", "", module, message);
    }
}
