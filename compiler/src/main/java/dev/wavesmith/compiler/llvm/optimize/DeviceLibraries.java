package dev.wavesmith.compiler.llvm.optimize;

import dev.wavesmith.base.Source;
import dev.wavesmith.compiler.llvm.UnusedGlobals;
import dev.wavesmith.ir.GlobalValue;
import dev.wavesmith.ir.GlobalVariable;
import dev.wavesmith.ir.IntConstant;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrLinker;
import dev.wavesmith.ir.IrModule;
import dev.wavesmith.ir.Linkage;
import dev.wavesmith.isa.Target;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Links device libraries into a module, supplies their control constants, and inlines and folds what was taken. */
public final class DeviceLibraries {
    private static final int DEFAULT_CODE_OBJECT_VERSION = 600;

    private DeviceLibraries() {}

    /** Returns the functions that were taken. A constant that the module or a library defines keeps its value. */
    public static Set<IrFunction> link(IrModule module, List<Source> libraries, Target target) {
        Set<IrFunction> own = new HashSet<>(module.functions());
        IrLinker.link(module, libraries);
        Set<IrFunction> taken = new HashSet<>(module.functions());
        taken.removeAll(own);
        for (GlobalVariable variable : module.variables()) {
            long value = variable.isDeclaration() && variable.valueType().isInteger()
                    ? controlValue(variable.name(), module, own, target)
                    : -1;
            if (value >= 0) {
                variable.setInitializer(IntConstant.of(variable.valueType(), value));
                variable.setConstant(true);
                variable.setLinkage(Linkage.INTERNAL);
                variable.setVisibility(GlobalValue.Visibility.DEFAULT);
            }
        }
        return taken;
    }

    public static void inline(IrModule module, Set<IrFunction> taken) {
        CallInlining.run(module, taken);
        UnusedGlobals.run(module, false);
    }

    /** The value of a control constant, or -1 for any other name. */
    private static long controlValue(String name, IrModule module, Set<IrFunction> own, Target target) {
        return switch (name) {
            case "__oclc_ISA_version" ->
                target.majorVersion() * 1000L + target.minorVersion() * 100L + target.stepping();
            case "__oclc_ABI_version" -> module.moduleFlag("amdhsa_code_object_version", DEFAULT_CODE_OBJECT_VERSION);
            case "__oclc_wavefrontsize64" -> target.waveSize() == 64 ? 1 : 0;
            case "__oclc_wavefrontsize_log2" -> Integer.numberOfTrailingZeros(target.waveSize());
            case "__oclc_daz_opt" ->
                allSay(own, "denormal-fp-math-f32", "preserve-sign") | allSay(own, "denormal-fp-math", "preserve-sign");
            case "__oclc_finite_only_opt" ->
                allSay(own, "no-nans-fp-math", "true") & allSay(own, "no-infs-fp-math", "true");
            case "__oclc_unsafe_math_opt" -> allSay(own, "unsafe-fp-math", "true");
            case "__oclc_correctly_rounded_sqrt32" -> 1;
            default -> -1;
        };
    }

    /** 1 if every function that the module itself defines has this attribute, with a value that starts so; else 0. */
    private static int allSay(Set<IrFunction> functions, String attribute, String value) {
        for (IrFunction function : functions) {
            String stated = function.attributes().value(attribute);
            if (!function.isDeclaration() && (stated == null || !stated.startsWith(value))) {
                return 0;
            }
        }
        return 1;
    }
}
