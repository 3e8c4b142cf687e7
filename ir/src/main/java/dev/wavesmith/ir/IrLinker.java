package dev.wavesmith.ir;

import dev.wavesmith.base.Source;
import dev.wavesmith.ir.bitcode.BitcodeReader;
import dev.wavesmith.ir.support.Upgrader;
import dev.wavesmith.ir.text.ModuleParser;
import dev.wavesmith.ir.verify.ModuleVerifier;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gives a module the definitions that it lacks from device libraries, and reads nothing else of them. */
public final class IrLinker {
    /** A library's module, with the reader of its function bodies if it is bitcode. */
    private record Library(IrModule module, @Nullable BitcodeReader reader) {
        boolean defines(GlobalValue global) {
            return !global.isDeclaration()
                    || reader != null && global instanceof IrFunction function && reader.hasUnreadBody(function);
        }
    }

    private record Import(GlobalValue global, Library library) {}

    private static final String PRINTF_FORMATS = "llvm.printf.fmts";
    private static final String CODE_OBJECT_VERSION = "amdhsa_code_object_version";

    private final IrModule module;
    private final List<Library> libraries = new ArrayList<>();
    private final List<Import> imports = new ArrayList<>();
    /** The globals that are in the module by now, whatever their origin. */
    private final Set<GlobalValue> present = new HashSet<>();

    private final Set<GlobalValue> imported = new HashSet<>();
    private final Set<GlobalValue> replacedDeclarations = new HashSet<>();

    private IrLinker(IrModule module) {
        this.module = module;
    }

    /**
     * Replaces each declaration with the first definition in {@code libraries}, text or bitcode, and likewise for all that
     * this refers to. What is taken becomes internal, unless the host launches or writes it. Constructors and destructors always come along, and so do the assembly and the {@code llvm.used} of a library that anything is taken from. A name that no library defines stays a declaration.
     *
     * @throws InputException if a library is malformed
     */
    public static void link(IrModule module, List<Source> libraries) {
        IrLinker linker = new IrLinker(module);
        for (Source source : libraries) {
            linker.open(source);
        }
        linker.run();
    }

    private void open(Source source) {
        IrModule library = new IrModule(source, module.types());
        BitcodeReader reader = BitcodeReader.isBitcode(source) ? new BitcodeReader(library) : null;
        if (reader == null) {
            ModuleParser.parse(library);
        }
        DataLayout.check(library);
        Upgrader.upgrade(library);
        ModuleVerifier.verifyData(library);
        libraries.add(new Library(library, reader));
    }

    private void run() {
        List<GlobalValue> own = new ArrayList<>(module.functions());
        own.addAll(module.variables());
        own.addAll(module.aliases());
        present.addAll(own);
        for (GlobalValue global : own) {
            if (awaitsDefinition(global)) {
                resolve(global);
            }
        }
        for (Library library : libraries) {
            append(library, "llvm.global_ctors");
            append(library, "llvm.global_dtors");
        }
        Set<Library> drawnOn = new HashSet<>();
        for (int next = 0; next < imports.size(); next++) {
            scan(imports.get(next));
            if (drawnOn.add(imports.get(next).library)) {
                takeModuleParts(imports.get(next).library);
            }
        }
        module.removeAll(replacedDeclarations);
        for (Import taken : imports) {
            if (!(taken.global instanceof IrFunction function
                            && function.convention().isEntryPoint())
                    && !(taken.global instanceof GlobalVariable variable && variable.isExternallyInitialized())) {
                taken.global.setLinkage(Linkage.INTERNAL);
                taken.global.setVisibility(GlobalValue.Visibility.DEFAULT);
            }
            taken.global.setComdat(null);
        }
    }

    private static boolean awaitsDefinition(GlobalValue global) {
        return global.isDeclaration() || global.linkage() == Linkage.AVAILABLE_EXTERNALLY;
    }

    private void takeModuleParts(Library library) {
        // Version 5 moved the implicit arguments.
        long version = library.module.moduleFlag(CODE_OBJECT_VERSION, 0);
        if (version != 0 && version < 500 != module.moduleFlag(CODE_OBJECT_VERSION, 500) < 500) {
            throw library.module
                    .source()
                    .error(-1, "the library is for code object version " + version / 100 + ", and the module is not");
        }
        List<MetadataNode> formats = library.module.namedMetadata().get(PRINTF_FORMATS);
        if (formats != null && module.namedMetadata().putIfAbsent(PRINTF_FORMATS, formats) != null) {
            throw library.module
                    .source()
                    .error(-1, "the library has numbered its printf formats, and so has the module");
        }
        module.setAssembly(module.assembly() + library.module.assembly());
        append(library, "llvm.used");
        append(library, "llvm.compiler.used");
    }

