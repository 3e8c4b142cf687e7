package dev.wavesmith.emulator.check;

import dev.wavesmith.emulator.Finding;
import dev.wavesmith.emulator.check.Caches.Scope;
import dev.wavesmith.emulator.machine.Access;
import org.jspecify.annotations.Nullable;

/** Judges two accesses to the same global bytes, of which at least one writes, by the AMDGPU memory model. */
final class Visibility {
    /** {@code text} follows the words for the later access. */
    record Verdict(Finding.Kind kind, String text) {}

    // How much is known of an event.
    private static final int UNORDERED = 0;
    private static final int ISSUED = 1;
    private static final int FINISHED = 2;
    private static final int WRITTEN_BACK = 3;

    private final Checks checks;
    private final Caches caches;
    private final Ordering ordering;

    /** The waves of a workgroup mostly ask about the same few histories. */
    private final Search[] searches = new Search[4];

    private int oldestSearch;
    private boolean metLostHistory;

    Visibility(Checks checks, Ordering ordering) {
        this.checks = checks;
        this.caches = checks.caches;
        this.ordering = ordering;
    }

    /**
     * Null if all is well.
     *
     * @param isFlag whether some access has shown that the word is used atomically
     */
    @Nullable
    Verdict judge(Event earlier, Ordering.Party party, StepFacts facts, Access access, boolean isFlag) {
        boolean isOwn = earlier.actor.equals(party.actor);
        Scope distance = isOwn ? Scope.UNIT : distance(earlier.actor.group(), party.actor.group());
        InFlight copy = earlier.copy;
        if (isOwn && copy != null && !copy.precedesInMemory(facts.copies) && !copy.hasFinishedFor(party)) {
            return new Verdict(
                    Finding.Kind.MISSING_WAIT,
                    (earlier.access.writes() && access.reads() ? "may not see" : "can overtake") + " its own wave's "
                            + copy.queue.noun + ": it was not waited for (" + copy.queue.wait + ")");
        }
        boolean readsWrite = earlier.access.writes() && access.reads();
        boolean crossesUnits = readsWrite
                && (facts.isScalar ? !earlier.facts.isScalar : facts.copies == InFlight.Queue.TENSOR && copy == null);
        if (isOwn && !crossesUnits) {
            return null;
        }
        boolean reachEachOther = earlier.facts.reach.covers(distance) && facts.reach.covers(distance);
        if (!isOwn && reachEachOther && earlier.facts.isMarked && facts.isMarked) {
            return null;
        }
        metLostHistory = false;
        Verdict verdict = unseen(earlier, party, facts, readsWrite, crossesUnits, distance);
        if (verdict == null || isOwn) {
            return verdict;
        }
        if (mayBeAtomic(earlier.facts, earlier.access, facts, access, distance, isFlag)
                && mayBeAtomic(facts, access, earlier.facts, earlier.access, distance, isFlag)) {
            return reachEachOther ? null : tooNarrow(earlier, facts, access, distance);
        }
        if (metLostHistory) {
            checks.giveUp("global races were not checked in full: there are too many atomics to keep their order");
            return null;
        }
        boolean lacksBits = verdict.kind == Finding.Kind.GLOBAL_RACE
                && !caches.hidesAtomicStores(distance)
                && (earlier.access.writes() && !earlier.facts.isMarked
                        ? facts.isMarked && access.reads()
                        : !facts.isMarked && access.writes() && earlier.facts.isMarked && earlier.access.reads());
        return lacksBits
                ? new Verdict(verdict.kind, verdict.text + "; an atomic store would have " + caches.bits(distance))
                : verdict;
    }

    /** A cluster has the scope that a workgroup on two units has elsewhere. */
    private Scope distance(long group, long other) {
        int volume = checks.subject.clusterVolume();
        return group == other
                ? caches.within
                : volume > 1 && group / volume == other / volume ? Scope.WORKGROUP : caches.across;
    }

    private boolean mayBeAtomic(
            StepFacts facts, Access access, StepFacts other, Access others, Scope distance, boolean isFlag) {
        if (facts.isMarked || !access.writes()) {
            return facts.isMarked || facts.polls();
        }
        boolean isWatched = others.kind() == Access.Kind.RETURNING_ATOMIC
                || (!others.writes() && (other.isMarked || other.polls()));
        return caches.hidesAtomicStores(distance) && (isWatched || isFlag);
    }

    private Verdict tooNarrow(Event earlier, StepFacts facts, Access access, Scope distance) {
        boolean isEarlier = facts.reach.covers(distance);
        Access narrow = isEarlier ? earlier.access : access;
        String bits = narrow.isAtomic() && caches.bits(distance).startsWith("sc0") ? "sc1" : caches.bits(distance);
        return new Verdict(
                Finding.Kind.STALE_READ,
                "is not coherent with " + described(earlier, distance) + ": " + (isEarlier ? "that " : "this ")
                        + noun(narrow) + " lacks " + bits);
    }

