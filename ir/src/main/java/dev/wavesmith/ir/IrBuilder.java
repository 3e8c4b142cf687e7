package dev.wavesmith.ir;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Makes instructions at an insertion point. Each takes the source position of the instruction it is put before. */
public final class IrBuilder {
    private final IrModule module;
    private final TypeTable types;
    private IrBlock block;
    private @Nullable IrInstruction position;
    private int offset;
    private @Nullable Attachment location;

    /** A builder that inserts before {@code position}. */
    public IrBuilder(IrInstruction position) {
        block = position.parent();
        module = block.function().module();
        types = module.types();
        before(position);
    }

    public TypeTable types() {
        return types;
    }

    public IrBlock block() {
        return block;
    }

    public IrBuilder before(IrInstruction instruction) {
        block = instruction.parent();
        position = instruction;
        offset = instruction.offset();
        location = Attachment.with(null, "dbg", instruction.metadata("dbg"));
        return this;
    }

    /** Appends to a block from now on, with the same source position. */
    public IrBuilder atEnd(IrBlock target) {
        block = target;
        position = null;
        return this;
    }

    public IrInstruction insert(IrInstruction instruction) {
        instruction.setOffset(offset);
        if (instruction.attachments() == null) {
            instruction.setAttachments(location);
        }
        return block.insert(instruction, position);
    }

    public IrInstruction binary(IrOpcode opcode, IrValue left, IrValue right) {
        return insert(new IrInstruction(opcode, left.type(), left, right));
    }

    public IrInstruction binary(IrOpcode opcode, IrValue left, long right) {
        return binary(opcode, left, Constant.integer(left.type(), right));
    }

    /** The value itself if it already has the type. */
    public IrValue cast(IrOpcode opcode, IrValue value, IrType type) {
        return value.type() == type ? value : insert(new IrInstruction(opcode, type, value));
    }

    /** Truncates or extends an integer. */
    public IrValue resize(IrValue value, IrType type, boolean signed) {
        if (value instanceof IntConstant constant) {
            return IntConstant.of(type, signed ? constant.bigValue() : constant.unsignedBigValue());
        }
        boolean narrows = type.scalarBits() < value.type().scalarBits();
        return cast(narrows ? IrOpcode.TRUNC : signed ? IrOpcode.SEXT : IrOpcode.ZEXT, value, type);
    }

    /** The same bits as another scalar or vector type of the same width, pointers included. */
    public IrValue reinterpret(IrValue value, IrType type) {
        if (value.type() == type) {
            return value;
        }
        if (value instanceof UndefConstant) {
            return Constant.undef(type);
        }
        if (value instanceof Constant constant && constant.isZero()) {
            return Constant.zero(type);
        }
        IrValue plain = cast(IrOpcode.PTRTOINT, value, withoutPointers(value.type()));
        return cast(IrOpcode.INTTOPTR, cast(IrOpcode.BITCAST, plain, withoutPointers(type)), type);
    }

    private IrType withoutPointers(IrType type) {
        return type.scalar().isPointer() ? types.withScalar(type, types.integer(type.scalarBits())) : type;
    }

    public IrInstruction compare(ComparePredicate predicate, IrValue left, IrValue right) {
        IrOpcode opcode = predicate.isFloatingPoint() ? IrOpcode.FCMP : IrOpcode.ICMP;
        return insert(new IrInstruction(opcode, types.withScalar(left.type(), IrType.I1), left, right))
                .setPredicate(predicate);
    }

    public IrInstruction select(IrValue condition, IrValue ifTrue, IrValue ifFalse) {
        return insert(new IrInstruction(IrOpcode.SELECT, ifTrue.type(), condition, ifTrue, ifFalse));
    }

    /** A phi with no entries yet. */
    public IrInstruction phi(IrType type) {
        return insert(new IrInstruction(IrOpcode.PHI, type));
    }

    public IrInstruction load(IrType type, IrValue pointer, long alignment) {
        return insert(new IrInstruction(IrOpcode.LOAD, type, pointer)).setAlignment(alignment);
    }

    public IrInstruction store(IrValue value, IrValue pointer, long alignment) {
        return insert(new IrInstruction(IrOpcode.STORE, IrType.VOID, value, pointer))
                .setAlignment(alignment);
    }

