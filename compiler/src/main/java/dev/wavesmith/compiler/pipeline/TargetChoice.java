package dev.wavesmith.compiler.pipeline;

import dev.wavesmith.codeobject.Platform;
import dev.wavesmith.compiler.TargetRequest;
import dev.wavesmith.compiler.target.StatedFeatures;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrModule;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Target;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Settles what to compile for, from the request and from what the module says. */
public record TargetChoice(Target target, Platform platform) {
    public static final String VERSION_FLAG = "amdhsa_code_object_version";

    private static final int OLDEST_CODE_OBJECT_VERSION = 4;

    /** The features of a target id. A function may state them as well as the options, but not contradict those. */
    private static final List<String> TARGET_ID = List.of("xnack", "sramecc");

    public static TargetChoice of(IrModule module, TargetRequest request, int defaultVersion) {
        try {
            return new TargetChoice(target(module, request), platform(module, request, defaultVersion));
        } catch (IllegalArgumentException problem) {
            throw module.source().error(-1, String.valueOf(problem.getMessage()));
        }
    }

    private static Platform platform(IrModule module, TargetRequest request, int defaultVersion) {
        String triple = !request.triple().isEmpty()
                ? request.triple()
                : module.triple().isEmpty() ? "amdgcn-amd-amdhsa" : module.triple();
        int version = (int) module.moduleFlag(VERSION_FLAG, 100L * defaultVersion) / 100;
        Platform platform = Platform.of(triple, Platform.DEFAULT_CODE_OBJECT_VERSION);
        if (!platform.isHsa()) {
            return platform;
        }
        if (version < OLDEST_CODE_OBJECT_VERSION || version > Platform.DEFAULT_CODE_OBJECT_VERSION) {
            throw new IllegalArgumentException("code object version " + version + " is not supported; use 4, 5 or 6");
        }
        return platform.withCodeObjectVersion(version);
    }

    private static Target target(IrModule module, TargetRequest request) {
        Set<String> lists = new HashSet<>();
        Set<String> stated = new HashSet<>();
        for (IrFunction function : module.functions()) {
            String list = StatedFeatures.listOf(function);
            if (!function.isDeclaration() && lists.add(list)) {
                for (Map.Entry<String, Boolean> setting :
                        StatedFeatures.parse(list).settings().entrySet()) {
                    stated.add((setting.getValue() ? "+" : "-") + setting.getKey());
                }
            }
        }
        StatedFeatures requested = StatedFeatures.parse(request.attributes());
        boolean isNarrow = stated.contains("+wavefrontsize32");
        boolean isWide = stated.contains("+wavefrontsize64");
        // Where functions differ in wave size, each has its own, and the rest have the processor's.
        String modes =
                (isWide && !isNarrow ? "+wavefrontsize64," : "") + (stated.contains("+cumode") ? "+cumode," : "");
        Target target = Target.of(
                request.processor().isEmpty() ? namedProcessor(module) : request.processor(),
                modes + request.attributes());
        if (target.waveSize() == 64 && !target.has(Feature.WAVE64)) {
            throw new IllegalArgumentException(target.name() + " has no waves of 64 lanes");
        }
        boolean wantsNarrow = requested.enables("wavefrontsize32");
        boolean wantsWide = requested.enables("wavefrontsize64");
        if (target.has(Feature.WAVE32)
                && (wantsNarrow || wantsWide)
                && (wantsNarrow || isNarrow)
                && (wantsWide || isWide)) {
            throw new IllegalArgumentException("the module and the options ask for different wave sizes");
        }
        for (String feature : TARGET_ID) {
            target = withStated(target, feature, stated);
        }
        return target;
    }

    private static Target withStated(Target target, String feature, Set<String> stated) {
        Target.Setting setting = feature.equals("xnack") ? target.xnack() : target.sramecc();
        boolean isOn = stated.contains("+" + feature);
        boolean isOff = stated.contains("-" + feature);
        if (setting == Target.Setting.ON && isOff || setting == Target.Setting.OFF && isOn) {
            throw new IllegalArgumentException("the module and the options ask for different settings of " + feature);
        }
        // Code for any setting serves functions that disagree.
        return setting == Target.Setting.ANY && isOn != isOff ? target.with((isOn ? "+" : "-") + feature) : target;
    }

    private static String namedProcessor(IrModule module) {
        String processor = "";
        for (IrFunction function : module.functions()) {
            String named =
                    function.isDeclaration() ? null : function.attributes().value("target-cpu");
            if (named == null || named.isEmpty() || named.equals(processor)) {
                continue;
            }
            if (!processor.isEmpty()
                    && !Target.of(named).name().equals(Target.of(processor).name())) {
                throw new IllegalArgumentException(
                        "the module names both " + processor + " and " + named + "; choose one with -mcpu");
            }
            processor = named;
        }
        if (processor.isEmpty()) {
            throw new IllegalArgumentException("the module names no processor; give one, such as -mcpu=gfx1100");
        }
        return processor;
    }
}
