package dev.wavesmith.ir;

import org.jspecify.annotations.Nullable;

/** A function, variable or alias. As a value it is its address. */
public abstract sealed class GlobalValue extends Constant permits IrFunction, GlobalVariable, GlobalAlias {
    /** The ELF visibility of the symbol. */
    public enum Visibility {
        DEFAULT,
        HIDDEN,
        PROTECTED
    }

    /** Where the address is insignificant. */
    public enum UnnamedAddress {
        NONE,
        LOCAL,
        GLOBAL
    }

    String name;
    IrType valueType;
    private Linkage linkage = Linkage.EXTERNAL;
    private Visibility visibility = Visibility.DEFAULT;
    private UnnamedAddress unnamedAddress = UnnamedAddress.NONE;
    private boolean dsoLocal;
    private long alignment;
    private @Nullable String section;
    private @Nullable String comdat;
    private @Nullable Attachment attachments;
    private int offset = -1;

    GlobalValue(String name, IrType pointerType, IrType valueType) {
        super(pointerType);
        this.name = name;
        this.valueType = valueType;
    }

    /** The name without its {@code @}, one char per byte. An unnamed global is called {@code __unnamed_N}. */
    public final String name() {
        return name;
    }

    /** The type of what the address points to. */
    public final IrType valueType() {
        return valueType;
    }

    public final int addressSpace() {
        return type.addressSpace();
    }

    public abstract boolean isDeclaration();

    /** Takes on all that this class holds of another global but its name and types. */
    public final void copyPropertiesOf(GlobalValue other) {
        linkage = other.linkage;
        visibility = other.visibility;
        unnamedAddress = other.unnamedAddress;
        dsoLocal = other.dsoLocal;
        alignment = other.alignment;
        section = other.section;
        comdat = other.comdat;
        attachments = other.attachments;
        offset = other.offset;
    }

    public final Linkage linkage() {
        return linkage;
    }

    public final void setLinkage(Linkage linkage) {
        this.linkage = linkage;
    }

    public final Visibility visibility() {
        return visibility;
    }

    public final void setVisibility(Visibility visibility) {
        this.visibility = visibility;
    }

    public final UnnamedAddress unnamedAddress() {
        return unnamedAddress;
    }

    public final void setUnnamedAddress(UnnamedAddress unnamedAddress) {
        this.unnamedAddress = unnamedAddress;
    }

    /** Whether the symbol resolves within its own code object, as stated or as its linkage or visibility implies. */
    public final boolean isDsoLocal() {
        return dsoLocal || linkage.isLocal() || visibility != Visibility.DEFAULT && linkage != Linkage.EXTERN_WEAK;
    }

    public final void setDsoLocal(boolean dsoLocal) {
        this.dsoLocal = dsoLocal;
    }

    /** In bytes, or 0 if none is stated. */
    public final long alignment() {
        return alignment;
    }

    public final void setAlignment(long alignment) {
        this.alignment = alignment;
    }

    public final @Nullable String section() {
        return section;
    }

    public final void setSection(@Nullable String section) {
        this.section = section;
    }

    public final @Nullable String comdat() {
        return comdat;
    }

    public final void setComdat(@Nullable String comdat) {
        this.comdat = comdat;
    }

    /** The attached node of this kind, named without its {@code !}. */
    public final @Nullable MetadataNode metadata(String kind) {
        return Attachment.find(attachments, kind);
    }

    public final void setMetadata(String kind, @Nullable MetadataNode node) {
        attachments = Attachment.with(attachments, kind, node);
    }

    public final @Nullable Attachment attachments() {
        return attachments;
    }

    /** The byte offset in the module's source, or -1. */
    public final int offset() {
        return offset;
    }

    public final void setOffset(int offset) {
        this.offset = offset;
    }
}
