package dev.wavesmith.differential;

/** What became of one function. */
enum Verdict {
    SAME("gave the same results", false),
    CLOSE("gave the same but for what floating point leaves open", false),
    DIFFERENT("gave different results", true),
    KNOWN("differed, as the list of known differences says", false),
    NO_LONGER_DIFFERENT("are on that list, and now agree", false),
    INTERNAL_ERROR("made our compiler fail", true),
    REFUSED("were refused by our compiler", false),
    LLC_FAILS("were not built by llc", false),
    UNDEFINED("were drawn again, for want of one right result", false),
    NO_REFERENCE("had no trial in which llc's builds ran cleanly and agreed", false);

    final String meaning;
    final boolean isFault;

    Verdict(String meaning, boolean isFault) {
        this.meaning = meaning;
        this.isFault = isFault;
    }
}
