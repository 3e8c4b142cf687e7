package dev.wavesmith.analysis.hazards;

import dev.wavesmith.analysis.Rule;
import dev.wavesmith.analysis.code.Access;
import dev.wavesmith.analysis.code.Code;
import dev.wavesmith.analysis.code.Dependency;
import dev.wavesmith.analysis.code.Evidence;
import dev.wavesmith.analysis.code.Facts;
import dev.wavesmith.analysis.code.Lookback;
import dev.wavesmith.analysis.code.Mends;
import dev.wavesmith.analysis.code.RegisterSet;
import dev.wavesmith.analysis.code.Remedy;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.Target;

/** The hazards of RDNA's vector pipeline, whose distances count vector instructions and not wait states. */
final class PipelineHazards implements Runnable, Lookback.Visitor {
    /** These issue only when every vector result has been written. */
    private static final long DRAINS = Facts.VMEM | Facts.DS | Facts.EXPORT | Facts.CALL;

    private static final int TRANSCENDENTAL_DISTANCE = 6;
    private static final int ONE_TRANSCENDENTAL = 16;
    private static final int DEEPEST_PIPELINE = 15;
    // A search for partial forwarding counts vector instructions in its state's low bits, and goes through these
    // stages.
    private static final int COUNT_MASK = 15;
    private static final int SAW_LATER_WRITE = 16;
    private static final int SAW_EXEC_WRITE = 32;
    private static final int WRITTEN_SHIFT = 6;

    private enum Search {
        TRANSCENDENTAL,
        FORWARDING,
        COMPARE,
        MATRIX,
        VECTOR_USER,
        MEMORY_USER
    }

    private final Code code;
    private final Mends mends;
    private final Lookback lookback;
    private final boolean transcendentalHazard;
    private final boolean forwardingHazard;
    private final boolean permlaneHazard;
    /** Then {@link CoExecution} looks after matrix instructions. */
    private final boolean coExecutes;

    private final RegisterSet transcendentalResults = new RegisterSet();
    private final int[] sources = new int[16];
    private int sourceCount;

    /** The indices in front of which this pass waits for all vector results. */
    private boolean[] drained = new boolean[0];

    private Search search = Search.TRANSCENDENTAL;
    private int current;
    private int found;

    PipelineHazards(Code code, Mends mends) {
        this.code = code;
        this.mends = mends;
        lookback = new Lookback(code);
        Target target = code.target();
        coExecutes = target.has(Feature.CO_EXECUTION);
        transcendentalHazard = target.has(Feature.TRANS_USE_HAZARD);
        forwardingHazard = target.generation() == Generation.GFX11 && target.waveSize() == 64;
        permlaneHazard =
                target.has(Feature.GFX10_1_HAZARDS) || target.generation().atLeast(Generation.GFX11);
    }

    @Override
    public void run() {
        boolean transcendentals = transcendentalHazard && code.contains(Facts.TRANSCENDENTAL);
        boolean forwarding = forwardingHazard && code.contains(Facts.WRITES_EXEC);
        if (!transcendentals && !forwarding && !code.contains(Facts.PERMLANE | Facts.MATRIX | Facts.LDS_DIRECT)) {
            return;
        }
        drained = new boolean[code.size()];
        transcendentalResults.clear();
        for (int index = 0; transcendentals && index < code.size(); index++) {
            if (code.is(index, Facts.TRANSCENDENTAL)) {
                transcendentalResults.add(code.operand(index, Role.DST));
            }
        }
        for (int block = 0; block < code.blockCount(); block++) {
            for (current = code.start(block); current <= code.end(block); current++) {
                if (code.is(current, Facts.VALU)) {
                    checkVector(block, forwarding);
                } else if (code.is(current, Facts.LDS_DIRECT)) {
                    checkDirectLoad(block);
                } else if (transcendentals && leavesFunction(current) && finds(block, Search.TRANSCENDENTAL)) {
                    drainVectorResults(Rule.TRANSCENDENTAL_USE);
                }
            }
        }
        mends.apply();
    }

