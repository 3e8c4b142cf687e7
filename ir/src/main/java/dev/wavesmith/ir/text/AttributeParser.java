package dev.wavesmith.ir.text;

import dev.wavesmith.ir.Attribute;
import dev.wavesmith.ir.AttributeList;
import dev.wavesmith.ir.Attributes;
import dev.wavesmith.ir.CallingConvention;
import dev.wavesmith.ir.GlobalVariable;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads attributes and calling conventions. Groups such as {@code #0} are applied once the whole file is read. */
final class AttributeParser {
    private record GroupUse(IrValue owner, int group) {}

    private final Lexer lexer;
    private final TypeParser types;
    private final List<Attribute> scratch = new ArrayList<>();
    private final Map<Integer, Attributes> groups = new HashMap<>();
    private final List<GroupUse> groupUses = new ArrayList<>();

    AttributeParser(Lexer lexer, TypeParser types) {
        this.lexer = lexer;
        this.types = types;
    }

    CallingConvention convention() {
        CallingConvention convention = lexer.keyword.convention;
        if (convention != null) {
            lexer.advance();
            return convention;
        }
        int start = lexer.start;
        if (lexer.accept("cc")) {
            long number = lexer.unsigned(1023);
            convention = CallingConvention.ofNumber(number);
            if (convention == null) {
                throw lexer.errorAt(start, "calling convention " + number + " is not supported on AMDGPU");
            }
            return convention;
        }
        if (lexer.token == Token.WORD
                && lexer.keyword == Keyword.NONE
                && lexer.text().endsWith("cc")) {
            throw lexer.error("calling convention '" + lexer.text() + "' is not supported on AMDGPU");
        }
        return CallingConvention.C;
    }

    /** The attributes of a parameter or a result. */
    Attributes attributes() {
        if (!atAttribute()) {
            return Attributes.NONE;
        }
        scratch.clear();
        while (atAttribute()) {
            scratch.add(attribute());
        }
        return Attributes.of(scratch);
    }

    /** The attributes of a function, call or variable, which may name groups. */
    Attributes attributesAndGroups(IrValue owner) {
        scratch.clear();
        while (true) {
            if (lexer.token == Token.ATTRIBUTE_GROUP) {
                groupUses.add(new GroupUse(owner, (int) lexer.number));
                lexer.advance();
            } else if (atAttribute()) {
                scratch.add(attribute());
            } else {
                return Attributes.of(scratch);
            }
        }
    }

    /** {@code #0 = { ... }} */
    void groupDefinition() {
        lexer.require(Token.ATTRIBUTE_GROUP);
        int number = (int) lexer.number;
        lexer.advance();
        lexer.expect(Token.EQUALS);
        lexer.expect(Token.OPEN_BRACE);
        groups.put(number, union(groups.getOrDefault(number, Attributes.NONE), attributes()));
        if (!lexer.accept(Token.CLOSE_BRACE)) {
            throw lexer.expected("an attribute");
        }
    }

    void finish() {
        for (GroupUse use : groupUses) {
            // LLVM takes a group that is never defined to be empty.
            Attributes group = groups.getOrDefault(use.group, Attributes.NONE);
            if (use.owner instanceof IrFunction function) {
                Attributes all = union(function.attributes(), group);
                function.setAlignment(all.integer("align", function.alignment()));
                function.setAttributeList(function.attributeList().withFunction(all.without("align")));
            } else if (use.owner instanceof IrInstruction call) {
                AttributeList list = call.attributeList();
                call.setCall(call.functionType(), call.convention(), list.withFunction(union(list.function(), group)));
            } else if (use.owner instanceof GlobalVariable variable) {
                variable.setAttributes(union(variable.attributes(), group));
            }
        }
    }

    private static Attributes union(Attributes first, Attributes second) {
        if (first.size() == 0) {
            return second;
        }
        Attributes all = first;
        for (int i = 0; i < second.size(); i++) {
            all = all.with(second.get(i));
        }
        return all;
    }

    private boolean atAttribute() {
        return lexer.keyword.attribute != null || lexer.token == Token.STRING;
    }

    private Attribute attribute() {
        Attribute plain = lexer.keyword.attribute;
        if (plain == null) {
            String name = lexer.string();
            return Attribute.string(name, lexer.accept(Token.EQUALS) ? lexer.string() : "");
        }
        String name = plain.name();
        lexer.advance();
        if (name.equals("align") || name.equals("alignstack")) {
            boolean parenthesised = !lexer.accept(Token.EQUALS) && lexer.accept(Token.OPEN_PAREN);
            long alignment = alignment();
            if (parenthesised) {
                lexer.expect(Token.CLOSE_PAREN);
            }
            return new Attribute(name, false, Long.toString(alignment), null);
        }
        switch (name) {
            case "byval", "byref", "sret", "inalloca", "preallocated", "elementtype" -> {
                lexer.expect(Token.OPEN_PAREN);
                IrType type = types.type();
                lexer.expect(Token.CLOSE_PAREN);
                return new Attribute(name, false, "", type);
            }
            default -> {
                if (lexer.token != Token.OPEN_PAREN) {
                    return plain;
                }
                int open = lexer.start;
                return new Attribute(name, false, lexer.sourceText(open + 1, lexer.skipParentheses()), null);
            }
        }
    }

    /** The number after {@code align}. */
    long alignment() {
        int start = lexer.start;
        long alignment = lexer.unsigned(1L << 32);
        if (Long.bitCount(alignment) != 1) {
            throw lexer.errorAt(start, "alignment is not a power of two");
        }
        return alignment;
    }
}