    /** Adds the entries of a library's list to the module's list of that name. */
    private void append(Library library, String name) {
        if (!(library.module.find(name) instanceof GlobalVariable theirs)
                || !(theirs.initializer() instanceof AggregateConstant added)) {
            return;
        }
        scan(added, library);
        GlobalVariable ours = module.find(name) instanceof GlobalVariable variable ? variable : null;
        List<IrValue> entries = new ArrayList<>();
        for (Constant list : ours != null && ours.initializer() instanceof AggregateConstant own
                ? List.of(own, added)
                : List.of(added)) {
            for (int i = 0; i < list.type().count(); i++) {
                IrValue entry = Objects.requireNonNull(list.element(i));
                IrType wanted =
                        entries.isEmpty() ? entry.type() : entries.get(0).type();
                if (entry.type() != wanted
                        && !(wanted.isPointer() && entry.type().isPointer())) {
                    throw library.module
                            .source()
                            .error(theirs.offset(), "the entries of '" + name + "' have another type in the module");
                }
                entries.add(
                        entry.type() == wanted
                                ? entry
                                : new ConstantExpression(new IrInstruction(IrOpcode.ADDRSPACECAST, wanted, entry)));
            }
        }
        if (entries.isEmpty()) {
            return;
        }
        GlobalVariable model = ours != null ? ours : theirs;
        IrType type = module.types().array(entries.get(0).type(), entries.size());
        GlobalVariable whole = new GlobalVariable(name, model.type(), type);
        whole.copyPropertiesOf(model);
        whole.setInitializer(new AggregateConstant(type, entries.toArray(new IrValue[0])));
        module.removeAll(Set.of(model));
        adopt(whole);
    }

    /** Points the uses of a global with an outside name at the one global of that name in the module. */
    private void resolve(GlobalValue wanted) {
        String name = wanted.name();
        GlobalValue found = module.find(name);
        if (found != null && found.linkage().isLocal()) {
            module.rename(found, name + ".local");
            found = null;
        }
        for (int i = 0;
                i < libraries.size() && (found == null || awaitsDefinition(found) && !imported.contains(found));
                i++) {
            Library library = libraries.get(i);
            GlobalValue definition = library.module.find(name);
            if (definition != null && !definition.linkage().isLocal() && library.defines(definition)) {
                if (found != null) {
                    module.rename(found, name + ".declared");
                    replacedDeclarations.add(found);
                    replace(found, definition);
                }
                found = take(definition, library);
            }
        }
        if (found == null
                || wanted instanceof IrFunction function
                        && function.intrinsic() != null
                        && found.valueType() != wanted.valueType()) {
            found = adopt(wanted);
        }
        replace(wanted, found);
    }

    private void replace(GlobalValue old, GlobalValue chosen) {
        if (old.type() != chosen.type()) {
            throw module.source()
                    .error(
                            present.contains(old) ? old.offset() : -1,
                            "'" + chosen.name() + "' is in address space " + old.addressSpace() + " in one file and "
                                    + chosen.addressSpace() + " in another");
        }
        old.replaceWith(chosen);
    }

    private GlobalValue take(GlobalValue definition, Library library) {
        if (definition instanceof IrFunction function) {
            if (library.reader != null) {
                library.reader.readBody(function);
                Upgrader.upgradeCalls(function);
            }
            IrVerifier.verify(function);
        }
        imports.add(new Import(definition, library));
        imported.add(definition);
        return adopt(definition);
    }

    private GlobalValue adopt(GlobalValue global) {
        global.setOffset(-1);
        if (global instanceof IrFunction function) {
            function.moveTo(module);
        }
        present.add(global);
        return module.add(global);
    }

    private void scan(Import taken) {
        if (taken.global instanceof IrFunction function) {
            for (IrBlock block : function.blocks()) {
                for (IrInstruction instruction : block) {
                    instruction.setOffset(-1);
                    scanOperands(instruction, taken.library);
                }
            }
        } else {
            scan(
                    taken.global instanceof GlobalVariable variable
                            ? variable.initializer()
                            : ((GlobalAlias) taken.global).aliasee(),
                    taken.library);
        }
    }

    private void scanOperands(IrInstruction instruction, Library library) {
        for (int i = 0; i < instruction.operandCount(); i++) {
            scan(instruction.operand(i), library);
        }
    }

    private void scan(@Nullable IrValue value, Library library) {
        if (value instanceof GlobalValue global && !present.contains(global)) {
            if (global.linkage().isLocal()) {
                take(global, library);
            } else {
                resolve(global);
            }
        } else if (value instanceof ConstantExpression expression) {
            scanOperands(expression.operation(), library);
        } else if (value instanceof AggregateConstant aggregate) {
            for (int i = 0; i < aggregate.type().count(); i++) {
                scan(aggregate.element(i), library);
            }
        }
    }
}
