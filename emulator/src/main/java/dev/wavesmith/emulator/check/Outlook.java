package dev.wavesmith.emulator.check;

/**
 * What a wave knows now, and what was known when each of its caches was last invalidated or written back.
 *
 * @param ordered all that comes before the wave's next instruction
 */
record Outlook(Knowledge ordered, Knowledge near, Knowledge far, Knowledge scalar, Knowledge writtenBack) {
    static Outlook empty(int waves) {
        Knowledge none = new Knowledge(new int[Knowledge.COLUMNS * waves], History.NONE);
        return new Outlook(none, none, none, none, none);
    }

    Outlook ordering(Knowledge now) {
        return new Outlook(now, near, far, scalar, writtenBack);
    }

    /** With what another wave of the workgroup knows, and has done to the caches that they share. */
    Outlook join(Outlook other, boolean sharesNear) {
        return new Outlook(
                ordered.join(other.ordered),
                sharesNear ? near.join(other.near) : near,
                far.join(other.far),
                scalar.join(other.scalar),
                writtenBack.join(other.writtenBack));
    }

    Outlook invalidating(int caches, Knowledge now) {
        return new Outlook(
                ordered,
                (caches & Caches.NEAR) != 0 ? now : near,
                (caches & Caches.FAR) != 0 ? now : far,
                (caches & Caches.SCALAR) != 0 ? now : scalar,
                writtenBack);
    }

    Outlook writingBack(Knowledge covered) {
        return new Outlook(ordered, near, far, scalar, writtenBack.join(covered));
    }

    Knowledge atInvalidation(int cache) {
        return cache == Caches.NEAR ? near : cache == Caches.FAR ? far : scalar;
    }
}
