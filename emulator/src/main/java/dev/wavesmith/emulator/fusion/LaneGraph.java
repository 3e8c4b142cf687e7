package dev.wavesmith.emulator.fusion;

import dev.wavesmith.emulator.machine.Operation;
import dev.wavesmith.emulator.machine.ScalarOperand;
import dev.wavesmith.emulator.machine.Step;
import dev.wavesmith.emulator.memory.GlobalLoad;
import dev.wavesmith.emulator.memory.LdsDwords;
import dev.wavesmith.emulator.vector.HostDouble;
import dev.wavesmith.emulator.vector.HostSingle;
import dev.wavesmith.emulator.vector.LaneFunction;
import dev.wavesmith.emulator.vector.LaneOperation;
import dev.wavesmith.emulator.vector.Pass;
import dev.wavesmith.emulator.vector.Value;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What a segment computes in one lane, as a graph of terms. Temporaries and overwritten registers leave no trace in it. */
final class LaneGraph {
    /** What comes before the loop, in order: an operation to run, or else a scalar to read into {@code value}. */
    record Prelude(@Nullable Operation operation, ScalarOperand source, Term.Whole value) {}

    record Mask(Pass.Collect pass, Term.Bit bit) {}

    final List<Prelude> prelude = new ArrayList<>();
    final List<Mask> masks = new ArrayList<>();

    /** The results of all instructions, in their order. */
    final Set<Term> results = new LinkedHashSet<>();

    /** The rows whose contents it reads, by row. */
    final Map<Integer, Term.Initial> initial = new TreeMap<>();

    final List<Term.GlobalOffset> globalOffsets = new ArrayList<>();

    private final Map<Term, Term.LdsIndex> ldsIndexes = new HashMap<>();
    private boolean hasHostArithmetic;

    private final Rows rows;
    private final Map<Integer, Term> current = new HashMap<>();

    /** Only the {@code live} rows get their results. */
    LaneGraph(Segment segment, Rows rows, BitSet live) {
        this.rows = rows;
        for (Step step : segment.steps) {
            if (step.operation() instanceof LaneOperation operation) {
                operation.passes().forEach(this::add);
            } else if (step.operation() instanceof LdsDwords load) {
                add(load);
            } else if (step.operation() instanceof GlobalLoad load) {
                add(load.forOnePlace(), segment.distance(step));
            } else {
                prelude.add(new Prelude(step.operation(), ScalarOperand.constant(0), new Term.Whole(null, List.of())));
            }
        }
        live.stream().forEach(row -> read(row).homes.add(row));
    }

    private void add(LdsDwords load) {
        Term.LdsIndex index = ldsIndexes.computeIfAbsent(read(load.address), Term.LdsIndex::new);
        index.reach = Math.max(index.reach, load.reach());
        for (int i = 0; i < load.dwords(); i++) {
            write(load.register(i), new Term.LdsValue(load, index, i));
        }
    }

    private void add(GlobalLoad load, int distance) {
        Term zero = new Term.Constant(0);
        Term low = read(load.address);
        List<Term> sources;
        if (load.base == null) {
            sources = List.of(low, read(load.address + 1), zero, zero, zero, zero);
        } else {
            Term.Whole base = scalar(load.base);
            sources = List.of(low, zero, new Term.Half(base, false), new Term.Half(base, true), zero, zero);
        }
        Term.GlobalOffset offset = new Term.GlobalOffset(load, new Term.Whole(load.locate, sources), distance);
        globalOffsets.add(offset);
        results.add(offset);
        for (int i = 0; i < load.dwords(); i++) {
            write(load.destination + i, new Term.GlobalValue(offset, i));
        }
    }

    /** Whether there is a hasty way to run it, which may have to give up. */
    boolean canHurry() {
        return hasHostArithmetic || !ldsIndexes.isEmpty() || !globalOffsets.isEmpty();
    }

    private void add(Pass pass) {
        if (pass instanceof Pass.Broadcast broadcast) {
            write(broadcast.result(), scalar(broadcast.source()));
        } else if (pass instanceof Pass.Spread spread) {
            write(spread.result().row(), bit(spread.mask()));
        } else if (pass instanceof Pass.Collect collect) {
            Term.Bit bit = new Term.Bit(apply(collect.test()));
            masks.removeIf(earlier -> earlier.pass.result().equals(collect.result()));
            masks.add(new Mask(collect, bit));
            results.add(bit);
        } else {
            Pass.Compute compute = (Pass.Compute) pass;
            Term.Whole value = apply(compute);
            if (!compute.function().equals(LaneFunction.FIRST)) {
                write(compute.result(), value);
                return;
            }
            for (int i = 0; i < compute.result().rows(); i++) {
                write(compute.result().row() + i, value.sources.get(i));
            }
        }
    }

    private Term bit(ScalarOperand source) {
        for (Mask mask : masks) {
            if (!source.isConstant() && mask.pass.result().equals(source)) {
                return mask.bit;
            }
        }
        return new Term.Bit(scalar(source));
    }

    private Term.Whole scalar(ScalarOperand source) {
        Term.Whole value = new Term.Whole(null, List.of());
        prelude.add(new Prelude(null, source, value));
        return value;
    }

    private Term.Whole apply(Pass.Compute compute) {
        List<Term> sources = new ArrayList<>();
        for (Value source : compute.sources()) {
            if (source.rows() > 0) {
                sources.add(read(source.row()));
                sources.add(source.isWide() ? read(source.row() + 1) : new Term.Constant(0));
            } else {
                long bits = source.constantBits();
                sources.add(source.isConstant() ? new Term.Constant((int) bits) : new Term.LaneNumber());
                sources.add(new Term.Constant((int) (bits >>> 32)));
            }
        }
        hasHostArithmetic |= compute.function() instanceof HostSingle || compute.function() instanceof HostDouble;
        return new Term.Whole(compute.function(), sources);
    }

    private Term read(int code) {
        Term term = current.get(rows.of(code));
        return term != null ? term : initial.computeIfAbsent(rows.of(code), Term.Initial::new);
    }

    private void write(Value result, Term.Whole value) {
        for (int i = 0; i < result.rows(); i++) {
            write(result.row() + i, new Term.Half(value, i == 1));
        }
    }

    private void write(int code, Term term) {
        current.put(rows.of(code), term);
        results.add(term);
    }
}
