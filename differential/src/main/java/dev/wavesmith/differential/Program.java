package dev.wavesmith.differential;

import dev.wavesmith.base.Source;
import dev.wavesmith.ir.AddressSpace;
import dev.wavesmith.ir.AggregateConstant;
import dev.wavesmith.ir.Attribute;
import dev.wavesmith.ir.AttributeList;
import dev.wavesmith.ir.Attributes;
import dev.wavesmith.ir.CallingConvention;
import dev.wavesmith.ir.Constant;
import dev.wavesmith.ir.ConstantExpression;
import dev.wavesmith.ir.GlobalAlias;
import dev.wavesmith.ir.GlobalValue;
import dev.wavesmith.ir.GlobalVariable;
import dev.wavesmith.ir.IrArgument;
import dev.wavesmith.ir.IrBlock;
import dev.wavesmith.ir.IrBuilder;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrModule;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrPrinter;
import dev.wavesmith.ir.IrReader;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import dev.wavesmith.ir.Linkage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** A file made ready to run: retargeted, tamed and complete in itself. Each copy has its own prefix, so that two link together. */
final class Program {
    static final String TRIPLE = "amdgcn-amd-amdhsa";
    static final int LDS_SLOTS = 4;
    static final int LDS_SLOT_BYTES = 4096;

    private final Source source;
    private final String prefix;
    private final IrModule module;
    private final Promises.Handling promises;
    private final Set<IrFunction> promising = new HashSet<>();
    private final Map<String, IrFunction> subjects = new LinkedHashMap<>();

    Program(Source file, String prefix, Promises.Handling promises) {
        this.promises = promises;
        this.prefix = prefix;
        module = IrReader.read(withSupport(file));
        module.setTriple(TRIPLE);
        module.setDataLayout("");
        module.setAssembly("");
        module.namedMetadata().clear();
        module.removeAll(Set.copyOf(module.variables().stream()
                .filter(v -> v.name().startsWith("llvm."))
                .toList()));
        GlobalValue sink = Objects.requireNonNull(module.find("differential.sink"));
        IrFunction copy = (IrFunction) Objects.requireNonNull(module.find("differential.copy"));
        for (IrFunction function : List.copyOf(module.functions())) {
            if (!function.name().startsWith("llvm.") && function != copy) {
                prepare(function, sink, copy);
            }
        }
        for (GlobalVariable variable : module.variables()) {
            if (variable.isDeclaration()
                    && variable.addressSpace() != AddressSpace.LOCAL
                    && variable.valueType().isSized()) {
                variable.setInitializer(Constant.zero(variable.valueType()));
                variable.setLinkage(Linkage.EXTERNAL);
            } else if (variable.linkage() == Linkage.AVAILABLE_EXTERNALLY) {
                variable.setLinkage(Linkage.EXTERNAL);
            }
            rename(variable);
        }
        module.aliases().forEach(this::rename);
        module.functions().stream().filter(f -> !f.name().startsWith("llvm.")).forEach(this::rename);
        source = new Source(file.name(), IrPrinter.toText(module).getBytes(StandardCharsets.UTF_8));
    }

    private static Source withSupport(Source file) {
        try (InputStream support = Objects.requireNonNull(Program.class.getResourceAsStream("support.ll"))) {
            ByteArrayOutputStream text = new ByteArrayOutputStream();
            text.write(file.bytes());
            support.transferTo(text);
            return new Source(file.name(), text.toByteArray());
        } catch (IOException fault) {
            throw new UncheckedIOException(fault);
        }
    }

    private void prepare(IrFunction function, GlobalValue sink, IrFunction copy) {
        if (function.convention().isShader()) {
            // Many shaders are plain arithmetic, and their inreg arguments exercise the scalar unit.
            function.setConvention(CallingConvention.C);
        }
        if (new Taming(module, sink, promises).tame(function)) {
            promising.add(function);
        }
        if (function.isDeclaration()) {
            defineAsRecorder(function, sink);
            return;
        }
        if (function.convention().isKernel()) {
            exposeLds(function, copy);
        }
        if (!function.linkage().isLocal() && function.name().matches("[A-Za-z_][\\w.]*")) {
            function.setLinkage(Linkage.EXTERNAL);
            subjects.put(function.name(), function);
        }
    }

    private void rename(GlobalValue global) {
        global.setComdat(null);
        global.setSection(null);
        module.rename(global, prefix + global.name());
    }

    /** Gives an external function a body that stores its arguments and loads its result. */
    private static void defineAsRecorder(IrFunction function, GlobalValue sink) {
        function.setLinkage(Linkage.EXTERNAL);
        function.setMetadata("dbg", null);
        function.setAttributeList(function.attributeList().withFunction(Attributes.NONE));
        IrInstruction end = function.addBlock().append(new IrInstruction(IrOpcode.RET, IrType.VOID));
        IrBuilder builder = new IrBuilder(end);
        long offset = 1024;
        for (int i = 0; i < function.argumentCount(); i++) {
            IrType type = function.argument(i).type();
            if (type.isSized() && !type.scalar().isPointer()) {
                builder.store(function.argument(i), builder.offset(sink, offset, 0), 4);
                offset += (type.size() + 3) & -4;
            }
        }
        IrType result = function.returnType();
        if (!result.isVoid()) {
            end.setOperands(
                    result.scalarBits() == 1
                            ? Constant.integer(result, 1)
                            : builder.load(result, builder.offset(sink, 512, 0), 4));
        }
    }

