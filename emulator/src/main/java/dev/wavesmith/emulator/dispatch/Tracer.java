package dev.wavesmith.emulator.dispatch;

import dev.wavesmith.codeobject.LineTable;
import dev.wavesmith.emulator.Dimensions;
import dev.wavesmith.emulator.LaunchException;
import dev.wavesmith.emulator.Statistics;
import dev.wavesmith.emulator.Trace;
import dev.wavesmith.emulator.machine.Access;
import dev.wavesmith.emulator.machine.Observer;
import dev.wavesmith.emulator.machine.Region;
import dev.wavesmith.emulator.machine.Step;
import dev.wavesmith.emulator.machine.Stretch;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Operands;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Writes a line for each instruction of one wave, with its source line, the registers that it wrote and its addresses. */
final class Tracer implements Observer {
    private static final int TEXT_COLUMNS = 64;

    private final Trace request;
    private final Image image;
    private final long workgroup;
    private final int workItem;
    private final Map<Long, Optional<LineTable.Line>> sourceLines = new HashMap<>();
    private final StringBuilder accesses = new StringBuilder();
    private long execBefore;
    private long steps;
    private String shownLine = "";

    Tracer(Dispatch dispatch, Trace request) {
        Dimensions item = request.workItem();
        Dimensions local = dispatch.grid.local();
        for (int axis = 0; axis < 3; axis++) {
            if (item.get(axis) < 0 || item.get(axis) >= dispatch.grid.global().get(axis)) {
                throw new LaunchException(
                        "there is no work-item " + item + " to trace in a grid of " + dispatch.grid.global());
            }
        }
        Dimensions group = item.dividedBy(local);
        this.request = request;
        this.image = dispatch.image;
        this.workgroup = dispatch.grid.index(group);
        this.workItem = (int) dispatch.grid.sizeOf(group).index(item.modulo(local));
    }

    private boolean follows(Wave wave) {
        return wave.group.index == workgroup && wave.index == workItem / wave.lanes;
    }

    @Override
    public boolean skipsSteps(Wave wave, Stretch stretch) {
        return !follows(wave);
    }

    @Override
    public void beforeStep(Wave wave) {
        execBefore = wave.exec();
        accesses.setLength(0);
    }

    @Override
    public void accessing(Wave wave, Access access, Region region, int[] offsets, long lanes) {
        if (!follows(wave)) {
            return;
        }
        boolean isScalar = wave.step().category() == Statistics.Category.SCALAR_MEMORY.ordinal();
        long shown = isScalar ? lanes : shownLanes(wave);
        if ((shown & lanes) == 0) {
            return;
        }
        String space = switch (region.space) {
            case GLOBAL -> region.name;
            case LDS -> "LDS";
            case SCRATCH -> "scratch";
        };
        String places = join(shown, lanes, lane -> {
            long offset = switch (region.space) {
                case GLOBAL -> region.wholeOffset(offsets[lane]);
                case LDS -> offsets[lane];
                case SCRATCH -> offsets[lane] - (long) lane * wave.group.privateSize;
            };
            return "0x" + Long.toHexString(offset);
        });
        accesses.append(" [" + (access.writes() ? "to " : "from ") + space + " at " + places + "]");
    }

    @Override
    public void afterStep(Wave wave) {
        if (!follows(wave)) {
            return;
        }
        steps++;
        Step step = wave.step();
        long address = step.address() - image.region.base;
        LineTable.Line source = sourceLines
                .computeIfAbsent(
                        address,
                        unused -> Optional.ofNullable(image.lineAt(step.address()))
                                .or(() ->
                                        Optional.ofNullable(request.otherLines().at(address))))
                .orElse(null);
        if (!request.ranges().stream().allMatch(range -> holds(range, address, source))) {
            shownLine = "";
            return;
        }
        if (source != null && !shownLine.equals(source.file() + ":" + source.number())) {
            shownLine = source.file() + ":" + source.number();
            request.lines()
                    .accept(("; " + shownLine + ": " + request.sourceText().apply(source)).strip());
        }
        String line = hex(address, 6) + "  " + step.text();
        String results = results(wave) + accesses;
        request.lines()
                .accept(
                        results.isEmpty()
                                ? line
                                : line + " ".repeat(Math.max(1, TEXT_COLUMNS - line.length())) + ";" + results);
    }

    private boolean holds(Trace.Range range, long address, LineTable.@Nullable Line source) {
        long value = switch (range.scale()) {
            case STEPS -> steps;
            case LINES -> source == null ? -1 : source.number();
            case ADDRESSES -> address;
        };
        return value >= range.first() && value <= range.last();
    }

    private String results(Wave wave) {
        Instruction instruction = Objects.requireNonNull(wave.step().instruction());
        StringBuilder text = new StringBuilder();
        for (int entry : wave.step().registers()) {
            if ((entry & Step.WRITTEN) == 0) {
                continue;
            }
            int code = entry & Step.CODE_MASK;
            long shown = Operands.isVector(code) ? shownLanes(wave) : 1;
            long active = Operands.isVector(code) ? execBefore & shown : 1;
            int digits = code == Operands.SCC ? 1 : 8;
            text.append(' ').append(Step.registerName(code)).append('=');
            text.append(join(
                    shown, active, lane -> hex(Integer.toUnsignedLong(TracedValues.read(wave, code, lane)), digits)));
            if (active != 0 && !TracedValues.of(instruction, wave, code, 0).isEmpty()) {
                text.append(" (" + join(shown, active, lane -> TracedValues.of(instruction, wave, code, lane)) + ")");
            }
        }
        return text.toString();
    }

    private long shownLanes(Wave wave) {
        return request.wholeWave() ? wave.allLanes : 1L << workItem % wave.lanes;
    }

    /** An inactive lane shows as a dash. */
    private static String join(long shown, long active, IntFunction<String> value) {
        StringJoiner text = new StringJoiner(",");
        for (long rest = shown; rest != 0; rest &= rest - 1) {
            int lane = Long.numberOfTrailingZeros(rest);
            text.add((active >>> lane & 1) != 0 ? value.apply(lane) : "-");
        }
        return text.toString();
    }

    private static String hex(long value, int digits) {
        String text = Long.toHexString(value);
        return "0".repeat(Math.max(0, digits - text.length())) + text;
    }
}
