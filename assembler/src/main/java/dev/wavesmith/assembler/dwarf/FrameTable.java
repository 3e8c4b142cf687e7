package dev.wavesmith.assembler.dwarf;

import dev.wavesmith.assembler.Expression;
import dev.wavesmith.assembler.Section;
import dev.wavesmith.assembler.emit.AssemblyException;
import dev.wavesmith.assembler.emit.ObjectEmitter;
import dev.wavesmith.assembler.emit.Position;
import dev.wavesmith.assembler.emit.SectionBuffer;
import dev.wavesmith.assembler.emit.SymbolState;
import dev.wavesmith.base.ByteSink;
import dev.wavesmith.codeobject.Elf;
import java.util.ArrayList;
import java.util.List;

/** Collects call frame information, and writes {@code .debug_frame} or {@code .eh_frame}. */
public final class FrameTable {
    /** The unit of both code offsets and stack offsets. */
    private static final int FACTOR = 4;

    private static final int RETURN_ADDRESS_REGISTER = 16;
    private static final int ADVANCE_LOC4 = 0x04;
    private static final int PC_RELATIVE_SIGNED_32 = 0x1b;

    /** An opcode and its operands; each letter of the form is {@code u}nsigned, {@code f}actored or a {@code b}yte. */
    private record Rule(Position position, int opcode, String form, long[] operands) {}

    private static final class Procedure {
        final SectionBuffer buffer;
        final SymbolState label;
        final Position start;
        final List<Rule> rules = new ArrayList<>();
        Position end;
        long frameOffset;

        Procedure(SymbolState label, SectionBuffer buffer) {
            this.buffer = buffer;
            this.label = label;
            start = buffer.here();
            end = start;
        }
    }

    private final ObjectEmitter emitter;
    private final List<Procedure> procedures = new ArrayList<>();
    private boolean forUnwinding = true;
    private boolean forDebugging;

    public FrameTable(ObjectEmitter emitter) {
        this.emitter = emitter;
    }

    public void chooseSections(boolean ehFrame, boolean debugFrame) {
        forUnwinding = ehFrame;
        forDebugging = debugFrame;
    }

    public void start() {
        procedures.add(new Procedure(emitter.here(), emitter.current()));
    }

    public void end() {
        current().end = emitter.current().here();
    }

    /** Adds the rule that a directive states, with registers given by their DWARF numbers. */
    public void rule(String directive, long[] operands) {
        Procedure procedure = current();
        long last = operands.length == 0 ? 0 : operands[operands.length - 1];
        switch (directive) {
            case ".cfi_def_cfa" -> {
                add(0x0c, "uu", operands);
                procedure.frameOffset = last;
            }
            case ".cfi_llvm_def_aspace_cfa" -> {
                add(0x30, "uuu", operands);
                procedure.frameOffset = operands[1];
            }
            case ".cfi_def_cfa_offset", ".cfi_adjust_cfa_offset" -> {
                procedure.frameOffset = directive.equals(".cfi_def_cfa_offset") ? last : procedure.frameOffset + last;
                add(0x0e, "u", operands.length == 1 ? new long[] {procedure.frameOffset} : operands);
            }
            case ".cfi_rel_offset" ->
                add(
                        0x11,
                        "uf",
                        operands.length == 2 ? new long[] {operands[0], last - procedure.frameOffset} : operands);
            case ".cfi_def_cfa_register" -> add(0x0d, "u", operands);
            case ".cfi_offset" -> add(0x11, "uf", operands);
            case ".cfi_val_offset" -> add(0x15, "uf", operands);
            case ".cfi_restore" -> add(0x06, "u", operands);
            case ".cfi_undefined" -> add(0x07, "u", operands);
            case ".cfi_same_value" -> add(0x08, "u", operands);
            case ".cfi_register" -> add(0x09, "uu", operands);
            case ".cfi_remember_state" -> add(0x0a, "", operands);
            case ".cfi_restore_state" -> add(0x0b, "", operands);
            case ".cfi_escape" -> add(-1, "b".repeat(operands.length), operands);
            default -> throw new AssemblyException(directive + " is not supported");
        }
    }

