package dev.wavesmith.compiler.llvm.optimize;

import dev.wavesmith.ir.ComparePredicate;
import dev.wavesmith.ir.IntConstant;
import dev.wavesmith.ir.IrFlags;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import dev.wavesmith.ir.MetadataNode;
import org.jspecify.annotations.Nullable;

/** The least and greatest signed value that a scalar integer of up to 64 bits can have. */
record Bounds(long low, long high) {
    private static final int DEEPEST_SEARCH = 5;
    private static final int LARGEST_WORKGROUP = 1024;

    static boolean applies(IrType type) {
        return type.isInteger() && type.scalarBits() <= 64;
    }

    static Bounds of(IrValue value) {
        return of(value, 0);
    }

    static boolean isNonNegative(IrValue value) {
        return applies(value.type()) && of(value).low >= 0;
    }

    static Bounds all(IrType type) {
        long high = Long.MAX_VALUE >> 64 - type.scalarBits();
        return new Bounds(~high, high);
    }

    boolean fits(IrType type) {
        Bounds all = all(type);
        return low >= all.low && high <= all.high;
    }

    private static Bounds of(IrValue value, int depth) {
        if (value instanceof IntConstant constant) {
            return new Bounds(constant.value(), constant.value());
        }
        Bounds found = value instanceof IrInstruction instruction && depth < DEEPEST_SEARCH
                ? ofInstruction(instruction, depth + 1)
                : null;
        return found != null && found.fits(value.type()) ? found : all(value.type());
    }

    private static @Nullable Bounds ofInstruction(IrInstruction instruction, int depth) {
        switch (instruction.opcode()) {
            case ZEXT -> {
                Bounds source = of(instruction.operand(0), depth);
                return source.low >= 0
                        ? source
                        : new Bounds(0, (1L << instruction.operand(0).type().scalarBits()) - 1);
            }
            case SEXT, TRUNC -> {
                return applies(instruction.operand(0).type()) ? of(instruction.operand(0), depth) : null;
            }
            case SELECT -> {
                return of(instruction.operand(1), depth).union(of(instruction.operand(2), depth));
            }
            case PHI -> {
                Bounds tested = ofTestedCounter(instruction, depth);
                return tested != null ? tested : ofCounter(instruction, depth);
            }
            case LOAD -> {
                return stated(instruction);
            }
            case CALL -> {
                Bounds stated = stated(instruction);
                return stated != null ? stated : ofCall(instruction, depth);
            }
            default -> {
                return instruction.opcode().isIntegerBinary()
                        ? ofBinary(instruction, of(instruction.operand(0), depth), of(instruction.operand(1), depth))
                        : null;
            }
        }
    }

    private static @Nullable Bounds stated(IrInstruction instruction) {
        MetadataNode range = instruction.metadata("range");
        return range != null
                        && range.size() == 2
                        && range.value(0) instanceof IntConstant from
                        && range.value(1) instanceof IntConstant to
                        && from.value() < to.value()
                ? new Bounds(from.value(), to.value() - 1)
                : null;
    }

    private Bounds union(Bounds other) {
        return new Bounds(Math.min(low, other.low), Math.max(high, other.high));
    }

    /** A counter stays between its start and the bound that its loop tests the next value against. */
    private static @Nullable Bounds ofTestedCounter(IrInstruction phi, int depth) {
        Counter counter = Counter.of(phi);
        Counter.Test test = counter == null ? null : counter.latchTest();
        if (counter == null || test == null) {
            return null;
        }
        Bounds start = of(counter.start(), depth);
        long passes = counter.passes(test);
        if (passes >= 0) {
            return start.union(point(start.low + passes * counter.step()));
        }
        if (!test.isOfNext() || counter.step() < 0) {
            return null;
        }
        Bounds bound = of(test.bound(), depth);
        if (test.predicate() == ComparePredicate.ULT && bound.low >= 0 && bound.high > 0) {
            return start.union(new Bounds(0, bound.high - 1));
        }
        return test.predicate() == ComparePredicate.SLT && counter.next().has(IrFlags.NSW) && bound.high > start.high
                ? new Bounds(start.low, bound.high - 1)
                : null;
    }

    /** A phi that only counts up, and never overflows, stays above its start. */
    private static @Nullable Bounds ofCounter(IrInstruction phi, int depth) {
        for (int i = 0; phi.operandCount() == 2 && i < 2; i++) {
            if (phi.operand(i) instanceof IrInstruction step
                    && step.opcode() == IrOpcode.ADD
                    && step.has(IrFlags.NSW)
                    && step.operand(0) == phi
                    && of(step.operand(1), depth).low >= 0) {
                return new Bounds(of(phi.operand(1 - i), depth).low, all(phi.type()).high);
            }
        }
        return null;
    }

