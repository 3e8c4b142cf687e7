package dev.wavesmith.ir;

/** A second name for an address. */
public final class GlobalAlias extends GlobalValue {
    private IrValue aliasee;

    public GlobalAlias(String name, IrType pointerType, IrType valueType) {
        super(name, pointerType, valueType);
        aliasee = poison(pointerType);
    }

    @Override
    public boolean isDeclaration() {
        return false;
    }

    public Constant aliasee() {
        return (Constant) aliasee.resolved();
    }

    /** Takes a constant, or a value that will be replaced with one. */
    public void setAliasee(IrValue aliasee) {
        this.aliasee = aliasee;
    }
}