    private void add(int opcode, String form, long[] operands) {
        if (operands.length != form.length()) {
            throw new AssemblyException("expected " + form.length() + " operands");
        }
        for (int i = 0; i < operands.length; i++) {
            if (form.charAt(i) == 'b') {
                ObjectEmitter.checkFits(operands[i], 1);
            } else if (form.charAt(i) == 'f' ? operands[i] % FACTOR != 0 : operands[i] < 0) {
                throw new AssemblyException(
                        operands[i] + (form.charAt(i) == 'f' ? " is not a multiple of 4" : " is negative"));
            }
        }
        current().rules.add(new Rule(emitter.current().here(), opcode, form, operands));
    }

    private Procedure current() {
        Procedure procedure = procedures.get(procedures.size() - 1);
        if (procedure.buffer != emitter.current()) {
            throw new AssemblyException("the matching .cfi_startproc is in another section");
        }
        return procedure;
    }

    public void write() {
        if (forUnwinding && !procedures.isEmpty()) {
            write(new Section(".eh_frame", Elf.SHT_PROGBITS, Elf.SHF_ALLOC, 0, ""), true);
        }
        if (forDebugging && !procedures.isEmpty()) {
            write(Section.named(".debug_frame"), false);
        }
    }

    private void write(Section section, boolean unwinding) {
        emitter.section(section);
        emitter.align(8);
        ByteSink out = emitter.current().bytes();
        SymbolState common = emitter.here();
        int commonOffset = out.size();
        if (unwinding) {
            out.put32(0)
                    .put32(0)
                    .put8(1)
                    .text("zR")
                    .put8(0)
                    .put8(FACTOR)
                    .put8(FACTOR)
                    .put8(RETURN_ADDRESS_REGISTER);
            out.put8(1).put8(PC_RELATIVE_SIGNED_32);
        } else {
            out.put32(0)
                    .put32(-1)
                    .put8(4)
                    .put8(0)
                    .put8(8)
                    .put8(0)
                    .put8(FACTOR)
                    .put8(FACTOR)
                    .put8(RETURN_ADDRESS_REGISTER);
        }
        closeEntry(out, commonOffset, unwinding ? 4 : 8);
        for (Procedure procedure : procedures) {
            int entry = out.size();
            long length = procedure.end.offset() - procedure.start.offset();
            out.put32(0);
            if (unwinding) {
                out.put32(out.size() - commonOffset);
                emitter.value(Expression.minus(procedure.label, emitter.here()), 4);
                out.put32((int) length).put8(0);
            } else {
                emitter.value(common, 4);
                emitter.value(procedure.label, 8);
                out.put64(length);
            }
            writeRules(procedure);
            closeEntry(out, entry, unwinding && procedure != procedures.get(procedures.size() - 1) ? 4 : 8);
        }
    }

    private void writeRules(Procedure procedure) {
        SectionBuffer out = emitter.current();
        long address = procedure.start.offset();
        for (Rule rule : procedure.rules) {
            if (rule.position.offset() != address) {
                out.bytes().put8(ADVANCE_LOC4).put32((int) ((rule.position.offset() - address) / FACTOR));
                address = rule.position.offset();
            }
            out.put(rule.opcode, rule.opcode < 0 ? 0 : 1);
            for (int i = 0; i < rule.operands.length; i++) {
                switch (rule.form.charAt(i)) {
                    case 'b' -> out.put(rule.operands[i], 1);
                    case 'f' -> out.putLeb(rule.operands[i] / FACTOR, true, 0);
                    default -> out.putLeb(rule.operands[i], false, 0);
                }
            }
        }
    }

    private static void closeEntry(ByteSink out, int start, int alignment) {
        out.align(alignment).set32(start, out.size() - start - 4);
    }
}
