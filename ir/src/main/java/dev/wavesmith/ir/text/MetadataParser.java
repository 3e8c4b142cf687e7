package dev.wavesmith.ir.text;

import dev.wavesmith.ir.Attachment;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrModule;
import dev.wavesmith.ir.Metadata;
import dev.wavesmith.ir.MetadataNode;
import dev.wavesmith.ir.support.Allowance;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads metadata. Debug-info nodes are kept as lists of named fields, whatever their kind. */
final class MetadataParser {
    private static final String[] NO_NAMES = {};
    private static final Metadata[] NO_OPERANDS = {};

    private static final int LONGEST_REPEATED = 256;

    private final Lexer lexer;
    private final ValueParser values;
    private final SymbolTable<MetadataNode> numbered = new SymbolTable<>();
    private final Set<String> kinds = new HashSet<>();

    /** The last instruction's attachments, and the rest of the line that gave them. Neighbours mostly share their place in the source. */
    private @Nullable Attachment lastAttachments;

    private int lastStart;
    private int lastLength;

    MetadataParser(Lexer lexer, ValueParser values) {
        this.lexer = lexer;
        this.values = values;
    }

    /** {@code !0 = ...} */
    void definition() {
        SymbolTable.Symbol<MetadataNode> symbol = numbered.at(lexer);
        if (symbol.isDefined) {
            throw lexer.error("redefinition of metadata '" + lexer.spelling() + "'");
        }
        symbol.isDefined = true;
        MetadataNode node = node();
        lexer.expect(Token.EQUALS);
        boolean distinct = lexer.accept("distinct");
        if (lexer.token != Token.METADATA_NAME) {
            lexer.expect(Token.EXCLAMATION);
        }
        fill(node, distinct);
    }

    /** {@code !name = !{...}} */
    void namedDefinition(IrModule module) {
        String name = lexer.text();
        lexer.advance();
        lexer.expect(Token.EQUALS);
        lexer.expect(Token.EXCLAMATION);
        lexer.expect(Token.OPEN_BRACE);
        List<MetadataNode> nodes = module.namedMetadata().getOrDefault(name, new ArrayList<>());
        module.namedMetadata().put(name, nodes);
        if (lexer.token != Token.CLOSE_BRACE) {
            do {
                nodes.add(node());
            } while (lexer.accept(Token.COMMA));
        }
        lexer.expect(Token.CLOSE_BRACE);
    }

    void finish() {
        numbered.close(lexer, "metadata");
    }

    /** Reads an instruction's attachments, from after the first comma. */
    void attachTo(IrInstruction instruction) {
        int start = lexer.start;
        if (lexer.skipRepetition(lastStart, lastLength)) {
            instruction.setAttachments(lastAttachments);
        } else {
            do {
                attachOne(instruction);
            } while (lexer.accept(Token.COMMA));
            int length = lexer.lengthThrough(start, '\n', LONGEST_REPEATED);
            lastLength = length > 0 && lexer.followsLineEnd(start + length - 1) ? length : 0;
            lastStart = start;
            lastAttachments = instruction.attachments();
        }
        while (lexer.accept(Token.COMMA)) {
            attachOne(instruction);
        }
    }

    private void attachOne(IrInstruction instruction) {
        instruction.setMetadata(attachmentKind(), node());
    }

    /** The {@code !kind} that starts an attachment. */
    String attachmentKind() {
        lexer.require(Token.METADATA_NAME);
        String kind = lexer.commonText();
        if (kinds.add(kind) && kinds.size() > Allowance.MOST_METADATA_KINDS) {
            throw lexer.error("a module can have at most " + Allowance.MOST_METADATA_KINDS + " kinds of metadata");
        }
        lexer.advance();
        return kind;
    }

    MetadataNode node() {
        if (lexer.token == Token.METADATA_ID) {
            SymbolTable.Symbol<MetadataNode> symbol = numbered.at(lexer);
            if (symbol.value == null) {
                symbol.value = new MetadataNode(NO_OPERANDS);
            }
            lexer.advance();
            return symbol.value;
        }
        if (lexer.token != Token.METADATA_NAME && !lexer.accept(Token.EXCLAMATION)) {
            throw lexer.expected("a metadata node");
        }
        return fill(new MetadataNode(NO_OPERANDS), false);
    }

    /** A node, a string or a typed value. */
    Metadata operand() {
        if (lexer.accept(Token.EXCLAMATION)) {
            return lexer.token == Token.STRING
                    ? new Metadata.Text(lexer.string())
                    : fill(new MetadataNode(NO_OPERANDS), false);
        }
        if (lexer.token == Token.METADATA_ID || lexer.token == Token.METADATA_NAME) {
            return node();
        }
        return new Metadata.Value(values.typedValue());
    }

    private MetadataNode fill(MetadataNode node, boolean distinct) {
        lexer.enter();
        boolean tuple = lexer.token != Token.METADATA_NAME;
        String kind = tuple ? "" : attachmentKind();
        lexer.expect(tuple ? Token.OPEN_BRACE : Token.OPEN_PAREN);
        Token close = tuple ? Token.CLOSE_BRACE : Token.CLOSE_PAREN;
        List<@Nullable Metadata> operands = new ArrayList<>();
        List<String> names = new ArrayList<>();
        if (lexer.token != close) {
            do {
                if (!tuple) {
                    names.add(lexer.token == Token.LABEL ? lexer.commonText() : "");
                    lexer.accept(Token.LABEL);
                }
                operands.add(lexer.accept("null") ? null : tuple ? operand() : field());
            } while (lexer.accept(Token.COMMA));
        }
        lexer.expect(close);
        lexer.leave();
        node.define(kind, distinct, names.toArray(NO_NAMES), operands.toArray(NO_OPERANDS));
        return node;
    }

    private Metadata field() {
        if (lexer.token == Token.STRING) {
            return new Metadata.Text(lexer.string());
        }
        if (lexer.token == Token.OPEN_BRACE) {
            return fill(new MetadataNode(NO_OPERANDS), false);
        }
        if (lexer.token != Token.INTEGER && (lexer.token != Token.WORD || lexer.keyword.type != null)) {
            return operand();
        }
        StringBuilder spelling = new StringBuilder(lexer.spelling());
        lexer.advance();
        while (lexer.accept(Token.BAR)) {
            spelling.append(" | ").append(lexer.spelling());
            lexer.advance();
        }
        return new Metadata.Literal(spelling.toString());
    }
}
