package dev.wavesmith.ir.text;

import dev.wavesmith.ir.AddressSpace;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.TypeTable;
import dev.wavesmith.ir.support.ResultTypes;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads types. The typed pointers of LLVM 14 and older become opaque pointers. */
final class TypeParser {
    private static final IrType[] NO_TYPES = {};
    private static final int LAST_ADDRESS_SPACE = (1 << 24) - 1;

    private static final int LONGEST_VECTOR_SPELLING = 32;

    /** A vector type, and where the text spelled it. */
    private record Spelled(IrType type, int start, int length) {}

    /** By a hash of the spelling. Most operands repeat one of a few vector types. */
    private final @Nullable Spelled[] recentVectors = new Spelled[64];

    private final Lexer lexer;
    private final TypeTable types;
    private final SymbolTable<IrType> named = new SymbolTable<>();

    TypeParser(Lexer lexer, TypeTable types) {
        this.lexer = lexer;
        this.types = types;
    }

    /** {@code %name = type ...} */
    void definition() {
        SymbolTable.Symbol<IrType> symbol = named.at(lexer);
        if (symbol.isDefined) {
            throw lexer.error("redefinition of type '" + lexer.spelling() + "'");
        }
        boolean usedBefore = symbol.value != null;
        IrType struct = namedStruct();
        symbol.isDefined = true;
        lexer.expect(Token.EQUALS);
        lexer.expect("type");
        if (lexer.accept("opaque")) {
            return;
        }
        int start = lexer.start;
        IrType body = type();
        if (body.isStruct() && body.structName() == null) {
            IrType[] fields = new IrType[body.count()];
            for (int i = 0; i < fields.length; i++) {
                fields[i] = body.member(i);
            }
            struct.setBody(fields, body.isPacked());
        } else if (usedBefore) {
            throw lexer.errorAt(start, "only a struct type may be used before its definition");
        } else {
            symbol.value = body;
        }
    }

    void finish() {
        named.close(lexer, "type");
    }

    /** A type that a value can have. */
    IrType valueType() {
        int start = lexer.start;
        IrType type = type();
        if (type.isVoid() || type.isFunction()) {
            throw lexer.errorAt(start, "a value cannot have type '" + type + "'");
        }
        return type;
    }

    /** A type that can be in memory. */
    IrType sizedType() {
        int start = lexer.start;
        IrType type = type();
        if (!type.isSized()) {
            throw lexer.errorAt(start, ResultTypes.hasNoSize(type));
        }
        return type;
    }

    IrType type() {
        IrType type = lexer.keyword.type;
        if (type != null) {
            lexer.advance();
            if (type == IrType.PTR) {
                type = types.pointer(addressSpace(0));
            }
        } else if (lexer.token == Token.INTEGER_TYPE) {
            if (lexer.isBig || lexer.number < 1 || lexer.number > IrType.WIDEST_INTEGER) {
                throw lexer.error("an integer type has 1 to " + IrType.WIDEST_INTEGER + " bits");
            }
            type = types.integer((int) lexer.number);
            lexer.advance();
        } else {
            type = compoundType();
        }
        return lexer.token == Token.STAR || lexer.token == Token.OPEN_PAREN || lexer.is("addrspace")
                ? withSuffixes(type)
                : type;
    }

    private IrType withSuffixes(IrType base) {
        IrType type = base;
        while (true) {
            if (lexer.token == Token.STAR || lexer.is("addrspace")) {
                type = types.pointer(addressSpace(0));
                lexer.expect(Token.STAR);
            } else if (lexer.token == Token.OPEN_PAREN) {
                type = withinLimits(functionType(type));
            } else {
                return type;
            }
        }
    }

    /** An optional {@code addrspace(N)}. */
    int addressSpace(int fallback) {
        if (!lexer.accept("addrspace")) {
            return fallback;
        }
        lexer.expect(Token.OPEN_PAREN);
        int start = lexer.start;
        int space = lexer.token != Token.STRING
                ? (int) lexer.unsigned(LAST_ADDRESS_SPACE)
                : switch (lexer.string()) {
                    case "A" -> AddressSpace.PRIVATE;
                    case "G" -> AddressSpace.GLOBAL;
                    case "P" -> AddressSpace.FLAT;
                    default -> throw lexer.errorAt(start, "a symbolic address space is \"A\", \"G\" or \"P\"");
                };
        lexer.expect(Token.CLOSE_PAREN);
        return space;
    }

