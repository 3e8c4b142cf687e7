package dev.wavesmith.compiler.code.emit;

import dev.wavesmith.assembler.Emitter;
import dev.wavesmith.assembler.Section;
import dev.wavesmith.assembler.Symbol;
import dev.wavesmith.codeobject.KernelSetting;
import dev.wavesmith.codeobject.KernelSettings;
import dev.wavesmith.codeobject.Platform;
import dev.wavesmith.compiler.PassObserver;
import dev.wavesmith.compiler.abi.CallConvention;
import dev.wavesmith.compiler.abi.FunctionUse;
import dev.wavesmith.compiler.abi.KernelInputs;
import dev.wavesmith.compiler.abi.LdsLayout;
import dev.wavesmith.compiler.abi.ShaderInputs;
import dev.wavesmith.compiler.abi.Signature;
import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.compiler.target.UnsupportedException;
import dev.wavesmith.ir.AddressSpace;
import dev.wavesmith.ir.CallingConvention;
import dev.wavesmith.ir.Constant;
import dev.wavesmith.ir.GlobalAlias;
import dev.wavesmith.ir.GlobalValue;
import dev.wavesmith.ir.GlobalVariable;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrModule;
import dev.wavesmith.ir.Linkage;
import dev.wavesmith.ir.Names;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Target;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Writes a whole compiled module, with its functions in the order of the source. */
public final class ModuleWriter {
    private static final int KERNEL_ALIGNMENT = 256;
    private static final int MOST_NAMED_BARRIERS = 16;
    private static final int FUNCTION_ALIGNMENT = 4;
    private static final int ASSUMED_STACK_BYTES = 1 << 14;

    /** The size of a wave's scratch memory is a field of 13 or 15 bits; this much fits either. */
    private static final long MOST_SCRATCH_PER_WAVE = (1 << 23) - 1024;

    private final IrModule module;
    private final Machine machine;

    private final Emitter out;
    private final Symbols symbols;
    private final ModuleMetadata metadata;
    private final @Nullable PalMetadata pal;
    private final Map<FunctionUse, CompiledFunction> compiled;

    public ModuleWriter(IrModule module, Machine machine, Emitter out, Map<FunctionUse, CompiledFunction> compiled) {
        this.module = module;
        this.machine = machine;

        this.out = out;
        this.compiled = compiled;
        symbols = new Symbols(module, out);
        metadata = new ModuleMetadata(module, machine);
        pal = machine.isPal() ? new PalMetadata(module, machine.target()) : null;
    }

    public void write(Platform platform, LdsLayout lds, PassObserver observer) {
        List<CompiledFunction> functions = new ArrayList<>();
        Map<IrFunction, CompiledFunction> bySource = new HashMap<>();
        for (CompiledFunction function : compiled.values()) {
            bySource.put(function.signature().function(), function);
        }
        for (IrFunction function : module.functions()) {
            if (bySource.containsKey(function)) {
                functions.add(bySource.get(function));
            }
        }
        for (int i = 0; i < functions.size(); i++) {
            try {
                writeFunction(functions.get(i), i);
            } catch (UnsupportedException refusal) {
                int position = functions.get(i).signature().function().offset();
                throw module.source().error(refusal.positionOr(position), String.valueOf(refusal.getMessage()));
            }
        }
        out.section(Section.TEXT);
        out.endOfCode();
        for (IrFunction function : module.functions()) {
            if (function.isDeclaration() && function.intrinsic() == null) {
                symbols.declare(function);
            }
        }
        DataWriter data = new DataWriter(module.variables(), out, symbols, lds, observer);
        for (GlobalVariable variable : module.variables()) {
            writeData(variable, data);
        }
        for (GlobalAlias alias : module.aliases()) {
            writeData(alias, data);
        }
        if (pal != null) {
            pal.write(out);
        } else if (machine.isHsa()) {
            out.metadata(metadata.finish(platform));
        }
    }

    private void writeFunction(CompiledFunction function, int number) {
        Signature signature = function.signature();
        Target target = signature.machine().target();
        IrFunction source = signature.function();
        Resources resources = signature.isKernel() ? checkedResources(signature) : null;
        ProgramRegisters program = resources == null || machine.isHsa()
                ? null
                : new ProgramRegisters(
                        signature, resources, KernelDescriptors.settings(signature, resources, 0, target), target);
        if (pal == null && !machine.isHsa()) {
            new MesaConfiguration(out).write(source, program, function.usage());
        }
        String section = source.section();
        out.section(
                section == null
                        ? Section.TEXT
                        : new Section(Names.decoded(section), Section.TEXT.type(), Section.TEXT.flags(), 0, ""));
        Symbol symbol = symbols.declare(source);
        out.align((int) Math.max(
                Math.min(source.alignment(), 1 << 20), signature.isKernel() ? KERNEL_ALIGNMENT : FUNCTION_ALIGNMENT));
        out.type(symbol, Symbol.Type.FUNCTION);
        out.label(symbol);
        if (program != null && machine.isMesa() && !signature.isShader()) {
            new MesaConfiguration(out).writeHeader(symbol, program, target);
        }
        KernelInputs inputs = signature.kernelInputs();
        if (inputs != null && inputs.preloadedDwords() > 0 && PreloadHeader.isExpected(machine)) {
            PreloadHeader.write(out, machine, inputs, number);
        }
        int codeBytes = new CodeWriter(out, symbols, signature.machine().opcode(Key.S_GETPC_B64), number)
                .write(function.listing());
        out.endSymbol(symbol);
        KernelSettings settings =
                resources == null ? null : KernelDescriptors.settings(signature, resources, codeBytes, target);
        new Summary(out).write(function, resources, settings, codeBytes);
        boolean isChained = CallConvention.isChained(source.convention());
        if (isChained) {
            requireLanesKept(function);
        }
        if (pal != null && program != null && !isChained) {
            pal.addStage(symbol.name(), program);
        } else if (pal != null && (isChained || source.convention() == CallingConvention.AMDGPU_GFX)) {
            Resources own = new Resources(signature, compiled, target);
            pal.addFunction(
                    symbol.name(),
                    new ProgramRegisters(signature, own, KernelDescriptors.ofFunction(signature, own, target), target));
        } else if (resources != null && settings != null && machine.isHsa()) {

            out.kernelDescriptor(symbol, settings);
            metadata.add(function, resources, settings);
        }
    }

