package dev.wavesmith.compiler.pipeline;

import dev.wavesmith.codeobject.Platform;
import dev.wavesmith.compiler.CompileOptions;
import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.compiler.target.Restrictions;
import dev.wavesmith.compiler.target.StatedFeatures;
import dev.wavesmith.compiler.target.UnsupportedException;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Target;
import java.util.HashMap;
import java.util.Map;

/** The machine that each function is compiled for: the module's, with the function's own wave size and restrictions. */
final class Machines {

    private final Target target;
    private final Platform platform;
    private final CompileOptions options;
    private final Map<String, Machine> byFeatures = new HashMap<>();

    Machines(Target target, Platform platform, CompileOptions options) {
        this.target = target;
        this.platform = platform;
        this.options = options;
    }

    /** For a function that states nothing itself. */
    Machine common() {
        return of("");
    }

    Machine of(IrFunction function) {
        try {
            return of(StatedFeatures.listOf(function));
        } catch (UnsupportedException refusal) {
            throw function.module().source().error(function.offset(), String.valueOf(refusal.getMessage()));
        }
    }

    /** As in llc, {@code -mattr} has the last word. */
    private synchronized Machine of(String list) {
        Machine machine = byFeatures.get(list);
        if (machine == null) {
            StatedFeatures features =
                    StatedFeatures.parse(list + "," + options.target().attributes());
            int other = target.waveSize() == 32 ? 64 : 32;
            boolean switches =
                    target.has(Feature.WAVE32) && features.enables(other == 32 ? "wavefrontsize32" : "wavefrontsize64");
            Restrictions restrictions = Restrictions.of(features, target);
            Machine common = byFeatures.get("");
            machine = common != null
                            && !switches
                            && restrictions == Restrictions.NONE
                            && common.restrictions() == restrictions
                    ? common
                    : new Machine(
                            switches ? target.with("+wavefrontsize" + other) : target,
                            platform,
                            restrictions,
                            options.scalarizesGlobalLoads(),
                            options.includeDirectory());
            byFeatures.put(list, machine);
        }
        return machine;
    }
}
