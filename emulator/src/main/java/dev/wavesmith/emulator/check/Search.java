package dev.wavesmith.emulator.check;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A walk through a {@link History}, newest first. It goes only as far as it is asked to, and can go on later. */
final class Search {
    final History root;

    private final ArrayDeque<History> waiting = new ArrayDeque<>();
    private final Set<History> seen = new HashSet<>();

    /** For each workgroup, the latest event that was found of each wave. */
    private final Map<Long, List<Event>> latest = new HashMap<>();

    Search(History root) {
        this.root = root;
        add(root);
    }

    private void add(History node) {
        if (seen.add(node)) {
            waiting.add(node);
        }
    }

    boolean hasMet(History node) {
        return seen.contains(node);
    }

    List<Event> foundOf(long group) {
        return latest.getOrDefault(group, List.of());
    }

    /** Goes on to the next event of a workgroup. Returns false if there is none. */
    boolean findMoreOf(long group) {
        for (History node = waiting.poll(); node != null; node = waiting.poll()) {
            if (node instanceof History.Link link) {
                add(link.newer);
                add(link.older);
            } else if (node instanceof Event event) {
                add(event.outlook.ordered().remote);
                keep(event);
                if (event.actor.group() == group) {
                    return true;
                }
            }
        }
        return false;
    }

    private void keep(Event event) {
        List<Event> events = latest.computeIfAbsent(event.actor.group(), unused -> new ArrayList<>(1));
        events.removeIf(known -> known.actor.equals(event.actor) && known.time < event.time);
        if (events.stream().noneMatch(known -> known.actor.equals(event.actor))) {
            events.add(event);
        }
    }
}
