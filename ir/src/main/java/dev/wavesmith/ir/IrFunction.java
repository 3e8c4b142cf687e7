package dev.wavesmith.ir;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A function, defined or declared. */
public final class IrFunction extends GlobalValue {
    private IrModule module;
    private final IrArgument[] arguments;
    private final List<IrBlock> blocks = new ArrayList<>();
    private final @Nullable String intrinsic;
    private final Intrinsic definition;
    private CallingConvention convention = CallingConvention.C;
    private AttributeList attributes = AttributeList.NONE;
    private int valueCount;
    private int blockCount;
    /** One bit per opcode; see {@link #mayContain}. */
    private long opcodesSeen;

    /** What {@link #callsLastFirst} last found, and the blocks that it searched; null since a call came or went. */
    private @Nullable List<IrInstruction> calls;

    private Object[] searched = {};

    /** A declaration, not yet added to the module. */
    public IrFunction(IrModule module, String name, IrType functionType, int addressSpace) {
        super(name, module.types().pointer(addressSpace), functionType);
        this.module = module;
        intrinsic = name.startsWith("llvm.") ? IntrinsicNames.baseName(name) : null;
        definition = intrinsic == null ? Intrinsic.UNKNOWN : Intrinsic.of(intrinsic);
        arguments = new IrArgument[functionType.parameterCount()];
        for (int i = 0; i < arguments.length; i++) {
            arguments[i] = new IrArgument(this, i, functionType.parameter(i));
        }
        valueCount = arguments.length;
    }

    public IrModule module() {
        return module;
    }

    void moveTo(IrModule destination) {
        module = destination;
    }

    /** An intrinsic's name without type suffixes, such as {@code llvm.fma}; null for other functions. */
    public @Nullable String intrinsic() {
        return intrinsic;
    }

    /** What the table says of the intrinsic; {@link Intrinsic#UNKNOWN} for other functions. */
    public Intrinsic intrinsicDefinition() {
        return definition;
    }

    @Override
    public boolean isDeclaration() {
        return blocks.isEmpty();
    }

    public IrType returnType() {
        return valueType.returnType();
    }

    public int argumentCount() {
        return arguments.length;
    }

    public IrArgument argument(int index) {
        return arguments[index];
    }

    public CallingConvention convention() {
        return convention;
    }

    public void setConvention(CallingConvention convention) {
        this.convention = convention;
    }

    /** The function's own attributes, without those of its parameters and result. */
    public Attributes attributes() {
        return attributes.function();
    }

    public AttributeList attributeList() {
        return attributes;
    }

    public void setAttributeList(AttributeList attributes) {
        this.attributes = attributes;
    }

    /** The live list of blocks, the entry first. Passes may reorder it and remove from it. */
    public List<IrBlock> blocks() {
        return blocks;
    }

    public IrBlock entry() {
        return blocks.get(0);
    }

    /** A new empty block at the end of the function. */
    public IrBlock addBlock() {
        IrBlock block = newBlock();
        blocks.add(block);
        return block;
    }

    /** A new empty block, which the caller places in {@link #blocks}. */
    public IrBlock newBlock() {
        return new IrBlock(this, blockCount++);
    }

    /** A bound on the ids of arguments and instructions. */
    public int valueCount() {
        return valueCount;
    }

    /** A bound on the ids of blocks. */
    public int blockCount() {
        return blockCount;
    }

    /** False only if no instruction has this opcode; lets a pass skip the function without a scan. */
    public boolean mayContain(IrOpcode opcode) {
        return (opcodesSeen >>> opcode.ordinal() & 1) != 0;
    }

    /**
     * Every call, from the function's end, so that splitting a block at each never moves an instruction twice. Many passes
     * want only these, so the list is kept while it holds. Later changes to the function leave it as it is.
     */
    public List<IrInstruction> callsLastFirst() {
        Object[] present = blocks.toArray();
        if (calls == null || !Arrays.equals(present, searched)) {
            List<IrInstruction> found = new ArrayList<>();
            for (int i = mayContain(IrOpcode.CALL) ? blocks.size() - 1 : -1; i >= 0; i--) {
                for (IrInstruction at = blocks.get(i).last(); at != null; at = at.previous) {
                    if (at.opcode() == IrOpcode.CALL) {
                        found.add(at);
                    }
                }
            }
            calls = Collections.unmodifiableList(found);
            searched = present;
        }
        return calls;
    }

    void noteMove(IrInstruction instruction) {
        if (instruction.opcode() == IrOpcode.CALL) {
            calls = null;
        }
    }

    void register(IrInstruction instruction) {
        if (instruction.id < 0) {
            instruction.id = valueCount++;
        }
        opcodesSeen |= 1L << instruction.opcode().ordinal();
    }

    /** Makes each block's id its index in {@link #blocks}. */
    public void renumberBlocks() {
        blockCount = 0;
        for (IrBlock block : blocks) {
            block.id = blockCount++;
        }
    }

    /** Makes the ids of blocks and values dense, in the order of the text. */
    public void renumber() {
        valueCount = arguments.length;
        opcodesSeen = 0;
        renumberBlocks();
        for (IrBlock block : blocks) {
            for (IrInstruction instruction = block.first(); instruction != null; instruction = instruction.next()) {
                instruction.id = -1;
                register(instruction);
            }
        }
    }
}
