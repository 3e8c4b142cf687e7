package dev.wavesmith.compiler.llvm.optimize;

import dev.wavesmith.compiler.llvm.UnreachableBlocks;
import dev.wavesmith.compiler.llvm.allocas.AllocaPromotion;
import dev.wavesmith.compiler.llvm.analysis.Address;
import dev.wavesmith.ir.AddressSpace;
import dev.wavesmith.ir.AggregateConstant;
import dev.wavesmith.ir.ComparePredicate;
import dev.wavesmith.ir.Constant;
import dev.wavesmith.ir.GlobalValue;
import dev.wavesmith.ir.GlobalVariable;
import dev.wavesmith.ir.IntConstant;
import dev.wavesmith.ir.IrBlock;
import dev.wavesmith.ir.IrBuilder;
import dev.wavesmith.ir.IrFlags;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrModule;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import dev.wavesmith.ir.Metadata;
import dev.wavesmith.ir.MetadataNode;
import dev.wavesmith.ir.TypeTable;
import dev.wavesmith.ir.UndefConstant;
import dev.wavesmith.ir.ZeroConstant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns each call of OpenCL's {@code printf} into a record in the buffer that the device library's {@code __printf_alloc}
 * manages: the format's number, then the arguments, each a whole number of dwords. The formats go to the runtime in the
 * metadata, as {@code NUMBER:COUNT:SIZE:...:FORMAT}.
 */
public final class OpenClPrintf {
    private static final String FORMATS = "llvm.printf.fmts";
    private static final String ALLOCATOR = "__printf_alloc";
    private static final String CONVERSIONS = "cdiouxXeEfFgGaAsp";
    private static final int DWORD = 4;

    /** The runtime cannot read device memory, so this is printed for a string that is no literal. */
    private static final String UNKNOWN_STRING = "???";

    private final IrModule module;

    private OpenClPrintf(IrModule module) {
        this.module = module;
    }

    public static void run(IrModule module) {
        if (!(module.find("printf") instanceof IrFunction printf)
                || !printf.isDeclaration()
                || printf.returnType() != IrType.I32
                || module.moduleFlag("openmp", 0) != 0) {
            return;
        }
        OpenClPrintf pass = new OpenClPrintf(module);
        for (IrFunction function : new ArrayList<>(module.functions())) {
            List<IrInstruction> calls = callsOf(printf, function);
            if (!calls.isEmpty()) {
                // Unoptimised IR passes a string through a variable.
                UnreachableBlocks.run(function);
                AllocaPromotion.run(function, 0);
                pass.lower(callsOf(printf, function));
            }
        }
    }

    private static List<IrInstruction> callsOf(IrFunction printf, IrFunction function) {
        List<IrInstruction> calls = new ArrayList<>();
        for (IrBlock block : function.blocks()) {
            for (IrInstruction call = block.first(); call != null; call = call.next()) {
                if (call.calledFunction() == printf
                        && call.functionType() == printf.valueType()
                        && call.argumentCount() > 0
                        && call.operand(0).type().isPointer()
                        && !call.hasFunctionAttribute("nobuiltin")) {
                    calls.add(call);
                }
            }
        }
        return calls;
    }

    private void lower(List<IrInstruction> calls) {
        List<List<IrValue>> records = new ArrayList<>();
        for (IrInstruction call : calls) {
            records.add(recordOf(call));
        }
        // Backwards, so that splitting a block never moves an instruction twice.
        for (int i = calls.size() - 1; i >= 0; i--) {
            write(records.get(i), calls.get(i));
        }
    }

    /** Registers the call's format, and returns the values of its record. */
    private List<IrValue> recordOf(IrInstruction call) {
        IrValue pointer = call.operand(0);
        String format = pointer instanceof UndefConstant || pointer instanceof ZeroConstant ? "" : literal(pointer);
        if (format == null) {
            throw module.source().error(call.offset(), "the format of printf must be a string literal");
        }
        List<MetadataNode> formats = module.namedMetadata().computeIfAbsent(FORMATS, name -> new ArrayList<>());
        List<IrValue> fields = new ArrayList<>(List.of(IntConstant.of(IrType.I32, formats.size() + 1L)));
        String conversions = conversions(format);
        int count = Math.min(conversions.length(), call.argumentCount() - 1);
        StringBuilder description = new StringBuilder()
                .append(formats.size() + 1)
                .append(':')
                .append(count)
                .append(':');
        for (int i = 0; i < count; i++) {
            IrValue value = recorded(call.operand(i + 1), conversions.charAt(i), new IrBuilder(call));
            fields.add(value);
            description.append(sizeOf(value)).append(':');
        }
        formats.add(new MetadataNode(
                new Metadata.Text(description.append(escaped(format)).toString())));
        return fields;
    }

