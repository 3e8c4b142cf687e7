package dev.wavesmith.compiler.llvm.lower;

import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.ir.Attribute;
import dev.wavesmith.ir.IrBlock;
import dev.wavesmith.ir.IrBuilder;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrModule;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Key;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/**
 * Reconciles each function's {@code target-features} with the processor. A library serves many processors, and marks the
 * functions that only some can run. LLVM deletes those elsewhere; here they trap.
 */
public final class FunctionFeatures {
    private static final String FEATURES = "target-features";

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
            String features = Objects.requireNonNullElse(function.attributes().value(FEATURES), "");
            if (requested.contains("tgsplit")) {
                setAttribute(function, FEATURES, features + "," + requested);
            }
            boolean isLibraryCode = !function.convention().isEntryPoint()
                    && !function.attributes().has("target-cpu");
            if (isLibraryCode && !features.isEmpty() && lacksAny(machine, features) && namesInstructions(function)) {
                replaceWithTrap(function);
            }
        }
    }

    private static boolean lacksAny(Machine machine, String features) {
        for (String feature : features.split(",", -1)) {
            if (!has(machine, feature)) {
                return true;
            }
        }
        return false;
    }

    private static boolean has(Machine machine, String feature) {
        return switch (feature) {
            case "+16-bit-insts", "+gfx8-insts", "+dpp" -> machine.isAtLeast(Generation.GFX8);
            case "+gfx9-insts" -> machine.isAtLeast(Generation.GFX9);
            case "+gfx10-insts" -> machine.isAtLeast(Generation.GFX10);
            case "+gfx11-insts" -> machine.isAtLeast(Generation.GFX11);
            case "+gfx12-insts" -> machine.isAtLeast(Generation.GFX12);
            case "+dot1-insts" -> machine.has(Key.V_DOT4_I32_I8);
            case "+dot2-insts" -> machine.has(Key.V_DOT2_I32_I16);
            case "+dot7-insts" -> machine.has(Key.V_DOT4_U32_U8);
            case "+dot8-insts" -> machine.has(Key.V_DOT4_I32_IU8);
            case "+dot9-insts" -> machine.has(Key.V_DOT2_F16_F16);
            case "+dot10-insts" -> machine.has(Key.V_DOT2_F32_F16);
            case "+image-insts" -> machine.has(Key.IMAGE_LOAD);
            case "+extended-image-insts" -> machine.has(Key.IMAGE_SAMPLE_LZ);
            case "+gws" -> machine.has(Key.DS_GWS_INIT);
            case "+s-memrealtime" -> machine.has(Key.S_MEMREALTIME);
            case "+s-memtime-inst" -> machine.has(Key.S_MEMTIME);
            default -> true;
        };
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
