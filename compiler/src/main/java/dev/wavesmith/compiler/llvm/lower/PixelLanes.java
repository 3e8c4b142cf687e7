package dev.wavesmith.compiler.llvm.lower;

import dev.wavesmith.compiler.abi.ShaderInputs;
import dev.wavesmith.compiler.llvm.UnreachableBlocks;
import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.ir.AddressSpace;
import dev.wavesmith.ir.CallingConvention;
import dev.wavesmith.ir.ComparePredicate;
import dev.wavesmith.ir.Constant;
import dev.wavesmith.ir.InlineAssembly;
import dev.wavesmith.ir.IrBlock;
import dev.wavesmith.ir.IrBuilder;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import dev.wavesmith.isa.Generation;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns what a pixel shader does to its lanes into ordinary control flow. A shader that needs derivatives runs whole
 * quads throughout, with each of its effects under a test that the lane is no helper; demoting a lane clears that flag.
 * Killing a lane takes it straight to the end.
 */
public final class PixelLanes {
    private static final String PREFIX = "llvm.amdgcn.";
    private static final int NULL_TARGET = 9;

    private final IrFunction function;
    private final Machine machine;
    private final IrBuilder build;

    /** A variable that says whether the lane is still a pixel to be written. */
    private final IrValue live;

    private final IrValue liveAtStart;
    private final boolean runsWholeQuads;

    private PixelLanes(IrFunction function, Machine machine, boolean runsWholeQuads) {
        this.function = function;
        this.machine = machine;
        this.runsWholeQuads = runsWholeQuads;
        build = new IrBuilder(function.entry().firstNonPhi());
        live = build.alloca(IrType.I1, 1, AddressSpace.PRIVATE);
        liveAtStart = runsWholeQuads ? build.intrinsic(ShaderInputs.ENTER_WHOLE_QUADS, IrType.I1) : flag(true);
        build.store(liveAtStart, live, 1);
    }

    /** Leaves a variable for {@link AllocaPromotion}. */
    public static void run(IrFunction function, Machine machine) {
        if (!function.convention().isShader()) {
            return;
        }
        boolean isPixelShader = function.convention() == CallingConvention.AMDGPU_PS;
        List<IrInstruction> instructions = new ArrayList<>();
        boolean needsQuads = isPixelShader && function.attributes().has("amdgpu-ps-wqm-outputs");
        boolean asksOrKills = false;
        for (IrBlock block : function.blocks()) {
            for (IrInstruction instruction : block) {
                instructions.add(instruction);
                String name = name(instruction);
                needsQuads |= isPixelShader ? needsWholeQuads(name) : name.equals("wqm");
                asksOrKills |= kills(name) || name.equals("ps.live") || name.equals("live.mask");
            }
        }
        if (needsQuads || asksOrKills && isPixelShader) {
            new PixelLanes(function, machine, needsQuads).rewrite(instructions);
        }
    }

    private static String name(IrInstruction instruction) {
        String intrinsic = instruction.opcode() == IrOpcode.CALL ? instruction.intrinsic() : null;
        return intrinsic != null && intrinsic.startsWith(PREFIX) ? intrinsic.substring(PREFIX.length()) : "";
    }

    private static boolean kills(String name) {
        return name.equals("kill") || name.equals("wqm.demote");
    }

    private static boolean needsWholeQuads(String name) {
        if (name.startsWith("image.sample.") || name.startsWith("image.gather4") || name.startsWith("image.getlod.")) {
            return !name.contains(".l.") && !name.contains(".lz.") && !name.contains(".d.") && !name.contains(".cd.");
        }
        return name.equals("wqm") || name.equals("lds.param.load") || name.equals("lds.direct.load");
    }

    private static boolean isForPixelsOnly(IrInstruction instruction) {
        String name = name(instruction);
        return switch (instruction.opcode()) {
            case STORE, ATOMICRMW, CMPXCHG -> instruction.pointer().type().addressSpace() != AddressSpace.PRIVATE;
            case CALL ->
                instruction.intrinsic() == null
                        ? !(instruction.callee() instanceof InlineAssembly)
                        : instruction.intrinsic().startsWith("llvm.mem")
                                        && instruction.operand(0).type().addressSpace() != AddressSpace.PRIVATE
                                || name.equals("exp")
                                || name.startsWith("exp.")
                                || name.contains(".store")
                                || name.contains(".atomic.") && !name.contains(".load")
                                || name.startsWith("ds.ordered.")
                                || name.equals("ds.append")
                                || name.equals("ds.consume");
            default -> false;
        };
    }

    private static IrValue flag(boolean value) {
        return Constant.integer(IrType.I1, value ? -1 : 0);
    }

    private IrValue isLive() {
        return build.load(IrType.I1, live, 1);
    }

