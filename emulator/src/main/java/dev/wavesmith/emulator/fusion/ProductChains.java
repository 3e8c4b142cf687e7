package dev.wavesmith.emulator.fusion;

import dev.wavesmith.emulator.machine.Operation;
import dev.wavesmith.emulator.machine.Step;
import dev.wavesmith.emulator.matrix.MatrixProduct;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Role;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Sorts consecutive matrix products by their accumulators, so that each of those is read and written only once. */
final class ProductChains {
    private final Rows rows;
    private final Map<BitSet, List<MatrixProduct>> byAccumulator = new LinkedHashMap<>();
    private final BitSet accumulators = new BitSet();
    private final BitSet factors = new BitSet();

    private ProductChains(Rows rows) {
        this.rows = rows;
    }

    /** A joined step stands at the place of the first that it replaces. Products do not fault. */
    static List<Step> join(List<Step> steps, Rows rows) {
        List<Step> joined = new ArrayList<>();
        for (int next = 0; next < steps.size(); ) {
            Step first = steps.get(next);
            if (!(first.operation() instanceof MatrixProduct)) {
                joined.add(first);
                next++;
                continue;
            }
            ProductChains chains = new ProductChains(rows);
            int count = 0;
            while (next + count < steps.size() && chains.add(steps.get(next + count))) {
                count++;
            }
            boolean pays = count > chains.byAccumulator.size();
            joined.add(pays ? first.with(chains.operation()) : first);
            next += pays ? count : 1;
        }
        return joined;
    }

    /** Adds a step unless it depends on another chain, or another on it. */
    private boolean add(Step step) {
        if (!(step.operation() instanceof MatrixProduct product) || !product.canChain()) {
            return false;
        }
        Instruction instruction = Objects.requireNonNull(step.instruction());
        BitSet sums = rowsOf(instruction, Role.DST);
        BitSet sources = rowsOf(instruction, Role.SRC0);
        sources.or(rowsOf(instruction, Role.SRC1));
        List<MatrixProduct> chain = byAccumulator.get(sums);
        boolean clashes =
                chain == null ? sums.intersects(accumulators) : !chain.get(0).hasOpcodeOf(product);
        if (clashes || sources.intersects(sums) || sources.intersects(accumulators) || sums.intersects(factors)) {
            return false;
        }
        byAccumulator.computeIfAbsent(sums, unused -> new ArrayList<>()).add(product);
        accumulators.or(sums);
        factors.or(sources);
        return true;
    }

    private BitSet rowsOf(Instruction instruction, Role role) {
        BitSet set = new BitSet();
        for (int i = 0; i < instruction.dwords(role); i++) {
            set.set(rows.of(instruction.get(role) + i));
        }
        return set;
    }

    private Operation operation() {
        List<MatrixProduct[]> chains = new ArrayList<>();
        byAccumulator.values().forEach(chain -> chains.add(chain.toArray(new MatrixProduct[0])));
        return wave -> {
            for (MatrixProduct[] chain : chains) {
                MatrixProduct.executeChain(chain, wave);
            }
        };
    }
}
