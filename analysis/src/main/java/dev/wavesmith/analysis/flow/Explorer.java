package dev.wavesmith.analysis.flow;

import dev.wavesmith.analysis.CodeSection;
import dev.wavesmith.analysis.DecodedFunction;
import dev.wavesmith.analysis.DecodedFunction.Gap;
import dev.wavesmith.analysis.code.Counters;
import dev.wavesmith.analysis.code.Facts;
import dev.wavesmith.analysis.flow.Scalars.Value;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.InstructionSet;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.RegisterList;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.Target;
import dev.wavesmith.isa.Trait;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Decodes all that can run from one entry, wherever in the section that is. */
public final class Explorer {
    private static final int RETURN_ADDRESS = Operands.sgpr(30);

    private final InstructionSet set;
    private final Facts facts;
    private final Counters counters;
    private final CodeSection section;
    private final DecodedFunction.Extent extent;
    private final RegisterList registers = new RegisterList();
    private final Map<Integer, Step> steps = new HashMap<>();
    private final NavigableSet<Integer> pending = new TreeSet<>();
    private final NavigableMap<Integer, Gap> gaps = new TreeMap<>();
    private final Set<Integer> callees = new TreeSet<>();
    private final boolean keepsConvention;
    private final @Nullable Step entry;
    private @Nullable Instruction lastBeforeEnd;

    public Explorer(Target target, CodeSection section, DecodedFunction.Extent extent) {
        set = target.instructions();
        facts = Facts.of(set);
        counters = new Counters(target);
        this.section = section;
        this.extent = extent;
        keepsConvention = opensByConvention(extent.start());
        entry = extent.start() < extent.end() ? branchTo(extent.start(), Scalars.UNKNOWN) : null;
        for (int offset = 0; !pending.isEmpty(); ) {
            offset = Objects.requireNonNullElse(pending.ceiling(offset), pending.first());
            pending.remove(offset);
            for (Step step = steps.get(offset); step != null; ) {
                step = advance(step);
            }
        }
    }

    /** Null if the function has no instruction. */
    public @Nullable Step entry() {
        return entry;
    }

    public Collection<Step> steps() {
        return steps.values();
    }

    public Collection<Gap> gaps() {
        return gaps.values();
    }

    /** The entries of the callees that keep to LLVM's convention, and so are left to be checked alone. */
    public Set<Integer> callees() {
        return callees;
    }

    public @Nullable Instruction lastBeforeEnd() {
        return lastBeforeEnd;
    }

    /** Whether the function opens as LLVM's convention asks. */
    public boolean keepsConvention() {
        return keepsConvention;
    }

    private boolean opensByConvention(int offset) {
        byte[] bytes = section.bytes();
        Instruction first = offset >= 0 && offset < bytes.length ? set.decode(bytes, offset, bytes.length) : null;
        if (first == null || !is(first, Facts.COUNTER_WAIT)) {
            return false;
        }
        int[] counts = new int[Counters.COUNT];
        counters.decode(first, counts);
        return counts[Counters.LOAD] == 0 && counts[Counters.LDS] == 0;
    }

    private boolean is(Instruction instruction, long anyOf) {
        return (facts.get(instruction.opcode()) & anyOf) != 0;
    }

    private void note(int offset, String reason, boolean hidesCode) {
        gaps.put(offset, new Gap(offset, reason, hidesCode));
    }

    private @Nullable Step decode(int offset, Scalars scalars) {
        if (offset != extent.start() && section.isClosed(offset)) {
            note(offset, "too many entries lead here, so the paths from some of them are not followed", false);
            return null;
        }
        Instruction instruction = set.decode(
                section.bytes(),
                offset,
                offset < extent.limit() && offset >= extent.start() ? extent.limit() : section.bytes().length);
        if (instruction == null) {
            note(offset, "these bytes are no instruction, so the code after them is not checked", true);
            return null;
        }
        Step step = new Step(instruction.setTag(offset), scalars);
        steps.put(offset, step);
        return step;
    }

    private @Nullable Step branchTo(int offset, Scalars scalars) {
        Step step = steps.get(offset);
        Scalars merged = step == null ? scalars : step.scalars.merge(scalars);
        if (step == null || merged != step.scalars) {
            pending.add(offset);
        }
        step = step == null ? decode(offset, scalars) : step;
        if (step != null) {
            step.scalars = merged;
            step.startsBlock = true;
        }
        return step;
    }