    /** Fills the LDS behind a kernel's pointers on entry, and saves it on return. */
    private static void exposeLds(IrFunction kernel, IrFunction copy) {
        int slot = 0;
        for (int i = 0; i < kernel.argumentCount() && slot < LDS_SLOTS; i++) {
            IrArgument pointer = kernel.argument(i);
            if (!isPointerTo(pointer.type(), AddressSpace.LOCAL)) {
                continue;
            }
            Attributes aligned = Attributes.NONE.with(new Attribute("align", false, "16", null));
            kernel.setAttributeList(kernel.attributeList().withParameter(i, aligned));
            IrInstruction start = kernel.entry().firstNonPhi();
            while (start.opcode() == IrOpcode.ALLOCA) {
                start = Objects.requireNonNull(start.next());
            }
            callCopy(start, copy, pointer, slot, 1);
            for (IrBlock block : kernel.blocks()) {
                if (block.terminator().opcode() == IrOpcode.RET) {
                    callCopy(block.terminator(), copy, pointer, slot, 0);
                }
            }
            slot++;
        }
    }

    static boolean isPointerTo(IrType type, int addressSpace) {
        return type.isPointer() && type.addressSpace() == addressSpace;
    }

    private static void callCopy(IrInstruction position, IrFunction copy, IrValue pointer, int slot, int fills) {
        IrInstruction call = new IrInstruction(
                IrOpcode.CALL,
                IrType.VOID,
                pointer,
                Constant.integer(IrType.I32, slot),
                Constant.integer(IrType.I1, fills),
                copy);
        new IrBuilder(position).insert(call.setCall(copy.valueType(), CallingConvention.C, AttributeList.NONE));
    }

    String name() {
        return source.name();
    }

    /** The functions and kernels to test, by their names in the file. */
    Map<String, IrFunction> subjects() {
        return subjects;
    }

    boolean makesPromises(IrFunction subject) {
        return closure(subject).stream().anyMatch(promising::contains);
    }

    IrFunction subject(String name) {
        return Objects.requireNonNull(subjects.get(name));
    }

    /** The variables in global memory that code may write, by their names in the file. */
    List<String> writableVariables() {
        return module.variables().stream()
                .filter(variable -> !variable.isConstant() && variable.addressSpace() == AddressSpace.GLOBAL)
                .map(variable -> variable.name().substring(prefix.length()))
                .toList();
    }

    /** A function and all that it refers to. */
    static Set<IrFunction> closure(IrFunction root) {
        Set<IrValue> reached = Collections.newSetFromMap(new IdentityHashMap<>());
        Set<IrFunction> functions = new LinkedHashSet<>();
        reach(root, reached, functions);
        return functions;
    }

    private static void reach(IrValue value, Set<IrValue> reached, Set<IrFunction> functions) {
        if (!(value instanceof Constant) || !reached.add(value)) {
            return;
        }
        if (value instanceof IrFunction function) {
            functions.add(function);
            function.blocks()
                    .forEach(block -> block.forEach(instruction -> reachOperands(instruction, reached, functions)));
        } else if (value instanceof ConstantExpression expression) {
            reachOperands(expression.operation(), reached, functions);
        } else if (value instanceof GlobalAlias alias) {
            reach(alias.aliasee(), reached, functions);
        } else if (value instanceof GlobalVariable variable && variable.initializer() != null) {
            reach(variable.initializer(), reached, functions);
        } else if (value instanceof AggregateConstant aggregate) {
            for (int i = 0; i < value.type().count(); i++) {
                reach(aggregate.element(i), reached, functions);
            }
        }
    }

    private static void reachOperands(IrInstruction instruction, Set<IrValue> reached, Set<IrFunction> functions) {
        for (int i = 0; i < instruction.operandCount(); i++) {
            reach(instruction.operand(i), reached, functions);
        }
    }

    /** The text of these subjects with what they need, perhaps with {@link FloatMarks}. */
    String text(Collection<String> names, boolean marksFloats) {
        IrModule part = IrReader.read(source);
        Set<IrValue> reached = Collections.newSetFromMap(new IdentityHashMap<>());
        Set<IrFunction> needed = new HashSet<>();
        names.forEach(name -> reach(Objects.requireNonNull(part.find(prefix + name)), reached, needed));
        reach(Objects.requireNonNull(part.find(prefix + "differential.copy")), reached, needed);
        part.variables().forEach(variable -> reach(variable, reached, needed));
        part.aliases().forEach(alias -> reach(alias, reached, needed));
        Set<IrFunction> unneeded = new HashSet<>(part.functions());
        unneeded.removeAll(needed);
        part.removeAll(unneeded);
        if (marksFloats) {
            part.functions()
                    .forEach(function -> FloatMarks.mark(
                            function,
                            names.stream().anyMatch(name -> function.name().equals(prefix + name))));
        }
        return IrPrinter.toText(part);
    }
}
