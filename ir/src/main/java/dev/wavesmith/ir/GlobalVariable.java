package dev.wavesmith.ir;

import org.jspecify.annotations.Nullable;

/** A global variable or constant. */
public final class GlobalVariable extends GlobalValue {
    private @Nullable IrValue initializer;
    private boolean constant;
    private boolean externallyInitialized;
    private boolean threadLocal;
    private Attributes attributes = Attributes.NONE;

    public GlobalVariable(String name, IrType pointerType, IrType valueType) {
        super(name, pointerType, valueType);
    }

    @Override
    public boolean isDeclaration() {
        return initializer == null;
    }

    public @Nullable Constant initializer() {
        return initializer == null ? null : (Constant) initializer.resolved();
    }

    /** Takes a constant, or a value that will be replaced with one. */
    public void setInitializer(@Nullable IrValue initializer) {
        this.initializer = initializer;
    }

    public boolean isConstant() {
        return constant;
    }

    public void setConstant(boolean constant) {
        this.constant = constant;
    }

    /** Whether every load is sure to see the initializer. */
    public boolean hasFixedContents() {
        return constant
                && initializer != null
                && !externallyInitialized
                && !linkage().isInterposable();
    }

    public boolean isExternallyInitialized() {
        return externallyInitialized;
    }

    public void setExternallyInitialized(boolean externallyInitialized) {
        this.externallyInitialized = externallyInitialized;
    }

    public boolean isThreadLocal() {
        return threadLocal;
    }

    public void setThreadLocal(boolean threadLocal) {
        this.threadLocal = threadLocal;
    }

    public Attributes attributes() {
        return attributes;
    }

    public void setAttributes(Attributes attributes) {
        this.attributes = attributes;
    }
}
