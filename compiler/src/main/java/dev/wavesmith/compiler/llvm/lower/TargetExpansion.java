package dev.wavesmith.compiler.llvm.lower;

import static java.util.Objects.requireNonNull;

import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.ir.AttributeList;
import dev.wavesmith.ir.CallingConvention;
import dev.wavesmith.ir.ComparePredicate;
import dev.wavesmith.ir.Constant;
import dev.wavesmith.ir.FloatConstant;
import dev.wavesmith.ir.InlineAssembly;
import dev.wavesmith.ir.IntConstant;
import dev.wavesmith.ir.IrBlock;
import dev.wavesmith.ir.IrBuilder;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import dev.wavesmith.ir.MetadataValue;
import dev.wavesmith.ir.Uses;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Key;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rewrites the AMDGPU intrinsics that need a branch, or only restate others, in terms of those that are instructions. */
public final class TargetExpansion {
    private static final String PREFIX = "llvm.amdgcn.";

    /** The {@code hwreg} operand for the bit of TRAPSTS that reports a memory violation. */
    private static final int MEMORY_VIOLATION = 3 | 8 << 6;

    private static final int WORKGROUP_BARRIER = -1;
    private static final int CLUSTER_BARRIER = -3;

    private final Machine machine;
    private final IrInstruction call;
    private final IrBuilder build;

    private TargetExpansion(Machine machine, IrInstruction call) {
        this.machine = machine;
        this.call = call;
        build = new IrBuilder(call);
    }

    public static void run(IrFunction function, Machine machine) {
        List<IrInstruction> calls = function.callsLastFirst();
        Uses uses = null;
        for (IrInstruction call : calls) {
            if (call.intrinsic() != null && ImageChannels.appliesTo(call, call.intrinsic())) {
                uses = uses != null ? uses : new Uses(function);
                ImageChannels.narrow(call, uses);
            }
        }
        for (IrInstruction call : calls) {
            if (call.intrinsic() != null && isExpanded(call, call.intrinsic(), machine)) {
                call.replaceAndRemove(new TargetExpansion(machine, call).expand());
            }
        }
    }

    /** A call with an unexpected signature stays, to be refused. */
    private static boolean isExpanded(IrInstruction call, String intrinsic, Machine machine) {
        IrType type = call.type();
        boolean updatesFirst = call.argumentCount() == 2 && call.operand(0).type() == type;
        return switch (intrinsic) {
            case PREFIX + "wave.reduce.fadd",
                    PREFIX + "wave.reduce.fsub",
                    PREFIX + "wave.reduce.fmin",
                    PREFIX + "wave.reduce.fmax" -> updatesFirst && (type == IrType.FLOAT || type == IrType.DOUBLE);
            case PREFIX + "wave.shuffle" ->
                updatesFirst
                        && (type == IrType.FLOAT || type == IrType.I32)
                        && call.operand(1).type() == IrType.I32;
            case PREFIX + "fdiv.fast" ->
                updatesFirst && type == IrType.FLOAT && call.operand(1).type() == type;
            case PREFIX + "s.cluster.barrier" -> machine.has(Key.CLUSTER_LOAD_B32);
            case PREFIX + "reloc.constant" -> type == IrType.I32 && relocatedName(call) != null;
            default -> !machine.isAtLeast(Generation.GFX9) && type.isVoid() && intrinsic.startsWith(PREFIX + "ds.gws.");
        };
    }

    private IrValue expand() {
        String name = requireNonNull(call.intrinsic()).substring(PREFIX.length());
        return switch (name) {
            case "wave.shuffle" -> shuffle();
            case "fdiv.fast" -> fastQuotient();
            case "s.cluster.barrier" -> clusterBarrier();
            case "reloc.constant" -> relocatedConstant();
            default ->
                name.startsWith("ds.") ? retriedAfterPreemption() : reduce(name.substring(name.lastIndexOf('.') + 1));
        };
    }

    private static IrValue number(long value) {
        return IntConstant.of(IrType.I32, value);
    }

    /** Splits the block before the call, and leaves the builder in a block between the parts, which is to be a loop. */
    private IrBlock beginLoop() {
        IrBlock head = call.parent();
        IrBlock body = head.function().addBlock();
        head.moveTail(call, head.function().addBlock());
        build.atEnd(head).jump(body);
        build.atEnd(body);
        return head;
    }

    /** Starts from a value, and takes one step for each active lane with that lane's first argument. */
    private IrValue overLanes(IrValue start, Step step) {
        IrValue active = build.intrinsic(PREFIX + "ballot.i64", IrType.I64, IntConstant.of(true));
        IrBlock head = beginLoop();
        IrInstruction left = build.phi(IrType.I64);
        IrInstruction sofar = build.phi(start.type());
        IrValue lane = build.resize(build.overloaded("llvm.cttz", left, IntConstant.of(false)), IrType.I32, false);
        IrValue next = step.take(sofar, lane, build.overloaded(PREFIX + "readlane", call.operand(0), lane));
        IrValue rest = build.binary(IrOpcode.AND, left, build.binary(IrOpcode.SUB, left, 1));
        left.addIncoming(active, head);
        left.addIncoming(rest, build.block());
        sofar.addIncoming(start, head);
        sofar.addIncoming(next, build.block());
        build.branch(build.compare(ComparePredicate.EQ, rest, Constant.zero(IrType.I64)), call.parent(), build.block());
        return next;
    }

