package dev.wavesmith.isa;

import org.jspecify.annotations.Nullable;

/** The rules that relate several operands and modifiers of a memory instruction or an export. */
final class MemoryRules {
    private MemoryRules() {}

    static @Nullable String check(Instruction instruction) {
        Opcode opcode = instruction.opcode;
        if (opcode.set.target.has(Feature.GFX90A_INSTS) && mixesRegisterFiles(instruction)) {
            return "the data and the result must all be VGPRs or all be AGPRs";
        }
        if (instruction.get(Modifier.LDS) != 0
                && (instruction.get(Role.DST) != Operands.OFF || instruction.get(Modifier.TFE) != 0)) {
            return "a load into LDS has neither a destination nor tfe";
        }
        if (opcode.is(Trait.NEVER_RETURNS) && instruction.returnsOldValue()) {
            return opcode + " cannot return the old value on " + opcode.set.target.name();
        }
        return switch (opcode.encoding()) {
            case SMEM -> checkScalar(instruction);
            case MUBUF, MTBUF -> checkBuffer(instruction);
            case FLAT, GLOBAL, SCRATCH -> checkFlat(instruction);
            case MIMG -> Images.applyTo(opcode) ? Images.check(instruction) : checkTensor(instruction);
            case DS -> checkWaveSync(instruction);
            case EXP -> checkExport(instruction);
            default -> null;
        };
    }

    private static boolean mixesRegisterFiles(Instruction instruction) {
        int files = 0;
        for (Field field : instruction.opcode.shape.operands) {
            int operand = instruction.values[field.slot];
            if (Operands.isVector(operand) && field.accepts(Operands.AGPR0)) {
                files |= Operands.isAgpr(operand) ? 2 : 1;
            }
        }
        return files == 3;
    }

    private static @Nullable String checkScalar(Instruction instruction) {
        if (instruction.get(Modifier.GLC) != 0 && instruction.opcode.set.generation.isBefore(Generation.GFX8)) {
            return "scalar loads have no cache policy before gfx8";
        }
        return ScalarOffsets.applyTo(instruction.opcode) ? ScalarOffsets.check(instruction) : null;
    }

    private static @Nullable String checkBuffer(Instruction instruction) {
        int dwords = OperandSizes.bufferAddress(instruction);
        if (instruction.get(Modifier.ADDR64) != 0 && dwords > 2) {
            return "addr64 goes with neither offen nor idxen";
        }
        if ((dwords == 0) != (instruction.get(Role.ADDR) == Operands.OFF)) {
            return dwords == 0 ? "a vector address needs offen or idxen" : "offen and idxen need a vector address";
        }
        return null;
    }

    private static @Nullable String checkFlat(Instruction instruction) {
        Opcode opcode = instruction.opcode;
        Target target = opcode.set.target;
        if (opcode.is(Trait.ATOMIC) && instruction.returnsOldValue() == (instruction.get(Role.DST) == Operands.OFF)) {
            String bit =
                    opcode.has(Modifier.TH) ? "th:TH_ATOMIC_RETURN" : target.has(Feature.GFX940_INSTS) ? "sc0" : "glc";
            return "an atomic has both a destination and " + bit + ", or neither";
        }
        boolean vector = instruction.get(Role.ADDR) != Operands.OFF;
        boolean scalar = instruction.get(Role.SADDR) != Operands.OFF;
        if (opcode.encoding() == Encoding.SCRATCH
                && vector == scalar
                && !target.has(vector ? Feature.SCRATCH_SVS_MODE : Feature.SCRATCH_ST_MODE)) {
            return "a scratch access on " + target.name()
                    + (vector ? " cannot have both a vector and a scalar address" : " needs an address");
        }
        if (instruction.get(Role.SADDR) == Operands.EXEC_HI) {
            return "exec_hi cannot be an address";
        }
        if (instruction.get(Modifier.SCALE_OFFSET) != 0
                && !(vector && (scalar || opcode.encoding() == Encoding.SCRATCH))) {
            return "scale_offset needs a 32-bit vector offset";
        }
        return null;
    }

    private static @Nullable String checkTensor(Instruction instruction) {
        boolean alike = (instruction.get(Role.SRC2) == Operands.OFF) == (instruction.get(Role.SRC3) == Operands.OFF);
        return alike ? null : "a tensor instruction takes two descriptor groups or four";
    }

    /** CDNA 2 reads the value of a global wave sync as if it were the start of a tuple. */
    private static @Nullable String checkWaveSync(Instruction instruction) {
        boolean odd = instruction.get(Modifier.GDS) != 0 && (instruction.get(Role.DATA0) & 1) != 0;
        return odd && instruction.opcode.set.target.has(Feature.ALIGNED_VGPRS)
                ? "the data must be in an even register"
                : null;
    }

    private static @Nullable String checkExport(Instruction instruction) {
        InstructionSet set = instruction.opcode.set;
        int target = instruction.get(Modifier.EXPORT_TARGET);
        if (set.symbols(Symbols.Kind.EXPORT_TARGET).name(target) == null) {
            return set.target.name() + " has no export target " + target;
        }
        boolean four = instruction.get(Role.SRC2) != Operands.OFF || instruction.get(Role.SRC3) != Operands.OFF;
        return four && instruction.get(Modifier.COMPRESSED) != 0 ? "a compressed export has two sources" : null;
    }
}
