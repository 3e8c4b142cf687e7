package dev.wavesmith.emulator.check;

import dev.wavesmith.emulator.machine.Access;
import dev.wavesmith.emulator.machine.CounterUse;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.emulator.machine.Workgroup;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Keeps what each wave of a workgroup knows. Machine code has no release or acquire, only their parts. A wave learns at a
 * barrier, or when an atomic read of another's write has returned. It learns how far the other had got and what it had
 * waited for and written back; {@link Visibility} judges whether that is enough.
 */
final class Ordering {
    /** How far back a chain of atomics is followed for waves of the own workgroup. The rest is left to a search. */
    private static final int NEAREST_LINKS = 64;

    /** What a read will teach its wave when it has returned. */
    private record Lesson(boolean isScalar, int number, History history) {}

    private record WriteBack(boolean inStores, int number, Knowledge covered) {}

    /** One wave's state. */
    static final class Party {
        final Event.Actor actor;
        Outlook outlook;
        int time;
        int loadsDone;
        int storesDone;

        /** For other waves, the time up to which all that they did is known to be visible to any vector access. */
        final Map<Event.Actor, Integer> settled = new HashMap<>(0);

        private final long firstLoad;
        private int storesIssued;

        /** The caches that it has invalidated ahead of a grid barrier, and not loaded through since. */
        private int emptied;

        private final List<Lesson> lessons = new ArrayList<>();
        private final List<WriteBack> writeBacks = new ArrayList<>();
        private History lastLesson = History.NONE;

        private Party(Event.Actor actor, Outlook outlook, long firstLoad) {
            this.actor = actor;
            this.outlook = outlook;
            this.firstLoad = firstLoad;
        }

        /** All that comes before its next instruction, its own past included. */
        Knowledge past() {
            return outlook.ordered().with(actor.wave(), time, loadsDone, storesDone);
        }
    }

    private final Checks checks;
    private final WaitCheck waits;
    private final boolean sharesNear;
    private Party[] parties = {};

    /** What the waves bring to the barrier that is not yet complete. */
    private Outlook arriving = Outlook.empty(0);

    private int[] arrivals = {};
    private Outlook completed = arriving;

    Ordering(Checks checks, WaitCheck waits) {
        this.checks = checks;
        this.waits = waits;
        this.sharesNear = checks.caches.within == Caches.Scope.UNIT;
    }

    void start(Workgroup group) {
        completed = Outlook.empty(group.waveCount);
        arriving = completed;
        arrivals = new int[Knowledge.COLUMNS * group.waveCount];
        parties = new Party[group.waveCount];
        Arrays.setAll(parties, i -> {
            Wave wave = group.waves[i];
            return new Party(new Event.Actor(group.index, i, i * wave.lanes), completed, waits.issued(wave));
        });
    }

    Party of(int wave) {
        return parties[wave];
    }

    /** What all waves know once they have passed the last barrier. */
    Knowledge atBarrier() {
        return completed.ordered();
    }

    /** The step that a wave is executing, as an event. */
    Event event(Wave wave, StepFacts facts, Access access) {
        Party party = parties[wave.index];
        int number = 1 + (facts.joinsStores ? party.storesIssued : loadsIssued(wave, party));
        return new Event(
                party.actor, facts, access, party.outlook, ++party.time, number, party.loadsDone, party.storesDone);
    }

    private int loadsIssued(Wave wave, Party party) {
        return (int) (waits.issued(wave) - party.firstLoad);
    }

    /** The read that the wave is executing takes its value from the last of these writes. */
    void read(Wave wave, StepFacts facts, History writes) {
        Party party = parties[wave.index];
        if (!writes.equals(party.lastLesson)) {
            party.lastLesson = writes;
            party.lessons.add(new Lesson(facts.isScalar, loadsIssued(wave, party) + 1, writes));
        }
    }

