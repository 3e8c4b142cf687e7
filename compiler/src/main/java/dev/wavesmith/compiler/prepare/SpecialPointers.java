package dev.wavesmith.compiler.prepare;

import dev.wavesmith.ir.AddressSpace;
import dev.wavesmith.ir.Constant;
import dev.wavesmith.ir.IntConstant;
import dev.wavesmith.ir.IntrinsicNames;
import dev.wavesmith.ir.IrBlock;
import dev.wavesmith.ir.IrBuilder;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import dev.wavesmith.ir.TypeTable;
import org.jspecify.annotations.Nullable;

/**
 * Lowers the two kinds of pointer that the hardware cannot use as they are. A 32-bit constant pointer gets its upper half
 * for each use. A buffer fat pointer is an offset in its low word under a buffer descriptor, and its plain loads and stores
 * become buffer intrinsics.
 */
public final class SpecialPointers {
    private static final int FAT_WORDS = 5;

    private final IrInstruction instruction;
    private final IrBuilder builder;
    private final TypeTable types;

    private SpecialPointers(IrInstruction instruction) {
        this.instruction = instruction;
        builder = new IrBuilder(instruction);
        types = builder.types();
    }

    public static void run(IrFunction function) {
        for (IrBlock block : function.blocks()) {
            for (IrInstruction instruction = block.first(); instruction != null; instruction = instruction.next()) {
                IrOpcode opcode = instruction.opcode();
                boolean casts = opcode == IrOpcode.ADDRSPACECAST;
                if ((casts || opcode == IrOpcode.GETELEMENTPTR || opcode.accessesMemory())
                        && (isSpecial(instruction.pointer().type()) || casts && isSpecial(instruction.type()))) {
                    IrValue result = new SpecialPointers(instruction).lower();
                    if (result != null) {
                        instruction.replaceAndRemove(result);
                    }
                }
            }
        }
    }

    private static boolean isSpecial(IrType type) {
        return type.isPointer()
                && (type.addressSpace() == AddressSpace.CONSTANT_32BIT
                        || type.addressSpace() == AddressSpace.BUFFER_FAT_POINTER);
    }

    private static boolean isWide(int space) {
        return space == AddressSpace.FLAT || space == AddressSpace.GLOBAL || space == AddressSpace.CONSTANT;
    }

    /** The instruction's replacement, or null if it stays. */
    private @Nullable IrValue lower() {
        IrValue pointer = instruction.pointer();
        int space = pointer.type().addressSpace();
        if (instruction.opcode() == IrOpcode.ADDRSPACECAST) {
            return cast(pointer, space, instruction.type());
        }
        if (instruction.opcode() == IrOpcode.GETELEMENTPTR) {
            return instruction.type().isPointer() ? advance(pointer, space == AddressSpace.BUFFER_FAT_POINTER) : null;
        }
        if (space == AddressSpace.CONSTANT_32BIT) {
            instruction.setOperand(instruction.pointerIndex(), widened(pointer, types.pointer(AddressSpace.CONSTANT)));
            return null;
        }
        boolean plain = (instruction.opcode() == IrOpcode.LOAD || instruction.opcode() == IrOpcode.STORE)
                && instruction.isSimple();
        return plain && isWholeBytes(instruction.accessType()) ? bufferAccess(words(pointer)) : null;
    }

    private static boolean isWholeBytes(IrType type) {
        return !type.isAggregate() && type.bits() % 8 == 0;
    }

    private IrValue widened(IrValue pointer, IrType type) {
        long high = instruction.parent().function().attributes().integer("amdgpu-32bit-address-high-bits", 0);
        IrValue low = builder.resize(builder.cast(IrOpcode.PTRTOINT, pointer, IrType.I32), IrType.I64, false);
        return builder.cast(IrOpcode.INTTOPTR, builder.binary(IrOpcode.OR, low, high << 32), type);
    }

