package dev.wavesmith.differential;

import dev.wavesmith.ir.Constant;
import dev.wavesmith.ir.FloatConstant;
import dev.wavesmith.ir.IrBlock;
import dev.wavesmith.ir.IrBuilder;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * Finds out which bytes a function stores as floats. A copy of it stores and returns a mark in place of every float, a
 * NaN that tells its type. Where the marks end up, through any copying, is where the floats do.
 */
final class FloatMarks {
    private static final Map<IrType, Long> MARKS = Map.of(
            IrType.HALF,
            0x7e5bL,
            IrType.BFLOAT,
            0x7fedL,
            IrType.FLOAT,
            0x7fd3_a6c5L,
            IrType.DOUBLE,
            0x7ffa_91b7_4c2e_d683L);

    record Place(IrType type, int offset) {}

    private FloatMarks() {}

    static void mark(IrFunction function, boolean isSubject) {
        for (IrBlock block : function.blocks()) {
            List<IrInstruction> instructions = new ArrayList<>();
            block.forEach(instructions::add);
            for (IrInstruction instruction : instructions) {
                String intrinsic = String.valueOf(instruction.intrinsic());
                switch (instruction.opcode()) {
                    case STORE -> markOperand(instruction);
                    case RET -> {
                        if (isSubject && instruction.operandCount() > 0) {
                            markOperand(instruction);
                        }
                    }
                    case ATOMICRMW -> {
                        IrBuilder after = new IrBuilder(Objects.requireNonNull(instruction.next()));
                        if (MARKS.containsKey(instruction.type().scalar())) {
                            after.store(marked(after, instruction), instruction.operand(0), 2);
                        }
                    }
                    case CALL -> {
                        // Buffers, images and masked accesses all take their data first.
                        if (intrinsic.matches(".*\\.(store|scatter|atomic)\\b.*")) {
                            markOperand(instruction);
                        }
                    }
                    default -> {}
                }
            }
        }
    }

    private static void markOperand(IrInstruction instruction) {
        instruction.setOperand(0, marked(new IrBuilder(instruction), instruction.operand(0)));
    }

    private static IrValue marked(IrBuilder builder, IrValue value) {
        IrType type = value.type();
        Long mark = MARKS.get(type.scalar());
        if (mark != null) {
            return Constant.splat(type, FloatConstant.ofBits(type.scalar(), mark));
        }
        for (int i = 0; type.isAggregate() && i < type.count(); i++) {
            value = builder.insertValue(value, marked(builder, builder.extractValue(value, i)), i);
        }
        return value;
    }

    /** The float that covers a byte, in memory as the marking copy left it. */
    static Optional<Place> covering(byte[] marked, int offset) {
        for (Map.Entry<IrType, Long> mark : MARKS.entrySet()) {
            int size = (int) mark.getKey().size();
            for (int start = Math.max(0, offset - size + 1); start <= offset; start++) {
                if (Values.get(marked, start, size) == mark.getValue()) {
                    return Optional.of(new Place(mark.getKey(), start));
                }
            }
        }
        return Optional.empty();
    }
}
