package dev.wavesmith.analysis.code;

import dev.wavesmith.analysis.Finding;
import dev.wavesmith.analysis.Rule;
import dev.wavesmith.base.IntList;
import dev.wavesmith.isa.Encoding;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * Collects what a pass finds missing, and inserts it. This is where the compiler and the linter meet: both mend the
 * code, so that one fault is reported once, and the linter also keeps a finding for each mend.
 */
public final class Mends {
    /** For a cause that is not known, or not looked for. */
    public static final int NO_CAUSE = -1;

    private static final Rule[] RULES = Rule.values();
    private static final int INDEX = 0;
    private static final int RULE = 1;
    private static final int CAUSE = 2;
    private static final int REMEDY = 3;
    private static final int AMOUNT = 4;
    private static final int ENTRY_SIZE = 5;

    private final Code code;
    private final Counters counters;
    private final IntList log = new IntList(64);
    private final int[] counts = new int[Counters.COUNT];
    private final List<Instruction> mend = new ArrayList<>();
    private final List<Finding> findings = new ArrayList<>();

    public Mends(Code code) {
        this.code = code;
        counters = new Counters(code.target());
    }

    public Counters counters() {
        return counters;
    }

    /** The findings so far, when linting. */
    public List<Finding> findings() {
        return findings;
    }

    /** Asks for a remedy in front of an index. */
    public void add(int index, Rule rule, int cause, Remedy remedy, int amount) {
        if (!code.checks(rule)) {
            return;
        }
        log.add(index);
        log.add(rule.ordinal());
        log.add(cause);
        log.add(remedy.ordinal());
        log.add(amount);
    }

    public void addWait(int index, Rule rule, int cause, int counter, int count) {
        add(index, rule, cause, Remedy.COUNTER_WAIT, counter << 8 | count);
    }

    /** Keeps a finding that no insertion mends. */
    public void report(Rule rule, Evidence evidence, String message, int index, int cause) {
        if (code.checks(rule) && (evidence != Evidence.CAUTION || code.heeds(evidence))) {
            boolean isError = evidence == Evidence.WRONG || code.heeds(Evidence.CAUTION);
            Instruction earlier = cause == NO_CAUSE ? null : code.instruction(cause);
            findings.add(new Finding(rule, isError, message, code.instruction(index), earlier, List.of()));
        }
    }

    /** Inserts all that was asked for, which must have been in rising order of index. */
    public void apply() {
        queue(0, mark());
        commit();
    }

    /** The place in the log of the next request. */
    int mark() {
        return log.size();
    }

    /** Queues the insertions for the requests between two marks. */
    void queue(int from, int to) {
        while (from < to) {
            int index = log.get(from + INDEX);
            int next = from + ENTRY_SIZE;
            while (next < to && log.get(next + INDEX) == index) {
                next += ENTRY_SIZE;
            }
            buildMend(index, from, next);
            for (int i = 0; i < mend.size(); i++) {
                code.insertBefore(index, mend.get(i));
            }
            if (code.linting()) {
                report(index, RULES[log.get(from + RULE)], log.get(from + CAUSE));
            }
            from = next;
        }
    }

    void commit() {
        code.commit();
        log.clear();
    }

    private void buildMend(int index, int from, int to) {
        mend.clear();
        Arrays.fill(counts, Counters.NO_WAIT);
        int dependencies = 0;
        for (int entry = from; entry < to; entry += ENTRY_SIZE) {
            int amount = log.get(entry + AMOUNT);
            Remedy remedy = Remedy.ALL[log.get(entry + REMEDY)];
            if (remedy == Remedy.COUNTER_WAIT) {
                counts[amount >> 8] = Math.min(counts[amount >> 8], amount & 255);
            } else if (remedy == Remedy.DEPENDENCY_WAIT) {
                dependencies |= amount;
            }
        }
        if (!code.linting()) {
            tightenOwnWaits(index);
        }
        counters.encode(counts, mend);
        if (dependencies != 0) {
            addDependencyWait(index, dependencies);
        }
        for (int entry = from; entry < to; entry += ENTRY_SIZE) {
            addFiller(Remedy.ALL[log.get(entry + REMEDY)], log.get(entry + AMOUNT));
        }
    }

