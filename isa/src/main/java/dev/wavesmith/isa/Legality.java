package dev.wavesmith.isa;

import dev.wavesmith.base.ByteSink;
import dev.wavesmith.isa.tables.Layout;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Whether an instruction can be encoded and run. A legal instruction is checked without allocating. */
final class Legality {
    /** What can be wrong with one operand. */
    enum Fault {
        CLASS,
        MISSING_REGISTER,
        SIZE,
        RANGE,
        ALIGNMENT,
        HALF_RANGE
    }

    private Legality() {}

    static @Nullable String check(Instruction instruction) {
        String reason = checkFields(instruction);
        if (reason != null) {
            return reason;
        }
        if (instruction.opcode.set.codes.vgprLimit == Operands.AGPR0
                && VgprBanks.needs(instruction) == VgprBanks.UNREACHABLE) {
            return "no setting of s_set_vgpr_msb reaches all of these VGPRs";
        }
        Encoding encoding = instruction.opcode.shape.encoding;
        if (encoding.isDual()) {
            return DualRules.check(instruction);
        }
        if (encoding.isVectorAlu()) {
            return VectorRules.check(instruction);
        }
        if (encoding == Encoding.SOPK
                && instruction.get(Role.SRC0) != Operands.NULL
                && isRegisterWait(instruction.opcode)) {
            return "src0 must be null on gfx11";
        }
        return encoding.isScalarAlu() ? VectorRules.checkLiteralSizes(instruction) : MemoryRules.check(instruction);
    }

    private static boolean isRegisterWait(Opcode opcode) {
        return opcode.set.generation == Generation.GFX11
                && (opcode.is(Key.S_WAITCNT_VMCNT)
                        || opcode.is(Key.S_WAITCNT_VSCNT)
                        || opcode.is(Key.S_WAITCNT_EXPCNT)
                        || opcode.is(Key.S_WAITCNT_LGKMCNT));
    }

    static @Nullable String checkFields(Instruction instruction) {
        Opcode opcode = instruction.opcode;
        if (opcode.is(Trait.ONLY_HALVES) && !opcode.set.target.true16()) {
            return opcode.mnemonic() + " needs -mattr=+real-true16";
        }
        for (Field field : opcode.shape.modifiers) {
            int value = instruction.values[field.slot];
            if (value != field.defaultValue && field.accepts != -1 && !opcode.accepts(field.modifier, value)) {
                return explain(opcode, field, value);
            }
        }
        for (Field field : opcode.shape.operands) {
            Fault fault = faultOf(instruction, field, true);
            if (fault != null) {
                return explain(instruction, field, fault);
            }
        }
        return null;
    }

    /** @param strict whether to insist on the alignment of VGPR tuples too, which their encoding does not need */
    static @Nullable Fault faultOf(Instruction instruction, Field field, boolean strict) {
        int operand = instruction.values[field.slot];
        boolean plain = operand >= Operands.VGPR0 && operand < Operands.VGPR0 + field.plainVgprs;
        return plain && !instruction.opcode.shape.hasVariableSizes
                ? null
                : faultOf(instruction, field, operand, strict);
    }

    private static @Nullable Fault faultOf(Instruction instruction, Field field, int operand, boolean strict) {
        if (operand < 0 || operand >= Operands.LIMIT) {
            return Fault.MISSING_REGISTER;
        }
        if (!field.accepts(operand)) {
            boolean toLds = operand == Operands.OFF && field.role == Role.DST && instruction.get(Modifier.LDS) != 0;
            return toLds ? null : Fault.CLASS;
        }
        InstructionSet set = instruction.opcode.set;
        if (operand >= Operands.VGPR0) {
            int dwords = instruction.dwords(field);
            if (operand + dwords > (Operands.isAgpr(operand) ? Operands.LIMIT : set.codes.vgprLimit)) {
                return Fault.RANGE;
            }
            if (dwords <= 1) {
                return (operand & 128) != 0 && field.is(Layout.HALF_IN_FIELD) ? Fault.HALF_RANGE : null;
            }
            return strict && (operand & 1) != 0 && needsEvenVgpr(instruction, field) ? Fault.ALIGNMENT : null;
        }
        if (!set.codes.exists(operand)) {
            boolean none =
                    operand == Operands.OFF || (operand == Operands.NULL && field.notation == Notation.SCALAR_OFFSET);
            return none ? null : Fault.MISSING_REGISTER;
        }
        return field.dwords > 1 ? faultOfScalarTuple(set, operand, field.dwords) : null;
    }

