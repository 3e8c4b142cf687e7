package dev.wavesmith.ir.text;

import static java.util.Objects.requireNonNull;

import dev.wavesmith.base.ByteSink;
import dev.wavesmith.ir.AtomicOrdering;
import dev.wavesmith.ir.Attachment;
import dev.wavesmith.ir.Attribute;
import dev.wavesmith.ir.Attributes;
import dev.wavesmith.ir.BlockAddress;
import dev.wavesmith.ir.BytesConstant;
import dev.wavesmith.ir.Constant;
import dev.wavesmith.ir.ConstantExpression;
import dev.wavesmith.ir.FloatConstant;
import dev.wavesmith.ir.GlobalValue;
import dev.wavesmith.ir.InlineAssembly;
import dev.wavesmith.ir.IntConstant;
import dev.wavesmith.ir.IrArgument;
import dev.wavesmith.ir.IrFlags;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import dev.wavesmith.ir.LocalValue;
import dev.wavesmith.ir.Metadata;
import dev.wavesmith.ir.MetadataNode;
import dev.wavesmith.ir.MetadataValue;
import dev.wavesmith.ir.Names;
import dev.wavesmith.ir.UndefConstant;
import dev.wavesmith.ir.ZeroConstant;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Prints operands, attributes and metadata, and numbers the metadata nodes that it meets. */
final class ValuePrinter {
    private final ByteSink out;
    private final Map<MetadataNode, Integer> nodeNumbers = new HashMap<>();
    private final List<MetadataNode> nodes = new ArrayList<>();

    ValuePrinter(ByteSink out) {
        this.out = out;
    }

    void typed(IrValue value) {
        out.text(value.type().toString()).put8(' ');
        value(value);
    }

    void value(IrValue value) {
        if (value instanceof IrArgument argument && !argument.name().isEmpty()) {
            // A name like those given to other values and to blocks would clash with them.
            String name = argument.name();
            boolean clashes = name.length() > 1 && "vb".indexOf(name.charAt(0)) >= 0 && name.charAt(1) == '.';
            out.put8('%').text(clashes ? "v." + argument.id() : Names.quoteIfNeeded(name));
        } else if (value instanceof LocalValue local) {
            out.text("%v.").decimal(local.id());
        } else if (value instanceof GlobalValue global) {
            out.put8('@').text(Names.quoteIfNeeded(global.name()));
        } else if (value instanceof Constant constant) {
            constant(constant);
        } else if (value instanceof MetadataValue wrapped) {
            metadata(wrapped.metadata());
        } else {
            InlineAssembly assembly = (InlineAssembly) value;
            out.text("asm ").text(assembly.hasSideEffects() ? "sideeffect " : "");
            out.text((assembly.flags() & InlineAssembly.ALIGN_STACK) != 0 ? "alignstack " : "");
            out.text((assembly.flags() & InlineAssembly.INTEL_DIALECT) != 0 ? "inteldialect " : "");
            out.text((assembly.flags() & InlineAssembly.UNWIND) != 0 ? "unwind " : "");
            out.text(Names.quote(assembly.text())).text(", ").text(Names.quote(assembly.constraints()));
        }
    }

    private void constant(Constant constant) {
        IrType type = constant.type();
        if (constant instanceof IntConstant integer) {
            out.text(
                    type == IrType.I1
                            ? Boolean.toString(integer.isOne())
                            : integer.bigValue().toString());
        } else if (constant instanceof FloatConstant number) {
            FloatLiterals.print(number, out);
        } else if (constant instanceof ZeroConstant) {
            out.text(type.isPointer() ? "null" : type == IrType.TOKEN ? "none" : "zeroinitializer");
        } else if (constant instanceof UndefConstant undefined) {
            out.text(undefined.isPoison() ? "poison" : "undef");
        } else if (constant instanceof BytesConstant string) {
            out.put8('c').text(Names.quote(new String(string.bytes(), StandardCharsets.ISO_8859_1)));
        } else if (constant instanceof ConstantExpression expression) {
            expression(expression.operation());
        } else if (constant instanceof BlockAddress address) {
            out.text("blockaddress(");
            value(address.function());
            out.text(", %").text(Names.quoteIfNeeded(address.blockName())).put8(')');
        } else {
            out.text(type.isArray() ? "[" : type.isVector() ? "<" : type.isPacked() ? "<{ " : "{ ");
            for (int i = 0; i < type.count(); i++) {
                out.text(i == 0 ? "" : ", ");
                typed(requireNonNull(constant.element(i)));
            }
            out.text(type.isArray() ? "]" : type.isVector() ? ">" : type.isPacked() ? " }>" : " }");
        }
    }

    private void expression(IrInstruction operation) {
        mnemonic(operation);
        out.text(" (");
        typedOperands(operation);
        out.put8(')');
    }

