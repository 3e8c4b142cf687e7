package dev.wavesmith.differential.model;

/**
 * An object in memory, aligned to 16 bytes.
 *
 * @param number unique in its kernel, from 1; the null pointer has 0
 * @param name the IR's name for its address
 */
public record Area(int number, String name, int space) {
    public Expression address() {
        long[] start = {number, 0};
        return Expression.atom(Type.pointer(space), name, (self, lane, operands) -> start);
    }
}
