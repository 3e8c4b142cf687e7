package dev.wavesmith.ir.text;

import dev.wavesmith.base.ByteSink;
import dev.wavesmith.ir.AtomicOrdering;
import dev.wavesmith.ir.CallingConvention;
import dev.wavesmith.ir.Constant;
import dev.wavesmith.ir.ConstantExpression;
import dev.wavesmith.ir.GlobalAlias;
import dev.wavesmith.ir.GlobalValue;
import dev.wavesmith.ir.GlobalVariable;
import dev.wavesmith.ir.IntConstant;
import dev.wavesmith.ir.IrArgument;
import dev.wavesmith.ir.IrBlock;
import dev.wavesmith.ir.IrFlags;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrModule;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.Linkage;
import dev.wavesmith.ir.MetadataNode;
import dev.wavesmith.ir.Names;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Prints IR text that LLVM 22 accepts. Values are named after their ids, as {@code %v.7}, and blocks as {@code %b.2}. */
public final class ModulePrinter {
    private final ByteSink out;
    private final ValuePrinter values;

    public ModulePrinter(ByteSink out) {
        this.out = out;
        values = new ValuePrinter(out);
    }

    public void module(IrModule module) {
        stringProperty("source_filename = ", module.sourceFileName());
        stringProperty("target datalayout = ", module.dataLayout());
        stringProperty("target triple = ", module.triple());
        for (String line : module.assembly().split("\n", -1)) {
            stringProperty("module asm ", line);
        }
        for (IrType struct : module.types().namedStructs()) {
            out.text(struct + " = type " + struct.bodyText() + "\n");
        }
        Set<String> comdats = new HashSet<>();
        for (GlobalVariable variable : module.variables()) {
            comdat(variable, comdats);
            variable(variable);
        }
        for (GlobalAlias alias : module.aliases()) {
            globalName(alias);
            out.text("alias " + alias.valueType() + ", ");
            if (alias.aliasee() instanceof ConstantExpression) {
                values.value(alias.aliasee());
            } else {
                values.typed(alias.aliasee());
            }
            out.put8('\n');
        }
        for (IrFunction function : module.functions()) {
            out.put8('\n');
            comdat(function, comdats);
            function(function);
        }
        out.put8('\n');
        for (Map.Entry<String, List<MetadataNode>> named :
                module.namedMetadata().entrySet()) {
            out.text("!" + named.getKey() + " = !{");
            for (int i = 0; i < named.getValue().size(); i++) {
                out.text(i == 0 ? "" : ", ");
                values.metadata(named.getValue().get(i));
            }
            out.text("}\n");
        }
        values.nodeDefinitions();
    }

    private void stringProperty(String lead, String value) {
        if (!value.isEmpty()) {
            out.text(lead).text(Names.quote(value)).put8('\n');
        }
    }

    private void comdat(GlobalValue global, Set<String> printed) {
        String comdat = global.comdat();
        if (comdat != null && printed.add(comdat)) {
            out.text("$" + Names.quoteIfNeeded(comdat) + " = comdat any\n");
        }
    }

    private void linkage(GlobalValue global) {
        Linkage linkage = global.linkage();
        if (linkage != Linkage.EXTERNAL || global instanceof GlobalVariable && global.isDeclaration()) {
            out.text(linkage.keyword()).put8(' ');
        }
        if (global.visibility() != GlobalValue.Visibility.DEFAULT) {
            out.text(global.visibility() == GlobalValue.Visibility.HIDDEN ? "hidden " : "protected ");
        } else if (global.isDsoLocal() && !linkage.isLocal()) {
            out.text("dso_local ");
        }
    }

    private static String unnamedAddress(GlobalValue global) {
        return switch (global.unnamedAddress()) {
            case NONE -> "";
            case LOCAL -> " local_unnamed_addr";
            case GLOBAL -> " unnamed_addr";
        };
    }

    private static String addressSpace(IrType pointer) {
        return pointer.addressSpace() == 0 ? "" : " addrspace(" + pointer.addressSpace() + ")";
    }

