package dev.wavesmith.ir;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One instruction. {@link IrOpcode} gives the order of operands; a property that an opcode lacks must not be read. */
public final class IrInstruction extends LocalValue {
    /** An operand bundle of a call, which takes the next {@code size} operands after the arguments. */
    public record Bundle(String tag, int size) {}

    private static final IrBlock[] NO_BLOCKS = {};
    private static final int[] NO_INDICES = {};

    @Nullable
    IrBlock parent;

    @Nullable
    IrInstruction previous;

    @Nullable
    IrInstruction next;

    private final IrOpcode opcode;
    private IrValue[] operands;
    private IrBlock[] blocks = NO_BLOCKS;
    private int flags;
    private int offset = -1;
    private byte alignmentLog2;
    /** The predicate, atomic operation, failure ordering or calling convention. */
    private @Nullable Enum<?> variant;
    /** The indices, the synchronisation scope or the call's attributes. */
    private @Nullable Object detail;

    private @Nullable IrType elementType;
    private AtomicOrdering ordering = AtomicOrdering.NOT_ATOMIC;
    private List<Bundle> bundles = List.of();
    private @Nullable Attachment attachments;

    /** An instruction that is in no block yet. Keeps {@code operands} without copying them. */
    public IrInstruction(IrOpcode opcode, IrType type, IrValue... operands) {
        super(type);
        this.opcode = opcode;
        this.operands = operands;
    }

    /** A copy with the same operands, in no block. */
    public IrInstruction copy() {
        IrInstruction copy = new IrInstruction(opcode, type, operands.clone());
        copy.blocks = blocks.length == 0 ? blocks : blocks.clone();
        copy.flags = flags;
        copy.offset = offset;
        copy.alignmentLog2 = alignmentLog2;
        copy.variant = variant;
        copy.detail = detail;
        copy.elementType = elementType;
        copy.ordering = ordering;
        copy.bundles = bundles;
        copy.attachments = attachments;
        return copy;
    }

    public IrOpcode opcode() {
        return opcode;
    }

    public int operandCount() {
        return operands.length;
    }

    public IrValue operand(int index) {
        IrValue value = operands[index];
        if (value.replacement != null) {
            value = value.resolved();
            operands[index] = value;
        }
        return value;
    }

    public void setOperand(int index, IrValue value) {
        operands[index] = value;
    }

    public void setOperands(IrValue... operands) {
        this.operands = operands;
    }

    /** The number of a terminator's successors or of a phi's incoming blocks. */
    public int blockCount() {
        return blocks.length;
    }

    public IrBlock block(int index) {
        return blocks[index];
    }

    public void setBlock(int index, IrBlock block) {
        blocks[index] = block;
    }

    public IrInstruction setBlocks(IrBlock... blocks) {
        this.blocks = blocks;
        return this;
    }

    /** The first index of this block, or -1. */
    public int indexOfBlock(IrBlock block) {
        for (int i = 0; i < blocks.length; i++) {
            if (blocks[i] == block) {
                return i;
            }
        }
        return -1;
    }

    /** A phi's value on the edges from this predecessor. */
    public IrValue incoming(IrBlock predecessor) {
        return operand(indexOfBlock(predecessor));
    }

    public void addIncoming(IrValue value, IrBlock predecessor) {
        int count = blocks.length;
        operands = Arrays.copyOf(operands, count + 1);
        blocks = Arrays.copyOf(blocks, count + 1);
        operands[count] = value;
        blocks[count] = predecessor;
    }

    /** Drops a phi's entry; the last entry takes its index. */
    public void removeIncoming(int index) {
        int count = blocks.length - 1;
        operands[index] = operands[count];
        blocks[index] = blocks[count];
        operands = Arrays.copyOf(operands, count);
        blocks = Arrays.copyOf(blocks, count);
    }

    /** The block that holds this instruction. */
    public IrBlock parent() {
        return requireNonNull(parent);
    }

    /** Whether the instruction is in a block. */
    public boolean isPlaced() {
        return parent != null;
    }

    /** The next in the block. A removed instruction still knows what followed it. */
    public @Nullable IrInstruction next() {
        return next;
    }

    public @Nullable IrInstruction previous() {
        return previous;
    }

    /** Takes the instruction out of its block. It keeps its id, and may be inserted again in the same function. */
    public void remove() {
        parent().unlink(this);
    }

    public void replaceAndRemove(IrValue other) {
        replaceWith(other);
        remove();
    }

    /** A union of {@link IrFlags}. */
    public int flags() {
        return flags;
    }

    /** Whether all these {@link IrFlags} are set. */
    public boolean has(int mask) {
        return (flags & mask) == mask;
    }

    public IrInstruction setFlags(int flags) {
        this.flags = flags;
        return this;
    }

    /** The byte offset in the module's source, or -1. */
    public int offset() {
        return offset;
    }

    public void setOffset(int offset) {
        this.offset = offset;
    }

    /** The alignment in bytes of a memory access or alloca, always set, and capped at 2^30. */
    public int alignment() {
        return 1 << alignmentLog2;
    }

    public IrInstruction setAlignment(long bytes) {
        alignmentLog2 = (byte) Math.min(30, Long.numberOfTrailingZeros(bytes));
        return this;
    }

    public ComparePredicate predicate() {
        return (ComparePredicate) requireNonNull(variant);
    }

    public IrInstruction setPredicate(ComparePredicate predicate) {
        variant = predicate;
        return this;
    }

