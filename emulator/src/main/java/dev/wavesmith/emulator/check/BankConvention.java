package dev.wavesmith.emulator.check;

import dev.wavesmith.codeobject.Elf;
import dev.wavesmith.codeobject.ElfFile;
import dev.wavesmith.emulator.Finding;
import dev.wavesmith.emulator.machine.Fault;
import dev.wavesmith.emulator.machine.Position;
import dev.wavesmith.emulator.machine.Report;
import dev.wavesmith.emulator.machine.Step;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import java.util.Map;
import java.util.TreeMap;

/**
 * Finds a function that is entered or left with VGPR banks selected, which the other side's code does not expect. Only
 * function symbols count, as a subroutine within a kernel may have rules of its own.
 */
final class BankConvention {
    private static final int RETURN_ADDRESS = Operands.sgpr(30);

    private final Reporter reporter;

    /** The functions that are no kernels, by their addresses. Read when first needed. */
    private final TreeMap<Long, ElfFile.Symbol> functions = new TreeMap<>();

    private boolean hasReadSymbols;

    BankConvention(Reporter reporter) {
        this.reporter = reporter;
    }

    /** The wave has executed this step under banks other than the first. */
    void passed(Wave wave, Step step) {
        Instruction instruction = step.instruction();
        Key key = instruction == null ? Key.S_NOP : instruction.opcode().key();
        if (instruction == null || (key != Key.S_SWAPPC_B64 && key != Key.S_CALL_B64 && key != Key.S_SETPC_B64)) {
            return;
        }
        readSymbols();
        ElfFile.Symbol callee = functions.get(wave.pc);
        Map.Entry<Long, ElfFile.Symbol> around = functions.floorEntry(step.address());
        if (callee != null) {
            report(wave, step, callee.name() + " is called");
        } else if (key == Key.S_SETPC_B64
                && instruction.get(Role.SRC0) == RETURN_ADDRESS
                && around != null
                && step.address() < around.getKey() + around.getValue().size()) {
            report(wave, step, around.getValue().name() + " returns");
        }
    }

    private void readSymbols() {
        if (hasReadSymbols) {
            return;
        }
        hasReadSymbols = true;
        Subject subject = reporter.checks.subject;
        for (ElfFile.Symbol symbol : subject.object().elf().symbols()) {
            if (symbol.type() == Elf.STT_FUNC && symbol.isInSection()) {
                functions.put(subject.image().base + symbol.value(), symbol);
            }
        }
        subject.object().kernels().forEach(kernel -> functions.remove(subject.image().base + kernel.entryAddress()));
    }

    private void report(Wave wave, Step step, String what) {
        reporter.report(new Report(
                Finding.Kind.CALLING_CONVENTION,
                what + " while s_set_vgpr_msb 0x" + Integer.toHexString(step.banks()) + " is in force; the ABI needs 0",
                new Position(step, wave.group.index, wave.workItem(Fault.WHOLE_WAVE)),
                null));
    }
}