    private void globalName(GlobalValue global) {
        values.value(global);
        out.text(" = ");
        linkage(global);
        String words = unnamedAddress(global);
        if (global instanceof GlobalVariable variable) {
            words = (variable.isThreadLocal() ? " thread_local" : "") + words + addressSpace(global.type());
        }
        out.text(words.isEmpty() ? "" : words.substring(1) + " ");
    }

    private void variable(GlobalVariable variable) {
        globalName(variable);
        out.text(variable.isExternallyInitialized() ? "externally_initialized " : "");
        out.text(variable.isConstant() ? "constant " : "global ")
                .text(variable.valueType().toString());
        Constant initializer = variable.initializer();
        if (initializer != null) {
            out.put8(' ');
            values.value(initializer);
        }
        properties(variable, ", ");
        values.attributes(variable.attributes());
        out.put8('\n');
    }

    private void properties(GlobalValue global, String separator) {
        String section = global.section();
        String comdat = global.comdat();
        out.text(section == null ? "" : separator + "section " + Names.quote(section));
        out.text(comdat == null ? "" : separator + "comdat($" + Names.quoteIfNeeded(comdat) + ")");
        out.text(global.alignment() == 0 ? "" : separator + "align " + global.alignment());
        if (global instanceof GlobalVariable || !global.isDeclaration()) {
            values.attachments(global.attachments(), separator);
        }
    }

    private void convention(CallingConvention convention) {
        out.text(convention == CallingConvention.C ? "" : " " + convention.keyword());
    }

    public void function(IrFunction function) {
        out.text(function.isDeclaration() ? "declare " : "define ");
        linkage(function);
        out.truncate(out.size() - 1);
        convention(function.convention());
        values.attributes(function.attributeList().result());
        out.text(" " + function.returnType() + " ");
        values.value(function);
        out.put8('(');
        for (int i = 0; i < function.argumentCount(); i++) {
            IrArgument argument = function.argument(i);
            out.text(i == 0 ? "" : ", ").text(argument.type().toString());
            values.attributes(argument.attributes());
            if (!function.isDeclaration()) {
                out.put8(' ');
                values.value(argument);
            }
        }
        out.text(!function.valueType().isVariadic() ? ")" : function.argumentCount() > 0 ? ", ...)" : "...)");
        out.text(unnamedAddress(function)).text(addressSpace(function.type()));
        values.attributes(function.attributes());
        properties(function, " ");
        out.text(function.isDeclaration() ? "\n" : " {\n");
        for (IrBlock block : function.blocks()) {
            out.text("b.").decimal(block.id()).text(":\n");
            for (IrInstruction instruction : block) {
                out.text("  ");
                instruction(instruction);
                out.put8('\n');
            }
        }
        out.text(function.isDeclaration() ? "" : "}\n");
    }

    public void instruction(IrInstruction instruction) {
        if (!instruction.type().isVoid()) {
            values.value(instruction);
            out.text(" = ");
        }
        out.text(
                instruction.has(IrFlags.TAIL)
                        ? "tail "
                        : instruction.has(IrFlags.MUSTTAIL)
                                ? "musttail "
                                : instruction.has(IrFlags.NOTAIL) ? "notail " : "");
        values.mnemonic(instruction);
        IrOpcode opcode = instruction.opcode();
        switch (opcode) {
            case CALL, CALLBR -> call(instruction);
            case RET, BR, SWITCH, INDIRECTBR -> terminator(instruction);
            case PHI -> phi(instruction);
            case ALLOCA -> alloca(instruction);
            default -> {
                out.text(instruction.operandCount() > 0 ? " " : "");
                if (opcode.isBinary() || opcode == IrOpcode.ICMP || opcode == IrOpcode.FCMP) {
                    values.typed(instruction.operand(0));
                    out.text(", ");
                    values.value(instruction.operand(1));
                } else {
                    values.typedOperands(instruction);
                    memoryProperties(instruction);
                }
            }
        }
        values.attachments(instruction.attachments(), ", ");
    }

