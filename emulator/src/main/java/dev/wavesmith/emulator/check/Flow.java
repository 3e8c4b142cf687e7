package dev.wavesmith.emulator.check;

import dev.wavesmith.base.IntList;
import dev.wavesmith.emulator.memory.MemoryInstructions;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.RegisterList;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.Trait;
import dev.wavesmith.isa.Unit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Which registers each result of an instruction is made from. Naming too many costs time, but no false finding. */
final class Flow {
    /** How junk gets from the sources to a result. */
    enum Rule {
        /** From any bit to all, within a lane. */
        ARITHMETIC,
        COPY,
        /** From any lane to all. */
        ACROSS_LANES,
        /** The sources are the two choices and the mask or SCC. */
        SELECT,
        READ_LANE,
        WRITE_LANE,
        AND,
        AND_NOT,
        OR,
        OR_NOT,
        XOR,
        /** The result is EXEC, made with AND. */
        NARROW_EXEC,
        /** The sources are addresses, atomic operands or conditions, and the results come from elsewhere. */
        USE;

        /** Whether what gets through depends on values that are no junk. */
        boolean needsValues() {
            return this != ARITHMETIC && this != COPY && this != ACROSS_LANES && this != USE;
        }
    }

    /** {@code dword} is the result's place in its operand. */
    record Result(Rule rule, Instruction instruction, int register, int dword, int[] sources) {}

    private record Operand(@Nullable Role role, int dword, int register) {}

    private static final Map<Role, Integer> SOURCE_NUMBERS = Map.of(Role.SRC0, 0, Role.SRC1, 1, Role.SRC2, 2);

    final Result[] results;
    final int[] scalarSources;
    final int[] vectorSources;
    final int[] scalarResults;
    final int[] vectorResults;

    /** The sources that must not be junk. */
    final int[] used;

    /** Whether it reads inactive lanes. */
    final boolean ignoresExec;

    /** Whether it may leave active lanes of its result as they are. */
    final boolean skipsLanes;

    private final Subject subject;
    private final List<Result> allResults = new ArrayList<>();
    private final IntList allSources = new IntList();
    private final IntList allUsed = new IntList();

    Flow(Instruction instruction, Subject subject) {
        this.subject = subject;
        Instruction second = instruction.dualY();
        if (second == null) {
            add(instruction);
        } else {
            add(alone(instruction));
            add(alone(second));
        }
        Opcode opcode = instruction.opcode();
        Rule rule = ruleOf(instruction);
        this.results = allResults.toArray(new Result[0]);
        int[] sources = allSources.toArray();
        int[] written = allResults.stream().mapToInt(Result::register).toArray();
        this.scalarSources = those(sources, false);
        this.vectorSources = those(sources, true);
        this.scalarResults = those(written, false);
        this.vectorResults = those(written, true);
        this.used = allUsed.toArray();
        this.ignoresExec = rule == Rule.READ_LANE || rule == Rule.WRITE_LANE || opcode.is(Trait.MATRIX);
        this.skipsLanes = rule == Rule.WRITE_LANE || opcode.encoding().isDpp();
    }

    private static Instruction alone(Instruction half) {
        Instruction single = new Instruction(half.opcode());
        half.opcode().operands().forEach(field -> single.set(field.role(), half.get(field.role())));
        return single;
    }

    private static int[] those(int[] registers, boolean vector) {
        IntList chosen = new IntList();
        for (int register : registers) {
            if (Operands.isVector(register) == vector) {
                chosen.add(register);
            }
        }
        return chosen.toArray();
    }

    private void add(Instruction instruction) {
        Rule rule = ruleOf(instruction);
        Opcode opcode = instruction.opcode();
        RegisterList list = new RegisterList();
        instruction.listRegisters(list);
        List<Operand> reads = new ArrayList<>();
        List<Operand> writes = new ArrayList<>();
        // Such an instruction reads its destination only to keep a part of it.
        boolean keeps = rule == Rule.USE
                || rule == Rule.WRITE_LANE
                || opcode.encoding().isSdwa()
                || (rule == Rule.ACROSS_LANES && !opcode.is(Trait.MATRIX));
        for (int i = 0; i < list.size(); i++) {
            Role role = list.role(i);
            for (int dword = 0; dword < list.dwords(i); dword++) {
                Operand operand = new Operand(role, dword, subject.canonical(list.first(i) + dword));
                if (operand.register >= Operands.limit(subject.target())) {
                    // The wave has no such register, so the instruction will fault.
                    continue;
                }
                if (list.isRead(i) && !(keeps && role == Role.DST) && !isExec(operand.register)) {
                    reads.add(operand);
                }
                if (list.isWritten(i)) {
                    writes.add(operand);
                }
            }
        }
        for (Operand read : reads) {
            allSources.add(read.register);
            boolean isStored = opcode.is(Trait.STORE) && (read.role == Role.DATA0 || read.role == Role.DATA1);
            if ((rule == Rule.USE || writes.isEmpty()) && !isStored && !MemoryInstructions.prefetches(opcode)) {
                allUsed.add(read.register);
            }
        }
        for (Operand write : writes) {
            IntList sources = new IntList();
            for (Operand read : reads) {
                if (feeds(instruction, rule, read, write)) {
                    sources.add(read.register);
                }
            }
            allResults.add(new Result(rule, instruction, write.register, write.dword, sources.toArray()));
        }
    }