    /** A shuffle's mask, or the path of {@code extractvalue} and {@code insertvalue}. Not to be changed in place. */
    public int[] indices() {
        return detail instanceof int[] indices ? indices : NO_INDICES;
    }

    public IrInstruction setIndices(int... indices) {
        detail = indices;
        return this;
    }

    /** What an alloca allocates, or what a {@code getelementptr} indexes. */
    public IrType elementType() {
        return requireNonNull(elementType);
    }

    public IrInstruction setElementType(IrType elementType) {
        this.elementType = elementType;
        return this;
    }

    /** The address of a load, store, atomic operation or {@code getelementptr}. */
    public IrValue pointer() {
        return operand(pointerIndex());
    }

    public int pointerIndex() {
        return opcode == IrOpcode.STORE ? 1 : 0;
    }

    /** The type that a load, store or atomic operation moves. */
    public IrType accessType() {
        return switch (opcode) {
            case STORE -> operand(0).type;
            case CMPXCHG -> operand(1).type;
            default -> type;
        };
    }

    public boolean isVolatile() {
        return has(IrFlags.VOLATILE);
    }

    /** Whether a load or store is neither volatile nor atomic. */
    public boolean isSimple() {
        return !isVolatile() && ordering == AtomicOrdering.NOT_ATOMIC;
    }

    public AtomicOrdering ordering() {
        return ordering;
    }

    /** The name in {@code syncscope("...")}; empty for the system scope. */
    public String syncScope() {
        return detail instanceof String scope ? scope : "";
    }

    public IrInstruction setAtomic(AtomicOrdering ordering, String syncScope) {
        this.ordering = ordering;
        detail = syncScope;
        return this;
    }

    public AtomicOrdering failureOrdering() {
        return (AtomicOrdering) requireNonNull(variant);
    }

    public IrInstruction setFailureOrdering(AtomicOrdering failureOrdering) {
        variant = failureOrdering;
        return this;
    }

    public AtomicOperation atomicOperation() {
        return (AtomicOperation) requireNonNull(variant);
    }

    public IrInstruction setAtomicOperation(AtomicOperation operation) {
        variant = operation;
        return this;
    }

    /** Sets what every call needs beside its operands. */
    public IrInstruction setCall(IrType functionType, CallingConvention convention, AttributeList attributes) {
        elementType = functionType;
        variant = convention;
        detail = attributes;
        return this;
    }

    /** The type that a call gives its callee, which may differ from the callee's own. */
    public IrType functionType() {
        return elementType();
    }

    public CallingConvention convention() {
        return (CallingConvention) requireNonNull(variant);
    }

    /** The attributes written on a call, without the callee's. */
    public AttributeList attributeList() {
        return (AttributeList) requireNonNull(detail);
    }

    public IrValue callee() {
        return operand(operands.length - 1);
    }

    /** The callee of a direct call; null for other calls and other instructions. */
    public @Nullable IrFunction calledFunction() {
        return opcode == IrOpcode.CALL && callee() instanceof IrFunction function ? function : null;
    }

    /** The base name of the intrinsic that this instruction calls, or null. */
    public @Nullable String intrinsic() {
        IrFunction function = calledFunction();
        return function == null ? null : function.intrinsic();
    }

    /** What the table says of the intrinsic that this instruction calls, or else {@link Intrinsic#UNKNOWN}. */
    public Intrinsic intrinsicDefinition() {
        IrFunction function = calledFunction();
        return function == null ? Intrinsic.UNKNOWN : function.intrinsicDefinition();
    }

    /** A call's arguments are its first operands. */
    public int argumentCount() {
        int count = operands.length - 1;
        for (int i = 0; i < bundles.size(); i++) {
            count -= bundles.get(i).size();
        }
        return count;
    }

    /** Whether a call or its callee has this function attribute. */
    public boolean hasFunctionAttribute(String name) {
        IrFunction function = calledFunction();
        return attributeList().function().has(name)
                || function != null && function.attributes().has(name);
    }

    /** An attribute of an argument, from the call or else from its callee. */
    public @Nullable Attribute argumentAttribute(int index, String name) {
        Attribute found = attributeList().parameter(index).find(name);
        IrFunction function = calledFunction();
        return found != null || function == null
                ? found
                : function.attributeList().parameter(index).find(name);
    }

    public List<Bundle> bundles() {
        return bundles;
    }

    public void setBundles(List<Bundle> bundles) {
        this.bundles = bundles;
    }

    /** The attached node of this kind, named without its {@code !}. */
    public @Nullable MetadataNode metadata(String kind) {
        return Attachment.find(attachments, kind);
    }

    public void setMetadata(String kind, @Nullable MetadataNode node) {
        attachments = Attachment.with(attachments, kind, node);
    }

    public @Nullable Attachment attachments() {
        return attachments;
    }

    public void setAttachments(@Nullable Attachment attachments) {
        this.attachments = attachments;
    }

    /** Whether both apply the same operation to equal operands, whatever their flags, attributes and metadata. */
    public boolean computesSameAs(IrInstruction other) {
        if (opcode != other.opcode
                || type != other.type
                || variant != other.variant
                || elementType != other.elementType
                || operands.length != other.operands.length
                || !Arrays.equals(indices(), other.indices())
                || !Arrays.equals(blocks, other.blocks)) {
            return false;
        }
        for (int i = 0; i < operands.length; i++) {
            if (!operand(i).equals(other.operand(i))) {
                return false;
            }
        }
        return true;
    }
}
