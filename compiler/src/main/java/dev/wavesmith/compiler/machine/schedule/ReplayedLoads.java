package dev.wavesmith.compiler.machine.schedule;

import dev.wavesmith.base.IntList;
import dev.wavesmith.compiler.machine.Bank;
import dev.wavesmith.compiler.machine.MachineBlock;
import dev.wavesmith.compiler.machine.MachineInstruction;
import dev.wavesmith.compiler.machine.Pressure;
import dev.wavesmith.compiler.machine.Procedure;
import dev.wavesmith.isa.Unit;
import java.util.List;

/**
 * A page fault replays a whole run of loads, so none of them may overwrite an address of the run. Where there are
 * registers to spare, this keeps the addresses live to the run's end. Elsewhere the run is later broken by a no-op.
 */
public final class ReplayedLoads {
    private ReplayedLoads() {}

    public static void keepAddresses(Procedure procedure, Pressure pressure, int vgprs) {
        for (MachineBlock block : procedure.blocks) {
            List<MachineInstruction> code = block.code;
            boolean isMeasured = false;
            for (int start = 0, end; start < code.size(); start = end) {
                end = start + 1;
                while (end < code.size() && continuesRun(code.get(end - 1), code.get(end))) {
                    end++;
                }
                if (end - start > 1) {
                    if (!isMeasured) {
                        pressure.measure(block);
                        isMeasured = true;
                    }
                    keep(
                            code.subList(start, end),
                            vgprs - pressure.liveBefore(start, Bank.VECTOR.ordinal()),
                            procedure);
                }
            }
        }
    }

    private static boolean continuesRun(MachineInstruction previous, MachineInstruction next) {
        return previous.isPlainLoad()
                && next.isPlainLoad()
                && next.hardware().opcode().unit() != Unit.LDS
                && next.hardware().opcode().unit()
                        == previous.hardware().opcode().unit()
                && !next.updatesInPlace();
    }

    private static void keep(List<MachineInstruction> loads, int room, Procedure procedure) {
        IntList addresses = new IntList();
        int left = room;
        for (int i = loads.size() - 1; i >= 0; i--) {
            for (int use : loads.get(i).uses) {
                addresses.add(use);
            }
            for (int def : loads.get(i).defs) {
                left -= procedure.registers.isIn(Bank.VECTOR, def) ? 1 : 0;
            }
        }
        if (left >= 0) {
            MachineInstruction last = loads.get(loads.size() - 1);
            last.uses = addresses.toArray();
            last.writesEarly = true;
        }
    }
}
