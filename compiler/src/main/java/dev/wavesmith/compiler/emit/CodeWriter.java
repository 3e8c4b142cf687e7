package dev.wavesmith.compiler.emit;

import dev.wavesmith.assembler.Emitter;
import dev.wavesmith.assembler.Expression;
import dev.wavesmith.assembler.Operator;
import dev.wavesmith.assembler.Symbol;
import dev.wavesmith.codeobject.RelocationType;
import dev.wavesmith.compiler.finish.Listing;
import dev.wavesmith.compiler.finish.Listing.Part;
import dev.wavesmith.compiler.finish.Listing.Reference;
import dev.wavesmith.ir.DebugLocation;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Trait;
import org.jspecify.annotations.Nullable;

/** Writes one function's labels and instructions. */
final class CodeWriter {
    private static final int LITERAL_BYTES = 4;

    private final Emitter out;
    private final Symbols symbols;
    private final Opcode getPc;
    private final String labelPrefix;
    private int size;
    private @Nullable DebugLocation lastLine;

    /** Where the last {@code s_getpc_b64} ended, which is the address that it read. */
    private int pcOffset;

    CodeWriter(Emitter out, Symbols symbols, Opcode getPc, int functionNumber) {
        this.out = out;
        this.symbols = symbols;
        this.getPc = getPc;
        labelPrefix = ".LBB" + functionNumber + "_";
    }

    /** Returns the code's size in bytes. */
    int write(Listing listing) {
        for (Part part : listing.parts) {
            if (part.isTarget) {
                out.label(label(part));
            }
            for (Instruction instruction : part.code) {
                size += instruction.size();
                noteLine(listing.lineOf(instruction));
                Reference reference = listing.referenceOf(instruction);
                if (reference == null) {
                    out.instruction(instruction);
                } else {
                    out.instruction(instruction, operand(part, instruction, reference));
                }
                if (instruction.opcode() == getPc) {
                    pcOffset = size;
                    if (part.jumpsByAddress) {
                        out.label(pcLabel(part));
                    }
                }
            }
        }
        return size;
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
        dev.wavesmith.compiler.ssa.Symbol global = reference.symbol();
        if (global == null) {
            return out.symbol(reference.isHighHalf() ? "SCRATCH_RSRC_DWORD1" : "SCRATCH_RSRC_DWORD0");
        }
        RelocationType low = global.preemptible() ? RelocationType.GOTPCREL32_LO : RelocationType.REL32_LO;
        RelocationType high = global.preemptible() ? RelocationType.GOTPCREL32_HI : RelocationType.REL32_HI;
        // The relocation measures from the literal itself.
        return Expression.relocated(
                symbols.of(global.name()), reference.isHighHalf() ? high : low, size - LITERAL_BYTES - pcOffset);
    }
}
