package dev.wavesmith.ir.support;

import static java.util.Objects.requireNonNull;

import dev.wavesmith.ir.AddressSpace;
import dev.wavesmith.ir.AtomicOperation;
import dev.wavesmith.ir.AtomicOrdering;
import dev.wavesmith.ir.Attribute;
import dev.wavesmith.ir.AttributeList;
import dev.wavesmith.ir.Attributes;
import dev.wavesmith.ir.Constant;
import dev.wavesmith.ir.IntConstant;
import dev.wavesmith.ir.IntrinsicNames;
import dev.wavesmith.ir.IrBlock;
import dev.wavesmith.ir.IrBuilder;
import dev.wavesmith.ir.IrFlags;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrModule;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import dev.wavesmith.ir.Metadata;
import dev.wavesmith.ir.MetadataNode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Rewrites calls of the intrinsics that older versions of LLVM had, or declared differently, to those of LLVM 22. */
public final class Upgrader {
    private static final String LIFETIME = "llvm.lifetime.";

    private Upgrader() {}

    public static void upgrade(IrModule module) {
        Set<IrFunction> outdated = new HashSet<>();
        for (IrFunction function : module.functions()) {
            if (isOutdated(function)) {
                outdated.add(function);
            }
        }
        if (outdated.isEmpty()) {
            return;
        }
        // The new declarations may want the names of the old.
        module.removeAll(outdated);
        for (IrFunction function : new ArrayList<>(module.functions())) {
            upgradeCalls(function);
        }
    }

    /** Rewrites the calls in one function. */
    public static void upgradeCalls(IrFunction function) {
        if (!function.mayContain(IrOpcode.CALL)) {
            return;
        }
        boolean changed = false;
        boolean losesMarker = false;
        for (IrBlock block : function.blocks()) {
            for (IrInstruction call : block) {
                IrFunction callee = call.calledFunction();
                if (callee != null
                        && isOutdated(callee)
                        && callee.valueType() == call.functionType()
                        && call.argumentCount() >= callee.argumentCount()) {
                    IrValue result = rewrite(call, requireNonNull(callee.intrinsic()), new IrBuilder(call));
                    losesMarker |=
                            result == null && requireNonNull(callee.intrinsic()).startsWith(LIFETIME);
                    call.replaceAndRemove(result != null ? result : Constant.poison(call.type()));
                    changed = true;
                }
            }
        }
        if (losesMarker) {
            removeLifetimeMarkers(function);
        }
        if (changed) {
            function.renumber();
        }
    }

    /** Without one of its markers, an object would seem dead where it is not. */
    private static void removeLifetimeMarkers(IrFunction function) {
        for (IrBlock block : function.blocks()) {
            for (IrInstruction call : block) {
                if (call.intrinsic() != null && call.intrinsic().startsWith(LIFETIME)) {
                    call.remove();
                }
            }
        }
    }

    public static boolean isOutdated(IrFunction function) {
        String name = function.intrinsic();
        if (name == null) {
            return false;
        }
        IrType type = function.valueType();
        int count = type.parameterCount();
        return switch (name) {
            case "llvm.dbg.value", "llvm.dbg.declare", "llvm.dbg.label", "llvm.dbg.assign", "llvm.dbg.addr" -> true;
            case "llvm.lifetime.start", "llvm.lifetime.end", "llvm.amdgcn.ldexp" -> count == 2;
            case "llvm.ctlz", "llvm.cttz", "llvm.flt.rounds" -> count == (name.equals("llvm.flt.rounds") ? 0 : 1);
            case "llvm.memcpy", "llvm.memmove", "llvm.memset" -> count == 5;
            case "llvm.amdgcn.alignbit" -> count == 3;
            case "llvm.convert.to.fp16", "llvm.convert.from.fp16" -> count == 1;
            case "llvm.amdgcn.make.buffer.rsrc" -> count == 4 && type.parameter(2) == IrType.I32;
            default ->
                count >= 2
                        && atomicOperation(name) != null
                        && type.parameter(0).isPointer()
                        && type.parameter(1) == type.returnType();
        };
    }

    private static @Nullable AtomicOperation atomicOperation(String name) {
        return switch (name) {
            case "llvm.amdgcn.atomic.inc" -> AtomicOperation.UINC_WRAP;
            case "llvm.amdgcn.atomic.dec" -> AtomicOperation.UDEC_WRAP;
            case "llvm.amdgcn.atomic.cond.sub.u32" -> AtomicOperation.USUB_COND;
            case "llvm.amdgcn.global.atomic.csub" -> AtomicOperation.USUB_SAT;
            case "llvm.amdgcn.ds.fadd", "llvm.amdgcn.global.atomic.fadd", "llvm.amdgcn.flat.atomic.fadd" ->
                AtomicOperation.FADD;
            case "llvm.amdgcn.ds.fmin", "llvm.amdgcn.global.atomic.fmin", "llvm.amdgcn.flat.atomic.fmin" ->
                AtomicOperation.FMIN;
            case "llvm.amdgcn.ds.fmax", "llvm.amdgcn.global.atomic.fmax", "llvm.amdgcn.flat.atomic.fmax" ->
                AtomicOperation.FMAX;
            default -> null;
        };
    }

