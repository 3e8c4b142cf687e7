package dev.wavesmith.api.ir;

import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Target;
import java.util.List;
import java.util.stream.Collectors;

/**
 * A dense matrix instruction with a square result, and where it keeps the elements. A lane holds part of one column of
 * the result, the column being its number modulo the size; the quotient is its group.
 *
 * @param carrier the scalar in whose bits the intrinsic takes the sources
 */
record MatrixInstruction(
        Key key, String intrinsic, Type<?> source, Type<?> result, int size, int depth, Type<?> carrier) {
    /** For each type and size, the deepest comes first. */
    private static final List<MatrixInstruction> ALL = List.of(
            row(Key.V_MFMA_F32_16X16X32_F16, "mfma.f32.16x16x32.f16", Type.F16, Type.F32, 16, 32, Type.F16),
            row(Key.V_MFMA_F32_32X32X16_F16, "mfma.f32.32x32x16.f16", Type.F16, Type.F32, 32, 16, Type.F16),
            row(Key.V_MFMA_F32_16X16X16_F16, "mfma.f32.16x16x16f16", Type.F16, Type.F32, 16, 16, Type.F16),
            row(Key.V_MFMA_F32_32X32X8_F16, "mfma.f32.32x32x8f16", Type.F16, Type.F32, 32, 8, Type.F16),
            row(Key.V_MFMA_F32_16X16X32_BF16, "mfma.f32.16x16x32.bf16", Type.BF16, Type.F32, 16, 32, Type.BF16),
            row(Key.V_MFMA_F32_32X32X16_BF16, "mfma.f32.32x32x16.bf16", Type.BF16, Type.F32, 32, 16, Type.BF16),
            row(Key.V_MFMA_F32_16X16X16_BF16, "mfma.f32.16x16x16bf16.1k", Type.BF16, Type.F32, 16, 16, Type.I16),
            row(Key.V_MFMA_F32_32X32X8_BF16, "mfma.f32.32x32x8bf16.1k", Type.BF16, Type.F32, 32, 8, Type.I16),
            row(Key.V_MFMA_F32_16X16X8BF16, "mfma.f32.16x16x8bf16", Type.BF16, Type.F32, 16, 8, Type.I16),
            row(Key.V_MFMA_F32_32X32X4BF16, "mfma.f32.32x32x4bf16", Type.BF16, Type.F32, 32, 4, Type.I16),
            row(Key.V_MFMA_I32_16X16X64_I8, "mfma.i32.16x16x64.i8", Type.I8, Type.I32, 16, 64, Type.I32),
            row(Key.V_MFMA_I32_32X32X32_I8, "mfma.i32.32x32x32.i8", Type.I8, Type.I32, 32, 32, Type.I32),
            row(Key.V_MFMA_I32_16X16X32_I8, "mfma.i32.16x16x32.i8", Type.I8, Type.I32, 16, 32, Type.I64),
            row(Key.V_MFMA_I32_32X32X16_I8, "mfma.i32.32x32x16.i8", Type.I8, Type.I32, 32, 16, Type.I64),
            row(Key.V_MFMA_I32_16X16X16I8, "mfma.i32.16x16x16i8", Type.I8, Type.I32, 16, 16, Type.I32),
            row(Key.V_MFMA_I32_32X32X8I8, "mfma.i32.32x32x8i8", Type.I8, Type.I32, 32, 8, Type.I32),
            row(Key.V_MFMA_F32_16X16X4_F32, "mfma.f32.16x16x4f32", Type.F32, Type.F32, 16, 4, Type.F32),
            row(Key.V_MFMA_F32_32X32X2_F32, "mfma.f32.32x32x2f32", Type.F32, Type.F32, 32, 2, Type.F32),
            row(Key.V_MFMA_F64_16X16X4_F64, "mfma.f64.16x16x4f64", Type.F64, Type.F64, 16, 4, Type.F64),
            row(Key.V_WMMA_F32_16X16X32_F16, "wmma.f32.16x16x32.f16", Type.F16, Type.F32, 16, 32, Type.F16),
            row(Key.V_WMMA_F32_16X16X32_BF16, "wmma.f32.16x16x32.bf16", Type.BF16, Type.F32, 16, 32, Type.BF16),
            row(Key.V_WMMA_I32_16X16X64_IU8, "wmma.i32.16x16x64.iu8", Type.I8, Type.I32, 16, 64, Type.I32),
            row(Key.V_WMMA_I32_16X16X64_IU8, "wmma.i32.16x16x64.iu8", Type.U8, Type.I32, 16, 64, Type.I32),
            row(Key.V_WMMA_F32_16X16X4_F32, "wmma.f32.16x16x4.f32", Type.F32, Type.F32, 16, 4, Type.F32),
            row(Key.V_WMMA_F32_16X16X16_F16, "wmma.f32.16x16x16.f16", Type.F16, Type.F32, 16, 16, Type.F16),
            row(Key.V_WMMA_F32_16X16X16_BF16, "wmma.f32.16x16x16.bf16", Type.BF16, Type.F32, 16, 16, Type.I16),
            row(Key.V_WMMA_I32_16X16X16_IU8, "wmma.i32.16x16x16.iu8", Type.I8, Type.I32, 16, 16, Type.I32),
            row(Key.V_WMMA_I32_16X16X16_IU8, "wmma.i32.16x16x16.iu8", Type.U8, Type.I32, 16, 16, Type.I32));

    private static MatrixInstruction row(
            Key key, String name, Type<?> source, Type<?> result, int size, int depth, Type<?> carrier) {
        return new MatrixInstruction(key, "llvm.amdgcn." + name, source, result, size, depth, carrier);
    }

    static MatrixInstruction find(Target target, Type<?> source, Type<?> result, int size) {
        List<MatrixInstruction> present = ALL.stream()
                .filter(row -> target.instructions().find(row.key) != null)
                .toList();
        for (MatrixInstruction row : present) {
            if (row.source.equals(source) && row.result.equals(result) && row.size == size) {
                return row;
            }
        }
        String choices = present.stream()
                .map(row -> describe(row.source, row.result, row.size))
                .distinct()
                .collect(Collectors.joining(", "));
        throw new IllegalArgumentException(target.name() + " has no matrix instruction for "
                + describe(source, result, size) + (choices.isEmpty() ? "" : "; it has " + choices));
    }

    private static String describe(Type<?> source, Type<?> result, int size) {
        return source + " into " + size + "x" + size + " " + result;
    }

    /** RDNA 3 has the whole depth in each lane, repeated in every group. The others share it among the groups. */
    int sourcesPerLane(Target target) {
        return target.generation() == Generation.GFX11 ? depth : size * depth / target.waveSize();
    }

    int resultsPerLane(Target target) {
        return size * size / target.waveSize();
    }

    /** The row of a lane's first result. */
    IntValue firstRow(Target target, IntValue group) {
        if (interleavesRows(target)) {
            return group;
        }
        return target.has(Feature.MAI)
                ? group.mul(4)
                : group.and(1).mul(8).add(group.shr(1).mul(4));
    }

    /** How many rows below the first a lane's other results lie. */
    int rowOffset(Target target, int index) {
        int groups = target.waveSize() / size;
        if (interleavesRows(target)) {
            return index * groups;
        }
        return target.has(Feature.MAI) ? index / 4 * 4 * groups + index % 4 : index;
    }

    private boolean interleavesRows(Target target) {
        return target.generation() == Generation.GFX11 || result.equals(Type.F64);
    }
}
