package dev.wavesmith.ir;

/** {@code blockaddress(@function, %block)}. No GPU code can use one, so only the block's name is kept. */
public final class BlockAddress extends Constant {
    private final IrValue function;
    private final String blockName;

    public BlockAddress(IrType type, IrValue function, String blockName) {
        super(type);
        this.function = function;
        this.blockName = blockName;
    }

    public IrValue function() {
        return function.resolved();
    }

    public String blockName() {
        return blockName;
    }
}
