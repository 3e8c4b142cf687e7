package dev.wavesmith.compiler.machine.allocate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.wavesmith.compiler.machine.Bank;
import dev.wavesmith.compiler.machine.Liveness;
import dev.wavesmith.compiler.machine.MachineBlock;
import dev.wavesmith.compiler.machine.MachineBlock.Condition;
import dev.wavesmith.compiler.machine.MachineInstruction;
import dev.wavesmith.compiler.machine.MachineInstruction.Kind;
import dev.wavesmith.compiler.machine.Procedure;
import dev.wavesmith.isa.Role;
import java.util.BitSet;
import org.junit.jupiter.api.Test;

class AllocationCheckerTest {
    private final Procedure procedure = new Procedure();

    private static RegisterFile file(Bank bank) {
        BitSet usable = new BitSet();
        usable.set(0, 8);
        return new RegisterFile(bank, usable, new BitSet(), 2, -1);
    }

    private MachineBlock block() {
        MachineBlock block = new MachineBlock(0);
        procedure.append(block);
        return block;
    }

    private int define(MachineBlock block, Bank bank, int location) {
        int register = procedure.registers.create(bank);
        procedure.registers.setLocation(register, location);
        block.code.add(MachineInstruction.copyConstant(register, 0));
        return register;
    }

    private static MachineInstruction use(MachineBlock block, int... registers) {
        MachineInstruction user = new MachineInstruction(Kind.PLAIN, null, MachineInstruction.NONE, registers);
        block.code.add(user);
        return user;
    }

    /** The wave runs both sides of a divergent branch. The first overwrites register 0, and the second needs it. */
    private void divergentBranch(Bank bank) {
        MachineBlock head = block();
        MachineBlock first = block();
        MachineBlock second = block();
        head.branch(Condition.NO_LANES, second, first);
        first.jump(second);
        first.lanePredecessors.add(head);
        second.lanePredecessors.add(head);
        int value = define(head, bank, 0);
        use(first, define(first, bank, 0));
        use(second, value);
    }

    @Test
    void theSidesOfABranchMayShareAVectorRegister() {
        divergentBranch(Bank.VECTOR);
        AllocationChecker.check(procedure, file(Bank.VECTOR));
        assertThat(Allocator.run(procedure, new Liveness(procedure), file(Bank.VECTOR), 8, 0))
                .isTrue();
        assertThat(procedure.registers.location(1)).isEqualTo(procedure.registers.location(0));
    }

    @Test
    void theyMayNotShareAScalarRegister() {
        divergentBranch(Bank.SCALAR);
        assertThatIllegalStateException()
                .isThrownBy(() -> AllocationChecker.check(procedure, file(Bank.SCALAR)))
                .withMessageContaining("overwritten before its use");
        assertThat(Allocator.run(procedure, new Liveness(procedure), file(Bank.SCALAR), 8, 0))
                .isTrue();
        assertThat(procedure.registers.location(1)).isNotEqualTo(procedure.registers.location(0));
    }

    @Test
    void aValueOverwrittenLaterInALoopIsFound() {
        MachineBlock entry = block();
        MachineBlock loop = block();
        entry.jump(loop);
        loop.jump(loop);
        use(loop, define(entry, Bank.SCALAR, 3));
        define(loop, Bank.SCALAR, 3);
        assertThatIllegalStateException().isThrownBy(() -> AllocationChecker.check(procedure, file(Bank.SCALAR)));
    }

    @Test
    void aMisalignedTupleIsFound() {
        MachineBlock entry = block();
        MachineInstruction user = use(entry, define(entry, Bank.SCALAR, 1), define(entry, Bank.SCALAR, 2));
        user.operands = new int[] {MachineInstruction.operand(Role.SRC0, false, 0, 2)};
        assertThatIllegalStateException()
                .isThrownBy(() -> AllocationChecker.check(procedure, file(Bank.SCALAR)))
                .withMessageContaining("misaligned");
    }
}
