package dev.wavesmith.ir.text;

import static java.util.Objects.requireNonNull;

import dev.wavesmith.base.InputException;
import dev.wavesmith.base.IntList;
import dev.wavesmith.base.Interruption;
import dev.wavesmith.ir.AddressSpace;
import dev.wavesmith.ir.AtomicOperation;
import dev.wavesmith.ir.AtomicOrdering;
import dev.wavesmith.ir.ComparePredicate;
import dev.wavesmith.ir.Constant;
import dev.wavesmith.ir.IntConstant;
import dev.wavesmith.ir.IrBlock;
import dev.wavesmith.ir.IrFlags;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import dev.wavesmith.ir.TypeTable;
import dev.wavesmith.ir.support.ResultTypes;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the blocks and instructions of a function. Most rules about types are left to the verifier. */
final class BodyParser {
    private static final IrValue[] NO_VALUES = {};
    private static final IrBlock[] NO_BLOCKS = {};

    private final Lexer lexer;
    private final TypeTable table;
    private final TypeParser types;
    private final AttributeParser attributes;
    private final ValueParser values;
    private final MetadataParser metadata;
    private final CallParser calls;
    private final List<IrValue> operands = new ArrayList<>();
    private final List<IrBlock> blocks = new ArrayList<>();
    private @Nullable IrFunction function;
    /** The least number that the next unnamed value or block may have. */
    private long nextNumber;

    private boolean tookComma;

    BodyParser(
            Lexer lexer,
            TypeTable table,
            TypeParser types,
            AttributeParser attributes,
            ValueParser values,
            MetadataParser metadata,
            CallParser calls) {
        this.lexer = lexer;
        this.table = table;
        this.types = types;
        this.attributes = attributes;
        this.values = values;
        this.metadata = metadata;
        this.calls = calls;
    }

    void beginFunction() {
        nextNumber = 0;
    }

    /** Defines the local name in the current token and skips it, or defines the next number if not {@code written}. */
    SymbolTable.Symbol<Object> define(boolean written) {
        SymbolTable.Symbol<Object> symbol =
                written ? values.locals.at(lexer) : values.locals.numbered((int) nextNumber++, lexer.start);
        if (symbol.isDefined) {
            throw lexer.error("redefinition of '" + lexer.spelling() + "'");
        }
        symbol.isDefined = true;
        if (written) {
            if (lexer.isNumbered) {
                if (lexer.number < nextNumber) {
                    throw lexer.error("expected a number of at least " + nextNumber + " here");
                }
                nextNumber = lexer.number + 1;
            }
            lexer.advance();
        }
        return symbol;
    }

    void body(IrFunction defined) {
        function = defined;
        values.inFunction = true;
        lexer.expect(Token.OPEN_BRACE);
        do {
            int start = lexer.start;
            IrBlock block = blockOf(define(lexer.token == Token.LABEL), start);
            defined.blocks().add(block);
            while (!statement(block)) {
                if (lexer.token == Token.LABEL || lexer.token == Token.CLOSE_BRACE) {
                    throw lexer.error("the block before this does not end in a terminator");
                }
            }
            while (lexer.is("uselistorder")) {
                skipUseListOrder();
            }
        } while (lexer.token != Token.CLOSE_BRACE);
        values.inFunction = false;
        values.locals.close(lexer, "value");
        lexer.advance();
        defined.renumberBlocks();
    }

    /** The order of use lists has no meaning here. */
    void skipUseListOrder() {
        while (lexer.token != Token.END && !lexer.accept(Token.CLOSE_BRACE)) {
            lexer.advance();
        }
    }

    private IrBlock blockOf(SymbolTable.Symbol<Object> symbol, int offset) {
        if (symbol.value == null) {
            symbol.value = requireNonNull(function).newBlock();
        }
        if (!(symbol.value instanceof IrBlock block)) {
            throw lexer.errorAt(offset, "this name is used both for a value and for a block");
        }
        return block;
    }

    private IrBlock blockName() {
        lexer.require(Token.LOCAL);
        IrBlock block = blockOf(values.locals.at(lexer), lexer.start);
        lexer.advance();
        return block;
    }

    private IrBlock label() {
        lexer.expect("label");
        return blockName();
    }

