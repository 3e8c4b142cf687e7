package dev.wavesmith.ir.text;

import dev.wavesmith.ir.AggregateConstant;
import dev.wavesmith.ir.BlockAddress;
import dev.wavesmith.ir.BytesConstant;
import dev.wavesmith.ir.ComparePredicate;
import dev.wavesmith.ir.Constant;
import dev.wavesmith.ir.ConstantExpression;
import dev.wavesmith.ir.IntConstant;
import dev.wavesmith.ir.IrFlags;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import dev.wavesmith.ir.TypeTable;
import dev.wavesmith.ir.support.ConstantValues;
import dev.wavesmith.ir.support.Placeholder;
import dev.wavesmith.ir.support.ResultTypes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads operands: names, which it resolves, and constants. */
final class ValueParser {
    private static final IrValue[] NO_VALUES = {};

    private record Spelled(IrValue value, int start, int length) {}

    private final @Nullable Spelled[] recentVectors = new Spelled[16];
    private int vectorsRead;

    private final Lexer lexer;
    private final TypeParser typeParser;
    private final TypeTable types;
    final SymbolTable<IrValue> globals = new SymbolTable<>();
    /** The values and blocks of the current function, which share their names. */
    final SymbolTable<Object> locals = new SymbolTable<>();
    /** Each after its operands. */
    private final List<ConstantExpression> expressions = new ArrayList<>();

    /** Whether local names are in scope. */
    boolean inFunction;

    ValueParser(Lexer lexer, TypeParser typeParser, TypeTable types) {
        this.lexer = lexer;
        this.typeParser = typeParser;
        this.types = types;
    }

    IrValue typedValue() {
        return value(typeParser.valueType());
    }

    IrValue value(IrType type) {
        if (lexer.token != Token.LOCAL || !inFunction) {
            return constant(type);
        }
        SymbolTable.Symbol<Object> symbol = locals.at(lexer);
        if (symbol.value == null) {
            symbol.value = new Placeholder(type, lexer.start);
        }
        if (!(symbol.value instanceof IrValue value)) {
            throw lexer.error("'" + lexer.spelling() + "' is a block, not a value");
        }
        return checked(value, type);
    }

    private IrValue checked(IrValue value, IrType type) {
        if (value.type() != type) {
            throw lexer.error(
                    "'" + lexer.spelling() + "' has type '" + value.type() + "', but is used as '" + type + "'");
        }
        lexer.advance();
        return value;
    }

    /** Gives a name its value, which takes over any uses that came before. */
    void resolve(@Nullable Object earlier, IrValue value, int offset) {
        if (earlier instanceof Placeholder placeholder) {
            if (placeholder.type() != value.type()) {
                throw lexer.errorAt(
                        placeholder.offset(),
                        "'" + lexer.spellingAt(placeholder.offset()) + "' has type '" + value.type()
                                + "', but is used as '" + placeholder.type() + "'");
            }
            placeholder.replaceWith(value);
        } else if (earlier != null) {
            throw lexer.errorAt(offset, "this name is already in use");
        }
    }

    IrValue typedConstant() {
        return constant(typeParser.valueType());
    }

    /** A constant, or a placeholder for a global that is defined later. */
    IrValue constant(IrType type) {
        IrValue value;
        switch (lexer.token) {
            case INTEGER -> {
                requireType(type.isInteger(), type);
                value = lexer.isBig ? IntConstant.of(type, lexer.bigInteger()) : IntConstant.of(type, lexer.number);
            }
            case FLOAT -> value = FloatLiterals.read(lexer, type);
            case GLOBAL -> {
                requireType(type.isPointer(), type);
                SymbolTable.Symbol<IrValue> symbol = globals.at(lexer);
                if (symbol.value == null) {
                    symbol.value = new Placeholder(type, lexer.start);
                }
                return checked(symbol.value, type);
            }
            case WORD -> {
                return wordConstant(type);
            }
            case LESS, OPEN_BRACKET, OPEN_BRACE -> {
                return aggregate(type);
            }
            default -> throw lexer.expected(lexer.token == Token.LOCAL ? "a constant" : "a value");
        }
        lexer.advance();
        return value;
    }

    private void requireType(boolean suitable, IrType type) {
        if (!suitable) {
            throw lexer.error("'" + lexer.spelling() + "' is not a value of type '" + type + "'");
        }
    }

    private IrValue wordConstant(IrType type) {
        Constant value;
        switch (lexer.keyword.text) {
            case "poison", "undef" -> {
                requireType(ResultTypes.isMember(type) || type == IrType.TOKEN, type);
                value = lexer.is("poison") ? Constant.poison(type) : Constant.undef(type);
            }
            case "true", "false" -> {
                requireType(type == IrType.I1, type);
                value = IntConstant.of(lexer.is("true"));
            }
            case "null", "none", "zeroinitializer" -> {
                requireType(
                        lexer.is("null")
                                ? type.isPointer()
                                : lexer.is("none") ? type == IrType.TOKEN : ResultTypes.isMember(type),
                        type);
                value = Constant.zero(type);
            }
            case "c" -> value = bytes(type);
            default -> {
                int start = lexer.start;
                lexer.enter();
                IrValue compound =
                        lexer.is("splat") ? splat(type) : lexer.is("blockaddress") ? blockAddress(type) : expression();
                lexer.leave();
                if (compound.type() != type) {
                    throw lexer.errorAt(
                            start, "this constant has type '" + compound.type() + "', but is used as '" + type + "'");
                }
                return compound;
            }
        }
        lexer.advance();
        return value;
    }

