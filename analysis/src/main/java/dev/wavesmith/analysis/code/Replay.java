package dev.wavesmith.analysis.code;

import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.Target;

/**
 * A run of memory instructions of one kind. With XNACK the hardware replays a whole run after a page fault, so nothing
 * in it may overwrite a source of the run, and no store may follow a load that it could change.
 */
public final class Replay {
    private final Code code;
    private final RegisterSet read = new RegisterSet();
    private final RegisterSet written = new RegisterSet();

    public Replay(Code code) {
        this.code = code;
    }

    /** Whether code for this target may run with XNACK on. */
    public static boolean isPossible(Target target) {
        return target.xnack() == Target.Setting.ON || target.xnack() == Target.Setting.ANY;
    }

    public void clear() {
        read.clear();
        written.clear();
    }

    public void add(int index) {
        int access;
        for (int at = code.firstAccess(index); (access = code.access(at)) != 0; at++) {
            // Loading half of a register again gives the same result, whatever the other half holds by then.
            if (Access.reads(access) && (!Access.hasRole(access, Role.DST) || code.heeds(Evidence.CAUTION))) {
                read.add(access);
            }
        }
        written.add(code, index, Access.WRITE);
    }

    /** Adds an instruction, unless that makes the run unsafe: then a new run starts with it, and the result is false. */
    public boolean extend(int index) {
        boolean hasResults = !written.isEmpty();
        add(index);
        boolean stores = code.is(index, Facts.STORE | Facts.ATOMIC) && code.heeds(Evidence.CAUTION);
        if (hasResults && (stores || read.intersects(written))) {
            clear();
            add(index);
            return false;
        }
        return true;
    }
}