    /** Works out where a step leads, and returns the next one if that is in the same block and has news. */
    private @Nullable Step advance(Step step) {
        Instruction instruction = step.instruction;
        Scalars after = step.scalars.after(instruction, section, registers);
        boolean transfers = is(instruction, Facts.BRANCH | Facts.CALL | Facts.SET_PC);
        if (transfers) {
            after = after.pastBranch();
            transfer(step, after);
        } else {
            noteLimits(instruction);
        }
        if (!continues(step)) {
            return null;
        }
        Step next = steps.get(step.end());
        if (transfers || (next != null && (next.startsBlock || step.next == null))) {
            step.next = branchTo(step.end(), after);
            return null;
        }
        step.next = next == null ? decode(step.end(), after) : next;
        if (next != null) {
            next.scalars = after;
        }
        return step.next;
    }

    private boolean continues(Step step) {
        Instruction instruction = step.instruction;
        Key key = instruction.opcode().key();
        if (is(instruction, Facts.END_PROGRAM | Facts.SET_PC)
                || key == Key.S_BRANCH
                || key == Key.S_RFE_B64
                || key == Key.S_RFE_RESTORE_B64) {
            return false;
        }
        boolean ends = key == Key.S_CODE_END || step.end() == extent.limit() || step.end() >= section.bytes().length;
        // A trap or a call may well never come back.
        if (ends && key != Key.S_TRAP && !step.isCall) {
            lastBeforeEnd = instruction;
        }
        return !ends;
    }

    private void transfer(Step step, Scalars after) {
        Instruction instruction = step.instruction;
        step.isCall = is(instruction, Facts.CALL);
        step.targets = new ArrayList<>(1);
        gaps.remove(step.offset());
        if (instruction.opcode().is(Trait.BRANCH)) {
            Value target = Distances.branchTarget(instruction, section);
            follow(step, target, after);
            return;
        }
        Set<Value> addresses = step.scalars.destinations(instruction, section);
        List<Value> places = addresses.stream()
                .filter(Value::isPlace)
                .sorted(Comparator.comparingInt(Value::number))
                .toList();
        for (Value place : places) {
            follow(step, place, after);
        }
        step.leaves |= !step.isCall && (places.isEmpty() || addresses.contains(Scalars.LINK));
        if (addresses.contains(Scalars.LOST)
                || (places.isEmpty() && !addresses.contains(Scalars.LINK) && !isConventional(step))) {
            note(step.offset(), "this goes to an address in a register, and is not followed", false);
        }
    }

    /** Whether this is a call, a return or a tail call as LLVM's convention has them. */
    private boolean isConventional(Step step) {
        return step.instruction.get(step.isCall ? Role.DST : Role.SRC0) == RETURN_ADDRESS
                || (!step.isCall && keepsConvention);
    }

    private void follow(Step step, Value place, Scalars scalars) {
        int offset = place.number();
        boolean isBranch = is(step.instruction, Facts.BRANCH);
        if (place.symbol().isEmpty() && isBranch && offset == extent.limit() && !opensByConvention(offset)) {
            lastBeforeEnd = step.instruction;
        } else if (!place.symbol().isEmpty() || offset < 0 || offset >= section.bytes().length || offset % 4 != 0) {
            step.leaves |= !isBranch && !step.isCall;
            if (isBranch || !isConventional(step)) {
                note(step.offset(), "this leaves the section, and is not followed", false);
            }
        } else if (!isBranch
                && isConventional(step)
                && opensByConvention(offset)
                && (step.isCall || offset <= extent.start() || offset >= extent.end())) {
            callees.add(offset);
            step.leaves |= !step.isCall;
        } else {
            Step target = branchTo(offset, scalars);
            if (target != null) {
                step.targets.add(target);
            }
        }
    }

    private void noteLimits(Instruction instruction) {
        boolean indexes = switch (instruction.opcode().key()) {
            case S_MOVRELS_B32, S_MOVRELS_B64, S_MOVRELD_B32, S_MOVRELD_B64, S_MOVRELSD_2_B32 -> true;
            default -> is(instruction, Facts.INDEXES_VGPRS);
        };
        if (indexes) {
            note(instruction.tag(), "registers are indexed here, and only those that are named are checked", false);
        } else if (instruction.opcode().is(Key.S_CBRANCH_JOIN)
                || instruction.opcode().is(Key.S_CBRANCH_G_FORK)) {
            note(instruction.tag(), "this goes to an address in a register, and is not followed", false);
        }
    }
}