    private void memoryProperties(IrInstruction instruction) {
        IrOpcode opcode = instruction.opcode();
        if (instruction.ordering() != AtomicOrdering.NOT_ATOMIC) {
            out.text(
                    instruction.syncScope().isEmpty()
                            ? ""
                            : " syncscope(" + Names.quote(instruction.syncScope()) + ")");
            out.put8(' ').text(instruction.ordering().keyword());
            out.text(
                    opcode == IrOpcode.CMPXCHG
                            ? " " + instruction.failureOrdering().keyword()
                            : "");
        }
        if (opcode.accessesMemory()) {
            out.text(", align ").decimal(instruction.alignment());
        }
    }

    private void alloca(IrInstruction alloca) {
        out.text(" " + alloca.elementType());
        if (!(alloca.operand(0) instanceof IntConstant count && count.isOne())) {
            out.text(", ");
            values.typed(alloca.operand(0));
        }
        out.text(", align ").decimal(alloca.alignment());
        out.text(alloca.type() == IrType.PTR ? "" : "," + addressSpace(alloca.type()));
    }

    private void phi(IrInstruction phi) {
        out.text(" " + phi.type());
        for (int i = 0; i < phi.operandCount(); i++) {
            out.text(i == 0 ? " [ " : ", [ ");
            values.value(phi.operand(i));
            out.text(", %b.").decimal(phi.block(i).id()).text(" ]");
        }
    }

    private void label(String lead, IrBlock block) {
        out.text(lead).text("label %b.").decimal(block.id());
    }

    private void labels(IrInstruction instruction, int from) {
        for (int i = from; i < instruction.blockCount(); i++) {
            label(i == from ? "" : ", ", instruction.block(i));
        }
    }

    private void terminator(IrInstruction instruction) {
        out.put8(' ');
        if (instruction.operandCount() > 0) {
            values.typed(instruction.operand(0));
        }
        switch (instruction.opcode()) {
            case RET -> out.text(instruction.operandCount() == 0 ? "void" : "");
            case BR -> {
                out.text(instruction.operandCount() == 0 ? "" : ", ");
                labels(instruction, 0);
            }
            case SWITCH -> {
                label(", ", instruction.block(0));
                out.text(" [");
                for (int i = 1; i < instruction.operandCount(); i++) {
                    out.text("\n    ");
                    values.typed(instruction.operand(i));
                    label(", ", instruction.block(i));
                }
                out.text("\n  ]");
            }
            default -> {
                out.text(", [");
                labels(instruction, 0);
                out.put8(']');
            }
        }
    }

    private void call(IrInstruction call) {
        convention(call.convention());
        values.attributes(call.attributeList().result());
        out.text(addressSpace(call.callee().type()));
        out.text(" " + (call.functionType().isVariadic() ? call.functionType() : call.type()) + " ");
        values.value(call.callee());
        out.put8('(');
        int next = 0;
        for (; next < call.argumentCount(); next++) {
            out.text(next == 0 ? "" : ", ").text(call.operand(next).type().toString());
            values.attributes(call.attributeList().parameter(next));
            out.put8(' ');
            values.value(call.operand(next));
        }
        out.put8(')');
        values.attributes(call.attributeList().function());
        String lead = " [ ";
        for (IrInstruction.Bundle bundle : call.bundles()) {
            out.text(lead).text(Names.quote(bundle.tag())).put8('(');
            for (int i = 0; i < bundle.size(); i++) {
                out.text(i == 0 ? "" : ", ");
                values.typed(call.operand(next++));
            }
            out.put8(')');
            lead = ", ";
        }
        out.text(call.bundles().isEmpty() ? "" : " ]");
        if (call.opcode() == IrOpcode.CALLBR) {
            label(" to ", call.block(0));
            out.text(" [");
            labels(call, 1);
            out.put8(']');
        }
    }
}