    public IrInstruction copyBytes(IrValue to, IrValue from, long count) {
        String name =
                "llvm.memcpy." + IntrinsicNames.suffix(to.type()) + "." + IntrinsicNames.suffix(from.type()) + ".i64";
        return intrinsic(name, IrType.VOID, to, from, IntConstant.of(IrType.I64, count), IntConstant.of(false));
    }

    /** The pointer advanced by a number of bytes. */
    public IrInstruction offset(IrValue pointer, IrValue bytes, int flags) {
        return insert(new IrInstruction(IrOpcode.GETELEMENTPTR, pointer.type(), pointer, bytes))
                .setElementType(IrType.I8)
                .setFlags(flags);
    }

    public IrValue offset(IrValue pointer, long bytes, int flags) {
        return bytes == 0 ? pointer : offset(pointer, IntConstant.of(types.index(pointer.type()), bytes), flags);
    }

    public IrInstruction alloca(IrType type, long alignment, int addressSpace) {
        IrInstruction alloca =
                new IrInstruction(IrOpcode.ALLOCA, types.pointer(addressSpace), IntConstant.of(IrType.I32, 1));
        return insert(alloca).setElementType(type).setAlignment(alignment);
    }

    public IrInstruction extractElement(IrValue vector, IrValue index) {
        return insert(new IrInstruction(IrOpcode.EXTRACTELEMENT, vector.type().element(), vector, index));
    }

    public IrInstruction extractElement(IrValue vector, long index) {
        return extractElement(vector, IntConstant.of(IrType.I32, index));
    }

    public IrInstruction insertElement(IrValue vector, IrValue element, long index) {
        return insertElement(vector, element, IntConstant.of(IrType.I32, index));
    }

    public IrInstruction insertElement(IrValue vector, IrValue element, IrValue index) {
        return insert(new IrInstruction(IrOpcode.INSERTELEMENT, vector.type(), vector, element, index));
    }

    public IrInstruction shuffle(IrValue left, IrValue right, int... mask) {
        IrType type = types.vector(left.type().element(), mask.length);
        return insert(new IrInstruction(IrOpcode.SHUFFLEVECTOR, type, left, right))
                .setIndices(mask);
    }

    public IrInstruction extractValue(IrValue aggregate, int index) {
        return insert(new IrInstruction(IrOpcode.EXTRACTVALUE, aggregate.type().member(index), aggregate))
                .setIndices(index);
    }

    public IrInstruction insertValue(IrValue aggregate, IrValue member, int index) {
        return insert(new IrInstruction(IrOpcode.INSERTVALUE, aggregate.type(), aggregate, member))
                .setIndices(index);
    }

    /** Calls an intrinsic, given its name with type suffixes, and declares it if need be. */
    public IrInstruction intrinsic(String name, IrType result, IrValue... arguments) {
        IrType[] parameters = new IrType[arguments.length];
        for (int i = 0; i < parameters.length; i++) {
            parameters[i] = arguments[i].type();
        }
        return call(module.declareIntrinsic(name, types.function(result, false, parameters)), arguments);
    }

    /** Calls an intrinsic that is overloaded on, and returns, the type of its first argument. */
    public IrInstruction overloaded(String baseName, IrValue... arguments) {
        IrType type = arguments[0].type();
        return intrinsic(baseName + "." + IntrinsicNames.suffix(type), type, arguments);
    }

    public IrInstruction call(IrFunction callee, IrValue... arguments) {
        IrValue[] operands = Arrays.copyOf(arguments, arguments.length + 1);
        operands[arguments.length] = callee;
        return insert(new IrInstruction(IrOpcode.CALL, callee.returnType(), operands))
                .setCall(callee.valueType(), callee.convention(), AttributeList.NONE);
    }

    public IrInstruction jump(IrBlock target) {
        return insert(new IrInstruction(IrOpcode.BR, IrType.VOID)).setBlocks(target);
    }

    public IrInstruction branch(IrValue condition, IrBlock ifTrue, IrBlock ifFalse) {
        return insert(new IrInstruction(IrOpcode.BR, IrType.VOID, condition)).setBlocks(ifTrue, ifFalse);
    }
}
