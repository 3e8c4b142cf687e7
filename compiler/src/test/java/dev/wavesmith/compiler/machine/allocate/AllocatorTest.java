package dev.wavesmith.compiler.machine.allocate;

import static dev.wavesmith.compiler.machine.ProcedureText.keys;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wavesmith.compiler.machine.Bank;
import dev.wavesmith.compiler.machine.Liveness;
import dev.wavesmith.compiler.machine.MachineBlock;
import dev.wavesmith.compiler.machine.MachineInstruction;
import dev.wavesmith.compiler.machine.Pressure;
import dev.wavesmith.compiler.machine.Procedure;
import dev.wavesmith.compiler.machine.ProcedureText;
import dev.wavesmith.compiler.machine.ProcedureVerifier;
import dev.wavesmith.compiler.machine.Registers;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AllocatorTest {
    /** Two quads pass through a loop that needs only one other, and the code after it needs all of those and one more. */
    private static final String LOOP = """
            b0:
              %v0 = entry !ordered
              dst(%v4..7) = ds_load_b128 addr(%v0) !lds,16
              dst(%v8..11) = ds_load_b128 addr(%v0) !lds,16
              dst(%v12..15) = ds_load_b128 addr(%v0) !lds,16
              next b1
            b1: depth=1 lanes=b0 lanes=b1
              dst(%v16..19) = ds_load_b128 addr(%v0) !lds,16
              ds_store_b128 addr(%v0) data0(%v12..15) !lds,16
              ds_store_b128 addr(%v0) data0(%v16..19) !lds,16
              if scc_set b1
              next b2
            b2: lanes=b1
              dst(%v20..23) = ds_load_b128 addr(%v0) !lds,16
              ds_store_b128 addr(%v0) data0(%v4..7) !lds,16
              ds_store_b128 addr(%v0) data0(%v20..23) !lds,16
              ds_store_b128 addr(%v0) data0(%v8..11) !lds,16
              ds_store_b128 addr(%v0) data0(%v12..15) !lds,16
            """;

    private static final String PRODUCT_LOOP = """
            b0:
              %v0 %v1 %v2 = entry !ordered
              %v4..7 = phi_copy 0 0 0 0 !ordered
              next b1
            b1: depth=1 lanes=b0 lanes=b1
              %v8..11 = copy %v4..7
              dst(%v8..11) = v_mfma_f32_16x16x16_f16 src0(%v0 %v1) src1(%v0 %v1) src2(%v8..11)
              %v4..7 = phi_copy %v8..11 !ordered
              if scc_set b1
              next b2
            b2: lanes=b1
              dst(%v12) = v_add_f32 src0(%v8) src1(%v9)
              ds_store_b32 addr(%v2) data0(%v12) !lds,4
            """;

    private static void allocate(Procedure procedure, Bank bank, int count) {
        BitSet usable = new BitSet();
        usable.set(0, count);
        RegisterFile file = new RegisterFile(bank, usable, new BitSet(), 2, -1);
        assertThat(Allocator.run(procedure, new Liveness(procedure), file, count, 0))
                .isTrue();
        ProcedureVerifier.verify(procedure, true);
        AllocationChecker.check(procedure, file);
    }

    /** Each copy that moves something, as its target's and its source's place. */
    private static List<String> moves(MachineBlock block, Registers registers) {
        List<String> moves = new ArrayList<>();
        for (MachineInstruction copy : block.code) {
            for (int i = 0; copy.isCopy() && i < copy.defs.length; i++) {
                String target = place(copy.defs[i], registers);
                String source = copy.uses[i] < 0 ? "constant" : place(copy.uses[i], registers);
                if (!target.equals(source)) {
                    moves.add(target + "<" + source);
                }
            }
        }
        return moves;
    }

    private static String place(int register, Registers registers) {
        return (registers.isSpilled(register)
                        ? "slot"
                        : registers.bank(register).toString())
                + registers.location(register);
    }

    @ParameterizedTest
    @CsvSource({"10", "14"})
    void whatALoopNeedsStaysInRegistersThere(int vgprs) {
        Procedure procedure = ProcedureText.read("gfx942", LOOP);
        allocate(procedure, Bank.VECTOR, vgprs);
        assertThat(moves(procedure.blocks.get(0), procedure.registers)).anyMatch(move -> move.startsWith("slot"));
        assertThat(moves(procedure.blocks.get(1), procedure.registers)).isEmpty();
    }

    @Test
    void aTupleIsSpilledWholeToNeighbouringSlots() {
        Procedure procedure = ProcedureText.read("gfx942", LOOP);
        allocate(procedure, Bank.VECTOR, 16);
        Registers registers = procedure.registers;
        List<Integer> slots = moves(procedure.blocks.get(0), registers).stream()
                .filter(move -> move.startsWith("slot"))
                .map(move -> Integer.valueOf(move.substring(4, move.indexOf('<'))))
                .toList();
        assertThat(slots).isIn(List.of(0, 1, 2, 3), List.of(0, 1, 2, 3, 4, 5, 6, 7));
    }

    @Test
    void withRoomNothingIsCopied() {
        Procedure procedure = ProcedureText.read("gfx942", LOOP);
        allocate(procedure, Bank.VECTOR, 18);
        assertThat(procedure.blocks)
                .allMatch(block -> moves(block, procedure.registers).isEmpty());
    }

    @ParameterizedTest
    @CsvSource({"gfx908, 256, true", "gfx942, 6, true", "gfx942, 256, false"})
    void anAccumulatorIsInAgprsIfItMustBeOrVgprsRunOut(String processor, int vgprs, boolean isInAgprs) {
        Procedure procedure = ProcedureText.read(processor, PRODUCT_LOOP);
        assertThat(Accumulators.place(procedure, new Pressure(procedure), vgprs, 8))
                .isEqualTo(isInAgprs);
        assertThat(procedure.registers.isIn(Bank.ACCUMULATOR, 8)).isEqualTo(isInAgprs);
        allocate(procedure, Bank.ACCUMULATOR, 8);
        allocate(procedure, Bank.VECTOR, vgprs);
        assertThat(moves(procedure.blocks.get(1), procedure.registers)).isEmpty();
        assertThat(keys(procedure.blocks.get(2))).filteredOn("copy"::equals).hasSize(isInAgprs ? 2 : 0);
    }
}
