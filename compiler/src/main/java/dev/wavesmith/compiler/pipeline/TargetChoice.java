package dev.wavesmith.compiler.pipeline;

import dev.wavesmith.codeobject.Platform;
import dev.wavesmith.compiler.TargetRequest;
import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrModule;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Target;
import java.util.Objects;

/** Settles what to compile for, from the request and from what the module says. */
public record TargetChoice(Target target, Platform platform) {
    private static final int OLDEST_CODE_OBJECT_VERSION = 4;

    /** The modes that change what a function's code means, and that the module so decides unless the options do. */
    private static final String[] MODES = {"+wavefrontsize32", "+wavefrontsize64", "+cumode"};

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
        int version = (int) module.moduleFlag("amdhsa_code_object_version", 100L * defaultVersion) / 100;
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
        String processor = request.processor();
        StringBuilder attributes = new StringBuilder();
        String seen = "";
        for (IrFunction function : module.functions()) {
            if (function.isDeclaration()) {
                continue;
            }
            processor = processor.isEmpty()
                    ? Objects.requireNonNullElse(function.attributes().value("target-cpu"), "")
                    : processor;
            String features = Objects.requireNonNullElse(function.attributes().value("target-features"), "");
            if (!features.equals(seen)) {
                seen = features;
                addModes(features, attributes);
            }
        }
        if (attributes.indexOf(MODES[0]) >= 0
                && attributes.indexOf(MODES[1]) >= 0
                && !request.attributes().contains("wavefrontsize")) {
            // Each function has its own size, and the rest have the processor's.
            attributes.replace(0, attributes.length(), attributes.indexOf(MODES[2]) >= 0 ? MODES[2] + "," : "");
        }
        addModes(request.attributes(), attributes);

        if (processor.isEmpty()) {
            throw new IllegalArgumentException("the module names no processor; give one, such as -mcpu=gfx1100");
        }
        Target target = Target.of(processor, attributes + request.attributes());
        if (!Machine.isSupported(target)) {
            throw new IllegalArgumentException(
                    "compiling for " + target.name() + " is not supported; gfx600 to gfx1201 are");
        }
        if (target.has(Feature.WAVE32) && attributes.indexOf(MODES[0]) >= 0 && attributes.indexOf(MODES[1]) >= 0) {
            throw new IllegalArgumentException("the module and the options ask for different wave sizes");
        }
        return target;
    }

    private static void addModes(String features, StringBuilder attributes) {

        for (String mode : MODES) {
            if (features.contains(mode) && attributes.indexOf(mode) < 0) {
                attributes.append(mode).append(',');
            }
        }
    }
}
