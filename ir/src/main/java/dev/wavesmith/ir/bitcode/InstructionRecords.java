package dev.wavesmith.ir.bitcode;

import dev.wavesmith.ir.AtomicOperation;
import dev.wavesmith.ir.AtomicOrdering;
import dev.wavesmith.ir.AttributeList;
import dev.wavesmith.ir.Constant;
import dev.wavesmith.ir.IntConstant;
import dev.wavesmith.ir.IrBlock;
import dev.wavesmith.ir.IrFlags;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import dev.wavesmith.ir.MetadataValue;
import dev.wavesmith.ir.support.ResultTypes;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns the records of one function's instructions into instructions. Operands count back from the next value. */
final class InstructionRecords {
    private static final int BINARY = 2;
    private static final int CAST = 3;
    private static final int EXTRACT_ELEMENT = 6;
    private static final int INSERT_ELEMENT = 7;
    private static final int SHUFFLE = 8;
    private static final int RETURN = 10;
    private static final int BRANCH = 11;
    private static final int SWITCH = 12;
    private static final int INVOKE = 13;
    private static final int UNREACHABLE = 15;
    private static final int PHI = 16;
    private static final int ALLOCA = 19;
    private static final int LOAD = 20;
    private static final int VARIABLE_ARGUMENT = 23;
    private static final int EXTRACT_VALUE = 26;
    private static final int INSERT_VALUE = 27;
    private static final int COMPARE = 28;
    private static final int SELECT = 29;
    private static final int CALL = 34;
    private static final int FENCE = 36;
    private static final int RESUME = 39;
    private static final int ATOMIC_LOAD = 41;
    private static final int GEP = 43;
    private static final int STORE = 44;
    private static final int ATOMIC_STORE = 45;
    private static final int COMPARE_EXCHANGE = 46;
    private static final int LANDING_PAD = 47;
    private static final int NEGATE = 56;
    private static final int CALL_BRANCH = 57;
    private static final int FREEZE = 58;
    private static final int READ_MODIFY_WRITE = 59;

    private static final List<AtomicOrdering> ORDERINGS = List.of(AtomicOrdering.values());
    private static final List<AtomicOperation> ATOMIC_OPERATIONS = List.of(AtomicOperation.values());

    private final BitcodeReader reader;
    private final Bitstream in;
    private final TypeRecords types;
    private final ValueList values;
    private final List<IrBlock> blocks;
    private final List<IrInstruction.Bundle> bundles = new ArrayList<>();
    private final List<IrValue> bundleOperands = new ArrayList<>();

    /** The branch that follows the call just read, if that was an invoke. */
    @Nullable
    IrInstruction branchAfterCall;

    InstructionRecords(BitcodeReader reader, List<IrBlock> blocks) {
        this.reader = reader;
        this.blocks = blocks;
        in = reader.in;
        types = reader.types;
        values = reader.values;
    }

    IrInstruction instruction() {
        branchAfterCall = null;
        return switch (in.code) {
            case BINARY -> binary();
            case CAST -> cast();
            case NEGATE, FREEZE -> unary();
            case EXTRACT_ELEMENT, INSERT_ELEMENT, SHUFFLE -> vectorOperation();
            case RETURN -> in.fieldsLeft() == 0 ? statement(IrOpcode.RET) : statement(IrOpcode.RET, typed());
            case BRANCH -> branch();
            case SWITCH -> switchInstruction();
            case UNREACHABLE, RESUME -> statement(IrOpcode.UNREACHABLE);
            case LANDING_PAD -> landingPad();
            case PHI -> phi();
            case ALLOCA -> alloca();
            case LOAD, ATOMIC_LOAD, STORE, ATOMIC_STORE -> loadOrStore();
            case VARIABLE_ARGUMENT -> variableArgument();
            case EXTRACT_VALUE, INSERT_VALUE -> memberAccess();
            case COMPARE -> compare();
            case SELECT -> select();
            case CALL -> call();
            case INVOKE -> invoke();
            case CALL_BRANCH -> callBranch();
            case FENCE -> atomic(statement(IrOpcode.FENCE));
            case GEP -> getElementPtr();
            case COMPARE_EXCHANGE -> compareExchange();
            case READ_MODIFY_WRITE -> readModifyWrite();
            default -> throw in.unsupported("the instruction with bitcode " + in.code);
        };
    }

    /** Keeps an operand bundle for the next call. */
    void bundle() {
        String tag = in.entryOf(reader.bundleTags);
        int before = bundleOperands.size();
        while (in.fieldsLeft() > 0) {
            bundleOperands.add(typed());
        }
        bundles.add(new IrInstruction.Bundle(tag, bundleOperands.size() - before));
    }

    private int relative() {
        return values.size() - (int) in.field();
    }

    /** An operand that is followed by its type only if it is defined later. */
    private IrValue typed() {
        int number = relative();
        return number < values.size() ? values.get(number) : values.get(number, types.next());
    }

