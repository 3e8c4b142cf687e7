package dev.wavesmith.assembler.source;

import dev.wavesmith.assembler.Expression;
import dev.wavesmith.assembler.emit.SectionBuffer;
import dev.wavesmith.assembler.emit.SymbolState;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.RegisterList;
import dev.wavesmith.isa.Target;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Keeps {@code .amdgcn.next_free_vgpr} and its kin above every register named so far. Few sources read them, so it only
 * notes where instructions lie, and decodes those when one of the symbols is used.
 */
final class RegisterCounts {
    private record Run(Target target, SectionBuffer section, int start, int end) {}

    private final SymbolState sgprs;
    private final SymbolState vgprs;
    private final @Nullable SymbolState agprs;
    private final List<Run> unread = new ArrayList<>();
    private Target target;
    private @Nullable SectionBuffer section;
    private int start;
    private int end;

    RegisterCounts(Target target, SymbolState sgprs, SymbolState vgprs, @Nullable SymbolState agprs) {
        this.target = target;
        this.sgprs = sgprs;
        this.vgprs = vgprs;
        this.agprs = agprs;
    }

    void noteInstruction(SectionBuffer home, int from, int to) {
        if (home != section || from != end) {
            closeRun();
            section = home;
            start = from;
        }
        end = to;
    }

    void retarget(Target newTarget) {
        closeRun();
        target = newTarget;
    }

    /** Starts the counts afresh, as each kernel outside HSA does. */
    void restart() {
        closeRun();
        unread.clear();
        if (agprs != null) {
            for (SymbolState count : List.of(sgprs, vgprs, agprs)) {
                count.value = Expression.of(0);
            }
        }
    }

    /** Brings the counts up to date if this symbol is one of them. */
    void refresh(SymbolState symbol) {
        if (symbol != sgprs && symbol != vgprs && symbol != agprs) {
            return;
        }
        closeRun();
        RegisterList registers = new RegisterList();
        for (Run run : unread) {
            for (int at = run.start; at < run.end; ) {
                Instruction instruction =
                        run.target.instructions().decode(run.section.bytes().array(), at, run.end);
                at += instruction == null ? 4 : instruction.size();
                if (instruction != null) {
                    instruction.listRegisters(registers);
                    raise(registers);
                }
            }
        }
        unread.clear();
    }

    private void raise(RegisterList registers) {
        for (int i = 0; i < registers.size(); i++) {
            int first = registers.first(i);
            SymbolState count = Operands.isSgpr(first)
                    ? sgprs
                    : Operands.isVgpr(first) ? vgprs : Operands.isAgpr(first) ? agprs : null;
            if (count != null && count.value instanceof Expression.Constant known) {
                count.value = Expression.of(Math.max(known.value(), Operands.number(first) + registers.dwords(i)));
            }
        }
    }

    private void closeRun() {
        if (section != null) {
            unread.add(new Run(target, section, start, end));
            section = null;
        }
    }
}
