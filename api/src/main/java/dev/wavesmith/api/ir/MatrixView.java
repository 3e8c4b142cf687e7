package dev.wavesmith.api.ir;

import dev.wavesmith.ir.IntConstant;

/**
 * A matrix in memory, for a {@link MatrixCore} to load tiles from and store them to. All lanes of a wave must have the same
 * view. It has no bounds, and fewer than 2<sup>31</sup> elements.
 *
 * <p>An {@linkplain Pointer#aligned alignment} of its pointer is a promise for the start of every row, or of every column
 * if it is column-major, in this view and those that {@link #at} makes of it. LDS needs 16 for the widest accesses.
 *
 * @param <V> the class of its elements
 */
public final class MatrixView<V extends NumberValue<V>> {
    final Pointer<V> start;
    final boolean isRowMajor;
    private final IntValue stride;

    private MatrixView(Pointer<V> start, IntValue stride, boolean isRowMajor) {
        start.require(start.element.lanes() == 1, "a pointer to scalars");
        start.body.operand(stride, Type.I32);
        this.start = start;
        this.stride = stride;
        this.isRowMajor = isRowMajor;
    }

    /** Describes a matrix whose rows start a number of elements apart, which is an {@code i32}. */
    public static <V extends NumberValue<V>> MatrixView<V> rowMajor(Pointer<V> start, IntValue stride) {
        return new MatrixView<>(start, stride, true);
    }

    /** Describes a matrix whose columns start a number of elements apart, which is an {@code i32}. */
    public static <V extends NumberValue<V>> MatrixView<V> columnMajor(Pointer<V> start, IntValue stride) {
        return new MatrixView<>(start, stride, false);
    }

    /** Returns the same memory, with rows and columns exchanged. */
    public MatrixView<V> transposed() {
        return new MatrixView<>(start, stride, !isRowMajor);
    }

    /** Returns the address of an element. Both numbers are {@code i32}s. */
    public Pointer<V> element(IntValue row, IntValue column) {
        return start.body.fromOneLine(
                () -> start.at(stride.mul(isRowMajor ? row : column).add(isRowMajor ? column : row)));
    }

    /** Returns the part of the matrix that starts at an element. */
    public MatrixView<V> at(IntValue row, IntValue column) {
        return new MatrixView<>(element(row, column).aligned(start.alignment), stride, isRowMajor);
    }

    /** Returns the part of the matrix that starts at an element. Here the alignment falls to what the offset keeps. */
    public MatrixView<V> at(int row, int column) {
        int along = isRowMajor ? column : row;
        int across = isRowMajor ? row : column;
        int alignment = Integer.lowestOneBit(start.alignment | along * start.element.scalarBytes());
        return startingAt(start.body.fromOneLine(() -> moved(across, along)).aligned(alignment));
    }

    private Pointer<V> moved(int lines, int elements) {
        if (stride.ir() instanceof IntConstant known) {
            return start.at(lines * known.value() + elements);
        }
        Pointer<V> line = lines == 0 ? start : start.at(stride.mul(lines));
        return elements == 0 ? line : line.at(elements);
    }

    MatrixView<V> startingAt(Pointer<V> corner) {
        return new MatrixView<>(corner, stride, isRowMajor);
    }
}