    private static @Nullable IrValue rewrite(IrInstruction call, String name, IrBuilder builder) {
        if (name.startsWith("llvm.dbg.")) {
            return null;
        }
        IrType type = call.type();
        IrValue[] old = new IrValue[call.argumentCount()];
        for (int i = 0; i < old.length; i++) {
            old[i] = call.operand(i);
        }
        return switch (name) {
            case "llvm.lifetime.start", "llvm.lifetime.end" -> lifetime(name, old[1], builder);
            case "llvm.ctlz", "llvm.cttz" -> builder.intrinsic(mangle(name, type), type, old[0], IntConstant.of(false));
            case "llvm.flt.rounds" -> builder.intrinsic("llvm.get.rounding", type);
            case "llvm.amdgcn.ldexp" ->
                builder.intrinsic(mangle("llvm.ldexp", type, old[1].type()), type, old)
                        .setFlags(call.flags());
            case "llvm.amdgcn.alignbit" -> builder.intrinsic(mangle("llvm.fshr", type), type, old);
            case "llvm.convert.to.fp16" ->
                builder.cast(IrOpcode.BITCAST, builder.cast(IrOpcode.FPTRUNC, old[0], IrType.HALF), type);
            case "llvm.convert.from.fp16" ->
                builder.cast(IrOpcode.FPEXT, builder.cast(IrOpcode.BITCAST, old[0], IrType.HALF), type);
            case "llvm.amdgcn.make.buffer.rsrc" ->
                builder.intrinsic(
                        mangle(name, type, old[0].type()),
                        type,
                        old[0],
                        old[1],
                        builder.resize(old[2], IrType.I64, false),
                        old[3]);
            case "llvm.memcpy", "llvm.memmove", "llvm.memset" -> memoryOperation(name, old, builder);
            default -> atomic(requireNonNull(atomicOperation(name)), old, builder);
        };
    }

    private static String mangle(String name, IrType... overloads) {
        StringBuilder text = new StringBuilder(name);
        for (IrType type : overloads) {
            text.append('.').append(IntrinsicNames.suffix(type));
        }
        return text.toString();
    }

    /** A marker now takes only an alloca; one on any other pointer is dropped. */
    private static @Nullable IrValue lifetime(String name, IrValue pointer, IrBuilder builder) {
        IrValue base = pointer;
        for (int steps = 0;
                steps < 8 && base instanceof IrInstruction cast && cast.opcode().isCast();
                steps++) {
            base = cast.operand(0);
        }
        boolean isAlloca = base instanceof IrInstruction alloca && alloca.opcode() == IrOpcode.ALLOCA;
        return isAlloca ? builder.intrinsic(mangle(name, base.type()), IrType.VOID, base) : null;
    }

    /** The alignment was an argument until LLVM 7. */
    private static IrValue memoryOperation(String name, IrValue[] old, IrBuilder builder) {
        boolean copies = !name.equals("llvm.memset");
        String mangled = copies
                ? mangle(name, old[0].type(), old[1].type(), old[2].type())
                : mangle(name, old[0].type(), old[2].type());
        IrInstruction call = builder.intrinsic(mangled, IrType.VOID, old[0], old[1], old[2], old[4]);
        if (old[3] instanceof IntConstant alignment && Long.bitCount(alignment.value()) == 1) {
            Attributes aligned =
                    Attributes.NONE.with(new Attribute("align", false, Long.toString(alignment.value()), null));
            call.setCall(
                    call.functionType(),
                    call.convention(),
                    AttributeList.NONE.withParameter(0, aligned).withParameter(1, copies ? aligned : Attributes.NONE));
        }
        return call;
    }

    /** These intrinsics always meant the hardware's instruction, so the metadata waives all that could prevent it. */
    private static IrValue atomic(AtomicOperation operation, IrValue[] old, IrBuilder builder) {
        AtomicOrdering ordering = AtomicOrdering.SEQ_CST;
        if (old.length > 2 && old[2] instanceof IntConstant code) {
            ordering = switch ((int) code.value()) {
                case 2 -> AtomicOrdering.MONOTONIC;
                case 4 -> AtomicOrdering.ACQUIRE;
                case 5 -> AtomicOrdering.RELEASE;
                case 6 -> AtomicOrdering.ACQ_REL;
                default -> AtomicOrdering.SEQ_CST;
            };
        }
        IrType type = old[1].type();
        boolean bfloats = operation.isFloatingPoint() && type.isVector() && type.element() == IrType.I16;
        IrValue value = bfloats
                ? builder.cast(IrOpcode.BITCAST, old[1], builder.types().withScalar(type, IrType.BFLOAT))
                : old[1];
        IrInstruction update = builder.insert(new IrInstruction(IrOpcode.ATOMICRMW, value.type(), old[0], value));
        update.setAtomicOperation(operation).setAtomic(ordering, "agent").setAlignment(Math.max(1, type.bits() / 8));
        if (old.length > 4 && !(old[4] instanceof IntConstant isVolatile && isVolatile.isZero())) {
            update.setFlags(IrFlags.VOLATILE);
        }
        int space = old[0].type().addressSpace();
        if (space != AddressSpace.LOCAL) {
            update.setMetadata("amdgpu.no.fine.grained.memory", new MetadataNode());
            if (operation == AtomicOperation.FADD && type == IrType.FLOAT) {
                update.setMetadata("amdgpu.ignore.denormal.mode", new MetadataNode());
            }
        }
        if (space == AddressSpace.FLAT) {
            update.setMetadata(
                    "noalias.addrspace",
                    new MetadataNode(
                            new Metadata.Value(IntConstant.of(IrType.I32, AddressSpace.PRIVATE)),
                            new Metadata.Value(IntConstant.of(IrType.I32, AddressSpace.PRIVATE + 1))));
        }
        return builder.cast(IrOpcode.BITCAST, update, type);
    }
}
