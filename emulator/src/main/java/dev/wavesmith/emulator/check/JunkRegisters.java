package dev.wavesmith.emulator.check;

import dev.wavesmith.codeobject.KernelDescriptor;
import dev.wavesmith.emulator.machine.Fault;
import dev.wavesmith.emulator.machine.Junk;
import dev.wavesmith.emulator.machine.Position;
import dev.wavesmith.emulator.machine.ScalarOperand;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import java.util.Arrays;

/**
 * Follows what nothing wrote through one wave's registers. Correct code reads junk all the time, and masks it or selects
 * something else. Only junk that may reach an address, a branch or global memory calls for a {@link JunkReplay}.
 */
final class JunkRegisters {
    // What kind of junk a register holds. Each may hide those before it.
    static final byte WHOLE = 0;
    /** Some of the dword's bytes, or a copy of that. */
    static final byte PARTIAL = 1;

    static final byte COMPUTED = 2;

    private static final long ALL_BITS = 0xffffffffL;
    private static final int MOST_RESULTS = 40;

    /** The lanes of a vector register, or the bits of a scalar one. */
    final long[] junk;

    final byte[] kinds;

    private final Checks checks;
    private final boolean[] noted;
    private final long[] newJunk = new long[MOST_RESULTS];
    private final byte[] newKinds = new byte[MOST_RESULTS];

    /** The junk lanes of a result that the current step may leave as they are, and what they hold. */
    private long keptLanes;

    private final int[] keptValues = new int[64];

    /** What a wave starts with, which is the same for all. */
    private long[] initial = {};

    JunkRegisters(Checks checks) {
        this.checks = checks;
        int codes = Operands.limit(checks.subject.target());
        this.junk = new long[codes];
        this.kinds = new byte[codes];
        this.noted = new boolean[codes];
    }

    /** For a wave that has not yet taken a step. */
    static boolean startsAsJunk(Subject subject, Wave wave, int code) {
        if (Operands.isVector(code)) {
            int axes = subject.descriptor().get(KernelDescriptor.Field.ENABLE_VGPR_WORKITEM_ID);
            return code > Operands.vgpr(subject.target().has(Feature.PACKED_WORKITEM_IDS) ? 0 : axes);
        }
        int junk = Junk.scalar(code) & Junk.scalarBits(code, subject.target());
        return code == Operands.SCC || (code <= Operands.M0 && wave.scalar[code] == junk);
    }

    void start(Wave wave) {
        if (initial.length == 0) {
            initial = new long[junk.length];
            for (int code = 0; code < initial.length; code++) {
                long all = Operands.isVector(code)
                        ? wave.allLanes
                        : ALL_BITS & Junk.scalarBits(code, checks.subject.target());
                initial[code] = startsAsJunk(checks.subject, wave, code) ? all : 0;
            }
        }
        reset(0, Operands.vgpr(checks.subject.ownVgprs()));
        if (junk.length > Operands.AGPR0) {
            reset(Operands.AGPR0, junk.length);
        }
    }

    private void reset(int from, int to) {
        System.arraycopy(initial, from, junk, from, to - from);
        Arrays.fill(kinds, from, to, WHOLE);
    }

    /** Returns whether the step reads any junk. */
    boolean beforeStep(Wave wave, StepFacts facts, long exec, boolean hasValues) {
        Flow flow = facts.flow();
        long lanes = flow.ignoresExec ? wave.allLanes : exec;
        boolean readsJunk = holdsJunk(flow.scalarSources, flow.vectorSources, lanes);
        if (readsJunk || flow.skipsLanes) {
            follow(wave, facts, lanes, hasValues);
        } else {
            overwrite(flow.scalarResults, flow.vectorResults, lanes);
        }
        return readsJunk;
    }

    boolean holdsJunk(int[] scalars, int[] vectors, long lanes) {
        long found = 0;
        for (int register : vectors) {
            found |= junk[register];
        }
        found &= lanes;
        for (int register : scalars) {
            found |= junk[register];
        }
        return found != 0;
    }

    void overwrite(int[] scalars, int[] vectors, long lanes) {
        for (int register : vectors) {
            junk[register] &= ~lanes;
        }
        for (int register : scalars) {
            junk[register] = 0;
        }
    }

    void afterStep(Wave wave, Flow flow) {
        for (; keptLanes != 0; keptLanes &= keptLanes - 1) {
            int lane = Long.numberOfTrailingZeros(keptLanes);
            int register = flow.vectorResults[0];
            junk[register] |= wave.vector[register][lane] == keptValues[lane] ? 1L << lane : 0;
        }
    }

    /** Makes more lanes or bits of a register junk. */
    void spoil(int register, long where, byte kind) {
        kinds[register] = junk[register] == 0 ? kind : (byte) Math.max(kind, kinds[register]);
        junk[register] |= where;
    }

    private void follow(Wave wave, StepFacts facts, long lanes, boolean hasValues) {
        Flow flow = facts.flow();
        if (hasValues) {
            noteReads(wave, flow.scalarSources, -1);
            noteReads(wave, flow.vectorSources, lanes);
        }
        for (int register : flow.used) {
            if ((lanesOf(register) & (Operands.isVector(register) ? lanes : -1)) != 0) {
                checks.suspectJunk();
            }
        }
        if (hasValues && flow.skipsLanes && flow.vectorResults.length > 0 && !flow.ignoresExec) {
            keptLanes = junk[flow.vectorResults[0]] & lanes;
            System.arraycopy(wave.vector[flow.vectorResults[0]], 0, keptValues, 0, keptLanes == 0 ? 0 : wave.lanes);
        }
        for (int i = 0; i < flow.results.length; i++) {
            Flow.Result result = flow.results[i];
            boolean guesses = !hasValues && result.rule().needsValues();
            newJunk[i] = guesses ? guess(result, lanes) : junkOf(wave, result, lanes);
            newKinds[i] = guesses ? COMPUTED : kindOf(result);
        }
        for (int i = 0; i < flow.results.length; i++) {
            Flow.Result result = flow.results[i];
            int register = result.register();
            long written = !Operands.isVector(register)
                    ? ALL_BITS
                    : result.rule() == Flow.Rule.WRITE_LANE && hasValues
                            ? 1L << chosenLane(wave, result.instruction())
                            : lanes;
            junk[register] &= ~written;
            if ((newJunk[i] & written) != 0 && Flow.isExec(register)) {
                checks.suspectJunk();
            } else if ((newJunk[i] & written) != 0) {
                spoil(register, newJunk[i] & written, newKinds[i]);
            }
        }
    }

