package dev.wavesmith.assembler.source;

import dev.wavesmith.assembler.Expression;
import dev.wavesmith.assembler.emit.SymbolState;
import dev.wavesmith.assembler.emit.Syntax;
import dev.wavesmith.assembler.emit.TextEmitter;
import dev.wavesmith.base.ByteSink;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Trait;
import org.jspecify.annotations.Nullable;

/** The source as text again: macros expanded, instructions in their canonical form, and their encodings if wanted. */
public final class Listing {
    private static final int COMMENT_COLUMN = 40;
    private static final int TAB_WIDTH = 8;

    final TextEmitter text;

    private final boolean showEncoding;
    private final ByteSink encoding = new ByteSink();
    private int namedPlaces;

    public Listing(TextEmitter text, boolean showEncoding) {
        this.text = text;
        this.showEncoding = showEncoding;
    }

    /** Prints an instruction; {@code operand} stands for a field of {@code fieldSize} bytes that is not known yet. */
    public void instruction(Instruction instruction, @Nullable Expression operand, int fieldSize) {
        ByteSink out = text.out();
        int start = out.put8('\t').size();
        instruction.print(out, operand == null ? null : Syntax.expression(operand));
        endLine(instruction, start, operand, fieldSize);
    }

    /** Prints a decoded instruction as LLVM's disassembler does. */
    public void decoded(Instruction instruction) {
        int start = text.out().put8('\t').size();
        instruction.printDisassembly(text.out(), null);
        endLine(instruction, start, null, 0);
    }

    private void endLine(Instruction instruction, int start, @Nullable Expression operand, int fieldSize) {
        ByteSink out = text.out();
        if (showEncoding) {
            encoding.truncate(0);
            instruction.encode(encoding);
            int field = operand == null
                    ? encoding.size()
                    : instruction.opcode().is(Trait.BRANCH) ? 0 : encoding.size() - fieldSize;
            out.fill(Math.max(1, COMMENT_COLUMN - TAB_WIDTH - (out.size() - start)), ' ')
                    .text("; encoding: [");
            for (int i = 0; i < encoding.size(); i++) {
                if (i >= field && i < field + fieldSize) {
                    out.put8('A');
                } else {
                    out.put8('0').put8('x').hex(encoding.array()[i] & 0xff, 2);
                }
                out.put8(i + 1 < encoding.size() ? ',' : ']');
            }
            if (operand != null) {
                out.put8('\n')
                        .fill(COMMENT_COLUMN, ' ')
                        .text(";   fixup A - offset: ")
                        .decimal(field);
                out.text(", value: " + Syntax.expression(operand) + ", kind: " + fixupKind(field, fieldSize, operand));
            }
        }
        out.put8('\n');
    }

    public byte[] toBytes() {
        return text.finish();
    }

    /** Prints a label for a use of the location counter, and returns a symbol of that name. */
    SymbolState nameThisPlace(SymbolState here) {
        SymbolState named = new SymbolState(".Lhere" + namedPlaces++);
        named.position = here.position;
        text.label(named);
        return named;
    }

    private static String fixupKind(int field, int size, Expression operand) {
        return field == 0 ? "fixup_si_sopp_br" : (Syntax.isRelativeLiteral(operand) ? "FK_PCRel_" : "FK_Data_") + size;
    }
}
