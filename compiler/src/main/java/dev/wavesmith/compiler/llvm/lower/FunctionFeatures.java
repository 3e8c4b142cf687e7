package dev.wavesmith.compiler.llvm.lower;

import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.compiler.target.NamedFeature;
import dev.wavesmith.compiler.target.StatedFeatures;
import dev.wavesmith.ir.Attribute;
import dev.wavesmith.ir.IrBlock;
import dev.wavesmith.ir.IrBuilder;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrModule;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.isa.Feature;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Reconciles each function's {@code target-features} with the processor. A library serves many processors, and marks the
 * functions that only some can run. LLVM deletes those elsewhere; here they trap.
 */
public final class FunctionFeatures {
    private static final String FEATURES = StatedFeatures.ATTRIBUTE;

    /** The features by which libraries mark such functions. Others are listed by functions that run anywhere. */
    private static final Set<String> DECISIVE = Set.of(
            "16-bit-insts",
            "gfx8-insts",
            "dpp",
            "gfx9-insts",
            "gfx10-insts",
            "gfx11-insts",
            "gfx12-insts",
            "dot1-insts",
            "dot2-insts",
            "dot7-insts",
            "dot8-insts",
            "dot9-insts",
            "dot10-insts",
            "image-insts",
            "extended-image-insts",
            "gws",
            "s-memrealtime",
            "s-memtime-inst");

    private FunctionFeatures() {}

    public static void addDefaults(IrModule module, Map<String, String> defaults) {
        for (Map.Entry<String, String> attribute : new TreeMap<>(defaults).entrySet()) {
            for (IrFunction function : module.functions()) {
                if (!function.isDeclaration() && !function.attributes().has(attribute.getKey())) {
                    setAttribute(function, attribute.getKey(), attribute.getValue());
                }
            }
        }
    }

    private static void setAttribute(IrFunction function, String name, String value) {
        function.setAttributeList(function.attributeList()
                .withFunction(function.attributes().without(name).with(Attribute.string(name, value))));
    }

    /** {@code requested} is what {@code -mattr} gave. */
    public static void apply(IrModule module, Machine machine, String requested) {
        for (IrFunction function : List.copyOf(module.functions())) {
            if (function.isDeclaration()) {
                continue;
            }
            String features = StatedFeatures.listOf(function);
            if (requested.contains("tgsplit")) {
                setAttribute(function, FEATURES, features + "," + requested);
            }
            if (!machine.has(Feature.WAVE32)
                    && (features + requested).contains("wavefrontsize32")
                    && StatedFeatures.parse(features + "," + requested).enables("wavefrontsize32")) {
                if (function.convention().isEntryPoint()
                        || StatedFeatures.parse(requested).enables("wavefrontsize32")) {
                    throw module.source()
                            .error(
                                    function.offset(),
                                    "the feature +wavefrontsize32 on "
                                            + machine.target().name() + " is not supported");
                }
                replaceWithTrap(function);
            }
            boolean isLibraryCode = !function.convention().isEntryPoint()
                    && !function.attributes().has("target-cpu");
            if (isLibraryCode && !features.isEmpty() && lacksAny(machine, features) && namesInstructions(function)) {
                replaceWithTrap(function);
            }
        }
    }

    private static boolean lacksAny(Machine machine, String features) {
        for (Map.Entry<String, Boolean> setting :
                StatedFeatures.parse(features).settings().entrySet()) {
            NamedFeature feature = setting.getValue() && DECISIVE.contains(setting.getKey())
                    ? NamedFeature.find(setting.getKey())
                    : null;
            if (feature != null && !feature.isIn(machine.target())) {
                return true;
            }
        }
        return false;
    }

    /** Other code runs anywhere, whatever it asks for. */
    private static boolean namesInstructions(IrFunction function) {
        for (IrBlock block : function.blocks()) {
            for (IrInstruction instruction : block) {
                String intrinsic = instruction.intrinsic();
                if (intrinsic != null && intrinsic.startsWith("llvm.amdgcn.")) {
                    return true;
                }
            }
        }
        return false;
    }

    private static void replaceWithTrap(IrFunction function) {
        function.blocks().clear();
        IrInstruction end = function.addBlock().append(new IrInstruction(IrOpcode.UNREACHABLE, IrType.VOID));
        new IrBuilder(end).intrinsic("llvm.trap", IrType.VOID);
        function.renumber();
    }
}
