package dev.wavesmith.compiler.machine.allocate;

import java.util.Arrays;

/**
 * When a register is taken, as an array of triples sorted by start: start, end (exclusive), and the virtual register
 * whose value it holds meanwhile. Segments may overlap only where they hold the same value.
 */
final class Segments {
    static final int STRIDE = 3;
    static final int[] EMPTY = {};

    private Segments() {}

    /** Among the first {@code length} ints, whose segments do not overlap, the first that ends after a position. */
    static int firstEndingAfter(int[] segments, int length, int position) {
        int low = 0;
        int high = length / STRIDE;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (segments[STRIDE * middle + 1] > position) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return STRIDE * low;
    }

    static boolean conflict(int[] a, int[] b) {
        return conflict(a, a.length, b);
    }

    /** Looks at the first {@code length} ints of {@code a}, and of those only at the stretch that {@code b} spans. */
    static boolean conflict(int[] a, int length, int[] b) {
        int i = b.length == 0 ? length : firstEndingAfter(a, length, b[0]);
        int j = 0;
        while (i < length && j < b.length) {
            if (a[i] < b[j + 1] && b[j] < a[i + 1] && a[i + 2] != b[j + 2]) {
                return true;
            }
            if (a[i + 1] <= b[j + 1]) {
                i += STRIDE;
            } else {
                j += STRIDE;
            }
        }
        return false;
    }

    /** The union of two arrays that do not conflict. Its segments do not overlap. */
    static int[] union(int[] a, int[] b) {
        if (a.length == 0 || b.length == 0) {
            return a.length == 0 ? b : a;
        }
        int[] union = new int[a.length + b.length];
        int size = 0;
        int i = 0;
        int j = 0;
        while (i < a.length || j < b.length) {
            boolean fromA = j == b.length || i < a.length && a[i] <= b[j];
            int[] source = fromA ? a : b;
            int at = fromA ? i : j;
            if (size > 0 && source[at] < union[size - 2]) {
                union[size - 2] = Math.max(union[size - 2], source[at + 1]);
            } else {
                System.arraycopy(source, at, union, size, STRIDE);
                size += STRIDE;
            }
            i += fromA ? STRIDE : 0;
            j += fromA ? 0 : STRIDE;
        }
        return size == union.length ? union : Arrays.copyOf(union, size);
    }
}
