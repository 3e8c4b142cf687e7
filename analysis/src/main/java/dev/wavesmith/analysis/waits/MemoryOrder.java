package dev.wavesmith.analysis.waits;

import dev.wavesmith.analysis.Reach;
import dev.wavesmith.analysis.Rule;
import dev.wavesmith.analysis.code.Code;
import dev.wavesmith.analysis.code.Evidence;
import dev.wavesmith.analysis.code.Facts;
import dev.wavesmith.isa.Encoding;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the order of accesses that go through different units to the same memory: loads straight into LDS against other
 * accesses of LDS, and scalar loads against stores. Accesses that touch the same place share a slot of the scoreboard.
 */
final class MemoryOrder {
    private static final int SLOTS_OF_A_KIND = 24;

    /** A slot that is shared by more places than this is taken to overlap everything. */
    private static final int MOST_PLACES = 16;

    /** The function's first load into LDS. While that is outstanding, none has arrived. */
    private static final int FIRST_LOAD = Scoreboard.MEMORY;

    private record Place(@Nullable Reach reach, LdsRanges.Range range) {
        boolean mayOverlap(Place other) {
            return range.overlaps(other.range)
                    && (reach == null || other.reach == null || reach.mayOverlap(other.reach));
        }
    }

    /** The slots of one kind of access. */
    private final class Slots {
        final int first;
        final Map<Place, Integer> numbers = new HashMap<>();
        final List<List<Place>> places = new ArrayList<>();

        Slots(int kind) {
            first = FIRST_LOAD + 1 + kind * SLOTS_OF_A_KIND;
        }

        void clear() {
            numbers.clear();
            places.clear();
        }

        void occupy(int index, Queue queue) {
            Place place = placeOf(index);
            Integer number = numbers.get(place);
            if (number == null) {
                number = numbers.size() % SLOTS_OF_A_KIND;
                numbers.put(place, number);
                if (number == places.size()) {
                    places.add(new ArrayList<>());
                }
                places.get(number).add(place);
            }
            board.occupy(first + number, queue, index);
        }

        void needAll(Rule rule) {
            for (int number = 0; number < places.size(); number++) {
                needs.slot(first + number, Needs.EVERY_QUEUE, rule);
            }
        }

        /** A slot that several places share is left out, as it is not known which is outstanding. */
        void needWhere(Predicate<LdsRanges.Range> conflicts, Rule rule) {
            for (int number = 0; number < places.size(); number++) {
                if (places.get(number).size() == 1
                        && conflicts.test(places.get(number).get(0).range())) {
                    needs.slot(first + number, Needs.EVERY_QUEUE, rule);
                }
            }
        }

        void needOverlapping(int index, Rule rule) {
            Place place = null;
            for (int number = 0; number < places.size(); number++) {
                if (board.pending(first + number) != 0) {
                    place = place == null ? placeOf(index) : place;
                    if (mayOverlap(places.get(number), place)) {
                        needs.slot(first + number, Needs.EVERY_QUEUE, rule);
                    }
                }
            }
        }
    }

    private final Code code;
    private final Scoreboard board;
    private final Needs needs;
    private final Slots loadsToLds = new Slots(0);
    private final Slots ldsAccesses = new Slots(1);
    private final Slots scalarLoads = new Slots(2);
    private Map<Instruction, LdsRanges.Range> ranges = Map.of();
    private int firstLoad;
    private boolean hasOtherWriters;

    MemoryOrder(Code code, Scoreboard board, Needs needs) {
        this.code = code;
        this.board = board;
        this.needs = needs;
    }

    void prepare() {
        loadsToLds.clear();
        ldsAccesses.clear();
        scalarLoads.clear();
        ranges = Map.of();
        if (code.contains(Facts.TO_LDS)) {
            ranges = LdsRanges.find(code);
            hasOtherWriters = code.isCallable() || code.contains(Facts.CALL);
            for (int index = code.size() - 1; index >= 0; index--) {
                firstLoad = code.is(index, Facts.TO_LDS) ? index : firstLoad;
                hasOtherWriters |= touchesLds(index) && !code.is(index, Facts.LOAD);
            }
        }
    }