    /** Reads one instruction, and tells whether it ends the block. */
    private boolean statement(IrBlock block) {
        Interruption.check();
        while (lexer.accept(Token.DEBUG_RECORD)) {
            lexer.skipParentheses();
        }
        int start = lexer.start;
        SymbolTable.Symbol<Object> result = null;
        if (lexer.token == Token.LOCAL) {
            result = define(true);
            lexer.expect(Token.EQUALS);
        }
        boolean invokes = lexer.accept("invoke");
        IrInstruction instruction = invokes ? calls.call(IrOpcode.CALL) : instruction();
        IrInstruction last = invokes ? invokeDestinations() : instruction;
        last.setOffset(start);
        instruction.setOffset(start);
        // An instruction that looks for more operands has taken the comma before its first attachment.
        if (lexer.accept(Token.COMMA) || tookComma) {
            tookComma = false;
            metadata.attachTo(instruction);
        }
        Interruption.check();
        block.append(instruction);
        if (!instruction.type().isVoid()) {
            result = result != null ? result : define(false);
            if (result.value != null) {
                values.resolve(result.value, instruction, start);
            }
            result.value = instruction;
        } else if (result != null) {
            throw lexer.errorAt(start, "an instruction without a result cannot have a name");
        }
        if (invokes) {
            block.append(last);
        }
        return last.opcode().isTerminator();
    }

    /** Nothing unwinds on a GPU, so an invoke is a call and then a branch that never takes its second edge. */
    private IrInstruction invokeDestinations() {
        lexer.expect("to");
        IrBlock normal = label();
        lexer.expect("unwind");
        return new IrInstruction(IrOpcode.BR, IrType.VOID, IntConstant.of(true)).setBlocks(normal, label());
    }

    /** The instructions of a path that is never taken. */
    private IrInstruction exceptionHandling() {
        if (lexer.accept("resume")) {
            values.typedValue();
            return new IrInstruction(IrOpcode.UNREACHABLE, IrType.VOID, NO_VALUES);
        }
        if (!lexer.accept("landingpad")) {
            throw notAnInstruction();
        }
        IrType type = types.sizedType();
        lexer.accept("cleanup");
        while (lexer.accept("catch") || lexer.accept("filter")) {
            values.typedConstant();
        }
        return new IrInstruction(IrOpcode.FREEZE, type, Constant.poison(type));
    }

    /** Takes a comma, and tells whether an operand follows it rather than an attachment. */
    private boolean moreOperands() {
        if (!lexer.accept(Token.COMMA)) {
            return false;
        }
        tookComma = lexer.token == Token.METADATA_NAME;
        return !tookComma;
    }

    private IrInstruction instruction() {
        int start = lexer.start;
        int flags = values.flags(IrFlags.TAIL | IrFlags.MUSTTAIL | IrFlags.NOTAIL);
        IrOpcode opcode = lexer.keyword.opcode;
        if (flags != 0 && opcode != IrOpcode.CALL) {
            throw lexer.expected("'call'");
        }
        if (opcode == null) {
            return exceptionHandling();
        }
        lexer.advance();
        if (lexer.keyword.flags != 0) {
            flags |= values.flags(ValueParser.allowedFlags(opcode));
        }
        IrInstruction instruction = switch (opcode) {
            case RET -> ret();
            case BR -> branch();
            case SWITCH -> switchInstruction();
            case INDIRECTBR -> indirectBranch();
            case CALLBR -> callBranch();
            case UNREACHABLE -> new IrInstruction(opcode, IrType.VOID, NO_VALUES);
            case ICMP, FCMP -> compare(opcode);
            case PHI -> phi();
            case FNEG, FREEZE -> values.operation(opcode, typedOperands(1), start);
            case EXTRACTELEMENT -> values.operation(opcode, typedOperands(2), start);
            case SELECT, INSERTELEMENT, SHUFFLEVECTOR -> values.operation(opcode, typedOperands(3), start);
            case EXTRACTVALUE, INSERTVALUE -> memberAccess(opcode, start);
            case ALLOCA -> alloca();
            case LOAD, STORE -> loadOrStore(opcode);
            case GETELEMENTPTR -> getElementPtr(start);
            case FENCE -> withOrdering(new IrInstruction(opcode, IrType.VOID, NO_VALUES));
            case CMPXCHG -> compareExchange();
            case ATOMICRMW -> readModifyWrite();
            case CALL -> calls.call(opcode);
            case VA_ARG -> variableArgument();
            default -> opcode.isCast() ? cast(opcode) : binary(opcode);
        };
        return instruction.setFlags(instruction.flags() | flags);
    }

