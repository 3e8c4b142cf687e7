package dev.wavesmith.analysis.hazards;

import dev.wavesmith.analysis.code.Code;
import dev.wavesmith.analysis.code.Mends;
import dev.wavesmith.analysis.modes.BankSwitches;
import dev.wavesmith.analysis.waits.CopySources;
import dev.wavesmith.analysis.waits.TensorLimit;
import dev.wavesmith.analysis.waits.Translations;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Target;
import java.util.ArrayList;
import java.util.List;

/** The hazard passes of one processor. Those that count wait states come last, as every other mend gives some. */
public final class Hazards {
    private final List<Runnable> passes = new ArrayList<>();

    public Hazards(Code code, Mends mends) {
        Target target = code.target();
        Generation generation = target.generation();
        boolean switchesBanks = target.has(Feature.VGPR_BANKS) && !code.linting();
        if (generation.isBefore(Generation.GFX10)) {
            passes.add(new StaleVccz(code, mends));
        } else {
            passes.add(new PipelineHazards(code, mends));
        }
        if (target.has(Feature.GFX10_1_HAZARDS)) {
            passes.add(new Rdna1Hazards(code, mends));
        }
        if (generation == Generation.GFX12 || (generation == Generation.GFX11 && target.waveSize() == 64)) {
            passes.add(new SgprHazards(code, mends));
        }
        if (target.has(Feature.VOPD_PARITY_HAZARD)) {
            passes.add(new DualHazards(code, mends));
        }
        if (target.has(Feature.EXPORT_PRIORITY_BUG)) {
            passes.add(new ExportPriority(code, mends));
        }
        if (target.has(Feature.CO_EXECUTION)) {
            passes.add(new CoExecution(code, mends));
            passes.add(new StateHazards(code, mends));
            passes.add(new MatrixReuse(code, mends));
            if (code.linting()) {
                passes.add(new ExpertMode(code, mends));
                passes.add(new CopySources(code, mends));
            }
        }
        if (target.has(Feature.TENSOR_LIMIT_BUG)) {
            passes.add(new TensorLimit(code, mends));
        }
        // A switch of banks waits for translations by itself.
        if (switchesBanks) {
            passes.add(new BankSwitches(code, mends));
        }
        if (target.has(Feature.REPLAY_MODE)) {
            passes.add(new Translations(code, mends));
        }
        passes.add(new WaitStates(code, mends));
    }

    public void run() {
        for (Runnable pass : passes) {
            pass.run();
        }
    }
}