    private @Nullable Verdict unseen(
            Event earlier,
            Ordering.Party party,
            StepFacts facts,
            boolean readsWrite,
            boolean crossesUnits,
            Scope distance) {
        if (!crossesUnits && earlier.copy == null && earlier.time <= party.settled.getOrDefault(earlier.actor, 0)) {
            return null;
        }
        // ScalarLoadCheck looks after scalar loads that are not waited for.
        int needed = earlier.access.writes() && caches.holdsBack(earlier.facts, distance)
                ? WRITTEN_BACK
                : earlier.facts.isScalar
                                || (distance == Scope.UNIT
                                        && caches.keepsWavesInOrder()
                                        && !crossesUnits
                                        && earlier.copy == null)
                        ? ISSUED
                        : FINISHED;
        int stale = readsWrite ? caches.mayBeStale(facts, distance) : 0;
        int missing = 0;
        for (int rest = stale; rest != 0; rest &= rest - 1) {
            int cache = Integer.lowestOneBit(rest);
            missing |= level(party.outlook.atInvalidation(cache), party, earlier, needed) < needed ? cache : 0;
        }
        if (stale != 0 && missing == 0) {
            settle(earlier, party, facts, distance);
            return null;
        }
        Knowledge past = crossesUnits ? party.past() : party.outlook.ordered();
        int known = level(past, party, earlier, needed);
        if (known >= needed && missing == 0) {
            return null;
        }
        String other = earlier.actor.equals(party.actor)
                ? "its own wave's " + noun(earlier.access)
                : described(earlier, distance);
        String risk = (readsWrite ? "may not see " : "can overtake ") + other + ": ";
        if (known == UNORDERED) {
            return level(past.with(ordering.unlearnt(party)), party, earlier, ISSUED) == UNORDERED
                    ? new Verdict(Finding.Kind.GLOBAL_RACE, "races with " + other)
                    : new Verdict(
                            Finding.Kind.MISSING_WAIT,
                            risk + "the read of the flag that orders them was not waited for (" + caches.waitFor(false)
                                    + ")");
        }
        if (known == ISSUED && needed > ISSUED) {
            return new Verdict(
                    Finding.Kind.MISSING_WAIT,
                    risk + "it was not waited for ("
                            + (earlier.copy != null
                                    ? earlier.copy.queue.wait
                                    : caches.waitFor(earlier.facts.joinsStores))
                            + ")" + (earlier.actor.equals(party.actor) ? "" : " before its wave's release"));
        }
        if (known < needed) {
            return new Verdict(
                    Finding.Kind.STALE_READ,
                    risk + "no " + caches.writeBack() + " was issued and waited for between it and the release");
        }
        return new Verdict(
                Finding.Kind.STALE_READ,
                risk + "no " + caches.invalidation(Integer.highestOneBit(missing), distance)
                        + " lies between the wait that orders them and this " + (facts.isAtomic ? "atomic" : "load"));
    }

    /** If a plain load sees a plain store, any access sees the earlier stores of that wave. */
    private void settle(Event earlier, Ordering.Party party, StepFacts facts, Scope distance) {
        if (distance == caches.across
                && earlier.copy == null
                && !facts.isScalar
                && !facts.isMarked
                && !earlier.facts.isMarked) {
            party.settled.merge(earlier.actor, earlier.time, Math::max);
        }
    }

    private String described(Event event, Scope distance) {
        return (event.access.writes() ? "a write" : "a read") + " by "
                + (distance == caches.across
                        ? "another workgroup"
                        : distance != caches.within
                                ? "another workgroup of its cluster"
                                : "wave " + event.actor.wave() + " of its workgroup");
    }

    private static String noun(Access access) {
        return access.isAtomic() ? "atomic" : access.writes() ? "store" : "load";
    }

    /** How much is known of an event, or at least {@code enough}. */
    private int level(Knowledge knowledge, Ordering.Party party, Event event, int enough) {
        long group = event.actor.group();
        int best = group == party.actor.group() ? localLevel(knowledge, event, false) : UNORDERED;
        if (best >= enough || knowledge.remote.equals(History.NONE)) {
            return best;
        }
        Search search = searchOf(knowledge.remote);
        do {
            if (search.hasMet(event)) {
                // Its own value was read.
                return WRITTEN_BACK;
            }
            for (Event signal : search.foundOf(group)) {
                best = Math.max(best, signalled(signal, event, group != party.actor.group()));
            }
        } while (best < enough && search.findMoreOf(group));
        metLostHistory |= best < enough && search.hasMet(History.LOST);
        return best;
    }

    private static int localLevel(Knowledge knowledge, Event event, boolean isInOrder) {
        int wave = event.actor.wave();
        if (knowledge.get(wave, Knowledge.TIME) < event.time) {
            return UNORDERED;
        }
        if (event.copy != null) {
            return event.copy.hadFinished(knowledge) ? FINISHED : ISSUED;
        }
        return isInOrder || knowledge.get(wave, event.column()) >= event.number ? FINISHED : ISSUED;
    }

    /** What one event of a workgroup tells of another. */
    private int signalled(Event signal, Event event, boolean leavesGroup) {
        int level;
        if (event.copy != null && event.copy.hadFinished(signal.actor.wave(), signal.time, signal.outlook.ordered())) {
            level = FINISHED;
        } else if (signal.actor.equals(event.actor)) {
            int done = event.facts.joinsStores ? signal.storesDone : signal.loadsDone;
            level = signal.time < event.time
                    ? UNORDERED
                    : event.copy == null && done >= event.number ? FINISHED : ISSUED;
        } else {
            // A release covers what other waves sent through the same cache before it.
            level = localLevel(signal.outlook.ordered(), event, leavesGroup && caches.keepsWavesInOrder());
        }
        boolean isWrittenBack = signal.outlook.writtenBack().get(event.actor.wave(), Knowledge.TIME) >= event.time;
        return level == FINISHED && isWrittenBack ? WRITTEN_BACK : level;
    }

    private Search searchOf(History root) {
        for (Search search : searches) {
            if (search != null && search.root.equals(root)) {
                return search;
            }
        }
        oldestSearch = (oldestSearch + 1) % searches.length;
        searches[oldestSearch] = new Search(root);
        return searches[oldestSearch];
    }
}