    private IrValue operand(IrType type) {
        return type == IrType.METADATA
                ? new MetadataValue(reader.metadata.get(relative()))
                : values.get(relative(), type);
    }

    private IrBlock block() {
        return in.entryOf(blocks);
    }

    private static IrInstruction statement(IrOpcode opcode, IrValue... operands) {
        return new IrInstruction(opcode, IrType.VOID, operands);
    }

    private IrInstruction flagged(IrInstruction instruction) {
        return Operations.withFlags(instruction, in.optionalField());
    }

    private IrInstruction binary() {
        IrValue left = typed();
        IrValue right = operand(left.type());
        return flagged(new IrInstruction(Operations.binary(in, left.type()), left.type(), left, right));
    }

    private IrInstruction cast() {
        IrValue value = typed();
        IrType type = types.nextSized();
        return flagged(new IrInstruction(in.entryOf(Operations.CASTS), type, value));
    }

    private IrInstruction unary() {
        IrValue value = typed();
        in.optionalField();
        return flagged(new IrInstruction(in.code == NEGATE ? IrOpcode.FNEG : IrOpcode.FREEZE, value.type(), value));
    }

    private IrInstruction compare() {
        IrValue left = typed();
        return flagged(Operations.compare(in, types.table, left, operand(left.type())));
    }

    private IrInstruction select() {
        IrValue ifTrue = typed();
        IrValue ifFalse = operand(ifTrue.type());
        return flagged(new IrInstruction(IrOpcode.SELECT, ifTrue.type(), typed(), ifTrue, ifFalse));
    }

    private IrInstruction vectorOperation() {
        IrValue vector = typed();
        IrType element = Operations.elementOf(in, vector.type());
        if (in.code == EXTRACT_ELEMENT) {
            return new IrInstruction(IrOpcode.EXTRACTELEMENT, element, vector, typed());
        } else if (in.code == INSERT_ELEMENT) {
            return new IrInstruction(IrOpcode.INSERTELEMENT, vector.type(), vector, operand(element), typed());
        }
        IrValue second = operand(vector.type());
        int[] mask = ResultTypes.shuffleMask(typed());
        if (mask == null) {
            throw in.malformed("the mask of shufflevector must be a constant vector of i32");
        }
        in.charge(mask.length);
        return new IrInstruction(IrOpcode.SHUFFLEVECTOR, types.table.vector(element, mask.length), vector, second)
                .setIndices(mask);
    }

    private IrInstruction memberAccess() {
        IrValue aggregate = typed();
        IrValue inserted = in.code == INSERT_VALUE ? typed() : null;
        int[] path = new int[in.fieldsLeft()];
        for (int i = 0; i < path.length; i++) {
            path[i] = (int) in.field();
        }
        IrType member = ResultTypes.ofMember(aggregate.type(), path);
        if (member == null) {
            throw in.malformed("these indices name no member of '" + aggregate.type() + "'");
        }
        IrInstruction access = inserted == null
                ? new IrInstruction(IrOpcode.EXTRACTVALUE, member, aggregate)
                : new IrInstruction(IrOpcode.INSERTVALUE, aggregate.type(), aggregate, inserted);
        return access.setIndices(path);
    }

    private IrInstruction branch() {
        IrBlock first = block();
        if (in.fieldsLeft() == 0) {
            return statement(IrOpcode.BR).setBlocks(first);
        }
        IrBlock second = block();
        return statement(IrOpcode.BR, operand(IrType.I1)).setBlocks(first, second);
    }

    private IrInstruction switchInstruction() {
        IrType type = types.nextSized();
        IrValue[] operands = new IrValue[Math.max(1, in.fieldsLeft() / 2)];
        IrBlock[] targets = new IrBlock[operands.length];
        for (int i = 0; i < operands.length; i++) {
            operands[i] = i == 0 ? operand(type) : values.get(in.field());
            targets[i] = block();
        }
        return statement(IrOpcode.SWITCH, operands).setBlocks(targets);
    }

    private IrInstruction phi() {
        IrType type = types.next();
        IrValue[] operands = new IrValue[in.fieldsLeft() / 2];
        IrBlock[] sources = new IrBlock[operands.length];
        for (int i = 0; i < operands.length; i++) {
            operands[i] = values.get(values.size() - in.signedField(), type);
            sources[i] = block();
        }
        return flagged(new IrInstruction(IrOpcode.PHI, type, operands).setBlocks(sources));
    }

    private IrInstruction landingPad() {
        IrType type = types.nextSized();
        return new IrInstruction(IrOpcode.FREEZE, type, Constant.poison(type));
    }

    private IrInstruction variableArgument() {
        IrValue list = operand(types.nextSized());
        return new IrInstruction(IrOpcode.VA_ARG, types.nextSized(), list);
    }

