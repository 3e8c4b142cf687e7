package dev.wavesmith.compiler.pipeline;

import dev.wavesmith.base.Diagnostic;
import dev.wavesmith.base.EditDistance;
import dev.wavesmith.compiler.CompileOptions;
import dev.wavesmith.compiler.target.NamedFeature;
import dev.wavesmith.compiler.target.StatedFeatures;
import dev.wavesmith.compiler.target.Tables;
import dev.wavesmith.ir.Attribute;
import dev.wavesmith.ir.Attributes;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrModule;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Target;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Checks the features and attributes that the options and the functions state, so that none is dropped in silence. */
public final class StatedSettings {
    private static final Map<String, String> VERDICTS = readVerdicts();
    private static final Set<String> NOTHING = Set.of("0", "false", "skip");
    private static final int MOST_TYPING_ERRORS = 2;

    private final IrModule module;
    private final Target target;
    private final CompileOptions options;
    private final Set<String> warned = new HashSet<>();

    private StatedSettings(IrModule module, Target target, CompileOptions options) {
        this.module = module;
        this.target = target;
        this.options = options;
    }

    private static Map<String, String> readVerdicts() {
        Map<String, String> verdicts = new HashMap<>(512);
        for (List<String> row : Tables.rows("target/attributes.txt")) {
            for (String name : row.subList(1, row.size())) {
                verdicts.put(name, row.get(0));
            }
        }
        return verdicts;
    }

    /** Whether the table of function attributes has a verdict on this one. */
    public static boolean knowsAttribute(String name) {
        return VERDICTS.containsKey(name);
    }

    /** Warns of unknown names, and throws {@link InputException} for what cannot be honoured. */
    public static void check(IrModule module, Target target, CompileOptions options) {
        StatedSettings settings = new StatedSettings(module, target, options);
        settings.checkFeatures(options.target().attributes(), -1);
        Set<String> lists = new HashSet<>();
        Attributes checked = Attributes.NONE;
        for (IrFunction function : module.functions()) {
            if (!function.isDeclaration() && function.attributes() != checked) {
                checked = function.attributes();
                settings.checkAttributes(checked, function.offset());
                settings.warnOfUnknown(checked, function.offset());
                if (lists.add(StatedFeatures.listOf(function))) {
                    settings.checkFeatures(StatedFeatures.listOf(function), function.offset());
                }
            }
        }
    }

    /** For the calls that are left once the optimiser and the inliner are done. */
    static void checkCalls(IrModule module, Target target, CompileOptions options) {
        StatedSettings settings = new StatedSettings(module, target, options);
        for (IrFunction function : module.functions()) {
            for (IrInstruction call : function.callsLastFirst()) {
                settings.checkAttributes(call.attributeList().function(), call.offset());
                IrFunction callee = call.calledFunction();
                if (callee != null && callee.intrinsic() == null) {
                    settings.checkCallee(callee, call.offset());
                }
            }
        }
    }

    private void checkCallee(IrFunction callee, int offset) {
        checkAttributes(callee.attributes(), offset);
        String error = callee.attributes().value("dontcall-error");
        if (error != null) {
            throw module.source()
                    .error(offset, "call to @" + callee.name() + ", which is marked dontcall-error: " + error);
        }
        String warning = callee.attributes().value("dontcall-warn");
        if (warning != null) {
            warn(offset, "call to @" + callee.name() + ", which is marked dontcall-warn: " + warning);
        }
    }

    private void checkAttributes(Attributes attributes, int offset) {
        for (int i = 0; i < attributes.size(); i++) {
            Attribute attribute = attributes.get(i);
            String verdict = VERDICTS.get(attribute.name());
            if ("refused".equals(verdict) && !NOTHING.contains(attribute.value())) {
                throw module.source().error(offset, "the attribute " + attribute.name() + " is not supported");
            }
        }
    }

    private void warnOfUnknown(Attributes attributes, int offset) {
        for (int i = 0; i < attributes.size(); i++) {
            String name = attributes.get(i).name();
            if (!knowsAttribute(name) && name.startsWith("amdgpu-")) {
                warn(offset, "ignoring the unknown attribute '" + name + "'" + suggestion(name, VERDICTS.keySet()));
            }
        }
    }

    private void checkFeatures(String list, int offset) {
        StatedFeatures features = StatedFeatures.parse(list);
        for (Map.Entry<String, Boolean> setting : features.settings().entrySet()) {
            String name = setting.getKey();
            NamedFeature feature = NamedFeature.find(name);
            if (feature == null) {
                warn(offset, "ignoring the unknown feature '" + name + "'" + suggestion(name, NamedFeature.names()));
            } else if (feature.verdict() == NamedFeature.Verdict.CALLS
                    && feature.isIn(target) != setting.getValue()
                    && meetsOtherCode()) {
                throw module.source()
                        .error(
                                offset,
                                "the feature " + (setting.getValue() ? "+" : "-") + name
                                        + ", which changes the calling convention, is not supported with functions that are external");
            }
        }
        if (features.enables("xnack") && !target.has(Feature.XNACK)) {
            warn(offset, "ignoring +xnack, which " + target.name() + " does not have");
        }
        if (features.enables("sramecc") && !target.has(Feature.SRAMECC)) {
            warn(offset, "ignoring +sramecc, which " + target.name() + " does not have");
        }
    }

    private boolean meetsOtherCode() {
        return module.functions().stream()
                .anyMatch(function -> function.intrinsic() == null
                        && !function.convention().isEntryPoint()
                        && !function.linkage().isLocal());
    }

    private static String suggestion(String name, Collection<String> known) {
        return known.stream()
                .filter(other -> EditDistance.between(name, other, MOST_TYPING_ERRORS) <= MOST_TYPING_ERRORS)
                .sorted()
                .min(Comparator.comparingInt(other -> EditDistance.between(name, other, MOST_TYPING_ERRORS)))
                .map(other -> "; did you mean '" + other + "'?")
                .orElse("");
    }

    private void warn(int offset, String message) {
        if (warned.add(message)) {
            options.warnings().accept(module.source().diagnostic(Diagnostic.Severity.WARNING, offset, message));
        }
    }
}