    private InputException notAnInstruction() {
        return switch (lexer.token == Token.WORD ? lexer.text() : "") {
            case "catchswitch", "catchpad", "catchret", "cleanuppad", "cleanupret" ->
                lexer.error("'" + lexer.text() + "' is not supported: AMDGPU has no exception handling");
            default -> lexer.expected("an instruction");
        };
    }

    private IrValue[] typedOperands(int count) {
        IrValue[] list = new IrValue[count];
        for (int i = 0; i < count; i++) {
            if (i > 0) {
                lexer.expect(Token.COMMA);
            }
            list[i] = values.typedValue();
        }
        return list;
    }

    private IrInstruction binary(IrOpcode opcode) {
        IrValue left = values.typedValue();
        lexer.expect(Token.COMMA);
        return new IrInstruction(opcode, left.type(), left, values.value(left.type()));
    }

    private IrInstruction compare(IrOpcode opcode) {
        ComparePredicate predicate = values.predicate(opcode);
        IrInstruction compare = binary(opcode);
        compare.setType(table.withScalar(compare.type(), IrType.I1));
        return compare.setPredicate(predicate);
    }

    private IrInstruction cast(IrOpcode opcode) {
        IrValue value = values.typedValue();
        lexer.expect("to");
        return new IrInstruction(opcode, types.valueType(), value);
    }

    private IrInstruction variableArgument() {
        IrValue list = values.typedValue();
        lexer.expect(Token.COMMA);
        return new IrInstruction(IrOpcode.VA_ARG, types.valueType(), list);
    }

    private IrInstruction ret() {
        IrType type = types.type();
        return new IrInstruction(
                IrOpcode.RET, IrType.VOID, type.isVoid() ? NO_VALUES : new IrValue[] {values.value(type)});
    }

    private IrInstruction branch() {
        if (lexer.is("label")) {
            return new IrInstruction(IrOpcode.BR, IrType.VOID, NO_VALUES).setBlocks(label());
        }
        IrValue condition = values.typedValue();
        lexer.expect(Token.COMMA);
        IrBlock ifTrue = label();
        lexer.expect(Token.COMMA);
        return new IrInstruction(IrOpcode.BR, IrType.VOID, condition).setBlocks(ifTrue, label());
    }

    private void clearLists() {
        operands.clear();
        blocks.clear();
    }

    private IrInstruction fromLists(IrOpcode opcode, IrType type) {
        return new IrInstruction(opcode, type, operands.toArray(NO_VALUES)).setBlocks(blocks.toArray(NO_BLOCKS));
    }

    private IrInstruction switchInstruction() {
        clearLists();
        do {
            operands.add(values.typedValue());
            lexer.expect(Token.COMMA);
            blocks.add(label());
            if (blocks.size() == 1) {
                lexer.expect(Token.OPEN_BRACKET);
            }
        } while (!lexer.accept(Token.CLOSE_BRACKET));
        return fromLists(IrOpcode.SWITCH, IrType.VOID);
    }

    private IrInstruction indirectBranch() {
        clearLists();
        operands.add(values.typedValue());
        lexer.expect(Token.COMMA);
        labelList();
        return fromLists(IrOpcode.INDIRECTBR, IrType.VOID);
    }

    private IrInstruction callBranch() {
        IrInstruction call = calls.call(IrOpcode.CALLBR);
        clearLists();
        lexer.expect("to");
        blocks.add(label());
        labelList();
        return call.setBlocks(blocks.toArray(NO_BLOCKS));
    }

    private void labelList() {
        lexer.expect(Token.OPEN_BRACKET);
        if (lexer.token != Token.CLOSE_BRACKET) {
            do {
                blocks.add(label());
            } while (lexer.accept(Token.COMMA));
        }
        lexer.expect(Token.CLOSE_BRACKET);
    }

    private IrInstruction phi() {
        clearLists();
        IrType type = types.valueType();
        if (lexer.token == Token.OPEN_BRACKET) {
            do {
                lexer.expect(Token.OPEN_BRACKET);
                operands.add(values.value(type));
                lexer.expect(Token.COMMA);
                blocks.add(blockName());
                lexer.expect(Token.CLOSE_BRACKET);
            } while (moreOperands());
        }
        return fromLists(IrOpcode.PHI, type);
    }