    private IrInstruction getElementPtr() {
        long flags = in.field();
        IrType indexed = types.next();
        List<IrValue> operands = new ArrayList<>();
        while (in.fieldsLeft() > 0) {
            operands.add(typed());
        }
        return Operations.getElementPtr(in, types.table, indexed, operands, flags);
    }

    private IrInstruction alloca() {
        IrType type = types.nextSized();
        IrType countType = types.next();
        IrValue count = values.get(in.field(), countType);
        long packed = in.field();
        // Three flags sit between the two parts of the alignment's logarithm.
        long alignment = 1L << Math.min(33, packed & 31 | packed >> 3 & 0xE0) >> 1;
        int space = in.fieldsLeft() > 0 ? in.index(TypeRecords.ADDRESS_SPACES) : reader.allocaSpace();
        return new IrInstruction(IrOpcode.ALLOCA, types.table.pointer(space), count)
                .setElementType(type)
                .setAlignment(alignment == 0 ? type.alignment() : alignment);
    }

    private IrInstruction loadOrStore() {
        IrValue pointer = typed();
        boolean loads = in.code == LOAD || in.code == ATOMIC_LOAD;
        IrInstruction access = loads
                ? new IrInstruction(IrOpcode.LOAD, types.nextSized(), pointer)
                : statement(IrOpcode.STORE, typed(), pointer);
        aligned(access).setFlags(volatility());
        return in.code == ATOMIC_LOAD || in.code == ATOMIC_STORE ? atomic(access) : access;
    }

    private IrInstruction aligned(IrInstruction access) {
        return access.setAlignment(Math.max(1, in.alignment()));
    }

    private int volatility() {
        return in.field() != 0 ? IrFlags.VOLATILE : 0;
    }

    private IrInstruction atomic(IrInstruction access) {
        return access.setAtomic(in.entryOf(ORDERINGS), in.entryOf(reader.syncScopes));
    }

    private IrInstruction compareExchange() {
        IrValue pointer = typed();
        IrValue expected = typed();
        IrInstruction exchange = new IrInstruction(
                IrOpcode.CMPXCHG,
                types.table.struct(false, expected.type(), IrType.I1),
                pointer,
                expected,
                operand(expected.type()));
        int flags = volatility();
        atomic(exchange).setFailureOrdering(in.entryOf(ORDERINGS));
        return aligned(exchange.setFlags(flags | (in.field() != 0 ? IrFlags.WEAK : 0)));
    }

    private IrInstruction readModifyWrite() {
        IrValue pointer = typed();
        IrValue value = typed();
        IrInstruction update = new IrInstruction(IrOpcode.ATOMICRMW, value.type(), pointer, value);
        return aligned(
                atomic(update.setAtomicOperation(in.entryOf(ATOMIC_OPERATIONS)).setFlags(volatility())));
    }

    private IrInstruction call() {
        AttributeList attributes = reader.attributes.next();
        long kind = in.field();
        long fastMath = (kind & 1 << 17) != 0 ? in.field() : 0;
        IrInstruction call = calleeAndArguments(IrOpcode.CALL, kind >> 1, attributes);
        call.setFlags(
                (kind & 1 << 14) != 0
                        ? IrFlags.MUSTTAIL
                        : (kind & 1 << 16) != 0 ? IrFlags.NOTAIL : (kind & 1) != 0 ? IrFlags.TAIL : 0);
        return Operations.withFlags(call, fastMath);
    }

    /** Nothing unwinds on a GPU, so an invoke is a call and then a branch that never takes its second edge. */
    private IrInstruction invoke() {
        AttributeList attributes = reader.attributes.next();
        long convention = in.field();
        branchAfterCall = statement(IrOpcode.BR, IntConstant.of(true)).setBlocks(block(), block());
        return calleeAndArguments(IrOpcode.CALL, convention, attributes);
    }

    private IrInstruction callBranch() {
        AttributeList attributes = reader.attributes.next();
        long kind = in.field();
        IrBlock fallThrough = block();
        IrBlock[] targets = new IrBlock[1 + in.index(in.fieldsLeft())];
        for (int i = 0; i < targets.length; i++) {
            targets[i] = i == 0 ? fallThrough : block();
        }
        return calleeAndArguments(IrOpcode.CALLBR, kind >> 1, attributes).setBlocks(targets);
    }

    private IrInstruction calleeAndArguments(IrOpcode opcode, long convention, AttributeList attributes) {
        IrType signature = types.nextFunctionType();
        IrValue callee = typed();
        List<IrValue> operands = new ArrayList<>();
        for (int i = 0; in.fieldsLeft() > 0; i++) {
            operands.add(i < signature.parameterCount() ? operand(signature.parameter(i)) : typed());
        }
        operands.addAll(bundleOperands);
        operands.add(callee);
        IrInstruction call = new IrInstruction(opcode, signature.returnType(), operands.toArray(new IrValue[0]));
        call.setBundles(List.copyOf(bundles));
        bundles.clear();
        bundleOperands.clear();
        return call.setCall(signature, reader.convention(convention & 1023), attributes);
    }
}
