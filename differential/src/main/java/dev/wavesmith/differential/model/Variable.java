package dev.wavesmith.differential.model;

/**
 * Something that is assigned to. It starts as zero.
 *
 * @param number unique in its kernel
 * @param isInMemory whether it is written as an alloca, as front ends do, and not as phis
 */
public record Variable(int number, Type type, boolean isInMemory) {
    public Expression read() {
        return new Expression(
                Expression.Form.VARIABLE,
                type,
                "",
                this,
                Expression.inEachLane((self, lane, operands) -> lane.get(this)));
    }
}