    private @Nullable IrValue cast(IrValue pointer, int from, IrType type) {
        int to = type.addressSpace();
        if (from == AddressSpace.CONSTANT_32BIT && isWide(to)) {
            return widened(pointer, type);
        }
        if (to == AddressSpace.CONSTANT_32BIT && isWide(from)) {
            return builder.cast(IrOpcode.INTTOPTR, builder.cast(IrOpcode.PTRTOINT, pointer, IrType.I32), type);
        }
        if (from != AddressSpace.BUFFER_RESOURCE || to != AddressSpace.BUFFER_FAT_POINTER) {
            return null;
        }
        IrType descriptor = types.vector(IrType.I32, FAT_WORDS - 1);
        return builder.reinterpret(
                builder.shuffle(builder.reinterpret(pointer, descriptor), Constant.zero(descriptor), 4, 0, 1, 2, 3),
                type);
    }

    private IrValue words(IrValue fatPointer) {
        return builder.reinterpret(fatPointer, types.vector(IrType.I32, FAT_WORDS));
    }

    private IrValue advance(IrValue pointer, boolean isFat) {
        IrValue first = Constant.zero(IrType.I32);
        IrValue words = isFat ? words(pointer) : builder.cast(IrOpcode.PTRTOINT, pointer, IrType.I32);
        IrValue offset = isFat ? builder.extractElement(words, first) : words;
        Address step = new Address(pointer, 0, null).advance(instruction);
        for (Address.Term term = step.terms(); term != null; term = term.next()) {
            offset = builder.binary(
                    IrOpcode.ADD,
                    offset,
                    builder.binary(IrOpcode.MUL, builder.resize(term.index(), IrType.I32, true), term.stride()));
        }
        offset = builder.binary(IrOpcode.ADD, offset, step.offset());
        return builder.reinterpret(isFat ? builder.insertElement(words, offset, first) : offset, pointer.type());
    }

    /** Cuts the access into pieces of up to four units, each as wide as the size and the alignment allow. */
    private IrValue bufferAccess(IrValue words) {
        IrValue zero = Constant.zero(IrType.I32);
        IrValue descriptor = builder.reinterpret(
                builder.shuffle(words, words, 1, 2, 3, 4), types.pointer(AddressSpace.BUFFER_RESOURCE));
        IrValue start = builder.extractElement(words, zero);
        int size = (int) instruction.accessType().storeSize();
        int unit = Integer.lowestOneBit(size | instruction.alignment() | 4);
        IrType all = types.vector(types.integer(8 * unit), size / unit);
        boolean loads = instruction.opcode() == IrOpcode.LOAD;
        IrValue whole = loads ? Constant.poison(all) : builder.reinterpret(instruction.operand(0), all);
        for (int first = 0; first < all.count(); ) {
            int count = unit < 4 ? 1 : Integer.highestOneBit(Math.min(4, all.count() - first));
            IrType vector = types.vector(all.element(), count);
            IrType piece = count == 1 ? all.element() : vector;
            String suffix = IntrinsicNames.suffix(piece);
            IrValue offset = builder.binary(IrOpcode.ADD, start, (long) first * unit);
            int[] lanes = new int[count];
            for (int i = 0; i < count; i++) {
                lanes[i] = first++;
            }
            if (!loads) {
                builder.intrinsic(
                        "llvm.amdgcn.raw.ptr.buffer.store." + suffix,
                        IrType.VOID,
                        builder.reinterpret(builder.shuffle(whole, whole, lanes), piece),
                        descriptor,
                        offset,
                        zero,
                        zero);
                continue;
            }
            IrValue loaded = builder.reinterpret(
                    builder.intrinsic(
                            "llvm.amdgcn.raw.ptr.buffer.load." + suffix, piece, descriptor, offset, zero, zero),
                    vector);
            for (int i = 0; i < count; i++) {
                whole = builder.insertElement(
                        whole,
                        builder.extractElement(loaded, IntConstant.of(IrType.I32, i)),
                        IntConstant.of(IrType.I32, lanes[i]));
            }
        }
        return loads ? builder.reinterpret(whole, instruction.type()) : instruction;
    }
}
