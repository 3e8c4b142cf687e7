package dev.wavesmith.analysis.flow;

import dev.wavesmith.analysis.CodeSection;
import dev.wavesmith.analysis.DecodedFunction.Reference;
import dev.wavesmith.analysis.flow.Scalars.Value;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.RegisterList;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.Trait;
import dev.wavesmith.isa.Unit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;

/** Lists the places that code names by their distance from itself. */
public final class Distances {
    private final CodeSection section;
    private final RegisterList registers = new RegisterList();
    private final List<Reference> references = new ArrayList<>();

    private Distances(CodeSection section) {
        this.section = section;
    }

    public static List<Reference> of(Collection<Step> steps, CodeSection section) {
        Distances distances = new Distances(section);
        steps.forEach(distances::list);
        return distances.references;
    }

    static Value branchTarget(Instruction branch, CodeSection section) {
        CodeSection.Relocated relocated = section.relocated(branch.tag());
        return relocated == null
                ? new Value(
                        Scalars.Kind.ADDRESS,
                        branch.tag() + branch.size() + 4 * (short) branch.get(Modifier.IMMEDIATE),
                        "")
                : new Value(Scalars.Kind.ADDRESS, branch.tag() + relocated.distance(), relocated.symbol());
    }

    private void list(Step step) {
        Instruction instruction = step.instruction;
        if (instruction.opcode().is(Trait.BRANCH)) {
            add(step, branchTarget(instruction, section), 0);
            return;
        }
        switch (instruction.opcode().key()) {
            case S_SETPC_B64, S_SWAPPC_B64, S_ADD_PC_I64 ->
                step.scalars.destinations(instruction, section).forEach(value -> add(step, value, 0));
            case S_CBRANCH_G_FORK -> add(step, Scalars.LOST, 0);
            case S_GETPC_B64, S_MOV_B32, S_MOV_B64 -> {}
            default -> listOther(step);
        }
    }

    private void listOther(Step step) {
        Instruction instruction = step.instruction;
        if (instruction.opcode().unit() == Unit.SALU) {
            step.scalars.evaluate(instruction, section).forEach(value -> add(step, value, 0));
            return;
        }
        instruction.listRegisters(registers);
        for (int i = 0; i < registers.size(); i++) {
            for (Value value : registers.isRead(i) ? step.scalars.of(registers.first(i)) : Set.<Value>of()) {
                if (registers.role(i) == Role.SBASE && !Operands.isScalarRegister(instruction.get(Role.SOFFSET))) {
                    add(step, value, instruction.get(Modifier.OFFSET));
                } else if (value.kind() == Scalars.Kind.COUNTER) {
                    add(step, Scalars.LOST, 0);
                }
            }
        }
    }

    private void add(Step step, Value value, int offset) {
        if (value.isPlace() || value.kind() == Scalars.Kind.LOST) {
            references.add(new Reference(step.offset(), value.isPlace(), value.number() + offset, value.symbol()));
        }
    }
}
