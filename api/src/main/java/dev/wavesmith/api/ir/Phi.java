package dev.wavesmith.api.ir;

import dev.wavesmith.ir.IrBlock;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrValue;

/**
 * A value that depends on the block from which control came. It needs an entry for each edge into its own block.
 *
 * @param <V> the class of its value
 */
public final class Phi<V extends Value<V>> {
    private final IrInstruction phi;
    private final V value;

    Phi(IrInstruction phi, V value) {
        this.phi = phi;
        this.value = value;
    }

    /** Returns the value, which may be used before all entries are added. */
    public V value() {
        return value;
    }

    /**
     * Gives the value for the edge from one block.
     *
     * @return this phi
     */
    public Phi<V> add(Block from, V incoming) {
        IrValue given = value.alike(incoming);
        IrBlock source = from.in(value.body);
        value.body.paths().requireComputed(given, source);
        phi.addIncoming(given, source);
        return this;
    }
}
