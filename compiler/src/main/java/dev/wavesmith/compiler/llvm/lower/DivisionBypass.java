package dev.wavesmith.compiler.llvm.lower;

import dev.wavesmith.ir.ComparePredicate;
import dev.wavesmith.ir.Constant;
import dev.wavesmith.ir.IntConstant;
import dev.wavesmith.ir.IrBlock;
import dev.wavesmith.ir.IrBuilder;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Branches round a 64-bit division to a 32-bit one when both operands fit, as sizes and indices nearly always do. */
public final class DivisionBypass {
    private static final int DEEPEST = 6;

    private DivisionBypass() {}

    public static void run(IrFunction function) {
        if (!function.mayContain(IrOpcode.UDIV)
                && !function.mayContain(IrOpcode.UREM)
                && !function.mayContain(IrOpcode.SDIV)
                && !function.mayContain(IrOpcode.SREM)) {
            return;
        }
        for (IrBlock block : List.copyOf(function.blocks())) {
            List<List<IrInstruction>> groups = groupsIn(block);
            // Backwards, so that splitting the block never moves an instruction twice.
            for (int i = groups.size() - 1; i >= 0; i--) {
                bypass(groups.get(i));
            }
        }
    }

    /** A quotient and a remainder of the same operands share their work, and so their branch. */
    private static List<List<IrInstruction>> groupsIn(IrBlock block) {
        Map<List<IrValue>, List<IrInstruction>> byOperands = new LinkedHashMap<>();
        for (IrInstruction instruction = block.first(); instruction != null; instruction = instruction.next()) {
            if (instruction.opcode() == IrOpcode.ALLOCA) {
                // Moved out of the entry block, it would be allocated at run time.
                byOperands.clear();
            } else if (isWideDivision(instruction)) {
                byOperands
                        .computeIfAbsent(
                                List.of(instruction.operand(0), instruction.operand(1)), unused -> new ArrayList<>())
                        .add(instruction);
            }
        }
        return List.copyOf(byOperands.values());
    }

    private static boolean isWideDivision(IrInstruction instruction) {
        return switch (instruction.opcode()) {
            case UDIV, UREM, SDIV, SREM ->
                instruction.type() == IrType.I64
                        && !(instruction.operand(1) instanceof Constant)
                        && !hasShortForm(instruction);
            default -> false;
        };
    }

    /** Translation divides in 32 bits where it can see that they are enough. */
    private static boolean hasShortForm(IrInstruction division) {
        boolean signed = division.opcode() == IrOpcode.SDIV || division.opcode() == IrOpcode.SREM;
        return isNarrow(division.operand(0), signed, DEEPEST)
                && (!signed || isNarrow(division.operand(1), true, DEEPEST));
    }

    private static boolean isNarrow(IrValue value, boolean signed, int depth) {
        if (value instanceof IntConstant constant) {
            return constant.value() >>> 32 == 0;
        }
        return value instanceof IrInstruction step
                && depth > 0
                && switch (step.opcode()) {
                    case ZEXT -> step.operand(0).type().scalarBits() <= 32;
                    case SEXT -> signed && step.operand(0).type().scalarBits() < 32;
                    case LSHR, ASHR ->
                        (signed || step.opcode() == IrOpcode.LSHR)
                                && step.operand(1) instanceof IntConstant amount
                                && amount.value() > 32;
                    case AND -> isNarrow(step.operand(1), false, depth - 1);
                    case SELECT ->
                        isNarrow(step.operand(1), signed, depth - 1) && isNarrow(step.operand(2), signed, depth - 1);
                    default -> false;
                };
    }

    private static void bypass(List<IrInstruction> divisions) {
        IrInstruction first = divisions.get(0);
        IrValue dividend = first.operand(0);
        IrValue divisor = first.operand(1);
        IrBuilder builder = new IrBuilder(first);
        IrBlock before = builder.block();
        IrBlock narrow = before.function().addBlock();
        IrBlock wide = before.function().addBlock();
        IrBlock after = before.function().addBlock();
        IrValue high = builder.binary(IrOpcode.LSHR, builder.binary(IrOpcode.OR, dividend, divisor), 32);
        IrValue fits = builder.compare(ComparePredicate.EQ, high, IntConstant.of(IrType.I64, 0));
        before.moveTail(first, after);
        builder.atEnd(before).branch(fits, narrow, wide);
        for (IrInstruction division : divisions) {
            IrOpcode opcode = division.opcode();
            builder.atEnd(narrow);
            IrValue quick = builder.binary(
                    opcode == IrOpcode.UDIV || opcode == IrOpcode.SDIV ? IrOpcode.UDIV : IrOpcode.UREM,
                    builder.resize(dividend, IrType.I32, false),
                    builder.resize(divisor, IrType.I32, false));
            quick = builder.resize(quick, IrType.I64, false);
            IrValue full = builder.atEnd(wide).binary(opcode, dividend, divisor);
            IrInstruction result = builder.before(after.firstNonPhi()).phi(IrType.I64);
            result.addIncoming(quick, narrow);
            result.addIncoming(full, wide);
            division.replaceAndRemove(result);
        }
        builder.atEnd(narrow).jump(after);
        builder.atEnd(wide).jump(after);
    }
}
