package dev.wavesmith.ir;

import dev.wavesmith.base.Source;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One translation unit. Not safe for use by several threads at once. */
public final class IrModule {
    private final Source source;
    private final TypeTable types;
    private final Map<String, GlobalValue> symbols = new HashMap<>();
    private final List<IrFunction> functions = new ArrayList<>();
    private final List<GlobalVariable> variables = new ArrayList<>();
    private final List<GlobalAlias> aliases = new ArrayList<>();
    private final Map<String, List<MetadataNode>> namedMetadata = new LinkedHashMap<>();
    private final Set<String> intrinsics = new HashSet<>();
    private String sourceFileName = "";
    private String triple = "";
    private String dataLayout = "";
    private String assembly = "";

    /** False for a library, which shares the types of the module that it is linked into. */
    private boolean ownsTypes;

    public IrModule(Source source) {
        this(source, new TypeTable());
        ownsTypes = true;
    }

    /** A module whose types compare with those of others. */
    IrModule(Source source, TypeTable types) {
        this.source = source;
        this.types = types;
    }

    /** What the offsets of instructions and globals refer to. */
    public Source source() {
        return source;
    }

    public TypeTable types() {
        return types;
    }

    public List<IrFunction> functions() {
        return Collections.unmodifiableList(functions);
    }

    public List<GlobalVariable> variables() {
        return Collections.unmodifiableList(variables);
    }

    public List<GlobalAlias> aliases() {
        return Collections.unmodifiableList(aliases);
    }

    public @Nullable GlobalValue find(String name) {
        return symbols.get(name);
    }

    /** Adds a global. If its name is taken, it gets a numeric suffix. */
    public <T extends GlobalValue> T add(T global) {
        name(global, global.name);
        if (global instanceof IrFunction function) {
            functions.add(function);
        } else if (global instanceof GlobalVariable variable) {
            variables.add(variable);
        } else {
            aliases.add((GlobalAlias) global);
        }
        return global;
    }

    /** Renames a global of this module, with a numeric suffix if the name is taken. */
    public void rename(GlobalValue global, String name) {
        symbols.remove(global.name);
        name(global, name);
    }

    private void name(GlobalValue global, String wanted) {
        if (global instanceof IrFunction function && function.intrinsic() != null) {
            intrinsics.add(function.intrinsic());
        }
        global.name = wanted;
        for (int suffix = symbols.size(); symbols.putIfAbsent(global.name, global) != null; suffix++) {
            global.name = wanted + "." + suffix;
        }
    }

    /** False only if nothing calls an intrinsic with this base name; lets a pass skip a function without a scan. */
    public boolean mayCall(String intrinsic) {
        return intrinsics.contains(intrinsic);
    }

    /** Removes globals that nothing refers to any more. */
    public void removeAll(Set<? extends GlobalValue> globals) {
        functions.removeAll(globals);
        variables.removeAll(globals);
        aliases.removeAll(globals);
        for (GlobalValue global : globals) {
            symbols.remove(global.name, global);
        }
    }

    /** The declaration of an intrinsic, added if need be. The name includes its type suffixes. */
    public IrFunction declareIntrinsic(String name, IrType functionType) {
        if (find(name) instanceof IrFunction function && function.valueType() == functionType) {
            return function;
        }
        return add(new IrFunction(this, name, functionType, 0));
    }

    /** The live map of named metadata, such as {@code llvm.module.flags}. */
    public Map<String, List<MetadataNode>> namedMetadata() {
        return namedMetadata;
    }

    /** An integer module flag, such as {@code amdhsa_code_object_version}. */
    public long moduleFlag(String name, long fallback) {
        for (MetadataNode flag : namedMetadata.getOrDefault("llvm.module.flags", List.of())) {
            if (name.equals(flag.string(1))) {
                return flag.integer(2, fallback);
            }
        }
        return fallback;
    }

    /** Adds an integer module flag on which all modules must agree. */
    public void addModuleFlag(String name, int value) {
        List<MetadataNode> flags = new ArrayList<>(namedMetadata.getOrDefault("llvm.module.flags", List.of()));
        flags.add(new MetadataNode(
                new Metadata.Value(IntConstant.of(IrType.I32, 1)),
                new Metadata.Text(name),
                new Metadata.Value(IntConstant.of(IrType.I32, value))));
        namedMetadata.put("llvm.module.flags", flags);
    }

    public String sourceFileName() {
        return sourceFileName;
    }

    public void setSourceFileName(String sourceFileName) {
        this.sourceFileName = sourceFileName;
    }

    /** Empty if the module states none. */
    public String triple() {
        return triple;
    }

    public void setTriple(String triple) {
        this.triple = triple;
    }

    /** The layout as stated; see {@link DataLayout}. */
    public String dataLayout() {
        return dataLayout;
    }

    public void setDataLayout(String dataLayout) {
        this.dataLayout = dataLayout;
        if (ownsTypes) {
            DataLayout.adopt(dataLayout, types);
        }
    }

    /** Module-level assembly, each line ending in a newline. */
    public String assembly() {
        return assembly;
    }

    public void setAssembly(String assembly) {
        this.assembly = assembly;
    }
}