    /** What follows a call or return cannot see this function's last instructions, so the compiler settles them. */
    private boolean leavesFunction(int index) {
        return code.is(index, Facts.CALL | Facts.RETURN) && !code.linting();
    }

    private void checkVector(int block, boolean forwarding) {
        if (transcendentalResults.isTouchedBy(code, current, Access.READ) && finds(block, Search.TRANSCENDENTAL)) {
            drainVectorResults(Rule.TRANSCENDENTAL_USE);
        } else if (forwarding && listSources() > 1 && finds(block, Search.FORWARDING)) {
            drainVectorResults(Rule.PARTIAL_FORWARDING);
        }
        if (code.is(current, Facts.PERMLANE) && permlaneHazard && finds(block, Search.COMPARE)) {
            mends.add(
                    current,
                    Rule.CMPX_PERMLANE,
                    found,
                    Remedy.VECTOR_MOVE,
                    code.instruction(current).get(Role.SRC0));
        } else if (code.is(current, Facts.MATRIX) && !coExecutes && finds(block, Search.MATRIX)) {
            mends.add(current, Rule.MATRIX_RESULT, found, Remedy.VECTOR_NOP, 1);
        }
    }

    private void checkDirectLoad(int block) {
        if (finds(block, Search.VECTOR_USER)) {
            drainVectorResults(Rule.LDS_DIRECT_OVERWRITE);
        }
        if (!waitsForMemorySources(current) && finds(block, Search.MEMORY_USER)) {
            mends.add(current, Rule.LDS_DIRECT_OVERWRITE, found, Remedy.DEPENDENCY_WAIT, Dependency.MEMORY_SOURCES);
        }
    }

    private void drainVectorResults(Rule rule) {
        mends.add(current, rule, found, Remedy.DEPENDENCY_WAIT, Dependency.VALU_VGPRS);
        drained[current] = true;
    }

    private boolean finds(int block, Search wanted) {
        search = wanted;
        found = Mends.NO_CAUSE;
        lookback.walk(block, current, 0, this);
        return found != Mends.NO_CAUSE;
    }

    @Override
    public int step(int index, int state) {
        if (found != Mends.NO_CAUSE || code.is(index, Facts.CALL)) {
            return Lookback.STOP;
        }
        if (search == Search.COMPARE || search == Search.MATRIX) {
            return stepToPreviousVector(index);
        }
        if (search == Search.MEMORY_USER) {
            return stepToMemoryUser(index);
        }
        if (code.is(index, DRAINS) || Dependency.drains(code, index, Dependency.VALU_VGPRS)) {
            return Lookback.STOP;
        }
        int next = switch (search) {
            case TRANSCENDENTAL -> stepToTranscendental(index, state);
            case FORWARDING -> stepToSplitWrites(index, state);
            default -> stepToVectorUser(index, state);
        };
        return drained[index] ? Lookback.STOP : next;
    }

    private int stopAt(int index, boolean isHazard) {
        found = isHazard ? index : found;
        return Lookback.STOP;
    }

    /** Six vector instructions, or two transcendental ones, are enough. */
    private int stepToTranscendental(int index, int state) {
        if (!code.is(index, Facts.VALU)) {
            return state;
        }
        int next = state + 1;
        if (code.is(index, Facts.TRANSCENDENTAL)) {
            if (leavesFunction(current) || code.touchesResult(current, Access.READ, index, true)) {
                return stopAt(index, true);
            }
            next += ONE_TRANSCENDENTAL;
        }
        return (next & COUNT_MASK) >= TRANSCENDENTAL_DISTANCE || next >= 2 * ONE_TRANSCENDENTAL ? Lookback.STOP : next;
    }

    /** Lists the distinct VGPR ranges that the current instruction reads, and returns their number. */
    private int listSources() {
        sourceCount = 0;
        int access;
        for (int at = code.firstAccess(current);
                (access = code.access(at)) != 0 && sourceCount < sources.length;
                at++) {
            boolean isNew = Access.reads(access) && Access.first(access) >= Operands.VGPR0;
            for (int i = 0; i < sourceCount; i++) {
                isNew &= !Access.sameRange(sources[i], access);
            }
            if (isNew) {
                sources[sourceCount++] = access;
            }
        }
        return sourceCount;
    }

