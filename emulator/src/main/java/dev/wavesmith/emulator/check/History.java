package dev.wavesmith.emulator.check;

/**
 * Events, with all that their waves knew of. It is a graph that shares its parts, so that passing it on costs the same
 * however many workgroups it covers. Nodes are equal only to themselves.
 */
interface History {
    History NONE = new History() {};

    /** Stands for events that were dropped to save memory. */
    History LOST = new History() {};

    /** Two histories together. In the chain of atomics on one word, {@code newer} is the last of them. */
    final class Link implements History {
        final History newer;
        final History older;

        Link(History newer, History older) {
            this.newer = newer;
            this.older = older;
        }
    }

    static History join(History newer, History older) {
        if (includes(older, newer)) {
            return older;
        }
        return includes(newer, older) ? newer : new Link(newer, older);
    }

    private static boolean includes(History whole, History part) {
        return part.equals(NONE)
                || part.equals(whole)
                || (whole instanceof Link link && (link.newer.equals(part) || link.older.equals(part)));
    }
}
