package dev.wavesmith.differential;

import dev.wavesmith.ir.AddressSpace;
import dev.wavesmith.ir.FloatConstant;
import dev.wavesmith.ir.InlineAssembly;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** What a function and its callees load and compute, which decides their inputs and how strictly results compare. */
final class Traits {
    private static final Pattern APPROXIMATE =
            Pattern.compile("llvm\\.(exp|exp2|exp10|log|log2|log10|sin|cos|pow|powi)");
    private static final Pattern CHOOSES_A_ZERO = Pattern.compile("llvm\\.(.*(minnum|maxnum|fmin|fmax|fmed3))");
    private static final Pattern UNREPEATABLE = Pattern.compile(
            "llvm\\.(read.*counter|returnaddress|frameaddress|stacksave|amdgcn\\.(s\\.mem.*time|s\\.get.*|groupstaticsize|.*\\.ptr))");
    private static final Pattern READS_OTHER_LANES = Pattern.compile(
            "llvm\\.amdgcn\\..*(mfma|wmma|swmmac|readlane|writelane|dpp|perml|permute|swizzle|wwm|wqm|inactive).*");
    private static final int ALLOWED_ULPS = 4;

    private final Set<IrType> loaded = new LinkedHashSet<>();
    private final Set<IrType> floats = new LinkedHashSet<>();
    private boolean approximates;
    private boolean needsFullWaves;
    private boolean choosesZeros;
    private boolean isRepeatable = true;

    Traits(IrFunction root) {
        for (IrFunction function : Program.closure(root)) {
            // It is null in a function, until that is inlined.
            isRepeatable &=
                    root.convention().isKernel() || !"llvm.amdgcn.kernarg.segment.ptr".equals(function.intrinsic());
            String intrinsic = String.valueOf(function.intrinsic());
            approximates |= APPROXIMATE.matcher(intrinsic).matches();
            needsFullWaves |= READS_OTHER_LANES.matcher(intrinsic).matches();
            choosesZeros |= CHOOSES_A_ZERO.matcher(intrinsic).matches();
            if (!function.name().endsWith("differential.copy")) {
                function.blocks().forEach(block -> block.forEach(this::note));
            }
        }
    }

    private void note(IrInstruction instruction) {
        IrType scalar = instruction.type().scalar();
        noteFloats(scalar);
        switch (instruction.opcode()) {
            case LOAD, ATOMICRMW ->
                loaded.add(scalar.isInteger() && scalar.bits() % 8 != 0 ? instruction.type() : scalar);
            case FREM -> approximates = true;
            case CALL ->
                isRepeatable &= !(instruction.callee() instanceof InlineAssembly assembly
                        && mayReturnJunk(instruction, assembly));
            default -> {}
        }
        if (instruction.opcode() == IrOpcode.CALL
                && UNREPEATABLE.matcher(String.valueOf(instruction.intrinsic())).matches()) {
            // Reading through the dispatch or argument pointer is repeatable, though the address itself is not.
            isRepeatable &=
                    instruction.type().isPointer() && instruction.type().addressSpace() == AddressSpace.CONSTANT;
        }
    }

    private void noteFloats(IrType type) {
        if (type.isFloatingPoint() && type.bits() <= 64) {
            floats.add(type);
        }
        // Some intrinsics give a float and an integer.
        for (int i = 0; type.isAggregate() && i < Math.min(2, type.count()); i++) {
            noteFloats(type.member(i).scalar());
        }
    }

    /** A comment that claims to define a register leaves whatever was there. */
    private static boolean mayReturnJunk(IrInstruction call, InlineAssembly assembly) {
        String text = assembly.text().strip();
        return !call.type().isVoid() && (text.isEmpty() || text.startsWith(";") || text.startsWith("//"));
    }

    /** Lanes that are off hold junk. */
    boolean needsFullWaves() {
        return needsFullWaves;
    }

    boolean isRepeatable() {
        return isRepeatable;
    }

    /** The type with which memory is filled in this trial. Loading a type with spare bits is defined only if they are zero. */
    IrType memoryType(int trial) {
        List<IrType> types = loaded.stream()
                .filter(type -> type.size() > 0 && type.size() <= 256)
                .toList();
        return types.stream()
                .filter(type -> !type.isAggregate() && type.bits() % 8 != 0)
                .findFirst()
                .orElse(types.isEmpty() ? IrType.I32 : types.get(trial % types.size()));
    }

    /** Whether some type of float that it computes would excuse the bytes at this offset, if they are of that type. */
    boolean mayExcuse(byte[] expected, byte[] actual, int offset) {
        return floats.stream()
                .anyMatch(type -> IntStream.rangeClosed(Math.max(0, offset - (int) type.size() + 1), offset)
                        .anyMatch(start -> excuses(expected, actual, new FloatMarks.Place(type, start))));
    }

    /** Whether the two floats in this place may both be right. */
    boolean excuses(byte[] expected, byte[] actual, FloatMarks.Place place) {
        long left = Values.get(expected, place.offset(), (int) place.type().size());
        long right = Values.get(actual, place.offset(), (int) place.type().size());
        double x = FloatConstant.ofBits(place.type(), left).value();
        double y = FloatConstant.ofBits(place.type(), right).value();
        return Double.isNaN(x) || Double.isNaN(y)
                ? Double.isNaN(x) && Double.isNaN(y)
                : (choosesZeros && x == y)
                        || (approximates && (left ^ right) >= 0 && Math.abs(left - right) <= ALLOWED_ULPS);
    }
}