    /**
     * Looks, going back, for a write of one source within 4 vector instructions, a scalar write of EXEC, and a write of
     * another source within 2 more. The state's high bits are the sources whose latest write has been passed.
     */
    private int stepToSplitWrites(int index, int state) {
        if (!code.is(index, Facts.VALU)) {
            boolean splits = (state & SAW_LATER_WRITE) != 0 && code.isAll(index, Facts.SALU | Facts.WRITES_EXEC);
            return splits ? state | SAW_EXEC_WRITE : state;
        }
        int written = 0;
        for (int i = 0; i < sourceCount; i++) {
            written |= code.touches(index, Access.WRITE, sources[i]) ? 1 << WRITTEN_SHIFT + i : 0;
        }
        int passed = state & COUNT_MASK;
        int sinceLater = state >> WRITTEN_SHIFT + sources.length;
        if ((written & ~state) != 0) {
            if ((state & SAW_EXEC_WRITE) != 0) {
                return stopAt(index, true);
            }
            if (passed <= 4) {
                return ((state | written | SAW_LATER_WRITE) + 1) & (1 << WRITTEN_SHIFT + sources.length) - 1;
            }
        }
        if ((state & SAW_LATER_WRITE) == 0) {
            return passed >= 4 ? Lookback.STOP : state + 1;
        }
        return sinceLater >= 2 ? Lookback.STOP : (state | written) + 1 + (1 << WRITTEN_SHIFT + sources.length);
    }

    private int stepToPreviousVector(int index) {
        // Only the manual of gfx12.5 says that v_nop will do.
        boolean nopCounts = search != Search.COMPARE || (coExecutes && !code.heeds(Evidence.CAUTION));
        if (!code.is(index, Facts.VALU) || (!nopCounts && code.is(index, Key.V_NOP))) {
            return 0;
        }
        if (search == Search.COMPARE) {
            return stopAt(index, code.is(index, Facts.WRITES_EXEC));
        }
        int result = code.is(index, Facts.MATRIX) ? code.operand(index, Role.DST) : 0;
        return stopAt(
                index,
                Access.overlap(result, code.operand(current, Role.SRC0))
                        || Access.overlap(result, code.operand(current, Role.SRC1))
                        || Access.overlap(result, code.operand(current, Role.SRC3)));
    }

    /** The load's own field lets that many vector instructions be unfinished; transcendentals finish out of order. */
    private int stepToVectorUser(int index, int state) {
        if (!code.is(index, Facts.VALU)) {
            return state;
        }
        int next = code.is(index, Facts.TRANSCENDENTAL) ? state | ONE_TRANSCENDENTAL : state;
        if (code.touchesResult(index, Access.ANY, current, true)) {
            int safe = next >= ONE_TRANSCENDENTAL ? 0 : next;
            return stopAt(index, code.instruction(current).get(Modifier.WAIT_VDST) > safe);
        }
        return (next & COUNT_MASK) + 1 >= DEEPEST_PIPELINE ? Lookback.STOP : next + 1;
    }

    private int stepToMemoryUser(int index) {
        if (code.is(index, Facts.VMEM | Facts.DS) && code.touchesResult(index, Access.ANY, current, true)) {
            return stopAt(index, true);
        }
        boolean settled = code.is(index, Facts.VALU | Facts.EXPORT)
                || Dependency.drains(code, index, Dependency.MEMORY_SOURCES)
                || (code.is(index, Facts.LDS_DIRECT) && waitsForMemorySources(index))
                || (code.is(index, Key.S_WAITCNT) && code.immediate(index) == 0);
        return settled ? Lookback.STOP : 0;
    }

    private boolean waitsForMemorySources(int index) {
        Instruction load = code.instruction(index);
        return load.opcode().has(Modifier.WAIT_VSRC) && load.get(Modifier.WAIT_VSRC) == 0;
    }
}
