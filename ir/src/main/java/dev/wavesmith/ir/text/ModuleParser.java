package dev.wavesmith.ir.text;

import dev.wavesmith.base.Interruption;
import dev.wavesmith.ir.AddressSpace;
import dev.wavesmith.ir.AttributeList;
import dev.wavesmith.ir.Attributes;
import dev.wavesmith.ir.CallingConvention;
import dev.wavesmith.ir.GlobalAlias;
import dev.wavesmith.ir.GlobalValue;
import dev.wavesmith.ir.GlobalVariable;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrModule;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import dev.wavesmith.ir.Linkage;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a file of IR text: its top-level entities, and through the other parsers all that they hold. */
public final class ModuleParser {
    /** The words between a global's name and its kind. */
    private static final class Prefix {
        @Nullable
        Linkage linkage;

        GlobalValue.Visibility visibility = GlobalValue.Visibility.DEFAULT;
        boolean dsoLocal;

        void applyTo(GlobalValue global) {
            global.setLinkage(linkage == null ? Linkage.EXTERNAL : linkage);
            global.setVisibility(visibility);
            global.setDsoLocal(dsoLocal);
        }
    }

    private final IrModule module;
    private final Lexer lexer;
    private final TypeParser types;
    private final AttributeParser attributes;
    private final ValueParser values;
    private final MetadataParser metadata;
    private final CallParser calls;
    private final BodyParser bodies;
    private final StringBuilder assembly = new StringBuilder();
    private int unnamedGlobals;

    private ModuleParser(IrModule module) {
        this.module = module;
        lexer = new Lexer(module.source());
        types = new TypeParser(lexer, module.types());
        attributes = new AttributeParser(lexer, types);
        values = new ValueParser(lexer, types, module.types());
        metadata = new MetadataParser(lexer, values);
        calls = new CallParser(lexer, module, types, attributes, values, metadata);
        bodies = new BodyParser(lexer, module.types(), types, attributes, values, metadata, calls);
    }

    /** Fills an empty module from its source, and neither upgrades nor verifies it. */
    public static void parse(IrModule module) {
        new ModuleParser(module).file();
    }

    private void file() {
        lexer.advance();
        while (lexer.token != Token.END) {
            Interruption.check();
            switch (lexer.token) {
                case LOCAL -> types.definition();
                case GLOBAL -> variableOrAlias();
                case METADATA_ID -> metadata.definition();
                case METADATA_NAME -> metadata.namedDefinition(module);
                case COMDAT -> skipComdat();
                case SUMMARY -> skipSummary();
                default -> directive();
            }
        }
        types.finish();
        calls.finish();
        values.globals.close(lexer, "global");
        values.simplifyExpressions();
        metadata.finish();
        attributes.finish();
        module.setAssembly(assembly.toString());
    }

    private void directive() {
        int start = lexer.start;
        if (lexer.accept("define")) {
            function(true, start);
        } else if (lexer.accept("declare")) {
            function(false, start);
        } else if (lexer.accept("attributes")) {
            attributes.groupDefinition();
        } else if (lexer.accept("source_filename")) {
            module.setSourceFileName(assignedString());
        } else if (lexer.accept("target")) {
            if (lexer.accept("triple")) {
                module.setTriple(assignedString());
            } else {
                lexer.expect("datalayout");
                module.setDataLayout(assignedString());
            }
        } else if (lexer.accept("module")) {
            lexer.expect("asm");
            assembly.append(lexer.string()).append('\n');
        } else if (lexer.is("uselistorder") || lexer.is("uselistorder_bb")) {
            bodies.skipUseListOrder();
        } else {
            throw lexer.expected("a top-level entity");
        }
    }

    private String assignedString() {
        lexer.expect(Token.EQUALS);
        return lexer.string();
    }

    private void skipComdat() {
        lexer.advance();
        lexer.expect(Token.EQUALS);
        lexer.expect("comdat");
        lexer.expect(Token.WORD);
    }

    private void skipSummary() {
        lexer.advance();
        lexer.expect(Token.EQUALS);
        lexer.expect(Token.LABEL);
        if (!lexer.accept(Token.INTEGER)) {
            lexer.skipParentheses();
        }
    }