    /** The opcode with its flags and predicate. */
    void mnemonic(IrInstruction instruction) {
        IrOpcode opcode = instruction.opcode();
        out.text(opcode.keyword());
        if ((opcode == IrOpcode.LOAD || opcode == IrOpcode.STORE)
                && instruction.ordering() != AtomicOrdering.NOT_ATOMIC) {
            out.text(" atomic");
        }
        int flags = instruction.flags() & (IrFlags.WEAK - 1);
        out.text(instruction.has(IrFlags.WEAK) ? " weak" : "");
        flags &= instruction.has(IrFlags.INBOUNDS) ? ~IrFlags.NUSW : -1;
        if (instruction.has(IrFlags.FAST)) {
            out.text(" fast");
            flags &= ~IrFlags.FAST;
        }
        for (; flags != 0; flags &= flags - 1) {
            out.put8(' ').text(Keyword.FLAGS.get(Integer.numberOfTrailingZeros(flags)));
        }
        if (opcode == IrOpcode.ICMP || opcode == IrOpcode.FCMP) {
            out.put8(' ').text(instruction.predicate().keyword());
        } else if (opcode == IrOpcode.ATOMICRMW) {
            out.put8(' ').text(instruction.atomicOperation().keyword());
        }
    }

    /** All operands with their types, and the types and indices that stand among them. */
    void typedOperands(IrInstruction instruction) {
        IrOpcode opcode = instruction.opcode();
        if (opcode == IrOpcode.GETELEMENTPTR || opcode == IrOpcode.LOAD) {
            out.text((opcode == IrOpcode.LOAD ? instruction.type() : instruction.elementType()) + ", ");
        }
        for (int i = 0; i < instruction.operandCount(); i++) {
            out.text(i == 0 ? "" : ", ");
            typed(instruction.operand(i));
        }
        int[] indices = instruction.indices();
        if (opcode.isCast() || opcode == IrOpcode.VA_ARG) {
            out.text(opcode.isCast() ? " to " : ", ").text(instruction.type().toString());
        } else if (opcode == IrOpcode.SHUFFLEVECTOR) {
            out.text(", <" + indices.length + " x i32> <");
            for (int i = 0; i < indices.length; i++) {
                out.text(i == 0 ? "i32 " : ", i32 ").text(indices[i] < 0 ? "poison" : Integer.toString(indices[i]));
            }
            out.put8('>');
        } else {
            for (int index : indices) {
                out.text(", ").decimal(index);
            }
        }
    }

    /** Each attribute after a space. */
    void attributes(Attributes attributes) {
        for (int i = 0; i < attributes.size(); i++) {
            Attribute attribute = attributes.get(i);
            String value = attribute.value();
            out.put8(' ');
            if (attribute.quoted()) {
                out.text(Names.quote(attribute.name())).text(value.isEmpty() ? "" : "=" + Names.quote(value));
            } else if (attribute.type() != null) {
                out.text(attribute.name() + "(" + attribute.type() + ")");
            } else if (attribute.name().equals("align")) {
                out.text("align " + value);
            } else {
                out.text(attribute.name()).text(value.isEmpty() ? "" : "(" + value + ")");
            }
        }
    }

    /** The list in the order of attachment, each after {@code separator}. */
    void attachments(@Nullable Attachment list, String separator) {
        List<Attachment> all = new ArrayList<>();
        for (Attachment link = list; link != null; link = link.next()) {
            all.add(link);
        }
        for (int i = all.size() - 1; i >= 0; i--) {
            out.text(separator).put8('!').text(all.get(i).kind()).put8(' ');
            metadata(all.get(i).node());
        }
    }

    void metadata(@Nullable Metadata metadata) {
        if (metadata instanceof MetadataNode node) {
            Integer known = nodeNumbers.putIfAbsent(node, nodes.size());
            out.put8('!').decimal(known != null ? known : nodes.size());
            if (known == null) {
                nodes.add(node);
            }
        } else if (metadata instanceof Metadata.Text text) {
            out.put8('!').text(Names.quote(text.text()));
        } else if (metadata instanceof Metadata.Value wrapped) {
            typed(wrapped.value());
        } else {
            out.text(metadata instanceof Metadata.Literal literal ? literal.spelling() : "null");
        }
    }

    /** Defines every node that was mentioned, and those that they mention. */
    void nodeDefinitions() {
        for (int number = 0; number < nodes.size(); number++) {
            MetadataNode node = nodes.get(number);
            boolean tuple = node.kind().isEmpty();
            out.put8('!')
                    .decimal(number)
                    .text(node.isDistinct() ? " = distinct !" : " = !")
                    .text(node.kind())
                    .put8(tuple ? '{' : '(');
            for (int i = 0; i < node.size(); i++) {
                out.text(i == 0 ? "" : ", ").text(node.fieldName(i).isEmpty() ? "" : node.fieldName(i) + ": ");
                if (!tuple && node.get(i) instanceof Metadata.Text text) {
                    out.text(Names.quote(text.text()));
                } else {
                    metadata(node.get(i));
                }
            }
            out.text(tuple ? "}\n" : ")\n");
        }
    }
}
