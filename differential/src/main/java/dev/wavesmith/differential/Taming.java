package dev.wavesmith.differential;

import dev.wavesmith.ir.AddressSpace;
import dev.wavesmith.ir.AggregateConstant;
import dev.wavesmith.ir.AttributeList;
import dev.wavesmith.ir.Attributes;
import dev.wavesmith.ir.ComparePredicate;
import dev.wavesmith.ir.Constant;
import dev.wavesmith.ir.ConstantExpression;
import dev.wavesmith.ir.FloatConstant;
import dev.wavesmith.ir.GlobalValue;
import dev.wavesmith.ir.IntConstant;
import dev.wavesmith.ir.IrBlock;
import dev.wavesmith.ir.IrBuilder;
import dev.wavesmith.ir.IrFlags;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrModule;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import dev.wavesmith.ir.UndefConstant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * Takes from a function the freedoms that let two right compilers give different results: poison, undefined values and
 * permission to approximate. What is left has one meaning for almost any input.
 */
final class Taming {
    private static final int KEPT_FLAGS = IrFlags.VOLATILE | IrFlags.TAIL | IrFlags.MUSTTAIL | IrFlags.NOTAIL;
    private static final List<String> PROMISING_METADATA = List.of(
            "range",
            "fpmath",
            "nonnull",
            "noundef",
            "align",
            "invariant.load",
            "noalias.addrspace",
            "amdgpu.noclobber");
    private static final List<String> PROMISING_ATTRIBUTES =
            List.of("range", "nofpclass", "noundef", "nonnull", "returned");

    private final IrModule module;
    private final GlobalValue sink;
    private final Promises.Handling promises;
    private boolean makesPromises;

    Taming(IrModule module, GlobalValue sink, Promises.Handling promises) {
        this.promises = promises;
        this.module = module;
        this.sink = sink;
    }

    /** Returns whether the function made any promise that can be checked. */
    boolean tame(IrFunction function) {
        function.setAttributeList(withoutPromises(function.attributeList(), function.argumentCount()));
        function.setMetadata("reqd_work_group_size", null);
        for (IrBlock block : function.blocks()) {
            List<IrInstruction> instructions = new ArrayList<>();
            block.forEach(instructions::add);
            instructions.forEach(this::tame);
        }
        return makesPromises;
    }

    private static AttributeList withoutPromises(AttributeList list, int parameters) {
        Attributes kept = list.function();
        for (int i = 0; i < list.function().size(); i++) {
            String name = list.function().get(i).name();
            if (name.startsWith("target-")
                    || name.contains("fp-math")
                    || name.startsWith("amdgpu-no-")
                    || name.startsWith("device-")
                    || List.of("amdgpu-ieee", "amdgpu-dx10-clamp", "amdgpu-flat-work-group-size")
                            .contains(name)) {
                kept = kept.without(name);
            }
        }
        AttributeList result = list.withFunction(kept);
        for (String name : PROMISING_ATTRIBUTES) {
            result = result.withResult(result.result().without(name));
            for (int i = 0; i < parameters; i++) {
                result = result.withParameter(i, result.parameter(i).without(name));
            }
        }
        return result;
    }

    private void tame(IrInstruction instruction) {
        guardOperands(instruction);
        boolean isPromise = Promises.isMadeBy(instruction) && !instruction.has(IrFlags.MUSTTAIL);
        makesPromises |= isPromise;
        if (isPromise && promises == Promises.Handling.CHECKED) {
            Promises.check(instruction, sink);
        }
        boolean keeps = isPromise && promises == Promises.Handling.KEPT;
        instruction.setFlags(instruction.flags() & KEPT_FLAGS | (keeps ? Promises.checkableFlags(instruction) : 0));
        for (String kind : PROMISING_METADATA) {
            if (!(keeps && kind.equals("range") && Promises.hasRange(instruction))) {
                instruction.setMetadata(kind, null);
            }
        }
    }

    private void guardOperands(IrInstruction instruction) {
        for (int i = 0; i < instruction.operandCount(); i++) {
            if (instruction.operand(i) instanceof Constant constant) {
                instruction.setOperand(i, defined(constant));
            }
        }
        IrBuilder before = new IrBuilder(instruction);
        switch (instruction.opcode()) {
            case SHL, LSHR, ASHR ->
                bound(before, instruction, 1, instruction.type().scalarBits());
            case EXTRACTELEMENT ->
                bound(before, instruction, 1, instruction.operand(0).type().count());
            case INSERTELEMENT ->
                bound(before, instruction, 2, instruction.type().count());
            case SHUFFLEVECTOR ->
                instruction.setIndices(Arrays.stream(instruction.indices())
                        .map(i -> Math.max(i, 0))
                        .toArray());
            case UDIV, UREM, SDIV, SREM -> guardDivisor(before, instruction);
            case FPTOSI, FPTOUI -> guardConversion(before, instruction);
            case CALL -> tameCall(before, instruction);
            case UNREACHABLE -> before.intrinsic("llvm.trap", IrType.VOID);
            default -> {}
        }
    }

