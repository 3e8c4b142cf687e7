package dev.wavesmith.emulator.dispatch;

import dev.wavesmith.emulator.machine.Bytes;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.Target;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Decodes as the hardware does, which ignores the register fields that an instruction has no use for. */
final class HardwareDecoder {
    /** An operand's bits in the second dword. */
    private record OperandField(Role role, int mask) {}

    private static final OperandField RESULT = new OperandField(Role.DST, 0xff000000);
    private static final OperandField DATA = new OperandField(Role.DATA0, 0xff00);
    private static final List<OperandField> LDS =
            List.of(RESULT, DATA, new OperandField(Role.DATA1, 0xff0000), new OperandField(Role.ADDR, 0xff));
    private static final List<OperandField> FLAT = List.of(RESULT, DATA);
    private static final List<OperandField> ALU =
            List.of(new OperandField(Role.SRC2, 0x1ff << 18), new OperandField(Role.SRC1, 0x1ff << 9));

    private static final int LONGEST = 20;

    private HardwareDecoder() {}

    /** The instruction's size, or 0 if the bytes start none. */
    static int decode(Target target, byte[] code, int offset, int end, Instruction into) {
        int size = target.instructions().decode(code, offset, end, into);
        if (size != 0 || end - offset < 8) {
            return size;
        }
        byte[] bytes = Arrays.copyOfRange(code, offset, Math.min(end, offset + LONGEST));
        int second = Bytes.getInt(bytes, 4);
        for (List<OperandField> fields : List.of(LDS, FLAT, ALU)) {
            for (int chosen = 1; chosen < 1 << fields.size(); chosen++) {
                List<OperandField> cleared = new ArrayList<>();
                int kept = second;
                for (int rest = chosen; rest != 0; rest &= rest - 1) {
                    OperandField field = fields.get(Integer.numberOfTrailingZeros(rest));
                    cleared.add(field);
                    kept &= ~field.mask;
                }
                Bytes.putInt(bytes, 4, kept);
                size = target.instructions().decode(bytes, 0, bytes.length, into);
                if (size != 0
                        && fields.equals(fieldsOf(into.opcode(), target))
                        && cleared.stream().allMatch(field -> isUnused(into, field.role))) {
                    return size;
                }
            }
        }
        return 0;
    }

    private static boolean isUnused(Instruction instruction, Role role) {
        return instruction.get(role) == Operands.OFF || instruction.opcode().isTied(role);
    }

    private static List<OperandField> fieldsOf(Opcode opcode, Target target) {
        return switch (opcode.encoding()) {
            case DS -> LDS;
            case FLAT, GLOBAL, SCRATCH -> target.generation().isBefore(Generation.GFX12) ? FLAT : List.of();
            case VOP3, VOP3P -> ALU;
            default -> List.of();
        };
    }
}