    private Constant bytes(IrType type) {
        lexer.advance();
        lexer.require(Token.STRING);
        byte[] bytes = Arrays.copyOfRange(lexer.textBytes, lexer.textStart, lexer.textEnd);
        if (type != types.array(IrType.I8, bytes.length)) {
            throw lexer.error("a string of " + bytes.length + " bytes is not a value of type '" + type + "'");
        }
        return new BytesConstant(type, bytes);
    }

    private IrValue splat(IrType type) {
        requireType(type.isVector(), type);
        lexer.allowance.take(type.count(), lexer.start);
        lexer.advance();
        lexer.expect(Token.OPEN_PAREN);
        IrValue[] elements = new IrValue[type.count()];
        Arrays.fill(elements, member(type.element()));
        lexer.expect(Token.CLOSE_PAREN);
        return new AggregateConstant(type, elements);
    }

    private IrValue blockAddress(IrType type) {
        lexer.advance();
        lexer.expect(Token.OPEN_PAREN);
        lexer.require(Token.GLOBAL);
        IrValue function = constant(type);
        lexer.expect(Token.COMMA);
        lexer.require(Token.LOCAL);
        String block = lexer.text();
        lexer.advance();
        lexer.expect(Token.CLOSE_PAREN);
        return new BlockAddress(type, function, block);
    }

    /** Code is full of shuffles with the same few masks, so a vector that is spelled like a recent one is not read again. */
    private IrValue aggregate(IrType type) {
        for (int i = 0; type.isVector() && i < recentVectors.length; i++) {
            Spelled recent = recentVectors[i];
            if (recent != null && recent.value.type() == type && lexer.skipRepetition(recent.start, recent.length)) {
                return recent.value;
            }
        }
        return members(type);
    }

    private IrValue members(IrType type) {
        int start = lexer.start;
        Token open = lexer.token;
        requireType(
                open == Token.OPEN_BRACKET
                        ? type.isArray()
                        : open == Token.LESS ? type.isVector() || type.isPacked() : type.isStruct() && !type.isPacked(),
                type);
        lexer.enter();
        lexer.advance();
        if (type.isPacked()) {
            lexer.expect(Token.OPEN_BRACE);
        }
        Token close = type.isStruct() ? Token.CLOSE_BRACE : type.isArray() ? Token.CLOSE_BRACKET : Token.GREATER;
        List<IrValue> elements = new ArrayList<>();
        if (lexer.token != close) {
            do {
                if (elements.size() == type.count()) {
                    throw lexer.error("too many elements for type '" + type + "'");
                }
                elements.add(member(type.member(elements.size())));
            } while (lexer.accept(Token.COMMA));
        }
        int length = lexer.start + 1 - start;
        lexer.expect(close);
        if (type.isPacked()) {
            lexer.expect(Token.GREATER);
        }
        lexer.leave();
        if (elements.size() != type.count()) {
            throw lexer.errorAt(start, "too few elements for type '" + type + "'");
        }
        IrValue aggregate = new AggregateConstant(type, elements.toArray(NO_VALUES));
        if (type.isVector() && type.element() == IrType.I32) {
            recentVectors[vectorsRead++ & recentVectors.length - 1] = new Spelled(aggregate, start, length);
        }
        return aggregate;
    }

    private IrValue member(IrType expected) {
        int start = lexer.start;
        IrType type = typeParser.type();
        if (type != expected) {
            throw lexer.errorAt(start, "expected an element of type '" + expected + "', found '" + type + "'");
        }
        return constant(type);
    }

    /** Any flags that {@code allowed} includes. */
    int flags(int allowed) {
        int flags = 0;
        while (lexer.keyword.flags != 0 && (lexer.keyword.flags & ~allowed) == 0) {
            flags |= lexer.keyword.flags;
            lexer.advance();
        }
        return flags;
    }

    static int allowedFlags(IrOpcode opcode) {
        return switch (opcode) {
            case ADD, SUB, MUL, SHL, TRUNC -> IrFlags.NUW | IrFlags.NSW;
            case UDIV, SDIV, LSHR, ASHR -> IrFlags.EXACT;
            case OR -> IrFlags.DISJOINT;
            case ZEXT, UITOFP -> IrFlags.NNEG;
            case ICMP -> IrFlags.SAMESIGN;
            case GETELEMENTPTR -> IrFlags.INBOUNDS | IrFlags.NUSW | IrFlags.NUW;
            case FNEG, FADD, FSUB, FMUL, FDIV, FREM, FCMP, FPTRUNC, FPEXT, SELECT, PHI, CALL -> IrFlags.FAST;
            case CMPXCHG -> IrFlags.WEAK | IrFlags.VOLATILE;
            case ATOMICRMW -> IrFlags.VOLATILE;
            default -> 0;
        };
    }

