package dev.wavesmith.api.ir;

import dev.wavesmith.ir.IrBlock;

/** A straight run of instructions, which a jump, a branch or a return ends. */
public final class Block {
    private final Body body;
    private final IrBlock block;

    Block(Body body, IrBlock block) {
        this.body = body;
        this.block = block;
    }

    IrBlock in(Body user) {
        if (user != body) {
            throw new IllegalArgumentException("the block belongs to another function");
        }
        return block;
    }
}
