package dev.wavesmith.ir;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TypeTest {
    private static IrType parse(String type) {
        return Samples.read("@g = external global " + type).variables().get(0).valueType();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            i1                          | 1  | 1  | 1
            i24                         | 3  | 4  | 4
            i65                         | 9  | 16 | 8
            i128                        | 16 | 16 | 8
            ptr addrspace(3)            | 4  | 4  | 4
            ptr addrspace(7)            | 20 | 32 | 32
            <3 x i8>                    | 3  | 4  | 4
            <3 x float>                 | 12 | 16 | 16
            <9 x i1>                    | 2  | 2  | 2
            <5 x double>                | 40 | 64 | 64
            [3 x <3 x i16>]             | 24 | 24 | 8
            { i8, i64, half }           | 24 | 24 | 8
            <{ i8, i64 }>               | 9  | 9  | 1
            {}                          | 0  | 0  | 1
            """)
    void followsTheLayoutOfAmdgpu(String spelling, long storeSize, long size, int alignment) {
        IrType type = parse(spelling);
        assertThat(type).hasToString(spelling);
        assertThat(List.of(type.storeSize(), type.size(), (long) type.alignment()))
                .containsExactly(storeSize, size, (long) alignment);
    }

    @Test
    void equalTypesAreIdentical() {
        TypeTable types = new TypeTable();
        IrType first = types.struct(false, types.vector(types.integer(7), 3), types.pointer(999));
        for (int count = 0; count < 500; count++) {
            assertThat(types.array(first, count).longCount()).isEqualTo(count);
        }
        assertThat(types.struct(false, types.vector(types.integer(7), 3), types.pointer(999)))
                .isSameAs(first);
        assertThat(types.struct(true, first.member(0), first.member(1))).isNotSameAs(first);
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            llvm.fma.v2f16,                                      llvm.fma
            llvm.ldexp.10,                                       llvm.ldexp
            llvm.exp2.float,                                     llvm.exp2
            llvm.memcpy.inline.p1i8.p3i8.i64,                    llvm.memcpy.inline
            llvm.amdgcn.implicitarg.ptr,                         llvm.amdgcn.implicitarg.ptr
            llvm.amdgcn.cvt.pk.u8.f32,                           llvm.amdgcn.cvt.pk.u8.f32
            llvm.amdgcn.mul.i24.i64,                             llvm.amdgcn.mul.i24
            llvm.amdgcn.wmma.f32.16x16x16.bf16.v8f32.v16i16,     llvm.amdgcn.wmma.f32.16x16x16.bf16
            llvm.amdgcn.image.load.2d.sl_v4f32i32s.i32.v8i32,    llvm.amdgcn.image.load.2d
            """)
    void intrinsicsLoseOnlyTheirTypeSuffixes(String name, String base) {
        assertThat(IntrinsicNames.baseName(name)).isEqualTo(base);
    }
}
