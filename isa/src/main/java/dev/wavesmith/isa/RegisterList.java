package dev.wavesmith.isa;

import dev.wavesmith.isa.tables.Layout;
import org.jspecify.annotations.Nullable;

/**
 * The register ranges that one instruction reads and writes, as {@link Instruction#listRegisters} fills it. Make one
 * and reuse it. Constants, {@code null} and {@code off} are left out; {@code vccz} and {@code execz} count as VCC and EXEC.
 */
public final class RegisterList {

    private static final int READ = Layout.READ;
    private static final int WRITTEN = Layout.WRITTEN;
    private static final int LOW_HALF = 4;
    private static final int HIGH_HALF = 8;
    private static final int READS_M0 = 1 << 3;
    private static final int CAPACITY = 32;

    private final int[] firsts = new int[CAPACITY];
    private final int[] sizes = new int[CAPACITY];
    private final int[] flags = new int[CAPACITY];
    private final @Nullable Role[] roles = new Role[CAPACITY];
    private int size;

    public int size() {
        return size;
    }

    /** The operand code of the range's first register; {@link Operands#SCC} for the condition code. */
    public int first(int index) {
        return firsts[index];
    }

    public int dwords(int index) {
        return sizes[index];
    }

    public boolean isRead(int index) {
        return (flags[index] & READ) != 0;
    }

    public boolean isWritten(int index) {
        return (flags[index] & WRITTEN) != 0;
    }

    /** Null for an implicit register. */
    public @Nullable Role role(int index) {
        return roles[index];
    }

    /** Whether this is a 16-bit VGPR operand in the low half, on a processor with {@link Feature#HALF_REGISTERS}. */
    public boolean isLowHalf(int index) {
        return (flags[index] & LOW_HALF) != 0;
    }

    /** Likewise for the high half. */
    public boolean isHighHalf(int index) {
        return (flags[index] & HIGH_HALF) != 0;
    }

    void clear() {
        size = 0;
    }

    void addAll(Instruction instruction) {
        Shape shape = instruction.opcode.shape;
        for (Field field : shape.operands) {
            int operand = instruction.values[field.slot];
            int access = field.flags & (READ | WRITTEN);
            if (operand == Operands.VCCZ || operand == Operands.EXECZ) {
                add(
                        operand == Operands.VCCZ ? Operands.VCC : Operands.EXEC,
                        maskDwords(instruction),
                        access,
                        field.role);
            } else if (operand == Operands.SCC) {
                add(operand, 1, access, field.role);
            } else if (operand == Operands.LDS_DIRECT) {
                add(Operands.M0, 1, access, null);
            } else if (Operands.isVector(operand) || Operands.isScalarRegister(operand)) {
                boolean isIndexed = instruction.indexedDwords > 0
                        && field.role == (instruction.opcode.is(Key.V_MOVRELD_B32) ? Role.DST : Role.SRC0);
                int dwords = isIndexed ? instruction.indexedDwords : instruction.dwords(field);
                if (dwords > 0) {
                    add(operand, dwords, access | partOf(instruction, field), field.role);
                }
            }
        }
        int implicit = shape.implicit;
        if (shape.unit != Unit.VALU && (instruction.get(Modifier.LDS) | instruction.get(Modifier.GDS)) != 0) {
            implicit |= READS_M0;
        }
        for (int rest = (implicit | implicit >> 8) & 0xff; rest != 0; rest &= rest - 1) {
            int i = Integer.numberOfTrailingZeros(rest);
            int access = (implicit >> i & 1) * READ | (implicit >> (8 + i) & 1) * WRITTEN;
            add(Opcode.IMPLICIT[i], implicitDwords(instruction, Opcode.IMPLICIT[i]), access, null);
        }
    }

    private static int partOf(Instruction instruction, Field field) {
        if (field.isHalfRegister() && Operands.isVgpr(instruction.values[field.slot])) {
            return (instruction.get(Modifier.OP_SEL) & field.selectBit) == 0 ? LOW_HALF : HIGH_HALF;
        }
        boolean preserves = field.role == Role.DST
                && instruction.opcode.encoding().isSdwa()
                && instruction.get(Modifier.DST_UNUSED) == 2
                && instruction.get(Modifier.DST_SEL) != 6;
        return preserves ? READ : 0;
    }

    private static int implicitDwords(Instruction instruction, int register) {
        if (register == Operands.SCC || register == Operands.M0) {
            return 1;
        }
        if (register == Operands.EXEC
                && instruction.opcode.encoding() == Encoding.SOP1
                && instruction.opcode.has(Role.DST)) {
            return instruction.opcode.operand(Role.DST).dwords;
        }
        return register == Operands.FLAT_SCRATCH ? 2 : maskDwords(instruction);
    }

    private static int maskDwords(Instruction instruction) {
        return instruction.opcode.set.target.waveSize() / 32;
    }

    private void add(int first, int dwords, int access, @Nullable Role role) {
        firsts[size] = first;
        sizes[size] = dwords;
        flags[size] = access;
        roles[size++] = role;
    }
}