    private static @Nullable Bounds ofCall(IrInstruction call, int depth) {
        String name = call.intrinsic();
        switch (name == null ? "" : name) {
            case "llvm.amdgcn.workitem.id.x", "llvm.amdgcn.workitem.id.y", "llvm.amdgcn.workitem.id.z" -> {
                return new Bounds(0, LARGEST_WORKGROUP - 1);
            }
            case "llvm.amdgcn.mbcnt.lo", "llvm.amdgcn.mbcnt.hi" -> {
                return exact(IrOpcode.ADD, of(call.operand(1), depth), new Bounds(0, 32));
            }
            case "llvm.umin" -> {
                return ofSmaller(of(call.operand(0), depth), of(call.operand(1), depth));
            }
            case "llvm.ctpop", "llvm.ctlz", "llvm.cttz" -> {
                return new Bounds(0, call.type().scalarBits());
            }
            case "llvm.smin", "llvm.smax" -> {
                Bounds a = of(call.operand(0), depth);
                Bounds b = of(call.operand(1), depth);
                return "llvm.smin".equals(name)
                        ? new Bounds(Math.min(a.low, b.low), Math.min(a.high, b.high))
                        : new Bounds(Math.max(a.low, b.low), Math.max(a.high, b.high));
            }
            default -> {
                return null;
            }
        }
    }

    /** The bounds of a value that, read as unsigned, is no larger than either of two. */
    private static @Nullable Bounds ofSmaller(Bounds a, Bounds b) {
        return a.low < 0 && b.low < 0
                ? null
                : new Bounds(0, Math.min(a.low < 0 ? b.high : a.high, b.low < 0 ? a.high : b.high));
    }

    private static @Nullable Bounds ofBinary(IrInstruction instruction, Bounds a, Bounds b) {
        int bits = instruction.type().scalarBits();
        boolean shifts = b.low == b.high && b.low > 0 && b.low < bits;
        boolean positive = a.low >= 0 && b.low >= 0;
        return switch (instruction.opcode()) {
            case ADD, SUB, MUL, SHL -> {
                Bounds exact = exact(instruction.opcode(), a, b);
                if (exact != null && exact.fits(instruction.type())) {
                    yield exact;
                }
                yield positive && instruction.has(IrFlags.NSW) && instruction.opcode() != IrOpcode.SUB
                        ? new Bounds(0, all(instruction.type()).high)
                        : null;
            }
            case AND -> ofSmaller(a, b);
            case OR, XOR ->
                positive ? new Bounds(0, Long.MAX_VALUE >> Long.numberOfLeadingZeros(a.high | b.high) - 1) : null;
            case LSHR ->
                a.low >= 0
                        ? new Bounds(0, shifts ? a.high >> b.low : a.high)
                        : shifts ? new Bounds(0, -1L >>> 64 - bits >>> b.low) : null;
            case ASHR -> shifts ? new Bounds(a.low >> b.low, a.high >> b.low) : null;
            case UDIV ->
                a.low >= 0
                        ? new Bounds(0, a.high / Math.max(1, b.low))
                        : b.low > 1 ? new Bounds(0, all(instruction.type()).high) : null;
            case UREM -> b.low > 0 ? new Bounds(0, b.high - 1) : a.low >= 0 ? new Bounds(0, a.high) : null;
            default -> null;
        };
    }

    /** The bounds of an addition, subtraction, multiplication or left shift that does not wrap; null if they are huge. */
    static @Nullable Bounds exact(IrOpcode opcode, Bounds a, Bounds b) {
        if (opcode == IrOpcode.SHL) {
            return b.low == b.high && b.low >= 0 && b.low < 62
                    ? exact(IrOpcode.MUL, a, new Bounds(1L << b.low, 1L << b.low))
                    : null;
        }
        if (opcode != IrOpcode.MUL) {
            if (Math.max(a.width(), b.width()) > 61) {
                return null;
            }
            return opcode == IrOpcode.ADD
                    ? new Bounds(a.low + b.low, a.high + b.high)
                    : new Bounds(a.low - b.high, a.high - b.low);
        }
        if (a.width() + b.width() > 62) {
            return null;
        }
        return point(a.low * b.low)
                .union(point(a.low * b.high))
                .union(point(a.high * b.low))
                .union(point(a.high * b.high));
    }

    private static Bounds point(long value) {
        return new Bounds(value, value);
    }

    /** The bits that any value within the bounds needs, beside its sign. */
    private int width() {
        return 64 - Long.numberOfLeadingZeros(low ^ low >> 63 | high ^ high >> 63);
    }
}
