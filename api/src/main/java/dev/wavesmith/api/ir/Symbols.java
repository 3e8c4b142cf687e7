package dev.wavesmith.api.ir;

import dev.wavesmith.api.GpuTarget;
import dev.wavesmith.base.Source;
import dev.wavesmith.ir.AddressSpace;
import dev.wavesmith.ir.AggregateConstant;
import dev.wavesmith.ir.Attribute;
import dev.wavesmith.ir.AttributeList;
import dev.wavesmith.ir.Attributes;
import dev.wavesmith.ir.CallingConvention;
import dev.wavesmith.ir.Constant;
import dev.wavesmith.ir.GlobalValue;
import dev.wavesmith.ir.GlobalVariable;
import dev.wavesmith.ir.IntConstant;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrModule;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import dev.wavesmith.ir.Linkage;
import dev.wavesmith.ir.Metadata;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** The functions and variables of a module that is being built, by name. */
final class Symbols {
    /** Any function may hold a barrier or work across lanes, so no call may move into or out of a branch. */
    static final Attributes CONVERGENT = Attributes.NONE.with(Attribute.of("convergent"));

    private static final int VARIABLE_ALIGNMENT = 16;

    final IrModule module;
    final SourceLines lines;
    final @Nullable GpuTarget target;
    private boolean built;

    Symbols(String name, @Nullable GpuTarget target) {
        this.target = target;
        module = new IrModule(Source.of(name, ""));
        lines = new SourceLines(module);
        module.setSourceFileName(spelled(name));
        module.setTriple("amdgcn-amd-amdhsa");
    }

    /** The IR's names have one character for each byte. */
    static String spelled(String name) {
        if (name.isEmpty() || name.indexOf('\0') >= 0) {
            throw new IllegalArgumentException("a name cannot be empty or hold a zero character");
        }
        return bytesOf(name);
    }

    static String bytesOf(String text) {
        return new String(text.getBytes(StandardCharsets.UTF_8), StandardCharsets.ISO_8859_1);
    }

    static Metadata number(int value) {
        return new Metadata.Value(IntConstant.of(IrType.I32, value));
    }

    void markBuilt() {
        built = true;
    }

    void requireUnbuilt() {
        if (built) {
            throw new IllegalStateException("the module has been built");
        }
    }

    IrFunction define(String name, IrType type, boolean isKernel) {
        if (isKernel && module.find(spelled(name)) != null) {
            throw new IllegalArgumentException("the kernel " + name + " cannot be called, or share its name");
        }
        IrFunction function = callee(name, type);
        if (isKernel) {
            function.setConvention(CallingConvention.AMDGPU_KERNEL);
        } else {
            function.setVisibility(GlobalValue.Visibility.HIDDEN);
        }
        return function;
    }

    /** A function that is called before it is defined is a declaration until then. */
    IrFunction callee(String name, IrType type) {
        GlobalValue known = module.find(spelled(name));
        if (known == null) {
            IrFunction declared = module.add(new IrFunction(module, spelled(name), type, AddressSpace.FLAT));
            if (declared.intrinsic() == null) {
                declared.setAttributeList(AttributeList.NONE.withFunction(CONVERGENT));
            }
            return declared;
        }
        if (!(known instanceof IrFunction function) || function.convention().isKernel()) {
            throw new IllegalArgumentException(name + " is a kernel or a variable, and cannot be called");
        }
        requireType(name, known, type);
        return function;
    }

    /** An LDS array of no elements is the dynamic one. */
    GlobalVariable variable(String name, Space space, IrType element, int count) {
        requireUnbuilt();
        IrType type = module.types().array(element, count);
        GlobalValue known = module.find(spelled(name));
        if (known instanceof GlobalVariable variable && known.addressSpace() == space.number) {
            requireType(name, known, type);
            return variable;
        }
        if (known != null) {
            throw new IllegalArgumentException("the name " + name + " is taken");
        }
        GlobalVariable variable =
                new GlobalVariable(spelled(name), module.types().pointer(space.number), type);
        variable.setAlignment(Math.max(VARIABLE_ALIGNMENT, type.alignment()));
        if (space == Space.GLOBAL) {
            variable.setInitializer(Constant.zero(type));
            variable.setVisibility(GlobalValue.Visibility.PROTECTED);
            variable.setExternallyInitialized(true);
        } else if (count > 0) {
            variable.setInitializer(Constant.poison(type));
            variable.setLinkage(Linkage.INTERNAL);
        }
        return module.add(variable);
    }

    GlobalVariable table(String name, IrType element, IrValue[] contents) {
        requireUnbuilt();
        IrType type = module.types().array(element, contents.length);
        Constant initializer = new AggregateConstant(type, contents);
        GlobalValue known = module.find(spelled(name));
        if (known instanceof GlobalVariable same && same.isConstant() && initializer.equals(same.initializer())) {
            return same;
        }
        GlobalVariable table = new GlobalVariable(spelled(name), module.types().pointer(AddressSpace.CONSTANT), type);
        if (known != null) {
            throw new IllegalArgumentException("the name " + name + " is taken");
        }
        table.setAlignment(VARIABLE_ALIGNMENT);
        table.setInitializer(initializer);
        table.setConstant(true);
        table.setLinkage(Linkage.INTERNAL);
        return module.add(table);
    }

    private static void requireType(String name, GlobalValue known, IrType type) {
        if (known.valueType() != type) {
            throw new IllegalArgumentException(name + " has the type " + known.valueType() + ", not " + type);
        }
    }
}