    /** Zero for what is undefined, but an undefined global pointer leads to memory that is compared. */
    private Constant defined(Constant constant) {
        IrType type = constant.type();
        if (constant instanceof UndefConstant) {
            if (type == sink.type()) {
                return sink;
            }
            boolean reachesSink = type.isPointer()
                    && (type.addressSpace() == AddressSpace.FLAT || type.addressSpace() == AddressSpace.CONSTANT);
            return reachesSink
                    ? new ConstantExpression(new IrInstruction(IrOpcode.ADDRSPACECAST, type, sink))
                    : Constant.zero(type);
        }
        if (constant instanceof AggregateConstant aggregate) {
            IrValue[] elements = new IrValue[type.count()];
            Arrays.setAll(elements, i -> defined(aggregate.element(i)));
            return new AggregateConstant(type, elements);
        }
        return constant;
    }

    private static void bound(IrBuilder before, IrInstruction user, int index, int limit) {
        IrValue value = user.operand(index);
        int bits = value.type().scalarBits();
        if (isBelow(value, limit) || (bits < 31 && limit >= 1 << bits)) {
            return;
        }
        boolean masks = Integer.bitCount(limit) == 1;
        user.setOperand(
                index,
                masks ? before.binary(IrOpcode.AND, value, limit - 1) : before.binary(IrOpcode.UREM, value, limit));
    }

    private static boolean isBelow(IrValue value, int limit) {
        if (value instanceof AggregateConstant vector) {
            return IntStream.range(0, value.type().count()).allMatch(i -> isBelow(vector.element(i), limit));
        }
        return value instanceof IntConstant number && number.value() >= 0 && number.value() < limit;
    }

    private static void guardDivisor(IrBuilder before, IrInstruction division) {
        IrType type = division.type();
        IrValue divisor = division.operand(1);
        if (divisor instanceof Constant constant && !constant.isZero()) {
            return;
        }
        IrValue isBad = before.compare(ComparePredicate.EQ, divisor, Constant.zero(type));
        if (division.opcode() == IrOpcode.SDIV || division.opcode() == IrOpcode.SREM) {
            IrValue smallest = before.binary(IrOpcode.SHL, Constant.integer(type, 1), type.scalarBits() - 1);
            IrValue overflows = before.binary(
                    IrOpcode.AND,
                    before.compare(ComparePredicate.EQ, division.operand(0), smallest),
                    before.compare(ComparePredicate.EQ, divisor, Constant.integer(type, -1)));
            isBad = before.binary(IrOpcode.OR, isBad, overflows);
        }
        division.setOperand(1, before.select(isBad, Constant.integer(type, 1), divisor));
    }

    private static void guardConversion(IrBuilder before, IrInstruction conversion) {
        IrValue value = conversion.operand(0);
        IrType type = value.type();
        if (type.scalarBits() > 64) {
            return;
        }
        boolean signed = conversion.opcode() == IrOpcode.FPTOSI;
        double limit = Math.scalb(1.0, conversion.type().scalarBits() - (signed ? 1 : 0));
        IrValue fits = before.binary(
                IrOpcode.AND,
                before.compare(
                        ComparePredicate.F_OLT, value, Constant.splat(type, FloatConstant.of(type.scalar(), limit))),
                before.compare(
                        ComparePredicate.F_OGT,
                        value,
                        Constant.splat(type, FloatConstant.of(type.scalar(), signed ? -limit : -1))));
        conversion.setOperand(0, before.select(fits, value, Constant.zero(type)));
    }

    private void tameCall(IrBuilder before, IrInstruction call) {
        call.setCall(
                call.functionType(), call.convention(), withoutPromises(call.attributeList(), call.argumentCount()));
        IrFunction callee = call.calledFunction();
        switch (String.valueOf(call.intrinsic())) {
            case "llvm.ctlz", "llvm.cttz", "llvm.abs" -> call.setOperand(1, Constant.zero(IrType.I1));
            case "llvm.sshl.sat", "llvm.ushl.sat" ->
                bound(before, call, 1, call.type().scalarBits());
            case "llvm.assume" -> call.remove();
            case "llvm.fmuladd" -> {
                String name = Objects.requireNonNull(callee).name().replace("fmuladd", "fma");
                call.setOperand(call.operandCount() - 1, module.declareIntrinsic(name, call.functionType()));
            }
            default -> {}
        }
    }
}
