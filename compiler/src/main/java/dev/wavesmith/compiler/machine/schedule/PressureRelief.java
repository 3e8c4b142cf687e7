package dev.wavesmith.compiler.machine.schedule;

import dev.wavesmith.compiler.graph.SchedulingHint;
import dev.wavesmith.compiler.machine.Bank;
import dev.wavesmith.compiler.machine.MachineBlock;
import dev.wavesmith.compiler.machine.MachineInstruction;
import dev.wavesmith.compiler.machine.Pressure;
import dev.wavesmith.compiler.machine.Procedure;
import dev.wavesmith.compiler.machine.schedule.Sweep.Style;
import java.util.ArrayList;
import java.util.List;

/**
 * The first half of scheduling. It leaves each block in an order that needs few registers, whatever that does to
 * latencies, and puts the groups that the program asks for in place.
 */
public final class PressureRelief {
    /** With this few VGPRs every processor holds all its waves. */
    private static final int HARMLESS = 16;
    /** An order that is far from the program's must save this many. */
    private static final int LEAST_GAIN = 4;

    private static final int MOST_NODES = 1 << 20;

    private final Pressure pressure;
    private final RegionBuilder regions;
    private final RegisterTargets targets;

    private PressureRelief(Procedure procedure, Pressure pressure, RegisterTargets targets) {
        this.pressure = pressure;
        this.targets = targets;
        regions = new RegionBuilder(procedure, pressure);
    }

    public static void run(Procedure procedure, Pressure pressure, RegisterTargets targets) {
        PressureRelief relief = new PressureRelief(procedure, pressure, targets);
        for (MachineBlock block : procedure.blocks) {
            boolean hasGroups =
                    procedure.hasSchedulingHints && block.code.stream().anyMatch(PressureRelief::isGroup);
            if (hasGroups) {
                relief.reorder(block);
                block.code.removeIf(PressureRelief::isGroup);
            }
            if (hasGroups || pressure.peak(block, Bank.VECTOR) > HARMLESS && block.code.size() > 2) {
                relief.reorder(block);
                pressure.measure(block);
            }
        }
    }

    private static boolean isGroup(MachineInstruction instruction) {
        return instruction.hint != null && instruction.hint.kind() == SchedulingHint.Kind.GROUP;
    }

    private void reorder(MachineBlock block) {
        pressure.measure(block);
        List<MachineInstruction> code = block.code;
        block.code = new ArrayList<>(code.size());
        for (int start = 0; start < code.size(); ) {
            Region region = regions.build(code, start, MOST_NODES);
            start = region.end();
            for (int node :
                    region.size == 1 ? region.presentOrder() : Pipelines.arrange(region, leanestOrder(region))) {
                region.append(node, block.code);
            }
        }
    }

    private int[] leanestOrder(Region region) {
        int[] present = region.presentOrder();
        Sweep sweep = new Sweep(region);
        int[] best = tightened(sweep, present);
        int peak = region.lives.peak(best, Bank.VECTOR);
        int atBorders = Math.max(
                pressure.liveBefore(region.starts[0], Bank.VECTOR.ordinal()),
                pressure.liveBefore(region.starts[region.size], Bank.VECTOR.ordinal()));
        int goodEnough = Math.max(atBorders + 2 * LEAST_GAIN, targets.forMostWaves() / 2);
        for (Style style : new Style[] {Style.CHEAPEST, Style.DEPTH_FIRST}) {
            if (peak <= goodEnough) {
                break;
            }
            int[] order = tightened(sweep, sweep.run(present, style));
            int itsPeak = region.lives.peak(order, Bank.VECTOR);
            if (itsPeak <= peak - LEAST_GAIN
                    && region.lives.peak(order, Bank.SCALAR)
                            <= Math.max(targets.sgprs(), region.lives.peak(best, Bank.SCALAR))) {
                best = order;
                peak = itsPeak;
            }
        }
        return best;
    }

    private static int[] tightened(Sweep sweep, int[] order) {
        return sweep.run(sweep.run(order, Style.RISE), Style.SINK);
    }
}