    private IrType compoundType() {
        if (lexer.token == Token.LOCAL) {
            return namedStruct();
        }
        int start = lexer.start;
        int length = lexer.token == Token.LESS ? lexer.lengthThrough(start, '>', LONGEST_VECTOR_SPELLING) : 0;
        int slot = lexer.hashAhead(length) & recentVectors.length - 1;
        Spelled recent = recentVectors[slot];
        if (recent != null && recent.length == length && lexer.skipRepetition(recent.start, length)) {
            return recent.type;
        }
        lexer.enter();
        IrType type;
        if (lexer.accept(Token.LESS)) {
            type = lexer.token == Token.OPEN_BRACE ? struct(true) : vector();
            if (type.isVector() && lexer.start == start + length - 1) {
                recentVectors[slot] = new Spelled(type, start, length);
            }
            lexer.expect(Token.GREATER);
        } else if (lexer.accept(Token.OPEN_BRACKET)) {
            long count = lexer.unsigned(Long.MAX_VALUE);
            lexer.expect("x");
            type = types.array(member(), count);
            lexer.expect(Token.CLOSE_BRACKET);
        } else if (lexer.token == Token.OPEN_BRACE) {
            type = struct(false);
        } else if (lexer.accept("target")) {
            int open = lexer.start;
            type = types.target("target" + lexer.sourceText(open, lexer.skipParentheses() + 1));
        } else {
            throw lexer.expected("a type");
        }
        lexer.leave();
        return withinLimits(type);
    }

    /** Through names that stand for other types, a type can be larger than the text that makes it. */
    private IrType withinLimits(IrType type) {
        String excess = type.exceededLimit();
        if (excess != null) {
            throw lexer.error(excess);
        }
        return type;
    }

    private IrType namedStruct() {
        SymbolTable.Symbol<IrType> symbol = named.at(lexer);
        IrType type = symbol.value;
        if (type == null) {
            type = types.newNamedStruct(lexer.text());
            symbol.value = type;
        }
        lexer.advance();
        return type;
    }

    private IrType vector() {
        if (lexer.is("vscale")) {
            throw lexer.error("scalable vectors are not supported");
        }
        int start = lexer.start;
        int count = (int) lexer.unsigned(IrType.LONGEST_VECTOR);
        lexer.expect("x");
        IrType element = type();
        if (count == 0 || !ResultTypes.isVectorElement(element)) {
            throw lexer.errorAt(start, "a vector holds one or more integers, floating-point numbers or pointers");
        }
        return types.vector(element, count);
    }

    private IrType member() {
        int start = lexer.start;
        IrType type = type();
        if (!ResultTypes.isMember(type)) {
            throw lexer.errorAt(start, "an array or struct cannot hold '" + type + "'");
        }
        return type;
    }

    private IrType struct(boolean packed) {
        lexer.expect(Token.OPEN_BRACE);
        List<IrType> fields = new ArrayList<>();
        if (lexer.token != Token.CLOSE_BRACE) {
            do {
                fields.add(member());
            } while (lexer.accept(Token.COMMA));
        }
        lexer.expect(Token.CLOSE_BRACE);
        return types.struct(packed, fields.toArray(NO_TYPES));
    }

    private IrType functionType(IrType result) {
        if (result.isFunction()) {
            throw lexer.error("a function cannot return a function");
        }
        lexer.enter();
        lexer.advance();
        List<IrType> parameters = new ArrayList<>();
        boolean variadic = false;
        if (lexer.token != Token.CLOSE_PAREN) {
            do {
                variadic = lexer.accept(Token.ELLIPSIS);
                if (!variadic) {
                    parameters.add(valueType());
                }
            } while (!variadic && lexer.accept(Token.COMMA));
        }
        lexer.expect(Token.CLOSE_PAREN);
        lexer.leave();
        return types.function(result, variadic, parameters.toArray(NO_TYPES));
    }
}