    /** Leaves the counts to the program's own waits right in front of an index, where they have a field for them. */
    private void tightenOwnWaits(int index) {
        for (int at = index - 1; at >= 0 && code.is(at, Facts.COUNTER_WAIT); at--) {
            if (code.requestedKinds(at) == 0 && code.function().knowledge().mayEdit(code.instruction(at))) {
                counters.tighten(code.instruction(at), counts);
            }
        }
    }

    private void addDependencyWait(int index, int fields) {
        if (!code.linting() && index > 0 && code.isAll(index - 1, Facts.DEPENDENCY_WAIT | Facts.INSERTED)) {
            code.instruction(index - 1).set(Modifier.IMMEDIATE, code.immediate(index - 1) & ~fields);
            return;
        }
        int waitsForNothing = code.target().has(Feature.GFX10_3_INSTS) ? 0xff9f : 0xff1f;
        mend.add(create(Key.S_WAITCNT_DEPCTR).set(Modifier.IMMEDIATE, waitsForNothing & ~fields));
    }

    private void addFiller(Remedy remedy, int amount) {
        switch (remedy) {
            case WAIT_STATES -> {
                for (int left = amount; left > 0; left -= code.longestNop()) {
                    mend.add(create(Key.S_NOP).set(Modifier.IMMEDIATE, Math.min(left, code.longestNop()) - 1));
                }
            }
            case PRIORITY -> mend.add(create(Key.S_SETPRIO).set(Modifier.IMMEDIATE, amount));
            case EXPORT_WAIT -> mend.add(create(Key.S_WAITCNT_EXPCNT).set(Role.SRC0, Operands.NULL));
            case VECTOR_NOP -> {
                for (int left = amount; left > 0; left--) {
                    mend.add(create(Key.V_NOP));
                }
            }
            case IDLE_WAIT -> mend.add(create(Key.S_WAIT_IDLE));
            case BANKS -> mend.add(create(Key.S_SET_VGPR_MSB).set(Modifier.IMMEDIATE, amount));
            case VECTOR_MOVE ->
                mend.add(
                        code.target().has(Feature.VGPR_BANKS) ? idleComparison() : move(Key.V_MOV_B32, amount, amount));
            case SCALAR_MOVE -> mend.add(move(Key.S_MOV_B32, Operands.NULL, Operands.ZERO));
            case REFRESH_VCCZ -> mend.add(move(Key.S_MOV_B64, Operands.VCC, Operands.VCC));
            case COUNTER_WAIT, DEPENDENCY_WAIT -> {}
        }
    }

    /** Unlike a move, it does nothing whichever banks are selected. */
    private Instruction idleComparison() {
        return new Instruction(
                        Objects.requireNonNull(create(Key.V_CMP_EQ_U32).opcode().in(Encoding.VOP3)))
                .set(Role.SDST, Operands.NULL)
                .set(Role.SRC0, Operands.ZERO)
                .set(Role.SRC1, Operands.ZERO);
    }

    private Instruction move(Key key, int destination, int source) {
        return create(key).set(Role.DST, destination).set(Role.SRC0, source);
    }

    private Instruction create(Key key) {
        return new Instruction(
                Objects.requireNonNull(code.target().instructions().find(key)));
    }

    private void report(int index, Rule rule, int cause) {
        int at = index;
        while (code.is(at, Facts.INSERTED | Facts.BLOCK_END) && at + 1 < code.size()) {
            at++;
        }
        boolean hasCause = cause != NO_CAUSE && !code.is(cause, Facts.INSERTED);
        String registers = hasCause ? RegisterNames.shared(code, at, cause) : "";
        findings.add(new Finding(
                rule,
                !code.heeds(Evidence.UNDECIDED) || code.heeds(Evidence.CAUTION),
                registers.isEmpty() ? rule.summary() : registers + ": " + rule.summary(),
                code.instruction(at),
                hasCause ? code.instruction(cause) : null,
                List.copyOf(mend)));
    }
}
