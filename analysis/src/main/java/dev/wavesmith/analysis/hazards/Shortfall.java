package dev.wavesmith.analysis.hazards;

import dev.wavesmith.analysis.Rule;
import dev.wavesmith.analysis.code.Code;
import dev.wavesmith.analysis.code.Mends;

/** The most wait states that any rule finds missing in front of one instruction. */
final class Shortfall {
    int missing;
    Rule rule = Rule.SETREG;
    int cause = Mends.NO_CAUSE;

    private final Code code;
    private int earlier;
    private int distance;

    Shortfall(Code code) {
        this.code = code;
    }

    /** Says which earlier instruction the next calls of {@link #require} are about, and the wait states since it. */
    void measureFrom(int earlier, int distance) {
        this.earlier = earlier;
        this.distance = distance;
    }

    int distance() {
        return distance;
    }

    void require(int waitStates, Rule rule) {
        if (waitStates - distance > missing && code.checks(rule)) {
            missing = waitStates - distance;
            this.rule = rule;
            cause = earlier;
        }
    }
}