    /** A chain function has nowhere to save the VGPRs that it must leave as they are, in some lanes or in all. */
    private static void requireLanesKept(CompiledFunction function) {
        Signature signature = function.signature();
        ShaderInputs inputs = Objects.requireNonNull(
                Objects.requireNonNull(signature.kernelInputs()).shader());
        if (inputs.wholeWaveStart() == null
                && (function.usage().scalarSpills > 0 || signature.use().writesInactiveLanes)) {
            throw new UnsupportedException(
                    "spilling SGPRs, or whole-wave mode, in a chain function without llvm.amdgcn.init.whole.wave");
        }
        if (signature.function().convention() == CallingConvention.AMDGPU_CS_CHAIN_PRESERVE
                && function.usage().vgprs > inputs.vgprs()) {
            throw new UnsupportedException(
                    "an amdgpu_cs_chain_preserve function that needs VGPRs beyond its arguments");
        }
    }

    private Resources checkedResources(Signature signature) {
        Target target = signature.machine().target();
        IrFunction source = signature.function();
        if (signature.isShader() && machine.isHsa()) {
            throw module.source().error(source.offset(), "HSA cannot run a shader; use the triple amdgcn-amd-amdpal");
        }
        Resources resources = new Resources(signature, compiled, target);
        if (resources.hasDynamicStack && machine.hasShortImplicitArguments()) {
            // Version 4 cannot ask the runtime for a stack, so the kernel states a size, as LLVM's do.
            resources.stackBytes += ASSUMED_STACK_BYTES;
            resources.hasDynamicStack = false;
            resources.usesScratch = true;
        }

        require(source, "bytes of LDS", signature.lds().size(), target.ldsBytes());
        require(
                source,
                "named barriers",
                signature.lds().namedBarriers(),
                KernelSetting.NAMED_BARRIER_COUNT.existsOn(target) ? MOST_NAMED_BARRIERS : 0);
        require(
                source,
                "bytes of scratch memory for each lane",
                resources.stackBytes,
                MOST_SCRATCH_PER_WAVE / target.waveSize());
        int items = signature.modes().smallestWorkgroup();
        if (resources.largestWorkgroup < items) {
            String needs = resources.vectorRegisters(target) + " vector registers with its callees";
            String advice = resources.callsForeignAgprs && target.has(Feature.GFX90A_INSTS)
                    ? "; \"amdgpu-agpr-alloc\"=\"0\" says that no callee uses AGPRs"
                    : "";
            throw module.source()
                    .error(
                            source.offset(),
                            "the kernel @" + source.name() + " needs " + needs + ", too many for a workgroup of "
                                    + items + " on " + target.name() + advice);
        }
        require(
                source,
                "SGPRs",
                resources.sgprs,
                KernelDescriptors.settings(signature, resources, 0, target).mostNamedSgprs());
        return resources;
    }

    private void require(IrFunction kernel, String what, long needed, long available) {
        if (needed > available) {
            String message =
                    "the kernel @" + kernel.name() + " needs " + needed + " " + what + ", and can have " + available;
            throw module.source()
                    .error(kernel.offset(), message + " on " + machine.target().name());
        }
    }

    private void writeData(GlobalValue global, DataWriter data) {
        if (global.addressSpace() == AddressSpace.LOCAL
                || global.name().equals("llvm.used")
                || global.name().equals("llvm.compiler.used")) {
            return;
        }
        try {
            Constant initializer = global instanceof GlobalVariable variable ? variable.initializer() : null;
            if (global instanceof GlobalAlias alias) {
                data.write(alias);
            } else if (initializer == null || global.linkage() == Linkage.AVAILABLE_EXTERNALLY) {
                symbols.declare(global);
            } else if (global.name().startsWith("llvm.") && !"llvm.metadata".equals(global.section())) {
                throw new UnsupportedException("@" + global.name());
            } else if (!"llvm.metadata".equals(global.section())) {
                data.write((GlobalVariable) global, initializer);
            }
        } catch (UnsupportedException refusal) {
            throw module.source().error(global.offset(), String.valueOf(refusal.getMessage()));
        }
    }
}