    private Prefix prefix() {
        Prefix prefix = new Prefix();
        prefix.linkage = lexer.keyword.linkage;
        if (prefix.linkage != null) {
            lexer.advance();
        }
        prefix.dsoLocal = !lexer.accept("dso_preemptable") && lexer.accept("dso_local");
        if (lexer.accept("hidden")) {
            prefix.visibility = GlobalValue.Visibility.HIDDEN;
        } else if (lexer.accept("protected")) {
            prefix.visibility = GlobalValue.Visibility.PROTECTED;
        } else {
            lexer.accept("default");
        }
        if (!lexer.accept("dllimport")) {
            lexer.accept("dllexport");
        }
        return prefix;
    }

    private GlobalValue.UnnamedAddress unnamedAddress() {
        if (lexer.accept("unnamed_addr")) {
            return GlobalValue.UnnamedAddress.GLOBAL;
        }
        return lexer.accept("local_unnamed_addr") ? GlobalValue.UnnamedAddress.LOCAL : GlobalValue.UnnamedAddress.NONE;
    }

    /** The symbol in the current token, which must be a new global. */
    private SymbolTable.Symbol<IrValue> newSymbol() {
        lexer.require(Token.GLOBAL);
        SymbolTable.Symbol<IrValue> symbol = values.globals.at(lexer);
        if (symbol.isDefined) {
            throw lexer.error("redefinition of '" + lexer.spelling() + "'");
        }
        symbol.isDefined = true;
        return symbol;
    }

    private String globalName() {
        String name =
                lexer.isNumbered || lexer.textEnd == lexer.textStart ? "__unnamed_" + ++unnamedGlobals : lexer.text();
        lexer.advance();
        return name;
    }

    private void add(GlobalValue global, SymbolTable.Symbol<IrValue> symbol, Prefix prefix, int start) {
        prefix.applyTo(global);
        global.setOffset(start);
        values.resolve(symbol.value, global, start);
        symbol.value = module.add(global);
    }

    private void variableOrAlias() {
        int start = lexer.start;
        SymbolTable.Symbol<IrValue> symbol = newSymbol();
        String name = globalName();
        lexer.expect(Token.EQUALS);
        Prefix prefix = prefix();
        boolean threadLocal = lexer.accept("thread_local");
        if (threadLocal && lexer.token == Token.OPEN_PAREN) {
            lexer.skipParentheses();
        }
        GlobalValue.UnnamedAddress unnamedAddress = unnamedAddress();
        if (lexer.is("ifunc")) {
            throw lexer.error("'ifunc' is not supported on AMDGPU");
        }
        GlobalValue global;
        if (lexer.accept("alias")) {
            global = alias(name);
            add(global, symbol, prefix, start);
        } else {
            GlobalVariable variable = variable(name);
            variable.setThreadLocal(threadLocal);
            add(variable, symbol, prefix, start);
            if (prefix.linkage != Linkage.EXTERNAL && prefix.linkage != Linkage.EXTERN_WEAK) {
                variable.setInitializer(values.constant(variable.valueType()));
            }
            global = variable;
        }
        global.setUnnamedAddress(unnamedAddress);
        while (lexer.accept(Token.COMMA)) {
            // What remains are the sanitisers' marks, which code generation ignores.
            if (!property(global) && !attachment(global)) {
                if (lexer.token != Token.WORD || !lexer.text().contains("sanitize")) {
                    throw lexer.expected("a property of a global");
                }
                lexer.advance();
            }
        }
        if (global instanceof GlobalVariable variable) {
            variable.setAttributes(attributes.attributesAndGroups(variable));
        }
    }

    private GlobalVariable variable(String name) {
        IrType pointer = module.types().pointer(types.addressSpace(AddressSpace.FLAT));
        boolean externallyInitialized = lexer.accept("externally_initialized");
        boolean constant = lexer.accept("constant");
        if (!constant && !lexer.accept("global")) {
            throw lexer.expected("'global' or 'constant'");
        }
        GlobalVariable variable = new GlobalVariable(name, pointer, types.valueType());
        variable.setConstant(constant);
        variable.setExternallyInitialized(externallyInitialized);
        return variable;
    }

