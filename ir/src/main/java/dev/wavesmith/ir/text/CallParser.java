package dev.wavesmith.ir.text;

import static java.util.Objects.requireNonNull;

import dev.wavesmith.ir.AddressSpace;
import dev.wavesmith.ir.AttributeList;
import dev.wavesmith.ir.Attributes;
import dev.wavesmith.ir.CallingConvention;
import dev.wavesmith.ir.InlineAssembly;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrModule;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import dev.wavesmith.ir.MetadataValue;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads calls, and declares the intrinsics that a file calls without declaring them. */
final class CallParser {
    private record EarlyCall(IrInstruction call, SymbolTable.Symbol<IrValue> callee) {}

    private static final byte[] INTRINSIC_PREFIX = {'l', 'l', 'v', 'm', '.'};
    private static final IrValue[] NO_VALUES = {};
    private static final Attributes[] NO_ATTRIBUTES = {};

    private final Lexer lexer;
    private final IrModule module;
    private final TypeParser types;
    private final AttributeParser attributes;
    private final ValueParser values;
    private final MetadataParser metadata;
    private final List<IrValue> operands = new ArrayList<>();
    private final List<Attributes> argumentAttributes = new ArrayList<>();
    /** Calls of intrinsics that were not declared by then. */
    private final List<EarlyCall> earlyCalls = new ArrayList<>();

    CallParser(
            Lexer lexer,
            IrModule module,
            TypeParser types,
            AttributeParser attributes,
            ValueParser values,
            MetadataParser metadata) {
        this.lexer = lexer;
        this.module = module;
        this.types = types;
        this.attributes = attributes;
        this.values = values;
        this.metadata = metadata;
    }

    /** What follows {@code call} or {@code callbr} and its flags, up to any destinations. */
    IrInstruction call(IrOpcode opcode) {
        CallingConvention convention = attributes.convention();
        Attributes resultAttributes = attributes.attributes();
        int addressSpace = types.addressSpace(AddressSpace.FLAT);
        IrType written = types.type();
        SymbolTable.Symbol<IrValue> symbol =
                lexer.token == Token.GLOBAL && lexer.textStartsWith(INTRINSIC_PREFIX) ? values.globals.at(lexer) : null;
        IrValue callee = lexer.accept("asm")
                ? inlineAssembly()
                : values.value(module.types().pointer(addressSpace));
        Attributes[] parameterAttributes = arguments();
        IrType functionType = written.isFunction() ? written : typeOfArguments(written);
        IrInstruction call = new IrInstruction(opcode, functionType.returnType(), NO_VALUES);
        Attributes functionAttributes = attributes.attributesAndGroups(call);
        if (lexer.token == Token.OPEN_BRACKET) {
            call.setBundles(bundles());
        }
        operands.add(callee);
        call.setOperands(operands.toArray(NO_VALUES));
        if (symbol != null && !symbol.isDefined) {
            earlyCalls.add(new EarlyCall(call, symbol));
        }
        boolean plain = functionAttributes.size() + resultAttributes.size() + parameterAttributes.length == 0;
        return call.setCall(
                functionType,
                convention,
                plain
                        ? AttributeList.NONE
                        : new AttributeList(functionAttributes, resultAttributes, parameterAttributes));
    }

    private Attributes[] arguments() {
        operands.clear();
        argumentAttributes.clear();
        boolean anyAttributes = false;
        lexer.expect(Token.OPEN_PAREN);
        if (lexer.token != Token.CLOSE_PAREN) {
            do {
                if (lexer.accept(Token.ELLIPSIS)) {
                    break;
                }
                IrType type = types.valueType();
                Attributes own = attributes.attributes();
                anyAttributes |= own.size() > 0;
                argumentAttributes.add(own);
                operands.add(argument(type));
            } while (lexer.accept(Token.COMMA));
        }
        lexer.expect(Token.CLOSE_PAREN);
        return anyAttributes ? argumentAttributes.toArray(NO_ATTRIBUTES) : NO_ATTRIBUTES;
    }

    private IrValue argument(IrType type) {
        return type == IrType.METADATA ? new MetadataValue(metadata.operand()) : values.value(type);
    }

    private IrType typeOfArguments(IrType result) {
        IrType[] parameters = new IrType[operands.size()];
        for (int i = 0; i < parameters.length; i++) {
            parameters[i] = operands.get(i).type();
        }
        return module.types().function(result, false, parameters);
    }

    private List<IrInstruction.Bundle> bundles() {
        List<IrInstruction.Bundle> bundles = new ArrayList<>();
        lexer.advance();
        do {
            String tag = lexer.string();
            int before = operands.size();
            lexer.expect(Token.OPEN_PAREN);
            if (lexer.token != Token.CLOSE_PAREN) {
                do {
                    operands.add(argument(types.valueType()));
                } while (lexer.accept(Token.COMMA));
            }
            lexer.expect(Token.CLOSE_PAREN);
            bundles.add(new IrInstruction.Bundle(tag, operands.size() - before));
        } while (lexer.accept(Token.COMMA));
        lexer.expect(Token.CLOSE_BRACKET);
        return bundles;
    }

    private IrValue inlineAssembly() {
        int flags = lexer.accept("sideeffect") ? InlineAssembly.SIDE_EFFECT : 0;
        flags |= lexer.accept("alignstack") ? InlineAssembly.ALIGN_STACK : 0;
        flags |= lexer.accept("inteldialect") ? InlineAssembly.INTEL_DIALECT : 0;
        flags |= lexer.accept("unwind") ? InlineAssembly.UNWIND : 0;
        String text = lexer.string();
        lexer.expect(Token.COMMA);
        return new InlineAssembly(text, lexer.string(), flags);
    }

    /** Declares each undeclared intrinsic from its calls. One name without suffixes may serve several signatures. */
    void finish() {
        Map<List<Object>, IrFunction> declared = new HashMap<>();
        List<SymbolTable.Symbol<IrValue>> symbols = new ArrayList<>();
        for (EarlyCall early : earlyCalls) {
            if (early.callee.isDefined) {
                continue;
            }
            IrInstruction call = early.call;
            List<Object> key = List.of(early.callee, call.functionType());
            IrFunction function = declared.get(key);
            if (function == null) {
                String name = lexer.spellingAt(early.callee.offset).substring(1).replace("\"", "");
                function = module.add(new IrFunction(module, name, call.functionType(), AddressSpace.FLAT));
                function.setOffset(call.offset());
                declared.put(key, function);
                symbols.add(early.callee);
                // Uses other than calls are errors, which the verifier reports.
                requireNonNull(early.callee.value).replaceWith(function);
            }
            call.setOperand(call.operandCount() - 1, function);
        }
        for (SymbolTable.Symbol<IrValue> symbol : symbols) {
            symbol.isDefined = true;
        }
    }
}
