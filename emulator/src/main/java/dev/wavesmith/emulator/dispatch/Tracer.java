package dev.wavesmith.emulator.dispatch;

import dev.wavesmith.emulator.Dimensions;
import dev.wavesmith.emulator.Launch;
import dev.wavesmith.emulator.LaunchException;
import dev.wavesmith.emulator.machine.Observer;
import dev.wavesmith.emulator.machine.Step;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.isa.Operands;

/** Writes a line for each instruction of one wave, with the registers that it wrote. */
final class Tracer implements Observer {
    private static final int TEXT_COLUMNS = 64;

    private final Launch.Trace request;
    private final long imageBase;
    private final long workgroup;
    private final int workItem;
    private long execBefore;

    Tracer(Dispatch dispatch, Launch.Trace request) {
        Dimensions item = request.workItem();
        Dimensions local = dispatch.grid.local();
        for (int axis = 0; axis < 3; axis++) {
            if (item.get(axis) < 0 || item.get(axis) >= dispatch.grid.global().get(axis)) {
                throw new LaunchException(
                        "there is no work-item " + item + " to trace in a grid of " + dispatch.grid.global());
            }
        }
        Dimensions group = new Dimensions(item.x() / local.x(), item.y() / local.y(), item.z() / local.z());
        Dimensions within = new Dimensions(item.x() % local.x(), item.y() % local.y(), item.z() % local.z());
        this.request = request;
        this.imageBase = dispatch.image.region.base;
        this.workgroup = index(group, dispatch.grid.workgroups());
        this.workItem = (int) index(within, dispatch.grid.sizeOf(group));
    }

    private static long index(Dimensions position, Dimensions size) {
        return position.x() + size.x() * (position.y() + size.y() * position.z());
    }

    @Override
    public void beforeStep(Wave wave) {
        execBefore = wave.exec();
    }

    @Override
    public void afterStep(Wave wave) {
        if (wave.group.index != workgroup || wave.index != workItem / wave.lanes) {
            return;
        }
        Step step = wave.step();
        StringBuilder line = new StringBuilder(hex(step.address() - imageBase, 6))
                .append("  ")
                .append(step.text());
        StringBuilder results = new StringBuilder();
        for (int entry : step.registers()) {
            int code = entry & Step.CODE_MASK;
            if ((entry & Step.WRITTEN) != 0) {
                results.append(' ').append(Step.registerName(code)).append('=');
                appendValue(results, wave, code);
            }
        }
        if (!results.isEmpty()) {
            line.append(" ".repeat(Math.max(1, TEXT_COLUMNS - line.length())))
                    .append(';')
                    .append(results);
        }
        request.lines().accept(line.toString());
    }

    /** An inactive lane shows as a dash. */
    private void appendValue(StringBuilder text, Wave wave, int code) {
        if (!Operands.isVector(code)) {
            text.append(hex(Integer.toUnsignedLong(wave.scalar[code]), code == Operands.SCC ? 1 : 8));
            return;
        }
        int first = request.wholeWave() ? 0 : workItem % wave.lanes;
        int end = request.wholeWave() ? wave.lanes : first + 1;
        for (int lane = first; lane < end; lane++) {
            text.append(lane == first ? "" : ",");
            text.append((execBefore >>> lane & 1) != 0 ? hex(Integer.toUnsignedLong(wave.vector[code][lane]), 8) : "-");
        }
    }

    private static String hex(long value, int digits) {
        String text = Long.toHexString(value);
        return "0".repeat(Math.max(0, digits - text.length())) + text;
    }
}
