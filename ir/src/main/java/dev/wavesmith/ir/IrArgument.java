package dev.wavesmith.ir;

/** A function's formal parameter. */
public final class IrArgument extends LocalValue {
    private final IrFunction function;
    private String name = "";

    IrArgument(IrFunction function, int index, IrType type) {
        super(type);
        this.function = function;
        this.id = index;
    }

    public IrFunction function() {
        return function;
    }

    public int index() {
        return id;
    }

    /** Empty when the argument is only numbered. */
    public String name() {
        return name;
    }

    public void setName(String name) {
        this.name = name;
    }

    public Attributes attributes() {
        return function.attributeList().parameter(id);
    }
}
