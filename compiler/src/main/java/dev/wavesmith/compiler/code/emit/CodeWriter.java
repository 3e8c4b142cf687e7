package dev.wavesmith.compiler.code.emit;

import dev.wavesmith.assembler.Emitter;
import dev.wavesmith.assembler.Expression;
import dev.wavesmith.assembler.Operator;
import dev.wavesmith.assembler.Symbol;
import dev.wavesmith.base.InputException;
import dev.wavesmith.codeobject.RelocationType;
import dev.wavesmith.compiler.code.finish.Listing;
import dev.wavesmith.compiler.code.finish.Listing.Part;
import dev.wavesmith.compiler.code.finish.Listing.Reference;
import dev.wavesmith.compiler.target.UnsupportedException;
import dev.wavesmith.ir.DebugLocation;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Trait;
import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;

/** Writes one function's labels and instructions. */
final class CodeWriter {
    private static final int LITERAL_BYTES = 4;

    private final Emitter out;
    private final Symbols symbols;
    private final Opcode getPc;
    private final String labelPrefix;

    /** For an instruction or a part: how many remarks come before whatever follows it. */
    private final IdentityHashMap<Object, Integer> remarksUpTo = new IdentityHashMap<>(0);

    private long uniqueNumber;
    private int remarksWritten;
    private int size;
    private @Nullable DebugLocation lastLine;

    /** Where the last {@code s_getpc_b64} ended, which is the address that it read. */
    private int pcOffset;

    CodeWriter(Emitter out, Symbols symbols, Opcode getPc, int functionNumber) {
        this.out = out;
        this.symbols = symbols;
        this.getPc = getPc;
        labelPrefix = ".LBB" + functionNumber + "_";
        uniqueNumber = (long) functionNumber << 24;
    }

    /** Returns the code's size in bytes. */
    int write(Listing listing) {
        findRemarks(listing);
        for (Part part : listing.parts) {
            if (part.isTarget) {
                out.label(label(part));
            }
            writeRemarksAt(listing, part);
            int runs = 0;
            for (Instruction instruction : part.code) {
                writeEncoded(part, runs++);
                size += instruction.size();
                noteLine(listing.lineOf(instruction));
                Reference reference = listing.referenceOf(instruction);
                String text = listing.textOf(instruction);
                if (text != null) {
                    passOn(text);
                } else if (reference == null) {
                    out.instruction(instruction);
                } else {
                    out.instruction(instruction, operand(part, instruction, reference));
                }
                writeRemarksAt(listing, instruction);
                if (instruction.opcode() == getPc) {
                    pcOffset = size;
                    if (part.jumpsByAddress) {
                        out.label(pcLabel(part));
                    }
                }
            }
            writeEncoded(part, runs);
        }
        writeRemarks(listing, listing.remarks.size());
        return size;
    }

    private void writeEncoded(Part part, int run) {
        if (!part.encoded.isEmpty()) {
            out.bytes(part.encoded.get(run));
            size += part.encoded.get(run).length;
        }
    }

    private void passOn(String text) {
        try {
            out.inlineAssembly(text.replace(Listing.UNIQUE_NUMBER, Long.toString(uniqueNumber++)));
        } catch (InputException fault) {
            throw new UnsupportedException(
                    "in inline assembly: " + fault.diagnostics().get(0).message(), -1);
        }
    }

    /** A remark whose place has been merged or dropped goes with the next one that still has its own. */
    private void findRemarks(Listing listing) {
        for (int i = 0; i < listing.remarks.size(); i++) {
            Listing.Remark remark = listing.remarks.get(i);
            remarksUpTo.put(remark.previous() != null ? remark.previous() : remark.part(), i + 1);
        }
    }

    private void writeRemarks(Listing listing, int end) {
        while (remarksWritten < end) {
            out.comment(listing.remarks.get(remarksWritten++).text());
        }
    }

    private void writeRemarksAt(Listing listing, Object place) {
        if (remarksWritten < listing.remarks.size()) {
            writeRemarks(listing, remarksUpTo.getOrDefault(place, 0));
        }
    }

    private void noteLine(@Nullable DebugLocation line) {
        if (line != null && line != lastLine) {
            out.sourceLine(line.directory(), line.file(), line.line(), line.column());
            lastLine = line;
        }
    }

    private Symbol label(Part part) {
        return out.symbol(labelPrefix + part.index);
    }

    private Symbol pcLabel(Part part) {
        return out.symbol(labelPrefix + part.index + "_pc");
    }

    private Expression operand(Part from, Instruction instruction, Reference reference) {
        Part target = reference.part();
        if (target != null && instruction.opcode().is(Trait.BRANCH)) {
            return label(target);
        }
        if (target != null) {
            Expression distance = Expression.minus(label(target), pcLabel(from));
            return reference.isHighHalf()
                    ? new Expression.Binary(Operator.SHIFT_RIGHT, distance, Expression.of(32))
                    : new Expression.Binary(Operator.AND, distance, Expression.of(0xffffffffL));
        }
        dev.wavesmith.compiler.graph.Symbol global = reference.symbol();
        if (global == null) {
            return out.symbol(reference.isHighHalf() ? "SCRATCH_RSRC_DWORD1" : "SCRATCH_RSRC_DWORD0");
        }
        if (instruction.opcode().is(Key.S_MOV_B32)) {
            return Expression.relocated(
                    symbols.of(global.name()),
                    reference.isHighHalf() ? RelocationType.ABS32_HI : RelocationType.ABS32_LO,
                    0);
        }
        RelocationType low = global.preemptible() ? RelocationType.GOTPCREL32_LO : RelocationType.REL32_LO;
        RelocationType high = global.preemptible() ? RelocationType.GOTPCREL32_HI : RelocationType.REL32_HI;
        // The relocation measures from the literal itself.
        return Expression.relocated(
                symbols.of(global.name()), reference.isHighHalf() ? high : low, size - LITERAL_BYTES - pcOffset);
    }
}