    private static boolean mayOverlap(List<Place> places, Place other) {
        for (int i = 0; i < places.size(); i++) {
            if (i == MOST_PLACES || places.get(i).mayOverlap(other)) {
                return true;
            }
        }
        return false;
    }

    private Place placeOf(int index) {
        Instruction instruction = code.instruction(index);
        return new Place(
                code.function().knowledge().reach(instruction), ranges.getOrDefault(instruction, LdsRanges.ALL));
    }

    private boolean touchesLds(int index) {
        return code.is(index, Facts.DS | Facts.LDS_DIRECT | Facts.FLAT)
                && !code.is(index, Facts.SHUFFLE | Facts.AVOIDS_LDS | Facts.COPY | Facts.PREFETCH)
                && code.instruction(index).get(Modifier.GDS) == 0;
    }

    /** Notes an instruction that has just entered a queue. */
    void issue(int index, Queue queue) {
        if (code.is(index, Facts.TO_LDS)) {
            loadsToLds.occupy(index, queue);
            if (index == firstLoad && code.linting() && board.pending(FIRST_LOAD) == 0) {
                board.occupy(FIRST_LOAD, queue, index);
            }
        } else if (code.is(index, Facts.SMEM)) {
            if (code.function().knowledge().reach(code.instruction(index)) != null) {
                scalarLoads.occupy(index, queue);
            }
        } else if (code.contains(Facts.TO_LDS) && touchesLds(index)) {
            ldsAccesses.occupy(index, queue);
        }
    }

    /** Needs what must not be overtaken by an instruction. */
    void needBefore(int index) {
        if (touchesLds(index) && code.linting()) {
            checkRead(index);
        } else if (touchesLds(index)) {
            loadsToLds.needOverlapping(index, Rule.LDS_LOAD);
        }
        if (code.isAll(index, Facts.COPY | Facts.STORE) && !code.linting()) {
            // A copy out of LDS goes through another unit than the stores that filled it.
            needs.slot(Scoreboard.ANY_LOAD, Queue.LDS.bit, Rule.LOAD_OVER_LDS);
        }
        if (code.is(index, Facts.TO_LDS) && code.linting()) {
            LdsRanges.Range loaded = placeOf(index).range();
            ldsAccesses.needWhere(loaded::isFilledOver, Rule.LOAD_OVER_LDS);
        } else if (code.is(index, Facts.TO_LDS)) {
            ldsAccesses.needOverlapping(index, Rule.LOAD_OVER_LDS);
        } else if (code.is(index, Facts.STORE | Facts.ATOMIC)
                && code.is(index, Facts.VMEM)
                && code.instruction(index).opcode().encoding() != Encoding.SCRATCH) {
            scalarLoads.needOverlapping(index, Rule.STORE_OVER_LOAD);
        } else if (code.is(index, Facts.BARRIER)) {
            needScalarLoads();
        }
    }

    void needLoadsToLds() {
        loadsToLds.needAll(Rule.LDS_LOAD);
    }

    void needScalarLoads() {
        scalarLoads.needAll(Rule.STORE_OVER_LOAD);
    }

    /** Without the compiler's knowledge, a read is taken to mean an earlier load unless the code shows otherwise. */
    private void checkRead(int index) {
        if (!code.is(index, Facts.LOAD | Facts.ATOMIC | Facts.LDS_DIRECT)) {
            return;
        }
        boolean noneHasArrived = board.pending(FIRST_LOAD) != 0;
        boolean hasNoOtherSource = !hasOtherWriters && code.is(index, Facts.DS);
        if (noneHasArrived && (hasNoOtherSource || code.heeds(Evidence.UNDECIDED))) {
            loadsToLds.needOverlapping(index, Rule.LDS_LOAD);
        }
        LdsRanges.Range read = ranges.getOrDefault(code.instruction(index), LdsRanges.ALL);
        loadsToLds.needWhere(loaded -> loaded.isFilledOver(read), Rule.LDS_LOAD);
    }
}