    ComparePredicate predicate(IrOpcode opcode) {
        ComparePredicate predicate =
                opcode == IrOpcode.ICMP ? lexer.keyword.integerPredicate : lexer.keyword.floatPredicate;
        if (predicate == null) {
            throw lexer.expected("a predicate of " + opcode.keyword());
        }
        lexer.advance();
        return predicate;
    }

    /** A constant expression, including the kinds that only older versions of LLVM allow. */
    IrValue expression() {
        int start = lexer.start;
        IrOpcode opcode = lexer.keyword.opcode;
        if (opcode == null || expressionArity(opcode) == 0) {
            throw lexer.expected("a value");
        }
        lexer.advance();
        int flags = flags(allowedFlags(opcode));
        ComparePredicate predicate = opcode == IrOpcode.ICMP || opcode == IrOpcode.FCMP ? predicate(opcode) : null;
        if (lexer.accept("inrange")) {
            lexer.skipParentheses();
        }
        lexer.expect(Token.OPEN_PAREN);
        IrType indexed = null;
        if (opcode == IrOpcode.GETELEMENTPTR) {
            indexed = typeParser.type();
            lexer.expect(Token.COMMA);
        }
        List<IrValue> list = new ArrayList<>();
        do {
            lexer.accept("inrange");
            list.add(typedConstant());
        } while (lexer.accept(Token.COMMA));
        IrValue[] operands = list.toArray(NO_VALUES);
        if (indexed == null && operands.length != expressionArity(opcode)) {
            throw lexer.errorAt(start, "wrong number of operands for " + opcode.keyword());
        }
        IrInstruction operation;
        if (opcode.isCast()) {
            lexer.expect("to");
            operation = new IrInstruction(opcode, typeParser.valueType(), operands);
        } else if (indexed != null) {
            operation = getElementPtr(indexed, operands, start);
        } else if (predicate != null) {
            operation = new IrInstruction(opcode, types.withScalar(operands[0].type(), IrType.I1), operands)
                    .setPredicate(predicate);
        } else {
            operation = operation(opcode, operands, start);
        }
        lexer.expect(Token.CLOSE_PAREN);
        if (opcode == IrOpcode.BITCAST && operation.type() == operands[0].type()) {
            return operands[0];
        }
        operation.setFlags(flags).setOffset(start);
        ConstantExpression expression = new ConstantExpression(operation);
        expressions.add(expression);
        return expression;
    }

    /** Replaces the expressions that are plain numbers, once every type has its size. */
    void simplifyExpressions() {
        for (ConstantExpression expression : expressions) {
            expression.replaceWith(ConstantValues.simplified(expression));
        }
    }

    /** The number of operands that are written, or 0 if the opcode makes no constant. */
    static int expressionArity(IrOpcode opcode) {
        return switch (opcode) {
            case GETELEMENTPTR, FNEG -> 1;
            case ICMP, FCMP, EXTRACTELEMENT -> 2;
            case SELECT, INSERTELEMENT, SHUFFLEVECTOR -> 3;
            default -> opcode.isBinary() ? 2 : opcode.isCast() ? 1 : 0;
        };
    }

    IrInstruction getElementPtr(IrType indexed, IrValue[] operands, int start) {
        IrType type = ResultTypes.ofGetElementPtr(types, operands);
        if (type == null) {
            throw lexer.errorAt(start, "the base of getelementptr must be a pointer");
        }
        return new IrInstruction(IrOpcode.GETELEMENTPTR, type, operands).setElementType(indexed);
    }

    /** An operation whose type follows from its operands alone. */
    IrInstruction operation(IrOpcode opcode, IrValue[] operands, int start) {
        IrType first = operands[0].type();
        if (opcode != IrOpcode.EXTRACTELEMENT && opcode != IrOpcode.SHUFFLEVECTOR) {
            return new IrInstruction(opcode, opcode == IrOpcode.SELECT ? operands[1].type() : first, operands);
        }
        if (!first.isVector()) {
            throw lexer.errorAt(start, opcode.keyword() + " needs a vector");
        }
        if (opcode == IrOpcode.EXTRACTELEMENT) {
            return new IrInstruction(opcode, first.element(), operands);
        }
        lexer.allowance.take(operands[2].type().count(), start);
        int[] mask = ResultTypes.shuffleMask(operands[2]);
        if (mask == null) {
            throw lexer.errorAt(start, "the mask of shufflevector must be a constant vector of i32");
        }
        return new IrInstruction(opcode, types.vector(first.element(), mask.length), operands[0], operands[1])
                .setIndices(mask);
    }
}