    private GlobalAlias alias(String name) {
        IrType valueType = types.type();
        lexer.expect(Token.COMMA);
        int start = lexer.start;
        IrValue aliasee = lexer.keyword.opcode != null ? values.expression() : values.typedConstant();
        if (!aliasee.type().isPointer()) {
            throw lexer.errorAt(start, "an alias must name a pointer");
        }
        GlobalAlias alias = new GlobalAlias(name, aliasee.type(), valueType);
        alias.setAliasee(aliasee);
        return alias;
    }

    private boolean property(GlobalValue global) {
        if (lexer.accept("align")) {
            global.setAlignment(attributes.alignment());
        } else if (lexer.accept("section")) {
            global.setSection(lexer.string());
        } else if (lexer.accept("partition") || lexer.accept("code_model") || lexer.accept("gc")) {
            lexer.string();
        } else if (lexer.accept("comdat")) {
            global.setComdat(global.name());
            if (lexer.accept(Token.OPEN_PAREN)) {
                lexer.require(Token.COMDAT);
                global.setComdat(lexer.text());
                lexer.advance();
                lexer.expect(Token.CLOSE_PAREN);
            }
        } else if (lexer.accept("personality")) {
            // It matters only to landing pads, which never run.
            values.typedConstant();
        } else if (lexer.is("prefix") || lexer.is("prologue")) {
            throw lexer.error(lexer.text() + " data is not supported");
        } else {
            return false;
        }
        return true;
    }

    private boolean attachment(GlobalValue global) {
        if (lexer.token != Token.METADATA_NAME) {
            return false;
        }
        global.setMetadata(metadata.attachmentKind(), metadata.node());
        return true;
    }

    private void function(boolean defined, int start) {
        while (!defined && lexer.token == Token.METADATA_NAME) {
            metadata.attachmentKind();
            metadata.node();
        }
        Prefix prefix = prefix();
        CallingConvention convention = attributes.convention();
        Attributes resultAttributes = attributes.attributes();
        int resultStart = lexer.start;
        IrType result = types.type();
        if (result.isFunction() || result == IrType.LABEL || result == IrType.METADATA) {
            throw lexer.errorAt(resultStart, "a function cannot return '" + result + "'");
        }
        SymbolTable.Symbol<IrValue> symbol = newSymbol();
        String name = globalName();
        Parameters parameters = new Parameters();
        GlobalValue.UnnamedAddress unnamedAddress = unnamedAddress();
        IrType type =
                module.types().function(result, parameters.variadic, parameters.valueTypes.toArray(new IrType[0]));
        IrFunction function = new IrFunction(module, name, type, types.addressSpace(AddressSpace.FLAT));
        add(function, symbol, prefix, start);
        function.setUnnamedAddress(unnamedAddress);
        function.setConvention(convention);
        Attributes own = attributes.attributesAndGroups(function);
        function.setAlignment(own.integer("align", 0));
        function.setAttributeList(new AttributeList(
                own.without("align"), resultAttributes, parameters.attributeSets.toArray(new Attributes[0])));
        for (int i = 0; i < function.argumentCount(); i++) {
            function.argument(i).setName(parameters.names.get(i));
            parameters.symbols.get(i).value = function.argument(i);
        }
        boolean more = true;
        while (more) {
            more = property(function) || defined && attachment(function);
        }
        if (defined) {
            bodies.body(function);
        } else {
            values.locals.close(lexer, "value");
        }
    }

    /** A function's list of parameters, read on construction. */
    private final class Parameters {
        final List<IrType> valueTypes = new ArrayList<>();
        final List<Attributes> attributeSets = new ArrayList<>();
        final List<String> names = new ArrayList<>();
        final List<SymbolTable.Symbol<Object>> symbols = new ArrayList<>();
        boolean variadic;

        Parameters() {
            bodies.beginFunction();
            lexer.expect(Token.OPEN_PAREN);
            if (lexer.token != Token.CLOSE_PAREN) {
                do {
                    variadic = lexer.accept(Token.ELLIPSIS);
                    if (!variadic) {
                        valueTypes.add(types.valueType());
                        attributeSets.add(attributes.attributes());
                        boolean written = lexer.token == Token.LOCAL;
                        names.add(written && !lexer.isNumbered ? lexer.text() : "");
                        symbols.add(bodies.define(written));
                    }
                } while (!variadic && lexer.accept(Token.COMMA));
            }
            lexer.expect(Token.CLOSE_PAREN);
        }
    }
}