    private interface Step {
        IrValue take(IrValue sofar, IrValue lane, IrValue value);
    }

    private IrValue reduce(String operation) {
        boolean sums = operation.equals("fadd") || operation.equals("fsub");
        IrValue start = FloatConstant.of(call.type(), !sums ? Double.NaN : operation.equals("fadd") ? -0.0 : 0.0);
        return overLanes(
                start,
                (sofar, lane, value) -> sums
                        ? build.binary(operation.equals("fadd") ? IrOpcode.FADD : IrOpcode.FSUB, sofar, value)
                        : build.overloaded("llvm." + operation.substring(1) + "num", sofar, value));
    }

    /** A permutation reaches only half of a wave of 64 on gfx10 and gfx11. */
    private IrValue shuffle() {
        IrValue source = call.operand(1);
        boolean hasHalves = machine.target().waveSize() == 64
                && machine.isAtLeast(Generation.GFX10)
                && !machine.isAtLeast(Generation.GFX12);
        if (hasHalves || !machine.has(Key.DS_BPERMUTE_B32)) {
            IrValue wanted = build.binary(IrOpcode.AND, source, machine.target().waveSize() - 1);
            return overLanes(
                    call.operand(0),
                    (sofar, lane, value) ->
                            build.select(build.compare(ComparePredicate.EQ, wanted, lane), value, sofar));
        }
        IrValue bits = build.intrinsic(
                PREFIX + "ds.bpermute",
                IrType.I32,
                build.binary(IrOpcode.SHL, source, 2),
                build.reinterpret(call.operand(0), IrType.I32));
        return build.reinterpret(bits, call.type());
    }

    /** A huge divisor is scaled down first, since its reciprocal would be flushed. */
    private IrValue fastQuotient() {
        IrValue isHuge = build.compare(
                ComparePredicate.F_OGT,
                build.overloaded("llvm.fabs", call.operand(1)),
                FloatConstant.of(IrType.FLOAT, 0x1p96));
        IrValue scale =
                build.select(isHuge, FloatConstant.of(IrType.FLOAT, 0x1p-32), FloatConstant.of(IrType.FLOAT, 1));
        IrValue inverse = build.overloaded(PREFIX + "rcp", build.binary(IrOpcode.FMUL, call.operand(1), scale));
        return build.binary(IrOpcode.FMUL, scale, build.binary(IrOpcode.FMUL, call.operand(0), inverse));
    }

    /** A cluster's barrier counts workgroups, so the waves of each meet first, and the earliest signals for all. */
    private IrValue clusterBarrier() {
        IrValue isFirst = build.intrinsic(PREFIX + "s.barrier.signal.isfirst", IrType.I1, number(WORKGROUP_BARRIER));
        build.intrinsic(PREFIX + "s.barrier.wait", IrType.VOID, IntConstant.of(IrType.I16, WORKGROUP_BARRIER));
        IrBlock head = call.parent();
        IrBlock signal = head.function().addBlock();
        head.moveTail(call, head.function().addBlock());
        build.atEnd(head).branch(isFirst, signal, call.parent());
        build.atEnd(signal).intrinsic(PREFIX + "s.barrier.signal", IrType.VOID, number(CLUSTER_BARRIER));
        build.jump(call.parent());
        build.before(call)
                .intrinsic(PREFIX + "s.barrier.wait", IrType.VOID, IntConstant.of(IrType.I16, CLUSTER_BARRIER));
        return call;
    }

    private static @Nullable String relocatedName(IrInstruction call) {
        return call.argumentCount() == 1 ? MetadataValue.nameIn(call) : null;
    }

    private IrValue relocatedConstant() {
        String symbol = requireNonNull(relocatedName(call)).replace("$", "$$");
        IrValue move = new InlineAssembly("s_mov_b32 $0, " + symbol + "@abs32@lo", "=s", 0);
        return build.insert(new IrInstruction(IrOpcode.CALL, IrType.I32, move)
                .setCall(build.types().function(IrType.I32, false), CallingConvention.C, AttributeList.NONE));
    }

    /** Before gfx9, the hardware drops the operation of a wave that is being preempted, and reports a memory violation. */
    private IrValue retriedAfterPreemption() {
        beginLoop();
        build.intrinsic(PREFIX + "s.setreg", IrType.VOID, number(MEMORY_VIOLATION), number(0));
        build.insert(call.copy());
        IrValue failed = build.intrinsic(PREFIX + "s.getreg", IrType.I32, number(MEMORY_VIOLATION));
        build.branch(build.compare(ComparePredicate.EQ, failed, number(0)), call.parent(), build.block());
        return call;
    }
}