    private void noteReads(Wave wave, int[] registers, long lanes) {
        for (int register : registers) {
            if (!noted[register] && (junk[register] & lanes) != 0) {
                noted[register] = true;
                int lane = Operands.isVector(register)
                        ? Long.numberOfTrailingZeros(junk[register] & lanes)
                        : Fault.WHOLE_WAVE;
                checks.noteJunkRead(register, Position.of(wave, lane));
            }
        }
    }

    private byte kindOf(Flow.Result result) {
        int kind = result.rule() == Flow.Rule.COPY || result.rule() == Flow.Rule.SELECT ? WHOLE : COMPUTED;
        for (int register : result.sources()) {
            kind = junk[register] == 0 ? kind : Math.max(kind, kinds[register]);
        }
        return (byte) kind;
    }

    /** The lanes in which an operand is junk. */
    private long lanesOf(int operand) {
        if (Operands.isVector(operand)) {
            return junk[operand];
        }
        return junk[operand] != 0 ? -1 : 0;
    }

    private long anyOf(Flow.Result result) {
        long any = 0;
        for (int register : result.sources()) {
            any |= lanesOf(register);
        }
        return any;
    }

    private long guess(Flow.Result result, long lanes) {
        long kept = result.rule() == Flow.Rule.WRITE_LANE ? junk[result.register()] : 0;
        return (anyOf(result) & lanes) != 0 ? -1 : kept;
    }

    private long junkOf(Wave wave, Flow.Result result, long lanes) {
        Instruction instruction = result.instruction();
        long any = anyOf(result);
        if (any == 0) {
            return 0;
        }
        boolean isScalarUnit = instruction.opcode().encoding().isScalarAlu();
        return switch (result.rule()) {
            case USE -> 0;
            case COPY -> isScalarUnit ? junk[result.sources()[0]] : any;
            case ARITHMETIC ->
                isScalarUnit || Operands.isVector(result.register()) ? any : (any & lanes) >>> 32 * result.dword();
            case ACROSS_LANES -> (any & lanes) != 0 ? -1 : 0;
            case WRITE_LANE -> -1;
            case READ_LANE -> -(any >>> chosenLane(wave, instruction) & 1);
            case SELECT -> isScalarUnit ? scalarChoice(wave, result) : vectorChoice(wave, instruction);
            case NARROW_EXEC ->
                !Flow.isExec(result.register()) ? 0 : (bitsOf(instruction, Role.SRC0) & lanes) >>> 32 * result.dword();
            case AND, AND_NOT, OR, OR_NOT, XOR -> {
                long bits = logic(wave, result.rule(), instruction);
                yield result.register() == Operands.SCC ? Long.signum(bits) : bits >>> 32 * result.dword();
            }
        };
    }

    private static int chosenLane(Wave wave, Instruction instruction) {
        return instruction.opcode().is(Key.V_READFIRSTLANE_B32)
                ? wave.firstLane()
                : (int) ScalarOperand.of(instruction, Role.SRC1).read(wave) & (wave.lanes - 1);
    }

    /** The junk bits of a scalar operand. */
    private long bitsOf(Instruction instruction, Role role) {
        int operand = instruction.get(role);
        boolean isPair = Operands.isScalarRegister(operand) && instruction.dwords(role) == 2;
        return junk[operand] | (isPair ? junk[operand + 1] << 32 : 0);
    }

    private long logic(Wave wave, Flow.Rule rule, Instruction instruction) {
        long firstJunk = bitsOf(instruction, Role.SRC0);
        long secondJunk = bitsOf(instruction, Role.SRC1);
        if (rule == Flow.Rule.XOR) {
            return firstJunk | secondJunk;
        }
        // The bits of each operand that leave the result to the other.
        long first = ScalarOperand.of(instruction, Role.SRC0).read(wave);
        long second = ScalarOperand.of(instruction, Role.SRC1).read(wave);
        first = rule == Flow.Rule.OR || rule == Flow.Rule.OR_NOT ? ~first : first;
        second = rule == Flow.Rule.OR || rule == Flow.Rule.AND_NOT ? ~second : second;
        return (firstJunk & (second | secondJunk)) | (secondJunk & first);
    }

    private long scalarChoice(Wave wave, Flow.Result result) {
        long chosen = bitsOf(result.instruction(), wave.scc() ? Role.SRC0 : Role.SRC1);
        return lanesOf(Operands.SCC) | chosen >>> 32 * result.dword();
    }

    private long vectorChoice(Wave wave, Instruction instruction) {
        int mask = instruction.get(Role.SRC2) == Operands.OFF ? Operands.VCC : instruction.get(Role.SRC2);
        long second = wave.mask(mask);
        return junk[mask]
                | junk[mask + 1] << 32
                | (~second & lanesOf(checks.subject.canonical(instruction.get(Role.SRC0))))
                | (second & lanesOf(checks.subject.canonical(instruction.get(Role.SRC1))));
    }
}