    static boolean isExec(int register) {
        return register == Operands.EXEC || register == Operands.EXEC_HI;
    }

    /** Compilers often leave the unused half of a wide operand unset. */
    private static boolean feeds(Instruction instruction, Rule rule, Operand read, Operand write) {
        if (rule == Rule.USE || write.role != Role.DST) {
            return rule != Rule.USE;
        }
        Opcode opcode = instruction.opcode();
        Integer number = read.role == null ? null : SOURCE_NUMBERS.get(read.role);
        if (number != null && opcode.is(Trait.PACKED) && instruction.dwords(Role.DST) == 2) {
            return read.dword
                    == (instruction.get(write.dword == 0 ? Modifier.OP_SEL : Modifier.OP_SEL_HI) >> number & 1);
        }
        return switch (opcode.key()) {
            case V_MAD_U64_U32,
                    V_MAD_I64_I32,
                    V_MAD_NC_U64_U32,
                    V_MAD_NC_I64_I32,
                    V_MUL_U64,
                    V_LSHL_ADD_U64,
                    V_LSHLREV_B64,
                    S_LSHL_B64 -> read.dword <= write.dword;
            case V_PK_MOV_B32 ->
                number != null
                        && number == write.dword
                        && read.dword == (instruction.get(Modifier.OP_SEL) >> number & 1);
            default -> rule != Rule.COPY || read.dword == write.dword;
        };
    }

    private static Rule ruleOf(Instruction instruction) {
        Opcode opcode = instruction.opcode();
        if (opcode.encoding().isDpp() || opcode.encoding().isDpp8() || opcode.is(Trait.MATRIX)) {
            return Rule.ACROSS_LANES;
        }
        boolean isPlain =
                !opcode.encoding().isSdwa() && (instruction.get(Modifier.NEG) | instruction.get(Modifier.ABS)) == 0;
        Key key = opcode.key();
        return switch (key) {
            case V_MOV_B32,
                    V_MOV_B64,
                    V_ACCVGPR_MOV_B32,
                    V_ACCVGPR_READ_B32,
                    V_ACCVGPR_WRITE_B32,
                    S_MOV_B32,
                    S_MOV_B64 -> isPlain ? Rule.COPY : Rule.ARITHMETIC;
            case V_CNDMASK_B32, S_CSELECT_B32, S_CSELECT_B64 -> isPlain ? Rule.SELECT : Rule.ARITHMETIC;
            case V_READLANE_B32, V_READFIRSTLANE_B32 -> Rule.READ_LANE;
            case V_WRITELANE_B32 -> Rule.WRITE_LANE;
            case S_AND_B32, S_AND_B64 -> Rule.AND;
            case S_AND_NOT1_B32, S_AND_NOT1_B64 -> Rule.AND_NOT;
            case S_OR_B32, S_OR_B64 -> Rule.OR;
            case S_OR_NOT1_B32, S_OR_NOT1_B64 -> Rule.OR_NOT;
            case S_XOR_B32, S_XOR_B64 -> Rule.XOR;
            case S_AND_SAVEEXEC_B32, S_AND_SAVEEXEC_B64 -> Rule.NARROW_EXEC;
            case V_PERMLANE16_B32,
                    V_PERMLANEX16_B32,
                    V_PERMLANE16_VAR_B32,
                    V_PERMLANEX16_VAR_B32,
                    V_PERMLANE64_B32,
                    V_PERMLANE16_SWAP_B32,
                    V_PERMLANE32_SWAP_B32,
                    V_PERMLANE_BCAST_B32,
                    V_PERMLANE_UP_B32,
                    V_PERMLANE_DOWN_B32,
                    V_PERMLANE_XOR_B32,
                    DS_SWIZZLE_B32,
                    DS_PERMUTE_B32,
                    DS_BPERMUTE_B32,
                    DS_BPERMUTE_FI_B32 -> Rule.ACROSS_LANES;
            default -> opcode.unit() == Unit.VALU || opcode.unit() == Unit.SALU ? Rule.ARITHMETIC : Rule.USE;
        };
    }
}