    private IrInstruction memberAccess(IrOpcode opcode, int start) {
        IrValue[] list = typedOperands(opcode == IrOpcode.EXTRACTVALUE ? 1 : 2);
        IntList indices = new IntList(2);
        while (moreOperands()) {
            indices.add((int) lexer.unsigned(Integer.MAX_VALUE));
        }
        int[] path = indices.toArray();
        IrType member = ResultTypes.ofMember(list[0].type(), path);
        if (member == null) {
            throw lexer.errorAt(start, "these indices name no member of '" + list[0].type() + "'");
        }
        return new IrInstruction(opcode, opcode == IrOpcode.EXTRACTVALUE ? member : list[0].type(), list)
                .setIndices(path);
    }

    private IrInstruction getElementPtr(int start) {
        IrType indexed = types.type();
        lexer.expect(Token.COMMA);
        operands.clear();
        do {
            operands.add(values.typedValue());
        } while (moreOperands());
        return values.getElementPtr(indexed, operands.toArray(NO_VALUES), start);
    }

    private IrInstruction alloca() {
        IrType type = types.sizedType();
        IrValue count = IntConstant.of(IrType.I32, 1);
        // LLVM prefers 8 bytes for aggregates.
        long alignment = type.isStruct() && !type.isPacked() ? Math.max(8, type.alignment()) : type.alignment();
        int addressSpace = AddressSpace.FLAT;
        while (moreOperands()) {
            if (lexer.accept("align")) {
                alignment = attributes.alignment();
            } else if (lexer.is("addrspace")) {
                addressSpace = types.addressSpace(addressSpace);
            } else {
                count = values.typedValue();
            }
        }
        return new IrInstruction(IrOpcode.ALLOCA, table.pointer(addressSpace), count)
                .setElementType(type)
                .setAlignment(alignment);
    }

    private IrInstruction loadOrStore(IrOpcode opcode) {
        boolean atomic = lexer.accept("atomic");
        int flags = values.flags(IrFlags.VOLATILE);
        IrType type = types.sizedType();
        IrValue stored = opcode == IrOpcode.STORE ? values.value(type) : null;
        lexer.expect(Token.COMMA);
        IrValue pointer = values.typedValue();
        IrInstruction access = stored == null
                ? new IrInstruction(opcode, type, pointer)
                : new IrInstruction(opcode, IrType.VOID, stored, pointer);
        return withAlignment(atomic ? withOrdering(access) : access, type.alignment())
                .setFlags(flags);
    }

    private IrInstruction compareExchange() {
        IrValue[] list = typedOperands(3);
        IrInstruction exchange =
                withOrdering(new IrInstruction(IrOpcode.CMPXCHG, table.struct(false, list[1].type(), IrType.I1), list));
        return withAlignment(exchange.setFailureOrdering(ordering()), naturalAlignment(list[1].type()));
    }

    private IrInstruction readModifyWrite() {
        AtomicOperation operation = lexer.keyword.atomicOperation;
        if (operation == null) {
            throw lexer.expected("an operation of atomicrmw");
        }
        lexer.advance();
        IrValue[] list = typedOperands(2);
        IrInstruction update =
                new IrInstruction(IrOpcode.ATOMICRMW, list[1].type(), list).setAtomicOperation(operation);
        return withAlignment(withOrdering(update), naturalAlignment(list[1].type()));
    }

    private static long naturalAlignment(IrType type) {
        return Math.max(1, Long.highestOneBit(type.bits() / 8));
    }

    private IrInstruction withAlignment(IrInstruction access, long fallback) {
        if (!moreOperands()) {
            return access.setAlignment(fallback);
        }
        lexer.expect("align");
        return access.setAlignment(attributes.alignment());
    }

    private IrInstruction withOrdering(IrInstruction access) {
        String scope = "";
        if (lexer.accept("syncscope")) {
            lexer.expect(Token.OPEN_PAREN);
            scope = lexer.string();
            lexer.expect(Token.CLOSE_PAREN);
        }
        return access.setAtomic(ordering(), scope);
    }

    private AtomicOrdering ordering() {
        AtomicOrdering ordering = lexer.keyword.ordering;
        if (ordering == null) {
            throw lexer.expected("an atomic ordering");
        }
        lexer.advance();
        return ordering;
    }
}