    /** The bytes of the constant string that a pointer leads to, or null. */
    private static @Nullable String literal(IrValue pointer) {
        Address address = Address.of(pointer);
        if (!address.isConstant()
                || !(address.base() instanceof GlobalVariable variable)
                || !variable.hasFixedContents()) {
            return null;
        }
        StringBuilder text = new StringBuilder();
        for (long at = address.offset();
                ConstantFolder.load(new Address(variable, at, null), IrType.I8) instanceof IntConstant next
                        && !next.isZero();
                at++) {
            text.append((char) next.unsignedValue());
        }
        return text.toString();
    }

    /** One letter for each argument that a format takes. */
    private static String conversions(String format) {
        StringBuilder letters = new StringBuilder();
        boolean inSpecifier = false;
        for (int i = 0; i < format.length(); i++) {
            char next = format.charAt(i);
            if (next == '%') {
                inSpecifier = !inSpecifier;
            } else if (inSpecifier && (next == '*' || CONVERSIONS.indexOf(next) >= 0)) {
                letters.append(next);
                inSpecifier = next == '*';
            }
        }
        return letters.toString();
    }

    private static String escaped(String format) {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < format.length(); i++) {
            char next = format.charAt(i);
            int control = "\007\b\f\n\r\013".indexOf(next);
            text.append(next == ':' ? "\\72" : control >= 0 ? "\\" + "abfnrv".charAt(control) : String.valueOf(next));
        }
        return text.toString();
    }

    private static IrValue recorded(IrValue value, char conversion, IrBuilder builder) {
        IrType type = value.type();
        if (conversion == 's' && type.isPointer()) {
            String text = literal(value);
            return dwordsOf(text == null ? UNKNOWN_STRING : text, builder.types());
        }
        if (type.size() % DWORD == 0 || type.isAggregate()) {
            return value;
        }
        return type.scalar().isFloatingPoint()
                ? builder.cast(IrOpcode.FPEXT, value, builder.types().withScalar(type, IrType.FLOAT))
                : builder.resize(value, builder.types().withScalar(type, IrType.I32), "ouxX".indexOf(conversion) < 0);
    }

    /** The string with its final zero. */
    private static IrValue dwordsOf(String text, TypeTable types) {
        IrValue[] dwords = new IrValue[text.length() / DWORD + 1];
        for (int i = 0; i < dwords.length; i++) {
            int bits = 0;
            for (int at = Math.min(text.length(), DWORD * (i + 1)) - 1; at >= DWORD * i; at--) {
                bits = bits << 8 | text.charAt(at);
            }
            dwords[i] = IntConstant.of(IrType.I32, bits);
        }
        return new AggregateConstant(types.array(IrType.I32, dwords.length), dwords);
    }

    private static long sizeOf(IrValue value) {
        return value.type().size() + DWORD - 1 & -DWORD;
    }

    /** Gives 0, or -1 if the buffer is full. */
    private void write(List<IrValue> fields, IrInstruction call) {
        long size = 0;
        for (IrValue value : fields) {
            size += sizeOf(value);
        }
        IrBuilder builder = new IrBuilder(call);
        IrValue start = builder.call(allocator(call), IntConstant.of(IrType.I32, size));
        IrValue isFull = builder.compare(ComparePredicate.EQ, start, Constant.zero(start.type()));
        IrValue result = builder.cast(IrOpcode.SEXT, isFull, IrType.I32);
        IrBlock head = call.parent();
        IrBlock filling = head.function().addBlock();
        IrBlock rest = head.function().addBlock();
        head.moveTail(call, rest);
        builder.atEnd(head).branch(isFull, rest, filling);
        builder.atEnd(filling);
        long offset = 0;
        for (IrValue value : fields) {
            builder.store(value, builder.offset(start, offset, IrFlags.INBOUNDS | IrFlags.NUSW), DWORD);
            offset += sizeOf(value);
        }
        builder.jump(rest);
        call.replaceAndRemove(result);
    }

    private IrFunction allocator(IrInstruction call) {
        IrType type = module.types().function(module.types().pointer(AddressSpace.GLOBAL), false, IrType.I32);
        GlobalValue known = module.find(ALLOCATOR);
        if (known == null) {
            return module.add(new IrFunction(module, ALLOCATOR, type, AddressSpace.FLAT));
        }
        if (known instanceof IrFunction function && function.valueType() == type) {
            return function;
        }
        throw module.source().error(call.offset(), "printf needs @" + ALLOCATOR + " to have the type " + type);
    }
}