    private void rewrite(List<IrInstruction> instructions) {
        IrType resultType = function.returnType();
        IrBlock end = function.addBlock();
        IrInstruction result = resultType.isVoid() ? null : build.atEnd(end).phi(resultType);
        boolean mayAllDie = false;
        for (IrInstruction instruction : instructions) {
            String name = name(instruction);
            build.before(instruction);
            mayAllDie |= kills(name) && function.convention() == CallingConvention.AMDGPU_PS;
            if (name.equals("wqm")) {
                instruction.replaceAndRemove(instruction.operand(0));
            } else if (name.equals("ps.live") || name.equals("live.mask")) {
                instruction.replaceAndRemove(name.equals("ps.live") ? liveAtStart : isLive());
            } else if (kills(name) && mayAllDie) {
                build.store(build.binary(IrOpcode.AND, isLive(), instruction.operand(0)), live, 1);
                if (name.equals("kill") || !runsWholeQuads) {
                    leaveUnless(instruction, end, result);
                }
                instruction.remove();
            } else if (instruction.opcode() == IrOpcode.RET) {
                if (result != null) {
                    result.addIncoming(instruction.operand(0), instruction.parent());
                }
                build.jump(end);
                instruction.remove();
            } else if (runsWholeQuads && isForPixelsOnly(instruction)) {
                guard(instruction);
            }
        }
        build.atEnd(end);
        finish(result, mayAllDie);
        UnreachableBlocks.run(function);
    }

    /** Moves the instruction and the rest of its block to a new one, and leaves the builder at the old one's end. */
    private IrBlock splitBefore(IrInstruction instruction) {
        IrBlock head = instruction.parent();
        IrBlock tail = function.addBlock();
        head.moveTail(instruction, tail);
        for (int i = 0; i < tail.successorCount(); i++) {
            tail.successor(i).renameIncoming(head, tail);
        }
        build.atEnd(head);
        return tail;
    }

    private void leaveUnless(IrInstruction kill, IrBlock end, @Nullable IrInstruction result) {
        IrBlock rest = splitBefore(kill);
        if (result != null) {
            result.addIncoming(Constant.poison(result.type()), build.block());
        }
        build.branch(kill.operand(0), rest, end);
    }

    private void guard(IrInstruction effect) {
        IrBlock head = effect.parent();
        IrBlock rest = splitBefore(effect);
        IrBlock guarded = function.addBlock();
        build.branch(isLive(), guarded, rest);
        IrInstruction moved = guarded.append(effect.copy());
        build.atEnd(guarded).jump(rest);
        if (effect.type().isVoid()) {
            effect.remove();
            return;
        }
        IrInstruction merged = build.before(effect).phi(effect.type());
        merged.addIncoming(moved, guarded);
        merged.addIncoming(Constant.poison(effect.type()), head);
        effect.replaceAndRemove(merged);
    }

    /** A wave with no pixel left has skipped its exports, but the hardware still waits for the last of them. */
    private void finish(@Nullable IrInstruction result, boolean mayAllDie) {
        IrValue survives = isLive();
        if (mayAllDie) {
            IrBlock dead = function.addBlock();
            IrBlock alive = function.addBlock();
            IrValue survivors = build.intrinsic(PREFIX + "ballot.i64", IrType.I64, survives);
            build.branch(build.compare(ComparePredicate.EQ, survivors, Constant.integer(IrType.I64, 0)), dead, alive);
            build.atEnd(dead).intrinsic(ShaderInputs.KEEP_LANES, IrType.VOID, flag(false));
            exportNothing();
            build.intrinsic(PREFIX + "endpgm", IrType.VOID);
            build.jump(alive);
            build.atEnd(alive);
        }
        if (result != null) {
            build.intrinsic(ShaderInputs.KEEP_LANES, IrType.VOID, survives);
        }
        build.insert(
                result == null
                        ? new IrInstruction(IrOpcode.RET, IrType.VOID)
                        : new IrInstruction(IrOpcode.RET, IrType.VOID, result));
    }

    private void exportNothing() {
        boolean hasColor = function.attributes().integer("amdgpu-color-export", 1) != 0;
        boolean hasDepth = function.attributes().integer("amdgpu-depth-export", 0) != 0;
        if (hasColor || hasDepth || !machine.isAtLeast(Generation.GFX10)) {
            // There is no null target from gfx11 on, so an empty export goes to the first colour or to depth.
            IrValue target =
                    Constant.integer(IrType.I32, !machine.isAtLeast(Generation.GFX11) ? NULL_TARGET : hasColor ? 0 : 8);
            IrValue none = Constant.integer(IrType.I32, 0);
            build.intrinsic(
                    PREFIX + "exp.i32", IrType.VOID, target, none, none, none, none, none, flag(true), flag(true));
        }
    }
}
