package dev.wavesmith.lint;

import dev.wavesmith.analysis.MachineFunction;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Modifier;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Places mends so that none stands in a clause: the clause ends where the first of them goes. */
final class ClauseEdits {
    /** An instruction's clause, and how many of its instructions come before this one. */
    private record Member(Place clause, int number) {}

    private final SourceMap map;
    private final Map<List<Object>, Member> members = new HashMap<>();

    ClauseEdits(CodeInput input, SourceMap map) {
        this.map = map;
        if (input.target().instructions().find(Key.S_CLAUSE) != null) {
            RoutineFinder.forEachEntry(input, this::findMembers);
        }
    }

    private void findMembers(Routine routine) {
        MachineFunction function = routine.code().whole();
        Place clause = null;
        int length = 0;
        int number = 0;
        for (int block = 0; block < function.blockCount(); block++) {
            for (Instruction instruction : function.block(block)) {
                if (clause != null && number < length) {
                    members.put(key(routine.place(instruction.tag())), new Member(clause, number++));
                }
                if (instruction.opcode().is(Key.S_CLAUSE)) {
                    clause = routine.place(instruction.tag());
                    length = (instruction.get(Modifier.IMMEDIATE) & 63) + 1;
                    number = 0;
                }
            }
        }
    }

    private static List<Object> key(Place place) {
        return List.of(place.section(), place.address());
    }

    boolean canBreak(Place place) {
        Member member = members.get(key(place));
        return member == null || map.isWrittenOut(member.clause);
    }

    void write(List<Report.Fault> faults, Edits edits) {
        Map<Integer, Integer> lengths = new HashMap<>();
        for (Report.Fault fault : faults) {
            Member member = members.get(key(fault.at()));
            boolean opens = member != null && member.number == 0;
            edits.insertBefore(map.position(member != null && opens ? member.clause : fault.at()), fault.mend());
            if (member != null && !opens) {
                lengths.merge(map.position(member.clause), member.number, Math::min);
            }
        }
        // One instruction is no clause. The wait state that s_clause gave may be needed, so it stays.
        lengths.forEach((clause, length) -> edits.replace(clause, length < 2 ? "s_nop 0" : "s_clause " + (length - 1)));
    }
}
