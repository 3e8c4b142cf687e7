package dev.wavesmith.compiler.code.finish;

import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.RegisterList;
import java.util.List;

/**
 * What each instruction of a block reads and writes, as one word each. Several registers share a bit, so two
 * instructions may seem to depend on each other when they do not, but never the other way round.
 */
final class Footprints {
    private static final int VECTOR_BITS = 43;
    private static final int SCALAR_BITS = 17;

    private final RegisterList list = new RegisterList();
    long[] reads = {};
    long[] writes = {};

    void compute(List<Instruction> code) {
        if (reads.length < code.size()) {
            reads = new long[code.size()];
            writes = new long[code.size()];
        }
        for (int at = 0; at < code.size(); at++) {
            code.get(at).listRegisters(list);
            long read = 0;
            long written = 0;
            for (int i = 0; i < list.size(); i++) {
                long bits = 0;
                for (int dword = 0; dword < list.dwords(i); dword++) {
                    bits |= 1L << bitOf(list.first(i) + dword);
                }
                read |= list.isRead(i) ? bits : 0;
                written |= list.isWritten(i) ? bits : 0;
            }
            reads[at] = read;
            writes[at] = written;
        }
    }

    private static int bitOf(int operand) {
        if (Operands.isVector(operand)) {
            return operand % VECTOR_BITS;
        }
        if (Operands.isSgpr(operand)) {
            return VECTOR_BITS + operand % SCALAR_BITS;
        }
        return VECTOR_BITS + SCALAR_BITS + (operand == Operands.SCC ? 0 : operand >> 1 == Operands.EXEC >> 1 ? 1 : 2);
    }
}