    private static boolean needsEvenVgpr(Instruction instruction, Field field) {
        Opcode opcode = instruction.opcode;
        boolean sixBitTranspose = field.dwords == 3
                && (opcode.is(Key.DS_READ_B96_TR_B6)
                        || opcode.is(Key.DS_LOAD_TR6_B96)
                        || opcode.is(Key.GLOBAL_LOAD_TR6_B96));
        return opcode.set.target.has(Feature.ALIGNED_VGPRS) && !sixBitTranspose;
    }

    private static @Nullable Fault faultOfScalarTuple(InstructionSet set, int operand, int dwords) {
        if (Operands.isSgpr(operand) || Operands.isTtmp(operand)) {
            int last = operand + dwords - 1;
            if (last >= (Operands.isSgpr(operand) ? Operands.VCC : Operands.M0) || !set.codes.exists(last)) {
                return Fault.RANGE;
            }
            return (Operands.number(operand) & (dwords == 2 ? 1 : 3)) != 0 ? Fault.ALIGNMENT : null;
        }
        if (Operands.isScalarRegister(operand)) {
            return dwords == 2 && (operand & 1) == 0 && operand != Operands.M0 ? null : Fault.SIZE;
        }
        return dwords > 2 && OperandCodes.classOf(operand) == Layout.STATE ? Fault.SIZE : null;
    }

    private static String explain(Instruction instruction, Field field, Fault fault) {
        int operand = instruction.values[field.slot];
        String role = field.role.name().toLowerCase(Locale.ROOT);
        if (operand < 0 || operand >= Operands.LIMIT) {
            return role + " has the unknown operand code " + operand;
        }
        int dwords = fault == Fault.SIZE ? 1 : instruction.dwords(field);
        String name = OperandPrinter.register(new ByteSink(), operand, dwords).toString();
        String processor = instruction.opcode.set.target.name();
        return switch (fault) {
            case CLASS -> role + " must be " + field.expectation() + ", not " + name;
            case MISSING_REGISTER ->
                (operand == Operands.INV_2PI ? "1/(2 pi)" : name) + " does not exist on " + processor;
            case SIZE -> role + " needs " + field.dwords + " registers, which " + name + " does not start";
            case RANGE -> name + " runs past the last register of " + processor;
            case ALIGNMENT ->
                name + " must start at "
                        + (dwords == 2 || operand >= Operands.VGPR0 ? "an even register" : "a multiple of 4");
            case HALF_RANGE -> "a 16-bit operand of a short encoding must be in v0 to v127, not " + name;
        };
    }

    private static String explain(Opcode opcode, Field field, int value) {
        String name = field.name().isEmpty() ? field.modifier.name().toLowerCase(Locale.ROOT) : field.name();
        if (field.notation == Notation.BITS || field.notation == Notation.HIDDEN) {
            int operand = Integer.numberOfTrailingZeros(value & ~field.accepts);
            return name + " does not apply to " + (operand == 3 ? "dst" : "src" + operand) + " of " + opcode;
        }
        int least = opcode.has(Role.RESOURCE) ? 0 : field.minimum();
        return name + " must be " + (field.maximum() == 0 ? "0" : "from " + least + " to " + field.maximum()) + ", not "
                + value;
    }
}
