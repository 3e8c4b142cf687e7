package dev.wavesmith.differential;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;

/** The edges between a function's numbered blocks. The first block is the entry, and the last one returns. */
final class RandomFlow {
    private final List<List<Integer>> successors = new ArrayList<>();
    private final List<BitSet> dominators = new ArrayList<>();

    RandomFlow(SplittableRandom random, int last) {
        for (int block = 0; block < last; block++) {
            int next = random.nextInt(4) == 0 ? Math.min(last, block + 2) : block + 1;
            int other = random.nextInt(3) == 0 ? random.nextInt(block + 1) : random.nextInt(block + 1, last + 1);
            boolean jumps = other == next || (other != block + 1 && next != block + 1 && random.nextBoolean());
            successors.add(jumps ? List.of(next) : List.of(other, next));
        }
        successors.add(List.of());
        findDominators();
    }

    /** Of two, only the first may lead backward. */
    List<Integer> successors(int block) {
        return successors.get(block);
    }

    /** The blocks with lower numbers whose values this one may use. */
    List<Integer> earlierDominators(int block) {
        return dominators.get(block).get(0, block).stream().boxed().toList();
    }

    private void findDominators() {
        for (int block = 0; block < successors.size(); block++) {
            BitSet candidates = new BitSet();
            candidates.set(0, block == 0 ? 1 : successors.size());
            dominators.add(candidates);
        }
        for (int round = 0; round < successors.size(); round++) {
            for (int block = 0; block < successors.size(); block++) {
                for (int successor : successors.get(block)) {
                    dominators.get(successor).and(dominators.get(block));
                    dominators.get(successor).set(successor);
                }
            }
        }
    }
}