    void learn(Wave wave, History history) {
        Party party = parties[wave.index];
        History rest = history;
        for (int i = 0; i < NEAREST_LINKS && (rest instanceof History.Link || rest instanceof Event); i++) {
            Event event = Event.headOf(rest);
            if (event.actor.group() != party.actor.group()) {
                break;
            }
            learnFromSibling(wave, event);
            rest = rest instanceof History.Link link ? link.older : History.NONE;
        }
        Knowledge ordered = party.outlook.ordered();
        party.outlook = party.outlook.ordering(
                checks.mayLink(false) ? ordered.with(history) : new Knowledge(ordered.local, History.LOST));
    }

    void learnFromSibling(Wave wave, Event event) {
        Party party = parties[wave.index];
        int other = event.actor.wave();
        if (other != wave.index && party.outlook.ordered().get(other, Knowledge.TIME) < event.time) {
            Outlook both = party.outlook.join(event.outlook, sharesNear);
            party.outlook = both.ordering(both.ordered().with(other, event.time, event.loadsDone, event.storesDone));
        }
    }

    /** For a step that {@link StepFacts#isCounted}, once {@link WaitCheck} has had it. */
    void passed(Wave wave, StepFacts facts) {
        Party party = parties[wave.index];
        party.storesIssued += facts.joinsStores ? 1 : 0;
        if (facts.counters.isWait) {
            party.loadsDone = (int) (waits.retired(wave) - party.firstLoad);
            party.storesDone = Math.max(party.storesDone, party.storesIssued - facts.storeWait);
            if (!party.lessons.isEmpty() || !party.writeBacks.isEmpty()) {
                finishWaiting(wave, party, facts.counters.waits[CounterUse.SCALAR] == 0);
            }
        }
        if ((facts.control & Caches.WRITE_BACK) != 0) {
            int number = facts.joinsStores ? party.storesIssued : loadsIssued(wave, party);
            party.writeBacks.add(new WriteBack(facts.joinsStores, number, party.past()));
        }
        if ((facts.control & ~Caches.WRITE_BACK) != 0) {
            Knowledge now = (facts.control & Caches.SCALAR) != 0 ? party.past() : party.outlook.ordered();
            party.outlook = party.outlook.invalidating(facts.control, now);
            if (wave.group.waveSync != null && party.lessons.isEmpty()) {
                party.emptied |= facts.control & (Caches.NEAR | Caches.FAR);
            }
        }
    }

    /**
     * Comes before a load that may hit in a cache. The grid barrier that ROCm 5 ships invalidates before it waits, and not
     * after. That works as long as no wave loads in between, so in a cooperative launch it counts as if it came now.
     */
    void loading(Wave wave) {
        Party party = parties[wave.index];
        if (party.emptied != 0) {
            party.outlook = party.outlook.invalidating(party.emptied, party.outlook.ordered());
            party.emptied = 0;
        }
    }

    private void finishWaiting(Wave wave, Party party, boolean forScalars) {
        party.lessons.removeIf(lesson -> {
            boolean returned = lesson.isScalar ? forScalars : lesson.number <= party.loadsDone;
            if (returned) {
                learn(wave, lesson.history);
            }
            return returned;
        });
        party.writeBacks.removeIf(writeBack -> {
            boolean done = writeBack.number <= (writeBack.inStores ? party.storesDone : party.loadsDone);
            if (done) {
                party.outlook = party.outlook.writingBack(writeBack.covered);
            }
            return done;
        });
    }

    /** What the wave's reads will teach it, had it waited for them. */
    History unlearnt(Party party) {
        return party.lessons.stream().map(Lesson::history).reduce(History.NONE, History::join);
    }

    void signalBarrier(Wave wave) {
        Party party = parties[wave.index];
        arriving = arriving.join(party.outlook, sharesNear);
        arrivals[Knowledge.COLUMNS * wave.index + Knowledge.TIME] = ++party.time;
        arrivals[Knowledge.COLUMNS * wave.index + Knowledge.LOADS] = party.loadsDone;
        arrivals[Knowledge.COLUMNS * wave.index + Knowledge.STORES] = party.storesDone;
    }

    void completeBarrier() {
        completed = arriving.ordering(arriving.ordered().join(new Knowledge(arrivals.clone(), History.NONE)));
        arriving = completed;
    }

    void passBarrier(Wave wave) {
        Party party = parties[wave.index];
        party.outlook = party.outlook.join(completed, sharesNear);
    }
}
