package dev.wavesmith.emulator;

/** A size or a position in three dimensions. */
public record Dimensions(long x, long y, long z) {
    /** A size with one dimension. */
    public static Dimensions of(long x) {
        return new Dimensions(x, 1, 1);
    }

    /** X for 0, Y for 1, Z for 2. */
    public long get(int axis) {
        return switch (axis) {
            case 0 -> x;
            case 1 -> y;
            default -> z;
        };
    }

    /** The number of positions within this size. */
    public long volume() {
        return x * y * z;
    }

    /** The position within this size that comes at this index, when X counts fastest. */
    public Dimensions position(long index) {
        return new Dimensions(index % x, index / x % y, index / x / y);
    }

    /** The inverse of {@link #position}. */
    public long index(Dimensions position) {
        return position.x + x * (position.y + y * position.z);
    }

    /** Along each axis, rounding down. */
    public Dimensions dividedBy(Dimensions size) {
        return new Dimensions(x / size.x, y / size.y, z / size.z);
    }

    public Dimensions modulo(Dimensions size) {
        return new Dimensions(x % size.x, y % size.y, z % size.z);
    }

    @Override
    public String toString() {
        return "(" + x + "," + y + "," + z + ")";
    }
}
